#include "engine/core/cancel.hpp"
#include "engine/io/manifest.hpp"
#include "engine/io/results_folder.hpp"
#include "engine/io/scenario_file.hpp"
#include "engine/io/summary.hpp"
#include "engine/io/yaml.hpp"
#include "engine/scenario/edits.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/workload/source.hpp"

#include <condition_variable>
#include <fstream>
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

/// A run that is merely long is no fault, so it is stopped after a moment.
void runBriefly(const Scenario& scenario) {
    std::stop_source patience;
    const std::jthread timer([&](const std::stop_token& ended) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_for(lock, ended, std::chrono::milliseconds(50),
                                               [] { return false; });
        patience.request_stop();
    });
    try {
        const Metrics metrics =
            runOnce(scenario, {0, {20, SIZE_MAX, true}, patience.get_token()}).metrics;
        require(!(metrics.makespan_s < 0 || metrics.response_mean_s < 0 || metrics.vm_seconds < 0));
    } catch (const Cancelled&) {
    }
}

/// Applies a scenario's edits and writes it back. A small one also runs. No file that it names is
/// read.
void readScenario(const std::string& text) {
    const Origin origin{"fuzz.yaml"};
    Node tree = parseScenario(text, "fuzz.yaml");
    Problems problems;
    if (!filesNamedIn(tree).empty())
        return;
    const Design design = designOf(tree, "", problems);
    const Node last = treeOfCase(tree, design, design.cases() - 1, origin, problems);
    supplierOf(tree, design, design.cases() - 1, {"policies", "scaler", "gamma"}, origin);
    restructure(tree, last, [](const Path& path) { return path; });
    writeYaml(tree);
    if (!filesNamedIn(last).empty() || hasLargeCount(last))
        return;
    const Scenario scenario = resolve(last, origin, problems);
    if (!hasErrors(problems) && std::ranges::all_of(scenario.workload, [](const Source& source) {
            return expectedCloudlets(source) < 1000;
        }))
        runBriefly(scenario);
}

/// A manifest, a line of dashes, and runs.csv. They are written to a folder in the working one.
void readFolder(const std::string& text) {
    const std::filesystem::path folder = "fuzzed-results";
    const std::size_t end = std::min(text.find("\n----\n"), text.size());
    std::filesystem::create_directories(folder);
    std::ofstream(folder / manifest_name) << text.substr(0, end);
    std::ofstream(folder / "runs.csv") << text.substr(std::min(end + 6, text.size()));
    const StudyResults results = readResults(folder).results;
    if (results.design.cases() < 50) {
        summaryText(results);
        summaryLatex(Analysis(results));
    }
}

} // namespace

/// The first line names the format: that of a trace, `results`, or anything else for a scenario.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string bytes(data, data + size);
    const std::string format = bytes.substr(0, bytes.find('\n'));
    const std::string text = bytes.substr(std::min(format.size() + 1, size));
    try {
        if (format == "results") {
            readFolder(text);
        } else if (std::ranges::count(traceFormats(), format) == 0) {
            readScenario(text);
        } else {
            const Input input{text, "fuzz.csv", {format}};
            guessFormat(input);
            factsOf(readTrace(input));
        }
    } catch (const InputError&) { // A refusal is a right answer.
    }
    return 0;
}
