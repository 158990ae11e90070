#include "engine/tune/plan.hpp"

#include "engine/core/settings/validate.hpp"
#include "engine/model/scenario.hpp"
#include "engine/scenario/edits.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/scenario/schema.hpp"

#include <fmt/format.h>

#include <set>

namespace lotka::tune {
namespace {

using Type = Parameter::Type;

const Parameter& rangeParameter() {
    using namespace declare;
    static const Parameter range =
        group("range", "",
              {number("min", "").notAbove("max"), number("max", ""), flag("log", false, "")});
    return range;
}

/// A setting as some variant has it.
struct Sighting {
    Parameter parameter;
    Node value;
};

class Planner {
public:
    Planner(const Node& tree, const Origin& origin, Problems& problems)
        : plan_{tree, origin}, problems_(problems),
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
        plan_.design = designOf(plan_.tree, plan_.origin.file.string(), problems_);
        plan_.design.axes.clear();
        readGoal();
        readLimits("at_most", true);
        readLimits("at_least", false);
        readKnobs();
        if (!hasErrors(problems_))
            placeShare();
        return std::move(plan_);
    }

private:
    /// Whether a policy of any variant may record a metric of its own.
    bool mayRecord() const {
        Problems ignored;
        for (std::size_t variant = 0; variant < plan_.design.variants.size(); ++variant)
            if (anyPolicy(
                    resolve(treeOfCase(plan_.tree, plan_.design, variant, plan_.origin, ignored),
                            plan_.origin, ignored),
                    &PolicyChoice::mayRecord))
                return true;
        return false;
    }

    bool isMetric(const std::string& name, const Path& path) {
        std::vector<std::string> names;
        for (const Metric& metric : allMetrics())
            if (metric.existsFor(MetricScope::Run))
                names.emplace_back(metric.name);
        if (std::ranges::count(names, name) > 0 ||
            (faultInRecordedName(name).empty() && mayRecord()))
            return true;
        reporter_.error(
            path, fmt::format("unknown metric {}; {}", inQuotes(name), suggestion(name, names)));
        return false;
    }

    void readGoal() {
        plan_.aim.maximizes = settings_.has("maximize");
        const std::string key = plan_.aim.maximizes ? "maximize" : "minimize";
        plan_.aim.goal = settings_.text(key);
        if (const Node& given = plan_.tree["tune"]; given.has("minimize") == given.has("maximize"))
            reporter_.error({"tune"}, "it needs one goal; give either minimize or maximize, such "
                                      "as minimize: cost");
        else if (settings_.has(key))
            isMetric(plan_.aim.goal, {"tune", key});
    }

    void readLimits(const std::string& key, bool is_upper) {
        for (const Node& entry : settings_[key].children) {
            const Path path{"tune", key, entry.key};
            const Node bound = validateAt(declare::number("", ""), plan_.tree, path, reporter_);
            if (!isMetric(entry.key, path) || bound.isEmpty())
                continue;
            const Limit limit{entry.key, parseNumber(bound.value).value_or(0), is_upper};
            for (const Limit& other : plan_.aim.limits)
                if (other.metric == limit.metric && other.bound < limit.bound)
                    reporter_.error(path, fmt::format("{} is above its at_most of {}, so nothing "
                                                      "can meet both; lower it",
                                                      limit.bound, other.bound));
            plan_.aim.limits.push_back(limit);
        }
    }

    void placeShare() {
        Aim& aim = plan_.aim;
        const std::vector<Metric> metrics = measuredMetrics(aim);
        for (const char* name : share_metrics)
            aim.share_columns.push_back(std::ranges::find(metrics, name, &Metric::name) -
                                        metrics.begin());
        aim.avoids_short = std::ranges::none_of(aim.limits, isShareMetric, &Limit::metric);
    }

