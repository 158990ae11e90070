#include "engine/workload/arrivals.hpp"

#include "engine/workload/distribution.hpp"
#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/source.hpp"
#include "engine/workload/source_parameters.hpp"
#include "engine/workload/table_settings.hpp"
#include "engine/workload/workflow_shapes.hpp"

#include <algorithm>

namespace lotka {
namespace {

/// Before a file is read, it may be in any format that its name does not rule out.
bool mayBeIn(const Node& source, const std::vector<std::string>& formats) {
    const std::string format = formatOf(source);
    return source.has("file") && (format.empty() || std::ranges::count(formats, format) > 0);
}

Parameter onlyFor(Parameter parameter, const std::vector<std::string>& formats) {
    return std::move(parameter).when(
        "to a file in the format " + joined(formats, " or "),
        [formats](const Node& source) { return mayBeIn(source, formats); });
}

Parameter columnsParameter() {
    Parameters headers;
    for (const std::string& name : cloudletColumns()) {
        Parameter header =
            declare::text(name, "The header or position of the column that holds " + name + ".");
        const std::string titled =
            titleOf(Parameter(header).in("unit")); // Which takes the unit out of the name.
        headers.push_back(std::move(header).labelled(titled.substr(0, titled.rfind(" ("))));
    }
    return declare::group("columns",
                          "The file's own headers, or positions from 1, where they differ from "
                          "Lotka's names. none leaves a column out.",
                          headers);
}

Parameter categoryParameter() {
    using namespace declare;
    Parameter category = kinded(
        "category", "A label for results, and the rank under two-level: high, medium or low.",
        {Distribution::choiceKind(text("", ""))});
    category.fields.push_back(text("category", category.help));
    return category;
}

} // namespace

Parameter workloadParameter() {
    using namespace declare;
    const auto has_file = [](const Node& source) { return source.has("file"); };
    const auto has_users = [](const Node& source) { return source.has("users"); };
    const auto may_draw_lengths = [](const Node& source) {
        return source.has("file") ? mayBeIn(source, {"csv", "log"}) : !source.has("workflow");
    };
    const std::vector<std::string> timed{"csv", "swf", "log"};
    const std::vector<std::string> graphs{"dax", "wfformat", "dot", "pegasus"};
    const std::vector<std::string> measured{"csv",      "log", "swf",    "dax",
                                            "wfformat", "dot", "pegasus"};
    Parameter shape = choice("workflow", workflowShapes(),
                             "Generates workflows of this shape, in place of cloudlets.");
    shape.fallback = {};
    Parameter spread =
        flag("spread", true,
             "Spreads arrivals of whole seconds at random over their second. If left "
             "out, it does so for the clock stamps of a log of requests.")
            .rare();
    spread.fallback = {};
    Parameters fields{
        text("name", "Names its results and its random streams.").ifUnset("none"),
        text("service",
             "The service that its requests go to, or SERVICE/OPERATION. Required if there "
             "are services.")
            .rare(),
        numberOrSeries(integer("users",
                               "Makes it a closed loop: each user thinks, sends a request, "
                               "waits for the outcome, and thinks again.")
                           .atMost(limits::users)
                           .slider(1, 1000)),
        Distribution::parameter(
            seconds("think_s", "A user's pause before each request.").byDefault(0).slider(0, 60))
            .byDefault(0)
            .when("with users", has_users),
        file("file", "A trace to read, in place of drawing cloudlets."),
        memberParameter(),
        choice("format", {"auto", "csv", "swf", "dax", "wfformat", "etc", "log", "dot", "pegasus"},
               "auto follows the file's extension, or else its content.")
            .rare()
            .when("to a file", has_file),
        std::move(shape),
        integer("tasks", "Tasks in each generated workflow.")
            .atLeast(least_generated_tasks)
            .atMost(limits::tasks)
            .byDefault(100)
            .when("to a generated workflow",
                  [](const Node& source) { return source.has("workflow"); }),
        integer("count", "How many cloudlets or workflows arrive; of a file, its first rows.")
            .ifUnset("no limit")
            .atMost(limits::cloudlets),
        arrivalParameter().when("without users", std::not_fn(has_users)),
        Distribution::parameter(
            number("length_mi", "Instructions on each PE, in millions. Required, unless a file or "
                                "its service has them.")
                .ifUnset("required")
                .in("MI")
                .atLeast(0))
            .when("to drawn cloudlets, and files without lengths", may_draw_lengths),
        Distribution::parameter(
            seconds("deadline_s", "Counted from arrival. A workflow has one, for all its tasks.")
                .ifUnset("none")
                .above(0)),
        Distribution::parameter(integer("pes", "PEs that a cloudlet needs; 1 if left out.")
                                    .labelled("PEs")
                                    .atLeast(1)
                                    .atMost(limits::pes))
            .when("to cloudlets, not tasks",
                  [](const Node& source) { return !namesWorkflow(source); }),
        Distribution::parameter(number("ram_mb", "Memory demand, which queue-pso matches to VMs.")
                                    .labelled("RAM")
                                    .in("MB")
                                    .atLeast(0))
            .when("to cloudlets, not tasks",
                  [](const Node& source) { return !namesWorkflow(source); }),
        categoryParameter(),
        clientParameter(),
        number("reference_mips", "The speed at which the run times were measured.")
            .labelled("Reference speed")
            .in("MIPS")
            .above(0)
            .byDefault(1000)
            .when("to workflows, tables and SWF logs",
                  [measured](const Node& source) {
                      return source.has("workflow") || mayBeIn(source, measured);
                  }),
        onlyFor(seconds("cut_from_s", "Drops earlier rows, and moves this time to 0.")
                    .notAbove("cut_to_s"),
                timed),
        onlyFor(seconds("cut_to_s", "Drops the rows from this time of the file on."), timed),
        onlyFor(number("time_scale", "Multiplies arrival times.").above(0), timed),
        onlyFor(number("length_scale", "Multiplies lengths.").above(0), measured),
        onlyFor(
            integer("max_pes", "Wider jobs and tasks get this many PEs, and keep their run time.")
                .labelled("Max PEs")
                .atLeast(1)
                .atMost(limits::pes),
            {"csv", "swf", "wfformat"}),
        onlyFor(columnsParameter(), {"csv", "log"}),
        onlyFor(std::move(spread), {"csv", "log"}),
        onlyFor(group("runtimes",
                      "Each task's seconds on each VM, in place of the workflow's own run times.",
                      {file("file", "A run-time matrix with a row for each task.").required(),
                       memberParameter()}),
                graphs)};
    for (const Parameter& setting : tableParameters())
        fields.push_back(setting.condition ? setting : onlyFor(setting, {"csv", "log", "etc"}));
    return list(
        "workload", "Where the cloudlets come from. Required unless some VMs have a load.",
        group("source", "A source of cloudlets.", fields + tripParameters() + retryParameters()));
}

} // namespace lotka
