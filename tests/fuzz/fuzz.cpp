#include "engine/core/cancel.hpp"
#include "engine/figures/why/story.hpp"
#include "engine/io/paper/paper_files.hpp"
#include "engine/io/report/report_html.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/io/results/results_folder.hpp"
#include "engine/io/scenario_file.hpp"
#include "engine/io/summary/summary.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/io/yaml/yaml_patch.hpp"
#include "engine/scenario/edits.hpp"
#include "engine/scenario/file_names.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/tune/presentation.hpp"
#include "engine/tune/report.hpp"
#include "engine/tune/sensitivity/report.hpp"
#include "engine/workload/readers/trace_file.hpp"
#include "engine/workload/source.hpp"
#include "engine/workload/workload.hpp"

#include <condition_variable>
#include <fstream>
#include <sstream>
#include <thread>

namespace {

using namespace lotka;

void require(bool rule) {
    if (!rule)
        std::abort();
}

bool hasLargeCount(const Node& node) {
    return ((node.key == "count" || node.key == "pool") && parseNumber(node.value) > 300) ||
           std::ranges::any_of(node.children, hasLargeCount);
}

/// Work that is merely long is no fault, so it is stopped after a moment.
class Patience {
public:
    std::stop_token token() const { return source_.get_token(); }

private:
    std::stop_source source_;
    std::jthread timer_{[this](const std::stop_token& ended) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_for(lock, ended, std::chrono::milliseconds(150),
                                               [] { return false; });
        source_.request_stop();
    }};
};

/// What comes before a line of dashes, and what comes after.
std::pair<std::string, std::string> halvesOf(const std::string& text) {
    const std::size_t end = std::min(text.find("\n----\n"), text.size());
    return {text.substr(0, end), text.substr(std::min(end + 6, text.size()))};
}

/// Each is a line "== NAME" and then its text.
std::vector<PackedFile> filesIn(const std::string& text, const char* line_end) {
    std::vector<PackedFile> files(1);
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("== "))
            files.push_back({line.substr(3)});
        else
            files.back().text += line + line_end;
    }
    return files;
}

bool isInput(const std::string& name) {
    return name == "input" || name == "durations" || name == "memory";
}

bool namesOnlyTheInput(const Node& tree) {
    return std::ranges::all_of(filesNamedIn(tree), isInput);
}

bool isSmall(const Scenario& scenario) {
    return std::ranges::all_of(
        scenario.workload, [](const Source& source) { return expectedCloudlets(source) < 1000; });
}

/// Tunes, surveys, or makes the figures and tables, if the scenario declares that.
void runStudyOf(const Node& tree, const Origin& origin) {
    Study study = prepareStudy(tree, origin);
    if (!std::ranges::all_of(study.cases, isSmall))
        return;
    if (Problems problems; tree.has("tune")) {
        tune::Plan plan = tune::planOf(tree, origin, problems);
        if (!hasErrors(problems)) {
            const tune::Tuning tuning = tune::tuneAll(std::move(plan), {{.stop = origin.stop}});
            tune::tuningText(tuning);
            writeYaml(tune::tunedTree(tuning));
        }
        return;
    }
    if (Problems problems; tree.has("sensitivity")) {
        sensitivity::Plan plan = sensitivity::planOf(tree, origin, problems);
        if (!hasErrors(problems)) {
            const auto survey = sensitivity::runSurvey(std::move(plan), {.stop = origin.stop});
            sensitivity::reportOf(survey);
            sensitivity::figuresOf(survey);
        }
        return;
    }
    StudyResults results = runStudy(study, {.stop = origin.stop});
    summaryText(results);
    const StudyData data(std::move(study), std::move(results));
    makePaperFiles(data, tree, origin, {.stop = origin.stop});
    piecesOf(makeReport({.tree = tree, .origin = origin, .data = &data, .stop = origin.stop}));
}

/// Applies a scenario's edits and writes it back. A small one also runs. It may name the file
/// `input`, which holds what follows a line of dashes: a script, a trace, loads or a series. Lines
/// "== durations" and "== memory" begin the other files of a trace of functions.
void readScenario(const std::string& both) {
    const auto [text, input] = halvesOf(both);
    for (const PackedFile& file : filesIn("== input\n" + input, "\n"))
        if (isInput(file.name))
            std::ofstream(file.name) << file.text;
    const Patience patience;
    const Origin origin{.file = "fuzz.yaml", .stop = patience.token()};
    Node tree = parseScenario(text, "fuzz.yaml");
    Problems problems;
    if (!namesOnlyTheInput(tree))
        return;
    const Design design = designOf(tree, "", problems);
    const Node last = treeOfCase(tree, design, design.cases() - 1, origin, problems);
    Node edited = tree;
    restructure(edited, last, [](const Path& path) { return path; });
    writeYaml(edited);
    patchYaml(text, edited);
    if (!namesOnlyTheInput(last) || hasLargeCount(last))
        return;
    const Scenario scenario = resolve(last, origin, problems);
    if (hasErrors(problems) || !isSmall(scenario))
        return;
    const LiveRun run{std::make_shared<Scenario>(scenario),
                      simulate(scenario, {0, {20, SIZE_MAX, true}, origin.stop})};
    const Metrics& metrics = run.results.metrics;
    require(!(metrics.makespan_s < 0 || metrics.response_mean_s < 0 || metrics.vm_seconds < 0));
    if (scenario.accounts && !run.results.cloudlets.empty())
        require(!storyOf(run, run.results.cloudlets.size() / 2).text.empty());
    if (design.runs() <= 24 && !hasLargeCount(tree) &&
        (tree.has("tune") || tree.has("sensitivity") || tree.has("figures") || tree.has("tables")))
        runStudyOf(tree, origin);
}

