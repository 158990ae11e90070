#include "engine/study/comparison.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

/// "12.5% lower".
std::string changeText(const Comparison& of) {
    if (of.difference.mean == 0)
        return "equal";
    const double part = std::abs(of.percent);
    const std::string size = std::isnan(part) ? roundedText(std::abs(of.difference.mean))
                             : part < 0.005   ? "under 0.01%"
                                              : fmt::format("{:.{}f}%", part, part < 1 ? 2 : 1);
    return size + (of.difference.mean < 0 ? " lower" : " higher");
}

/// The change, and what its test says.
std::string testedText(const Comparison& of) {
    if (!of.difference.hasInterval())
        return changeText(of) + (of.difference.n == 1 ? "; one replication, so no test"
                                                      : " in every replication, so no test");
    return fmt::format("{}, {}significant ({}{})", changeText(of), of.isSignificant() ? "" : "not ",
                       of.is_paired ? "" : "Welch's test, ", pText(of.p_adjusted));
}

/// What each case served; empty unless one is short.
std::string servedText(const Served& own, const Served& baseline) {
    if (!own.isShort() && !baseline.isShort())
        return {};
    const auto text = [](double share) { return std::isnan(share) ? "none" : percentText(share); };
    const Served& shorter = own.isShort() ? own : baseline;
    if (shorter.isOfAnswers())
        return fmt::format("; {} {} than the best's", own.isShort() ? "its" : "the baseline's",
                           shorter.answersText());
    if (own.measure != baseline.measure) {
        return fmt::format("; {} served {}{}, the best {}", own.isShort() ? "it" : "the baseline",
                           text(shorter.share), shorter.byWhat(), text(shorter.best));
    }
    const double best = std::fmax(own.best, baseline.best);
    return fmt::format(
        "; it served {}{}, the baseline {}{}", text(own.share), own.byWhat(), text(baseline.share),
        best > std::fmax(own.share, baseline.share) ? ", the best " + text(best) : "");
}

} // namespace

Estimate Comparison::inPercent() const {
    if (std::isnan(percent))
        return {};
    return {.n = difference.n, .mean = percent, .ci_low = percent_low, .ci_high = percent_high};
}

std::string Comparison::verdict() const {
    const std::string served = servedText(own.served, baseline.served);
    if (own.lacksValues() || baseline.lacksValues())
        return fmt::format("no verdict: a value in {} of {}, the baseline in {}{}", own.estimate.n,
                           counted(own.runs, "run"), baseline.estimate.n, served);
    if (!own.rescaled_by.empty())
        return "no verdict: the variants differ in the " + own.rescaled_by +
               ", and so in their scale";
    if (difference.n == 0)
        return "no runs to compare";
    if (favoursShort())
        return changeText(*this) + (isAhead() ? ", but no win" : ", but no loss") + served;
    return testedText(*this) + served;
}

std::string pText(double p_value) {
    return p_value < 0.001 ? "p < 0.001" : fmt::format("p = {:.3f}", p_value);
}

} // namespace lotka
