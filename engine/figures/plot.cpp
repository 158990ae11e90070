#include "engine/figures/plot.hpp"

#include "engine/figures/run/catalogue.hpp"

#include <fmt/format.h>
#include <numeric>

namespace lotka {
namespace {

constexpr std::size_t most_series = 24;
constexpr std::size_t most_panels = 48;
constexpr std::size_t most_marks = 25'000;

/// On a timeline, `metric` must be a recorded one.
Quantity quantityOf(const Metric& metric, Plot::Data data) {
    const std::string name(metric.name);
    if (data != Plot::Data::Timeline)
        return {name, metric.title(), &metric, {}, metric.help};
    return {name, name, nullptr, [name](const Sample& at) { return at.recorded.valueOf(name); },
            "The latest value that a policy recorded under this name."};
}

class PlotReader {
public:
    PlotReader(Plot& plot, NameReader names) : plot_(plot), names_(std::move(names)) {}

    void read() {
        const Node& settings = plot_.settings;
        readQuantities();
        takeBackdrop();
        const std::optional<std::size_t> x =
            plot_.draws(Plot::Marks::Points) ? std::nullopt : role("x");
        const std::optional<std::size_t> facet = role("facet");
        plot_.x = x;
        plot_.series = role("series");
        std::vector<std::size_t> used;
        for (const auto& dimension : {x, plot_.series, facet}) {
            if (dimension && std::ranges::count(used, *dimension) > 0)
                names_.error({}, "x, series and facet must differ; remove one");
            if (dimension)
                used.push_back(*dimension);
        }
        if (facet)
            plot_.facets.push_back(*facet);
        // Without a scaler of the whole, a figure of one scaler has a panel for each service's.
        const std::size_t services = plot_.dimensions.ofServices();
        if (const RunFigure* of_run = runFigure();
            of_run && of_run->by_service == RunFigure::ByService::Always &&
            !plot_.dimensions[services].levels.empty() && !settings["where"].has("service") &&
            std::ranges::count(used, services) == 0) {
            used.push_back(services);
            plot_.facets.push_back(services);
        }
        plot_.selection = names_.select(settings["where"], used, plot_.style);
        holdOtherAxes(used);
        std::vector<std::size_t>& shown =
            plot_.selection.levels.emplace_back(plot_.quantities.size());
        std::iota(shown.begin(), shown.end(), 0);
        for (const Quantity& quantity : plot_.quantities)
            if (quantity.metric)
                names_.requireScope({"y"}, *quantity.metric, plot_.selection);
        if (plot_.draws(Plot::Marks::Points) && settings.has("x"))
            if ((plot_.x_metric = names_.metric({"x"}, settings.text("x"))); plot_.x_metric)
                names_.requireScope({"x"}, *plot_.x_metric, plot_.selection);
        refuseParts();
        readBaseline();
        for (const char* key : {"at_most", "at_least"})
            for (const Node& limit : settings[key].children)
                readLimit(key, limit);
        giveRoles();
        checkSize();
    }

private:
    const RunFigure* runFigure() const {
        return plot_.shows(Plot::Data::Run) ? findRunFigure(plot_.kind().name) : nullptr;
    }

    std::optional<std::size_t> role(const char* key) {
        const Node& name = plot_.settings[key];
        return name.isEmpty()           ? std::nullopt
               : name.value == "metric" ? std::optional(plot_.quantityDimension())
                                        : names_.dimension({key}, name.value);
    }

    void readQuantities() {
        const std::vector<Quantity> known =
            quantitiesFor(plot_.kind().data, plot_.dimensions.recorded());
        if (plot_.shows(Plot::Data::Distribution) && !plot_.settings.has("y"))
            plot_.quantities.push_back(known[0]);
        for (const std::string key : {"y", "y2"}) {
            for (const Node& name : plot_.settings[key].children) {
                const auto found = std::ranges::find(known, name.value, &Quantity::name);
                if (found != known.end())
                    plot_.quantities.emplace_back(*found).on_y2 = key == "y2";
                else if (const Metric* stand_in = plot_.dimensions.yetToBeRecorded(name.value))
                    plot_.quantities.emplace_back(quantityOf(*stand_in, plot_.kind().data)).on_y2 =
                        key == "y2";
                else
                    names_.error(
                        {key},
                        fmt::format(
                            "unknown {} {}; {}",
                            plot_.shows(Plot::Data::Timeline) ? "timeline column" : "metric",
                            inQuotes(name.value),
                            suggestion(name.value, quantityNames(plot_.kind().data,
                                                                 plot_.dimensions.recorded()))));
            }
        }
        if (!plot_.kind().takesY())
            plot_.quantities.emplace_back();
        else if (!plot_.shows(Plot::Data::Distribution) && plot_.settings["y"].children.empty())
            names_.error({"y"}, "it is missing; give one such as " +
                                    known[plot_.shows(Plot::Data::Timeline) ? 0 : 4].name);
    }

