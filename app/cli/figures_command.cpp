#include "app/cli/figures_command.hpp"

#include "app/cli/terminal.hpp"
#include "engine/figures/draw.hpp"
#include "engine/io/results/folder_writer.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/io/results/results_folder.hpp"
#include "engine/io/scenario_file.hpp"
#include "engine/io/summary/summary.hpp"
#include "engine/study/notes.hpp"
#include "engine/tune/sensitivity/folder.hpp"
#include "engine/tune/sensitivity/report.hpp"
#include "widgets/figure/export.hpp"

#include <fmt/format.h>

namespace lotka::cli {
namespace fs = std::filesystem;
namespace {

/// `ran` is the scenario that gave the results. A folder's sensitivity study adds its own figures.
int paintReport(Report report, const Node& ran, const Node& tree, const Origin& origin,
                const fs::path& out, const FiguresArguments& arguments,
                const std::function<void()>& start_qt) {
    const std::string& format = arguments.report.format;
    if (const fs::path from = fs::is_directory(arguments.source) ? arguments.source : out;
        sensitivity::holdsSurvey(from)) {
        const sensitivity::Survey survey = sensitivity::readSurvey(from);
        for (Figure& figure : sensitivity::figuresOf(survey))
            addFigure(report, std::move(figure), survey.plan.tree, arguments.report);
    }
    const std::unique_ptr<OutputFolder> folder = openOutput(out, tree, origin.file.parent_path());
    beginWriting(report, ran, format, *folder);
    start_qt();
    for (const Figure& figure : report.figures) {
        folder->write(figure.name + "." + format, Output::Figures, Print(figure).bytes(format));
        folder->finish(figure.name + "." + format);
    }
    if (const std::vector<std::string> removed = folder->commit({Output::Figures});
        !removed.empty())
        fmt::print("Removed what the figures and tables no longer include: {}.\n",
                   firstOf(removed, 6));
    printProblems(report.missing);
    fmt::print("Wrote {}{} to {}. figures.tex suggests captions, with the caveats.\n",
               counted(report.figures.size(), "figure"),
               report.tables > 0 ? " and " + counted(report.tables, "table") : "", out.string());
    return report.missing.empty() ? exit_done : exit_bad_input;
}

int fromStored(const FiguresArguments& arguments, const std::function<void()>& start_qt) {
    const fs::path out = arguments.out.empty() ? arguments.source : arguments.out;
    if (sensitivity::holdsSurvey(arguments.source) && !fs::exists(arguments.source / manifest_name))
        return paintReport({}, {}, {}, {}, out, arguments, start_qt);
    SavedResults saved = readResults(arguments.source);
    if (saved.manifest["manifest"].has("shard"))
        throw InputError({arguments.source.string()},
                         "this is one shard; join the shards with lotka-cli merge first");
    if (!arguments.out.empty() && !arguments.reuse.replace)
        requireNoOtherResults(arguments.out, saved.manifest);
    const Origin of_results = originOf(arguments.source / manifest_name);
    Origin origin = of_results;
    if (!arguments.from.empty())
        origin.file = arguments.from;
    Problems problems;
    const Node tree = loadTree(origin, arguments.edits, problems);
    if (const std::string change = changeSince(saved.manifest, tree, origin); !change.empty())
        problems.push_back(
            warningAbout(origin.file.string(), "since these results were made, " + change +
                                                   "; the figures show the stored results"));
    if (saved.results.stopped)
        problems.push_back(warningAbout(arguments.source.string(),
                                        fmt::format("this study was stopped, with {} of {}",
                                                    saved.results.runs.size(),
                                                    counted(saved.results.design.runs(), "run"))));
    const StudyData data(std::move(saved.manifest), of_results, std::move(saved.results));
    std::ranges::copy(checkPresentation(tree, origin.file.string(), data.dimensions()),
                      std::back_inserter(problems));
    if (hasErrors(problems))
        throw InputError(problems);
    printProblems(problems);
    return paintReport(makeReport(data, tree, origin, arguments.report), data.tree(), tree, origin,
                       out, arguments, start_qt);
}

} // namespace

int writeFigures(const FiguresArguments& arguments, const std::function<void()>& start_qt) {
    if (fs::is_directory(arguments.source))
        return fromStored(arguments, start_qt);
    if (!arguments.from.empty())
        throw InputError({arguments.source.string()},
                         "--from draws on stored results; name their folder here");
    if (arguments.out.empty())
        throw InputError({}, "a scenario's results need a folder; add --out DIR");
    Study study = loadStudy(arguments.source, arguments.edits, {arguments.jobs, true});
    printProblems(study.warnings);
    openOutput(arguments.out, study.tree, arguments.source.parent_path())
        ->claim(declaredFiles(study.tree, arguments.report.format));
    auto [results, resumed, written, replaced] =
        runInTerminal(study, {arguments.jobs}, arguments.out, arguments.reuse);
    fmt::print("{}", summaryText(results));
    fmt::print("\n");
    const int status = reportOutcome(results);
    if (results.stopped || !written)
        return status;
    const StudyData data(std::move(study), std::move(results));
    const int painted =
        paintReport(makeReport(data, data.tree(), data.origin(), arguments.report), data.tree(),
                    data.tree(), data.origin(), arguments.out, arguments, start_qt);
    return status != exit_done ? status : painted;
}

} // namespace lotka::cli
