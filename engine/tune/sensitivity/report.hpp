#pragma once

#include "engine/figures/figure.hpp"
#include "engine/tune/sensitivity/survey.hpp"

/// What a survey found, in words and figures.
namespace lotka::sensitivity {

/// Who wins on one metric and where that changes, and what the metric depends on most.
std::string verdictOn(const Survey& survey, std::size_t metric);
/// What limits the findings: a stop, empty metrics, and settings that change nothing.
std::vector<std::string> caveatsOf(const Survey& survey);
/// How many worlds were tried, and their ranges, in a sentence.
std::string worldsOf(const Survey& survey);
/// The worlds, and all of the above.
std::string reportOf(const Survey& survey);

/// The total index of each knob for each variant, the largest first. A bar's target is its knob.
Figure mattersFigure(const Survey& survey, std::size_t metric);
/// The share of the worlds that each variant wins, along one knob. Without one, it is the knob
/// along which those shares change most.
Figure winnersFigure(const Survey& survey, std::size_t metric,
                     std::optional<std::size_t> knob = {});
/// Both of those figures for each metric, where they show anything.
std::vector<Figure> figuresOf(const Survey& survey);

} // namespace lotka::sensitivity
