#include "engine/scenario/resolve.hpp"
#include "engine/scenario/sections.hpp"
#include "engine/sim/state/hosts.hpp"
#include "engine/workload/source.hpp"

#include <fmt/format.h>

#include <unordered_map>

namespace lotka {
namespace {

/// A function's work in MI. The trace's percentiles are of half-minute means, so they give only
/// the shape, which is stretched to have the trace's mean.
Node lengthOfFunction(const FunctionRow& row, const std::vector<double>& percents,
                      double mi_per_ms) {
    const double mean_mi = row.values[0] * mi_per_ms;
    const std::span shape = std::span(row.values).subspan(1);
    double shape_mean = 0;
    for (std::size_t i = 1; i < shape.size(); ++i)
        shape_mean += (percents[i] - percents[i - 1]) / 100 * (shape[i - 1] + shape[i]) / 2;
    if (!(shape_mean > 0) || mean_mi == 0 || !std::ranges::is_sorted(shape))
        return Node::scalar(mean_mi);
    Node at = Node::list(), values = Node::list();
    for (std::size_t i = 0; i < shape.size(); ++i) {
        at.children.push_back(Node::scalar(percents[i]));
        values.children.push_back(Node::scalar(shape[i] * mean_mi / shape_mean));
    }
    return Node::map({{"kind", Node::scalar("percentiles")}, {"percents", at}, {"values", values}});
}

class FunctionMaker {
public:
    FunctionMaker(const Node& settings, const Origin& origin, Scenario& scenario,
                  Reporter& reporter)
        : settings_(settings), origin_(origin), scenario_(scenario), reporter_(reporter),
          functions_(*scenario.functions), service_(scenario.services.back()),
          like_(scenario.vms[functions_.like]) {}

    void make() {
        const auto invocations = read("invocations"), durations = read("durations"),
                   memory =
                       settings_.has("memory") ? read("memory") : std::make_shared<const Trace>();
        if (!invocations || !durations || !memory)
            return;
        const std::vector<Match> matches = match(*invocations, *durations, *memory);
        if (matches.empty())
            return;
        scenario_.services.pop_back();
        VmGroup& like = scenario_.vms[functions_.like];
        like.count = like.pool = 0;
        like.service = no_service;
        takeNames();
        const Node source = sourceSettings();
        for (const Match& each : matches)
            add(each, durations->percents, source);
        functions_.count = matches.size();
        checkSizes();
    }

private:
    struct Match {
        const FunctionRow *calls, *duration;
        double ram_mb;
    };

    std::shared_ptr<const Trace> read(const char* key) {
        auto trace =
            origin_.read(settings_.text(key), {.format = key}, {"functions", key}, reporter_);
        if (trace)
            functions_.files.emplace_back(settings_.text(key), trace->hash);
        return trace;
    }

    /// The called functions, or `count` of them by the hashes of their names.
    std::vector<const FunctionRow*> chosenIn(const Trace& invocations) const {
        std::vector<const FunctionRow*> rows;
        for (const FunctionRow& row : invocations.functions)
            if (row.values[0] > 0)
                rows.push_back(&row);
        if (settings_.numberOr("count", infinity) < static_cast<double>(rows.size())) {
            std::ranges::sort(rows, {}, [](const FunctionRow* row) {
                return subKey(hashOf(row->app + row->function), 0);
            });
            rows.resize(settings_.count("count"));
            std::ranges::sort(rows);
        }
        return rows;
    }

    /// An app's memory is divided among its functions.
    std::vector<Match> match(const Trace& invocations, const Trace& durations,
                             const Trace& memory) {
        const auto appOf = [](const FunctionRow& row) { return lowercase(row.app); };
        const auto nameOf = [&](const FunctionRow& row) {
            return appOf(row) + '\n' + lowercase(row.function);
        };
        std::unordered_map<std::string, const FunctionRow*> timed, sized;
        std::unordered_map<std::string, double> functions_of_app;
        for (const FunctionRow& row : durations.functions)
            if (!std::isnan(row.values[0]))
                timed.emplace(nameOf(row), &row);
        for (const FunctionRow& row : memory.functions)
            if (row.values[0] > 0)
                sized.emplace(appOf(row), &row);
        for (const FunctionRow& row : invocations.functions)
            ++functions_of_app[appOf(row)];

        const std::vector<const FunctionRow*> chosen = chosenIn(invocations);
        std::vector<Match> matches;
        std::vector<const FunctionRow*> untimed, unsized;
        for (const FunctionRow* row : chosen) {
            const auto size = sized.find(appOf(*row));
            if (const auto time = timed.find(nameOf(*row)); time == timed.end())
                untimed.push_back(row);
            else if (size != sized.end())
                matches.push_back(
                    {row, time->second, size->second->values[0] / functions_of_app[appOf(*row)]});
            else
                matches.push_back({unsized.emplace_back(row), time->second, like_.needs.ram_mb});
        }
        if (chosen.empty())
            reporter_.error({"functions", "invocations"},
                            "no function is ever called; choose another file");
        const bool has_times = reportGaps("durations", untimed, chosen.size(), "they are left out");
        const bool has_sizes = !settings_.has("memory") ||
                               reportGaps("memory", unsized, matches.size(),
                                          "they have the ram_mb of " + inQuotes(like_.name));
        return has_times && has_sizes ? matches : std::vector<Match>();
    }

