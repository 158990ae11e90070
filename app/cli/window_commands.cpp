#include "app/cli/commands.hpp"
#include "app/cli/figures_command.hpp"
#include "app/cli/terminal.hpp"
#include "engine/io/version.hpp"

#include <CLI/CLI.hpp>

namespace lotka::cli {

int runWindowCommand(int argc, char** argv, WindowCommand open_window,
                     WindowCommand write_figures) {
    FiguresArguments arguments;
    CLI::App app("Lotka, a workbench for cloud simulation.", "lotka");
    app.set_version_flag("--version", "lotka " + std::string(programVersion()));
    app.add_option("scenario", arguments.source, "A scenario or a folder of results to open");
    CLI::App* figures =
        app.add_subcommand("figures", "Write a scenario's figures and tables; needs no display");
    figures->add_option("scenario", arguments.source, "A scenario to run, or a folder of results")
        ->required();
    figures
        ->add_option("--out", arguments.out,
                     "The folder to write to; by default that of the results")
        ->type_name("DIR");
    figures
        ->add_option("--from", arguments.from, "Draw this scenario's figures on the stored results")
        ->type_name("SCENARIO");
    figures->add_flag("--all", arguments.report.all,
                      "Also the figures of a scenario that declares none");
    figures->add_flag("--resume", arguments.reuse.resume, resume_help);
    figures->add_flag("--replace", arguments.reuse.replace, replace_help);
    figures->add_option("--jobs", arguments.jobs, "Threads; by default one for each core")
        ->check(CLI::Range(1, 1024));
    figures->add_option("--format", arguments.report.format, "Of the figures")
        ->check(CLI::IsMember({"pdf", "svg", "png"}))
        ->capture_default_str();
    figures->add_option("--set", arguments.edits, "Change a setting")
        ->type_name("PATH=VALUE")
        ->allow_extra_args(false);
    figures->add_flag("--two-columns", arguments.report.two_columns,
                      "Two columns wide, unless a figure says otherwise");
    figures->add_flag("--grey", arguments.report.grey, "In grey scale");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? exit_done : exit_bad_input;
    }
    return guarded(
        [&] { return (figures->parsed() ? write_figures : open_window)(arguments, argv); });
}

} // namespace lotka::cli
