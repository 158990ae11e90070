#include "engine/figures/curves.hpp"

namespace lotka {
namespace {

/// The curve's value at each of `count` times over `span_s`; `absent` past its end.
std::vector<double> resampled(const std::vector<Point>& points, double span_s, std::size_t count) {
    std::vector<double> values;
    for (std::size_t i = 0; i < count; ++i) {
        const double time_s = span_s * (static_cast<double>(i) + 0.5) / static_cast<double>(count);
        const auto next = std::ranges::lower_bound(points, time_s, {}, &Point::x);
        values.push_back(next == points.end() ? absent : next->y);
    }
    return values;
}

} // namespace

bool isNoisy(const std::vector<Point>& points, Range view) {
    constexpr double most_heights = 60; // that the pen may travel
    double travel = 0, last = absent;
    std::vector<double> sizes;
    for (const Point& point : points) {
        if (point.x < view.from || point.x > view.to || std::isnan(point.y))
            continue;
        travel += sizes.empty() ? 0 : std::abs(point.y - last);
        sizes.push_back(std::abs(last = point.y));
    }
    if (sizes.size() < 300)
        return false;
    // The height leaves out the highest hundredth, or one spike would hide all the noise.
    const auto height = sizes.begin() + static_cast<std::ptrdiff_t>(sizes.size() * 99 / 100);
    std::ranges::nth_element(sizes, height);
    return *height > 0 && travel > most_heights * *height;
}

double roundWindow(double span_s) {
    constexpr double day_s = 86'400;
    const double least_s = span_s / 120;
    for (const double window_s :
         {1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10'800, 21'600, 43'200})
        if (least_s > 0.5 && window_s >= least_s)
            return window_s;
    const double unit_s = least_s > 0.5 ? day_s : std::pow(10, std::floor(std::log10(least_s)));
    return unit_s * std::ceil(least_s / unit_s);
}

std::vector<Point> meansOverWindows(const std::vector<Point>& points, double window_s) {
    if (window_s <= 0)
        return points;
    const auto windowOf = [&](const Point& point) { return std::floor(point.x / window_s + 1e-9); };
    std::vector<Point> means;
    for (auto first = points.begin(), end = first; first != points.end(); first = end) {
        double time_s = 0, sum = 0, count = 0;
        for (; end != points.end() && windowOf(*end) == windowOf(*first); ++end) {
            time_s += end->x;
            sum += std::isnan(end->y) ? 0 : end->y;
            count += std::isnan(end->y) ? 0 : 1;
        }
        means.push_back(
            {time_s / static_cast<double>(end - first), count > 0 ? sum / count : absent});
    }
    return means;
}

std::string windowText(double window_s) {
    for (const auto& [unit_s, name] : {std::pair(3600.0, " h"), {60.0, " min"}})
        if (std::fmod(window_s, unit_s) == 0)
            return exactText(window_s / unit_s) + name;
    return roundedText(window_s) + " s";
}

bool hasTangledCurves(const Figure& plot) {
    constexpr std::size_t times = 100;
    const double span_s = endOf(plot, Along::X);
    std::vector<std::vector<double>> curves;
    double top = 0;
    for (const Figure::Line& line : plot.lines) {
        if (line.style != Figure::Line::Style::Series || line.colour < 0 || !(span_s > 0))
            continue;
        curves.push_back(resampled(meansOverWindows(line.points, span_s / times), span_s, times));
        for (const double value : curves.back())
            top = std::fmax(top, value);
    }
    // At a tangled time, two curves are within a twentieth of the height or have just crossed.
    std::size_t tangled = 0;
    for (std::size_t time = 1; time < times; ++time) {
        bool meet = false;
        for (std::size_t one = 0; one < curves.size(); ++one) {
            for (std::size_t other = 0; other < one; ++other) {
                const double gap = curves[one][time] - curves[other][time];
                meet = meet || std::abs(gap) < top / 20 ||
                       gap * (curves[one][time - 1] - curves[other][time - 1]) < 0;
            }
        }
        tangled += meet ? 1 : 0;
    }
    return curves.size() >= 3 && tangled > times / 3;
}

} // namespace lotka
