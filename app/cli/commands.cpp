#include "app/cli/commands.hpp"

#include "app/cli/given_study.hpp"
#include "app/cli/inspect.hpp"
#include "app/cli/terminal.hpp"
#include "app/cli/tune.hpp"
#include "engine/core/files/files.hpp"
#include "engine/core/parallel.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/io/results/results_folder.hpp"
#include "engine/io/scenario_file.hpp"
#include "engine/io/summary/summary.hpp"
#include "engine/io/version.hpp"
#include "engine/lv/solver.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace lotka::cli {
namespace {

struct Arguments {
    std::string file, out, results, shard = "0/1", name, solver = "dormand-prince";
    std::vector<std::string> edits, folders;
    std::size_t jobs = coreCount();
    bool cloudlets = false;
    std::filesystem::path scenario; ///< That of `file`, which may be a packed study.
    Reuse reuse;
    InspectArguments inspected;
    lv::System system{0, 0};
    lv::State start{0, 0};
    double until = 2, step = 0.1;
};

Study load(const Arguments& arguments, bool skips_faulty_points) {
    Study study =
        loadStudy(arguments.scenario, arguments.edits, {arguments.jobs, skips_faulty_points});
    printProblems(study.warnings);
    return study;
}

void requireFolderToReuse(const Arguments& arguments) {
    if (arguments.out.empty() && arguments.reuse.resume)
        throw InputError({}, "--resume goes on with the runs in a folder; add --out DIR");
    if (arguments.out.empty() && arguments.reuse.replace)
        throw InputError({}, "--replace replaces what a folder holds; add --out DIR");
}

int run(const Arguments& arguments) {
    const Shard shard = parseShard(arguments.shard);
    if (arguments.out.empty() && arguments.cloudlets)
        throw InputError({}, "--cloudlets writes cloudlets.csv; add --out DIR");
    requireFolderToReuse(arguments);
    const Study study = load(arguments, true);
    const StudyResults results = runInTerminal(study, {arguments.jobs, shard, arguments.cloudlets},
                                               arguments.out, arguments.reuse)
                                     .results;
    if (shard.count == 1)
        fmt::print("{}", summaryText(results));
    else
        fmt::print("Shard {} ran {} of {}.{}\n", arguments.shard, results.runs.size(),
                   counted(study.design.runs(), "run"),
                   results.stopped ? "" : " Join the shards with lotka-cli merge.");
    return reportOutcome(results);
}

int runTuner(const Arguments& arguments) {
    requireFolderToReuse(arguments);
    return tuneInTerminal(load(arguments, false), arguments.out, arguments.jobs, arguments.reuse);
}

int runSensitivity(const Arguments& arguments) {
    requireFolderToReuse(arguments);
    return surveyInTerminal(load(arguments, false), arguments.out, arguments.jobs, arguments.reuse);
}

int merge(const Arguments& arguments) {
    std::vector<std::filesystem::path> shards;
    for (const std::string& shard : arguments.folders)
        shards.push_back(isPack(shard) ? GivenStudy(shard, arguments.out).results : shard.c_str());
    const Merged merged = mergeShards(shards, arguments.out, arguments.reuse.replace);
    printNote(merged.replaced);
    const Node manifest = manifestIn(arguments.out);
    if (const std::string& version = manifest["manifest"].text("lotka");
        version != programVersion())
        printNote(
            fmt::format("These shards were run by Lotka {}, and manifest.yaml says so.", version));
    fmt::print("{}", summaryText(merged.results));
    return reportOutcome(merged.results);
}

int check(const Arguments& arguments) {
    const Study study = load(arguments, false);
    fmt::print("{}: ready for {}, with {}.\n", arguments.file, counted(study.design.runs(), "run"),
               counted(study.warnings.size() + checkPlans(study), "warning"));
    return exit_done;
}

int packStudy(const Arguments& arguments) {
    const GivenStudy given(arguments.file);
    if (!arguments.results.empty() && !given.hasOwnScenario())
        throw InputError({arguments.file},
                         "these are results already; name their scenario, or leave out --results");
    Packing packing{.results =
                        arguments.results.empty() ? given.results : arguments.results.c_str()};
    if (given.hasOwnScenario()) {
        const Study study = loadStudy(given.scenario, {}, {arguments.jobs, true});
        printProblems(study.warnings);
        packing.scenario = given.scenario;
        packing.text = readText(given.scenario, limits::scenario_bytes);
        if (const Node held = packing.results.empty() ? Node() : manifestIn(packing.results);
            !held.isEmpty())
            if (const std::string change = changeSince(held, study); !change.empty())
                printProblems({warningAbout(packing.results.string(),
                                            "since these results were made, " + change)});
    }
    std::size_t inputs = 0;
    interruptibly([&](const std::stop_token& stop, const auto& /*show*/) {
        inputs = pack(packing, arguments.out, stop);
    });
    std::vector<std::string> parts{packing.scenario.empty() ? "" : "the scenario",
                                   counted(inputs, "input"),
                                   packing.results.empty() ? "" : "the results"};
    std::erase(parts, "");
    fmt::print("Packed {} into {}.\n", enumerated(parts), arguments.out);
    return exit_done;
}

int policies(const Arguments& arguments) {
    fmt::print("{}", arguments.name.empty() ? policyList() : policyHelp(arguments.name));
    return exit_done;
}

int reference(const Arguments& /*arguments*/) {
    fmt::print("{}", referenceMarkdown());
    return exit_done;
}

int solve(const Arguments& arguments) {
    const lv::Solver solver{lv::methodOf(Node::map({{"solver", Node::scalar(arguments.solver)}}))};
    const std::vector<lv::State> path =
        lv::trajectory(arguments.system, arguments.start, arguments.until, arguments.step, solver);
    fmt::print("t,p,q\n");
    for (std::size_t i = 0; i < path.size(); ++i)
        fmt::print("{:.12g},{},{}\n", static_cast<double>(i) * arguments.step, path[i].p,
                   path[i].q);
    return exit_done;
}

CLI::Validator within(double least, double most) {
    const auto test = [=](const std::string& text) {
        const double value = parseNumber(text).value_or(absent);
        return value >= least && value <= most
                   ? ""
                   : fmt::format("{} is not allowed; give a number from {} to the limit of {}",
                                 inQuotes(text), least, most);
    };
    return {test, ""};
}

void addLvOptions(CLI::App& command, Arguments& arguments) {
    const auto add = [&](const char* flag, double& value, const char* help) {
        return command.add_option(flag, value, help)->check(within(1e-6, 1e6));
    };
    add("--alpha", arguments.system.alpha, "Growth rate of P, the VMs")->required();
    add("--gamma", arguments.system.gamma, "Decay rate of Q, the cloudlets")->required();
    add("--p0", arguments.start.p, "P at the start")->required();
    add("--q0", arguments.start.q, "Q at the start")->required();
    add("--beta", arguments.system.beta, "Rate at which Q uses up P")->capture_default_str();
    add("--delta", arguments.system.delta, "Rate at which P draws in Q")->capture_default_str();
    add("--step", arguments.step, "Time between rows")->capture_default_str();
    command.add_option("--until", arguments.until, "The last time")
        ->check(within(0, 1e6))
        ->capture_default_str();
    command.add_option("--solver", arguments.solver, "The method")
        ->check(CLI::IsMember(lv::methodParameter().choices))
        ->capture_default_str();
}

int dispatch(int argc, char** argv) {
    Arguments arguments;
    int (*chosen)(const Arguments&) = nullptr;
    CLI::App app("Lotka simulates clouds. This program runs scenarios without the window.",
                 "lotka-cli");
    app.set_version_flag("--version", "lotka-cli " + std::string(programVersion()));
    app.require_subcommand(1);
    const auto command = [&](const char* name, const char* help, decltype(chosen) action) {
        return app.add_subcommand(name, help)->callback([&chosen, action] { chosen = action; });
    };
    CLI::App* runner = command("run", "Run everything in a scenario and print a summary", run);
    CLI::App* tuner = command("tune", "Search for each variant's best settings", runTuner);
    CLI::App* surveyor =
        command("sensitivity", "Try whether the verdicts hold in nearby worlds", runSensitivity);
    const std::array readers{runner, tuner, surveyor,
                             command("check", "List every problem without running", check)};
    for (CLI::App* reader : readers) {
        reader->add_option("scenario", arguments.file, "A scenario file, or a packed study")
            ->required();
        reader->add_option("--set", arguments.edits, "Change a setting")
            ->type_name("PATH=VALUE")
            ->allow_extra_args(false);
    }
    for (CLI::App* writer : {runner, tuner, surveyor}) {
        writer->add_option("--out", arguments.out, "Write the tables to this folder")
            ->type_name("DIR");
        writer->add_option("--jobs", arguments.jobs, "Threads; by default one for each core")
            ->check(within(1, 1024));
        writer->add_flag("--resume", arguments.reuse.resume, resume_help);
    }
    runner->add_flag("--cloudlets", arguments.cloudlets, "Also write a row for each cloudlet");
    runner->add_option("--shard", arguments.shard, "Run part I of N, counting from 0")
        ->type_name("I/N");
    CLI::App* merger = command("merge", "Join the folders of shards", merge);
    merger->add_option("folders", arguments.folders, "The folder of every shard")->required();
    merger->add_option("--out", arguments.out, "The folder for the whole")
        ->type_name("DIR")
        ->required();
    for (CLI::App* writer : {runner, tuner, surveyor, merger})
        writer->add_flag("--replace", arguments.reuse.replace, replace_help);
    CLI::App* packer =
        command("pack", "Put a study and its inputs in one zip, to hand over", packStudy);
    packer->add_option("scenario", arguments.file, "A scenario file, or a folder of results")
        ->required();
    packer->add_option("--out", arguments.out, "The zip to write")
        ->type_name("FILE.zip")
        ->required();
    packer
        ->add_option("--results", arguments.results,
                     "Also the results, tuning and sensitivity study in this folder")
        ->type_name("DIR");
    command("policies", "List the policies, or one policy's parameters", policies)
        ->add_option("name", arguments.name, "A policy");
    addInspectOptions(*command("inspect", "Describe a trace or a workflow",
                               [](const Arguments& given) { return inspect(given.inspected); }),
                      arguments.inspected);
    addLvOptions(*command("lv", "Solve the Lotka-Volterra equations, printing CSV", solve),
                 arguments);
    command("reference", "Print every setting and policy, as Markdown", reference);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? exit_done : exit_bad_input;
    }
    if (std::ranges::none_of(readers, [](const CLI::App* reader) { return reader->parsed(); }))
        return chosen(arguments);
    const GivenStudy given(arguments.file, arguments.out);
    arguments.scenario = given.scenario;
    return chosen(arguments);
}

} // namespace

int runCommand(int argc, char** argv) {
    return guarded([&] { return dispatch(argc, argv); });
}

} // namespace lotka::cli