    void takeBackdrop() {
        const auto demand = std::ranges::find(plot_.quantities, "demand_vms", &Quantity::name);
        if (!plot_.shows(Plot::Data::Timeline) || demand == plot_.quantities.end() ||
            demand->on_y2 || std::ranges::none_of(plot_.quantities, &Quantity::isSupply) ||
            plot_.settings.text("series") == "metric" || plot_.settings.text("facet") == "metric")
            return;
        plot_.backdrop = *demand;
        plot_.quantities.erase(demand);
    }

    bool isNamedInWhere(std::size_t dimension) const {
        const Node& where = plot_.settings["where"];
        return where.has(plot_.dimensions[dimension].key) ||
               where.has(plot_.dimensions[dimension].name);
    }

    /// With `split_by`, an axis that the figure does not name cannot regroup it.
    void holdOtherAxes(const std::vector<std::size_t>& used) {
        const std::vector<Node>& allowed = plot_.settings["split_by"].children;
        for (std::size_t i = 1; i < plot_.dimensions.size() && !allowed.empty(); ++i) {
            const Dimension& axis = plot_.dimensions[i];
            if (!axis.part && !isNamedInWhere(i) && std::ranges::count(used, i) == 0 &&
                std::ranges::none_of(allowed, [&](const Node& name) {
                    return name.value == axis.key || name.value == axis.name;
                }))
                plot_.selection.levels[i] = {axis.own_level};
        }
    }

    void refuseParts() {
        const bool has_metrics = std::ranges::all_of(
            plot_.quantities, [](const Quantity& quantity) { return quantity.metric != nullptr; });
        const bool splits_by_service =
            plot_.shows(Plot::Data::Timeline) || plot_.shows(Plot::Data::Distribution) ||
            plot_.shows(Plot::Data::Accounts) ||
            (runFigure() && runFigure()->by_service != RunFigure::ByService::Never);
        const bool splits = has_metrics && !plot_.draws(Plot::Marks::Ranks);
        for (std::size_t i = 0; i < plot_.dimensions.size() && !splits; ++i)
            if (plot_.dimensions[i].part && plot_.selection.levels[i] != std::vector{any_level} &&
                !(splits_by_service && i == plot_.dimensions.ofServices()))
                names_.error({},
                             fmt::format("this figure is of whole runs, and cannot be split by {}; "
                                         "show a metric, as bars for instance",
                                         plot_.dimensions[i].key));
    }

    void readBaseline() {
        if (!plot_.settings.has("relative_to"))
            return;
        plot_.baseline = names_.level({"relative_to"}, 0, plot_.settings.text("relative_to"));
        if (plot_.baseline && plot_.size(0) > 1)
            std::erase(plot_.selection.levels[0], *plot_.baseline);
    }

    void readLimit(const std::string& key, const Node& limit) {
        const Metric* metric = names_.metric({key, limit.key}, limit.key);
        if (!parseNumber(limit.value))
            names_.error({key, limit.key},
                         "a limit is a number, in the metric's own unit; give one");
        else if (metric)
            plot_.limits.push_back(
                {std::string(metric->name), *parseNumber(limit.value), key == "at_most"});
    }

    bool isFree(std::size_t dimension) const {
        return plot_.x != dimension && plot_.series != dimension &&
               std::ranges::count(plot_.facets, dimension) +
                       std::ranges::count(plot_.marks, dimension) ==
                   0;
    }

    /// The first free axis with several levels, a numeric one if that is asked for and there is
    /// one.
    std::optional<std::size_t> freeAxis(bool numeric) const {
        for (std::size_t i = 1; i < plot_.dimensions.size(); ++i)
            if (isFree(i) && plot_.size(i) > 1 && (!numeric || plot_.dimensions[i].is_numeric))
                return i;
        return numeric ? freeAxis(false) : std::nullopt;
    }

    void chooseX() {
        const bool wants_axis = plot_.draws(Plot::Marks::Lines) || plot_.draws(Plot::Marks::Cells);
        if (plot_.x || (!wants_axis && !plot_.draws(Plot::Marks::Bars)))
            return;
        if (plot_.shows(Plot::Data::Accounts) && plot_.size(0) > 1 && isFree(0)) {
            plot_.x = 0;
            return;
        }
        // Variants are left for the series, so that each has its colour in every figure.
        if (wants_axis || !plot_.series || plot_.size(0) <= 1 || !isFree(0))
            plot_.x = freeAxis(plot_.draws(Plot::Marks::Lines));
        if (!plot_.x && isFree(0))
            plot_.x = 0;
        if (plot_.draws(Plot::Marks::Cells) && !plot_.series)
            plot_.series = freeAxis(false);
    }

    /// Quantities share a panel if they share a unit, or have an axis each.
    void placeQuantities() {
        const std::size_t dimension = plot_.quantityDimension();
        if (plot_.size(dimension) < 2 || !isFree(dimension))
            return;
        const bool on_two_axes = plot_.quantities.back().on_y2;
        const std::string unit = splitTitle(plot_.quantities[0].title).second;
        const bool are_alike = std::ranges::all_of(plot_.quantities, [&](const Quantity& quantity) {
            return splitTitle(quantity.title).second == unit &&
                   quantity.measure() == plot_.quantities[0].measure() &&
                   (!unit.empty() || !quantity.metric);
        });
        const bool has_series =
            !plot_.draws(Plot::Marks::Cells) && !plot_.draws(Plot::Marks::Points);
        if (on_two_axes || (plot_.shows(Plot::Data::Timeline) && are_alike && plot_.series))
            plot_.marks.push_back(dimension);
        else if (!plot_.series && has_series &&
                 (are_alike || plot_.baseline || plot_.settings.flag("stacked")) &&
                 (!isFree(0) || plot_.size(0) <= 1 || plot_.shows(Plot::Data::Timeline)))
            plot_.series = dimension;
        else
            plot_.facets.insert(plot_.facets.begin(), dimension);
    }

