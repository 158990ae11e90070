#pragma once

#include "tests/support/harness.hpp"

#include <fmt/format.h>

namespace lotka::test {

/// The response of each request to nine digits, or its status if it has none, separated by spaces.
inline std::string responses(const Results& results) {
    std::vector<std::string> texts;
    for (const CloudletRecord& record : results.cloudlets)
        if (record.kind == CloudletKind::Request)
            texts.push_back(record.status == Status::Completed
                                ? fmt::format("{:.9g}", record.answered_s - record.arrival_s)
                                : std::string(nameOf(record.status)));
    return joined(texts, " ");
}

/// When each call reached its service, to nine digits.
inline std::string callArrivals(const Results& results) {
    std::vector<std::string> texts;
    for (const CloudletRecord& record : results.cloudlets)
        if (isCall(record.kind) && record.status != Status::Expected)
            texts.push_back(fmt::format("{:.9g}", record.arrival_s));
    return joined(texts, " ");
}

inline const Metrics& ofService(const Results& results, const std::string& name) {
    return std::ranges::find(results.services, name, &NamedMetrics::name)->metrics;
}

inline const std::string& reasonOfCloudlet(const Results& results, std::size_t number) {
    return results.reasons[results.cloudlets[number].reason];
}

/// The warnings of a scenario, one on a line.
inline std::string warningsOf(const std::string& yaml, const std::vector<std::string>& edits = {}) {
    std::string text;
    for (const Problem& problem : Folder().load(yaml, edits).warnings)
        text += problem.message + "\n";
    return text;
}

} // namespace lotka::test
