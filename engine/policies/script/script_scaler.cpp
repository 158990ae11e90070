#include "engine/policies/scalers/signal.hpp"
#include "engine/policies/script/script_policy.hpp"

#include <cmath>

namespace lotka::policies {
namespace {

class ScriptScaler : public Scaler {
public:
    explicit ScriptScaler(const PolicyContext& context)
        : Scaler(context), script_(context), journal_(context.journal) {
        for (const char* name : {"utilization", "occupancy", "backlog", "response"})
            signals_.emplace_back(name, interval_s, 1);
        allowed = ScalingLimits(withoutOwn(context.settings));
    }

    std::optional<Scaling> scale(const Cloud& cloud) override {
        std::vector<double> values;
        for (Signal& signal : signals_)
            values.push_back(signal.read(cloud));
        journal_.signal(cloud.now(), values[0]);
        if (cloud.ready().empty())
            return std::nullopt;
        Scaling scaling{.vms = 0, .signal = values[0]};
        script_.call("scale", &cloud, no_cloudlet, [&](lua_State* lua) {
            script_.pushCloud(lua);
            for (std::size_t i = 0; i < signals_.size(); ++i)
                script::setField(lua, signals_[i].name().c_str(),
                                 std::isnan(values[i]) ? 0 : values[i]);
            setGroups(lua, cloud);
            script::call(lua, 1, 2);
            if (lua_istable(lua, -2))
                scaling.by_group = countsAt(lua, lua_absindex(lua, -2), cloud.scenario());
            else
                scaling.vms = countAt(lua, -2, "");
            scaling.reason = reasonAt(lua, -1, "the script asked for it");
        });
        return scaling;
    }

private:
    /// A parameter that the script declares is its own, even if it is named like a limit.
    Node withoutOwn(Node settings) {
        script_.sandbox().protect([&](lua_State* lua) {
            if (script::getGlobal(lua, "parameters") == LUA_TTABLE)
                for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1))
                    if (lua_type(lua, -2) == LUA_TSTRING)
                        settings.set({lua_tostring(lua, -2)}, {});
        });
        return settings;
    }

    /// Sets `groups` in the table on top of the stack.
    void setGroups(lua_State* lua, const Cloud& cloud) {
        const Scenario& scenario = cloud.scenario();
        std::vector<std::int64_t> sizes(scenario.vms.size());
        for (const Vm& vm : cloud.leased())
            sizes[scenario.indexOf(*vm.group)] += vm.isActive() ? 1 : 0;
        lua_newtable(lua);
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            script::pushFields(lua, fields::OfGroup{cloud, scenario.vms[i], sizes[i]});
            lua_setfield(lua, -2, scenario.vms[i].name.c_str());
        }
        lua_setfield(lua, -2, "groups");
    }

    static std::int64_t countAt(lua_State* lua, int index, const std::string& whose) {
        const double wanted =
            lua_type(lua, index) == LUA_TNUMBER ? lua_tonumber(lua, index) : absent;
        if (!std::isfinite(wanted) || wanted < 0)
            script::raise(lua, "scale returned " + script::describeValue(lua, index) + whose +
                                   "; return a number of VMs, such as cloud.vms");
        return std::llround(std::min(wanted, 1.0 * limits::vms));
    }

    static std::vector<std::optional<std::int64_t>> countsAt(lua_State* lua, int table,
                                                             const Scenario& scenario) {
        std::vector<std::string> names;
        for (const VmGroup& group : scenario.vms)
            names.push_back(group.name);
        std::vector<std::optional<std::int64_t>> counts(names.size());
        for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
            const std::string name = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "";
            const auto found = std::ranges::find(names, name);
            if (found == names.end())
                script::raise(lua, "scale returned a count for " + script::describeValue(lua, -2) +
                                       ", which is no VM group's name; " + suggestion(name, names));
            counts[static_cast<std::size_t>(found - names.begin())] =
                countAt(lua, -1, " for " + inQuotes(name));
        }
        return counts;
    }

    script::Script script_;
    Journal& journal_;
    std::vector<Signal> signals_;
};

} // namespace

Declared<Scaler> scriptScaler() {
    return {{"script",
             "Your own rule in Lua: scale(cloud) returns the number of VMs wanted, or a table of "
             "them by group, and a reason.",
             {scriptFileParameter(), declare::interval(100)}},
            make<Scaler, ScriptScaler>,
            checkPool};
}

} // namespace lotka::policies
