#include "engine/workload/readers/containers/container.hpp"
#include "engine/workload/readers/tables/header_row.hpp"

#include <algorithm>

namespace lotka {
namespace {

constexpr char no_separator = '\n';

class DelimitedText : public Container {
public:
    /// With `are_rows_quoted`, each line is one quoted cell that holds a whole row. A spreadsheet
    /// saves a file so if it opened it with another separator.
    DelimitedText(const Input& input, char separator, bool are_rows_quoted = false)
        : input_(input), are_rows_quoted_(are_rows_quoted) {
        layout.separator = separator;
    }

    void read(const RowTaker& take) override {
        TextBlocks text = input_.blocks();
        const RowTaker split_again = [&](const CellRow& outer) {
            TextBlocks inner(outer[0], input_.file);
            bool goes_on = true;
            splitRows(
                inner, layout.separator,
                [&](const CellRow& row) {
                    return goes_on = take({outer.line, row.cells});
                },
                false);
            return goes_on;
        };
        splitRows(text, are_rows_quoted_ ? no_separator : layout.separator,
                  are_rows_quoted_ ? split_again : take);
    }

private:
    const Input& input_;
    bool are_rows_quoted_;
};

/// As `sacct` prints by default: each column lies under a run of dashes.
class RuledText : public Container {
public:
    RuledText(const Input& input, std::string_view rule) : input_(input) {
        layout.container = "columns of fixed width";
        for (std::size_t at = 1; (at = rule.find(" -", at)) != std::string_view::npos; ++at)
            gaps_.push_back(at);
    }

    void read(const RowTaker& take) override {
        TextBlocks text = input_.blocks();
        std::vector<std::string_view> cells;
        bool is_under_rule = false;
        for (Lines lines(text); lines.next();) {
            const std::string_view line = lines.text();
            cells.clear();
            std::size_t from = 0;
            for (std::size_t i = 0; i < gaps_.size() && gaps_[i] < line.size(); ++i) {
                if (line[gaps_[i]] == ' ')
                    cells.push_back(trimmed(line.substr(from, gaps_[i] - from)));
                else if (is_under_rule)
                    throw InputError({input_.file, lines.number(), static_cast<int>(gaps_[i]) + 1},
                                     "a cell runs over its column; write the table with a "
                                     "separator, as sacct --parsable2 does");
                else
                    break; // It is a title.
                from = gaps_[i];
            }
            cells.push_back(trimmed(line.substr(from)));
            is_under_rule = is_under_rule || isRule(line);
            if (!take({lines.number(), cells}))
                return;
        }
    }

    static bool isRule(std::string_view line) {
        return line.starts_with('-') && line.find("- ") < line.rfind('-') &&
               line.find("--") != std::string_view::npos &&
               line.find_first_not_of("- ") == std::string_view::npos;
    }

private:
    const Input& input_;
    std::vector<std::size_t> gaps_; ///< Where the space before each later column is.
};

/// The first rows, as one separator would split them.
class Trial {
public:
    Trial(const Input& input, char separator, const Expected& expected) {
        TextBlocks text(input.text, input.file);
        const auto keep = [&](const CellRow& row) {
            if (!isRemark(row, separator) ||
                std::ranges::find_first_of(row.cells, expected.named) != row.cells.end())
                rows_.add(row);
            return rows_.rows() < rows_for_layout && rows_.bytes() < limits::start_bytes;
        };
        splitRows(text, separator, keep, false);
        named_row = rowHolding(rows_, expected.named);
        for (std::size_t row = 0; row < rows_.rows(); ++row) {
            const std::vector<std::string_view> cells = rows_.cellsOf(row);
            const bool is_data = std::ranges::any_of(cells, isDatum);
            with_data += is_data ? 1 : 0;
            split += is_data && cells.size() > 1 ? 1 : 0;
            padded += cells.size() > 1 && (cells[0].ends_with(';') || cells[0].ends_with(','));
        }
    }

    /// A title may be long, so only the later half of the rows has to be split.
    bool splitsTable() const {
        if (named_row)
            return rows_.width(*named_row) > 1;
        return split > 0 && (2 * split >= rows_.rows() || rows_.width(rows_.rows() - 1) > 1);
    }

    /// Whether every row from the first number on is one, with no comma in the row above them.
    bool isOneColumnOfNumbers() const {
        std::size_t first = rows_.rows();
        while (first > 0 && looksNumeric(trimmed(rows_.cell(first - 1, 0))))
            --first;
        return first < rows_.rows() && rows_.rows() - first == with_data &&
               (first == 0 || rows_.cell(first - 1, 0).find(',') == std::string_view::npos);
    }

    /// Whether the last rows are each one cell, with commas and quotes within.
    bool holdsQuotedRows() const {
        std::size_t row = rows_.rows() / 2;
        while (row < rows_.rows() && rows_.width(row) == 1 &&
               rows_.cell(row, 0).find(",\"") != std::string_view::npos)
            ++row;
        return row > 0 && row == rows_.rows();
    }

    std::optional<std::size_t> named_row;
    std::size_t with_data = 0; ///< Rows with a number or a time.
    std::size_t split = 0;     ///< Those of them that have several cells.
    std::size_t padded = 0;    ///< Rows whose first cell ends in another separator.

private:
    Sheet rows_;
};

/// Tabs, semicolons and bars are never part of a number, so they come first. Spaces and commas may
/// be, and so split only what is not one column of numbers.
char guessSeparator(const Input& input, const Expected& expected) {
    if (const std::string_view start = input.text.substr(input.text.starts_with('"') ? 1 : 0);
        start.starts_with("sep=") && nameOfSeparator(start.size() > 4 ? start[4] : '\0') != "none")
        return start[4];
    for (const char separator : {'\t', ';', '|'})
        if (const Trial trial(input, separator, expected);
            trial.splitsTable() && (separator != '\t' || 2 * trial.padded <= trial.split))
            return separator;
    const Trial commas(input, ',', expected);
    if (const Trial spaces(input, ' ', expected);
        !commas.named_row && spaces.split > 0 &&
        (spaces.named_row ||
         spaces.split > 2 * (expected.has_several_columns ? commas.split : commas.with_data)))
        return ' ';
    const bool must_split = expected.has_several_columns && commas.split > 0;
    return !must_split && Trial(input, no_separator, expected).isOneColumnOfNumbers() ? no_separator
                                                                                      : ',';
}

} // namespace

std::unique_ptr<Container> openText(const Input& input, const Expected& expected) {
    if (input.options.separator != 0)
        return std::make_unique<DelimitedText>(input, input.options.separator);
    TextBlocks start(input.text, input.file);
    for (Lines lines(start); lines.next() && lines.number() < 20;)
        if (RuledText::isRule(lines.text()))
            return std::make_unique<RuledText>(input, lines.text());
    if (input.text.starts_with('"') && Trial(input, ',', expected).holdsQuotedRows())
        return std::make_unique<DelimitedText>(input, ',', true);
    return std::make_unique<DelimitedText>(input, guessSeparator(input, expected));
}

std::unique_ptr<Container> openContainer(const Input& input, const Expected& expected) {
    if (!input.workbook.empty())
        return openWorkbook(input, expected);
    for (const auto open : {openNumberList, openJson, openRequestLog})
        if (std::unique_ptr<Container> container =
                input.options.separator == 0 ? open(input) : nullptr)
            return container;
    return openText(input, expected);
}

} // namespace lotka
