#include "engine/core/settings/node.hpp"

#include <algorithm>

namespace lotka {

Place Reporter::placeOf(const Path& path) const {
    Place place{file_, std::max(root_.line, 0), root_.column};
    const Node* node = &root_;
    for (const std::string& step : path) {
        node = &(*node)[step];
        if (node->line == Node::command_line)
            place = {"--set"};
        else if (node->line > 0)
            place = {file_, node->line, node->column};
    }
    return place;
}

void Reporter::add(const Path& path, const std::string& message, Severity severity) {
    if (problems_.size() >= (severity == Severity::Warning ? most_kept / 2 : most_kept))
        return;
    const std::string prefix = path.empty() ? "" : spellPath(root_, path) + ": ";
    problems_.push_back({placeOf(path), prefix + message, path, severity});
}

void Reporter::adopt(const Path& path, const Problems& problems) {
    for (const Problem& problem : problems) {
        if (problem.place.line > 0)
            problems_.push_back({problem.place, problem.message, path, problem.severity});
        else
            add(path, describe({problem.place, problem.message}), problem.severity);
    }
}

} // namespace lotka
