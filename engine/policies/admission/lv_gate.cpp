#include "engine/policies/declared.hpp"
#include "engine/policies/lv_choice.hpp"

#include <fmt/format.h>

namespace lotka::policies {
namespace {

/// ALVEC's Algorithm 3. P is the idle VMs, and Q the cloudlets past the gate.
class LvGate : public Admission {
public:
    explicit LvGate(const PolicyContext& context)
        : advisor_(context.settings, context.stop), journal_(context.journal),
          upper_(context.settings.number("upper")), lower_(context.settings.number("lower")) {}

    Verdict judge(const Cloud& /*cloud*/, CloudletId /*cloudlet*/) override {
        return Verdict::Hold;
    }

    std::size_t release(const Cloud& cloud) override {
        const Totals& totals = cloud.totals();
        const auto ready = static_cast<double>(cloud.ready().size());
        const double occupancy = ready > 0 ? static_cast<double>(totals.busy) / ready : 0;
        const lv::State state{ready - static_cast<double>(totals.busy),
                              static_cast<double>(totals.present - totals.held)};

        if (totals.running > 0) {
            if (state.p < std::min(wanted_idle_, ready))
                return 0;
            if (occupancy > upper_)
                return close(cloud, state, occupancy);
        }
        wanted_idle_ = 0;
        if (occupancy >= lower_ || totals.held == 1)
            return 1;
        return static_cast<std::size_t>(advisor_.moreCloudlets(state).count - state.q);
    }

private:
    std::size_t close(const Cloud& cloud, lv::State state, double occupancy) {
        const lv::Advice advice = advisor_.vms(state, lv::Direction::Grow, state.p + 1,
                                               static_cast<double>(cloud.ready().size()));
        wanted_idle_ = advice.count;
        journal_.log({.time_s = cloud.now(),
                      .policy = "lv-gate",
                      .reason = fmt::format(
                          "occupancy {:.3g} is above {}; holding cloudlets until {} VMs are idle",
                          occupancy, upper_, wanted_idle_),
                      .signal = occupancy,
                      .cloudlets = state.q,
                      .detail = recordOf(advice)});
        return 0;
    }

    lv::Advisor advisor_;
    Journal& journal_;
    double upper_, lower_;
    double wanted_idle_ = 0; ///< The gate is closed until this many VMs are idle.
};

} // namespace

Declared<Admission> lvGate() {
    using declare::number;
    return {{"lv-gate",
             "ALVEC's LV-timeshared (Algorithm 3). Above the upper occupancy it holds cloudlets "
             "until the idle VMs reach the Lotka-Volterra count; below the lower it admits "
             "up to that model's count of cloudlets at once. It always releases when nothing runs. "
             "It moves time from execution to waiting.",
             Parameters{number("upper", "Closes above this share of busy VMs.")
                            .atLeast(0)
                            .atMost(1)
                            .byDefault(0.8)
                            .slider(0, 1),
                        number("lower", "Admits in bulk below this share of busy VMs.")
                            .atLeast(0)
                            .atMost(1)
                            .byDefault(0.2)
                            .notAbove("upper")
                            .slider(0, 1)} +
                 lv::Advisor::parameters()},
            make<Admission, LvGate>};
}

} // namespace lotka::policies
