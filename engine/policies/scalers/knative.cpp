#include "engine/policies/scalers/signal.hpp"

#include <fmt/format.h>

namespace lotka::policies {
namespace {

/// Knative's pod autoscaler on concurrency, with the defaults of its config-autoscaler.
class Knative : public Scaler {
public:
    explicit Knative(const PolicyContext& context)
        : Scaler(context), journal_(context.journal), gain_(gainOf(context.settings)),
          share_(context.settings.number("target")), window_s_(context.settings.number("window_s")),
          panic_window_s_(context.settings.number("panic_window_s")),
          panic_at_(context.settings.number("panic_at")),
          grace_s_(context.settings.number("grace_s")) {
        allowed.may_empty = allowed.min_vms == 0;
    }

    bool watchesConcurrency() const override { return true; }

    std::optional<Scaling> scale(const Cloud& cloud) override {
        const double now = cloud.now();
        const double so_far = cloud.totals().in_flight.until(now);
        if (cloud.fleetSize() == 0 && cloud.totals().in_flight.value() == 0)
            return sleep(now, so_far);
        readings_.push_back({now, so_far});
        while (readings_.size() > 2 && readings_[1].x <= now - window_s_ * (1 - 1e-9))
            readings_.pop_front();

        const int limit =
            cloud.scenario().unitGroup(cloud.service().value_or(no_service)).concurrency;
        const double target = share_ * (limit < INT_MAX ? limit : soft_limit);
        const double stable = meanOver(window_s_), recent = meanOver(panic_window_s_);
        journal_.signal(now, stable);
        const double ready = std::max(1.0, static_cast<double>(cloud.ready().size()));
        const auto vmsFor = [&](double concurrency) {
            return std::clamp(wholeVms(concurrency / target), std::floor(ready / most_down),
                              std::min(most_up * ready, 1.0 * limits::vms));
        };
        if (wholeVms(recent / target) / ready >= panic_at_)
            panicked_s_ = now;
        const bool is_in_panic = now <= panicked_s_ + window_s_ * (1 + 1e-9);
        most_in_panic_ =
            is_in_panic ? std::max({most_in_panic_, vmsFor(stable), vmsFor(recent)}) : 0;
        double wanted = is_in_panic ? most_in_panic_ : vmsFor(stable);
        // The last VM also stays while it is being woken.
        needless_since_s_ =
            wanted > 0 || cloud.ready().empty() ? absent : std::fmin(needless_since_s_, now);
        if (!(now >= needless_since_s_ + grace_s_ * (1 - 1e-9)))
            wanted = std::max(wanted, 1.0);
        wanted = std::max(wanted, allowed.fewest());
        if (wanted == static_cast<double>(cloud.fleetSize()))
            return std::nullopt;
        Scaling scaling{.vms = static_cast<std::int64_t>(wanted), .signal = stable};
        if (journal_.enabled())
            scaling.reason = fmt::format(
                "{}concurrency {} against {} for each VM", is_in_panic ? "in panic, " : "",
                roundedText(is_in_panic ? recent : stable), roundedText(target));
        return scaling;
    }

private:
    static constexpr double soft_limit = 100;              ///< Of a VM without `concurrency`.
    static constexpr double most_up = 1000, most_down = 2; ///< Factors on the ready VMs.

    /// Without a VM nothing reports, and the windows begin afresh with the next request.
    std::nullopt_t sleep(double now, double so_far) {
        readings_.assign(1, {now, so_far});
        needless_since_s_ = absent;
        return std::nullopt;
    }

    /// Over less, if there are no readings from so long ago.
    double meanOver(double window_s) const {
        const Point& last = readings_.back();
        const auto after =
            std::ranges::upper_bound(readings_, last.x - window_s * (1 - 1e-9), {}, &Point::x);
        const Point& first = after == readings_.begin() ? *after : *(after - 1);
        return gain_ * std::floor(1e6 * (last.y - first.y) / (last.x - first.x) + 1e-3) / 1e6;
    }

    Journal& journal_;
    double gain_, share_, window_s_, panic_window_s_, panic_at_, grace_s_;
    std::deque<Point> readings_{{0, 0}}; ///< Times, and the integral of the concurrency until each.
    double panicked_s_ = -infinity, most_in_panic_ = 0;
    double needless_since_s_ = absent;
};

void checkKnative(const Scenario& scenario, const Path& path, Reporter& reporter) {
    checkPool(scenario, path, reporter);
    if (scenario.scaler.isPerDatacenter())
        reporter.error(path + "scope", "it counts the requests of all datacenters; remove this");
}

} // namespace

Declared<Scaler> knative() {
    using namespace declare;
    return {
        {"knative",
         "Knative's autoscaler: it sizes the fleet for the mean number of requests in flight, "
         "grows "
         "at once in a burst, and scales to zero.",
         {number("target", "The share of a VM's concurrency to fill, or of 100 if it has none.")
              .atLeast(0.0001)
              .atMost(1)
              .byDefault(0.7)
              .slider(0.1, 1),
          seconds("window_s", "The time over which requests are averaged.")
              .above(0)
              .byDefault(60)
              .slider(6, 600),
          seconds("grace_s", "How long the last VM stays after a whole window without a request.")
              .byDefault(30)
              .slider(0, 600),
          seconds("panic_window_s", "The shorter time in which a burst shows.")
              .above(0)
              .notAbove("window_s")
              .byDefault(6)
              .rare(),
          number("panic_at", "If that asks for so many times the ready VMs, the fleet follows it, "
                             "and does not shrink until a window later.")
              .above(1)
              .byDefault(2)
              .rare(),
          interval(2).rare(), headroomParameter()}},
        make<Scaler, Knative>,
        checkKnative};
}

} // namespace lotka::policies
