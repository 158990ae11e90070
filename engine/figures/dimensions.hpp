#pragma once

#include "engine/figures/style.hpp"
#include "engine/study/analysis.hpp"

namespace lotka {

/// Something that results differ by: the variant, an axis of the sweep, or a part of a run.
struct Dimension {
    std::string key;   ///< As a figure names it: `variant`, an axis' path, `source`.
    std::string name;  ///< An axis' short name; otherwise the key.
    std::string title; ///< For people: "α", "Boot (s)".
    std::vector<std::string> levels;
    const Part* part = nullptr;
    bool is_open = false; ///< Its levels are known only after a run.
    /// The level that the scenario has without its sweep, or else the first.
    std::size_t own_level = 0;
    /// For an axis over files, a short name for each: its stem, if the stems all differ.
    std::vector<std::string> stems;
    bool is_numeric = false; ///< It is an axis whose levels are all numbers.

    /// What a level is called: its label in the `style`, or else its name or its file's stem.
    std::string labelOf(std::size_t level, const Style& style) const;
};

/// The variant, then the axes in order, then the parts.
struct Dimensions : std::vector<Dimension> {
    std::shared_ptr<const RecordedMetrics> recorded_metrics; ///< Null before the study has run.
    /// True before a study has run whose policies may record, so that any name may be a metric.
    bool may_record = false;

    std::span<const Metric> recorded() const {
        return recorded_metrics ? recorded_metrics->all() : std::span<const Metric>();
    }
    /// The place of the dimension `service`.
    std::size_t ofServices() const {
        return static_cast<std::size_t>(
            std::ranges::find_if(
                *this, [](const Dimension& each) { return each.part && each.key == "service"; }) -
            begin());
    }
    /// A stand-in metric if a policy may record `name` once the study runs; otherwise null.
    const Metric* yetToBeRecorded(std::string_view name) const;
};

/// Of a study that has run.
Dimensions dimensionsOf(const Node& tree, const Analysis& analysis);
/// Of a design alone: the variant and the axes have their levels, and the parts have none.
Dimensions dimensionsOf(const Node& tree, const Design& design);
/// Of a study that has yet to run.
Dimensions dimensionsOf(const Study& study);

/// A level of each dimension, and last the place of a quantity among those that are shown.
using CellIndex = std::vector<std::size_t>;
/// As the level of a part: the whole run. As a variant: whichever has the cell's part.
constexpr std::size_t any_level = SIZE_MAX;

/// The same cell in another variant.
inline CellIndex inVariant(CellIndex cell, std::size_t variant) {
    cell[0] = variant;
    return cell;
}

/// The cells that a figure or a table is about.
struct Selection {
    /// The chosen levels of each dimension, in order, and last those of the quantities.
    std::vector<std::vector<std::size_t>> levels;
    std::size_t replication = 0;

    CellIndex first() const;
    /// Every combination of the levels of `varied`, the last changing fastest, and otherwise like
    /// `base`.
    std::vector<CellIndex> cells(const std::vector<std::size_t>& varied,
                                 const CellIndex& base) const;
    double count(const std::vector<std::size_t>& varied) const;
};

/// Reads the settings that figures and tables have in common, reporting those that name nothing.
class NameReader {
public:
    NameReader(const Node& tree, const Dimensions& dimensions, Path path, Reporter& reporter)
        : tree_(tree), dimensions_(dimensions), path_(std::move(path)), reporter_(reporter) {}

    std::optional<std::size_t> dimension(const Path& at, const std::string& name);
    /// Nothing, with no problem, for a variant that is not enabled.
    std::optional<std::size_t> level(const Path& at, std::size_t dimension,
                                     const std::string& name);
    const Metric* metric(const Path& at, const std::string& name);
    /// The levels that `where` leaves. A part that is not in `used`, nor in `where`, has
    /// `any_level` alone.
    Selection select(const Node& where, const std::vector<std::size_t>& used, const Style& style);
    /// Reports metrics that the selected part of a run does not have.
    void requireScope(const Path& at, const Metric& metric, const Selection& selection);
    void error(const Path& at, const std::string& message);

private:
    const Node& tree_;
    const Dimensions& dimensions_;
    Path path_;
    Reporter& reporter_;
};

/// The statistics of cells.
class CellReader {
public:
    CellReader(const Analysis& analysis, const Dimensions& dimensions, const Selection& selection)
        : analysis_(analysis), dimensions_(dimensions), selection_(selection) {}

    std::size_t caseOf(const CellIndex& cell) const;
    /// The name of the cell's service; null if it is of the whole run.
    const std::string* serviceOf(const CellIndex& cell) const;
    /// Each replication's value, or with a `baseline` its difference in percent.
    std::vector<double> values(const CellIndex& cell, const Metric& metric,
                               std::optional<std::size_t> baseline = {}) const;
    /// See `Analysis::scoreOf`.
    Score scoreOf(const CellIndex& cell, const Metric& metric, const Shares& rivals = {}) const;
    /// The mean's difference from the baseline's, in percent.
    Estimate changeOf(const CellIndex& cell, const Metric& metric, std::size_t baseline) const;
    /// Whether its difference from the baseline earns a star.
    bool differs(const CellIndex& cell, const Metric& metric, std::size_t baseline) const;
    bool breaks(const CellIndex& cell, const std::vector<Limit>& limits) const;

private:
    Reading readingOf(const CellIndex& cell, const Metric& metric) const;

    const Analysis& analysis_;
    const Dimensions& dimensions_;
    const Selection& selection_;
};

/// "α = 10", or the label of a variant or a part alone.
std::string levelTitle(const Dimension& dimension, std::size_t level, const Style& style);

} // namespace lotka