    void readKnobs() {
        const std::vector<Node>& entries = settings_["vary"].children;
        std::set<std::string> used;
        for (std::size_t variant = 0; variant < plan_.design.variants.size(); ++variant) {
            Setting none;
            const Node tree = treeWith(plan_, variant, {}, none, problems_);
            VariantPlan& planned = plan_.variants.emplace_back(plan_.design.variants[variant]);
            planned.knobs = entries.empty() ? policyKnobs(tree, plan_.origin) : knobsOf(variant);
            Problems ignored;
            const Node complete = validated(tree, plan_.origin, ignored);
            for (const Knob& knob : planned.knobs) {
                used.insert(knob.path);
                planned.start.push_back(knob.shareOf(valueIn(complete, knob.path)).value_or(0.5));
            }
        }
        for (const Node& entry : entries)
            if (!used.contains(entry.key) && !reported_.contains(entry.key))
                reportUnused(entry.key, !used.empty());
        if (entries.empty() && used.empty())
            reporter_.error({"tune"}, "no policy here has a setting to tune; say what may change, "
                                      "as in vary: {vms.0.count: {min: 1, max: 50}}");
    }

    /// A setting of some other policy is only passed over, so that variants can be switched off.
    void reportUnused(const std::string& dotted, bool others_vary) {
        for (const Parameter& role : plan_.origin.schema->policies().fields)
            for (const Kind& kind : *role.kinds)
                for (const Parameter& parameter : kind.parameters)
                    if (const std::string shared = "policies." + role.key + "." + parameter.key;
                        others_vary && (dotted == shared || (dotted.starts_with("services.") &&
                                                             dotted.ends_with("." + shared))))
                        return reporter_.warn(
                            {"tune", "vary", dotted},
                            "no variant that runs has this setting, so it is passed over");
        reporter_.error({"tune", "vary", dotted}, whyUnused(dotted));
    }

    Node valueIn(const Node& tree, const std::string& dotted) const {
        try {
            const Node value = settingAt(tree, parsePath(tree, dotted), *plan_.origin.schema);
            return value.has("kind") ? Node::scalar(value.text("kind")) : value;
        } catch (const InputError&) {
            return {};
        }
    }

    /// Lists of values go first, as a kind or a signal decides which numbers a policy has.
    std::vector<Knob> knobsOf(std::size_t variant) {
        std::vector<Knob> lists, knobs;
        for (const Node& entry : settings_["vary"].children)
            if (entry.isList() && !entry.children.empty())
                lists.push_back({.path = entry.key, .values = Node::list(entry.children).children});
        for (const Node& entry : settings_["vary"].children) {
            const std::optional<Sighting> seen = sight(variant, entry, lists);
            if (!seen || reported_.contains(entry.key))
                continue;
            const std::size_t before = problems_.size();
            knobs.push_back(knobOf(entry, *seen));
            if (problems_.size() > before)
                reported_.insert(entry.key);
        }
        return knobs;
    }

    /// Looks for the entry's setting in the variant, under each combination of the `lists`.
    std::optional<Sighting> sight(std::size_t variant, const Node& entry,
                                  std::vector<Knob> lists) const {
        constexpr std::size_t most_combinations = 256;
        std::erase_if(lists,
                      [&](const Knob& knob) { return knob.path == entry.key || knob.isOrdered(); });
        for (std::size_t combination = 0; combination < most_combinations; ++combination) {
            Setting setting;
            std::size_t rest = combination;
            for (const Knob& list : lists) {
                setting.push_back(list.values[rest % list.values.size()]);
                rest /= list.values.size();
            }
            if (rest > 0)
                break;
            Problems ignored, problems;
            const Node tree = treeWith(plan_, variant, lists, setting, ignored);
            std::vector<Knob> knobs = lists;
            knobs.push_back({entry.key});
            setting.push_back(Node::scalar(1));
            treeWith(plan_, variant, knobs, setting, problems);
            if (setting.back().isEmpty() || problems.size() > ignored.size())
                continue;
            if (auto parameter = parameterAt(tree, parsePath(tree, entry.key), plan_.origin))
                return Sighting{std::move(*parameter), valueIn(tree, entry.key)};
        }
        return std::nullopt;
    }

    std::string whyUnused(const std::string& dotted) const {
        std::set<std::string> keys;
        std::string fault;
        for (std::size_t variant = 0; variant < plan_.variants.size(); ++variant) {
            Problems problems;
            Setting none;
            const Node tree = treeWith(plan_, variant, {}, none, problems);
            try {
                const Path parent = parentOf(parsePath(tree, dotted));
                const Node complete = validated(tree, plan_.origin, problems);
                const Node siblings = settingAt(complete, parent, *plan_.origin.schema);
                for (const Node& sibling : siblings.children)
                    keys.insert(sibling.key);
            } catch (const InputError& error) {
                fault = error.problems()[0].message;
            }
        }
        const std::string last = dotted.substr(dotted.rfind('.') + 1);
        keys.erase(last);
        return keys.empty() && !fault.empty()
                   ? fault
                   : fmt::format("no variant has {} to vary; {}", inQuotes(last),
                                 keys.empty() ? "write a path such as policies.scaler.upper"
                                              : suggestion(last, {keys.begin(), keys.end()}));
    }

