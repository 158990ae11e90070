#pragma once

#include "engine/core/limits.hpp"
#include "engine/core/settings/node.hpp"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace lotka {

struct Parameter;
using Parameters = std::vector<Parameter>;

/// One alternative of a setting written as `{kind: NAME, ...}`: a policy, an arrival process or a
/// distribution.
struct Kind {
    std::string name;
    std::string help;
    Parameters parameters;
    bool is_offered = true; ///< If not, a form lists it only where it is already chosen.
};

/// The one declaration of a setting. Validation, forms, sliders and reference tables derive from
/// it.
struct Parameter {
    enum class Type {
        Number,
        Integer,
        Flag,
        Text,
        Choice,
        File,
        Group,  ///< A map of `fields`.
        List,   ///< Items like `fields[0]`.
        Kinded, ///< One of `kinds`, or the plain value that `fields[0]` describes, if there is one.
        Edits,  ///< A map of free keys, such as paths, to values.
    };
    /// Looks at the map that holds the parameter, with the defaults before it filled in.
    using Condition = std::function<bool(const Node& siblings)>;

    Type type = Type::Text;
    std::string key;
    std::string help;
    std::string label; ///< For forms; empty derives one from the key.
    std::string unit;
    Node fallback;
    bool is_required = false;
    double min = -limits::magnitude;
    double max = limits::magnitude;
    bool excludes_min = false;
    double slider_min = 0;
    double slider_max = 0; ///< No slider unless above `slider_min`.
    std::string below_key; ///< A sibling that this one must not exceed.
    std::vector<std::string> choices;
    std::vector<std::string> spellings; ///< Another way to write each of the `choices`, in order.
    std::vector<std::string> captions;  ///< What a form calls each of the `choices`, in order.
    Parameters fields;
    std::shared_ptr<const std::vector<Kind>> kinds;
    Condition condition;
    std::string condition_text;
    bool is_rare = false;
    std::string unset_text;   ///< What it means to leave out a setting that has no default.
    std::string implied_kind; ///< The kind of a map that has no `kind` key.

    Parameter in(std::string unit_name) &&;
    Parameter labelled(std::string text) &&;
    Parameter required() &&;
    Parameter byDefault(double value) &&;
    Parameter byDefault(std::string value) &&;
    Parameter above(double bound) &&;
    Parameter atLeast(double bound) &&;
    Parameter atMost(double bound) &&;
    Parameter notAbove(std::string sibling) &&;
    Parameter slider(double from, double to) &&;
    /// Leaves the setting out of a form until it is set.
    Parameter rare() &&;
    /// Gives the setting a row in a form though it has no default. The row shows `meaning` in place
    /// of a value.
    Parameter ifUnset(std::string meaning) &&;
    /// `text` completes "applies only ...". The condition sees only the settings declared before.
    Parameter when(std::string text, Condition applies) &&;

    bool isNumeric() const { return type == Type::Number || type == Type::Integer; }
    bool appliesTo(const Node& siblings) const { return !condition || condition(siblings); }
    const Kind* findKind(std::string_view name) const;
    /// The kind that `value` names, or the default one; empty for a plain value.
    std::string kindOf(const Node& value) const;
    /// "a number above 0 and at most 1".
    std::string expectation() const;
};

/// "Boot (s)" for `boot_s`.
std::string titleOf(const Parameter& parameter);
/// Whether a flag that has not been validated is on.
bool isTrue(const Node& flag);
const Parameter* findParameter(const Parameters& parameters, std::string_view key);
std::vector<std::string> keysOf(const Parameters& parameters);
/// A parameter of `second` replaces one of `first` with the same key.
Parameters operator+(Parameters first, const Parameters& second);
/// `given` with the default of each parameter that it leaves out.
Node withDefaults(const Parameters& parameters, Node given);

namespace declare {

Parameter number(std::string key, std::string help);
Parameter integer(std::string key, std::string help);
Parameter flag(std::string key, bool fallback, std::string help);
Parameter text(std::string key, std::string help);
Parameter file(std::string key, std::string help);
/// The first choice is the default.
Parameter choice(std::string key, std::vector<std::string> choices, std::string help);
Parameter group(std::string key, std::string help, Parameters fields);
Parameter list(std::string key, std::string help, Parameter item);
Parameter kinded(std::string key, std::string help, std::vector<Kind> kinds);
Parameter edits(std::string key, std::string help);
/// A number of seconds, 0 or more.
Parameter seconds(std::string key, std::string help);
/// A number from 0 to 1, with a slider.
Parameter share(std::string key, std::string help);
/// The seconds between two actions of a periodic policy.
Parameter interval(double fallback_s);
/// A number that a user's policy declares. Where it has no bound, its slider goes by the default.
Parameter usersNumber(std::string key, std::string help, double fallback, bool is_whole,
                      double least = -limits::magnitude, double most = limits::magnitude);

} // namespace declare
} // namespace lotka
