#include "engine/scenario/python_policies.hpp"

#include "engine/core/text.hpp"

namespace lotka {
namespace {

Parameter declarationFor(const Node& fallback, const Parameters& of_role) {
    if (const Parameter* known = findParameter(of_role, fallback.key))
        return Parameter(*known).byDefault(fallback.value);
    if (fallback.value == "true" || fallback.value == "false")
        return declare::flag(fallback.key, fallback.value == "true", "");
    const std::optional<double> number = parseNumber(fallback.value);
    if (!number)
        return declare::text(fallback.key, "").byDefault(fallback.value);
    const bool is_whole = fallback.value.find_first_of(".eE") == std::string::npos;
    return declare::usersNumber(fallback.key, "", *number, is_whole);
}

} // namespace

InputError needsPython(const std::string& name) {
    return {{},
            "only Python can run " + inQuotes(name) +
                "; pass its class in the policies of lotka.run, or open the results of such a run"};
}

Parameters pythonParameters(const Node& defaults, const Parameters& of_role) {
    Parameters parameters;
    for (const Node& fallback : defaults.children)
        if (fallback.key != "kind" && fallback.key != "name")
            parameters.push_back(declarationFor(fallback, of_role));
    return parameters;
}

} // namespace lotka
