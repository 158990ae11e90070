#include "engine/core/cancel.hpp"
#include "engine/core/files/files.hpp"
#include "engine/core/limits.hpp"
#include "engine/core/text.hpp"
#include "engine/workload/readers/containers/container.hpp"
#include "engine/workload/readers/tables/header_row.hpp"
#include "engine/workload/readers/workflows/xml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>

namespace lotka {
namespace {

constexpr double seconds_in_day = 86'400;
constexpr int most_sheet_rows = 1'048'576;
constexpr std::size_t most_sheet_columns = 16'384;

/// What a number format shows.
enum class Shown : std::uint8_t { Number, Day, Date, Seconds, Percent };

/// The ids are the built-in formats of ECMA-376, part 1, 18.8.30.
Shown shownBy(int id, std::string_view code) {
    if (code.empty()) {
        const auto within = [&](int first, int last) { return id >= first && id <= last; };
        return within(14, 17)                                       ? Shown::Day
               : within(9, 10)                                      ? Shown::Percent
               : within(18, 21) || within(45, 47)                   ? Shown::Seconds
               : within(14, 22) || within(27, 36) || within(50, 58) ? Shown::Date
                                                                    : Shown::Number;
    }
    // Quotes hold literal text, and brackets colours, locales or an elapsed time such as [ss].
    std::string letters;
    for (std::size_t at = 0; at < code.size(); ++at) {
        const std::size_t after = code.find_first_not_of("hmsHMS", at + 1);
        const bool is_elapsed = after > at + 1 && after < code.size() && code[after] == ']';
        if (code[at] == '"' || (code[at] == '[' && !is_elapsed))
            at = std::min(code.find(code[at] == '"' ? '"' : ']', at + 1), code.size());
        else if (code[at] == '\\' || code[at] == '_' || code[at] == '*')
            ++at;
        else
            letters += code[at];
    }
    letters = lowercase(letters);
    return letters.find_first_of("yd") != std::string::npos
               ? (letters.find('h') == std::string::npos ? Shown::Day : Shown::Date)
           : letters.find_first_of("hms") != std::string::npos ? Shown::Seconds
           : letters.find('%') != std::string::npos            ? Shown::Percent
                                                               : Shown::Number;
}

/// The text of a string item, whose runs may differ in style.
std::string richText(pugi::xml_node item) {
    std::string text = childNamed(item, "t").child_value();
    for (const pugi::xml_node run : item.children())
        if (localName(run) == "r")
            text += childNamed(run, "t").child_value();
    return text;
}

/// "C7" is in column 2.
std::size_t columnOfReference(std::string_view reference) {
    std::size_t number = 0;
    for (const char letter : reference.substr(0, 3))
        if (letter >= 'A' && letter <= 'Z')
            number = number * 26 + static_cast<std::size_t>(letter - 'A' + 1);
    return std::clamp<std::size_t>(number, 1, most_sheet_columns) - 1;
}

/// Dates become text such as 2024-12-31 23:59:00, durations "90 s", and formulas their saved
/// values.
class Workbook : public Container {
public:
    Workbook(const Input& input, const Expected& expected) : input_(input) {
        layout.container = "a workbook";
        readStringsAndStyles();
        listSheets();
        if (input.options.sheet.empty())
            guessSheet(expected);
        else
            open(statedSheet());
    }

    void read(const RowTaker& take) override {
        StopPoll poll(input_.stop);
        std::vector<std::string> values;
        std::vector<std::string_view> cells;
        int line = 0;
        for (const pugi::xml_node row : rows_.children()) {
            poll();
            line = std::max(std::min(row.attribute("r").as_int(), most_sheet_rows), line + 1);
            values.clear();
            for (const pugi::xml_node cell : row.children()) {
                if (const pugi::xml_attribute reference = cell.attribute("r"))
                    values.resize(std::max(values.size(), columnOfReference(reference.value())));
                values.push_back(valueOf(cell));
            }
            cells.assign(values.begin(), values.end());
            if (const CellRow made{line, cells}; made.width() > 0 && !take(made))
                return;
        }
    }

private:
    struct SheetPart {
        std::string part;
        bool is_visible;
    };

    void readStringsAndStyles() {
        pugi::xml_document document;
        for (const pugi::xml_node item : load("xl/sharedStrings.xml", document).children())
            strings_.push_back(richText(item));
        const pugi::xml_node styles = load("xl/styles.xml", document);
        std::map<int, std::string_view> codes;
        for (const pugi::xml_node format : childNamed(styles, "numFmts").children())
            codes[format.attribute("numFmtId").as_int()] = format.attribute("formatCode").value();
        for (const pugi::xml_node style : childNamed(styles, "cellXfs").children()) {
            const int id = style.attribute("numFmtId").as_int();
            styles_.push_back(shownBy(id, codes[id]));
        }
    }

    [[noreturn]] void refuse(const std::string& cause) const {
        throw InputError({input_.file}, cause + "; save it again as .xlsx or as CSV UTF-8");
    }

    /// The root element of a part; null if the workbook has no such part.
    pugi::xml_node load(const std::string& name, pugi::xml_document& document) const {
        const auto part = std::ranges::find(input_.workbook, name, &PackedFile::name);
        if (part == input_.workbook.end())
            return {};
        if (!document.load_buffer(part->text.data(), part->text.size(),
                                  pugi::parse_default | pugi::parse_ws_pcdata_single))
            refuse("the workbook is damaged in " + inQuotes(name));
        return document.document_element();
    }

