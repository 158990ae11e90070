#include "engine/sim/tally.hpp"

#include <algorithm>
#include <functional>

namespace lotka {

[[gnu::noinline]] void Tail::keep(double value) {
    values_.push_back(value);
    if (values_.size() < 2 * kept_)
        return;
    const auto last_kept = values_.begin() + static_cast<std::ptrdiff_t>(kept_ - 1);
    std::nth_element(values_.begin(), last_kept, values_.end(), std::greater<>());
    floor_ = *last_kept;
    values_.resize(kept_);
}

double Tail::percentile(std::size_t percent) {
    const std::size_t rank = (count_ * percent + 99) / 100;
    const auto value = values_.begin() + static_cast<std::ptrdiff_t>(count_ - rank);
    std::nth_element(values_.begin(), value, values_.end(), std::greater<>());
    return *value;
}

Metrics Tally::metrics() {
    const auto done = static_cast<double>(completed);
    Metrics result{.arrived = static_cast<double>(completed + rejected + unfinished),
                   .completed = done,
                   .rejected = static_cast<double>(rejected),
                   .unfinished = static_cast<double>(unfinished)};
    if (with_deadline > 0)
        result.sla_violation_rate =
            static_cast<double>(violations) / static_cast<double>(with_deadline);
    if (completed == 0)
        return result;
    result.makespan_s = last_finish_s - first_arrival_s;
    result.response_mean_s = response_sum_s / done;
    result.response_p95_s = responses.percentile(95);
    result.response_p99_s = responses.percentile(99);
    result.wait_mean_s = wait_sum_s / done;
    result.execution_mean_s = std::max(0.0, response_sum_s - wait_sum_s) / done;
    if (result.makespan_s > 0)
        result.throughput_per_s = done / result.makespan_s;
    return result;
}

} // namespace lotka
