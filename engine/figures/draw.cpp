#include "engine/figures/draw.hpp"

#include "engine/core/settings/validate.hpp"
#include "engine/figures/draw_plot.hpp"
#include "engine/figures/grammar.hpp"
#include "engine/figures/lab_figures.hpp"
#include "engine/figures/panel_layout.hpp"
#include "engine/figures/run/catalogue.hpp"
#include "engine/figures/subject.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

Figure labPanel(const Node& settings, const std::stop_token& stop) {
    const LabView view = labView(withDefaults(labParameter().fields, settings["lab"]), {}, stop);
    const std::string& kind = settings.text("kind");
    return kind == "lv-series" ? view.series : kind == "lv-predictor" ? view.predictor : view.plane;
}

/// True if each source or category along x is in one variant alone, so that they can stand side by
/// side.
bool joinsVariants(const Plot& plot, const StudyData& data) {
    if (!plot.x || *plot.x >= plot.quantityDimension() || !plot.dimensions[*plot.x].part ||
        plot.dimensions[*plot.x].part->scope != MetricScope::Cloudlets || plot.baseline ||
        plot.size(0) < 2 || plot.settings.text("series") == "variant" ||
        plot.settings.text("facet") == "variant")
        return false;
    const CellReader reader(data.analysis(), plot.dimensions, plot.selection);
    return std::ranges::all_of(
        plot.selection.cells({*plot.x}, plot.selection.first()), [&](const CellIndex& item) {
            return std::ranges::count_if(
                       plot.selection.cells({0}, item), [&](const CellIndex& cell) {
                           return !reader.values(cell, metricNamed("arrived")).empty();
                       }) <= 1;
        });
}

/// Drops the sources and other parts that none of the chosen variants has.
void dropAbsentParts(Plot& plot, const StudyData& data) {
    const Design& design = data.design();
    for (std::size_t i = 0; i < plot.dimensions.size(); ++i) {
        const Dimension& dimension = plot.dimensions[i];
        const auto is_absent = [&](std::size_t level) {
            for (const std::size_t variant : plot.selection.levels[0])
                for (std::size_t point = 0; point < design.points(); ++point)
                    for (const Run* run : data.analysis().runsOf(design.caseOf(variant, point)))
                        if (std::ranges::count(run->results.*dimension.part->items,
                                               dimension.levels[level], &NamedMetrics::name) > 0)
                            return false;
            return true;
        };
        if (dimension.part)
            std::erase_if(plot.selection.levels[i], [&](std::size_t level) {
                return level != any_level && is_absent(level);
            });
    }
}

class Drawer {
public:
    Drawer(const Node& declaration, const Node& tree, const StudyData* data, const Drawing& drawing)
        : tree_(Node::map(
              {{"figure", declaration},
               {"variants", tree["variants"]},
               {"replications",
                Node::scalar(data ? static_cast<double>(data->design().replications) : 1)}})),
          style_(Style(tree).with(declaration["labels"])), data_(data), drawing_(drawing) {}

    /// Throws InputError.
    void draw(Figure& figure) {
        settings_ = validateAt(figureParameter(), tree_, {"figure"}, reporter_);
        requireSound();
        const bool is_lettered = settings_.has("panels");
        const std::vector<Node> declared =
            is_lettered ? settings_["panels"].children : std::vector{settings_};
        std::vector<std::optional<Plot>> plots;
        double count = 0;
        for (const Node& panel : declared) {
            plots.push_back(read(panel));
            count += plots.back() ? plots.back()->selection.count(plots.back()->facets) : 1;
        }
        arrange(figure, static_cast<std::size_t>(count), std::ranges::any_of(plots, splitsGroups),
                std::ranges::all_of(plots, showsTime));

        std::vector<std::string> subjects;
        for (std::size_t i = 0; i < declared.size(); ++i) {
            const std::size_t first = figure.panels.size();
            const std::string letter(is_lettered ? 1 : 0, static_cast<char>('a' + i % 26));
            if (plots[i])
                addPanels(*plots[i], static_cast<int>(i + 1), figure);
            else
                figure.panels.push_back(panelWithoutRuns(declared[i], figure));
            const std::string subject =
                plots[i] ? subjectOf(*plots[i]) : std::exchange(figure.panels.back().title, "");
            subjects.push_back(is_lettered ? fmt::format("({}) {}.", letter, subject)
                                           : subject + ".");
            const std::span<Figure> added = std::span(figure.panels).subspan(first);
            applyAxes(declared[i], style_, added, figure.caption);
            for (Figure& panel : added)
                finishPanel(panel, declared[i], letter, figure);
        }
        finish(figure, joined(subjects, " "));
    }

private:
    void requireSound() const {
        if (hasErrors(problems_))
            throw InputError(problems_);
    }

