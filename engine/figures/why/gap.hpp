#pragma once

#include "engine/figures/figure.hpp"
#include "engine/figures/study_data.hpp"

/// Why one case of a study differs from another at the same point of the sweep.
namespace lotka {

struct CasePair {
    std::size_t baseline, other;
};

struct Explanation {
    std::string text;
    Figure figure;
};

/// The metric whose gap an account explains.
const Metric& metricBehind(AccountOf of);
/// The settings in which the two cases differ.
std::string settingsBetween(const StudyData& data, CasePair cases);

// These make runs again, and throw InputError as `StudyData::replay` does.

/// The accounts that either case has.
std::vector<AccountOf> accountsToCompare(const StudyData& data, CasePair cases,
                                         const std::stop_token& stop);
/// The gap in an account over all replications, part by part.
Explanation gapByPart(const StudyData& data, CasePair cases, AccountOf of,
                      const std::stop_token& stop);
/// How the gap grows beside the load in the first replication, and where the runs first differ.
Explanation gapOverTime(const StudyData& data, CasePair cases, AccountOf of,
                        const std::stop_token& stop);

} // namespace lotka
