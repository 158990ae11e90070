#include "engine/tune/sensitivity/polynomial.hpp"

#include <numeric>

namespace lotka::sensitivity {
namespace {

constexpr std::size_t highest_degree = 10, highest_in_pairs = 5;
// These bound the time of a fit.
constexpr std::size_t most_fitted_worlds = 4096, most_paired_knobs = 8;

using Legendre = std::array<double, highest_degree + 1>;

/// By degree, scaled to a variance of 1 over shares from 0 to 1.
std::vector<Legendre> legendreAt(const tune::Position& position) {
    std::vector<Legendre> all;
    for (const double share : position) {
        Legendre& values = all.emplace_back(Legendre{1, 2 * share - 1});
        for (std::size_t n = 1; n < highest_degree; ++n) {
            const auto degree = static_cast<double>(n);
            values[n + 1] =
                ((2 * degree + 1) * values[1] * values[n] - degree * values[n - 1]) / (degree + 1);
        }
        for (double degree = 0; double& value : values)
            value *= std::sqrt(2 * degree++ + 1);
    }
    return all;
}

} // namespace

/// The terms are nearly orthogonal over the worlds, so fitting each in turn to what the others
/// leave comes close to least squares.
Polynomial::Polynomial(std::span<const World> worlds, std::span<const double> values) {
    const std::size_t knobs = worlds[0].position.size();
    for (std::size_t knob = 0; knob < knobs; ++knob)
        for (std::size_t degree = 1; degree <= highest_degree; ++degree)
            terms_.push_back({knob, degree, knob, 0});
    for (std::size_t knob = 0; knob < knobs && knobs <= most_paired_knobs; ++knob)
        for (std::size_t other = 0; other < knob; ++other)
            for (std::size_t i = 0; i < highest_in_pairs * highest_in_pairs; ++i)
                terms_.push_back({knob, 1 + i / highest_in_pairs, other, 1 + i % highest_in_pairs});

    worlds = worlds.first(std::min(worlds.size(), most_fitted_worlds));
    std::vector<std::vector<Legendre>> bases;
    for (const World& world : worlds)
        bases.push_back(legendreAt(world.position));
    std::vector<double> left(values.begin(), values.begin() + std::ssize(worlds)),
        basis(left.size());
    // Of the worlds of a sample, two are independent. A term must be three standard errors from 0.
    const double least_share =
        9.0 * static_cast<double>(knobs + 3) / static_cast<double>(2 * worlds.size());
    for (int sweep = 0; sweep < 5; ++sweep) {
        const double left_square = std::inner_product(left.begin(), left.end(), left.begin(), 0.0);
        for (Term& term : terms_) {
            for (std::size_t i = 0; i < basis.size(); ++i)
                basis[i] =
                    bases[i][term.knob][term.degree] * bases[i][term.other][term.other_degree];
            const double square =
                std::inner_product(basis.begin(), basis.end(), basis.begin(), 0.0);
            const double more =
                std::inner_product(basis.begin(), basis.end(), left.begin(), 0.0) / square;
            if (term.weight == 0 && more * more * square <= least_share * left_square)
                continue;
            term.weight += more;
            for (std::size_t i = 0; i < basis.size(); ++i)
                left[i] -= more * basis[i];
        }
    }
    std::erase_if(terms_, [](const Term& term) { return term.weight == 0; });
}

double Polynomial::at(const tune::Position& position) const {
    const std::vector<Legendre> bases = legendreAt(position);
    double sum = 0;
    for (const Term& term : terms_)
        sum += term.weight * bases[term.knob][term.degree] * bases[term.other][term.other_degree];
    return sum;
}

double Polynomial::variance() const {
    double sum = 0;
    for (const Term& term : terms_)
        sum += term.weight * term.weight;
    return sum;
}

double Polynomial::firstOf(std::size_t knob) const {
    double sum = 0;
    for (const Term& term : terms_)
        sum += term.knob == knob && term.other == knob ? term.weight * term.weight : 0;
    return sum;
}

double Polynomial::totalOf(std::size_t knob) const {
    double sum = 0;
    for (const Term& term : terms_)
        sum += term.knob == knob || term.other == knob ? term.weight * term.weight : 0;
    return sum;
}

} // namespace lotka::sensitivity
