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

std::vector<std::size_t> upTo(std::size_t count) {
    std::vector<std::size_t> all(count);
    std::iota(all.begin(), all.end(), 0);
    return all;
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

/// A block for each replication at one point. There are none if the variants cannot be ranked.
Blocks replicationBlocks(const Analysis& analysis, const Metric& metric,
                         const std::vector<std::size_t>& variants, std::size_t point) {
    Blocks blocks;
    for (std::size_t place = 0; place < variants.size(); ++place) {
        const std::size_t i = analysis.design().caseOf(variants[place], point);
        const Score score = analysis.scoreOf(i, metric);
        const auto pairs = [&](std::size_t other) {
            return analysis.arePaired(variants[place], other);
        };
        if (spoilsRanks(score) ||
            (!analysis.areAllPaired() && !std::ranges::all_of(variants, pairs)))
            return {};
        for (const Run* run : analysis.runsOf(i)) {
            if (run->replication >= blocks.size())
                blocks.resize(run->replication + 1, std::vector(variants.size(), absent));
            blocks[run->replication][place] =
                rankedValue(metric.of(run->results.metrics), score, metric);
        }
    }
    return blocks;
}

/// The same with a block for each point.
Blocks pointBlocks(const Analysis& analysis, const Metric& metric,
                   const std::vector<std::size_t>& variants,
                   const std::vector<std::size_t>& points) {
    Blocks blocks;
    for (const std::size_t point : points) {
        std::vector<Score> scores;
        for (const std::size_t variant : variants)
            scores.push_back(analysis.scoreOf(analysis.design().caseOf(variant, point), metric));
        // A point at which no variant has a value favours none.
        if (std::ranges::all_of(scores, [](const Score& score) { return score.estimate.n == 0; }))
            continue;
        if (std::ranges::any_of(scores, spoilsRanks))
            return {};
        std::vector<double>& block = blocks.emplace_back();
        for (const Score& score : scores)
            block.push_back(rankedValue(score.estimate.mean, score, metric));
    }
    return blocks;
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

/// q √(k (k + 1) / 12 n), where 95% of the ranges of k standard normal values are below q. The
/// share that is below q is k ∫ φ(z) (Φ(z) - Φ(z - q))^(k - 1) dz.
double criticalDifference(std::size_t treatments, std::size_t blocks) {
    const auto k = static_cast<double>(treatments);
    const auto shareBelow = [k](double q) {
        constexpr double step = 0.05;
        const auto cdf = [](double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; };
        double sum = 0;
        for (int i = -160; i <= 160; ++i) {
            const double z = i * step;
            sum += std::exp(-z * z / 2) * std::pow(cdf(z) - cdf(z - q), k - 1);
        }
        return k * sum * step / std::sqrt(2 * std::numbers::pi);
    };
    double low = 0, high = 12;
    while (high - low > 1e-9)
        (shareBelow((low + high) / 2) < 0.95 ? low : high) = (low + high) / 2;
    return low * std::sqrt(k * (k + 1) / (12 * static_cast<double>(blocks)));
}

std::optional<Ranking> rankAmong(const Analysis& analysis, const Metric& metric,
                                 const std::vector<std::size_t>& variants,
                                 const std::vector<std::size_t>& points) {
    if (metric.better == Better::Neither || variants.size() < least_ranked_variants ||
        !analysis.rescaledBy(metric).empty())
        return std::nullopt;
    return rankBlocks(points.size() == 1 ? replicationBlocks(analysis, metric, variants, points[0])
                                         : pointBlocks(analysis, metric, variants, points));
}

std::optional<Ranking> rankAtPoint(const Analysis& analysis, const Metric& metric,
                                   std::size_t point) {
    return rankAmong(analysis, metric, upTo(analysis.design().variants.size()), {point});
}

std::optional<Ranking> rankOverPoints(const Analysis& analysis, const Metric& metric) {
    const Design& design = analysis.design();
    return design.points() == 1
               ? std::nullopt
               : rankAmong(analysis, metric, upTo(design.variants.size()), upTo(design.points()));
}

} // namespace lotka
