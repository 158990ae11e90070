#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lotka {

/// What a column measures. Lotka's own units are seconds, requests or requests a second, shares of
/// 1, MB, PEs, a price per kWh and g per kWh.
enum class UnitKind : std::uint8_t { Plain, Time, Requests, Share, Size, Cores, Price, Carbon };

enum class Counting : std::uint8_t { InEachRow, PerSecond, SoFar };

struct Unit {
    double per_own = 1; ///< How many of it make one of Lotka's own: 1,000 for ms.
    Counting counting = Counting::InEachRow; ///< Of requests.
};

/// The unit that a header, the end of a cell or a setting names, as "Price [EUR/MWh]" does.
std::optional<Unit> unitIn(std::string_view text, UnitKind measured);
/// What may follow the number in a cell: a unit, thousands as in "1.2 K req/s", or both. Thousands
/// alone are those of `bare`, the unit of a plain number.
std::optional<Unit> unitOfSuffix(std::string_view suffix, UnitKind measured, Unit bare);
/// Some units that `unitIn` knows, for a message.
std::string_view unitExamples(UnitKind measured);

/// The units that `time_unit` may name.
std::vector<std::string> timeUnits();

/// The seconds in "02:00:00", Slurm's "1-02:00:00" or pandas' "1 days 02:00:00.5". `first_part_s`
/// says whether "05:30" begins with minutes or hours; without it, that is no duration.
std::optional<double> clockDuration(std::string_view text, std::optional<double> first_part_s);

} // namespace lotka