    /// The real files lack a few rows. Returns false if they lack most, and so do not match.
    bool reportGaps(const char* key, const std::vector<const FunctionRow*>& lacking,
                    std::size_t of_all, const std::string& consequence) {
        if (lacking.empty())
            return true;
        double calls = 0;
        for (const FunctionRow* row : lacking)
            calls += row->values[0];
        const std::string gap =
            fmt::format("it has no value for {} of {}, such as {}", lacking.size(),
                        counted(of_all, "function"), inQuotes(lacking[0]->function));
        const bool matches = 2 * lacking.size() <= of_all;
        if (matches)
            reporter_.warn({"functions", key},
                           fmt::format("{}, so {}, with their {}; add their rows", gap, consequence,
                                       counted(static_cast<std::size_t>(calls), "call")));
        else
            reporter_.error({"functions", key}, gap +
                                                    ", so it does not match the invocations; give "
                                                    "the files of one day and one sample");
        return matches;
    }

    void takeNames() {
        for (const VmGroup& group : scenario_.vms)
            names_.insert(group.name);
        for (const Service& service : scenario_.services)
            names_.insert(service.name);
        for (const Source& source : scenario_.workload)
            names_.insert(source.name);
    }

    /// A hash goes by its first eight characters.
    std::string freeName(const std::string& function) {
        const bool is_hash =
            function.size() >= 32 &&
            function.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
        const std::string stem = is_hash ? lowercase(function.substr(0, 8)) : function;
        std::string name = stem;
        for (int number = 2; !names_.insert(name).second; ++number)
            name = fmt::format("{}-{}", stem, number);
        return name;
    }

    /// With every default, as all sources have.
    Node sourceSettings() const {
        Node arrival = Node::map({{"kind", Node::scalar("rates")},
                                  {"file", settings_["invocations"]},
                                  {"exact", Node::scalar("true")}});
        for (const char* key : {"scale", "cut_from_s", "cut_to_s"})
            arrival.set({key}, settings_[key]);
        if (scenario_.duration_s)
            arrival.set({"to_s"}, Node::scalar(*scenario_.duration_s));
        Node source = Node::map({{"service", Node::scalar(like_.name)}, {"arrival", arrival}});
        source.set({"deadline_s"}, settings_["deadline_s"]);
        Problems ignored; // Of the rest of a scenario, which this lacks.
        return validated(Node::map({{"workload", Node::list({source})}}), origin_,
                         ignored)["workload"]["0"];
    }

    /// Its price is in proportion to its memory, as a function's is.
    void add(const Match& match, const std::vector<double>& percents, const Node& source) {
        const std::string name = freeName(match.calls->function);
        const auto number = static_cast<std::uint32_t>(scenario_.services.size());
        VmGroup& group = scenario_.vms.emplace_back(like_);
        group.name = name;
        group.service = number;
        group.needs.ram_mb = match.ram_mb;
        if (group.billing.price_per_hour && like_.needs.ram_mb > 0)
            *group.billing.price_per_hour *= match.ram_mb / like_.needs.ram_mb;
        Service& service = scenario_.services.emplace_back(service_);
        service.name = name;
        service.groups = {scenario_.indexOf(group)};
        scenario_.workload.push_back(
            {.name = name,
             .settings = source,
             .rates = match.calls->calls,
             .operation = static_cast<std::uint32_t>(scenario_.operations.size())});
        scenario_.operations.push_back(
            {name, number,
             lengthOfFunction(*match.duration, percents,
                              settings_.number("reference_mips") / 1000)});
    }

