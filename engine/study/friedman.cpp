#include "engine/study/friedman.hpp"

#include <boost/math/special_functions/gamma.hpp>

#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

namespace lotka {
namespace {

using Blocks = std::vector<std::vector<double>>;

/// Values that differ only by rounding are tied.
std::vector<double> ranksWithin(const std::vector<double>& block) {
    std::vector<std::size_t> order(block.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return block[i]; });
    std::vector<double> ranks(block.size());
    for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
        const double value = block[order[first]];
        end = first + 1;
        while (end < order.size() && block[order[end]] - value <= 1e-12 * std::abs(value))
            ++end;
        for (std::size_t i = first; i < end; ++i)
            ranks[order[i]] = static_cast<double>(first + 1 + end) / 2;
    }
    return ranks;
}

bool canRank(const Analysis& analysis, const Metric& metric) {
    return metric.better != Better::Neither &&
           analysis.design().variants.size() >= least_ranked_variants;
}

/// Stands for the value of a short case, so that it ranks behind every other.
constexpr double last_place = std::numeric_limits<double>::max();

/// What a case is ranked by, lowest first.
double rankedValue(double value, const Score& score, const Metric& metric) {
    return score.served.isShort() ? last_place : metric.better == Better::Higher ? -value : value;
}

/// Whether ranks would rest on only those of the case's runs that survived.
bool spoilsRanks(const Score& score) {
    return score.lacksValues() && !score.served.isShort();
}

std::optional<Ranking> rankBlocks(Blocks blocks) {
    // A stopped study leaves some blocks unfinished.
    std::erase_if(blocks, [](const std::vector<double>& block) {
        return std::ranges::any_of(block, [](double value) { return std::isnan(value); });
    });
    // Without randomness, the replications are one observation.
    if (blocks.size() < least_ranked_blocks ||
        std::ranges::all_of(blocks, [&](const auto& block) { return block == blocks[0]; }))
        return std::nullopt;
    Ranking ranking = friedmanTest(blocks);
    for (std::size_t variant = 0; variant < blocks[0].size(); ++variant)
        ranking.short_blocks.push_back(std::ranges::count_if(
            blocks, [&](const auto& block) { return block[variant] == last_place; }));
    return ranking;
}

} // namespace

Ranking friedmanTest(const Blocks& blocks) {
    const auto n = static_cast<double>(blocks.size());
    const auto k = static_cast<double>(blocks[0].size());
    const double middle = (k + 1) / 2;
    Ranking ranking{blocks.size(), std::vector<double>(blocks[0].size())};
    double total_squares = 0;
    for (const std::vector<double>& block : blocks) {
        for (std::size_t i = 0; const double rank : ranksWithin(block)) {
            ranking.mean_ranks[i++] += rank;
            total_squares += (rank - middle) * (rank - middle);
        }
    }
    // χ² = (k - 1) Σ (rank sum - n (k + 1) / 2)² / Σ (rank - (k + 1) / 2)², which allows for ties.
    for (double& rank : ranking.mean_ranks) {
        if (total_squares > 0)
            ranking.chi_square += (k - 1) * std::pow(rank - n * middle, 2) / total_squares;
        rank /= n;
    }
    ranking.p_value = boost::math::gamma_q((k - 1) / 2, ranking.chi_square / 2);

    const auto best = std::ranges::min_element(ranking.mean_ranks);
    const double standard_error = std::sqrt(k * (k + 1) / (6 * n));
    std::vector<double> p_values;
    for (const double& rank : ranking.mean_ranks)
        p_values.push_back(&rank == &*best
                               ? absent
                               : std::erfc((rank - *best) / standard_error / std::numbers::sqrt2));
    ranking.p_against_best = holm(p_values);
    return ranking;
}

std::optional<Ranking> rankAtPoint(const Analysis& analysis, const Metric& metric,
                                   std::size_t point) {
    if (!canRank(analysis, metric) || !analysis.areAllPaired())
        return std::nullopt;
    const std::size_t variants = analysis.design().variants.size();
    Blocks blocks;
    for (std::size_t variant = 0; variant < variants; ++variant) {
        const std::size_t i = analysis.design().caseOf(variant, point);
        const Score score = analysis.scoreOf(i, metric);
        if (spoilsRanks(score))
            return std::nullopt;
        for (const Run* run : analysis.runsOf(i)) {
            if (run->replication >= blocks.size())
                blocks.resize(run->replication + 1, std::vector(variants, absent));
            blocks[run->replication][variant] =
                rankedValue(metric.of(run->results.metrics), score, metric);
        }
    }
    return rankBlocks(std::move(blocks));
}

std::optional<Ranking> rankOverPoints(const Analysis& analysis, const Metric& metric) {
    if (!canRank(analysis, metric))
        return std::nullopt;
    const Design& design = analysis.design();
    Blocks blocks;
    for (std::size_t point = 0; point < design.points(); ++point) {
        std::vector<Score> scores;
        for (std::size_t variant = 0; variant < design.variants.size(); ++variant)
            scores.push_back(analysis.scoreOf(design.caseOf(variant, point), metric));
        // A point at which no variant has a value favours none.
        if (std::ranges::all_of(scores, [](const Score& score) { return score.estimate.n == 0; }))
            continue;
        if (std::ranges::any_of(scores, spoilsRanks))
            return std::nullopt;
        std::vector<double>& block = blocks.emplace_back();
        for (const Score& score : scores)
            block.push_back(rankedValue(score.estimate.mean, score, metric));
    }
    return rankBlocks(std::move(blocks));
}

} // namespace lotka
