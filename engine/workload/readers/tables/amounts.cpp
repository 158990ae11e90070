#include "engine/workload/readers/tables/amounts.hpp"

#include "engine/workload/readers/tables/time_column.hpp"

#include <fmt/format.h>

#include <cmath>

namespace lotka {
namespace {

std::optional<Unit> unitInFile(const Table& table, std::size_t column, UnitKind measured) {
    const std::string header = table.header(column);
    for (const auto& [name, unit] : table.dialect().units)
        if (headerKey(name) == headerKey(header))
            return unitIn(unit, measured);
    if (const std::optional<Unit> unit = unitIn(table.unitUnderHeader(column), measured))
        return unit;
    // Beside its maximum, "min" is the minimum.
    std::vector<std::string> maximum = wordsOf(header);
    std::ranges::replace(maximum, std::string("min"), std::string("max"));
    const bool is_minimum =
        hasWord(header, {"min"}) && std::ranges::count(table.headers(), maximum, wordsOf) > 0;
    if (const std::optional<Unit> unit = unitIn(header, measured);
        unit && !(is_minimum && measured == UnitKind::Time))
        return unit;
    const std::size_t row = firstStated(table, column);
    if (const auto [number, suffix] =
            splitSuffix(row < table.rows() ? table.cell(row, column) : "");
        looksNumeric(number) && unitIn(suffix, measured))
        return measured == UnitKind::Time ? Unit() : unitIn(suffix, measured);
    const std::optional<std::size_t> units = table.unitColumn();
    if (!units || table.kind(column) == CellKind::Stamp ||
        (measured == UnitKind::Time && namesTime(header)))
        return std::nullopt;
    // A table of jobs may well have a unit such as HR.
    if (const std::string_view name = table.firstValue(*units);
        measured == UnitKind::Time && name.size() <= 3 && name != lowercase(name))
        return std::nullopt;
    if (table.rows() == 0)
        return unitIn(table.firstValue(*units), measured);
    const std::size_t first = std::min(firstStated(table, *units), table.rows() - 1);
    const std::optional<Unit> unit = unitIn(table.cell(first, *units), measured);
    for (std::size_t other = first; unit && other < table.rows(); ++other)
        if (const std::string_view name = table.cell(other, *units);
            !name.empty() && name != table.cell(first, *units))
            table.refuse(other, *units, "differs from the unit above",
                         {{"Keep one unit",
                           {"where", table.referenceTo(*units)},
                           std::string(table.cell(first, *units))}});
    return unit;
}

class AmountReader {
public:
    AmountReader(const Table& table, std::size_t column, std::optional<Unit> unit,
                 const AmountRules& rules)
        : table_(table), column_(column), unit_(unit.value_or(Unit())), rules_(rules) {
        if (table.dialect().is_slurm || unit_.per_own == 1.0 / 60)
            first_part_s_ = 60;
        else if (unit_.per_own == 1.0 / 3600)
            first_part_s_ = 3600;
    }

