#include "engine/workload/readers/tables/header_row.hpp"

#include "engine/workload/readers/tables/timestamps.hpp"
#include "engine/workload/readers/tables/units.hpp"

#include <algorithm>
#include <array>

namespace lotka {
namespace {

constexpr std::array kinds_with_units{UnitKind::Time, UnitKind::Requests, UnitKind::Share,
                                      UnitKind::Size, UnitKind::Price,    UnitKind::Carbon};

bool hasUnit(std::string_view cell) {
    const Suffixed parts = splitSuffix(cell);
    return !parts.suffix.empty() && looksNumeric(parts.number) &&
           std::ranges::any_of(kinds_with_units, [&](UnitKind kind) {
               return unitOfSuffix(parts.suffix, kind, {}).has_value();
           });
}

/// Compares each of the first rows with the kinds of the columns further down.
class HeaderFinder {
public:
    HeaderFinder(const Sheet& rows, char separator, const Expected& expected)
        : rows_(rows), separator_(separator), expected_(expected),
          end_(std::min(rows.rows(), rows_for_layout)) {
        Sheet body;
        for (std::size_t row = 0; row < end_; ++row)
            if (const auto cells = rows.cellsOf(row);
                !isRemarkAt(row) && std::ranges::any_of(cells, isDatum))
                body.add({0, cells});
        for (std::size_t row = body.rows() / 2; row < body.rows(); ++row)
            kinds_.resize(std::max(kinds_.size(), body.width(row)));
        for (std::size_t column = 0; column < kinds_.size(); ++column)
            kinds_[column] = kindOfColumn(body, column, body.rows() / 2);
    }

    DataStart find() const {
        std::size_t first = 0;
        while (first < end_ && !isData(first))
            ++first;
        const std::optional<std::size_t> above = bestHeaderAbove(first);
        if (above && rows_.width(*above) >= kinds_.size())
            return {above, *above + 1};
        // A title may hold a number or a date, and a header may hold only numbers.
        for (std::size_t later = first; later + 1 < std::min(end_, first + 6); ++later) {
            const bool is_wider = rows_.width(later) > rows_.width(first);
            const bool has_words = !isRemarkAt(later) && fitOf(later).data == 0 &&
                                   (fitOf(later).words > 1 || (is_wider && isData(later + 1)));
            if (has_words || ((later == first || is_wider) && headsWithNumbers(later)))
                return {later, later + 1};
        }
        if (above)
            return {above, *above + 1};
        // Rows that only lack their values are no title.
        while (first > 0 && !isRemarkAt(first - 1) && !isLone(first - 1) &&
               fitOf(first - 1).words == 0)
            --first;
        return {std::nullopt, first};
    }

private:
    /// How many of a row's cells in the columns of numbers and times are data, and how many words.
    struct Fit {
        std::size_t data = 0, words = 0;
    };

    bool isRemarkAt(std::size_t row) const { return isRemark({0, rows_.cellsOf(row)}, separator_); }
    /// A lone cell above wider rows is a title.
    bool isLone(std::size_t row) const {
        return rows_.width(row) == 1 && kinds_.size() > 1 && row + 1 < end_ &&
               rows_.width(row + 1) > 1;
    }

    Fit fitOf(std::size_t row) const {
        Fit fit;
        const std::vector<std::string_view> cells = headerCells(rows_, row, separator_);
        for (std::size_t column = 0; column < std::min(cells.size(), kinds_.size()); ++column)
            if (const CellKind kind = kindOf(cells[column]);
                kinds_[column] > CellKind::Text && kind != CellKind::Nothing)
                ++(kind == kinds_[column] ? fit.data : fit.words);
        return fit;
    }

    bool isData(std::size_t row) const {
        const Fit fit = fitOf(row);
        return fit.data > 0 && fit.words == 0 && !isRemarkAt(row) && !isLone(row);
    }

