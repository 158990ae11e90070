
#include "engine/policies/script/script_policy.hpp"

namespace lotka::policies {
namespace {

class ScriptRouter : public Router {
public:
    explicit ScriptRouter(const PolicyContext& context) : script_(context) {}

    std::size_t route(std::span<const Cloud> datacenters, std::span<const std::size_t> able,
                      CloudletId cloudlet) override {
        std::size_t chosen = 0;
        script_.call("route", datacenters.data(), cloudlet, [&](lua_State* lua) {
            script_.pushCloudlet(lua, cloudlet);
            script::pushList(lua, able, [&](std::size_t i) {
                script::pushFields(lua, fields::OfDatacenter{datacenters[i], cloudlet});
            });
            script::call(lua, 2, 1);
            chosen = script::chosenAmong(lua, able, "route", "datacenters");
        });
        return chosen;
    }

private:
    script::Script script_;
};

} // namespace

Declared<Router> scriptRouter() {
    return {{"script",
             "Your own rule in Lua: route(cloudlet, datacenters) returns one of the datacenters "
             "that can take it.",
             {scriptFileParameter()}},
            make<Router, ScriptRouter>};
}

} // namespace lotka::policies
