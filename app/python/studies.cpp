#include "app/python/bindings.hpp"
#include "app/python/request.hpp"
#include "engine/core/files/files.hpp"
#include "engine/core/parallel.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/io/results/results_folder.hpp"
#include "engine/io/results/run_to_folder.hpp"
#include "engine/io/scenario_file.hpp"
#include "engine/io/summary/summary.hpp"
#include "engine/scenario/file_names.hpp"
#include "engine/tune/report.hpp"
#include "engine/tune/sensitivity/folder.hpp"
#include "engine/tune/sensitivity/report.hpp"
#include "engine/tune/tuning_folder.hpp"

#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

namespace lotka::python {
namespace fs = std::filesystem;
namespace {

/// The tree, with file names that hold in any folder.
py::object withAbsoluteFiles(Node tree, const Origin& origin) {
    renameFiles(tree, [&](const std::string& name) {
        return fs::weakly_canonical(fs::absolute(origin.locate(name))).string();
    });
    return plainOf(tree);
}

/// The results of a study that has just run, or of a folder.
struct Outcome {
    StudyResults results;
    Shard shard;
    std::shared_ptr<const Study> study; ///< Null if the tables are in a folder.
    std::string replaced;

    std::string text() const {
        return shard.count == 1 ? summaryText(results)
                                : "One shard, with " + counted(results.runs.size(), "run") + ".\n";
    }

    /// A line for each message of each run, which `messagesOf` gives.
    template <class Messages>
    py::list labelled(const Messages& messagesOf) const {
        py::list lines;
        for (const Run& run : results.runs)
            for (const std::string& message : messagesOf(run))
                lines.append(py::make_tuple(textOf(message),
                                            textOf(results.design.titleOf(run.case_index)),
                                            run.replication));
        return lines;
    }

    /// The text of a CSV file; empty if these results have no such table.
    py::bytes table(const std::string& file) const {
        std::string text;
        {
            const WithoutGil others_may_run;
            if (const auto of_runs = std::ranges::find(runTables(), file, &RunTable::file);
                of_runs != runTables().end())
                writeTable(*of_runs, results, coreCount(),
                           [&](std::string_view part) { text += part; });
            for (const auto& [name, textOfSummary] : summaries)
                if (name == file && shard.count == 1)
                    text = textOfSummary(Analysis(results));
        }
        return text;
    }

    /// Any tables from Python must already be in the folder's `inputs`.
    void save(const fs::path& folder, bool replace) const {
        const WithoutGil others_may_run;
        prepareFolder(folder);
        const Node manifest = manifestOf(*study, folder, shard, results.stopped);
        if (!replace)
            requireSameScenario(folder, manifestIn(folder), manifest);
        writeResults(folder, results, manifest, coreCount());
    }
};

std::vector<std::string> tableFiles() {
    std::vector<std::string> files;
    for (const RunTable& table : runTables())
        files.push_back(table.file);
    for (const auto& [name, text] : summaries)
        if (std::string_view(name).ends_with(".csv"))
            files.emplace_back(name);
    return files;
}

/// A study that has been checked, and can be run or tuned once.
class CheckedStudy {
public:
    CheckedStudy(py::handle given, std::size_t jobs, bool skips_faulty_points)
        : request_(given), jobs_(jobs) {
        request_.task()->run([&] {
            Problems problems;
            Node tree = request_.tree(problems);
            request_.requireUse(tree, problems);
            study_ = std::make_shared<const Study>(
                checkStudy(std::move(tree), request_.origin(), request_.editedPaths(),
                           {jobs, skips_faulty_points}, std::move(problems)));
        });
    }

    py::list warnings() const { return listOfProblems(study_->warnings); }

    Outcome run(const std::optional<fs::path>& folder, bool cloudlets, const std::string& shard,
                bool resume, bool replace, const py::object& show) const {
        Task& task = *request_.task();
        const StudyOptions options{
            jobs_, parseShard(shard), cloudlets, task.stop(), [&](const Progress& progress) {
                task.report(show, progress.done, progress.total, progress.text());
            }};
        FolderOutcome outcome;
        task.run([&] {
            outcome = folder ? runToFolder(*study_, options, *folder, {resume, replace})
                             : FolderOutcome{runStudy(*study_, options)};
        });
        return {std::move(outcome.results), options.shard,
                folder && outcome.written ? nullptr : study_, outcome.replaced};
    }

    /// The warnings about the scenario's `tune` and `sensitivity`, if it has them. Throws
    /// InputError.
    py::list checkPlans() const {
        Problems problems;
        if (study_->tree.has("tune"))
            planWith(tune::planOf, problems);
        if (study_->tree.has("sensitivity")) {
            const sensitivity::Plan plan = planWith(sensitivity::planOf, problems);
            request_.task()->run([&] { sensitivity::requireSoundEnds(plan); });
        }
        return listOfProblems(problems);
    }

