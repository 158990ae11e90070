#include "engine/core/files/sheet.hpp"
#include "engine/core/limits.hpp"
#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/readers/tables/cells.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lotka {
namespace {

/// What stands between the brackets of "[1, 2]" or "hits = [1, 2]".
std::optional<std::string_view> insideBrackets(std::string_view text) {
    if (!text.ends_with(']'))
        return std::nullopt;
    const std::size_t open = text.find('[');
    if (open != 0 &&
        (open == std::string_view::npos || !trimmed(text.substr(0, open)).ends_with('=')))
        return std::nullopt;
    return text.substr(open + 1, text.size() - open - 2);
}

char separatorIn(std::string_view list) {
    return list.find(',') == std::string_view::npos ? ' ' : ',';
}

} // namespace

std::optional<std::vector<double>> readNumberList(const Input& input) {
    const std::string_view text = trimmed(input.text);
    const std::optional<std::string_view> inside = insideBrackets(text);
    if (!inside || !input.options.columns.empty())
        return std::nullopt;
    const std::string_view list = *inside;
    const Sheet sheet(list, separatorIn(list), input.file, SIZE_MAX, input.stop);
    if (sheet.rows() == 0)
        return std::nullopt;
    std::vector<double> values;
    for (std::size_t row = 0; row < sheet.rows(); ++row) {
        for (std::size_t column = 0; column < sheet.width(row); ++column) {
            const std::string_view cell = sheet.cell(row, column);
            const double value = parseNumber(cell).value_or(-1);
            if (value < 0 || value > limits::magnitude)
                throw InputError({input.file, sheet.line(row), 1},
                                 fmt::format("value {} of the list, {}, is not a number from 0 to "
                                             "1e15; correct it",
                                             values.size() + 1, inQuotes(cell)));
            values.push_back(value);
        }
    }
    return values;
}

} // namespace lotka
