#include "engine/figures/style.hpp"

#include "engine/core/settings/validate.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

struct PageSize {
    const char* name;
    double column_in, text_in;
};

/// The column and text widths of IEEEtran, acmart's sigconf, Springer's journals (84 and 174 mm)
/// and LNCS (122 mm), and Elsevier's artwork (90 and 190 mm).
constexpr auto page_sizes = std::to_array<PageSize>({{"ieee", 3.5, 7.16},
                                                     {"acm", 3.33, 7.0},
                                                     {"springer", 3.3, 6.85},
                                                     {"lncs", 4.8, 4.8},
                                                     {"elsevier", 3.54, 7.48},
                                                     {"slide", 10, 10}});

struct Unit {
    const char* name;
    const char* base;
    double size; ///< In its base.
};

constexpr auto units = std::to_array<Unit>({{"ms", "s", 1e-3},
                                            {"s", "s", 1},
                                            {"min", "s", 60},
                                            {"h", "s", 3600},
                                            {"d", "s", 86400},
                                            {"Wh", "kWh", 1e-3},
                                            {"kWh", "kWh", 1},
                                            {"MWh", "kWh", 1e3},
                                            {"J", "kWh", 1 / joules_per_kwh},
                                            {"kJ", "kWh", 1 / 3.6e3},
                                            {"MJ", "kWh", 1 / 3.6},
                                            {"W", "W", 1},
                                            {"kW", "W", 1e3},
                                            {"MW", "W", 1e6},
                                            {"1/s", "1/s", 1},
                                            {"1/min", "1/s", 1.0 / 60},
                                            {"1/h", "1/s", 1.0 / 3600},
                                            {"g", "kg", 1e-3},
                                            {"kg", "kg", 1},
                                            {"t", "kg", 1e3},
                                            {"percent", "", 0.01},
                                            {"%", "", 0.01},
                                            {"", "", 1},
                                            {"fraction", "", 1},
                                            {"millionths", "", 1e-6},
                                            {"thousands", "", 1e3},
                                            {"millions", "", 1e6}});

const Unit* unitNamed(const std::string& name) {
    const auto* found = std::ranges::find(units, name, &Unit::name);
    return found == units.end() ? nullptr : found;
}

} // namespace

const Parameter& styleParameter() {
    using namespace declare;
    static const Parameter style = [] {
        std::vector<std::string> pages;
        for (const PageSize& page : page_sizes)
            pages.emplace_back(page.name);
        return group(
            "style", "What is said once for all figures and tables.",
            {choice("page", pages, "The publisher's column widths."),
             choice("font", {"sans", "serif"}, "The type of figures."),
             flag("grey", false, "Figures in grey scale."),
             text("currency",
                  "The sign or name of the money that prices are in. Nothing is converted.")
                 .byDefault(ShownUnit::usual_currency),
             list("order", "Variants, or values of an axis, to put first, in this order.",
                  text("", "")),
             edits("labels", "What to call a variant, metric, axis or value."),
             edits("limits", "Metrics, and where figures draw a line across them. Without it, "
                             "they draw the limits of `tune`.")
                 .rare()});
    }();
    return style;
}

Style::Style(const Node& tree, Reporter* reporter) : places_(tree["canvas"]), tune_(tree["tune"]) {
    Problems ignored;
    Reporter quiet(tree, "", ignored);
    if (tree["style"].isMap())
        settings_ = validateAt(styleParameter(), tree, {"style"}, reporter ? *reporter : quiet);
    settings_ = withDefaults(styleParameter().fields, settings_);
}

Style Style::with(const Node& labels) const {
    Style style = *this;
    for (const Node& label : labels.children)
        style.settings_.set({"labels", label.key}, label);
    return style;
}

std::string Style::labelOf(const std::string& name, const std::string& otherwise) const {
    const Node& label = settings_["labels"][name];
    return label.isScalar() ? label.value : otherwise;
}

double Style::limitOn(const std::string& metric) const {
    for (const Node* limits : {&settings_["limits"], &tune_["at_most"], &tune_["at_least"]})
        if (const std::optional<double> bound = parseNumber(limits->text(metric)))
            return *bound;
    return absent;
}

