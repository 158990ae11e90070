#include "engine/policies/consolidators/host_plan.hpp"

#include "engine/policies/script/script_policy.hpp"

#include <cmath>

namespace lotka::policies {
namespace {

class ScriptConsolidator : public Consolidator {
public:
    explicit ScriptConsolidator(const PolicyContext& context)
        : Consolidator(context), script_(context) {}

    Consolidation consolidate(const Cloud& cloud, const LoadHistory& history) override {
        Consolidation decided;
        plan_.reset(cloud);
        script_.call("consolidate", &cloud, no_cloudlet, [&](lua_State* lua) {
            std::uint32_t number = 0;
            script::pushList(lua, cloud.hosts(), [&](const Host& /*host*/) {
                pushHostWithVms(lua, cloud, history, number++);
            });
            script_.pushCloud(lua);
            script::call(lua, 2, 2);
            decided.reason = reasonAt(lua, -1, "");
            lua_pop(lua, 1);
            if (!lua_isnil(lua, -1))
                decided.moves = readMoves(lua);
        });
        return decided;
    }

private:
    void pushHostWithVms(lua_State* lua, const Cloud& cloud, const LoadHistory& history,
                         std::uint32_t number) {
        script::pushFields(lua, fields::OfHost{cloud.scenario(), cloud.hosts()[number], number});
        const std::vector<VmId>& residents = plan_.vmsOn(number);
        double load_mips = 0;
        for (const VmId id : residents)
            load_mips += history.latest(id);
        addMethods(lua, number);
        script::setField(lua, "load_mips", load_mips);
        script::pushList(lua, residents, [&](VmId id) {
            script_.pushVm(lua, id);
            script::setField(lua, "load_mips", history.latest(id));
            script::setField(lua, "moving", cloud.vm(id).isMoving());
            script::pushList(lua, history.of(id), [&](double mips) { script::push(lua, mips); });
            lua_setfield(lua, -2, "history");
        });
        lua_setfield(lua, -2, "residents");
    }

    /// `fits(vm)` and `reserve(vm)`. They are made once for each host, and kept in the registry.
    void addMethods(lua_State* lua, std::uint32_t host) {
        if (host == methods_.size())
            methods_.push_back({methodOf(lua, host, false), methodOf(lua, host, true)});
        lua_rawgeti(lua, LUA_REGISTRYINDEX, methods_[host][0]);
        lua_setfield(lua, -2, "fits");
        lua_rawgeti(lua, LUA_REGISTRYINDEX, methods_[host][1]);
        lua_setfield(lua, -2, "reserve");
    }

    int methodOf(lua_State* lua, std::uint32_t host, bool reserves) {
        script_.sandbox().pushFunction([this, host, reserves](lua_State* state) {
            const VmId vm = lua_gettop(state) > 0 ? script_.vmAt(state, -1) : no_vm;
            if (vm == no_vm || !plan_.has(vm))
                script::raise(state, "fits and reserve take one of a host's residents");
            const bool fits = plan_.canMove(vm) && plan_.fits(vm, host);
            if (fits && reserves)
                plan_.move(vm, host);
            script::push(state, fits);
            return 1;
        });
        return luaL_ref(lua, LUA_REGISTRYINDEX);
    }

    static std::vector<VmMove> readMoves(lua_State* lua) {
        if (!lua_istable(lua, -1))
            refuse(lua, script::describeValue(lua, -1));
        std::vector<VmMove> moves;
        for (lua_Integer position = 1; lua_rawgeti(lua, -1, position) != LUA_TNIL; ++position) {
            if (!lua_istable(lua, -1))
                refuse(lua, "a list with " + script::describeValue(lua, -1));
            moves.push_back({numberIn(lua, "vm"), numberIn(lua, "host")});
            lua_pop(lua, 1);
        }
        if (moves.empty() && script::getField(lua, -2, "vm") != LUA_TNIL)
            refuse(lua, "a move outside a list");
        return moves;
    }

    /// A move names its VM and its host by their tables or their numbers.
    static std::uint32_t numberIn(lua_State* lua, const char* key) {
        const int move = lua_gettop(lua);
        if (script::getField(lua, move, key) == LUA_TTABLE)
            script::getField(lua, -1, "number");
        const double number = lua_type(lua, -1) == LUA_TNUMBER ? lua_tonumber(lua, -1) : -1;
        if (!(number >= 0 && number < UINT32_MAX) || number != std::floor(number))
            refuse(lua,
                   std::string("a move whose ") + key + " is " + script::describeValue(lua, -1));
        lua_settop(lua, move);
        return static_cast<std::uint32_t>(number);
    }

    [[noreturn]] static void refuse(lua_State* lua, const std::string& answer) {
        script::raise(lua, "consolidate returned " + answer +
                               "; return a list such as {{vm = vm, host = host}}");
    }

    script::Script script_;
    HostPlan plan_;
    std::vector<std::array<int, 2>> methods_; ///< By host.
};

} // namespace

Declared<Consolidator> scriptConsolidator() {
    return {{"script",
             "Your own rule in Lua: consolidate(hosts, cloud) returns a list of moves, and a "
             "reason.",
             {scriptFileParameter(), consolidationInterval()}},
            make<Consolidator, ScriptConsolidator>};
}

} // namespace lotka::policies
