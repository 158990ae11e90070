#include "engine/workload/readers/tables/row_filter.hpp"

#include "engine/workload/readers/tables/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lotka {
namespace {

/// 501.batch, 501_3.0 or 501+1.extern.
bool namesStep(std::string_view id) {
    const std::size_t dot = id.find('.');
    return dot != std::string_view::npos && dot > 0 && id.find_first_not_of("0123456789_+") == dot;
}

} // namespace

RowFilter::RowFilter(Table& table) : table_(table), stamps_(table.options().date_order) {
    for (const RowCondition& condition : table.options().where)
        if (const std::size_t dot = condition.column.rfind('.');
            dot != std::string::npos && !table.find(condition.column) &&
            table.find(condition.column.substr(0, dot)))
            table.refuseHeader("where: " + inQuotes(condition.column.substr(dot + 1)) +
                               " is no rule; give min, max or not");
        else if (const std::optional<std::size_t> column = table.locate(condition.column))
            add(condition, *column, true);
    for (const RowCondition& condition : table.dialect().where)
        if (const std::optional<std::size_t> column = table.find(condition.column);
            column && std::ranges::count(tests_, *column, &Test::column) == 0)
            add(condition, *column, false);
    // Sums that are all that a table has stand for what they add up.
    if (const auto& [header, start] = table.dialect().sums;
        const auto column = findAnyOf(table.headers(), header))
        for (std::size_t row = 0; row < table.firstRows().rows(); ++row)
            sums_column_ =
                table.firstRows().cell(row, *column).starts_with(start) ? sums_column_ : *column;
    if (!table.dialect().is_slurm)
        return;
    const auto columnOf = [&](const char* names) {
        return findAnyOf(table.headers(), names).value_or(SIZE_MAX);
    };
    slurm_name_ = columnOf("JobName");
    slurm_start_ = columnOf("Start");
    slurm_state_ = columnOf("State");
    // A list of steps alone is not to be emptied.
    if (const std::size_t id = columnOf("JobID|JobIDRaw"); !namesStep(table.firstValue(id)))
        slurm_id_ = id;
}

void RowFilter::add(const RowCondition& condition, std::size_t column, bool is_stated) {
    const auto boundOf = [&](const std::string& text, double otherwise) {
        const double bound = text.empty() ? otherwise : valueOf(text, '.');
        if (std::isnan(bound))
            table_.refuseHeader(fmt::format("where: the bound {} of {} is neither a number nor a "
                                            "date; correct it",
                                            inQuotes(text), inQuotes(condition.column)));
        return bound;
    };
    tests_.push_back({condition, column, is_stated, boundOf(condition.min, -infinity),
                      boundOf(condition.max, infinity),
                      std::vector<bool>(condition.any_of.size())});
}

/// A number as it is written, without its unit; a date's Unix time; or a duration's seconds.
double RowFilter::valueOf(std::string_view text, char decimal_mark) {
    if (const std::optional<double> number = readNumber(splitSuffix(text).number, decimal_mark))
        return *number;
    if (const std::optional<Stamp> stamp = stamps_.read(text))
        return stamp->seconds;
    return clockDuration(text, 60).value_or(absent);
}

bool RowFilter::matches(std::string_view cell, const std::string& wanted) const {
    if (wanted.empty())
        return statesNothing(cell);
    if (table_.dialect().is_slurm && cell.starts_with("CANCELLED"))
        cell = cell == wanted ? cell : "CANCELLED"; // It goes on "by 1001", or is cut with a +.
    if (cell.size() == wanted.size() && lowercase(cell) == lowercase(wanted))
        return true;
    // Long ids are not told apart as numbers.
    const std::optional<double> number = parseNumber(wanted);
    return number && std::abs(*number) < limits::magnitude &&
           number == readNumber(cell, table_.likelyDecimalMark());
}

bool RowFilter::passes(Test& test, std::string_view cell) {
    constexpr std::size_t most_seen = 20;
    const RowCondition& condition = test.condition;
    if (test.seen.size() < most_seen && std::ranges::count(test.seen, cell) == 0)
        test.seen.emplace_back(cell);
    const auto is_cell = [&](const std::string& wanted) { return matches(cell, wanted); };
    if (!condition.any_of.empty()) {
        const auto found = std::ranges::find_if(condition.any_of, is_cell);
        if (found == condition.any_of.end())
            return false;
        test.was_met[static_cast<std::size_t>(found - condition.any_of.begin())] = true;
    }
    if (std::ranges::any_of(condition.none_of, is_cell))
        return false;
    if (condition.min.empty() && condition.max.empty())
        return true;
    const double value = valueOf(cell, table_.likelyDecimalMark());
    return value >= test.min && value <= test.max;
}

bool RowFilter::isSlurmJob(const CellRow& row) {
    // A column of fixed width may cut the id before its dot.
    const std::string_view id = row[slurm_id_];
    if (namesStep(id) ||
        (id.ends_with('+') && (row[slurm_name_] == "batch" || row[slurm_name_] == "extern"))) {
        ++steps_;
        return false;
    }
    const bool has_started = row[slurm_state_] != "PENDING" && row[slurm_start_] != "None" &&
                             row[slurm_start_] != "Unknown";
    never_started_ += has_started ? 0 : 1;
    return has_started;
}

bool RowFilter::keeps(const CellRow& row) {
    bool is_kept = true;
    for (Test& test : tests_) {
        if (!passes(test, trimmed(row[test.column]))) {
            test.left_out += is_kept ? 1 : 0;
            is_kept = false;
        }
    }
    if (is_kept && sums_column_ != SIZE_MAX &&
        row[sums_column_].starts_with(table_.dialect().sums.second)) {
        ++sums_;
        return false;
    }
    return is_kept && (!table_.dialect().is_slurm || isSlurmJob(row));
}

void RowFilter::report() {
    if (steps_ > 0 && table_.options().columns.empty())
        table_.note("left out " + counted(steps_, "job step") + ", whose jobs count them");
    if (sums_ > 0 && table_.options().columns.empty())
        table_.note("left out " + counted(sums_, "row") + " that only add up others");
    if (never_started_ > 0)
        table_.note("skipped " + counted(never_started_, "job") + " that never started");
    for (const Test& test : tests_) {
        const RowCondition& condition = test.condition;
        if (const auto met = std::ranges::find(test.was_met, true);
            !test.is_stated && test.left_out > 0 && met != test.was_met.end()) {
            const std::string& kept =
                condition.any_of[static_cast<std::size_t>(met - test.was_met.begin())];
            table_.guess(fmt::format("left out {} whose {} is not {}",
                                     counted(test.left_out, "row"), inQuotes(condition.column),
                                     inQuotes(kept)),
                         {{{}, {"where", condition.column}, kept}});
        }
        for (std::size_t i = 0; i < condition.any_of.size() && !test.seen.empty(); ++i) {
            const std::string& wanted = condition.any_of[i];
            const std::string message =
                fmt::format("where: no row has {} under {}; {}", inQuotes(wanted),
                            inQuotes(condition.column), suggestion(wanted, test.seen));
            if (std::ranges::count(test.was_met, true) == 0)
                table_.refuseHeader(message);
            if (!test.was_met[i] && test.is_stated && message.ends_with('?') &&
                !looksNumeric(wanted))
                table_.note(message);
        }
    }
}

} // namespace lotka
