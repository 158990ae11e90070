#pragma once

#include "engine/core/cancel.hpp"
#include "engine/core/settings/parameter.hpp"
#include "engine/sim/policy.hpp"

#include <type_traits>

namespace lotka::policies {

/// What a policy's file hands to the catalogue.
template <class Role>
struct Declared {
    Kind kind;
    std::function<std::unique_ptr<Role>(const PolicyContext&)> make;
    /// Reports what in a scenario does not suit the policy, whose settings are at `path`.
    void (*check)(const Scenario& scenario, const Path& path, Reporter& reporter) = nullptr;
    bool needs_demand = false; ///< It reads `Cloud::offeredLoad`.
};

/// The maker of a policy that is constructed from the context, or from nothing.
template <class Role, class Made>
std::unique_ptr<Role> make(const PolicyContext& context) {
    if constexpr (std::is_constructible_v<Made, const PolicyContext&>)
        return std::make_unique<Made>(context);
    else
        return std::make_unique<Made>();
}

/// The first of `items` with the least `key`. `items` must not be empty.
template <class Items, class Key>
auto leastBy(const Items& items, const Key& key) {
    auto best = *items.begin();
    auto least = key(best);
    for (auto item = std::next(items.begin()); item != items.end(); ++item) {
        if (const auto value = key(*item); value < least) {
            least = value;
            best = *item;
        }
    }
    return best;
}

/// The VM on which `cloudlet` would finish first.
inline VmId earliestFinish(const Cloud& cloud, CloudletId cloudlet, std::span<const VmId> vms) {
    return leastBy(vms, [&](VmId vm) { return cloud.finishOn(cloudlet, vm); });
}

} // namespace lotka::policies
