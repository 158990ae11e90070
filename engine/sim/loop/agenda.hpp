#pragma once

#include "engine/core/numbers.hpp"

#include <cstdint>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

namespace lotka {

/// Numbered things that are due at given times. At one time, the lowest number comes first.
class Agenda {
public:
    bool empty() const { return entries_.empty(); }
    double nextTime() const { return next_s_; }
    std::uint32_t next() const { return entries_.top().second; }

    void add(double time_s, std::uint32_t number) {
        entries_.emplace(time_s, number);
        next_s_ = entries_.top().first;
    }

    std::uint32_t take() {
        const std::uint32_t number = next();
        entries_.pop();
        findNext();
        return number;
    }

    /// Takes out an entry that was added with these values.
    void cancel(double time_s, std::uint32_t number) {
        cancelled_.emplace(time_s, number);
        findNext();
    }

private:
    using Entry = std::pair<double, std::uint32_t>;
    using Heap = std::priority_queue<Entry, std::vector<Entry>, std::greater<>>;

    void findNext() {
        for (; !cancelled_.empty() && cancelled_.top() == entries_.top(); cancelled_.pop())
            entries_.pop();
        next_s_ = entries_.empty() ? infinity : entries_.top().first;
    }

    Heap entries_;
    Heap cancelled_; ///< Entries that are dropped when they come to the top.
    double next_s_ = infinity;
};

} // namespace lotka
