#include "engine/tune/sensitivity/plan.hpp"

#include "engine/core/limits.hpp"
#include "engine/core/settings/validate.hpp"
#include "engine/scenario/edits.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/tune/vary.hpp"

#include <fmt/format.h>

#include <regex>

namespace lotka::sensitivity {
namespace {

constexpr const char* section = "sensitivity";

/// "Length: Mean (MI)" for "Length (MI): Mean (MI)".
std::string withOneUnit(const std::string& title) {
    static const std::regex inner_unit(R"( \([^()]*\)(?=: ))");
    return std::regex_replace(title, inner_unit, "");
}

/// Adds each knob once, with the range and the title from the first variant that has it.
void readKnobs(Plan& plan, Problems& problems) {
    tune::VaryReader vary(plan, section, problems);
    Reporter reporter(plan.tree, plan.origin.file.string(), problems);
    std::map<std::string, std::pair<tune::Knob, std::string>> found;
    std::map<std::string, std::set<std::string>> own_values;
    for (std::size_t variant = 0; variant < plan.variants(); ++variant) {
        tune::Setting none;
        Problems ignored;
        const Node own = tune::treeWith(plan, variant, {}, none, problems);
        const Node complete = validated(own, plan.origin, ignored);
        for (const tune::Knob& knob : vary.knobsOf(variant)) {
            found.try_emplace(
                knob.path, knob,
                withOneUnit(titleOfSetting(complete, parsePath(own, knob.path), plan.origin)));
            own_values[knob.path].insert(tune::valueIn(complete, knob.path, plan.origin).value);
        }
    }
    vary.reportUnused();
    for (const Node& entry : plan.tree[section]["vary"].children) {
        if (!found.contains(entry.key))
            continue;
        plan.knobs.push_back(found.at(entry.key).first);
        plan.titles.push_back(found.at(entry.key).second);
        if (own_values[entry.key].size() > 1)
            reporter.warn({section, "vary", entry.key},
                          "the variants differ in this, and each world gives them all one value "
                          "in place of their own; remove it if they are to keep those");
    }
}

} // namespace

const Parameter& sensitivityParameter() {
    using namespace declare;
    static const Parameter declared = group(
        section, "The worlds in which to try whether a verdict holds.",
        {edits("vary", "Paths, and for each {min, max, log} or a list of values. Left out, up to "
                       "six numbers of the workload and the VMs vary around their values."),
         list("metrics",
              "What to judge. Left out, those of the first table, or else the cost and "
              "the SLA violation rate or the response.",
              text("", "")),
         edits("at_most",
               "Metrics and their limits. A variant cannot win a world in which it is above one."),
         edits("at_least", "Or in which it is below one of these."),
         integer("runs", "Simulations of each variant.")
             .atLeast(1)
             .atMost(100'000)
             .byDefault(4000)});
    return declared;
}

Plan planOf(const Node& tree, const Origin& origin, Problems& problems) {
    Plan plan{tune::variantsOf(tree, origin, problems)};
    Reporter reporter(plan.tree, origin.file.string(), problems);
    if (!plan.tree.has(section))
        plan.tree.set({section}, Node::map());
    Node settings = validateAt(sensitivityParameter(), plan.tree, {section}, reporter);
    if (hasErrors(problems))
        return plan;
    if (settings["vary"].children.empty())
        plan.tree.set({section, "vary"}, proposedRanges(plan));
    if (settings["metrics"].children.empty()) {
        settings.set({"metrics"}, proposedMetrics(plan));
        plan.tree.set({section, "metrics"}, settings["metrics"]);
    }
    for (std::size_t i = 0; const Node& name : settings["metrics"].children)
        if (tune::checkMetric(plan, name.value, Path{section, "metrics"} + i++, reporter) &&
            std::ranges::count(plan.metrics, name.value) == 0)
            plan.metrics.push_back(name.value);
    plan.limits = tune::readLimits(plan, section, settings, reporter);
    for (const Limit& limit : plan.limits)
        if (plan.columnOf(limit.metric) == plan.metrics.size())
            plan.metrics.push_back(limit.metric);
    readKnobs(plan, problems);
    const auto runs = static_cast<std::size_t>(settings.number("runs"));
    plan.samples = runs / plan.worldsPerSample();
    if (hasErrors(problems))
        return plan;
    if (plan.knobs.empty())
        reporter.error({section}, "Lotka finds no number here to vary; say which may change, as in "
                                  "vary: {vms.0.boot_s: {min: 10, max: 180}}");
    else if (plan.samples < fewest_samples)
        reporter.error({section, "runs"}, fmt::format("{} are too few for {}; give at least {}",
                                                      runs, counted(plan.knobs.size(), "setting"),
                                                      fewest_samples * plan.worldsPerSample()));
    else if (runs * plan.variants() > limits::runs)
        reporter.error({section, "runs"}, "with all variants it is past the limit of " +
                                              counted(limits::runs, "run") + "; use fewer");
    return plan;
}

} // namespace lotka::sensitivity
