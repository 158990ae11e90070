#pragma once

#include "engine/figures/caption_notes.hpp"
#include "engine/figures/plot.hpp"
#include "engine/figures/study_data.hpp"

#include <deque>

namespace lotka {

/// What each kind of figure draws one panel with. Values stay in their metrics' own units.
class PanelMaker {
public:
    /// `whole` gets the caveats, and the names behind the labels.
    PanelMaker(const Plot& of, const StudyData& from, Figure& whole, double width_pt,
               std::stop_token token)
        : plot(of), data(from), reader(from.analysis(), of.dimensions, of.selection),
          panel_width_pt(width_pt), stop(std::move(token)), whole_(whole),
          notes_(from, of.selection, of.style, of.baseline) {}

    const Plot& plot;
    const StudyData& data;
    const CellReader reader;
    const double panel_width_pt; ///< Scaled to a figure with text of 8 pt.
    const std::stop_token stop;

    /// Curves against an axis with one of these titles are means over windows of `window_s`.
    std::set<std::string> averaged;
    double window_s = 0;

    /// A cell for each level of `dimension`, or `base` alone if there is none.
    std::vector<CellIndex> along(std::optional<std::size_t> dimension, const CellIndex& base) const;
    /// The cell's level in the CSV, and for people. An axis' ticks are `bare` of its name.
    std::string keyOf(const CellIndex& cell, std::size_t dimension) const;
    std::string labelOf(const CellIndex& cell, std::size_t dimension, bool bare = false) const;
    /// The label of a series that stands for `key`.
    std::string labelFor(const std::string& key, const std::string& otherwise) const;
    /// Its name in the legend; empty if there is nothing to tell it from.
    std::string seriesOf(const CellIndex& cell) const;
    /// Its variant's own, unless the series are something else.
    Colour colourOf(const CellIndex& cell) const;
    Figure::Axis dimensionAxis(std::optional<std::size_t> dimension, const CellIndex& base) const;
    /// For the quantities of the panel at `base` that are on the first or the second y axis.
    Figure::Axis quantityAxis(const CellIndex& base, bool second = false) const;

    /// Starts the panel whose facets are at `base`.
    void beginPanel(const CellIndex& base);

    /// What a mark shows of one cell.
    struct Value {
        Estimate estimate;      ///< In percent, if the plot has a baseline.
        bool is_masked = false; ///< It breaks a limit, or its case is short.
        std::string remark;     ///< Why it cannot win; empty if it can.
    };
    /// These note, for the caption, what the value rests on.
    Value valueOf(const CellIndex& cell, const Metric& metric) const;
    Value valueOf(const CellIndex& cell) const {
        return valueOf(cell, *plot.quantityOf(cell).metric);
    }
    /// Each replication's value.
    std::vector<double> valuesOf(const CellIndex& cell) const {
        return reader.values(cell, *plot.quantityOf(cell).metric, plot.baseline);
    }
    /// Notes, for the caption, that one of the cell's runs is shown.
    void noteRun(const CellIndex& cell) const { notes_.addRun(cell); }
    /// "*" if marks are asked for, and it differs from the baseline.
    std::string starOf(const CellIndex& cell) const;
    /// The results of replication 0, or of the one that `where` names; null if there are none.
    const Results* resultsOf(const CellIndex& cell) const;
    /// `whole` or, if the cell is a service's, that service's part of it.
    const Results* partOf(const Results& whole, const CellIndex& cell) const;
    void caveat(const std::string& sentence) const { addSentence(whole_.caption, sentence); }
    /// Says what the values so far rest on, and what their variants differ in.
    void noteBasis() const;
    /// Names the short cases so far; empty if there is none.
    std::string shortNote() const;

private:
    std::string replicationsNote() const;

    Figure& whole_;
    Shares rivals_; ///< The best in the panel, if it compares points of the sweep.
    mutable CaptionNotes notes_;
    mutable std::deque<Results> of_services_; ///< What `partOf` has returned.
    mutable bool any_interval_ = false, any_masked_short_ = false;
};

// Each draws the panel whose facets are at `base`.
Figure barsPanel(const PanelMaker& maker, const CellIndex& base);
Figure accountPanel(const PanelMaker& maker, const CellIndex& base);
Figure boxesPanel(const PanelMaker& maker, const CellIndex& base);
Figure linesPanel(const PanelMaker& maker, const CellIndex& base);
Figure scatterPanel(const PanelMaker& maker, const CellIndex& base);
Figure heatmapPanel(const PanelMaker& maker, const CellIndex& base);
Figure ranksPanel(const PanelMaker& maker, const CellIndex& base);
Figure cdfPanel(const PanelMaker& maker, const CellIndex& base);
Figure timelinePanel(const PanelMaker& maker, const CellIndex& base);
Figure convergencePanel(const PanelMaker& maker, const CellIndex& base);
Figure paretoPanel(const PanelMaker& maker, const CellIndex& base);
Figure runPanel(const PanelMaker& maker, const CellIndex& base);

/// Lays a panel's upright bars on their side, if that is declared or their labels are long.
void layBars(const PanelMaker& maker, std::size_t in_group, Figure& panel);
/// Adds a line of means, with x at the categories' places unless the axis is numeric.
void addMeans(const PanelMaker& maker, const CellIndex& series, Figure& panel);

} // namespace lotka
