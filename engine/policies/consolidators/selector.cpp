#include "engine/policies/consolidators/selector.hpp"

#include <numeric>

namespace lotka::policies {
namespace {

using SquareMatrix = std::vector<std::vector<double>>;

/// Times the number of `readings`.
SquareMatrix covariancesOf(std::span<const VmId> vms, const LoadHistory& history,
                           std::size_t readings) {
    SquareMatrix centred;
    for (const VmId vm : vms) {
        const std::span<const double> mips = history.of(vm).last(readings);
        const double mean =
            std::accumulate(mips.begin(), mips.end(), 0.0) / static_cast<double>(readings);
        for (double& value : centred.emplace_back(mips.begin(), mips.end()))
            value -= mean;
    }
    SquareMatrix covariances(vms.size(), std::vector<double>(vms.size()));
    for (std::size_t i = 0; i < vms.size(); ++i)
        for (std::size_t j = 0; j <= i; ++j)
            covariances[i][j] = covariances[j][i] =
                std::inner_product(centred[i].begin(), centred[i].end(), centred[j].begin(), 0.0);
    return covariances;
}

/// Gauss-Jordan, for a covariance matrix. Nothing if it is singular.
std::optional<SquareMatrix> inverseOf(const SquareMatrix& matrix) {
    SquareMatrix inverse = matrix;
    for (std::size_t k = 0; k < inverse.size(); ++k) {
        const double pivot = std::exchange(inverse[k][k], 1);
        if (pivot <= 1e-9 * matrix[k][k] + 1e-12)
            return std::nullopt;
        for (double& value : inverse[k])
            value /= pivot;
        for (std::size_t i = 0; i < inverse.size(); ++i) {
            if (i == k)
                continue;
            const double factor = std::exchange(inverse[i][k], 0);
            for (std::size_t j = 0; j < inverse.size(); ++j)
                inverse[i][j] -= factor * inverse[k][j];
        }
    }
    return inverse;
}

/// The VM whose load the others' explain best. With covariances C, regressing VM i on the rest
/// gives R² = 1 - 1 / (C[i][i] * inverse(C)[i][i]).
std::optional<VmId> mostCorrelated(std::span<const VmId> vms, const LoadHistory& history) {
    std::size_t readings = LoadHistory::length;
    for (const VmId vm : vms)
        readings = std::min(readings, history.of(vm).size());
    if (readings <= vms.size())
        return std::nullopt;
    const SquareMatrix covariances = covariancesOf(vms, history, readings);
    const std::optional<SquareMatrix> inverse = inverseOf(covariances);
    if (!inverse)
        return std::nullopt;
    const auto inflation = [&](std::size_t i) { return covariances[i][i] * (*inverse)[i][i]; };
    std::size_t best = 0;
    for (std::size_t i = 1; i < vms.size(); ++i)
        if (inflation(i) > inflation(best) * (1 + 1e-9))
            best = i;
    return vms[best];
}

} // namespace

Parameter Selector::parameter() {
    return declare::choice(
        "select", {"mmt", "mu", "mc", "random"},
        "Which VM leaves an overloaded host. mmt: the one with the least RAM. mu: the one that "
        "uses "
        "least of its own MIPS. mc: the one whose load is most correlated with the others'.");
}

VmId Selector::select(std::span<const VmId> vms, const Cloud& cloud, const LoadHistory& history) {
    if (rule_ == "random")
        return random_.pick(vms);
    if (rule_ == "mu")
        return leastBy(vms,
                       [&](VmId vm) { return history.latest(vm) / cloud.vm(vm).capacityMips(); });
    if (const std::optional<VmId> vm = rule_ == "mc" ? mostCorrelated(vms, history) : std::nullopt)
        return *vm;
    return leastBy(vms, [&](VmId vm) { return cloud.vm(vm).needs.ram_mb; });
}

} // namespace lotka::policies
