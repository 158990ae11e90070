#include "engine/io/report/report.hpp"

#include "engine/core/parallel.hpp"
#include "engine/figures/suggestions.hpp"
#include "engine/io/report/findings.hpp"
#include "engine/io/report/repetition.hpp"
#include "engine/scenario/file_names.hpp"
#include "engine/study/notes.hpp"

#include <fmt/format.h>

#include <numeric>

namespace lotka {
namespace {

constexpr std::size_t most_tabulated_cases = 120;

/// The table in parts that each fit the width and the height of a page.
std::vector<ReportTable> partsOf(const ReportTable& table) {
    constexpr std::size_t most_rows = 32;
    double room_pt = 72 * Report::width_in;
    for (std::size_t stub = 0; stub < table.stubs.size(); ++stub) {
        std::size_t letters = 8;
        for (const ReportTable::Row& row : table.rows)
            letters = std::max(letters, row.labels[stub].size());
        room_pt -= 4.6 * static_cast<double>(std::min<std::size_t>(letters, 20)) + 11;
    }
    std::vector<double> widths_pt = numberWidthsPt(table);
    for (double& width_pt : widths_pt)
        width_pt = std::max(1.1 * width_pt, 44.0) + 11;
    const double needed_pt = std::accumulate(widths_pt.begin(), widths_pt.end(), 0.0);
    const double even_pt = needed_pt / std::ceil(needed_pt / room_pt);
    std::vector<ReportTable> parts;
    for (std::size_t first = 0, end = 0; first < table.columns.size(); first = end) {
        for (double used_pt = 0; end < table.columns.size(); used_pt += widths_pt[end++])
            if (end > first && (used_pt + widths_pt[end] > room_pt || used_pt >= even_pt - 1))
                break;
        const auto cut = [&](const auto& all) {
            return std::vector(all.begin() + static_cast<std::ptrdiff_t>(first),
                               all.begin() + static_cast<std::ptrdiff_t>(end));
        };
        for (std::size_t row = 0; row < table.rows.size(); ++row) {
            if (row % most_rows == 0)
                parts.push_back({.name = table.name,
                                 .caption = parts.empty() ? table.caption : "",
                                 .stubs = table.stubs,
                                 .columns = cut(table.columns)});
            const ReportTable::Row& whole = table.rows[row];
            parts.back().rows.push_back({whole.keys, whole.labels, cut(whole.entries)});
        }
    }
    return parts;
}

class ReportMaker {
public:
    explicit ReportMaker(const ReportSources& sources) : sources_(sources) {}

    Report make() {
        report_.title = ran_.has("name") ? ran_.text("name") : "Simulation study";
        report_.description = trimmed(ran_.text("description"));
        report_.summary = "Simulated with " + repetition_.program();
        addSystem();
        if (data_)
            addResults();
        std::ranges::copy(sources_.others, std::back_inserter(report_.sections));
        addCaveats();
        addSection("How to repeat it") = repetition_.steps();
        numberCaptions();
        return std::move(report_);
    }

private:
    std::vector<Report::Block>& addSection(const char* title) {
        return report_.sections.emplace_back(Report::Section{title}).blocks;
    }

    void addSystem() {
        std::vector<Report::Block>& blocks = addSection("The system");
        if (data_) {
            Figure picture = reportFigure(Node::map({{"kind", Node::scalar("system")}}), sources_);
            if (picture.isEmpty())
                left_out_.push_back("The picture of the system is left out. " + picture.note);
            else
                blocks.emplace_back(std::move(picture));
        }
        blocks.emplace_back(setupOf(ran_, origin_, style_));
    }

    std::vector<const Metric*> judgedMetrics() const {
        std::vector<const Metric*> metrics = tabulatedMetrics(*data_);
        return metrics.empty() ? tellingMetrics(data_->analysis(), 6) : metrics;
    }

    void addResults() {
        const Design& design = data_->design();
        report_.summary += fmt::format(
            ": {}{}, {}", counted(design.variants.size(), "variant"),
            design.axes.empty() ? "" : " at " + counted(design.points(), "point") + " of a sweep",
            counted(data_->analysis().replications(), "replication"));
        if (data_->analysis().metrics().empty())
            return;
        std::vector<Report::Block>& blocks = addSection("Results");
        addTables(blocks);
        addFigures(blocks);
        if (auto verdicts = verdictsOf(*data_, judgedMetrics(), style_); !verdicts.empty())
            addSection("Verdicts") = std::move(verdicts);
    }

    void addTables(std::vector<Report::Block>& blocks) {
        std::vector<Node> declarations = sources_.tree["tables"].children;
        const bool are_declared = !declarations.empty();
        if (!are_declared && data_->design().cases() > most_tabulated_cases) {
            left_out_.push_back(fmt::format("No table lists the {} cases; summary.csv does.",
                                            data_->design().cases()));
        } else if (!are_declared) {
            Node names = Node::list();
            for (const Metric* metric : judgedMetrics())
                names.children.push_back(Node::scalar(std::string(metric->name)));
            declarations.push_back(Node::map({{"name", Node::scalar("main")}, {"metrics", names}}));
        }
        for (std::size_t i = 0; i < declarations.size(); ++i) {
            const ReportTable table = makeTable(declarations[i], sources_.tree, data_);
            if (table.rows.empty() && are_declared)
                noteMissing(Path{"tables"} + i, "table", table.note);
            std::ranges::move(partsOf(table), std::back_inserter(blocks));
        }
    }

