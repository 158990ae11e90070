#pragma once

#include "engine/sim/meters/changes.hpp"
#include "engine/sim/meters/cloudlets/deadlines.hpp"

#include <cstdint>
#include <vector>

namespace lotka {

/// Exact high percentiles in little memory: only the largest values can be among them.
class Tail {
public:
    /// Answers for 95% and above, of up to `most` values.
    explicit Tail(std::size_t most) : kept_(most / 20 + 2) {}

    void add(double value) {
        ++count_;
        if (held_ == values_.size()) [[unlikely]]
            makeRoom();
        values_[held_] = value; // Without a branch, which would often miss.
        held_ += value > floor_ ? 1 : 0;
    }

    /// The nearest-rank percentile.
    double percentile(std::size_t percent);

private:
    void makeRoom();

    std::size_t kept_;
    std::size_t count_ = 0;
    double floor_ = -infinity; ///< `kept_` values at least this large are kept.
    std::vector<double> values_;
    std::size_t held_ = 0; ///< How many of `values_` are in use.
};

/// The sums behind the per-cloudlet metrics of one group of cloudlets.
struct Tally {
    explicit Tally(std::size_t most) : responses(most) {}

    std::int64_t completed = 0, rejected = 0, unfinished = 0;
    std::int64_t excused = 0; ///< Unfinished cloudlets that the served share leaves out.
    std::int64_t on_time = 0, late = 0;
    double first_arrival_s = infinity;
    double last_finish_s = 0;
    double response_sum_s = 0;
    double wait_sum_s = 0;
    double out_sum_s = 0, back_sum_s = 0; ///< The time on trips out, and on trips back.
    Tail responses;

    void complete(double arrival_s, double finish_s) {
        ++completed;
        first_arrival_s = std::min(first_arrival_s, arrival_s);
        last_finish_s = finish_s;
        response_sum_s += finish_s - arrival_s;
        responses.add(finish_s - arrival_s);
    }

    void judge(Timeliness timeliness) {
        if (timeliness == Timeliness::NoDeadline)
            return;
        on_time += timeliness == Timeliness::OnTime ? 1 : 0;
        late += timeliness == Timeliness::Late ? 1 : 0;
    }

    /// `wait_s` is what was added to `wait_sum_s` when it started, if it did.
    void turnAway(Status status, double arrival_s, double wait_s, bool is_excused);

    /// Sets the metrics of cloudlets, and leaves the others.
    void measure(const RunState& state, Metrics& metrics);
};

} // namespace lotka
