#include "app/cli/figures_command.hpp"

#include "app/cli/given_study.hpp"
#include "app/cli/terminal.hpp"
#include "engine/figures/draw.hpp"
#include "engine/io/results/folder_writer.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/io/results/results_folder.hpp"
#include "engine/io/scenario_file.hpp"
#include "engine/io/summary/summary.hpp"
#include "engine/study/notes.hpp"
#include "engine/tune/presentation.hpp"
#include "engine/tune/sensitivity/report.hpp"
#include "widgets/figure/report_print.hpp"

#include <fmt/format.h>

namespace lotka::cli {
namespace fs = std::filesystem;
namespace {

/// What figures are drawn from.
struct Material {
    Node tree; ///< The scenario that declares the figures.
    Origin origin;
    std::unique_ptr<const StudyData> data; ///< Null if there is only side work.
    tune::SideWork side_work;
    int status = exit_done; ///< Of the runs.
};

int paintFigures(const Material& material, const fs::path& out, PaperOptions options,
                 const std::function<void()>& start_qt) {
    const auto& [tree, origin, data, side_work, status] = material;
    options.tuning = side_work.front();
    PaperFiles files = data ? makePaperFiles(*data, tree, origin, options) : PaperFiles();
    const auto is_front = [](const Figure& figure) {
        return figure.name == "tuning-front" || figure.declaration.text("kind") == "tuning-front";
    };
    if (options.tuning && std::ranges::none_of(files.figures, is_front)) {
        const Node name = Node::scalar("tuning-front");
        Figure front = drawFigure(
            Node::map({{"name", name}, {"kind", name}}), tree, nullptr,
            {.width = options.two_columns ? "two-columns" : "", .tuning = options.tuning});
        if (!front.isEmpty())
            addFigure(files, std::move(front), tree, options);
    }
    if (side_work.survey)
        for (Figure& figure : sensitivity::figuresOf(*side_work.survey))
            addFigure(files, std::move(figure), side_work.survey->plan.tree, options);
    const std::unique_ptr<OutputFolder> folder = openOutput(out, tree, origin.file.parent_path());
    beginWriting(files, data ? data->tree() : Node(), options.format, *folder);
    start_qt();
    for (const Figure& figure : files.figures) {
        const std::string name = figure.name + "." + options.format;
        folder->write(name, Output::Figures, Print(figure).bytes(options.format));
        folder->finish(name);
    }
    if (const std::vector<std::string> removed = folder->commit({Output::Figures});
        !removed.empty())
        fmt::print("Removed what the figures and tables no longer include: {}.\n",
                   firstOf(removed, 6));
    printProblems(files.missing);
    fmt::print("Wrote {}{} to {}. figures.tex suggests captions, with the caveats.\n",
               counted(files.figures.size(), "figure"),
               files.tables > 0 ? " and " + counted(files.tables, "table") : "", out.string());
    return files.missing.empty() ? exit_done : exit_bad_input;
}

int paintReport(const Material& material, const fs::path& out, bool is_grey,
                const std::function<void()>& start_qt) {
    ReportSources sources{material.tree, material.origin, material.data.get()};
    if (is_grey)
        sources.tree.set({"style", "grey"}, Node::scalar("true"));
    material.side_work.addTo(sources);
    Report report = makeReport(sources);
    start_qt();
    const ReportPrint print(std::move(report));
    print.write(out);
    printProblems(print.report().missing);
    fmt::print("Wrote {}.\n", out.string());
    return print.report().missing.empty() ? exit_done : exit_bad_input;
}

Material fromStored(const GivenStudy& given, const FiguresArguments& arguments) {
    Material material{.origin = originOf(scenarioOfFolder(given.results)),
                      .side_work = tune::sideWorkIn(given.results)};
    const Origin of_results = material.origin;
    Origin& origin = material.origin;
    origin.file = arguments.from.empty() ? given.scenario : arguments.from;
    Problems problems;
    material.tree = loadTree(origin, arguments.edits, problems);
    if (given.hasRuns()) {
        SavedResults saved = readResults(given.results);
        if (saved.manifest["manifest"].has("shard"))
            throw InputError({arguments.source.string()},
                             "this is one shard; join the shards with lotka-cli merge first");
        if (!arguments.out.empty() && !arguments.is_report && !arguments.reuse.replace)
            requireNoOtherResults(arguments.out, saved.manifest);
        if (const std::string change = changeSince(saved.manifest, material.tree, origin);
            !change.empty())
            problems.push_back(
                warningAbout(origin.file.string(), "since these results were made, " + change +
                                                       "; the figures show the stored results"));
        if (saved.results.stopped)
            problems.push_back(warningAbout(
                arguments.source.string(),
                fmt::format("this study was stopped, with {} of {}", saved.results.runs.size(),
                            counted(saved.results.design.runs(), "run"))));
        material.data = std::make_unique<const StudyData>(std::move(saved.manifest), of_results,
                                                          std::move(saved.results));
        std::ranges::copy(
            checkPresentation(material.tree, origin.file.string(), material.data->dimensions()),
            std::back_inserter(problems));
    }
    if (hasErrors(problems))
        throw InputError(problems);
    printProblems(problems);
    return material;
}

/// It has no data if the runs were stopped, or their results were not written.
Material fromRuns(const GivenStudy& given, const FiguresArguments& arguments) {
    if (!arguments.from.empty())
        throw InputError({arguments.source.string()},
                         "--from draws on stored results; name their folder here");
    Study study = loadStudy(given.scenario, arguments.edits, {arguments.jobs, true});
    printProblems(study.warnings);
    const fs::path folder = arguments.is_report ? fs::path() : arguments.out;
    Material material{study.tree, study.origin};
    // tuned.yaml lies in the folder of its tuning.
    const fs::path beside = given.scenario.filename() == "tuned.yaml"
                                ? fs::absolute(given.scenario).parent_path()
                                : folder;
    if (!given.results.empty() || !beside.empty())
        material.side_work = tune::sideWorkIn(given.results.empty() ? beside : given.results);
    if (!folder.empty())
        openOutput(folder, study.tree, given.scenario.parent_path())
            ->claim(declaredFiles(study.tree, arguments.paper.format));
    auto [results, resumed, written, replaced] =
        runInTerminal(study, {arguments.jobs}, folder, arguments.reuse);
    fmt::print("{}\n", summaryText(results));
    material.status = reportOutcome(results);
    if (!results.stopped && written)
        material.data = std::make_unique<const StudyData>(std::move(study), std::move(results));
    return material;
}

} // namespace

int writeFigures(const FiguresArguments& arguments, const std::function<void()>& start_qt) {
    if (arguments.is_report)
        ReportPrint::requireFormat(arguments.out);
    const bool is_folder = fs::is_directory(arguments.source);
    if (arguments.out.empty() && !is_folder)
        throw InputError({}, "a scenario's results need a folder; add --out DIR");
    const GivenStudy given(arguments.source, arguments.is_report ? fs::path() : arguments.out);
    const bool is_stored = given.hasRuns() || !given.hasOwnScenario();
    const Material material = is_stored ? fromStored(given, arguments) : fromRuns(given, arguments);
    if (!is_stored && !material.data)
        return material.status;
    const int painted =
        arguments.is_report
            ? paintReport(material, arguments.out, arguments.paper.grey, start_qt)
            : paintFigures(material, arguments.out.empty() ? arguments.source : arguments.out,
                           arguments.paper, start_qt);
    return material.status != exit_done ? material.status : painted;
}

} // namespace lotka::cli
