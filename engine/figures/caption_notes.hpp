#pragma once

#include "engine/figures/study_data.hpp"
#include "engine/study/notes.hpp"

namespace lotka {

/// Gathers the cells that a figure or a table shows, and words what its caption must say of them.
/// Each note is empty if there is nothing to say.
class CaptionNotes {
public:
    /// With a `baseline`, the cells are shown as changes from that variant.
    CaptionNotes(const StudyData& data, const Selection& selection, const Style& style,
                 std::optional<std::size_t> baseline);

    /// Records that the cell's mean of `metric` is shown.
    void add(const CellIndex& cell, const Metric& metric, const Score& score);
    /// Records that single runs of the cell are shown.
    void addRun(const CellIndex& cell);

    bool hasMeans() const { return has_means_; }
    /// "20 replications", or "up to 20 replications" if some mean rests on fewer.
    std::string replicationsText() const;
    /// Gives the n of each mean that has fewer values than there are replications.
    std::string fewerValuesNote() const;
    /// Says which changes from the baseline are not paired.
    std::string unpairedNote() const;
    /// True if some change varies and yet has no interval, as the baseline's mean may be 0.
    bool hasUnboundedChange() const { return has_unbounded_change_; }
    /// The caveats on the metrics shown, such as that a change has no interval.
    std::string metricNotes() const { return metric_notes_; }
    std::string shortNote() const { return lotka::shortNote(short_cases_); }
    /// Names the settings other than policies in which the variants shown differ, and says if they
    /// were tuned.
    std::string settingsNote() const;
    /// Says what * marks. It is never empty.
    std::string starNote() const;
    /// The cell's variant, and its levels of whatever else the selection varies.
    std::string titleOf(const CellIndex& cell) const;

private:
    void addScore(const CellIndex& cell, const Metric& metric, const Score& score);
    /// The same cell for the whole run, and not for one source, service or other part.
    CellIndex ofWholeRun(CellIndex cell) const;

    const Analysis& analysis_;
    const Dimensions& dimensions_;
    const Selection& selection_;
    const Style& style_;
    std::optional<std::size_t> baseline_;
    CellReader reader_{analysis_, dimensions_, selection_};
    std::vector<std::string> labels_; ///< Of all variants.
    std::set<std::size_t> variants_;  ///< Those shown.
    NamedCases short_cases_, fewer_values_;
    std::string metric_notes_;
    bool has_means_ = false, has_unbounded_change_ = false;
};

} // namespace lotka
