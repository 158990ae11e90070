#pragma once

#include "engine/tune/sensitivity/indices.hpp"

namespace lotka::sensitivity {

/// Where another variant takes the lead: on one side of a value of a knob, or at one value.
struct Turn {
    enum class Side : std::uint8_t { Under, Over, At };

    std::size_t knob, variant;
    Side side;
    Node value;
    double share; ///< Of the worlds there, that the variant wins.
};

/// Who is best on one metric, world by world. A variant that has no value there or breaks a limit
/// cannot be, and nor can a short one on a metric that doing less improves.
class Wins {
public:
    Wins(const Survey& survey, std::size_t metric);
    Wins(Survey&&, std::size_t) = delete; ///< It refers to the survey.

    /// False with one variant, or for a metric with no better direction.
    bool areDecided() const { return !winners_.empty(); }
    /// Of the worlds that `is_among` takes, the share in which the variant alone is best.
    Estimate shareOf(std::size_t variant,
                     const std::function<bool(std::size_t)>& is_among = {}) const;
    /// The shares of all worlds in which it is tied for the best, and in which it is short.
    double tiedShareOf(std::size_t variant) const { return tied_[variant]; }
    double shortShareOf(std::size_t variant) const { return short_[variant]; }
    /// The share in which it breaks a limit.
    double outsideShareOf(std::size_t variant) const { return outside_[variant]; }
    bool isWonBy(std::size_t variant, std::size_t world) const {
        return winners_[world] == variant;
    }
    /// The share of the worlds with a tie for the best.
    double tiedShare() const { return any_tied_; }
    /// The variants, with the one that wins most first.
    std::vector<std::size_t> ranking() const;
    /// Whether one wins more of those worlds than another, by more than `errors` standard errors.
    bool leads(std::size_t variant, std::size_t other, double errors,
               const std::function<bool(std::size_t)>& is_among = {}) const;
    /// The split of the worlds that takes most from the leader, if any does so beyond chance.
    std::optional<Turn> turn() const;

private:
    static constexpr std::size_t nobody = SIZE_MAX;

    /// For each sample, how many of its worlds pass `test`.
    std::vector<double> counts(const std::function<bool(std::size_t)>& test) const;

    const Survey& survey_;
    std::vector<std::size_t> winners_; ///< By world.
    std::vector<double> tied_, short_, outside_;
    double any_tied_ = 0;
};

} // namespace lotka::sensitivity
