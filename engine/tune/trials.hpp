#pragma once

#include "engine/core/spread.hpp"
#include "engine/tune/aim.hpp"
#include "engine/tune/knob.hpp"

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <stop_token>

namespace lotka::tune {

/// A setting that is ready to run.
struct Prepared {
    Setting setting; ///< Without the values that have no effect.
    /// Takes a replication. It is called on many threads, and may throw.
    std::function<Measures(std::size_t)> run;
};

/// What is searched: a scenario, or any other noisy function.
struct SearchSpace {
    std::vector<Knob> knobs;
    Aim aim;
    /// Throws InputError for a setting that is not allowed. It is called on many threads.
    std::function<Prepared(const Setting&)> prepare;
    std::optional<Position> start; ///< Tried first.
    Population users;
};

struct Effort {
    std::size_t runs = 0;
    std::uint64_t seed = 1;
    std::size_t jobs = 1;
    std::stop_token stop;
    /// Called as each run ends, on any of the threads but never on two at once.
    std::function<void()> on_run;
    std::size_t search = 0; ///< Each search of one space makes its own moves, on its own draws.
};

/// The search and the check draw from replications that never overlap. The check's are those of an
/// ordinary study.
enum class Draws : std::uint8_t { Search, Fresh };

struct Trial {
    Position position;
    Setting setting;
    std::vector<Measures> runs;  ///< Every trial meets the same replications in the same order.
    std::vector<Measures> fresh; ///< The same, on draws that the search never saw.
    std::string failure;         ///< Why a run failed, or what it left empty.
    /// It serves less than the yardstick, in the search or on fresh draws.
    bool is_short = false;

    bool isSound() const { return failure.empty() && !runs.empty(); }
    bool wasRun() const { return !failure.empty() || !runs.empty(); }
    /// The mean of one measure over `runs`; `absent` if there are none.
    double mean(std::size_t column) const;
};

using TrialId = std::size_t;

/// The trial that serves the most. Others are held against it draw by draw, so that a heavy draw
/// makes none of them look short.
struct Yardstick {
    TrialId trial = 0;
    /// The standard deviation, in one draw, of the gap in share to a trial that serves as much.
    double noise = 0;
};

/// A text that tells a setting from every other of the same knobs.
std::string spelling(const Setting& setting);

/// The failure of a trial that gave no value for a metric of the aim.
inline std::string emptinessOf(const std::string& metric) {
    return metric + " is empty";
}

/// Every setting that was tried, each once, and the runs that are left to spend on them.
class Trials {
public:
    struct Request {
        TrialId trial;
        std::size_t runs; ///< How many runs the trial should have in all.
    };

    /// `on_batch` is called whenever trials have gained runs.
    Trials(const SearchSpace& space, const Effort& effort, std::function<void()> on_batch)
        : space_(space), effort_(effort), on_batch_(std::move(on_batch)) {}

    const std::vector<Knob>& knobs() const { return space_.knobs; }
    const Aim& aim() const { return space_.aim; }
    const Population& users() const { return space_.users; }
    const std::vector<Trial>& all() const { return trials_; }
    const Trial& operator[](TrialId id) const { return trials_[id]; }
    std::size_t spent() const { return spent_; }
    /// Why the first setting that was not allowed was refused.
    const Problems& refusal() const { return refusal_; }

    /// Whether its setting has been neither run nor refused.
    bool isNew(const Position& position) const;
    /// The trial at each position; nothing where the setting is not allowed. It spends no run.
    std::vector<std::optional<TrialId>> admit(std::span<const Position> positions);
    /// Grants the requests in order, passing over those that would take `spent` past `until`.
    /// Returns whether anything ran. When stopped, it keeps what has finished and throws Cancelled.
    bool run(std::span<const Request> requests, std::size_t until, Draws draws = Draws::Search);
    bool runEach(std::span<const TrialId> ids, std::size_t runs, std::size_t until,
                 Draws draws = Draws::Search);

    const std::optional<Yardstick>& yardstick() const { return yardstick_; }
    void setYardstick(Yardstick yardstick);
    /// The mean share by which a trial serves less than the yardstick, on the draws that both met.
    double shortfall(TrialId id, Draws draws = Draws::Search) const;

    /// The number of the aim's columns. A yardstick adds one, for the limit of not being short.
    std::size_t columns() const { return aim().columns() + (yardstick_ ? 1 : 0); }
    /// The losses in one column of the first `most` runs of a trial.
    std::vector<double> losses(TrialId id, std::size_t column, std::size_t most = SIZE_MAX) const;

private:
    struct Task {
        TrialId trial;
        std::size_t index;
        Measures measures;
        std::string failure;
    };

    Setting settingAt(const Position& position) const;
    std::string keyOf(const Position& position) const;
    void prepareRunners(std::span<const Task> tasks);
    void perform(Task& task, Draws draws) const;
    /// The trial's shortfall on each draw, in the share in which it is furthest behind.
    std::vector<double> shortfalls(TrialId id, Draws draws) const;
    void markIfShort(TrialId id);

    const SearchSpace& space_;
    const Effort& effort_;
    std::function<void()> on_batch_;
    std::vector<Trial> trials_;
    std::map<std::string, std::optional<TrialId>> known_;
    std::map<TrialId, decltype(Prepared::run)> runners_; ///< Of recent trials.
    std::size_t spent_ = 0;
    Problems refusal_;
    std::optional<Yardstick> yardstick_;
};

/// Of the trials that are sound and not short, those that no other beats on both the goal and the
/// first limit, best goal first.
std::vector<TrialId> frontOf(std::span<const Trial> trials, const Aim& aim);

} // namespace lotka::tune
