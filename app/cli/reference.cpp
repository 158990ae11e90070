#include "app/cli/commands.hpp"

#include "engine/figures/grammar.hpp"
#include "engine/figures/style.hpp"
#include "engine/policies/fields.hpp"
#include "engine/scenario/schema.hpp"
#include "engine/tune/plan.hpp"
#include "engine/tune/sensitivity/plan.hpp"

#include <fmt/format.h>

#include <set>

namespace lotka::cli {
namespace {

using Type = Parameter::Type;

std::string firstSentence(const std::string& text) {
    const std::size_t stop = text.find(". ");
    return stop == std::string::npos ? text : text.substr(0, stop + 1);
}

std::string valuesOf(const Parameter& parameter) {
    const bool is_nested =
        parameter.type == Type::Group ||
        (parameter.type == Type::List && parameter.fields[0].type == Type::Group);
    return (is_nested ? "see below" : parameter.expectation()) +
           (parameter.unit.empty() ? "" : ", in " + parameter.unit);
}

std::string helpOf(const Parameter& parameter) {
    return parameter.help + (parameter.condition ? " Only " + parameter.condition_text + "." : "");
}

std::string tableOf(const Parameters& parameters) {
    if (parameters.empty())
        return {};
    std::string text = "| Key | Default | Values | Meaning |\n|---|---|---|---|\n";
    for (const Parameter& parameter : parameters)
        text += fmt::format("| `{}` | {} | {} | {} |\n", parameter.key,
                            parameter.is_required ? "required" : parameter.fallback.value,
                            valuesOf(parameter), helpOf(parameter));
    return text + "\n";
}

std::string kindsOf(const Parameter& parameter) {
    const Parameters shared =
        parameter.key == "scaler" ? ScalingLimits::parameters() : Parameters();
    std::string text = shared.empty() ? "" : "### Every scaler\n\n" + tableOf(shared);
    for (const Kind& kind : *parameter.kinds) {
        if (parameter.key == "load" && kind.name != "file" && kind.name != "wander")
            continue; // The others are those of every drawn quantity.
        Parameters own = kind.parameters;
        std::erase_if(
            own, [&](const Parameter& one) { return findParameter(shared, one.key) != nullptr; });
        text += fmt::format("### {}: {}\n\n{}\n\n{}", parameter.key, kind.name, kind.help,
                            tableOf(own));
        for (const Parameter& list : own)
            if (list.type == Type::List && list.fields[0].type == Type::Group)
                text +=
                    fmt::format("Each of `{}`:\n\n{}", list.key, tableOf(list.fields[0].fields));
    }
    return text;
}

std::string sectionsOf(const Parameter& group, const std::string& path) {
    std::string text =
        fmt::format("## {}\n\n{}", path.empty() ? "Top level" : path, tableOf(group.fields));
    for (const Parameter& field : group.fields) {
        const Parameter& inner = field.type == Type::List ? field.fields[0] : field;
        // Panels and further axes have the keys of the figure and of its x axis.
        if (field.key == "panels" || field.key == "y_axis" || field.key == "y2_axis")
            continue;
        if (inner.type == Type::Group)
            text += sectionsOf(inner, (path.empty() ? "" : path + ".") + field.key +
                                          (field.type == Type::List ? ".NAME" : ""));
        else if (field.type == Type::Kinded &&
                 (field.fields.empty() || field.key == "carbon_g_per_kwh" || field.key == "load" ||
                  field.key == "length_mi")) // Its kinds stand for every drawn quantity.
            text += kindsOf(field);
    }
    return text;
}

std::string scopeOf(const Metric& metric) {
    std::string text = "run";
    for (const auto& [part, words] : {std::pair(MetricScope::Cloudlets, ", source, category"),
                                      std::pair(MetricScope::Service, ", service"),
                                      std::pair(MetricScope::Datacenter, ", datacenter"),
                                      std::pair(MetricScope::Group, ", VM group")})
        if (metric.existsFor(part))
            text += words;
    return text;
}

std::string metricsSection() {
    std::string text = "## Metrics\n\n| Name | Better | For each | Meaning |\n|---|---|---|---|\n";
    for (const Metric& metric : allMetrics())
        text += fmt::format("| `{}` | {} | {} | {} |\n", metric.name,
                            metric.better == Better::Lower    ? "lower"
                            : metric.better == Better::Higher ? "higher"
                                                              : "",
                            scopeOf(metric), metric.help);
    return text + "\n";
}

std::string accountsSection() {
    std::string text = "## Parts of accounts\n\n| Account | Part | Meaning |\n|---|---|---|\n";
    for (const AccountOf of : {AccountOf::Time, AccountOf::Cost, AccountOf::Energy})
        for (const AccountPart& part : kindOf(of).parts)
            text += fmt::format("| `{}` | `{}` | {} |\n", kindOf(of).name, part.name, part.help);
    return text + "\n";
}

std::string timelineSection() {
    std::string text = "## Timeline columns\n\n| Name | Meaning |\n|---|---|\n";
    for (const TimelineColumn& column : allTimelineColumns())
        text += fmt::format("| `{}` | {} |\n", column.name, column.help);
    return text + "\n";
}

} // namespace

std::string policyList() {
    std::string text;
    for (const Parameter& role : builtInSchema().policies().fields) {
        text += fmt::format("{}: {}\n", role.key, role.help);
        for (const Kind& kind : *role.kinds)
            text += fmt::format("  {:<21} {}\n", kind.name, firstSentence(kind.help));
        text += '\n';
    }
    return text + "The first of each role is its default. `lotka-cli policies NAME` lists a "
                  "policy's parameters.\n";
}

std::string policyHelp(const std::string& name) {
    std::string text;
    std::set<std::string> names;
    for (const Parameter& role : builtInSchema().policies().fields) {
        for (const Kind& kind : *role.kinds)
            names.insert(kind.name);
        const Kind* kind = role.findKind(lowercase(name));
        if (!kind)
            continue;
        text += fmt::format("{}{} ({})\n  {}\n", text.empty() ? "" : "\n", kind->name, role.key,
                            kind->help);
        for (const Parameter& parameter : kind->parameters)
            text +=
                fmt::format("\n  {}{}  ({})\n      {}\n", parameter.key,
                            parameter.fallback.isEmpty() ? "" : " = " + parameter.fallback.value,
                            valuesOf(parameter), helpOf(parameter));
    }
    if (text.empty())
        throw InputError({}, fmt::format("unknown policy {}; {}", inQuotes(name),
                                         suggestion(name, {names.begin(), names.end()})));
    return text;
}

std::string referenceMarkdown() {
    std::string text =
        "# Reference\n\nEvery setting, policy and metric. `lotka-cli reference > "
        "docs/reference.md` writes this page from the\n"
        "declarations in the source. `deadline_s`, `pes`, `ram_mb` and `load` take the same "
        "kinds as `length_mi`.\n\n" +
        sectionsOf(builtInSchema().scenario, "") +

        sectionsOf(figureParameter(), "figures.NAME") +
        sectionsOf(tableParameter(), "tables.NAME") + sectionsOf(styleParameter(), "style") +
        sectionsOf(tune::tuneParameter(), "tune") +
        sectionsOf(sensitivity::sensitivityParameter(), "sensitivity") + metricsSection() +
        accountsSection() + timelineSection() + fields::referenceMarkdown();
    text.pop_back();
    return text;
}

} // namespace lotka::cli
