#include "engine/policies/scalers/holt_winters.hpp"
#include "engine/policies/scalers/recent_peak.hpp"
#include "engine/policies/scalers/signal.hpp"
#include "engine/sim/estimates/offered_load.hpp"

#include <fmt/format.h>

namespace lotka::policies {
namespace {

/// Sizes the fleet for the work that is forecast to arrive once new VMs could be ready.
class Predictive : public Scaler {
public:
    explicit Predictive(const PolicyContext& context)
        : Scaler(context), journal_(context.journal), gain_(gainOf(context.settings)),
          target_(context.settings.number("target")),
          lead_s_(context.settings.numberOr("lead_s", absent)),
          model_({context.settings.number("level_weight"), context.settings.number("trend_weight"),
                  context.settings.numberOr("season_weight", 0)},
                 static_cast<std::size_t>(
                     std::min(std::round(context.settings.numberOr("season_s", 0) / interval_s),
                              1.0 * limits::ticks))),
          highest_(context.settings.number("stabilization_s")) {}

    std::optional<Scaling> scale(const Cloud& cloud) override {
        lead_s_ = std::isnan(lead_s_) ? bootOfPools(cloud) : lead_s_;
        model_.observe(gain_ * arrivedMi(cloud) / interval_s / cloud.unit().capacityMips());
        // VMs go at once, so the fleet must also last through the coming interval.
        const double load =
            std::max({0.0, model_.forecast(1),
                      model_.forecast(1 + std::min(lead_s_ / interval_s, 1.0 * limits::ticks))});
        const auto size = cloud.fleetUnits();
        const double signal = size > 0 ? load / size : absent;
        journal_.signal(cloud.now(), signal);
        const double wanted = wholeVms(load / target_);
        const double highest = highest_.with(cloud.now(), wanted, size);
        // A forecast knows nothing of a queue that has built up.
        const bool has_queue = cloud.totals().present > cloud.totals().running;
        const double chosen = std::clamp(wanted > size ? wanted
                                         : has_queue   ? size
                                                       : std::min(highest, size),
                                         allowed.fewest(), 1.0 * limits::vms);
        if (chosen == size)
            return std::nullopt;
        Scaling scaling{.vms = static_cast<std::int64_t>(wholeVms(chosen)),
                        .signal = signal,
                        .is_capacity = true};
        if (journal_.enabled())
            scaling.reason = fmt::format("the forecast is the work of {} VMs, at a target of {}",
                                         roundedText(load), target_);
        return scaling;
    }

private:
    /// The PE-MI that arrived since the last decision.
    double arrivedMi(const Cloud& cloud) {
        const double so_far_mi = cloud.arrived().work_mi;
        return so_far_mi - std::exchange(arrived_before_mi_, so_far_mi);
    }

    Journal& journal_;
    double gain_, target_, lead_s_;
    HoltWinters model_;
    RecentPeak highest_;
    double arrived_before_mi_ = 0;
};

} // namespace

Declared<Scaler> predictive() {
    using namespace declare;
    return {
        {"predictive",
         "Forecasts the arriving work one boot time ahead by Holt-Winters smoothing, and sizes "
         "the fleet for it. It does not shrink while cloudlets wait.",
         {number("target", "The utilization that the forecast work should make.")
              .above(0)
              .byDefault(0.7)
              .slider(0.1, 1.2),
          interval(60), share("level_weight", "Of the newest reading in the level.").byDefault(0.5),
          share("trend_weight", "Of the newest change in the trend.").byDefault(0.1),
          seconds("season_s", "The time after which the load repeats; none if left out.").above(0),
          share("season_weight", "Of the newest reading in its seasonal term.")
              .byDefault(0.3)
              .when("with season_s", [](const Node& settings) { return settings.has("season_s"); }),
          seconds("stabilization_s", "Shrinks only to the largest size wanted within this time.")
              .byDefault(0)
              .slider(0, 900),
          headroomParameter(),
          seconds("lead_s", "How far ahead to look; the boot time if left out.").rare()}},
        make<Scaler, Predictive>,
        checkDemandScaler};
}

} // namespace lotka::policies
