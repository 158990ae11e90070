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
    app.add_option("scenario", arguments.source,
                   "A scenario, a folder of results or a packed study to open");
    CLI::App* figures =
        app.add_subcommand("figures", "Write a scenario's figures and tables; needs no display");
    CLI::App* report =
        app.add_subcommand("report", "Write a study as one PDF or web page; needs no display");
    for (CLI::App* writer : {figures, report}) {
        writer
            ->add_option("scenario", arguments.source,
                         "A scenario to run, a folder of results, or a packed study")
            ->required();
        writer
            ->add_option("--from", arguments.from,
                         "Draw this scenario's figures on the stored results")
            ->type_name("SCENARIO");
        writer->add_option("--jobs", arguments.jobs, "Threads; by default one for each core")
            ->check(CLI::Range(1, 1024));
        writer->add_option("--set", arguments.edits, "Change a setting")
            ->type_name("PATH=VALUE")
            ->allow_extra_args(false);
        writer->add_flag("--grey", arguments.paper.grey, "In grey scale");
    }
    report->add_option("--out", arguments.out, "The file to write, ending in .pdf or .html")
        ->type_name("FILE")
        ->required();
    figures
        ->add_option("--out", arguments.out,
                     "The folder to write to; by default that of the results")
        ->type_name("DIR");
    figures->add_flag("--all", arguments.paper.all,
                      "Also the figures of a scenario that declares none");
    figures->add_flag("--resume", arguments.reuse.resume, resume_help);
    figures->add_flag("--replace", arguments.reuse.replace, replace_help);
    figures->add_option("--format", arguments.paper.format, "Of the figures")
        ->check(CLI::IsMember({"pdf", "svg", "png"}))
        ->capture_default_str();
    figures->add_flag("--two-columns", arguments.paper.two_columns,
                      "Two columns wide, unless a figure says otherwise");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? exit_done : exit_bad_input;
    }
    arguments.is_report = report->parsed();
    return guarded([&] {
        return (figures->parsed() || report->parsed() ? write_figures : open_window)(arguments,
                                                                                     argv);
    });
}

} // namespace lotka::cli
