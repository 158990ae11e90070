#pragma once

#include "engine/core/settings/node.hpp"

#include <array>
#include <functional>
#include <memory>

namespace lotka {

class Hooks;
class Policy;
struct PolicyContext;

/// Whether a policy of this kind is nothing without code of the user's.
inline bool isUsersCode(std::string_view kind) {
    return kind == "script" || kind == "python";
}

struct PolicyChoice {
    Node settings; ///< Validated: `kind` and every parameter that applies.
    std::string script_file;
    std::string script_text;
    /// Makes the policy for one run. It is empty for `none`.
    std::function<std::unique_ptr<Policy>(const PolicyContext&)> make;
    /// For `python`: makes the user's side of the policy for one run.
    std::function<std::unique_ptr<Hooks>(const PolicyContext&)> make_hooks;
    std::vector<std::string> own_keys; ///< For `python`: the settings that the user's code takes.

    const std::string& kind() const { return settings.text("kind"); }
    bool isPython() const { return kind() == "python"; }
    /// True for a scaler that sizes each datacenter by itself.
    bool isPerDatacenter() const { return settings.text("scope") == "datacenter"; }
    /// False if it is sure never to record a value.
    bool mayRecord() const { return isPython() || script_text.find("record") != std::string::npos; }
};

/// What the simulator, and `check`, must know of a scheduler.
struct SchedulerTraits {
    /// For a BatchScheduler: it is given whole workflows as they arrive, and must put parents
    /// before their children. It may use booting VMs. Each VM keeps the plan's order, and runs one
    /// cloudlet on a PE at a time.
    bool keeps_plan = false;
    bool binds_vms = false;    ///< A cloudlet runs only on the VM that its table names.
    bool queues_on_vms = true; ///< It may send a cloudlet to a VM that is full.
    bool leases_vms = false;   ///< It takes VMs from the pools, by `requestVms`.
    bool runs_fleet = false;   ///< It leases, moves and releases VMs, by `changeFleet`.
    bool reads_ahead = false;  ///< It needs the length of every cloudlet before the run.
};

/// The same of a scaler.
struct ScalerTraits {
    bool may_empty = false;    ///< A cloudlet that finds no VM wakes one.
    bool is_on_demand = false; ///< It is an OnDemandScaler.
};

/// A policy for each role: a scenario's, or one service's.
struct PolicySet {
#define ROLE(Interface, key, ...) PolicyChoice key;
#include "engine/model/roles.inc"
    std::optional<SchedulerTraits> traits; ///< Absent if the scheduler cannot be made.
    ScalerTraits scaling;
};

/// Each key under `policies`, and where a PolicySet keeps that choice.
constexpr auto policy_roles = std::to_array<std::pair<const char*, PolicyChoice PolicySet::*>>({
#define ROLE(Interface, key, ...) {#key, &PolicySet::key},
#include "engine/model/roles.inc"
});

/// Whether a service may have a policy of its own for this role.
constexpr bool isServiceRole(std::string_view role) {
    return role == "admission" || role == "scheduler" || role == "balancer" || role == "scaler" ||
           role == "resizer";
}

/// The part of `path` that names a policy: policies.ROLE, or services.N.policies.ROLE. It is empty
/// if the path neither names one nor leads into one.
inline Path policyPathIn(const Path& path) {
    const std::size_t at = !path.empty() && path[0] == "services" ? 2 : 0;
    return path.size() > at + 1 && path[at] == "policies"
               ? Path(path.begin(), path.begin() + static_cast<std::ptrdiff_t>(at + 2))
               : Path();
}

inline bool namesPolicy(const Path& path) {
    return !path.empty() && policyPathIn(path) == path;
}

} // namespace lotka
