#include "app/cli/terminal.hpp"

#include "engine/core/files/system.hpp"

#include <fmt/format.h>

#include <set>

namespace lotka::cli {

void printProblems(const Problems& problems) {
    static_cast<void>(std::fflush(stdout)); // Both may go to one pipe.
    for (const Problem& problem : problems)
        fmt::print(stderr, "{}\n", describe(problem));
}

void interruptibly(
    const std::function<void(const std::stop_token&,
                             const std::function<void(const std::string&)>&)>& work) {
    const std::stop_source stop;
    const os::Hold watch = os::stopOnSignal(stop);
    const bool is_terminal = os::errorsGoToATerminal();
    const auto show = [&](const std::string& line) {
        if (is_terminal) // Not fmt::print, which throws once the terminal has hung up.
            std::fputs(("\r" + line + "\x1b[K").c_str(), stderr);
    };
    work(stop.get_token(), show);
    show("");
}

FolderOutcome runInTerminal(const Study& study, StudyOptions options,
                            const std::filesystem::path& folder, Reuse reuse) {
    FolderOutcome outcome;
    interruptibly([&](const std::stop_token& stop, const auto& show) {
        options.stop = stop;
        options.progress = [&](const Progress& progress) { show(progress.text()); };
        outcome = folder.empty() ? FolderOutcome{runStudy(study, options)}
                                 : runToFolder(study, options, folder, reuse);
    });
    if (reuse.resume)
        fmt::print(stderr, "Resumed with {} already finished.\n", counted(outcome.resumed, "run"));
    if (!outcome.written)
        fmt::print(stderr, "The results in {} are more complete, so they stay.\n", folder.string());
    if (outcome.results.stopped && !folder.empty())
        printNote("To go on from here, run it again with --resume.");
    else if (!outcome.written)
        printNote("Mend the runs that failed, or write these results all the same by adding "
                  "--resume --replace.");
    printNote(outcome.replaced);
    return outcome;
}

void printNote(const std::string& note) {
    if (!note.empty())
        fmt::print(stderr, "{}\n", note);
}

int reportOutcome(const StudyResults& results) {
    constexpr std::size_t most_listed = 5;
    std::size_t failed = 0;
    bool all_on_input = true;
    for (const Run& run : results.runs) {
        if (run.failure.empty())
            continue;
        all_on_input = all_on_input && run.failed_on_input;
        if (++failed <= most_listed)
            fmt::print(stderr, "{} [{}, replication {}]\n", run.failure,
                       results.design.titleOf(run.case_index), run.replication);
    }
    std::set<std::string> warned;
    for (const Run& run : results.runs)
        for (const std::string& warning : run.results.warnings)
            if (warned.size() < most_listed && warned.insert(warning).second)
                fmt::print(stderr, "warning: {} [{}, replication {}]\n", warning,
                           results.design.titleOf(run.case_index), run.replication);
    if (failed > 0)
        fmt::print(stderr, "{} of {} failed.\n", failed, counted(results.runs.size(), "run"));
    if (results.stopped)
        fmt::print(stderr, "Stopped, with {} finished.\n", counted(results.runs.size(), "run"));
    return results.stopped || !all_on_input ? exit_failed : failed > 0 ? exit_bad_input : exit_done;
}

int guarded(const std::function<int()>& command) {
    os::surviveFileSizeLimit();
    try {
        const int status = command();
        if (std::fflush(stdout) != 0)
            throw std::runtime_error("cannot write to standard output");
        return status;
    } catch (const InputError& error) {
        printProblems(error.problems());
        return exit_bad_input;
    } catch (const std::bad_alloc&) {
        std::fputs("lotka: out of memory; use fewer cloudlets or fewer --jobs\n", stderr);
    } catch (const std::exception& error) {
        fmt::print(stderr, "lotka: {}\n", error.what());
    }
    return exit_failed;
}

} // namespace lotka::cli
