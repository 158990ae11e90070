#include "engine/study/design.hpp"

#include "engine/core/settings/validate.hpp"
#include "engine/core/text.hpp"
#include "engine/scenario/edits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lotka {
namespace {

/// Whether the scenario, or one of its variants, declares the setting as a whole number.
bool takesWholeNumbers(const Node& tree, const std::string& dotted) {
    const Origin origin;
    const auto is_whole = [&](const Node& edits) {
        try {
            Node edited = Node::map({{"datacenters", tree["datacenters"]},
                                     {"vms", tree["vms"]},
                                     {"services", tree["services"]},
                                     {"workload", tree["workload"]},
                                     {"policies", tree["policies"]}});
            for (const Node& edit : edits.children)
                applyEdit(edited, parsePath(edited, edit.key), edit, origin);
            const auto parameter = parameterAt(edited, parsePath(edited, dotted), origin);
            return parameter && parameter->type == Parameter::Type::Integer;
        } catch (const InputError&) { // Each case reports it.
            return false;
        }
    };
    return is_whole({}) || std::ranges::any_of(tree["variants"].children, [&](const Node& variant) {
               return is_whole(variant["set"]);
           });
}

/// An axis written as `{from, to, step}` or `{from, to, count, log}`.
const Parameter& sweepRangeParameter() {
    using namespace declare;
    const auto has_no_step = [](const Node& range) { return !range.has("step"); };
    static const Parameter range = group(
        "range", "",
        {number("from", "The first value.").required(), number("to", "The last value.").required(),
         number("step", "From one value to the next.").above(0),
         integer("count", "The number of values.")
             .atLeast(2)
             .atMost(limits::cases)
             .when("without step", has_no_step),
         flag("log", false, "Equal ratios, in place of equal steps.")
             .when("without step", has_no_step)});
    return range;
}

} // namespace

std::vector<Node> valuesOfRange(const Node& tree, const std::string& dotted, Reporter& reporter) {
    const Path path{"sweep", dotted};
    const auto refuse = [&](const std::string& message) {
        reporter.error(path, message);
        return std::vector<Node>();
    };
    const Node range = validateAt(sweepRangeParameter(), tree, path, reporter);
    if (std::ranges::any_of(std::array{"from", "to", "step", "count"}, [&](std::string_view key) {
            return !range.has(key) &&
                   (key == "from" || key == "to" || (tree.at(path).has(key) && !range.has("step")));
        }))
        return {};
    const double from = range.number("from");
    const double to = range.number("to");
    if (!range.has("step") && !range.has("count"))
        return refuse("a range needs a step or a count; add one");
    if (range.flag("log") && (from <= 0 || to <= 0))
        return refuse("a log range must stay above 0; change its ends, or remove log");
    const double step = std::copysign(range.numberOr("step", 0), to - from);
    const double count =
        range.has("step") ? std::floor((to - from) / step + 1e-9) + 1 : range.number("count");
    if (count > limits::cases)
        return refuse(fmt::format("{} values are past the limit of {}; lengthen the step",
                                  roundedText(count), roundedText(limits::cases)));

    const bool rounds = !range.has("step") && takesWholeNumbers(tree, dotted);
    std::vector<Node> values;
    for (int i = 0; i < count; ++i) {
        const double share = i / std::max(count - 1, 1.0);
        double value = range.has("step")   ? from + i * step
                       : range.flag("log") ? from * std::pow(to / from, share)
                                           : std::lerp(from, to, share);
        if (!range.flag("log") && std::abs(value) < 1e-12 * std::abs(to - from))
            value = 0;
        // Twelve digits, so that 0.1 + 0.2 is 0.3.
        Node made =
            Node::scalar(*parseNumber(fmt::format("{:.12g}", rounds ? std::round(value) : value)));
        made.line = tree.at(path).line;
        made.column = tree.at(path).column;
        if (values.empty() || values.back() != made)
            values.push_back(std::move(made));
    }
    return values;
}

} // namespace lotka