    /// The variants are ranked, over the points of the axes that have no panels.
    void giveRolesOfRanks() {
        if (plot_.series || std::ranges::count(plot_.facets, 0) > 0)
            names_.error({}, "ranks are of the variants in one panel; remove series and facet");
        plot_.x = 0;
        if (plot_.size(plot_.quantityDimension()) > 1 && isFree(plot_.quantityDimension()))
            plot_.facets.insert(plot_.facets.begin(), plot_.quantityDimension());
        for (std::size_t i = 1; i < plot_.dimensions.size(); ++i)
            if (isFree(i) && plot_.size(i) > 1)
                plot_.marks.push_back(i);
    }

    void giveRoles() {
        if (plot_.draws(Plot::Marks::Ranks))
            return giveRolesOfRanks();
        chooseX();
        placeQuantities();
        const RunFigure* of_run = runFigure();
        // The colours of an account are its parts, and those of most runs' figures their own.
        const bool has_series = of_run ? of_run->overlays : !plot_.shows(Plot::Data::Accounts);
        if (!has_series && plot_.series)
            plot_.facets.push_back(*std::exchange(plot_.series, std::nullopt));
        for (std::size_t i = 0; i < plot_.dimensions.size(); ++i) {
            if (!isFree(i) || plot_.size(i) <= 1)
                continue;
            // Each level of a run's figure costs a replay, so only those in `where` are drawn.
            const bool is_wanted = !of_run || isNamedInWhere(i);
            const bool takes_series = plot_.draws(Plot::Marks::Points) ? i == 0 : has_series;
            const bool needs_panel =
                plot_.shows(Plot::Data::Timeline) && i == 0 && plot_.size(i) > 4;
            if (is_wanted && takes_series && !needs_panel && !plot_.series &&
                (plot_.size(i) <= most_series || i == 0))
                plot_.series = i;
            else if (plot_.draws(Plot::Marks::Points))
                plot_.marks.push_back(i);
            else if (is_wanted &&
                     plot_.selection.count(plot_.facets) * static_cast<double>(plot_.size(i)) <=
                         most_series)
                plot_.facets.push_back(i);
            else
                plot_.held.push_back(i);
        }
    }

    void checkSize() {
        std::vector<std::size_t> all = plot_.marks;
        all.insert(all.end(), plot_.facets.begin(), plot_.facets.end());
        for (const auto& dimension : {plot_.x, plot_.series})
            if (dimension)
                all.push_back(*dimension);
        const bool is_bars = plot_.draws(Plot::Marks::Bars);
        const std::size_t most = is_bars ? 600 : most_marks;
        if (plot_.selection.count(plot_.facets) > most_panels)
            names_.error({"facet"},
                         fmt::format("it is past the limit of {}; choose some with where",
                                     counted(most_panels, "panel")));
        else if (plot_.selection.count(all) > static_cast<double>(most))
            names_.error({}, fmt::format("it is past the limit of {}; choose some with where{}",
                                         counted(most, "mark"), is_bars ? ", or draw lines" : ""));
    }

    Plot& plot_;
    NameReader names_;
};

} // namespace

Plot readPlot(const Node& tree, const Path& path, Node settings, const Dimensions& dimensions,
              const Style& style, Reporter& reporter) {
    Plot plot{std::move(settings), dimensions, style};
    PlotReader(plot, NameReader(tree, dimensions, path, reporter)).read();
    return plot;
}

std::vector<Quantity> quantitiesFor(Plot::Data data, std::span<const Metric> recorded) {
    std::vector<Quantity> all;
    if (data == Plot::Data::Timeline) {
        for (const TimelineColumn& column : allTimelineColumns())
            all.push_back({std::string(column.name), column.title(), nullptr,
                           [&column](const Sample& at) { return column.of(at); }, column.help});
        all.push_back({"cloudlets", "Cloudlets", nullptr, presentCloudlets});
    } else {
        if (data == Plot::Data::Distribution)
            all.push_back({"response_s", "Response (s)"});
        for (const Metric& metric : allMetrics())
            all.push_back(quantityOf(metric, data));
        all.push_back(quantityOf(wallTime(), data));
    }
    for (const Metric& metric : recorded)
        all.push_back(quantityOf(metric, data));
    return all;
}

std::vector<std::string> quantityNames(FigureKind::Data data, std::span<const Metric> recorded) {
    std::vector<std::string> names;
    for (const Quantity& quantity : quantitiesFor(data, recorded))
        names.push_back(quantity.name);
    return names;
}

} // namespace lotka