    double read(std::size_t row) {
        const std::string_view text = table_.cell(row, column_);
        std::optional<double> value = readNumber(text, table_.decimalMark());
        if (!value) {
            if (text.empty() ? rules_.gaps >= Gaps::Empty
                             : rules_.gaps >= Gaps::Words && statesNothing(text))
                return absent;
            value = readWithUnit(row, text);
        }
        if (*value < 0 && rules_.gaps == Gaps::WordsAndNegative)
            return absent;
        if (*value < rules_.least || *value > rules_.most)
            table_.refuse(row, column_,
                          fmt::format("is out of range; give a number {}to 1e15",
                                      rules_.least == 0 ? "from 0 " : "up "));
        return *value + 0.0;
    }

private:
    double readWithUnit(std::size_t row, std::string_view text) {
        if (text.empty())
            table_.refuse(row, column_, "is empty; fill it in or delete the row");
        if (rules_.measured == UnitKind::Time && clockDuration(text, 60)) {
            const std::optional<double> seconds = clockDuration(text, first_part_s_);
            if (!seconds)
                table_.refuse(row, column_, "could begin with minutes or with hours",
                              {unitRemedy(table_, column_, "minutes", "min"),
                               unitRemedy(table_, column_, "hours", "h")});
            return *seconds * unit_.per_own;
        }
        // Slurm lists what a job was given, as in "billing=8,cpu=8,mem=16G".
        if (const std::size_t at = text.find("cpu=");
            rules_.measured == UnitKind::Cores && at != std::string_view::npos)
            text = text.substr(at + 4, text.find(',', at) - at - 4);
        if (const std::optional<double> plain = parseNumber(text);
            plain && text != table_.cell(row, column_))
            return *plain;
        const auto [digits, suffix] = splitSuffix(text);
        if (suffix != suffix_) {
            suffix_ = suffix;
            suffix_unit_ = unitOfSuffix(suffix, rules_.measured, unit_);
        }
        const std::optional<double> number = readNumber(digits, table_.decimalMark());
        if (!number && looksNumeric(digits))
            table_.refuse(row, column_,
                          fmt::format("does not use this file's decimal mark '{}'; use one mark "
                                      "throughout",
                                      table_.decimalMark()));
        if (!number || !suffix_unit_)
            table_.refuse(row, column_, "is not a number; correct it");
        if (suffix_unit_->counting != unit_.counting)
            table_.refuse(row, column_, "mixes a rate with counts; give the column one unit");
        return suffix_unit_->per_own == unit_.per_own
                   ? *number
                   : *number / suffix_unit_->per_own * unit_.per_own;
    }

    const Table& table_;
    std::size_t column_;
    Unit unit_;
    AmountRules rules_;
    std::optional<double> first_part_s_;
    std::string_view suffix_; ///< The last one met, and its unit.
    std::optional<Unit> suffix_unit_;
};

} // namespace

std::optional<Unit> statedUnit(const Table& table, std::size_t column, UnitKind measured) {
    for (const auto& [name, text] : table.options().units) {
        if (table.locate(name) != column)
            continue;
        if (const double factor = parseNumber(text).value_or(0);
            factor >= 1 / limits::magnitude && factor <= limits::magnitude)
            return Unit{1 / factor, unitInFile(table, column, measured).value_or(Unit()).counting};
        if (const std::optional<Unit> unit = unitIn(text, measured))
            return unit;
        table.refuseHeader(fmt::format("units: {} is no unit for {}; give {}a factor above 0",
                                       inQuotes(text), inQuotes(name), unitExamples(measured)));
    }
    return measured == UnitKind::Time ? unitIn(table.options().time_unit, measured) : std::nullopt;
}

std::optional<Unit> unitOf(const Table& table, std::size_t column, UnitKind measured) {
    const std::optional<Unit> stated = statedUnit(table, column, measured);
    return stated ? stated : unitInFile(table, column, measured);
}

Remedy unitRemedy(const Table& table, std::size_t column, std::string label, std::string unit) {
    return {std::move(label), {"units", table.referenceTo(column)}, std::move(unit)};
}

std::vector<double> readAmountsIn(const Table& table, std::size_t column, std::optional<Unit> unit,
                                  const AmountRules& rules) {
    AmountReader reader(table, column, unit, rules);
    StopPoll poll(table.stop());
    std::vector<double> values(table.rows());
    for (std::size_t row = 0; row < values.size(); ++row) {
        poll();
        values[row] = reader.read(row);
    }
    return values;
}

std::vector<double> readAmounts(const Table& table, std::size_t column, const AmountRules& rules) {
    const std::optional<Unit> unit = unitOf(table, column, rules.measured);
    std::vector<double> values = readAmountsIn(table, column, unit, rules);
    for (std::size_t row = 0; unit && row < values.size(); ++row) {
        values[row] /= unit->per_own;
        if (std::abs(values[row]) > limits::magnitude)
            table.refuse(row, column,
                         "is past the limit of 1e15 in this unit; correct one of them");
    }
    return values;
}

std::size_t firstStated(const Table& table, std::size_t column) {
    std::size_t row = 0;
    while (row < table.rows() && statesNothing(table.cell(row, column)))
        ++row;
    return row;
}

} // namespace lotka
