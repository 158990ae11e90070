#pragma once

#include "engine/core/containers/thin.hpp"
#include "engine/core/limits.hpp"
#include "engine/model/results.hpp"

#include <set>
#include <utility>

namespace lotka {

/// Where policies explain themselves. What they write never changes a result.
class Journal {
public:
    /// Without `results`, it keeps nothing but `warnings`.
    explicit Journal(Results* results = nullptr, std::vector<std::string>* warnings = nullptr)
        : results_(results), warnings_(warnings) {}

    /// False if nothing is kept, so that a policy can skip composing its reasons.
    bool enabled() const { return results_ != nullptr; }

    void log(Decision decision) {
        if (!enabled() || results_->decisions.size() > limits::logged_decisions)
            return;
        if (results_->decisions.size() == limits::logged_decisions)
            decision = {decision.time_s, "lotka",
                        "the log is full, so later decisions are not listed"};
        results_->decisions.push_back(std::move(decision));
    }

    /// Logs a decision that falls short of what the user asked. A run's first on each `topic` is
    /// also a warning.
    void warn(const std::string& topic, Decision decision) {
        if (warnings_ && topics_.insert(topic).second)
            warnings_->push_back(decision.policy + " " + decision.reason);
        log(std::move(decision));
    }

    /// Records a scaler's reading. If several scalers read at one time, the first is kept.
    void signal(double time_s, double value) {
        if (enabled() && std::exchange(read_s_, time_s) != time_s)
            thinner_.offer(results_->signal, readings_++, [&] { return Point{time_s, value}; });
    }

    /// Keeps the first search of the run.
    void search(SearchRecord record) {
        if (enabled() && results_->search.convergence.empty())
            results_->search = std::move(record);
    }

private:
    Results* results_;
    std::vector<std::string>* warnings_;
    std::set<std::string> topics_;
    Thinner thinner_{limits::drawn_samples};
    std::size_t readings_ = 0;
    double read_s_ = absent;
};

} // namespace lotka
