#pragma once

#include "engine/scenario/schema.hpp"

#include <fmt/format.h>

/// Pieces of seeded random scenarios.
namespace lotka::test {

inline std::string anyOf(Random& random, std::initializer_list<const char*> choices) {
    return random.pick(std::vector(choices));
}

inline std::string anyPolicy(Random& random, const char* role) {
    for (;;) {
        const Kind& kind =
            random.pick(*findParameter(builtInSchema().policies().fields, role)->kinds);
        if (kind.name == "script" || kind.name == "bound" || kind.name == "eres")
            continue;
        std::string settings = "kind: " + kind.name;
        for (const auto& [key, value] : {std::pair{"evaluations", "60"},
                                         {"capacity", "12"},
                                         {"interval_s", "3"},
                                         {"window_s", "4"},
                                         {"residency_s", "1.5"},
                                         {"signal", "backlog"},
                                         {"lower", "0.6"}})
            if (findParameter(kind.parameters, key) &&
                (key == std::string("evaluations") || random.below(3) > 0))
                settings += fmt::format(", {}: {}", key, value);
        return fmt::format("{}: {{{}}}", role, settings);
    }
}

} // namespace lotka::test
