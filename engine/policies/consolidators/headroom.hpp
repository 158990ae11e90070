#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

namespace lotka::policies {

/// How many standard deviations of load the hosts of one datacenter keep room for.
///
/// As they run, the hosts earn an allowance of time short of CPU, at `aim` times the limit. The
/// headroom is one deviation wider for each `span_s` of allowance that they have overspent, and as
/// much narrower for what they have saved.
class Headroom {
public:
    static constexpr double usual = 2.5;

    /// `most_slatah` is the largest share of their active time that hosts should be short of CPU.
    explicit Headroom(double most_slatah)
        : aimed_share_(aim * most_slatah),
          narrowest_(std::clamp(-std::log10(most_slatah) - 1, 0.0, usual)) {}

    /// The headroom for the next `interval_s`, given the hosts in use and their shortage so far.
    double next(double hosts, double short_s, double interval_s) {
        const double per_s = aimed_share_ * hosts;
        const double spent_s = short_s - std::exchange(short_s_, short_s);
        if (per_s == 0)
            return deviations_;
        // VMs whose loads burst together need more room than independent ones ever would. A
        // shortage from before the headroom was widest takes a round or two to end.
        rounds_at_widest_ = deviations_ == widest_ ? rounds_at_widest_ + 1 : 0;
        if (rounds_at_widest_ > 2 && spent_s > 3 * per_s * interval_s)
            widest_ *= 1.5;
        allowance_s_ += per_s * interval_s;
        deviations_ =
            std::clamp(usual + (short_s - allowance_s_) / (per_s * span_s), narrowest_, widest_);
        return deviations_;
    }

    /// True while the hosts make up for a shortage that a wide headroom did not prevent.
    bool isOutrun() const { return deviations_ > wide; }

    /// Allows a shortage that no headroom could prevent.
    void excuse(double seconds) {
        allowance_s_ += seconds;
        short_s_ += seconds;
    }

private:
    static constexpr double aim = 0.8;
    static constexpr double wide = 6;
    static constexpr double span_s = 7200;

    double aimed_share_;
    /// 2 for a limit of 0.1%. With less, one round could spend a day's allowance.
    double narrowest_;
    double allowance_s_ = 0;
    double short_s_ = 0; ///< At the last round, with what was excused since.
    double deviations_ = usual;
    double widest_ = wide;
    int rounds_at_widest_ = 0;
};

} // namespace lotka::policies
