#pragma once

#include "engine/study/analysis.hpp"

namespace lotka {

std::string summaryCsv(const Analysis& analysis);
std::string comparisonCsv(const Analysis& analysis);
/// Both are empty if the variants cannot be ranked.
std::string ranksCsv(const Analysis& analysis);
std::string ranksText(const Analysis& analysis);
/// A booktabs table of the headline metrics, for the full width of a two-column page.
std::string summaryLatex(const Analysis& analysis);
/// The files that are made from a study's statistics. One whose text is empty is left out.
inline constexpr std::array summaries{
    std::pair{"summary.csv", &summaryCsv}, std::pair{"comparison.csv", &comparisonCsv},
    std::pair{"ranks.csv", &ranksCsv}, std::pair{"summary.tex", &summaryLatex}};
/// The table of `summaryLatex` for a terminal, with what did not complete, what the variants differ
/// in, and their verdicts.
std::string summaryText(const StudyResults& results);

/// "160.2 ± 3.1".
std::string estimateText(const Estimate& estimate);
/// The unit to show a column of the metric's means in.
ShownUnit columnUnit(const Analysis& analysis, const Metric& metric, std::string_view currency);
/// The cells of one metric's column, for the first `cases`. A value with no interval gets as many
/// decimals as the others have, and a mean of fewer replications than the others states its n.
std::vector<std::string> columnTexts(const Analysis& analysis, const Metric& metric,
                                     std::size_t cases, double factor = 1);

/// The warnings of the first run of each case that has any.
std::vector<std::string> warningLines(const Analysis& analysis);
/// The first few reasons why cloudlets did not complete.
std::vector<std::string> unfinishedReasons(const StudyResults& results);
/// A sentence on how many replications the intervals rest on.
std::string intervalNote(const Analysis& analysis);

} // namespace lotka
