#include "engine/model/series.hpp"

#include "engine/core/text.hpp"

#include <algorithm>

namespace lotka {

void Steps::add(double time_s, double value) {
    areas.push_back(areas.empty() ? 0 : areas.back() + values.back() * (time_s - from_s.back()));
    from_s.push_back(time_s);
    values.push_back(value);
}

Series::Series(double constant)
    : steps_(std::make_shared<Steps>(Steps{.from_s = {0}, .values = {constant}, .areas = {0}})) {}

Series::Series(std::shared_ptr<const Steps> steps, std::string file, double cut_from_s)
    : steps_(std::move(steps)), file_(std::move(file)), cut_from_s_(cut_from_s) {}

std::size_t Series::stepAt(double time_s) const {
    const std::vector<double>& from_s = steps_->from_s;
    return std::ranges::upper_bound(from_s, time_s + cut_from_s_) - from_s.begin() - 1;
}

double Series::nextStep(double time_s) const {
    const std::vector<double>& from_s = steps_->from_s;
    const auto next = std::ranges::upper_bound(from_s, time_s, {},
                                               [&](double row_s) { return row_s - cut_from_s_; });
    return next == from_s.end() ? infinity : *next - cut_from_s_;
}

double Series::lastsUntil(double least) const {
    double end_s = infinity;
    for (std::size_t step = steps_->values.size(); step-- > 0 && steps_->values[step] < least;)
        end_s = steps_->from_s[step] - cut_from_s_;
    return std::max(end_s, 0.0);
}

std::string Series::whyShort() const {
    return "the series ends after " + roundedText(std::max(0.0, steps_->end_s - cut_from_s_)) +
           " s, and its last value holds from then on; lengthen it, or shorten the run, if that "
           "is not meant";
}

double Series::integral(double from_s, double to_s) const {
    const std::size_t first = stepAt(from_s);
    const std::size_t last = stepAt(to_s);
    if (first == last)
        return steps_->values[first] * (to_s - from_s);
    const auto areaUntil = [&](std::size_t step, double time_s) {
        return steps_->areas[step] +
               steps_->values[step] * (time_s + cut_from_s_ - steps_->from_s[step]);
    };
    return areaUntil(last, to_s) - areaUntil(first, from_s);
}

} // namespace lotka