std::string Style::titleOf(const std::string& name, const std::string& title) const {
    const auto [label, unit] = splitTitle(title);
    const std::string chosen = labelOf(name, label);
    return chosen.ends_with(')') ? chosen : withUnit(chosen, unit);
}

std::string Style::bareTitleOf(std::string_view name, const std::string& title) const {
    return splitTitle(titleOf(std::string(name), title)).first;
}

void Style::sort(std::vector<std::size_t>& levels, const std::vector<std::string>& names) const {
    const std::vector<Node>& order = settings_["order"].children;
    std::ranges::stable_sort(levels, {}, [&](std::size_t level) {
        return std::ranges::find(order, names[level], &Node::value) - order.begin();
    });
}

Paper Style::paperFor(const std::string& width) const {
    const PageSize& page = *std::ranges::find(
        page_sizes, width == "slide" ? width : settings_.text("page"), &PageSize::name);
    const bool is_slide = page.name == std::string_view("slide");
    return {.width_in =
                parseNumber(width).value_or(width == "two-columns" ? page.text_in : page.column_in),
            .height_in = is_slide ? 5 : Paper().height_in,
            .grey = settings_.flag("grey"),
            .serif = settings_.text("font") == "serif",
            .text_pt = is_slide ? 16.0 : 8.0};
}

std::optional<double> conversion(const std::string& from, const std::string& to) {
    const Unit* source = unitNamed(from);
    const Unit* target = unitNamed(to);
    if (from == to)
        return 1;
    if (!source || !target || std::string_view(source->base) != target->base)
        return std::nullopt;
    return source->size / target->size;
}

std::vector<bool> takersOf(const std::string& unit, const std::vector<Measured>& shown) {
    const bool is_for_shares = conversion("", unit).value_or(0) >= 1;
    const auto can_take = [&](const Measured& each) {
        return conversion(splitTitle(each.title).second, unit) &&
               !(is_for_shares && each.measure == Measure::Money);
    };
    const auto suits = [&](const Measured& each) {
        return can_take(each) && (each.measure == Measure::Share) == is_for_shares;
    };
    const bool any_suits = std::ranges::any_of(shown, suits);
    std::vector<bool> takers;
    for (const Measured& each : shown)
        takers.push_back(any_suits ? suits(each) : can_take(each));
    return takers;
}

std::string unitRefusal(const std::string& unit, const Measured& shown) {
    std::vector<std::string> others = unitsLike(splitTitle(shown.title).second);
    std::erase_if(others, [&](const std::string& other) { return !takersOf(other, {shown})[0]; });
    return fmt::format("{} cannot be shown in {}; {}", inQuotes(shown.title), inQuotes(unit),
                       suggestion(unit, others));
}

std::vector<std::string> unitsLike(const std::string& unit) {
    std::vector<std::string> names;
    for (const Unit& other : units)
        if (const std::string name = other.name;
            !name.empty() && name != "%" && conversion(unit, name))
            names.push_back(name);
    return names;
}

void showInUsualUnit(Figure::Axis& axis, std::span<const double> values,
                     std::string_view currency) {
    if (axis.measure == Measure::Plain)
        return;
    const ShownUnit unit(axis.measure, splitTitle(axis.title).second, values, currency);
    axis.title = inUnit(axis.title, unit.name);
    axis.factor = unit.factor;
}

void showInUsualUnits(Figure& figure) {
    for (Figure& plot : figure.plots()) {
        showInUsualUnit(plot.x, std::array{endOf(plot, Along::X)}, {});
        showInUsualUnit(plot.y, {}, {});
    }
}

std::pair<std::string, std::string> splitTitle(const std::string& title) {
    const std::size_t open = title.rfind(" (");
    if (open == std::string::npos || !title.ends_with(')'))
        return {title, ""};
    return {title.substr(0, open), title.substr(open + 2, title.size() - open - 3)};
}

std::string inUnit(const std::string& title, const std::string& unit) {
    return withUnit(splitTitle(title).first, unit == "percent" ? "%" : unit);
}

} // namespace lotka
