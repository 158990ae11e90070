#include "engine/policies/script/host_table.hpp"
#include "engine/policies/script/script_policy.hpp"

namespace lotka::policies {
namespace {

using script::setField;

class ScriptPlacement : public Placement {
public:
    explicit ScriptPlacement(const PolicyContext& context)
        : script_(context), scenario_(context.scenario) {}

    std::uint32_t place(std::span<const Host> hosts, const VmRequest& vm) override {
        std::vector<std::uint32_t> fitting;
        for (std::uint32_t host = 0; host < hosts.size(); ++host)
            if (hosts[host].fits(vm))
                fitting.push_back(host);
        if (fitting.empty())
            return no_host;
        std::uint32_t chosen = no_host;
        script_.call("place", nullptr, no_cloudlet, [&](lua_State* lua) {
            pushVm(lua, vm);
            script::pushList(lua, fitting, [&](std::uint32_t host) {
                script::pushHost(lua, scenario_, hosts[host], host);
            });
            script::call(lua, 2, 1);
            chosen = script::chosenAmong(lua, fitting, "place", "hosts");
        });
        return chosen;
    }

private:
    static void pushVm(lua_State* lua, const VmRequest& vm) {
        lua_newtable(lua);
        setField(lua, "group", vm.group->name);
        setField(lua, "mips", vm.mips);
        setField(lua, "pes", vm.pes);
        setField(lua, "ram_mb", vm.needs.ram_mb);
        setField(lua, "bandwidth_mbps", vm.needs.bandwidth_mbps);
        setField(lua, "storage_mb", vm.needs.storage_mb);
    }

    script::Script script_;
    const Scenario& scenario_;
};

} // namespace

Declared<Placement> scriptPlacement() {
    return {{"script",
             "Your own rule in Lua: place(vm, hosts) returns one of the hosts that fit.",
             {scriptFileParameter()}},
            make<Placement, ScriptPlacement>};
}

} // namespace lotka::policies
