#include "engine/core/settings/parameter.hpp"

#include "engine/core/text.hpp"

#include <algorithm>

namespace lotka {

Parameter Parameter::in(std::string unit_name) && {
    unit = std::move(unit_name);
    return std::move(*this);
}

Parameter Parameter::labelled(std::string text) && {
    label = std::move(text);
    return std::move(*this);
}

Parameter Parameter::required() && {
    is_required = true;
    return std::move(*this);
}

Parameter Parameter::byDefault(double value) && {
    return std::move(*this).byDefault(exactText(value));
}

Parameter Parameter::byDefault(std::string value) && {
    fallback = Node::scalar(std::move(value));
    return std::move(*this);
}

Parameter Parameter::above(double bound) && {
    min = bound;
    excludes_min = true;
    return std::move(*this);
}

Parameter Parameter::atLeast(double bound) && {
    min = bound;
    excludes_min = false;
    return std::move(*this);
}

Parameter Parameter::atMost(double bound) && {
    max = bound;
    return std::move(*this);
}

Parameter Parameter::notAbove(std::string sibling) && {
    below_key = std::move(sibling);
    return std::move(*this);
}

Parameter Parameter::slider(double from, double to) && {
    slider_min = from;
    slider_max = to;
    return std::move(*this);
}

Parameter Parameter::rare() && {
    is_rare = true;
    return std::move(*this);
}

Parameter Parameter::ifUnset(std::string meaning) && {
    unset_text = std::move(meaning);
    return std::move(*this);
}

Parameter Parameter::when(std::string text, Condition applies) && {
    condition_text = std::move(text);
    condition = std::move(applies);
    return std::move(*this);
}

const Kind* Parameter::findKind(std::string_view name) const {
    const auto found = std::ranges::find(*kinds, name, &Kind::name);
    return found == kinds->end() ? nullptr : &*found;
}

std::string Parameter::kindOf(const Node& value) const {
    if (value.has("kind"))
        return value.text("kind");
    if (value.isMap() && !implied_kind.empty())
        return implied_kind;
    if (!fields.empty())
        return {};
    return value.isScalar() ? value.value : fallback.value;
}

std::string Parameter::expectation() const {
    switch (type) {
    case Type::Flag:
        return "true or false";
    case Type::Text:
        return "text";
    case Type::File:
        return "a file name";
    case Type::Choice:
        return "one of " + joined(choices);
    case Type::Group:
        return "a map with the keys " + joined(keysOf(fields));
    case Type::List:
        return "a list, in which each item is " + fields[0].expectation();
    case Type::Edits:
        return "a map from names or paths to values";
    case Type::Kinded:
        return (fields.empty() ? "a name" : fields[0].expectation()) + ", or a map with " +
               (implied_kind.empty()
                    ? "a kind"
                    : "the keys " + joined(keysOf(findKind(implied_kind)->parameters)));
    case Type::Number:
    case Type::Integer:
        break;
    }
    std::vector<std::string> bounds;
    if (min > -limits::magnitude)
        bounds.push_back((excludes_min ? " above " : " at least ") + exactText(min));
    if (max < limits::magnitude)
        bounds.push_back(" at most " + exactText(max));
    return (type == Type::Integer ? "a whole number" : "a number") + joined(bounds, " and");
}

std::string titleOf(const Parameter& parameter) {
    std::string label = parameter.label;
    if (label.empty()) {
        label = parameter.key;
        for (const std::string_view unit : {"_per_s", "_s", "_ms", "_mb", "_mbps", "_mi", "_w"})
            if (label.ends_with(unit) && !parameter.unit.empty())
                label.erase(label.size() - unit.size());
        std::ranges::replace(label, '_', ' ');
        label = " " + label + " ";
        for (const std::string_view word : {" VMs ", " VM ", " CPU ", " RAM ", " PEs ", " SLA "})
            if (const std::size_t at = label.find(lowercase(word)); at != std::string::npos)
                label.replace(at, word.size(), word);
        label = trimmed(label);
        if (!label.empty() && label[0] >= 'a' && label[0] <= 'z')
            label[0] = static_cast<char>(label[0] - 'a' + 'A');
    }
    return withUnit(label, parameter.unit);
}

bool isTrue(const Node& flag) {
    const std::string word = lowercase(flag.value);
    return word == "true" || word == "yes" || word == "on";
}

const Parameter* findParameter(const Parameters& parameters, std::string_view key) {
    const auto found = std::ranges::find(parameters, key, &Parameter::key);
    return found == parameters.end() ? nullptr : &*found;
}

std::vector<std::string> keysOf(const Parameters& parameters) {
    std::vector<std::string> keys;
    for (const Parameter& parameter : parameters)
        keys.push_back(parameter.key);
    return keys;
}

Parameters operator+(Parameters first, const Parameters& second) {
    for (const Parameter& parameter : second) {
        if (const auto same = std::ranges::find(first, parameter.key, &Parameter::key);
            same != first.end())
            *same = parameter;
        else
            first.push_back(parameter);
    }
    return first;
}

Node withDefaults(const Parameters& parameters, Node given) {
    for (const Parameter& parameter : parameters)
        if (!given.has(parameter.key))
            given.set({parameter.key}, parameter.fallback);
    return given;
}

namespace declare {
namespace {

using Type = Parameter::Type;

Parameter ofType(Type type, std::string key, std::string help) {
    return {.type = type, .key = std::move(key), .help = std::move(help)};
}

} // namespace

Parameter number(std::string key, std::string help) {
    return ofType(Type::Number, std::move(key), std::move(help));
}

Parameter integer(std::string key, std::string help) {
    return ofType(Type::Integer, std::move(key), std::move(help)).atLeast(0);
}

Parameter flag(std::string key, bool fallback, std::string help) {
    return ofType(Type::Flag, std::move(key), std::move(help))
        .byDefault(fallback ? "true" : "false");
}

Parameter text(std::string key, std::string help) {
    return ofType(Type::Text, std::move(key), std::move(help));
}

Parameter file(std::string key, std::string help) {
    return ofType(Type::File, std::move(key), std::move(help));
}

Parameter choice(std::string key, std::vector<std::string> choices, std::string help) {
    Parameter result = ofType(Type::Choice, std::move(key), std::move(help)).byDefault(choices[0]);
    result.choices = std::move(choices);
    return result;
}

Parameter group(std::string key, std::string help, Parameters fields) {
    Parameter result = ofType(Type::Group, std::move(key), std::move(help));
    result.fields = std::move(fields);
    return result;
}

Parameter list(std::string key, std::string help, Parameter item) {
    Parameter result = ofType(Type::List, std::move(key), std::move(help));
    result.fields.push_back(std::move(item));
    return result;
}

Parameter kinded(std::string key, std::string help, std::vector<Kind> kinds) {
    Parameter result = ofType(Type::Kinded, std::move(key), std::move(help));
    result.kinds = std::make_shared<const std::vector<Kind>>(std::move(kinds));
    return result;
}

Parameter edits(std::string key, std::string help) {
    return ofType(Type::Edits, std::move(key), std::move(help));
}

Parameter seconds(std::string key, std::string help) {
    return number(std::move(key), std::move(help)).in("s").atLeast(0);
}

Parameter share(std::string key, std::string help) {
    return number(std::move(key), std::move(help)).atLeast(0).atMost(1).slider(0, 1);
}

Parameter usersNumber(std::string key, std::string help, double fallback, bool is_whole,
                      double least, double most) {
    const double reach = fallback == 0 ? 1 : 4 * std::abs(fallback);
    return (is_whole ? integer : number)(std::move(key), std::move(help))
        .atLeast(least)
        .atMost(most)
        .byDefault(fallback)
        .slider(least > -limits::magnitude ? least
                : fallback < 0             ? -reach
                                           : 0,
                most < limits::magnitude ? most : reach);
}

Parameter interval(double fallback_s) {
    return seconds("interval_s", "Time between two decisions.")
        .atLeast(1e-6)
        .byDefault(fallback_s)
        .slider(1, 300);
}

} // namespace declare
} // namespace lotka
