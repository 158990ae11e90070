#pragma once

#include "engine/study/analysis.hpp"

#include <optional>

namespace lotka {

/// Friedman's test of whether some treatments rank better than others over a set of blocks.
struct Ranking {
    std::size_t blocks = 0;
    std::vector<double> mean_ranks; ///< 1 is the best. Ties share their ranks.
    double chi_square = 0;          ///< Corrected for ties, with one degree fewer than treatments.
    double p_value = 1;
    /// Each against the best-ranked, by the z test on mean ranks with Holm's correction, as in
    /// Demšar (2006). `absent` for that one.
    std::vector<double> p_against_best;
    /// For each variant, the blocks in which it was short, and so shared the last rank.
    std::vector<std::size_t> short_blocks;
};

/// A block has a value for each treatment, and the lowest ranks first. There must be a block.
Ranking friedmanTest(const std::vector<std::vector<double>>& blocks);

/// Nemenyi's critical difference at the 5% level: treatments whose mean ranks are further apart
/// differ. It is 1.25 for 4 treatments in 14 blocks (Demšar 2006).
double criticalDifference(std::size_t treatments, std::size_t blocks);

/// Below these, the variants are not ranked.
constexpr std::size_t least_ranked_variants = 3;
constexpr std::size_t least_ranked_blocks = 5;

/// The variants over the replications at one point of the sweep. Nothing if these are too few or
/// all the same, if the metric has no better direction, if the variants do not meet the same draws,
/// or if one that is not short lacks a value in some run.
std::optional<Ranking> rankAtPoint(const Analysis& analysis, const Metric& metric,
                                   std::size_t point);
/// Likewise over the points of the sweep, by their means, for which the draws may differ. The
/// replications of different points share their random draws, so they are not blocks of their own.
std::optional<Ranking> rankOverPoints(const Analysis& analysis, const Metric& metric);
/// Some of the variants, in that order: at the one point, or over the several.
std::optional<Ranking> rankAmong(const Analysis& analysis, const Metric& metric,
                                 const std::vector<std::size_t>& variants,
                                 const std::vector<std::size_t>& points);

} // namespace lotka
