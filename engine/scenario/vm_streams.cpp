#include "engine/scenario/sections.hpp"
#include "engine/workload/arrivals.hpp"
#include "engine/workload/distribution.hpp"
#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/source.hpp"
#include "engine/workload/table_settings.hpp"
#include "engine/workload/vm_stream.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

/// Returns false if the stream cannot be drawn.
bool checkArrivals(const VmStream& stream, const Path& path, Reporter& reporter) {
    if (!checkRateRows(stream.arrivals, path, reporter))
        return false;
    const double vms = expectedVms(stream);
    if (vms == infinity)
        reporter.error(path + "count", "nothing ends the arrivals; give a count");
    else if (vms > limits::vms)
        reporter.error(path, fmt::format("its {} VMs are past the limit of {}; give a count",
                                         roundedText(vms), counted(limits::vms, "VM")));
    return vms <= limits::vms;
}

VmStream readStream(const Node& item, const VmGroup& group, const Path& path,
                    const Scenario& scenario, const Origin& origin, Reporter& reporter) {
    VmStream stream{.arrivals = {group.name, Node::map()},
                    .file_name = item.text("file"),
                    .pes = item["pes"],
                    .ram_mb = item["ram_mb"],
                    .lifetime_s = item["lifetime_s"]};
    for (const char* key : {"arrival", "count"})
        stream.arrivals.settings.set({key}, item[key]);
    if (item.has("file"))
        stream.file =
            origin.read(stream.file_name, tableOptionsOf(item, "vms"), path + "file", reporter);
    if (const Node& arrival = item["arrival"]; arrival.has("file"))
        stream.arrivals.rates = origin.read(arrival.text("file"), readOptionsOf(arrival),
                                            path + "arrival" + "file", reporter);
    if (item.has("arrival"))
        endEndlessArrivals(stream.arrivals, scenario.duration_s);
    for (const char* key : {"pes", "ram_mb", "lifetime_s"})
        Distribution::check(item[key], path + key, reporter);
    return stream;
}

} // namespace

bool isStream(const Node& vms) {
    return vms.has("arrival") || vms.has("file");
}

Parameters streamParameters() {
    using namespace declare;
    Parameter arrival = arrivalParameter().rare();
    arrival.help = "Its VMs are tenants that arrive one by one. count is then only a cap, and "
                   "pes, ram_mb and lifetime_s may be drawn.";
    arrival.fallback = {};
    Parameters headers;
    for (const std::string& name : vmColumns())
        headers.push_back(text(name, "The header or position of this column.").rare());
    Parameters of_file =
        Parameters{
            memberParameter().rare(),
            group("columns", "The file's own headers, where Lotka does not find them.", headers)
                .rare()} +
        tableParameters();
    for (Parameter& setting : of_file)
        if (!setting.condition)
            setting = std::move(setting).when("with a file",
                                              [](const Node& vms) { return vms.has("file"); });
    return Parameters{arrival,
                      file("file", "The same, from a table with a row for each VM, such as Azure's "
                                   "or Huawei's.")
                          .rare()} +
           of_file;
}

void readStreams(const Node& settings, const Origin& origin, Scenario& scenario,
                 Reporter& reporter) {
    for (std::size_t i = 0; i < scenario.vms.size(); ++i) {
        const Node& item = settings["vms"].children[i];
        const Path path = Path{"vms"} + i;
        VmGroup& group = scenario.vms[i];
        if (!isStream(item)) {
            for (const char* key : {"pes", "ram_mb"})
                if (item[key].isMap())
                    reporter.error(path + key,
                                   "only VMs with an arrival can draw it; give a number");
            continue;
        }
        if (item.has("arrival") && item.has("file"))
            reporter.error(path + "arrival", "the file says when its VMs arrive; remove one");
        if (const std::string& kind = item["load"].text("kind"); kind == "file" || kind == "wander")
            reporter.error(path + "load", "a VM that arrives keeps one load for its life; give a "
                                          "number or a distribution");
        VmStream stream = readStream(item, group, path, scenario, origin, reporter);
        const bool has_files = item.has("file") == bool(stream.file) &&
                               item["arrival"].has("file") == bool(stream.arrivals.rates);
        if (has_files && checkArrivals(stream, path, reporter) && stream.file &&
            group.start_s + stream.file->arrival_s.back() >
                scenario.duration_s.value_or(infinity) &&
            !item.has("count"))
            reporter.warn(path,
                          fmt::format("its arrivals go on until {} s, and those after duration_s "
                                      "are left out; lengthen that if it is not meant",
                                      roundedText(stream.file->arrival_s.back())));
        group.stream = std::make_shared<const VmStream>(std::move(stream));
    }
}

} // namespace lotka
