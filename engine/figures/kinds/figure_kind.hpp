#pragma once

#include "engine/figures/dimensions.hpp"

namespace lotka {

class PanelMaker;

/// What sets one kind of figure apart. The rest of the grammar goes by this, and not by names.
struct FigureKind {
    enum class Data : std::uint8_t {
        Means,
        Distribution,
        Timeline,
        Accounts,
        Search,
        Run,
        Lab,
        Tuning
    };
    /// How the means are laid out.
    enum class Marks : std::uint8_t { None, Bars, Lines, Points, Cells, Ranks };

    std::string name;
    Data data;
    Marks marks = Marks::None;
    /// Draws the panel whose facets are at `base`. It is null unless the kind `hasRuns`.
    Figure (*draw)(const PanelMaker& maker, const CellIndex& base) = nullptr;
    /// Of the settings that not every kind takes, those that this kind does.
    std::vector<std::string_view> keys;
    /// The caption's sentence on the replications, with {} for their number: "Over {}." It is empty
    /// for a kind that shows their means.
    std::string_view spread;

    /// True if it shows the metrics or timeline columns that `y` names.
    bool takesY() const { return data <= Data::Timeline; }
    /// True if it is drawn from a study's results.
    bool hasRuns() const { return data < Data::Lab; }
};

const std::vector<FigureKind>& figureKinds();
/// An unknown name gives a kind of `Data::Run` with no keys.
const FigureKind& figureKind(const std::string& name);

} // namespace lotka
