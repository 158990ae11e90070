// The two scalers that know the whole demand in advance: the best that following it can do, and
// not following it at all.
#include "engine/policies/scalers/timetable_scaler.hpp"
#include "engine/sim/estimates/offered_load.hpp"

#include <fmt/format.h>

#include <set>

namespace lotka::policies {
namespace {

/// The demand in each window, at the policy's target, in whole VMs.
std::vector<double> neededVms(const OfferedLoad& load, const Node& settings) {
    const double factor = gainOf(settings) / settings.number("target");
    std::vector<double> needed;
    for (const double vms : load.vms)
        needed.push_back(wholeVms(vms * factor));
    return needed;
}

class Ideal : public TimetableScaler {
public:
    using TimetableScaler::TimetableScaler;

private:
    /// A window's VMs are wanted from one boot time before it until its end.
    Timetable timetable(const Cloud& cloud) const override {
        const OfferedLoad& load = cloud.offeredLoad();
        const std::vector<double> needed = neededVms(load, cloud.policies().scaler.settings);
        const double boot_s = bootOfPools(cloud);
        const auto leaseTime = [&](std::size_t window) {
            // A scaler acts after the arrivals of an instant, so without a boot it is just ahead.
            const double start_s = load.startOf(window);
            return std::max(0.0, start_s - (boot_s > 0 ? boot_s : start_s * 1e-12));
        };
        Timetable table{.reason = "the demand ahead needs it", .is_capacity = true};
        std::multiset<double> wanted;
        for (std::size_t opened = 0, closed = 0;
             closed + 1 < needed.size() || opened < needed.size();) {
            const double open_s = opened < needed.size() ? leaseTime(opened) : infinity;
            const double close_s = load.startOf(closed + 1);
            if (open_s <= close_s)
                wanted.insert(needed[opened++]);
            else
                wanted.erase(wanted.find(needed[closed++]));
            if (table.sizes.empty() || table.sizes.back().y != *wanted.rbegin())
                table.sizes.push_back({std::min(open_s, close_s), *wanted.rbegin()});
        }
        return table;
    }
};

class Static : public TimetableScaler {
public:
    using TimetableScaler::TimetableScaler;

private:
    Timetable timetable(const Cloud& cloud) const override {
        const Node& settings = cloud.policies().scaler.settings;
        const OfferedLoad& load = cloud.offeredLoad();
        std::vector<double> needed = neededVms(load, settings);
        const std::size_t warming = load.windowAt(cloud.scenario().warmup_s);
        if (warming < needed.size())
            needed.erase(needed.begin(), needed.begin() + static_cast<std::ptrdiff_t>(warming));
        if (needed.empty())
            return {};
        std::ranges::sort(needed);
        const double percentile = settings.number("percentile");
        const double rank = wholeVms(percentile / 100 * static_cast<double>(needed.size()));
        return {.sizes = {{0, needed[static_cast<std::size_t>(std::max(rank, 1.0)) - 1]}},
                .reason = fmt::format("percentile {} of the demand needs it", percentile),
                .is_capacity = true};
    }
};

Parameter targetParameter() {
    return declare::number("target", "The share of the fleet that the demand should fill.")
        .atLeast(0.01)
        .byDefault(1)
        .slider(0.3, 1.2);
}

} // namespace

Declared<Scaler> ideal() {
    return {{"ideal",
             "Knows the demand that elasticity defines, and has each window's VMs ready as it "
             "starts: the yardstick.",
             {targetParameter(), headroomParameter(), TimetableScaler::intervalParameter()}},
            make<Scaler, Ideal>,
            checkDemandScaler,
            true};
}

Declared<Scaler> staticSize() {
    return {{"static",
             "One size from the start, at a percentile of the demand that elasticity defines.",
             {declare::number("percentile", "Of the windows after the warm-up, by nearest rank.")
                  .atLeast(0)
                  .atMost(100)
                  .byDefault(95)
                  .slider(0, 100),
              targetParameter(), headroomParameter(), TimetableScaler::intervalParameter()}},
            make<Scaler, Static>,
            checkDemandScaler,
            true};
}

} // namespace lotka::policies
