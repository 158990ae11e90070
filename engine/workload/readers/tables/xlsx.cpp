#include "engine/workload/readers/tables/xlsx.hpp"

#include "engine/core/cancel.hpp"
#include "engine/core/files/files.hpp"
#include "engine/core/limits.hpp"
#include "engine/core/text.hpp"
#include "engine/workload/readers/workflows/xml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>

namespace lotka {
namespace {

constexpr double seconds_in_day = 86'400;
constexpr double most_sheet_rows = 1'048'576;
constexpr std::size_t most_sheet_columns = 16'384;

/// What a number format shows.
enum class Shown : std::uint8_t { Number, Date, Seconds };

/// The ids are the built-in formats of ECMA-376, part 1, 18.8.30.
Shown shownBy(int id, std::string_view code) {
    if (code.empty()) {
        const auto within = [&](int first, int last) { return id >= first && id <= last; };
        return within(18, 21) || within(45, 47)                     ? Shown::Seconds
               : within(14, 22) || within(27, 36) || within(50, 58) ? Shown::Date
                                                                    : Shown::Number;
    }
    // Quotes hold literal text, and brackets colours and locales.
    std::string letters;
    for (std::size_t at = 0; at < code.size(); ++at) {
        if (code[at] == '"' || code[at] == '[')
            at = std::min(code.find(code[at] == '"' ? '"' : ']', at + 1), code.size());
        else if (code[at] == '\\' || code[at] == '_' || code[at] == '*')
            ++at;
        else
            letters += code[at];
    }
    letters = lowercase(letters);
    return letters.find_first_of("yd") != std::string::npos    ? Shown::Date
           : letters.find_first_of("hms") != std::string::npos ? Shown::Seconds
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

class Workbook {
public:
    Workbook(const std::vector<PackedFile>& parts, const std::string& file)
        : parts_(parts), file_(file) {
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

    std::string firstSheet(Problems& notes, StopPoll poll) {
        pugi::xml_document document;
        const pugi::xml_node rows = childNamed(load(firstSheetPart(notes), document), "sheetData");
        if (!rows)
            refuse("its first sheet holds no cells");
        std::string text;
        std::size_t line = 1;
        for (const pugi::xml_node row : rows.children()) {
            poll();
            const double number = parseNumber(row.attribute("r").value()).value_or(0);
            for (; static_cast<double>(line) < std::min(number, most_sheet_rows); ++line)
                text += '\n';
            addRow(row, text);
            text += '\n';
            ++line;
        }
        return text;
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const {
        throw InputError({file_}, cause + "; save it again as .xlsx or as CSV UTF-8");
    }

    /// The root element of a part; null if the workbook has no such part.
    pugi::xml_node load(const std::string& name, pugi::xml_document& document) const {
        const auto part = std::ranges::find(parts_, name, &PackedFile::name);
        if (part == parts_.end())
            return {};
        if (!document.load_buffer(part->text.data(), part->text.size(),
                                  pugi::parse_default | pugi::parse_ws_pcdata_single))
            refuse("the workbook is damaged in " + inQuotes(name));
        return document.document_element();
    }

    std::string firstSheetPart(Problems& notes) {
        pugi::xml_document book_document, links_document;
        const pugi::xml_node book = load("xl/workbook.xml", book_document);
        counts_from_1904_ = childNamed(book, "workbookPr").attribute("date1904").as_bool();
        const pugi::xml_node sheets = childNamed(book, "sheets");
        const pugi::xml_node sheet = sheets.find_child([](pugi::xml_node node) {
            return std::string_view(node.attribute("state").as_string("visible")) == "visible";
        });
        const pugi::xml_attribute id = sheet.find_attribute([](pugi::xml_attribute attribute) {
            return std::string_view(attribute.name()).ends_with(":id");
        });
        const std::string target = load("xl/_rels/workbook.xml.rels", links_document)
                                       .find_child_by_attribute("Id", id.value())
                                       .attribute("Target")
                                       .value();
        if (target.empty())
            refuse("it is not a workbook with a visible sheet");
        if (sheets.first_child() != sheets.last_child())
            notes.push_back(
                warningAbout(file_, "read only the sheet " +
                                        inQuotes(asText(sheet.attribute("name").value(), file_))));
        return target.starts_with('/') ? target.substr(1) : "xl/" + target;
    }

    void addRow(pugi::xml_node row, std::string& text) const {
        std::size_t column = 0;
        std::size_t written = 0;
        for (const pugi::xml_node cell : row.children()) {
            if (const pugi::xml_attribute reference = cell.attribute("r"))
                column = std::max(column, columnOfReference(reference.value()));
            if (const std::string value = valueOf(cell); !value.empty()) {
                text.append(column - std::exchange(written, column), '\t');
                addCell(value, text);
            }
            ++column;
            if (text.size() > limits::input_bytes)
                throw InputError({file_}, fmt::format("its sheet is past the limit of {} MB as "
                                                      "text; cut it down",
                                                      limits::input_bytes >> 20));
        }
    }

    static void addCell(const std::string& value, std::string& text) {
        const bool needs_quotes = value.find_first_of("\",;|") != std::string::npos;
        text += needs_quotes ? "\"" : "";
        for (const char letter : value)
            text.append(letter == '"' ? 2 : 1,
                        letter == '\t' || letter == '\r' || letter == '\n' ? ' ' : letter);
        text += needs_quotes ? "\"" : "";
    }

    std::string valueOf(pugi::xml_node cell) const {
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
            if (const double days = parseNumber(value.child_value()).value_or(-1);
                days >= 0 && days < 3e6)
                return timeText(days, styles_[style]);
        return value.child_value();
    }

    /// A workbook stores days with a fraction, good to a millisecond.
    std::string timeText(double days, Shown shown) const {
        using namespace std::chrono;
        const milliseconds elapsed(std::llround(days * seconds_in_day * 1000));
        if (shown == Shown::Seconds)
            return exactText(static_cast<double>(elapsed.count()) / 1000);
        const auto moment =
            sys_days(counts_from_1904_ ? 1904y / January / 1 : 1899y / December / 30) + elapsed;
        const sys_days midnight = floor<std::chrono::days>(moment);
        const year_month_day date(midnight);
        const hh_mm_ss clock(moment - midnight);
        const auto fraction = clock.subseconds().count();
        return fmt::format("{}-{:02}-{:02} {:02}:{:02}:{:02}{}", static_cast<int>(date.year()),
                           static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                           clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                           fraction > 0 ? fmt::format(".{:03}", fraction) : "");
    }

    const std::vector<PackedFile>& parts_;
    const std::string& file_;
    std::vector<std::string> strings_;
    std::vector<Shown> styles_;
    bool counts_from_1904_ = false;
};

} // namespace

bool isWorkbookPart(const std::string& name) {
    return name.starts_with("xl/") && (name.ends_with(".xml") || name.ends_with(".rels"));
}

std::string sheetAsText(const std::vector<PackedFile>& parts, const std::string& file,
                        Problems& notes, const std::stop_token& stop) {
    return asText(Workbook(parts, file).firstSheet(notes, StopPoll(stop)), file);
}

} // namespace lotka