/// A manifest, a line of dashes, and runs.csv. They are written to a folder in the working one.
void readFolder(const std::string& text) {
    const std::filesystem::path folder = "fuzzed-results";
    const auto [manifest, runs] = halvesOf(text);
    std::filesystem::create_directories(folder);
    std::ofstream(folder / manifest_name) << manifest;
    std::ofstream(folder / "runs.csv") << runs;
    const StudyResults results = readResults(folder).results;
    if (results.design.cases() < 50) {
        summaryText(results);
        summaryLatex(Analysis(results));
    }
}

void readTuningFolder(const std::string& text) {
    const TemporaryFolder folder;
    for (const PackedFile& file : filesIn(text, "\n"))
        if (isFileStem(std::filesystem::path(file.name).stem().string()) &&
            file.name.find('/') == std::string::npos)
            std::ofstream(folder.path() / file.name) << file.text;
    ReportSources sources;
    const tune::SideWork work = tune::sideWorkIn(folder.path());
    if (work.tuning && namesOnlyTheInput(work.tuning->plan.tree))
        work.addTo(sources);
}

/// A trace's columns agree in length, and its cloudlets can be drawn with every time in range.
void readWorkload(const OpenedFile& file, const ReadOptions& options) {
    guessFormat({.text = file.text, .file = "fuzz", .options = options, .workbook = file.workbook});
    const auto trace = std::make_shared<Trace>(readOpened(file, options));
    factsOf(*trace);
    for (const auto* column :
         {&trace->arrival_s, &trace->length_mi, &trace->runtime_s, &trace->pes})
        require(column->empty() || column->size() == trace->rows);
    for (const LoadTrace& load : trace->loads)
        require(!load.shares.empty() && load.mean() >= 0 && load.mean() <= 1 + 1e-9 &&
                (!load.times_s ||
                 (std::ranges::is_sorted(*load.times_s) && load.times_s->front() >= 0)));
    const RateSeries& rates = trace->rates;
    for (std::size_t row = 0; row < rates.values.size(); ++row)
        require(rates.values[row] >= 0 && !(rates.spanOf(row, rates.interval_s) <= 0));
    require(std::ranges::is_sorted(rates.start_s) && std::ranges::is_sorted(trace->steps.from_s) &&
            (trace->steps.values.empty() || trace->steps.from_s[0] == 0));
    if (!rates.values.empty() || !trace->loads.empty() || !trace->steps.values.empty() ||
        !trace->functions.empty() || trace->format == "vms")
        return;
    Scenario scenario;
    scenario.workload.push_back(
        {"w", parseYaml("{count: 20, length_mi: 1, arrival: {kind: at, time_s: 0}}", ""), trace});
    const Workload workload = drawWorkload(scenario, 0);
    require(static_cast<double>(workload.size()) == expectedCloudlets(scenario.workload[0]));
    for (std::size_t i = 0; i < workload.size(); ++i)
        require(workload.arrival_s[i] >= 0 && workload.length_mi[i] >= 0 && workload.pes[i] >= 1);
}

void readWorkbook(const std::string& text) {
    const std::vector<PackedFile> parts = filesIn(text, "");
    readWorkload({.name = "fuzz.xlsx", .workbook = parts}, {"csv"});
}

void readArchive(const std::string& bytes) {
    std::ofstream("fuzzed.zip") << bytes;
    readFiles("fuzzed.zip", 1 << 20);
    readWorkload(openTraceFile("fuzzed.zip"), {});
}

} // namespace

/// The first line names the format: `results`, `tuning`, `xlsx`, `archive`, that of a trace,
/// perhaps followed by the settings of its source, or anything else for a scenario.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string bytes(data, data + size);
    const std::string line = bytes.substr(0, bytes.find('\n'));
    const std::string format = line.substr(0, line.find(' '));
    const std::string text = bytes.substr(std::min(line.size() + 1, size));
    try {
        if (format == "results") {
            readFolder(text);
        } else if (format == "tuning") {
            readTuningFolder(text);
        } else if (format == "xlsx") {
            readWorkbook(text);
        } else if (format == "archive") {
            readArchive(text);
        } else if (std::ranges::count(traceFormats(), format) == 0) {
            readScenario(text);
        } else {
            ReadOptions options = readOptionsOf(parseYaml(line.substr(format.size()), "settings"));
            options.format = format;
            readWorkload({"fuzz.csv", text}, options);
        }
    } catch (const InputError&) { // A refusal is a right answer.
    } catch (const Cancelled&) {
    }
    return 0;
}
