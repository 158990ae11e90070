#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lotka {

/// A date, a clock time, or both.
struct Stamp {
    double seconds = 0; ///< Unix time, or from midnight if it has no date.
    bool has_date = false;
    bool has_zone = false;
    double resolution_s = 86'400; ///< A day, a minute or a second; 0 if it has a fraction.
};

/// Reads stamps by `strptime` and a list of formats. Of a range "A - B" it reads the start.
class StampParser {
public:
    /// `order` is "dmy", "mdy" or "ymd", for a date such as 01/02/03. Without one the month comes
    /// first, unless dots separate the parts or the month would be above 12.
    explicit StampParser(std::string order = {}) : order_(std::move(order)) {}

    std::optional<Stamp> read(std::string_view cell);
    /// Whether another `order` could have read some date otherwise.
    bool reliedOnOrder() const { return relied_on_order_; }

private:
    std::optional<double> midnightOf(std::string_view date);
    bool readAfterClock(std::string_view text, Stamp& stamp, std::string& year);

    std::string order_;
    bool relied_on_order_ = false;
    std::string last_date_; ///< Most rows have the date of the row above.
    std::optional<double> last_midnight_s_;
    std::string last_zone_; ///< And its zone.
    double last_offset_s_ = 0;
};

/// The Unix time of digits such as 20240501 or 202405010830, from 1990 to 2099.
std::optional<Stamp> readCompactStamp(std::string_view cell);

/// Turns a clock time of the European Union into Unix time. `winter_offset_s` is its zone's. The
/// hour that autumn repeats is summer time, unless `previous_s` is already past that.
double fromEuropeanTime(double local_s, double winter_offset_s, double previous_s);

/// Whether clocks may have changed at this local time: a Sunday night in spring or autumn.
bool mayBeClockChange(double local_s);

} // namespace lotka