    void listSheets() {
        pugi::xml_document book_document, links_document;
        const pugi::xml_node book = load("xl/workbook.xml", book_document);
        const pugi::xml_node links = load("xl/_rels/workbook.xml.rels", links_document);
        counts_from_1904_ = childNamed(book, "workbookPr").attribute("date1904").as_bool();
        for (const pugi::xml_node sheet : childNamed(book, "sheets").children()) {
            const pugi::xml_attribute id = sheet.find_attribute([](pugi::xml_attribute attribute) {
                return std::string_view(attribute.name()).ends_with(":id");
            });
            const std::string target =
                links.find_child_by_attribute("Id", id.value()).attribute("Target").value();
            layout.sheets.push_back(asText(sheet.attribute("name").value(), input_.file));
            sheets_.push_back(
                {target.starts_with('/') ? target.substr(1) : "xl/" + target,
                 std::string_view(sheet.attribute("state").as_string("visible")) == "visible"});
        }
        if (std::ranges::none_of(sheets_, &SheetPart::is_visible))
            refuse("it is not a workbook with a visible sheet");
    }

    std::size_t statedSheet() const {
        const std::vector<std::string>& names = layout.sheets;
        const std::string& name = input_.options.sheet;
        if (const auto found = std::ranges::find(names, lowercase(name), lowercase);
            found != names.end())
            return found - names.begin();
        if (const std::size_t position = positionOf(name).value_or(SIZE_MAX);
            position < names.size())
            return position;
        throw InputError({input_.file}, fmt::format("there is no sheet {}; {}", inQuotes(name),
                                                    suggestion(name, names)));
    }

    void open(std::size_t sheet) {
        if (!rows_ || layout.sheet != layout.sheets[sheet])
            rows_ = childNamed(load(sheets_[sheet].part, sheet_document_), "sheetData");
        layout.sheet = layout.sheets[sheet];
    }

    /// The first visible sheet with a header that the scenario names. Failing that, the first whose
    /// rows mostly hold numbers, as a cover or a page of notes does not.
    void guessSheet(const Expected& expected) {
        constexpr int certain = 3;
        std::pair<int, std::size_t> best{-1, 0};
        for (std::size_t sheet = 0; sheet < sheets_.size() && best.first < certain; ++sheet) {
            if (!sheets_[sheet].is_visible)
                continue;
            open(sheet);
            Sheet first_rows;
            std::size_t with_data = 0;
            read([&](const CellRow& row) {
                first_rows.add(row);
                with_data += std::ranges::any_of(row.cells, isDatum) ? 1 : 0;
                return first_rows.rows() < rows_for_layout;
            });
            const bool has_header = rowHolding(first_rows, expected.named).has_value();
            const int fitness = with_data == 0                       ? 0
                                : has_header                         ? certain
                                : 2 * with_data >= first_rows.rows() ? 2
                                                                     : 1;
            if (fitness > best.first)
                best = {fitness, sheet};
        }
        open(best.second);
        if (sheets_.size() > 1) {
            notes = {warningAbout(input_.file, "read only the sheet " + inQuotes(layout.sheet))};
            notes[0].remedies = {{{}, {"sheet"}, layout.sheet}};
        }
    }

    std::string valueOf(pugi::xml_node cell) const { return asText(textOf(cell), input_.file); }

    std::string textOf(pugi::xml_node cell) const {
        const std::string_view type = cell.attribute("t").value();
        if (type == "inlineStr")
            return richText(childNamed(cell, "is"));
        const pugi::xml_node value = childNamed(cell, "v");
        if (value.text().empty())
            return childNamed(cell, "f") && type != "str" ? "(formula with no saved value)" : "";
        if (type == "s") {
            if (value.text().as_ullong() >= strings_.size())
                refuse("the workbook is damaged in its strings");
            return strings_[value.text().as_ullong()];
        }
        const std::size_t style = cell.attribute("s").as_uint();
        if ((type.empty() || type == "n") && style < styles_.size() &&
            styles_[style] != Shown::Number)
            if (const double number = parseNumber(value.child_value()).value_or(-1);
                number >= 0 && number < 3e6)
                return styles_[style] == Shown::Percent ? fmt::format("{:.15g}%", 100 * number)
                                                        : timeText(number, styles_[style]);
        return value.child_value();
    }

    /// A workbook stores days with a fraction, good to a millisecond.
    std::string timeText(double days, Shown shown) const {
        using namespace std::chrono;
        const milliseconds elapsed(std::llround(days * seconds_in_day * 1000));
        if (shown == Shown::Seconds)
            return exactText(static_cast<double>(elapsed.count()) / 1000) + " s";
        const auto moment =
            sys_days(counts_from_1904_ ? 1904y / January / 1 : 1899y / December / 30) + elapsed;
        const sys_days midnight = floor<std::chrono::days>(moment);
        const year_month_day date(midnight);
        const hh_mm_ss clock(moment - midnight);
        const auto fraction = clock.subseconds().count();
        if (shown == Shown::Day && moment == midnight)
            return fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()),
                               static_cast<unsigned>(date.month()),
                               static_cast<unsigned>(date.day()));
        return fmt::format("{}-{:02}-{:02} {:02}:{:02}:{:02}{}", static_cast<int>(date.year()),
                           static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                           clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                           fraction > 0 ? fmt::format(".{:03}", fraction) : "");
    }

    const Input& input_;
    std::vector<SheetPart> sheets_;
    pugi::xml_document sheet_document_;
    pugi::xml_node rows_;
    std::vector<std::string> strings_;
    std::vector<Shown> styles_;
    bool counts_from_1904_ = false;
};

} // namespace

bool isWorkbookPart(const std::string& name) {
    return name.starts_with("xl/") && (name.ends_with(".xml") || name.ends_with(".rels"));
}

std::unique_ptr<Container> openWorkbook(const Input& input, const Expected& expected) {
    return std::make_unique<Workbook>(input, expected);
}

} // namespace lotka