    void checkSizes() {
        double calls = 0;
        for (const Source& source : scenario_.workload)
            calls += expectedCloudlets(source);
        if (functions_.count > limits::functions || calls > limits::cloudlets)
            reporter_.error(
                {"functions"},
                fmt::format(
                    "{} with {} are past the limit of {}, or of {}; give a count, or cut the day",
                    counted(functions_.count, "function"),
                    counted(static_cast<std::size_t>(calls), "call"),
                    counted(limits::functions, "function"), counted(limits::cloudlets, "call")));
        if (scenario_.startingVms() > limits::vms)
            reporter_.error(
                Path{"vms"} + functions_.like + "count",
                "each function starts with so many, which together are past the limit of " +
                    counted(limits::vms, "VM") + "; lower it");
        const VmGroup& largest =
            *std::ranges::max_element(std::span(scenario_.vms).last(functions_.count), {},
                                      [](const VmGroup& group) { return group.needs.ram_mb; });
        if (!scenario_.datacenters.empty() && !fitsAnEmptyHost(scenario_, largest))
            reporter_.error(
                {"functions", "memory"},
                fmt::format("no host could hold a VM of the function {}, with its {} MB; use "
                            "larger hosts",
                            inQuotes(largest.name), roundedText(largest.needs.ram_mb)));
    }

    const Node& settings_;
    const Origin& origin_;
    Scenario& scenario_;
    Reporter& reporter_;
    Functions& functions_;
    const Service service_; ///< The one that stood for all.
    const VmGroup like_;
    std::set<std::string> names_;
};

} // namespace

Parameter functionsParameter() {
    using namespace declare;
    return group(
               "functions",
               "A trace in the format of Azure Functions. Each of its functions becomes a service "
               "with a source, under the scenario's policies.",
               {file("invocations", "The calls of each function in each minute.").required(),
                file("durations", "Each function's mean duration and its percentiles, in ms.")
                    .required(),
                file("memory", "Each app's memory, which is divided among its functions.")
                    .ifUnset("that of like"),
                text("like",
                     "The VM group of which each function gets a copy, with its own memory.")
                    .labelled("VMs like")
                    .required(),
                integer("count", "Only so many functions, chosen by the hashes of their names.")
                    .atLeast(1)
                    .ifUnset("all"),
                seconds("deadline_s", "Of each call, from its arrival.").above(0).ifUnset("none"),
                number("scale", "Multiplies every count of calls.").above(0).rare(),
                seconds("cut_from_s", "Skips this much of the day.").notAbove("cut_to_s").rare(),
                seconds("cut_to_s", "Ends at this time of the day.").rare(),
                number("reference_mips",
                       "The speed of the machines on which the durations were measured.")
                    .labelled("Reference MIPS")
                    .above(0)
                    .byDefault(1000)
                    .rare()})
        .rare();
}

void addServiceOfFunctions(const Node& settings, Scenario& scenario, Reporter& reporter) {
    const Path path{"functions", "like"};
    const std::string& name = settings["functions"].text("like");
    const auto like = std::ranges::find(scenario.vms, name, &VmGroup::name);
    if (like == scenario.vms.end()) {
        std::vector<std::string> names;
        for (const VmGroup& group : scenario.vms)
            names.push_back(group.name);
        return reporter.error(path, fmt::format("there is no VM group {}; {}", inQuotes(name),
                                                suggestion(name, names)));
    }
    if (like->isTenant() || like->isEmpty() ||
        (!scenario.services.empty() && like->service != no_service))
        return reporter.error(path,
                              inQuotes(name) +
                                  (like->isTenant()  ? " has a load"
                                   : like->isEmpty() ? " has no VMs"
                                                     : " runs a service") +
                                  "; name a group that is only for the functions, with a pool");
    if (scenario.services.empty() && !settings["workload"].children.empty())
        return reporter.error({"workload"},
                              "beside functions, a source needs a service to send to; "
                              "add one under services, with VMs of its own");
    for (VmGroup& group : scenario.vms) {
        if (!scenario.services.empty() || group.isTenant())
            continue;
        group.service = no_service;
        if (&group != &*like && !group.isEmpty())
            reporter.warn(Path{"vms"} + scenario.indexOf(group),
                          "no function runs on these VMs, so they only cost; remove them");
    }
    like->service = static_cast<std::uint32_t>(scenario.services.size());
    scenario.services.push_back({.name = name, .groups = {scenario.indexOf(*like)}});
    scenario.functions = {.like = scenario.indexOf(*like)};
}

void addFunctions(const Node& settings, const Origin& origin, Scenario& scenario,
                  Reporter& reporter) {
    FunctionMaker(settings["functions"], origin, scenario, reporter).make();
}

} // namespace lotka
