#pragma once

#include "engine/core/settings/parameter.hpp"
#include "engine/figures/figure.hpp"
#include "engine/model/shown_unit.hpp"

namespace lotka {

/// The declaration of the top-level `style`.
const Parameter& styleParameter();

/// What is said once for all figures and tables.
class Style {
public:
    /// What is wrong in the tree's `style` is left out, and reported if there is a `reporter`.
    explicit Style(const Node& tree, Reporter* reporter = nullptr);

    /// With the `labels` of one figure or table over the common ones.
    Style with(const Node& labels) const;
    std::string labelOf(const std::string& name, const std::string& otherwise) const;
    /// "Label (unit)", unless the user's label has brackets of its own.
    std::string titleOf(const std::string& name, const std::string& title) const;
    /// The same without its unit: "Label".
    std::string bareTitleOf(std::string_view name, const std::string& title) const;
    /// Whether the user's label for `name` states a unit, which the values must then keep.
    bool statesUnit(const std::string& name) const { return labelOf(name, "").ends_with(')'); }
    const std::string& currency() const { return settings_.text("currency"); }
    /// The bound that `style.limits`, or else the scenario's `tune`, sets on a metric; or `absent`.
    double limitOn(const std::string& metric) const;
    /// Where the user has put parts of the system's picture.
    const Node& places() const { return places_; }
    /// Puts the names that `order` lists first, in that order.
    void sort(std::vector<std::size_t>& levels, const std::vector<std::string>& names) const;
    /// `width` is one-column, two-columns, slide, or a number of inches.
    Paper paperFor(const std::string& width) const;

private:
    Node settings_, places_, tune_;
};

/// The factor from the unit `from` to the unit `to`; nothing if they measure different things.
std::optional<double> conversion(const std::string& from, const std::string& to);
/// What an axis or a column shows.
struct Measured {
    std::string title; ///< With its own unit.
    Measure measure = Measure::Plain;
};
/// For each of `shown`, whether a stated `unit` applies to it. Percent goes to the shares among
/// them, and thousands to the rest; money is never in percent.
std::vector<bool> takersOf(const std::string& unit, const std::vector<Measured>& shown);
/// Says why `unit` does not apply to `shown`, and which units would.
std::string unitRefusal(const std::string& unit, const Measured& shown);
/// The units that a quantity in `unit` can be shown in. An empty unit is a count or a share.
std::vector<std::string> unitsLike(const std::string& unit);
/// Sets the axis to the `ShownUnit` that suits its measure and these `values`.
void showInUsualUnit(Figure::Axis& axis, std::span<const double> values, std::string_view currency);
/// The same for the axes of a figure of one run, or of several that share their time.
void showInUsualUnits(Figure& figure);
/// "Wait (s)" is "Wait" and "s".
std::pair<std::string, std::string> splitTitle(const std::string& title);
/// The title with that unit in place of its own.
std::string inUnit(const std::string& title, const std::string& unit);

} // namespace lotka
