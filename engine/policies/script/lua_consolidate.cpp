#include "engine/policies/script/lua_hooks.hpp"

#include <cmath>

namespace lotka::script {
namespace {

[[noreturn]] void refuseMoves(lua_State* lua, const std::string& answer) {
    raise(lua,
          "consolidate returned " + answer + "; return a list such as {{vm = vm, host = host}}");
}

/// A move names its VM and its host by their tables or their numbers.
std::uint32_t numberIn(lua_State* lua, const char* key) {
    const int move = lua_gettop(lua);
    if (getField(lua, move, key) == LUA_TTABLE)
        getField(lua, -1, "number");
    const double number = lua_type(lua, -1) == LUA_TNUMBER ? lua_tonumber(lua, -1) : -1;
    if (!(number >= 0 && number < UINT32_MAX) || number != std::floor(number))
        refuseMoves(lua, std::string("a move whose ") + key + " is " + describeValue(lua, -1));
    lua_settop(lua, move);
    return static_cast<std::uint32_t>(number);
}

std::vector<VmMove> readMoves(lua_State* lua) {
    if (!lua_istable(lua, -1))
        refuseMoves(lua, describeValue(lua, -1));
    std::vector<VmMove> moves;
    for (lua_Integer position = 1; lua_rawgeti(lua, -1, position) != LUA_TNIL; ++position) {
        if (!lua_istable(lua, -1))
            refuseMoves(lua, "a list with " + describeValue(lua, -1));
        moves.push_back({numberIn(lua, "vm"), numberIn(lua, "host")});
        lua_pop(lua, 1);
    }
    if (moves.empty() && getField(lua, -2, "vm") != LUA_TNIL)
        refuseMoves(lua, "a move outside a list");
    return moves;
}

} // namespace

Consolidation LuaHooks::consolidate(const Cloud& cloud, const LoadHistory& history,
                                    policies::HostPlan& plan) {
    Consolidation decided;
    host_plan_ = &plan;
    script_.call(Hook::Consolidate, &cloud, no_cloudlet, [&](lua_State* lua) {
        std::uint32_t number = 0;
        pushList(lua, cloud.hosts(),
                 [&](const Host& /*host*/) { pushHostWithVms(lua, cloud, history, number++); });
        script_.pushCloud(lua);
        call(lua, 2, 2);
        decided.reason = reasonAt(lua, -1, "");
        lua_pop(lua, 1);
        if (!lua_isnil(lua, -1))
            decided.moves = readMoves(lua);
    });
    host_plan_ = nullptr;
    return decided;
}

void LuaHooks::pushHostWithVms(lua_State* lua, const Cloud& cloud, const LoadHistory& history,
                               std::uint32_t number) {
    pushFields(lua, fields::OfHost{cloud.scenario(), cloud.hosts()[number], number});
    const std::vector<VmId>& residents = host_plan_->vmsOn(number);
    double load_mips = 0;
    for (const VmId id : residents)
        load_mips += history.latest(id);
    // The two functions are made once for each host, and kept in the registry.
    if (number == host_methods_.size())
        host_methods_.push_back({methodOf(lua, number, false), methodOf(lua, number, true)});
    lua_rawgeti(lua, LUA_REGISTRYINDEX, host_methods_[number][0]);
    lua_setfield(lua, -2, "fits");
    lua_rawgeti(lua, LUA_REGISTRYINDEX, host_methods_[number][1]);
    lua_setfield(lua, -2, "reserve");
    setField(lua, "load_mips", load_mips);
    pushList(lua, residents, [&](VmId id) {
        script_.pushVm(lua, id);
        setField(lua, "load_mips", history.latest(id));
        setField(lua, "moving", cloud.vm(id).isMoving());
        pushList(lua, history.of(id), [&](double mips) { push(lua, mips); });
        lua_setfield(lua, -2, "history");
    });
    lua_setfield(lua, -2, "residents");
}

int LuaHooks::methodOf(lua_State* lua, std::uint32_t host, bool reserves) {
    script_.sandbox().pushFunction([this, host, reserves](lua_State* state) {
        const VmId vm = lua_gettop(state) > 0 ? script_.vmAt(state, -1) : no_vm;
        if (!host_plan_ || vm == no_vm || !host_plan_->has(vm))
            raise(state, "fits and reserve take one of a host's residents, during consolidate");
        const bool fits = host_plan_->canMove(vm) && host_plan_->fits(vm, host);
        if (fits && reserves)
            host_plan_->move(vm, host);
        push(state, fits);
        return 1;
    });
    return luaL_ref(lua, LUA_REGISTRYINDEX);
}

} // namespace lotka::script
