#include "engine/tune/variants.hpp"

#include "engine/core/settings/validate.hpp"
#include "engine/model/scenario.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/study/notes.hpp"

#include <fmt/format.h>

namespace lotka::tune {
namespace {

/// Whether a policy of any variant may record a metric of its own.
bool mayRecord(const Variants& variants) {
    Problems ignored;
    for (std::size_t variant = 0; variant < variants.design.variants.size(); ++variant)
        if (anyPolicy(resolve(treeOfCase(variants.tree, variants.design, variant, variants.origin,
                                         ignored),
                              variants.origin, ignored),
                      &PolicyChoice::mayRecord))
            return true;
    return false;
}

} // namespace

Variants variantsOf(const Node& tree, const Origin& origin, Problems& problems) {
    Variants variants{tree, origin, designOf(tree, origin.file.string(), problems)};
    variants.design.axes.clear();
    return variants;
}

Node treeWith(const Variants& variants, std::size_t variant, const std::vector<Knob>& knobs,
              Setting& setting, Problems& problems) {
    Design design = variants.design;
    std::vector<std::size_t> given;
    for (std::size_t i = 0; i < knobs.size(); ++i) {
        if (!setting[i].isEmpty()) {
            design.axes.push_back({knobs[i].path, {""}, {setting[i]}});
            given.push_back(i);
        }
    }
    std::vector<bool> used(given.size());
    Node tree = treeOfCase(variants.tree, design, variant, variants.origin, problems, &used);
    for (std::size_t axis = 0; axis < given.size(); ++axis)
        if (!used[axis])
            setting[given[axis]] = {};
    return tree;
}

Scenario scenarioWith(const Variants& variants, std::size_t variant, const std::vector<Knob>& knobs,
                      Setting& setting) {
    Problems problems;
    Scenario scenario =
        resolve(treeWith(variants, variant, knobs, setting, problems), variants.origin, problems);
    std::erase_if(problems,
                  [](const Problem& problem) { return problem.severity == Severity::Warning; });
    if (!problems.empty())
        throw InputError(std::move(problems));
    return scenario;
}

bool checkMetric(const Variants& variants, const std::string& name, const Path& path,
                 Reporter& reporter) {
    std::vector<std::string> names;
    for (const Metric& metric : allMetrics())
        if (metric.existsFor(MetricScope::Run))
            names.emplace_back(metric.name);
    if (isOnScaleOfSearch(name))
        if (const std::string setting = settingThatRescales(
                variantSettings(variants.tree, variants.design, variants.origin), true);
            !setting.empty()) {
            reporter.error(path, fmt::format("the variants differ in the {}, so their {} is on "
                                             "different scales; give them the same, or use "
                                             "makespan_s or cost",
                                             setting, name));
            return false;
        }
    if (std::ranges::count(names, name) > 0 ||
        (faultInRecordedName(name).empty() && mayRecord(variants)))
        return true;
    reporter.error(path,
                   fmt::format("unknown metric {}; {}", inQuotes(name), suggestion(name, names)));
    return false;
}

std::vector<Limit> readLimits(const Variants& variants, const std::string& section,
                              const Node& settings, Reporter& reporter) {
    std::vector<Limit> limits;
    for (const std::string key : {"at_most", "at_least"}) {
        for (const Node& entry : settings[key].children) {
            const Path path{section, key, entry.key};
            const Node bound = validateAt(declare::number("", ""), variants.tree, path, reporter);
            if (!checkMetric(variants, entry.key, path, reporter) || bound.isEmpty())
                continue;
            const Limit limit{entry.key, parseNumber(bound.value).value_or(0), key == "at_most"};
            for (const Limit& other : limits)
                if (other.metric == limit.metric && other.bound < limit.bound)
                    reporter.error(path, fmt::format("{} is above its at_most of {}, so nothing "
                                                     "can meet both; lower it",
                                                     limit.bound, other.bound));
            limits.push_back(limit);
        }
    }
    return limits;
}

std::string needsOf(const std::string& metric) {
    static const std::map<std::string, std::string> needs{
        {"cost", "give a VM group a price_per_hour, or a datacenter prices"},
        {"sla_violation_rate", "give the workload a deadline_s"},
        {"energy_kwh", "give the hosts a power model"}};
    const auto found = needs.find(metric);
    if (found != needs.end())
        return found->second;
    if (!findMetric(metric))
        return "check its spelling, or have the policy record it after the warm-up";
    return metric.ends_with("_accuracy") || metric.ends_with("_time") || metric == "jitter_per_hour"
               ? "turn it on with elasticity: {window_s: 60}"
               : fmt::format("choose a metric that lotka-cli run reports for it. {} is this: {}",
                             metric, metricNamed(metric).help);
}

} // namespace lotka::tune
