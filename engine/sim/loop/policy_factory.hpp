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

    /// A policy that watches finishes, and the pool that it keeps to.
    struct Watcher {
        Policy* policy;
        PoolKey pool;
    };

    /// Null for `none`. Where a role has a policy for each service or datacenter, each draws from
    /// its own random stream.
    template <class Role>
    std::unique_ptr<Role> make(PoolKey pool = {}) {
        const PolicyChoice& choice =
            scenario_.policiesOf(pool.service.value_or(no_service)).*role_choice<Role>;
        if (!choice.make)
            return nullptr;
        std::string stream = std::string("policies/").append(role_key<Role>);
        if (pool.service)
            stream.append("@").append(scenario_.services[*pool.service].name);
        if (const std::size_t instance = made_[stream]++; instance > 0)
            stream.append("/").append(std::to_string(instance));
        contexts_.push_back({choice, choice.settings, scenario_, journalOf(pool.service), now_,
                             options_.stop, options_.replication, std::move(stream), options_.pause,
                             options_.is_rehearsal, role_key<Role>});
        std::unique_ptr<Role> policy(static_cast<Role*>(choice.make(contexts_.back()).release()));
        if (policy->watchesFinishes())
            watchers_.push_back({policy.get(), pool});
        return policy;
    }

    /// Where the policies of a service write or, without one, those of the whole run.
    Journal& journalOf(std::optional<std::uint32_t> service) {
        return service ? service_journals_.try_emplace(*service, journal_, *service).first->second
                       : journal_;
    }

    /// In the order in which they were made.
    const std::vector<Watcher>& watchers() const { return watchers_; }

private:
    const Scenario& scenario_;
    Journal& journal_;
    const double& now_;
    const RunOptions& options_;
    std::map<std::string, std::size_t> made_; ///< By role and service: the policies made so far.
    std::map<std::uint32_t, Journal> service_journals_;
    std::deque<PolicyContext> contexts_;
    std::vector<Watcher> watchers_;
};

} // namespace lotka
