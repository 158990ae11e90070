#pragma once

#include "engine/figures/study_data.hpp"

/// The figures of a study that declares none: those of the Compare page, and of an export.
namespace lotka {

struct Suggestion {
    /// What one figure covers, and so how many it takes to cover the study.
    enum class Scope : std::uint8_t { Cases, Point, Variant, Line };

    const char* title;
    const char* name; ///< Of its files.
    Node declaration; ///< Less the metric, and what `Scope` leaves open.
    bool per_metric;
    Scope scope;

    /// The figure's declaration. Whatever its scope does not cover is fixed as in `case_index`.
    Node declare(const Design& design, const std::vector<const Metric*>& metrics,
                 std::size_t case_index) const;
};

/// The suggestions that suit the study, the most telling first.
std::vector<Suggestion> suggestionsFor(const Analysis& analysis);

/// Every suggestion for every metric of the summary, and the figures of replication 0 of each
/// variant, each with a name of its own. Some may turn out empty.
std::vector<Node> everyFigure(const StudyData& data);

/// The metrics that the scenario's tables name and its runs have, in their order.
std::vector<const Metric*> tabulatedMetrics(const StudyData& data);

/// Up to `most` metrics that tell the most about a study, the most telling first.
std::vector<const Metric*> tellingMetrics(const Analysis& analysis, std::size_t most);
/// The few figures that tell the most about a study.
std::vector<Node> tellingFigures(const StudyData& data);

/// The `where` that singles out one case.
Node whereOf(const Design& design, std::size_t case_index);

} // namespace lotka
