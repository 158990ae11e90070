#pragma once

#include "engine/io/report/report.hpp"
#include "engine/tune/sensitivity/survey.hpp"
#include "engine/tune/tuner.hpp"

/// Tunings and sensitivity studies in figures and reports.
namespace lotka::tune {

/// The tuning and the sensitivity study that go with some results. Either may be null.
struct SideWork {
    std::shared_ptr<const Tuning> tuning;
    std::shared_ptr<const sensitivity::Survey> survey;
    std::filesystem::path tuning_folder; ///< Where the tuning was read from; empty for a new one.

    /// Writes both to a folder. Throws InputError.
    void store(const std::filesystem::path& folder) const;
    /// Draws `kind: tuning-front`; null without a tuning.
    TuningFigure front() const;
    /// Gives `sources` that figure, and a section for each of the two.
    void addTo(ReportSources& sources) const;
};

/// Reads the tuning and the sensitivity study that a folder holds. Throws InputError.
SideWork sideWorkIn(const std::filesystem::path& folder);

} // namespace lotka::tune