    Knob knobOf(const Node& entry, const Sighting& seen) {
        const Path path{"tune", "vary", entry.key};
        const Parameter& outer = seen.parameter;
        // A quantity that may be drawn varies as its plain number.
        const Parameter& parameter =
            outer.type == Type::Kinded && !outer.fields.empty() ? outer.fields[0] : outer;
        Knob knob{entry.key};
        if (entry.isList() && !entry.children.empty()) {
            for (std::size_t i = 0; i < entry.children.size(); ++i) {
                const Node& item = entry.children[i];
                knob.values.push_back(
                    item.isScalar() ? validateAt(outer, plan_.tree, path + i, reporter_) : item);
                if (knob.values.back().isMap() && item.isScalar())
                    knob.values.back() = item;
            }
        } else if (entry.isScalar() || entry.isList()) {
            reporter_.error(path, "give a range such as {min: 1, max: 10}, or a list of values");
        } else if (parameter.isNumeric()) {
            return rangeOf(entry, parameter, seen.value);
        } else if (entry.children.empty() && parameter.type == Type::Choice) {
            for (const std::string& choice : parameter.choices)
                knob.values.push_back(Node::scalar(choice));
        } else if (entry.children.empty() && parameter.type == Type::Flag) {
            knob.values = {Node::scalar("false"), Node::scalar("true")};
        } else {
            reporter_.error(path, "this setting is not a number; list the values to try, as in "
                                  "[a, b]");
        }
        return knob;
    }

    Knob rangeOf(const Node& entry, const Parameter& parameter, const Node& value) {
        const Path path{"tune", "vary", entry.key};
        Knob knob = knobOver(entry.key, parameter, value);
        const std::size_t before = problems_.size();
        const Node range =
            entry.isMap() ? validateAt(rangeParameter(), plan_.tree, path, reporter_) : Node();
        for (const char* end : {"min", "max"}) {
            // A range may reach past what one variant's policy allows, as long as some of it is
            // left.
            const bool reaches_out = end == std::string_view("min")
                                         ? range.numberOr(end, absent) <= parameter.min &&
                                               range.numberOr("max", infinity) > parameter.min
                                         : range.numberOr(end, absent) > parameter.max &&
                                               range.numberOr("min", -infinity) < parameter.max;
            if (range.has(end) && !reaches_out)
                validateAt(parameter, plan_.tree, path + end, reporter_);
            else if (!entry.has(end) && parameter.slider_max <= parameter.slider_min)
                reporter_.error(path, fmt::format("this setting has no range of its own; give {}",
                                                  inQuotes(end)));
        }
        knob.min = std::max(range.numberOr("min", knob.min), parameter.min);
        knob.max = std::min(range.numberOr("max", knob.max), parameter.max);
        knob.is_log = entry.children.empty() ? knob.is_log : range.flag("log");
        if (problems_.size() > before)
            return knob;
        if (knob.min > knob.max)
            reporter_.error(path, fmt::format("the range runs from {} down to {}; give both min "
                                              "and max",
                                              knob.min, knob.max));
        else if (knob.is_log && knob.min <= 0)
            reporter_.error(path + "log", "a logarithmic range must start above 0; raise min");
        return knob;
    }

    Plan plan_;
    Problems& problems_;
    Reporter reporter_;
    Node settings_;
    std::set<std::string> reported_; ///< Entries of `vary`, so that each fault is told once.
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

Knob knobOver(std::string path, const Parameter& parameter, const Node& value) {
    constexpr double wide_ratio = 50;
    Knob knob{std::move(path), std::max(parameter.slider_min, parameter.min),
              std::min(parameter.slider_max, parameter.max)};
    if (const std::optional<double> number = parseNumber(value.value)) {
        knob.min = std::min(knob.min, *number);
        knob.max = std::max(knob.max, *number);
    }
    knob.is_log = knob.min > 0 && knob.max >= wide_ratio * knob.min;
    knob.is_whole = parameter.type == Type::Integer;
    return knob;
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