    void addFigures(std::vector<Report::Block>& blocks) {
        const std::vector<Node>& declared = sources_.tree["figures"].children;
        const std::vector<Node> declarations = declared.empty() ? tellingFigures(*data_) : declared;
        std::vector<Figure> figures(declarations.size());
        // These have their places in other sections.
        const auto is_elsewhere = [&](const Node& figure) {
            return figure.text("kind") == "system" ||
                   (figure.text("kind") == "call-graph" && !figure.has("where")) ||
                   (figure.text("kind") == "tuning-front" && sources_.tuning);
        };
        parallelFor(figures.size(), coreCount(), [&](std::size_t i) {
            if (!is_elsewhere(declarations[i]))
                figures[i] = reportFigure(declarations[i], sources_);
        });
        for (std::size_t i = 0; i < figures.size(); ++i) {
            if (!figures[i].isEmpty())
                blocks.emplace_back(std::move(figures[i]));
            else if (!declared.empty() && !is_elsewhere(declared[i]))
                noteMissing(Path{"figures"} + i, "figure", figures[i].note);
        }
    }

    void noteMissing(const Path& path, const char* what, const std::string& note) {
        Reporter(sources_.tree, sources_.origin.file.string(), report_.missing).error(path, note);
        left_out_.push_back(fmt::format("The {} {} is left out. {}", what,
                                        inQuotes(sources_.tree.at(path).text("name")), note));
    }

    /// Messages name files by where they lay, which is no business of the reader's.
    std::string withoutFolders(std::string text) const {
        std::vector<std::string> names = filesNamedIn(ran_);
        names.push_back(origin_.file.filename().string());
        return lotka::withoutFolders(std::move(text), names, origin_.file.parent_path());
    }

    void addCaveats() {
        std::vector<std::string> caveats = data_ ? caveatsOf(*data_) : std::vector<std::string>();
        if (!repetition_.changedInput().empty())
            caveats.insert(caveats.begin(), "Since these results were made, " +
                                                repetition_.changedInput() +
                                                ". A new run on it gives other numbers.");
        std::ranges::copy(sources_.caveats, std::back_inserter(caveats));
        std::ranges::copy(left_out_, std::back_inserter(caveats));
        if (data_ && data_->analysis().replications() > 1)
            caveats.emplace_back("Intervals and tests cover the luck of the random draws. They do "
                                 "not cover errors in the model or in its settings.");
        if (caveats.empty())
            return;
        std::vector<Report::Block>& blocks = addSection("Caveats");
        for (const std::string& caveat : caveats)
            blocks.emplace_back(Report::Bullet{withoutFolders(caveat)});
    }

    void numberCaptions() {
        std::size_t figures = 0, tables = 0;
        // The table of settings, the first of all, and the caveats have this sentence.
        const std::string repeated = data_ ? " " + settingsNote(data_->analysis().settings()) : " ";
        const auto number = [&](std::string& caption, const char* what, std::size_t& count) {
            if (const std::size_t at = caption.find(repeated);
                tables > 0 && repeated.size() > 1 && at != std::string::npos)
                caption.erase(at, repeated.size());
            caption = caption.empty() ? fmt::format("{} {}, continued.", what, count)
                                      : fmt::format("{} {}. {}", what, ++count, caption);
        };
        for (Report::Section& section : report_.sections) {
            for (Report::Block& block : section.blocks) {
                if (auto* figure = std::get_if<Figure>(&block))
                    number(figure->caption, "Figure", figures);
                else if (auto* table = std::get_if<ReportTable>(&block))
                    number(table->caption, "Table", tables);
                else if (auto* rows = std::get_if<TextRows>(&block))
                    number(rows->caption, "Table", tables);
            }
        }
        report_.summary += ".";
    }

    const ReportSources& sources_;
    const StudyData* data_ = sources_.data;
    const Node& ran_ = data_ ? data_->tree() : sources_.tree;
    const Origin& origin_ = data_ ? data_->origin() : sources_.origin;
    Style style_{sources_.tree};
    Repetition repetition_{sources_};
    Report report_;
    std::vector<std::string> left_out_;
};

} // namespace

Figure reportFigure(Node declaration, const ReportSources& sources) {
    constexpr double single_plot_in = 4.6;
    Node tree = sources.tree;
    tree.set({"style", "page"}, {}); // A slide has larger type.
    if (!declaration.has("name"))
        declaration.set({"name"}, declaration["kind"]);
    declaration.set({"width"}, Node::scalar(Report::width_in));
    Figure figure = drawFigure(declaration, tree, sources.data,
                               {.stop = sources.stop, .tuning = sources.tuning});
    if (figure.panels.empty() && !figure.diagram && !figure.is_timed && figure.bars.size() <= 12 &&
        figure.boxes.size() <= 12 && figure.x.categories.size() <= 4)
        figure.paper.width_in = single_plot_in;
    return figure;
}

Report makeReport(const ReportSources& sources) {
    return ReportMaker(sources).make();
}

} // namespace lotka
