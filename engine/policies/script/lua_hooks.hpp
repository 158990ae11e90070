#pragma once

#include "engine/policies/consolidators/host_plan.hpp"
#include "engine/policies/hooks/batch_list.hpp"
#include "engine/policies/script/fields.hpp"
#include "engine/policies/script/script.hpp"

namespace lotka::script {

/// Calls a script's functions, and reads their answers. The longer hooks have a file each.
class LuaHooks : public Hooks {
public:
    explicit LuaHooks(const PolicyContext& context) : context_(context), script_(context) {}

    bool hasSecondHook() override;
    bool hasFinished() override { return script_.defines(Hook::Finished); }
    Node limitsAmong(Node settings) override;

    VmId schedule(const Cloud& cloud, CloudletId cloudlet, std::span<const VmId> vms) override;
    void plan(policies::Search& search) override;
    Scaling scale(const fields::OfScaling& view) override;
    Rest keepAlive(const Cloud& cloud, VmId vm, double idle_s) override;
    std::optional<std::string> admit(const Cloud& cloud, CloudletId cloudlet) override;
    std::size_t route(std::span<const Cloud> datacenters, std::span<const std::size_t> able,
                      CloudletId cloudlet) override;
    std::uint32_t place(std::span<const Host> hosts, std::span<const std::uint32_t> fitting,
                        const VmRequest& vm) override;
    Consolidation consolidate(const Cloud& cloud, const LoadHistory& history,
                              policies::HostPlan& plan) override;
    std::optional<Resize> resize(const Cloud& cloud, const VmReading& reading) override;
    HostScaling scaleHosts(const Cloud& cloud, std::span<const VmRequest> waiting) override;
    void finished(const Cloud& cloud, const Finish& finish) override;

private:
    /// An optional text that a hook returned.
    static std::string reasonAt(lua_State* lua, int index, const char* otherwise) {
        return std::string(
            cutTo(lua_type(lua, index) == LUA_TSTRING ? lua_tostring(lua, index) : otherwise,
                  longest_text));
    }

    // These serve `plan`.
    void addSearchFunctions();
    void pushBatch(lua_State* lua) const;
    int evaluate(lua_State* lua);
    int heftPlan(lua_State* lua);
    policies::Schedule readSchedule(lua_State* lua, int index) const;
    // These serve `consolidate`.
    void pushHostWithVms(lua_State* lua, const Cloud& cloud, const LoadHistory& history,
                         std::uint32_t number);
    int methodOf(lua_State* lua, std::uint32_t host, bool reserves);

    const PolicyContext& context_;
    Script script_;
    policies::Search* search_ = nullptr; ///< Set during `plan`, as `batch_` is.
    std::optional<policies::BatchList> batch_;
    policies::HostPlan* host_plan_ = nullptr;
    std::vector<std::array<int, 2>> host_methods_; ///< By host: `fits` and `reserve`.
};

} // namespace lotka::script