    /// The most words win, then usual names, then the later row. In a table that is all text, the
    /// first of the widest rows does.
    std::optional<std::size_t> bestHeaderAbove(std::size_t first) const {
        std::optional<std::size_t> best;
        std::pair<std::size_t, std::size_t> best_score;
        for (std::size_t row = 0; row < first; ++row) {
            const std::vector<std::string_view> cells = headerCells(rows_, row, separator_);
            const auto usual = std::ranges::count_if(cells, [&](std::string_view cell) {
                return std::ranges::count(expected_.usual, headerKey(cell)) > 0;
            });
            const std::pair score{kinds_.empty() ? cells.size() : fitOf(row).words,
                                  static_cast<std::size_t>(usual)};
            const bool is_title = isRemarkAt(row) ? cells.size() != kinds_.size() ||
                                                        (cells.size() == 1 && usual == 0) ||
                                                        headerKey(cells.back()).empty()
                                                  : isLone(row) && usual == 0;
            if (!is_title && score.first > 0 &&
                !(best && *best + 1 == row && holdsOnlyUnits(cells) && rows_.width(*best) > 1) &&
                (score > best_score || (score == best_score && !kinds_.empty()))) {
                best = row;
                best_score = score;
            }
        }
        return best;
    }

    /// True for a header of numbers, such as "task,1,2,3", or "x,2023,2024" where the scenario
    /// names 2024.
    bool headsWithNumbers(std::size_t row) const {
        constexpr auto labels = std::to_array<std::string_view>(
            {"", "id", "name", "task", "job", "cloudlet", "function", "app", "site", "day"});
        const std::vector<std::string_view> cells = rows_.cellsOf(row);
        const std::size_t numbered = numberedCells(cells);
        const auto is_word = [&](std::size_t column) { return !isDatum(cells[column]); };
        const bool has_label = std::ranges::count(labels, headerKey(cells[0])) > 0 && is_word(0);
        if (numbered >= 12 || (numbered > 0 && has_label) ||
            (numbered >= 4 && is_word(0) && is_word(1) && is_word(cells.size() - numbered - 1)))
            return true;
        return std::ranges::any_of(expected_.named, [&](const std::string& name) {
            return std::ranges::count(cells, name) > 0 &&
                   (positionOf(name) >= cells.size() || (has_label && !cells[0].empty()));
        });
    }