    static bool splitsGroups(const std::optional<Plot>& plot) {
        return plot && plot->splits_groups;
    }

    static bool showsTime(const std::optional<Plot>& plot) {
        return plot &&
               (plot->shows(Plot::Data::Timeline) ||
                (plot->shows(Plot::Data::Run) && findRunFigure(plot->kind().name)->overlays &&
                 std::ranges::count(plot->facets, 0) > 0));
    }

    Figure panelWithoutRuns(const Node& declared, Figure& figure) const {
        if (figureKind(declared.text("kind")).data == FigureKind::Data::Lab)
            return labPanel(declared, drawing_.stop);
        if (!drawing_.tuning)
            throw InputError({}, "there is no tuning; run one, or open the folder of one");
        Figure panel = drawing_.tuning(style_);
        addSentence(figure.caption, panel.caption);
        figure.keys.merge(panel.keys);
        return panel;
    }

    /// Nothing for a figure that is not drawn from the study's runs.
    std::optional<Plot> read(const Node& panel) {
        if (!panel.has("kind"))
            throw InputError({}, "choose a kind of figure, or add panels");
        if (!figureKind(panel.text("kind")).hasRuns())
            return std::nullopt;
        if (!data_)
            throw InputError({}, "there are no results yet; press Run all");
        const auto readWith = [&](const Dimensions& dimensions, const Node& settings) {
            Plot plot = readPlot(tree_, {"figure"}, settings, dimensions, style_, reporter_);
            requireSound();
            return plot;
        };
        Plot plot = readWith(data_->dimensions(), panel);
        if (panel.has("relative_to") && !plot.baseline)
            throw InputError({}, "the variant that it is relative to is not enabled");
        dropAbsentParts(plot, *data_);
        for (std::size_t i = 0; i < plot.dimensions.size(); ++i)
            if (plot.size(i) == 0)
                throw InputError({}, "the results have no " + plot.dimensions[i].name + " to show");
        if (joinsVariants(plot, *data_)) {
            if (plot.series == 0)
                plot.series.reset();
            std::erase(plot.facets, 0);
            std::erase(plot.held, 0);
            plot.joins_variants = true;
        } else if (needsPanelEach(plot, *data_)) {
            plot.facets.push_back(*std::exchange(plot.x, std::nullopt));
            plot.splits_groups = true;
        } else if (needsPanelForEachCurve(plot, *data_, drawing_.stop)) {
            plot.facets.push_back(*std::exchange(plot.series, std::nullopt));
        }
        return plot;
    }

