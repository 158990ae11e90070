#include "engine/tune/plan.hpp"

#include "engine/core/settings/validate.hpp"
#include "engine/scenario/edits.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/scenario/schema.hpp"
#include "engine/study/differences.hpp"

namespace lotka::tune {
namespace {

class Planner {
public:
    Planner(const Node& tree, const Origin& origin, Problems& problems)
        : plan_{variantsOf(tree, origin, problems)}, problems_(problems),
          reporter_(tree, origin.file.string(), problems) {}

    Plan read() && {
        if (!plan_.tree.has("tune")) {
            reporter_.error({}, "there is nothing to tune for; add, for example, tune: {minimize: "
                                "cost, at_most: {sla_violation_rate: 0.03}}");
            return std::move(plan_);
        }
        settings_ = validateAt(tuneParameter(), plan_.tree, {"tune"}, reporter_);
        if (settings_.isEmpty())
            return std::move(plan_);
        plan_.runs = static_cast<std::size_t>(settings_.numberOr("runs", 0));
        plan_.searches = static_cast<std::size_t>(settings_.numberOr("searches", 1));
        readGoal();
        plan_.aim.limits = readLimits(plan_, "tune", settings_, reporter_);
        readKnobs();
        if (!hasErrors(problems_))
            placeShare();
        return std::move(plan_);
    }

private:
    void readGoal() {
        plan_.aim.maximizes = settings_.has("maximize");
        const std::string key = plan_.aim.maximizes ? "maximize" : "minimize";
        plan_.aim.goal = settings_.text(key);
        if (const Node& given = plan_.tree["tune"]; given.has("minimize") == given.has("maximize"))
            reporter_.error({"tune"}, "it needs one goal; give either minimize or maximize, such "
                                      "as minimize: cost");
        else if (settings_.has(key))
            checkMetric(plan_, plan_.aim.goal, {"tune", key}, reporter_);
    }

    void placeShare() {
        Aim& aim = plan_.aim;
        const std::vector<Metric> metrics = measuredMetrics(aim);
        for (const char* name : share_metrics)
            aim.share_columns.push_back(std::ranges::find(metrics, name, &Metric::name) -
                                        metrics.begin());
        aim.avoids_short = std::ranges::none_of(aim.limits, isShareMetric, &Limit::metric);
    }

    /// Drops the knobs that rescale a search's score, if the aim has one. The tuner would otherwise
    /// lower it by weighing less, or by setting HEFT a harder problem.
    void keepScaleOfSearch(std::vector<Knob>& knobs, bool are_default) {
        const Aim& aim = plan_.aim;
        if (!isOnScaleOfSearch(aim.goal) &&
            std::ranges::none_of(aim.limits, isOnScaleOfSearch, &Limit::metric))
            return;
        std::erase_if(knobs, [&](const Knob& knob) {
            const bool rescales = !knob.path.starts_with("policies.") ||
                                  changesScaleOfSearch(knob.path.substr(knob.path.rfind('.') + 1));
            if (rescales && !are_default)
                reporter_.error({"tune", "vary", knob.path},
                                "it changes the scale of a search's score and hypervolume; remove "
                                "it, or aim at makespan_s or cost");
            return rescales;
        });
    }

    void readKnobs() {
        const std::vector<Node>& entries = settings_["vary"].children;
        VaryReader vary(plan_, "tune", problems_);
        for (std::size_t variant = 0; variant < plan_.design.variants.size(); ++variant) {
            Setting none;
            const Node tree = treeWith(plan_, variant, {}, none, problems_);
            VariantPlan& planned = plan_.variants.emplace_back(plan_.design.variants[variant]);
            planned.knobs =
                entries.empty() ? policyKnobs(tree, plan_.origin) : vary.knobsOf(variant);
            keepScaleOfSearch(planned.knobs, entries.empty());
            Problems ignored;
            const Node complete = validated(tree, plan_.origin, ignored);
            for (const Knob& knob : planned.knobs)
                planned.start.push_back(
                    knob.shareOf(valueIn(complete, knob.path, plan_.origin)).value_or(0.5));
        }
        vary.reportUnused();
        if (entries.empty() && std::ranges::all_of(plan_.variants, [](const VariantPlan& planned) {
                return planned.knobs.empty();
            }))
            reporter_.error({"tune"}, "no policy here has a setting to tune; say what may change, "
                                      "as in vary: {vms.0.count: {min: 1, max: 50}}");
    }

    Plan plan_;
    Problems& problems_;
    Reporter reporter_;
    Node settings_;
};

} // namespace

const Parameter& tuneParameter() {
    using namespace declare;
    static const Parameter tune = group(
        "tune", "What to search the settings for.",
        {text("minimize", "The metric to make as low as the limits allow."),
         text("maximize", "Or the metric to make as high."),
         edits("at_most", "Metrics, and the mean that each must not pass."),
         edits("at_least", "Metrics, and the mean that each must reach."),
         edits("vary", "Paths, and for each {min, max, log}, a list of values, or {} for its own "
                       "range. Left out, every slider of each variant's policies varies."),
         integer("runs", "Simulations in each search of each variant, the final check included.")
             .labelled("Runs in a search")
             .atLeast(20)
             .atMost(100'000)
             .byDefault(3000),
         integer("searches", "How many times to search for each variant, to show how much of a "
                             "result is the luck of the search. The middle result is kept.")
             .labelled("Searches")
             .atLeast(1)
             .atMost(20)
             .byDefault(1)});
    return tune;
}

Plan planOf(const Node& tree, const Origin& origin, Problems& problems) {
    return Planner(tree, origin, problems).read();
}

std::vector<Metric> measuredMetrics(const Aim& aim) {
    std::vector<Metric> metrics;
    for (std::size_t column = 0; column < aim.columns(); ++column)
        metrics.push_back(aim.metricOf(column));
    for (const Metric& metric : allMetrics())
        if (metric.existsFor(MetricScope::Run) &&
            std::ranges::count(metrics, metric.name, &Metric::name) == 0)
            metrics.push_back(metric);
    return metrics;
}

std::vector<Knob> policyKnobs(const Node& tree_of_case, const Origin& origin) {
    Problems ignored;
    const Node complete = validated(tree_of_case, origin, ignored);
    std::vector<Knob> knobs;
    const auto addKnobs = [&](const Path& holder) {
        for (const Node& policy : complete.at(holder).children) {
            // What a service takes from the scenario's policy is tuned there.
            const bool adjusts = adjustsPolicy(tree_of_case, holder + policy.key);
            for (const Node& value : policy.children) {
                const Path path = holder + policy.key + value.key;
                const std::optional<Parameter> parameter = parameterAt(complete, path, origin);
                if (parameter && parameter->isNumeric() && !parameter->is_rare &&
                    parameter->slider_max > parameter->slider_min &&
                    !(adjusts && tree_of_case.at(path).isEmpty()))
                    knobs.push_back(knobOver(spellPath(complete, path), *parameter, value));
            }
        }
    };
    addKnobs({"policies"});
    for (std::size_t i = 0; i < complete["services"].children.size(); ++i)
        addKnobs(Path{"services"} + i + "policies");
    return knobs;
}

} // namespace lotka::tune
