#pragma once

#include "engine/core/settings/node.hpp"
#include "engine/model/metrics.hpp"

#include <array>
#include <map>

/// Doing less is not a win. A case that serves less of its work than the best one is *short*, and
/// on a metric that doing less improves it can lose, but not win.
namespace lotka {

struct Scenario;

/// How far a mean share may lie below the best without being short.
constexpr double served_margin = 0.01;

/// The metrics that say how much was served. Each is held against its own best, as each can hide
/// what another shows: dropping one large job hardly lowers a count.
inline constexpr std::array share_metrics{"served_share", "work_share", "tenant_share",
                                          "user_requests"};
/// The place of `user_requests` in `share_metrics`. It is a count, and is taken as a share of the
/// best count. A closed loop loses no request by being slow: its users send fewer.
constexpr std::size_t counted_measure = 3;

/// What a case's closed loops ask for.
struct Population {
    /// All that must be the same for two counts of answers to be compared: the duration, any series
    /// of users, and the shapes of the thinking.
    std::string setting;
    std::vector<std::pair<double, double>> loops; ///< The users and the mean `think_s` of each.
    double seed = 1;

    auto operator<=>(const Population&) const = default;
    /// The least share of `other`'s answers that these would get from a system as quick. Half the
    /// users, or twice the thinking, get at least half. It is 0 if the setting differs.
    double shareOwedOf(const Population& other) const;
};

Population populationOf(const Node& case_tree);
Population populationOf(const Scenario& scenario);

/// A case's means of `share_metrics`: the shares in the array, and the count in `answers`.
struct Shares : std::array<double, counted_measure> {
    Shares() { fill(absent); }
    /// `means` are over so many `runs`.
    Shares(const Metrics& means, const Population& users, std::size_t runs = 1);

    struct Answers {
        double count = 0; ///< `user_requests`.
        std::size_t runs = 1;
    };
    std::map<Population, Answers> answers;

    /// Raises each share and each count to that of `other`, where that is greater.
    void raiseTo(const Shares& other);
    /// A copy with only the answers that `own` can be compared with.
    Shares comparableTo(const Shares& own) const;
};

/// One of a case's mean shares, and the best among the cases that it is compared with.
struct Served {
    double share = absent;
    double best = absent;
    std::size_t measure = 0; ///< In `share_metrics`.
    bool is_of_part = false; ///< It is of one source or category, and not of the whole run.

    bool is_least = false; ///< The users or their draws differ, so `share` is at most this.

    /// False if either share is absent. Rounding does not tip a share that is on the margin.
    bool isShort() const { return best - share > served_margin + 1e-12; }
    bool isOfAnswers() const { return measure == counted_measure; }
    /// Such as " by work_share"; empty for `served_share`.
    std::string byWhat() const;
    /// "users got 7% fewer answers", if it `isOfAnswers`.
    std::string answersText() const;
};

/// The first share in which `own` is short, or else its `served_share`.
Served servedBeside(const Shares& own, const Shares& best);

bool isShareMetric(std::string_view name);

/// True of every metric with a better direction, but for those that count the work done. Even
/// those that count losses can gain: rejecting a cloudlet keeps it out of `unfinished`, and
/// dropping those without a deadline lowers `sla_violation_rate`.
inline bool gainsByDoingLess(const Metric& metric) {
    return metric.better != Better::Neither && metric.member != &Metrics::completed &&
           !isShareMetric(metric.name);
}

} // namespace lotka
