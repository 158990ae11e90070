#include "engine/io/report/report.hpp"

#include "engine/core/parallel.hpp"
#include "engine/figures/suggestions.hpp"
#include "engine/io/report/findings.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/io/version.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/scenario/edits.hpp"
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
        report_.summary = "Simulated with " + program();
        addSystem();
        if (data_)
            addResults();
        std::ranges::copy(sources_.others, std::back_inserter(report_.sections));
        addCaveats();
        addRepetition();
        numberCaptions();
        return std::move(report_);
    }

private:
    std::string program() const {
        if (data_ ? data_->study() != nullptr : sources_.work.has("tune") && !ran_.has("manifest"))
            return fmt::format("Lotka {}", programVersion());
        return ran_["manifest"].has("lotka") ? "Lotka " + ran_["manifest"].text("lotka") : "Lotka";
    }

    /// Says which input of stored results is no longer as it was. Those that are gone are not
    /// judged.
    std::string findChangedInput() const {
        if ((data_ && data_->study()) || ran_["manifest"]["inputs"].children.empty())
            return {};
        try {
            return changeSince(
                ran_, prepareStudy(ran_, origin_.forWorker(sources_.stop), {coreCount(), true}));
        } catch (const InputError&) {
            return {};
        }
    }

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
        if (!changed_input_.empty())
            caveats.insert(caveats.begin(), "Since these results were made, " + changed_input_ +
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

    /// Drops each setting under `path` that has its default, as a manifest writes them all out.
    void dropDefaultsAt(Node& scenario, const Path& path) const {
        const Node& node = ran_.at(path);
        for (std::size_t i = 0; i < node.children.size(); ++i) {
            const Node& child = node.children[i];
            const Path inner = node.isMap() ? path + child.key : path + i;
            const std::optional<Parameter> declared = parameterAt(ran_, inner, origin_);
            const Node& value =
                child.children.size() == 1 && child.has("kind") ? child["kind"] : child;
            if (declared && node.isMap() && value.isScalar() &&
                value.value == declared->fallback.value)
                scenario.set(inner, {});
            else if (declared)
                dropDefaultsAt(scenario, inner);
        }
    }

    /// A variant that changes a kind takes over what is stated, so some may have to stay.
    void dropDefaults(Node& scenario) const {
        constexpr std::size_t most_bytes = 30'000; // A longer scenario is not printed anyway.
        if (writeYaml(scenario).size() > most_bytes)
            return;
        Node shorter = ran_;
        dropDefaultsAt(shorter, {});
        for (const Node whole = scenario; const Node& section : whole.children) {
            Node tried = scenario;
            tried.set({section.key}, shorter[section.key]);
            if (!isPresentation({section.key}) && changeSince(ran_, tried, origin_).empty())
                scenario = std::move(tried);
        }
    }

    void addRepetition() {
        constexpr std::ptrdiff_t most_lines = 150;
        const Node record =
            (data_ && data_->study()
                 ? manifestOf(*data_->study(), origin_.file.parent_path(), {}, false)
                 : ran_)["manifest"];
        Node scenario = simulatedPart(ran_);
        for (const char* key : {"tune", "sensitivity"})
            scenario.set({key}, sources_.work[key]);
        for (const char* key : {"manifest", "description"})
            scenario.set({key}, {});
        if (ran_.has("manifest"))
            dropDefaults(scenario);
        const std::vector<std::string> files = filesNamedIn(scenario);
        const auto shortened = [&](const std::string& name) { return shortestName(name, files); };
        renameFiles(scenario, shortened);
        const std::string text = writeYaml(scenario);
        const bool is_listed = std::ranges::count(text, '\n') <= most_lines;
        std::vector<Report::Block>& blocks = addSection("How to repeat it");
        std::string commands = data_ ? "lotka-cli run study.yaml --out results\n" : "";
        for (const char* work : {"tune", "sensitivity"})
            if (scenario.has(work))
                commands += fmt::format("lotka-cli {} study.yaml --out results\n", work);
        std::string steps = is_listed
                                ? "Save the scenario below as study.yaml."
                                : "The scenario is too long to print; ask for it as study.yaml.";
        if (!files.empty())
            addSentence(steps,
                        changed_input_.empty()
                            ? "Put its input files beside it."
                            : "Put beside it the input files as they were, with the hashes below.");
        addSentence(steps, commands.empty()
                               ? "It has the tuned settings. The search for them was not recorded."
                               : "With " + program() + ", this gives the same numbers:");
        blocks.emplace_back(Report::Paragraph{std::move(steps)});
        if (!commands.empty())
            blocks.emplace_back(Report::Listing{commands});
        if (record.has("python"))
            blocks.emplace_back(Report::Paragraph{
                "Its policies in Python need their own code, or the folder of these results."});
        TextRows inputs{.caption = "Input files, each with a hash of its content. A run's "
                                   "manifest.yaml lists the same."};
        for (const Node& input : record["inputs"].children)
            inputs.rows.push_back({shortened(input.text("file")), input.text("hash")});
        if (!inputs.rows.empty())
            blocks.emplace_back(std::move(inputs));
        if (is_listed)
            blocks.emplace_back(Report::Listing{text});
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
    std::string changed_input_ = findChangedInput();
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
