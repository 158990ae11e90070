#include "engine/core/settings/problem.hpp"

#include "engine/core/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lotka {
namespace {

std::string describeAll(const Problems& problems) {
    std::vector<std::string> lines;
    for (const Problem& problem : problems)
        lines.push_back(describe(problem));
    return joined(lines, "\n");
}

} // namespace

Problem warningAbout(std::string file, std::string message) {
    return {{std::move(file)}, std::move(message), {}, Severity::Warning};
}

std::string describe(const Problem& problem) {
    const Place& place = problem.place;
    std::string where = place.file;
    if (place.line > 0)
        where += fmt::format(":{}:{}", place.line, std::max(place.column, 1));
    return fmt::format("{}{}{}{}", where, where.empty() ? "" : ": ",
                       problem.severity == Severity::Warning ? "warning: " : "", problem.message);
}

bool hasErrors(const Problems& problems) {
    return std::ranges::any_of(
        problems, [](const Problem& problem) { return problem.severity == Severity::Error; });
}

InputError::InputError(Problems problems)
    : std::runtime_error(describeAll(problems)), problems_(std::move(problems)) {}

InputError::InputError(Place place, std::string message)
    : InputError(Problems{{std::move(place), std::move(message)}}) {}

} // namespace lotka
