#include "engine/policies/scalers/signal.hpp"

#include <cmath>
#include <utility>

namespace lotka::policies {

Parameters Signal::parameters() {
    using namespace declare;
    return {choice("signal", {"utilization", "occupancy", "backlog", "response"},
                   "utilization: of the ready VMs over the last interval. occupancy: the share of "
                   "ready VMs that are busy now (ALVEC's eq. 13). "
                   "backlog: the work left over what the ready VMs can do in an interval (eq. 7 "
                   "and 8). response: a weighted moving average of mean response (eq. 12)."),
            integer("window", "Intervals in the moving average.")
                .atLeast(1)
                .atMost(1000)
                .byDefault(3)
                .slider(1, 20)
                .when("with signal: response", isInSeconds),
            interval(100), headroomParameter()};
}

Parameters Signal::level(const Parameter& parameter, double share, double seconds) {
    Parameter timed = Parameter(parameter).in("s").byDefault(seconds).slider(0, 1000).when(
        "with signal: response", isInSeconds);
    timed.key += "_s";
    if (!timed.below_key.empty())
        timed.below_key += "_s";
    return {Parameter(parameter).byDefault(share).slider(0, 1).when("unless the signal is response",
                                                                    std::not_fn(isInSeconds)),
            timed};
}

Signal::Signal(const Node& settings)
    : Signal(settings.text("signal"), settings.number("interval_s"),
             static_cast<std::size_t>(settings.numberOr("window", 1))) {
    gain_ = gainOf(settings);
}

double Signal::read(const Cloud& cloud) {
    const double value = name_ == "utilization" ? utilization(cloud)
                         : name_ == "response"  ? response(cloud)
                         : name_ == "backlog"   ? backlog(cloud)
                                                : static_cast<double>(cloud.totals().busy) /
                                                    static_cast<double>(cloud.ready().size());
    return cloud.ready().empty() ? absent : gain_ * value;
}

double Signal::utilization(const Cloud& cloud) {
    const Totals& totals = cloud.totals();
    const double used =
        totals.used_mips.until(cloud.now()) - totals.draining_used_mips.until(cloud.now());
    const double ready = totals.ready_mips.until(cloud.now());
    const double share =
        (used - std::exchange(used_before_, used)) / (ready - std::exchange(ready_before_, ready));
    // Rounded so that a load exactly at a threshold does not cross it by the error of the
    // integrals.
    return std::isfinite(share) ? std::clamp(std::round(share * 1e9) / 1e9, 0.0, 1.0) : absent;
}

double Signal::backlog(const Cloud& cloud) const {
    double work_mi = cloud.totals().unassigned_mi;
    for (const VmId vm : cloud.ready())
        work_mi += cloud.vm(vm).backlogMi(cloud.now());
    return std::max(work_mi, 0.0) / (cloud.totals().ready_mips.value() * interval_s_);
}

double Signal::response(const Cloud& cloud) {
    const Totals& totals = cloud.totals();
    const std::int64_t completed =
        totals.completed - std::exchange(completed_before_, totals.completed);
    const double sum_s =
        totals.response_sum_s - std::exchange(response_sum_before_s_, totals.response_sum_s);
    const double age_s = totals.present > 0 ? cloud.now() - totals.arrival_sum_s /
                                                                static_cast<double>(totals.present)
                                            : 0;
    responses_s_.push_back(completed > 0 ? sum_s / static_cast<double>(completed) : age_s);
    if (responses_s_.size() > window_)
        responses_s_.pop_front();
    double weighted = 0;
    double weight = 0;
    for (const double response_s : responses_s_)
        weighted += ++weight * response_s;
    return weighted / (weight * (weight + 1) / 2);
}

Parameter headroomParameter() {
    return declare::number("headroom", "The share added to the load that the scaler sees. A sweep "
                                       "of it trades cost against service alike for every scaler.")
        .above(-1)
        .byDefault(0)
        .slider(-0.2, 1)
        .rare();
}

double gainOf(const Node& settings) {
    return 1 + settings.numberOr("headroom", 0);
}

double levelOf(const Node& settings, const std::string& key) {
    return settings.number(Signal::isInSeconds(settings) ? key + "_s" : key);
}

void checkPool(const Scenario& scenario, const Path& path, Reporter& reporter) {
    if (std::ranges::all_of(scenario.vms, [](const VmGroup& group) { return group.pool == 0; }))
        reporter.warn(
            path,
            "no VM group has a pool, so the fleet cannot grow past its start; give one a pool");
}

void checkDemandScaler(const Scenario& scenario, const Path& path, Reporter& reporter) {
    checkPool(scenario, path, reporter);
    if (scenario.scaler.isPerDatacenter())
        reporter.error(path + "scope", "this scaler goes by the demand of the whole cloud; remove "
                                       "this, or choose one that reads a signal");
}

double bootOfPools(const Cloud& cloud) {
    const bool has_pools =
        std::ranges::any_of(cloud.groups(), [](const VmGroup* group) { return group->pool > 0; });
    double boot_s = 0;
    for (const VmGroup* group : cloud.groups())
        if (group->pool > 0 || (!has_pools && !group->isTenant()))
            boot_s = std::max(boot_s, group->boot_s);
    return boot_s;
}

} // namespace lotka::policies
