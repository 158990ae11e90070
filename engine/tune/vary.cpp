#include "engine/tune/vary.hpp"

#include "engine/core/settings/validate.hpp"
#include "engine/scenario/edits.hpp"
#include "engine/scenario/schema.hpp"

#include <fmt/format.h>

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

} // namespace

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

Node valueIn(const Node& tree, const std::string& dotted, const Origin& origin) {
    try {
        const Node value = settingAt(tree, parsePath(tree, dotted), *origin.schema);
        return value.has("kind") ? Node::scalar(value.text("kind")) : value;
    } catch (const InputError&) {
        return {};
    }
}

std::span<const Node> VaryReader::entries() const {
    const Node& vary = variants_.tree[section_]["vary"];
    return vary.isMap() ? vary.children : std::span<const Node>();
}

void VaryReader::reportUnused() {
    for (const Node& entry : entries())
        if (!used_.contains(entry.key))
            reportUnused(entry.key);
}

/// Lists of values go first, as a kind or a signal decides which numbers a policy has.
std::vector<Knob> VaryReader::knobsOf(std::size_t variant) {
    std::vector<Knob> lists, knobs;
    for (const Node& entry : entries())
        if (entry.isList() && !entry.children.empty())
            lists.push_back({.path = entry.key, .values = Node::list(entry.children).children});
    for (const Node& entry : entries()) {
        const std::optional<Sighting> seen = sight(variant, entry, lists);
        if (!seen || reported_.contains(entry.key))
            continue;
        const std::size_t before = problems_.size();
        knobs.push_back(knobOf(entry, *seen));
        used_.insert(entry.key);
        if (problems_.size() > before)
            reported_.insert(entry.key);
    }
    return knobs;
}

/// Looks for the entry's setting in the variant, under each combination of the `lists`.
std::optional<VaryReader::Sighting> VaryReader::sight(std::size_t variant, const Node& entry,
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
        const Node tree = treeWith(variants_, variant, lists, setting, ignored);
        std::vector<Knob> knobs = lists;
        knobs.push_back({entry.key});
        setting.push_back(Node::scalar(1));
        treeWith(variants_, variant, knobs, setting, problems);
        if (setting.back().isEmpty() || problems.size() > ignored.size())
            continue;
        if (auto parameter = parameterAt(tree, parsePath(tree, entry.key), variants_.origin))
            return Sighting{std::move(*parameter), valueIn(tree, entry.key, variants_.origin)};
    }
    return std::nullopt;
}

Knob VaryReader::knobOf(const Node& entry, const Sighting& seen) {
    const Path path{section_, "vary", entry.key};
    const Parameter& outer = seen.parameter;
    // A quantity that may be drawn varies as its plain number.
    const Parameter& parameter =
        outer.type == Type::Kinded && !outer.fields.empty() ? outer.fields[0] : outer;
    Knob knob{entry.key};
    if (entry.isList() && !entry.children.empty()) {
        for (std::size_t i = 0; i < entry.children.size(); ++i) {
            const Node& item = entry.children[i];
            knob.values.push_back(
                item.isScalar() ? validateAt(outer, variants_.tree, path + i, reporter_) : item);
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

Knob VaryReader::rangeOf(const Node& entry, const Parameter& parameter, const Node& value) {
    const Path path{section_, "vary", entry.key};
    Knob knob = knobOver(entry.key, parameter, value);
    const std::size_t before = problems_.size();
    const Node range =
        entry.isMap() ? validateAt(rangeParameter(), variants_.tree, path, reporter_) : Node();
    for (const char* end : {"min", "max"}) {
        // A range may reach past what one variant's policy allows, as long as some of it is
        // left.
        const bool reaches_out = end == std::string_view("min")
                                     ? range.numberOr(end, absent) <= parameter.min &&
                                           range.numberOr("max", infinity) > parameter.min
                                     : range.numberOr(end, absent) > parameter.max &&
                                           range.numberOr("min", -infinity) < parameter.max;
        if (range.has(end) && !reaches_out)
            validateAt(parameter, variants_.tree, path + end, reporter_);
        else if (!entry.has(end) && parameter.slider_max <= parameter.slider_min)
            reporter_.error(
                path, fmt::format("this setting has no range of its own; give {}", inQuotes(end)));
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

/// A setting of some other policy is only passed over, so that variants can be switched off.
void VaryReader::reportUnused(const std::string& dotted) {
    for (const Parameter& role : variants_.origin.schema->policies().fields)
        for (const Kind& kind : *role.kinds)
            for (const Parameter& parameter : kind.parameters)
                if (const std::string shared = "policies." + role.key + "." + parameter.key;
                    !used_.empty() && (dotted == shared || (dotted.starts_with("services.") &&
                                                            dotted.ends_with("." + shared))))
                    return reporter_.warn(
                        {section_, "vary", dotted},
                        "no variant that runs has this setting, so it is passed over");
    reporter_.error({section_, "vary", dotted}, whyUnused(dotted));
}

std::string VaryReader::whyUnused(const std::string& dotted) const {
    std::set<std::string> keys;
    std::string fault;
    for (std::size_t variant = 0; variant < variants_.design.variants.size(); ++variant) {
        Problems problems;
        Setting none;
        const Node tree = treeWith(variants_, variant, {}, none, problems);
        try {
            const Path parent = parentOf(parsePath(tree, dotted));
            const Node complete = validated(tree, variants_.origin, problems);
            const Node siblings = settingAt(complete, parent, *variants_.origin.schema);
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

} // namespace lotka::tune
