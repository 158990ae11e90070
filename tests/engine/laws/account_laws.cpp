#include "engine/figures/why/critical_path.hpp"
#include "tests/engine/laws/laws.hpp"

namespace lotka::test::laws {
namespace {

double sumOf(const Account* account) {
    return account ? std::accumulate(account->parts.begin(), account->parts.end(), 0.0) : absent;
}

void requireAccount(const Account* account, double metric, const std::string& name) {
    require((account != nullptr) == !std::isnan(metric),
            name + " has an account if it has a value");
    requireNear(sumOf(account), metric, "the parts add up to " + name);
    for (const double part : account ? account->parts : std::vector<double>())
        require(part >= 0, "no part of " + name + " is negative");
}

void eachResponseAddsUp(const Scenario& scenario, const Results& results) {
    std::map<VmId, double> mips;
    for (const Lease& lease : results.leases)
        mips[lease.vm] = scenario.vms[lease.group].mips;
    std::set<std::size_t> interrupted;
    for (const Stint& stint : results.stints)
        interrupted.insert(stint.cloudlet);
    for (std::size_t number = 0; number < results.cloudlets.size(); ++number) {
        const CloudletRecord& record = results.cloudlets[number];
        const TimeParts& parts = results.times.at(number);
        require(std::ranges::min(parts.all) >= 0, "no part of a time is negative");
        if (record.status != Status::Completed)
            continue;
        requireNear(parts.sum(), record.answered_s - record.arrival_s,
                    "the parts add up to a response");
        if (record.kind == CloudletKind::Request) {
            double work_s = 0;
            for (const PathStep& step : criticalPathOf(results, number).steps)
                work_s += step.is_critical ? results.own_times[step.number][TimePart::Work] : 0;
            requireNear(parts[TimePart::Work], work_s,
                        "a request's work is that of its critical path");
        } else if (record.attempts == 1 && !interrupted.contains(number)) {
            requireNear(
                (results.own_times.empty() ? parts : results.own_times[number])[TimePart::Work],
                record.length_mi / mips.at(record.vm), "work_s is the length at full speed");
        }
    }
}

} // namespace

void accountsAddUp(const Scenario& scenario, const Results& results) {
    const auto accountOf = [&](AccountOf of, const std::string& service = {}) {
        return findAccount(results.accounts, of, service);
    };
    requireAccount(accountOf(AccountOf::Time), results.metrics.response_mean_s,
                   "the mean response");
    requireAccount(accountOf(AccountOf::Cost), results.metrics.cost, "the cost");
    requireAccount(accountOf(AccountOf::Energy), results.metrics.energy_kwh, "the energy");
    double of_services_s = 0;
    for (const NamedMetrics& service : results.services) {
        requireAccount(accountOf(AccountOf::Cost, service.name), service.metrics.cost,
                       "a service's cost");
        of_services_s += sumOf(accountOf(AccountOf::Time, service.name));
    }
    if (!results.services.empty())
        requireNear(of_services_s, results.metrics.response_mean_s, "the services' times add up");
    eachResponseAddsUp(scenario, results);
}

} // namespace lotka::test::laws
