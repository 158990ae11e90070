#include "app/cli/tune.hpp"

#include "app/cli/terminal.hpp"
#include "engine/tune/report.hpp"
#include "engine/tune/tuning_folder.hpp"

#include <fmt/format.h>

namespace lotka::cli {
namespace {

tune::Plan soundPlanOf(const Study& study, Problems& warnings) {
    tune::Plan plan = tune::planOf(study.tree, study.origin, warnings);
    if (hasErrors(warnings))
        throw InputError(warnings);
    printProblems(warnings);
    return plan;
}

} // namespace

std::size_t checkTune(const Study& study) {
    Problems warnings;
    if (study.tree.has("tune"))
        soundPlanOf(study, warnings);
    return warnings.size();
}

int tuneInTerminal(const Study& study, const std::filesystem::path& folder, std::size_t jobs,
                   Reuse reuse) {
    Problems warnings;
    const tune::Plan plan = soundPlanOf(study, warnings);
    if (!study.design.axes.empty())
        fmt::print(stderr, "The sweep is left aside: each variant is tuned as it is without it.\n");
    tune::FolderTuning outcome;
    interruptibly([&](const std::stop_token& stop, const auto& show) {
        const auto progress = [&](std::size_t variant, const Progress& so_far) {
            show("tuning " + plan.variants[variant].name + ": " + so_far.text());
        };
        const tune::Options options{jobs, stop, progress};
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

} // namespace lotka::cli