    const Sheet& rows_;
    char separator_;
    const Expected& expected_;
    std::size_t end_;
    std::vector<CellKind> kinds_;
};

} // namespace

CellKind kindOf(std::string_view cell) {
    cell = trimmed(cell);
    if (statesNothing(cell))
        return CellKind::Nothing;
    if (cell.size() > 80 || cell.find_first_of("0123456789") == std::string_view::npos)
        return CellKind::Text;
    if (looksNumeric(cell) || hasUnit(cell))
        return CellKind::Number;
    // A date that the calendar lacks is still meant as one.
    const bool starts_as_date = cell.size() >= 10 && looksNumeric(cell.substr(0, 4)) &&
                                cell[4] == '-' && cell[7] == '-' && positionOf(cell.substr(0, 4));
    return starts_as_date || StampParser().read(cell) || clockDuration(cell, 60) ? CellKind::Stamp
                                                                                 : CellKind::Text;
}

bool isDatum(std::string_view cell) {
    return kindOf(cell) > CellKind::Text;
}

CellKind kindOfColumn(const Sheet& rows, std::size_t column, std::size_t first) {
    constexpr std::size_t enough = 15;
    std::array<std::size_t, 4> counts{};
    for (std::size_t row = first, seen = 0; row < rows.rows() && seen < enough; ++row) {
        if (const CellKind kind = kindOf(rows.cell(row, column)); kind != CellKind::Nothing) {
            ++counts.at(static_cast<std::size_t>(kind));
            ++seen;
        }
    }
    // Equal counts go to the later kind, so that one bad cell does not make a column text.
    const auto most = std::max_element(counts.rbegin(), counts.rend());
    return *most == 0 ? CellKind::Nothing : static_cast<CellKind>(counts.rend() - most - 1);
}

bool isRemark(const CellRow& row, char separator) {
    const std::string_view first = row[0].empty() ? row[1] : row[0];
    if (first.starts_with("--") || first.starts_with(":-") || first.starts_with("+-"))
        return std::ranges::all_of(row.cells, [](std::string_view cell) {
            return cell.find_first_not_of("-+: ") == std::string_view::npos;
        });
    if (first.starts_with("```")) // Markdown's fence
        return row.width() == 1;
    if (!row[0].starts_with('#') && !row[0].starts_with("//"))
        return false;
    if (separator == ' ')
        return !looksNumeric(first.substr(1));
    return first.starts_with("# ") || first.starts_with("// ") ||
           (first.size() <= 2 && !isDatum(first.substr(1)) && !isDatum(row[1])) ||
           (row.width() == 1 && !looksNumeric(first.substr(1)) && first != "#N/A" &&
            !first.ends_with('!'));
}

std::vector<std::string_view> headerCells(const Sheet& rows, std::size_t row, char separator) {
    std::vector<std::string_view> cells = rows.cellsOf(row);
    if (separator == ' ' && (cells[0] == "#" || cells[0] == "//") && row + 1 < rows.rows() &&
        cells.size() != rows.width(rows.rows() - 1))
        cells.erase(cells.begin());
    return cells;
}

std::optional<std::size_t> rowHolding(const Sheet& rows, const std::vector<std::string>& names) {
    std::vector<std::string> keys;
    for (const std::string& name : names)
        if (!positionOf(name) && name != no_column && !headerKey(name).empty())
            keys.push_back(headerKey(name));
    std::optional<std::size_t> best;
    std::size_t most = 0;
    for (std::size_t row = 0; row < std::min(rows.rows(), rows_for_layout) && most < keys.size();
         ++row) {
        std::size_t found = 0;
        for (const std::string_view cell : rows.cellsOf(row))
            found += std::ranges::count(keys, headerKey(cell.substr(0, 500)));
        if (found > most) {
            best = row;
            most = found;
        }
    }
    return best;
}

bool holdsOnlyUnits(std::span<const std::string_view> cells) {
    const auto is_unit = [](std::string_view cell) {
        if (!isDatum(cell) && unitIn(cell, UnitKind::Price)) // Markets write "Price (EUR/MWh)".
            return true;
        const bool has_one_word = cell.size() <= 14 && cell.find(' ') == std::string_view::npos &&
                                  cell.find('_') == std::string_view::npos && !isDatum(cell);
        return has_one_word && (cell.starts_with('[') || isCurrency(cell) ||
                                std::ranges::any_of(kinds_with_units, [&](UnitKind kind) {
                                    return unitOfSuffix(cell, kind, {}).has_value();
                                }));
    };
    return std::ranges::any_of(cells, is_unit) &&
           std::ranges::all_of(cells, [&](std::string_view cell) {
               return statesNothing(cell) || is_unit(cell) || hasWord(cell, {"utc", "mi"});
           });
}

std::size_t numberedCells(std::span<const std::string_view> cells) {
    const double last = cells.empty() ? absent : parseNumber(cells.back()).value_or(absent);
    std::size_t count = 0;
    while (count < cells.size() && static_cast<double>(count) <= last &&
           parseNumber(cells[cells.size() - 1 - count]) == last - static_cast<double>(count))
        ++count;
    return count >= 2 && last <= static_cast<double>(count) ? count : 0;
}

DataStart findDataStart(const Sheet& rows, char separator, const Expected& expected) {
    if (const std::optional<std::size_t> named = rowHolding(rows, expected.named))
        return {named, *named + 1};
    return HeaderFinder(rows, separator, expected).find();
}

} // namespace lotka
