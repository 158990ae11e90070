#pragma once

#include "engine/io/report/report.hpp"

namespace lotka {

/// What it takes to get a report's numbers again.
class Repetition {
public:
    explicit Repetition(const ReportSources& sources) : sources_(sources) {}

    /// "Lotka 0.2.1", which made the results; without the version where that was not stored.
    std::string program() const;
    /// Says which input of stored results is no longer as it was. One that is gone is not judged.
    const std::string& changedInput() const { return changed_input_; }
    /// The commands, the hashes of the inputs, and the scenario.
    std::vector<Report::Block> steps() const;

private:
    std::string findChangedInput() const;
    /// Drops each setting under `path` that has its default, as a manifest writes them all out.
    void dropDefaultsAt(Node& scenario, const Path& path) const;
    void dropDefaults(Node& scenario) const;

    const ReportSources& sources_;
    const StudyData* data_ = sources_.data;
    const Node& ran_ = data_ ? data_->tree() : sources_.tree;
    const Origin& origin_ = data_ ? data_->origin() : sources_.origin;
    std::string changed_input_ = findChangedInput();
};

} // namespace lotka
