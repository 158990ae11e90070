#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/readers/tables/timestamps.hpp"
#include "engine/workload/readers/tables/words.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lotka {
namespace {

/// The Unix time of "03/Mar/2021:23:59:58 -0400]".
std::optional<double> logTime(std::string_view text) {
    constexpr std::string_view shape = "00/___/0000:00:00:00 _0000]";
    if (!hasShape(text, shape) || (text[21] != '+' && text[21] != '-'))
        return std::nullopt;
    const auto field = [&](std::size_t at, std::size_t size) { return digitsOf(text, at, size); };
    const std::optional<double> day_s =
        midnightOf(field(7, 4), monthNamed(lowercase(text.substr(3, 3))), field(0, 2));
    if (!day_s || field(12, 2) > 23 || field(15, 2) > 59 || field(18, 2) > 60)
        return std::nullopt;
    const int zone_s = (text[21] == '-' ? -60 : 60) * (60 * field(22, 2) + field(24, 2));
    return *day_s + 3600 * field(12, 2) + 60 * field(15, 2) + field(18, 2) - zone_s;
}

std::optional<double> timeIn(std::string_view line) {
    for (std::size_t at = 0; (at = line.find('[', at)) != std::string_view::npos;)
        if (const std::optional<double> time_s = logTime(line.substr(++at)))
            return time_s;
    return std::nullopt;
}

} // namespace

bool looksLikeAccessLog(std::string_view text) {
    const std::string_view start = text.substr(0, 2000);
    return timeIn(start) && start.find("] \"") != std::string_view::npos;
}

Trace readAccessLog(const Input& input) {
    Trace trace;
    std::size_t skipped = 0;
    int first_skipped = 0;
    for (Lines lines(input); lines.next();) {
        if (const std::optional<double> time_s = timeIn(lines.text()))
            trace.arrival_s.push_back(*time_s);
        else if (++skipped == 1)
            first_skipped = lines.number();
    }
    if (trace.arrival_s.empty())
        throw InputError({input.file, 1, 1},
                         "no line has a time such as [03/Mar/2021:23:59:58 -0400], so this is no "
                         "access log; if it is a table, give the format csv");
    trace.rows = trace.arrival_s.size();
    trace.origin_s = std::ranges::min(trace.arrival_s);
    for (double& time_s : trace.arrival_s)
        time_s -= trace.origin_s;
    if (skipped > 0)
        trace.notes.push_back(
            warningAbout(input.file, fmt::format("skipped {} with no time, the first on line {}",
                                                 counted(skipped, "line"), first_skipped)));
    return trace;
}

} // namespace lotka
