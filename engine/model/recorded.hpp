#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lotka {

/// Values that policies have recorded, under names of their own.
class Recorded {
public:
    using Entry = std::pair<std::string, double>;

    /// In alphabetical order.
    const std::vector<Entry>& entries() const { return entries_; }
    /// `absent` for an unknown name.
    double valueOf(std::string_view name) const;
    void set(std::string_view name, double value);

private:
    std::vector<Entry> entries_;
};

/// What a run keeps of one name. The timeline samples `latest`, and the metric is `sum / count`.
struct RecordedSeries {
    std::string name;
    double latest = 0;
    double sum = 0, count = 0; ///< Of the values after the warm-up.
};

/// Why `name` cannot be recorded, and what to do; empty if it can.
std::string faultInRecordedName(std::string_view name);

} // namespace lotka