    /// Chooses the paper, the columns, and a height that suits the rows.
    void arrange(Figure& figure, std::size_t count, bool are_slim, bool share_time) {
        Paper& paper = figure.paper;
        const auto gridOn = [&](const std::string& width) {
            paper = style_.paperFor(width);
            return PanelGrid{count,
                             drawing_.room ? drawing_.room->x * 9.5
                                           : paper.width_in * 72 * 8 / paper.text_pt,
                             are_slim, share_time && !drawing_.room};
        };
        const std::string& kind = settings_.text("kind");
        PanelGrid grid = gridOn(settings_.has("width") ? settings_.text("width") : drawing_.width);
        if (!settings_.has("width") &&
            (kind == "system" || kind == "call-graph" ||
             (drawing_.width.empty() && !settings_.has("columns") && grid.isCramped())))
            grid = gridOn("two-columns");
        figure.columns = std::min(count, static_cast<std::size_t>(settings_.numberOr(
                                             "columns", static_cast<double>(grid.columns()))));
        width_pt_ = grid.width_pt / static_cast<double>(figure.columns);
        const double scale = paper.text_pt / 8;
        const double rows =
            std::ceil(static_cast<double>(count) / static_cast<double>(figure.columns));
        const double each_in =
            (figure.columns == 1 && count > 2
                 ? 0.85
                 : std::clamp(width_pt_ / 72 * 0.62, rows == 1 ? 1.45 : 1.15, 1.9)) *
            scale;
        paper.height_in =
            settings_.numberOr("height_in", count == 1 ? paper.height_in
                                                       : std::min(0.4 * scale + rows * each_in,
                                                                  scale > 1 ? 5.6 : 8.5));
    }

    void addPanels(const Plot& plot, int group, Figure& figure) {
        PanelMaker maker(plot, *data_, figure, width_pt_, drawing_.stop);
        std::ranges::move(drawPlot(maker, group), std::back_inserter(figure.panels));
        addSentence(short_notes_, maker.shortNote());
    }

    static void finishPanel(Figure& panel, const Node& declared, const std::string& letter,
                            Figure& figure) {
        std::vector<std::string> hidden;
        for (const Node& name : declared["hide"].children)
            hidden.push_back(name.value);
        panel.keys = figure.keys;
        hideSeries(panel, hidden);
        if (!panel.isEmpty())
            addSentence(figure.caption, std::exchange(panel.note, ""));
        if (letter.empty())
            return;
        const auto join = [](const std::string& first, const char* separator,
                             const std::string& second) {
            return first + (first.empty() || second.empty() ? "" : separator) + second;
        };
        panel.title =
            join("(" + letter + ")", " ", join(declared.text("title"), ": ", panel.title));
        panel.panel_key = join(letter, ": ", panel.panel_key);
    }

    void finish(Figure& figure, const std::string& subject) const {
        figure.caption =
            trimmed(settings_.has("caption") ? settings_.text("caption") + " " + short_notes_
                                             : subject + " " + figure.caption);
        const std::string why_empty = figure.isEmpty() ? figure.panels.at(0).note : "";
        if (figure.panels.size() == 1 && figure.panels[0].title.empty()) {
            Figure only = std::move(figure.panels[0]);
            only.caption = figure.caption;
            only.paper = figure.paper;
            only.keys = figure.keys;
            figure = std::move(only);
        }
        figure.title = settings_.text("title");
        figure.note = figure.isEmpty() ? why_empty : settings_.text("note");
        figure.paper.titled = true;
    }

    Node tree_;
    Style style_;
    const StudyData* data_;
    const Drawing& drawing_;
    Problems problems_;
    Reporter reporter_{tree_, "", problems_};
    Node settings_;
    double width_pt_ = 0;     ///< Of a panel.
    std::string short_notes_; ///< On short cases. They follow even the user's own caption.
};

} // namespace

Figure drawFigure(const Node& declaration, const Node& tree, const StudyData* data,
                  const Drawing& drawing) {
    Figure figure;
    try {
        Drawer(declaration, tree, data, drawing).draw(figure);
    } catch (const InputError& error) {
        const Problem& problem =
            *std::ranges::find(error.problems(), Severity::Error, &Problem::severity);
        const std::size_t prefix =
            problem.path.empty() ? 0 : problem.message.find_first_of(".:") + 1;
        figure = {.note = "Not drawn: " +
                          std::string(trimmed(std::string_view(problem.message).substr(prefix)))};
        figure.note += figure.note.ends_with('?') ? "" : ".";
    }
    figure.name = declaration.text("name");
    figure.declaration = declaration;
    return figure;
}

} // namespace lotka
