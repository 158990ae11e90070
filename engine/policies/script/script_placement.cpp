
#include "engine/policies/script/script_policy.hpp"

namespace lotka::policies {
namespace {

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
            script::pushFields(lua, fields::OfRequest{vm});
            script::pushList(lua, fitting, [&](std::uint32_t host) {
                script::pushFields(lua, fields::OfHost{scenario_, hosts[host], host});
            });
            script::call(lua, 2, 1);
            chosen = script::chosenAmong(lua, fitting, "place", "hosts");
        });
        return chosen;
    }

private:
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
