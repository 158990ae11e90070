#pragma once

#include "engine/policies/declared.hpp"

namespace lotka::policies {

/// The loads of the ready VMs during one round of balancing, with the moves made so far. A node is
/// a position in `Cloud::ready`, and its load is its seconds of work left.
class LoadBoard {
public:
    /// `threshold` and `interval_s`.
    static Parameters parameters();

    LoadBoard(const Cloud& cloud, double threshold);

    std::size_t size() const { return loads_s_.size(); }
    bool anyWaiting() const { return any_waiting_; }
    /// The node's load over the mean, less 1.
    double excess(std::size_t node) const { return loads_s_[node] / mean_s_ - 1; }
    bool isOverloaded(std::size_t node) const { return excess(node) > threshold_; }
    bool isUnderloaded(std::size_t node) const { return excess(node) < 0; }

    /// Moves the last waiting cloudlet of `from`, if `to` then has less load than `from` had.
    bool shift(std::size_t from, std::size_t to);
    std::vector<Move> takeMoves() { return std::move(moves_); }

private:
    const Cloud& cloud_;
    double threshold_;
    double mean_s_ = 0;
    bool any_waiting_ = false;
    std::vector<double> loads_s_;
    std::vector<std::size_t> waiting_;
    std::vector<Move> moves_;
};

} // namespace lotka::policies
