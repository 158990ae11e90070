#pragma once

#include "engine/figures/kinds/figure_kind.hpp"

namespace lotka {

/// A metric, a timeline column or the response times, as one of a plot's y values.
struct Quantity {
    std::string name;
    std::string title;
    const Metric* metric = nullptr;
    std::function<double(const Sample&)> sampled;
    std::string_view help;
    bool on_y2 = false;

    bool isSupply() const { return !on_y2 && (name == "vms" || name == "supply_vms"); }
    Measure measure() const {
        return metric ? metric->measure : name == "utilization" ? Measure::Share : Measure::Plain;
    }
};

/// One panel's declaration, with every name looked up and every dimension given a role.
struct Plot {
    Node settings; ///< Validated.
    Dimensions dimensions;
    Style style;
    Selection selection;
    std::vector<Quantity> quantities;
    std::optional<Quantity> backdrop; ///< The demand, if it lies under quantities of VMs.
    const Metric* x_metric = nullptr;
    std::optional<std::size_t> baseline; ///< The variant that values are relative to.
    std::vector<Limit> limits;

    // The dimensions in each role. `quantityDimension` can be among them.
    std::optional<std::size_t> x, series;
    std::vector<std::size_t> facets;
    std::vector<std::size_t> marks; ///< Told apart by a mark each, or by dashes.
    std::vector<std::size_t> held;  ///< Those without a role, which stay at their first level.
    /// True if each source or category along x is in one variant alone, so that the variants need
    /// no role.
    bool joins_variants = false;
    /// True if each group of bars has a panel and a scale of its own.
    bool splits_groups = false;

    using Data = FigureKind::Data;
    using Marks = FigureKind::Marks;
    const FigureKind& kind() const { return figureKind(settings.text("kind")); }
    bool shows(Data data) const { return kind().data == data; }
    bool draws(Marks as) const { return kind().marks == as; }
    /// The account that `of` names, or else the first.
    const AccountKind& account() const {
        const auto named =
            std::ranges::find(accountKinds(), settings.text("of"), &AccountKind::name);
        return named == accountKinds().end() ? accountKinds()[0] : *named;
    }
    std::size_t quantityDimension() const { return dimensions.size(); }
    const Quantity& quantityOf(const CellIndex& cell) const { return quantities.at(cell.back()); }
    std::size_t size(std::size_t dimension) const { return selection.levels[dimension].size(); }
};

/// Reads the panel at `path` in `tree`. It must not be drawn if an error was reported.
Plot readPlot(const Node& tree, const Path& path, Node settings, const Dimensions& dimensions,
              const Style& style, Reporter& reporter);

/// What `y` can show in a figure of such data.
std::vector<Quantity> quantitiesFor(FigureKind::Data data, std::span<const Metric> recorded);
/// The names that `y` can take in a figure of such data.
std::vector<std::string> quantityNames(FigureKind::Data data, std::span<const Metric> recorded);

} // namespace lotka