    /// The tuned scenario, the text of each table, a report, and a note on what was replaced. From
    /// a folder that already holds this tuning, the scenario and the tables are read back.
    py::tuple tune(const std::optional<fs::path>& folder, bool resume, bool replace,
                   const py::object& show) const {
        Problems warnings;
        const tune::Plan plan = planWith(tune::planOf, warnings);
        Task& task = *request_.task();
        const tune::Options options{
            {jobs_, task.stop(), [&](std::size_t variant, const Progress& progress) {
                 task.report(show, progress.done, progress.total,
                             "tuning " + plan.variants[variant].name + ": " + progress.text());
             }}};
        tune::FolderTuning outcome;
        task.run([&] {
            outcome = folder
                          ? tune::tuneToFolder(*study_, plan, options, *folder, {resume, replace})
                          : tune::FolderTuning{tune::tuneAll(plan, options)};
        });
        py::dict tables;
        for (const tune::TuningTable& table : tune::tablesOf(plan))
            tables[textOf(table.file)] =
                py::bytes(outcome.tuning ? table.text(*outcome.tuning)
                                         : readText(*folder / table.file, limits::input_bytes));
        if (outcome.tuning)
            return py::make_tuple(withAbsoluteFiles(tune::tunedTree(*outcome.tuning), plan.origin),
                                  tables, textOf(tune::tuningText(*outcome.tuning)),
                                  textOf(outcome.replaced));
        return py::make_tuple(load(*folder / outcome.scenario), tables,
                              "This tuning was already finished.\n", "");
    }

    /// The text of each table, a report, and a note on what was replaced.
    py::tuple survey(const std::optional<fs::path>& folder, bool resume, bool replace,
                     const py::object& show) const {
        Problems warnings;
        const sensitivity::Plan plan = planWith(sensitivity::planOf, warnings);
        Task& task = *request_.task();
        const auto progress = [&](std::size_t /*variant*/, const Progress& so_far) {
            task.report(show, so_far.done, so_far.total, so_far.text());
        };
        sensitivity::FolderSurvey outcome;
        task.run([&] {
            outcome = sensitivity::surveyToFolder(*study_, plan, {jobs_, task.stop(), progress},
                                                  folder.value_or(""), {resume, replace});
        });
        py::dict tables;
        for (const auto& [file, text] : sensitivity::tablesOf(outcome.survey))
            tables[textOf(file)] = py::bytes(text);
        return py::make_tuple(tables, textOf(sensitivity::reportOf(outcome.survey)),
                              textOf(outcome.replaced));
    }

    static py::object load(const fs::path& file) {
        const Origin origin = originOf(file);
        Problems problems;
        Node tree = loadTree(origin, {}, problems);
        if (hasErrors(problems))
            throw InputError(problems);
        return withAbsoluteFiles(std::move(tree), origin);
    }

private:
    template <class Plan>
    Plan planWith(Plan (*planOf)(const Node&, const Origin&, Problems&), Problems& problems) const {
        Plan plan;
        request_.task()->run([&] { plan = planOf(study_->tree, study_->origin, problems); });
        if (hasErrors(problems))
            throw InputError(problems);
        return plan;
    }

    Request request_;
    std::size_t jobs_;
    std::shared_ptr<const Study> study_;
};

} // namespace

void bindStudies(py::module_& module) {
    py::class_<Outcome>(module, "Outcome")
        .def_property_readonly("text", [](const Outcome& of) { return textOf(of.text()); })
        .def_property_readonly("replaced", [](const Outcome& of) { return textOf(of.replaced); })
        .def_property_readonly("runs", [](const Outcome& of) { return of.results.runs.size(); })
        .def_property_readonly("stopped", [](const Outcome& of) { return of.results.stopped; })
        .def_property_readonly("in_memory", [](const Outcome& of) { return of.study != nullptr; })
        .def_property_readonly("failures",
                               [](const Outcome& of) {
                                   return of.labelled([](const Run& run) {
                                       return std::span(&run.failure, run.failure.empty() ? 0 : 1);
                                   });
                               })
        .def_property_readonly(
            "warnings",
            [](const Outcome& of) {
                return of.labelled([](const Run& run) { return std::span(run.results.warnings); });
            })
        .def("table", &Outcome::table)
        .def("save", &Outcome::save);
    py::class_<CheckedStudy>(module, "Study")
        .def(py::init<py::handle, std::size_t, bool>())
        .def_property_readonly("warnings", &CheckedStudy::warnings)
        .def("check_plans", &CheckedStudy::checkPlans)
        .def("run", &CheckedStudy::run)
        .def("tune", &CheckedStudy::tune)
        .def("survey", &CheckedStudy::survey);
    module.def("load", &CheckedStudy::load);
    module.def(
        "open_results",
        [](const fs::path& folder) {
            SavedResults saved = readResults(folder);
            return Outcome{std::move(saved.results), shardOf(saved.manifest)};
        },
        py::call_guard<WithoutGil>());
    module.def("copy_results", [](const fs::path& from, const fs::path& to, bool replace) {
        if (!replace)
            requireSameScenario(to, manifestIn(to), manifestIn(from));
        copyResults(from, to);
    });
    module.def("table_files", tableFiles);
    module.def("holds_table", holdsTable);
    module.def("core_count", coreCount);
}

} // namespace lotka::python
