#include "app/cli/tune.hpp"

#include "app/cli/terminal.hpp"
#include "engine/tune/report.hpp"
#include "engine/tune/sensitivity/folder.hpp"
#include "engine/tune/sensitivity/report.hpp"
#include "engine/tune/tuning_folder.hpp"

#include <fmt/format.h>

namespace lotka::cli {
namespace {

/// Prints the plan's warnings, and adds their number to `warned`.
template <class Plan>
Plan soundPlan(Plan (*planOf)(const Node&, const Origin&, Problems&), const Study& study,
               std::size_t* warned = nullptr) {
    Problems problems;
    Plan plan = planOf(study.tree, study.origin, problems);
    if (hasErrors(problems))
        throw InputError(problems);
    printProblems(problems);
    if (warned)
        *warned += problems.size();
    return plan;
}

} // namespace

std::size_t checkPlans(const Study& study) {
    std::size_t warnings = 0;
    if (study.tree.has("tune"))
        soundPlan(tune::planOf, study, &warnings);
    if (study.tree.has("sensitivity"))
        sensitivity::requireSoundEnds(soundPlan(sensitivity::planOf, study, &warnings));
    return warnings;
}

int tuneInTerminal(const Study& study, const std::filesystem::path& folder, std::size_t jobs,
                   Reuse reuse) {
    const tune::Plan plan = soundPlan(tune::planOf, study);
    if (!study.design.axes.empty())
        fmt::print(stderr, "The sweep is left aside: each variant is tuned as it is without it.\n");
    tune::FolderTuning outcome;
    interruptibly([&](const std::stop_token& stop, const auto& show) {
        const auto progress = [&](std::size_t variant, const Progress& so_far) {
            show("tuning " + plan.variants[variant].name + ": " + so_far.text());
        };
        const tune::Options options{{jobs, stop, progress}};
        outcome = folder.empty() ? tune::FolderTuning{tune::tuneAll(plan, options)}
                                 : tune::tuneToFolder(study, plan, options, folder, reuse);
    });
    if (reuse.resume)
        printNote(outcome.tuning ? fmt::format("Resumed with {} already finished.",
                                               counted(outcome.resumed, "run"))
                                 : "This tuning is already finished.");
    printNote(outcome.replaced);
    if (outcome.tuning)
        fmt::print("{}Figures are means with 95% intervals; a value without one did not vary.\n",
                   tune::tuningText(*outcome.tuning));
    if (!folder.empty())
        fmt::print("The scenario with these settings is {}.\n",
                   (folder / outcome.scenario).string());
    if (!outcome.tuning || !outcome.tuning->stopped)
        return exit_done;
    printNote("Stopped. Variants that were not reached keep their settings.");
    if (!folder.empty())
        printNote("To go on from here, run it again with --resume.");
    return exit_failed;
}

int surveyInTerminal(const Study& study, const std::filesystem::path& folder, std::size_t jobs,
                     Reuse reuse) {
    const sensitivity::Plan plan = soundPlan(sensitivity::planOf, study);
    if (!study.design.axes.empty())
        printNote("The sweep is left aside: each variant runs as it is without it.");
    sensitivity::FolderSurvey outcome;
    interruptibly([&](const std::stop_token& stop, const auto& show) {
        const auto progress = [&](std::size_t /*variant*/, const Progress& so_far) {
            show(so_far.text());
        };
        outcome = sensitivity::surveyToFolder(study, plan, {jobs, stop, progress}, folder, reuse);
    });
    if (reuse.resume)
        printNote(
            fmt::format("Resumed with {} already finished.", counted(outcome.resumed, "run")));
    printNote(outcome.replaced);
    fmt::print("{}", sensitivity::reportOf(outcome.survey));
    if (folder.empty())
        return outcome.survey.stopped ? exit_failed : exit_done;
    if (outcome.survey.stopped) {
        printNote("To go on from here, run it again with --resume.");
        return exit_failed;
    }
    fmt::print("\nThe tables are in {0}, and `lotka figures {0}` draws them.\n", folder.string());
    return exit_done;
}

} // namespace lotka::cli
