#pragma once

#include "engine/sim/simulation.hpp"

#include <deque>

namespace lotka {

/// Makes the policies of one run, and keeps their contexts for as long as it lasts.
class PolicyFactory {
public:
    PolicyFactory(const Scenario& scenario, Journal& journal, const double& now,
                  const RunOptions& options)
        : scenario_(scenario), journal_(journal), now_(now), options_(options) {}

    /// A policy that watches finishes, and the datacenter that it keeps to, if any.
    struct Watcher {
        Policy* policy;
        std::optional<std::uint32_t> datacenter;
    };

    /// Null for `none`. Where a role has a policy for each datacenter, each draws from its own
    /// random stream.
    template <class Role>
    std::unique_ptr<Role> make(std::optional<std::uint32_t> datacenter = {}) {
        const PolicyChoice& choice = scenario_.*role_choice<Role>;
        if (!choice.make)
            return nullptr;
        std::string stream = std::string("policies/").append(role_key<Role>);
        if (const std::size_t instance = made_[role_key<Role>]++; instance > 0)
            stream.append("/").append(std::to_string(instance));
        contexts_.push_back({choice, choice.settings, scenario_, journal_, now_, options_.stop,
                             options_.replication, std::move(stream), options_.pause,
                             options_.is_rehearsal});
        std::unique_ptr<Role> policy(static_cast<Role*>(choice.make(contexts_.back()).release()));
        if (policy->watchesFinishes())
            watchers_.push_back({policy.get(), datacenter});
        return policy;
    }

    /// In the order in which they were made.
    const std::vector<Watcher>& watchers() const { return watchers_; }

private:
    const Scenario& scenario_;
    Journal& journal_;
    const double& now_;
    const RunOptions& options_;
    std::map<std::string_view, std::size_t> made_; ///< By role: how many policies have been made.
    std::deque<PolicyContext> contexts_;
    std::vector<Watcher> watchers_;
};

} // namespace lotka
