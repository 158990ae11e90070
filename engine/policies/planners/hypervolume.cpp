#include "engine/policies/planners/hypervolume.hpp"

#include <algorithm>

namespace lotka::policies {

std::vector<Goals> undominated(std::vector<Goals> points) {
    std::ranges::sort(points); // No point is now dominated by a later one.
    std::vector<Goals> kept;
    for (Goals& point : points)
        if (std::ranges::none_of(kept, [&](const Goals& other) {
                return std::ranges::equal(other, point, std::less_equal());
            }))
            kept.push_back(std::move(point));
    return kept;
}

/// Cuts the box into slices along the last objective.
double hypervolumeOf(std::vector<Goals> points) {
    std::erase_if(points, [](const Goals& point) { return std::ranges::max(point) >= 1; });
    if (points.empty())
        return 0;
    std::ranges::sort(points, {}, [](const Goals& point) { return point.back(); });
    if (points[0].size() == 1)
        return 1 - points[0][0];
    double volume = 0;
    std::vector<Goals> slice;
    for (std::size_t i = 0; i < points.size(); ++i) {
        slice.emplace_back(points[i].begin(), points[i].end() - 1);
        slice = undominated(std::move(slice));
        const double top = i + 1 < points.size() ? points[i + 1].back() : 1;
        volume += (top - points[i].back()) * hypervolumeOf(slice);
    }
    return volume;
}

} // namespace lotka::policies
