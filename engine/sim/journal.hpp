#pragma once

#include "engine/core/containers/thin.hpp"
#include "engine/core/limits.hpp"
#include "engine/model/results.hpp"

#include <deque>
#include <set>
#include <utility>

namespace lotka {

/// Where policies explain themselves. What they write never changes the course of a run.
class Journal {
public:
    /// It keeps nothing.
    Journal() = default;
    /// Without `keeps_log`, it keeps only warnings, recorded values and answers.
    Journal(Results& results, bool keeps_log) : results_(&results), keeps_log_(keeps_log) {}

    /// For the policies of one service. It marks their decisions, and keeps their signal apart.
    Journal(Journal& of_run, std::uint32_t service)
        : results_(of_run.results_), keeps_log_(of_run.keeps_log_), of_run_(&of_run),
          service_(service) {}

    /// False if no log is kept, so that a policy can skip composing its reasons.
    bool enabled() const { return keeps_log_; }

    bool hasRoom() const {
        return enabled() && results_->decisions.size() <= limits::logged_decisions;
    }

    void log(Decision decision) {
        if (!hasRoom())
            return;
        if (of_run_)
            decision.service = service_;
        if (results_->decisions.size() == limits::logged_decisions)
            decision = {decision.time_s, "lotka",
                        "the log is full, so later decisions are not listed"};
        results_->decisions.push_back(std::move(decision));
    }

    /// Logs a decision that falls short of what the user asked. A run's first on each `topic` is
    /// also a warning.
    void warn(const std::string& topic, Decision decision) {
        if (results_ && topics_.insert(topic).second)
            results_->warnings.push_back(decision.policy + " " + decision.reason);
        log(std::move(decision));
    }

    /// Records a scaler's reading. If several scalers read at one time, the first is kept.
    void signal(double time_s, double value) {
        if (!enabled() || std::exchange(read_s_, time_s) == time_s ||
            (of_run_ && service_ >= results_->service_histories.size()))
            return;
        thinner_.offer(of_run_ ? results_->service_histories[service_].signal : results_->signal,
                       readings_++, [&] {
                           return Point{time_s, value};
                       });
    }

    /// True until a search has been kept.
    bool awaitsSearch() const { return results_ && results_->search.convergence.empty(); }
    /// Keeps the first search of the run, with its `score`, `hypervolume` and `front_size`.
    void keepSearch(SearchRecord record, const Metrics& measured) {
        results_->search = std::move(record);
        results_->metrics.score = measured.score;
        results_->metrics.hypervolume = measured.hypervolume;
        results_->metrics.front_size = measured.front_size;
    }
    /// Another search has run, so the first one's metrics no longer stand for the run.
    void noteLaterSearch() {
        if (results_)
            results_->metrics.score = results_->metrics.hypervolume = results_->metrics.front_size =
                absent;
    }

    /// Makes `value` the latest of `name` and, if it `counts`, adds it to that metric's mean.
    /// Returns why it cannot, and what to do; or nothing.
    [[nodiscard]] std::string record(std::string_view name, double value, bool counts);

    /// A new, empty list for the answers of one policy. It stays in place until `takeAnswers`.
    Answers& newAnswers(std::string policy) {
        return (of_run_ ? of_run_ : this)->answers_.emplace_back(Answers{std::move(policy)});
    }
    std::vector<Answers> takeAnswers() {
        return {std::make_move_iterator(answers_.begin()), std::make_move_iterator(answers_.end())};
    }

private:
    Results* results_ = nullptr;
    bool keeps_log_ = false;
    Journal* of_run_ = nullptr;
    std::uint32_t service_ = no_service;
    std::set<std::string> topics_;
    Thinner thinner_{limits::drawn_samples};
    std::size_t readings_ = 0;
    double read_s_ = absent;
    /// Not in `results_`: a run that waits in vain ends with an earlier copy of those, and its
    /// replay still needs the answers that were given during the wait.
    std::deque<Answers> answers_;
};

} // namespace lotka
