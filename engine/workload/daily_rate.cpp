#include "engine/workload/daily_rate.hpp"

#include "engine/core/numbers.hpp"

#include <algorithm>
#include <cmath>

namespace lotka {

Parameters DailyRate::parameters() {
    using namespace declare;
    const auto hour = [](const char* key, const char* label, const char* help) {
        return number(key, help).labelled(label).in("h").atLeast(0).atMost(24).required();
    };
    return {
        number("peak_users", "Users in the peak hours.").atLeast(0).required(),
        number("off_peak_users", "Users in the other hours.")
            .labelled("Off-peak users")
            .atLeast(0)
            .required(),
        number("per_user_per_hour", "The requests of one user in an hour.")
            .labelled("Per user")
            .in("1/h")
            .above(0)
            .required(),
        hour("peak_from_h", "Peak from", "The hour at which the peak begins. Time 0 is midnight."),
        hour("peak_to_h", "Peak to", "The hour at which it ends, which may be after midnight.")};
}

DailyRate::DailyRate(const Node& arrival) {
    constexpr double hour_s = 3600;
    const double each_per_s = arrival.number("per_user_per_hour") / hour_s;
    double middle = arrival.number("peak_users") * each_per_s;
    double ends = arrival.number("off_peak_users") * each_per_s;
    double from_s = arrival.number("peak_from_h") * hour_s;
    double to_s = arrival.number("peak_to_h") * hour_s;
    if (from_s > to_s) { // The peak spans midnight, so the middle of the day is off-peak.
        std::swap(from_s, to_s);
        std::swap(middle, ends);
    }
    stretches_ = {{{0, from_s, ends}, {from_s, to_s, middle}, {to_s, day_s, ends}}};
}

double DailyRate::arrivalsWithin(double time_of_day_s) const {
    double total = 0;
    for (const auto& [from_s, to_s, rate_per_s] : stretches_)
        total += (std::clamp(time_of_day_s, from_s, to_s) - from_s) * rate_per_s;
    return total;
}

double DailyRate::arrivalsUntil(double time_s) const {
    const double each_day = arrivalsWithin(day_s);
    if (time_s == infinity)
        return each_day > 0 ? infinity : 0;
    return std::floor(time_s / day_s) * each_day + arrivalsWithin(std::fmod(time_s, day_s));
}

double DailyRate::timeOf(double arrivals) const {
    const double each_day = arrivalsWithin(day_s);
    if (each_day == 0 || arrivals == infinity)
        return infinity;
    const double days = std::max(0.0, std::ceil(arrivals / each_day) - 1);
    double left = arrivals - days * each_day;
    double time_s = 0;
    for (const auto& [from_s, to_s, rate_per_s] : stretches_) {
        if (rate_per_s > 0 && left > 0)
            time_s = std::min(to_s, from_s + left / rate_per_s);
        left -= (to_s - from_s) * rate_per_s;
    }
    return days * day_s + time_s;
}

} // namespace lotka
