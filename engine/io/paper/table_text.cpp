#include "engine/io/paper/table_text.hpp"

#include "engine/io/csv.hpp"
#include "engine/io/paper/latex_text.hpp"

#include <fmt/format.h>

#include <ranges>
#include <regex>

namespace lotka {
namespace {

constexpr double letter_pt = 3.9;
constexpr double gap_pt = 8;
constexpr std::size_t most_lines = 56; ///< On a page.

/// Breaks at spaces, into lines of about `letters`.
std::vector<std::string> wrapped(const std::string& text, std::size_t letters) {
    std::vector<std::string> lines(1);
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find(' ', start), text.size());
        if (!lines.back().empty() && lines.back().size() + 1 + end - start > letters)
            lines.emplace_back();
        lines.back() += (lines.back().empty() ? "" : " ") + text.substr(start, end - start);
        start = end + 1;
    }
    return lines;
}

double widthOf(const std::vector<std::string>& lines) {
    return letter_pt * static_cast<double>(std::ranges::max(lines, {}, &std::string::size).size());
}

std::string stacked(std::vector<std::string> lines, const char* alignment) {
    std::ranges::transform(lines, lines.begin(), latexText);
    return lines.size() == 1
               ? lines[0]
               : fmt::format("\\begin{{tabular}}[b]{{@{{}}{}@{{}}}}{}\\end{{tabular}}", alignment,
                             joined(lines, "\\\\"));
}

/// Whether the first stubs of a row, up to `stub`, repeat those of the row above.
bool repeats(std::span<const ReportTable::Row> rows, std::size_t row, std::size_t stub) {
    return row > 0 && stub + 1 < rows[row].keys.size() &&
           std::equal(rows[row].keys.begin(),
                      rows[row].keys.begin() + static_cast<std::ptrdiff_t>(stub) + 1,
                      rows[row - 1].keys.begin());
}

/// Calls `visit` with the first column and the size of each run of columns under one heading.
void forEachGroup(const ReportTable& table, std::size_t first, std::size_t end,
                  const std::function<void(std::size_t, std::size_t)>& visit) {
    for (std::size_t start = first, column = first + 1; column <= end; ++column) {
        if (column == end || table.columns[column].group != table.columns[start].group) {
            visit(start, column - start);
            start = column;
        }
    }
}

/// Numbers with a proper minus in place of each hyphen that comes before a digit.
std::string withMinus(const std::string& numbers, const char* minus) {
    static const std::regex hyphen("-(?=[0-9])");
    return numbers.find('-') == std::string::npos
               ? numbers
               : std::regex_replace(numbers, hyphen, minus, std::regex_constants::format_sed);
}

/// What follows an entry's mean, in LaTeX: its marks, its interval and its count.
using Suffixes = std::array<std::string, 3>;

Suffixes suffixesOf(const ReportTable::Entry& entry) {
    const std::string marks =
        std::string(entry.differs ? "*" : "") + (entry.score.served.isShort() ? "\\dagger" : "");
    return {marks.empty() ? "" : "$^{" + marks + "}$",
            !entry.ends.empty()    ? "~" + withMinus(entry.ends, "$-$")
            : entry.margin.empty() ? ""
                                   : "\\,$\\pm$\\," + entry.margin,
            entry.count.empty() ? "" : "~" + entry.count};
}

Suffixes longestSuffixesIn(const ReportTable& table, std::size_t column) {
    Suffixes longest;
    for (const ReportTable::Row& row : table.rows)
        std::ranges::transform(
            longest, suffixesOf(row.entries[column]), longest.begin(),
            [](const std::string& a, const std::string& b) { return b.size() > a.size() ? b : a; });
    return longest;
}

class LatexWriter {
public:
    explicit LatexWriter(const ReportTable& table)
        : table_(table), widths_pt_(numberWidthsPt(table)) {
        double room_pt = 72 * table.width_in;
        for (std::size_t stub = 0; stub < table.stubs.size(); ++stub) {
            std::vector<std::string> texts = wrapped(table.stubs[stub].title, 14);
            for (const ReportTable::Row& row : table.rows)
                texts.push_back(row.labels[stub]);
            const double most_pt =
                0.42 * 72 * table.width_in / static_cast<double>(table.stubs.size());
            stub_pt_.push_back(widthOf(texts) > most_pt ? most_pt : 0);
            room_pt -= std::min(widthOf(texts), most_pt) + gap_pt;
        }
        double used_pt = -gap_pt;
        for (std::size_t column = 0; column < table.columns.size(); ++column) {
            longest_suffixes_.push_back(longestSuffixesIn(table, column));
            headers_.push_back(
                wrapped(table.columns[column].title,
                        std::max<std::size_t>(
                            9, static_cast<std::size_t>(widths_pt_[column] / letter_pt))));
            const double width_pt = std::max(widths_pt_[column], widthOf(headers_.back())) + gap_pt;
            if (column > 0 && used_pt + width_pt > room_pt) {
                block_starts_.push_back(column);
                used_pt = -gap_pt;
            }
            used_pt += width_pt;
        }
        block_starts_.push_back(table.columns.size());
    }

    std::string text() const {
        std::vector<std::string> pages(1);
        std::size_t lines = 0;
        for (std::size_t block = 0; block + 1 < block_starts_.size(); ++block) {
            for (std::size_t first = 0, end = 0; first < table_.rows.size(); first = end) {
                std::size_t own = 6;
                while (end < table_.rows.size() && own < most_lines)
                    own += linesOf(table_.rows[end++]);
                if (lines > 0 && lines + own > most_lines) {
                    pages.emplace_back();
                    lines = 0;
                }
                pages.back() += (lines > 0 ? "\\par\\medskip\n" : "") +
                                tabular(std::span(table_.rows).subspan(first, end - first),
                                        block_starts_[block], block_starts_[block + 1]);
                lines += own;
            }
        }
        std::string all = "% Needs \\usepackage{booktabs}.\n";
        for (std::size_t page = 0; page < pages.size(); ++page)
            all += fmt::format(
                "\\begin{{table{0}}}\n\\centering\n\\caption{{{1}}}\n{2}\\footnotesize\\setlength{{"
                "\\tabcolsep}}{{4pt}}\n{3}\\end{{table{0}}}\n",
                table_.is_wide ? "*" : "",
                page == 0 ? latexText(table_.caption)
                          : "Table~\\ref{tab:" + table_.name + "}, continued.",
                page == 0 ? "\\label{tab:" + table_.name + "}\n" : "", pages[page]);
        return all;
    }

private:
    std::size_t linesOf(const ReportTable::Row& row) const {
        std::size_t lines = 1;
        for (std::size_t stub = 0; stub < stub_pt_.size(); ++stub)
            if (stub_pt_[stub] > 0)
                lines =
                    std::max(lines, wrapped(row.labels[stub],
                                            static_cast<std::size_t>(stub_pt_[stub] / letter_pt))
                                        .size());
        return lines;
    }

    /// Each suffix is padded to the longest of its column, so that the means line up.
    std::string entryText(const ReportTable::Entry& entry, std::size_t column) const {
        const std::string mean = withMinus(latexText(entry.mean), "$-$");
        std::string text = entry.is_best ? "\\textbf{" + mean + "}" : mean;
        for (std::size_t part = 0; const std::string& own : suffixesOf(entry)) {
            const std::string& longest = longest_suffixes_[column].at(part++);
            if (own.size() == longest.size())
                text += own;
            else
                text += fmt::format("{}\\phantom{{{}}}", own.empty() ? "" : "\\rlap{" + own + "}",
                                    longest);
        }
        return text;
    }

    std::string tabular(std::span<const ReportTable::Row> rows, std::size_t first,
                        std::size_t end) const {
        const std::size_t stubs = table_.stubs.size();
        std::string text = fmt::format("\\begin{{tabular}}{{@{{}}{}{}@{{}}}}\n\\toprule\n",
                                       std::string(stubs, 'l'), std::string(end - first, 'r'));
        std::vector<std::string> cells(stubs);
        if (first < end && !table_.columns[first].group.empty()) {
            std::string rules;
            forEachGroup(table_, first, end, [&](std::size_t start, std::size_t size) {
                cells.push_back(
                    fmt::format("\\multicolumn{{{}}}{{c}}{{{}}}", size,
                                stacked(wrapped(table_.columns[start].group, 11 * size), "c")));
                rules += fmt::format("\\cmidrule(l){{{}-{}}}", stubs + start - first + 1,
                                     stubs + start - first + size);
            });
            text += joined(cells, " & ") + " \\\\\n" + rules + "\n";
        }
        cells.clear();
        for (const ReportTable::Column& stub : table_.stubs)
            cells.push_back(stacked(wrapped(stub.title, 14), "l"));
        for (std::size_t column = first; column < end; ++column)
            cells.push_back(stacked(headers_[column], "r"));
        text += joined(cells, " & ") + " \\\\\n\\midrule\n";
        for (std::size_t row = 0; row < rows.size(); ++row) {
            cells.clear();
            for (std::size_t stub = 0; stub < stubs; ++stub) {
                const std::string label =
                    repeats(rows, row, stub) ? "" : latexText(rows[row].labels[stub]);
                cells.push_back(
                    stub_pt_[stub] == 0
                        ? label
                        : fmt::format(
                              "\\parbox[t]{{{:.0f}pt}}{{\\raggedright\\hangindent=1em {}\\strut}}",
                              stub_pt_[stub], label));
            }
            for (std::size_t column = first; column < end; ++column)
                cells.push_back(entryText(rows[row].entries[column], column));
            text += (row > 0 && stubs > 1 && !repeats(rows, row, 0) ? "\\addlinespace\n" : "") +
                    joined(cells, " & ") + " \\\\\n";
        }
        return text + "\\bottomrule\n\\end{tabular}\n";
    }

    const ReportTable& table_;
    std::vector<double> widths_pt_;
    std::vector<double> stub_pt_; ///< The width to wrap each stub at, or 0.
    std::vector<std::vector<std::string>> headers_;
    std::vector<Suffixes> longest_suffixes_; ///< By column.
    std::vector<std::size_t> block_starts_{0};
};

} // namespace

std::string htmlText(std::string_view text) {
    std::string escaped;
    for (const char letter : text)
        escaped += letter == '<'                              ? "&lt;"
                   : letter == '>'                            ? "&gt;"
                   : letter == '&'                            ? "&amp;"
                   : letter == '\n'                           ? "<br>"
                   : static_cast<unsigned char>(letter) < ' ' ? " "
                                                              : std::string(1, letter);
    return escaped;
}

std::string tableLatex(const ReportTable& table) {
    return LatexWriter(table).text();
}

std::string tableCsv(const ReportTable& table) {
    bool has_remark = false;
    for (const ReportTable::Row& row : table.rows)
        for (const ReportTable::Entry& entry : row.entries)
            has_remark = has_remark || !entry.score.remark().empty();
    CsvWriter out;
    for (const ReportTable::Column& stub : table.stubs)
        out << stub.key;
    for (const ReportTable::Column& column : table.columns)
        out << column.key << column.key + "_low" << column.key + "_high";
    for (std::size_t column = 0; has_remark && column < table.columns.size(); ++column)
        out << table.columns[column].key + "_note";
    out.endRow();
    for (const ReportTable::Row& row : table.rows) {
        out << row.keys;
        for (const ReportTable::Entry& entry : row.entries) {
            const Estimate& of = entry.score.estimate;
            out << of.mean << of.ci_low << of.ci_high;
        }
        for (std::size_t column = 0; has_remark && column < table.columns.size(); ++column)
            out << row.entries[column].score.remark();
        out.endRow();
    }
    return out.take();
}

std::string tableHtml(const ReportTable& table) {
    const auto cell = [](const std::string& text, bool is_number, const char* rules,
                         std::size_t span = 1) {
        return fmt::format(
            "<td colspan='{}' align='{}' valign='bottom' style='padding:3px 7px;{}'>{}</td>", span,
            span > 1    ? "center"
            : is_number ? "right"
                        : "left",
            rules, text);
    };
    const bool has_groups = !table.columns.empty() && !table.columns[0].group.empty();
    const char* top = "border-top:1px solid #000;";
    const char* bottom = "border-bottom:1px solid #000;";
    const std::string head = std::string(has_groups ? "" : top) + bottom;
    std::string html = "<table cellspacing='0' style='border-collapse:collapse'><tr>";
    if (has_groups) {
        for (std::size_t stub = 0; stub < table.stubs.size(); ++stub)
            html += cell("", false, top);
        forEachGroup(table, 0, table.columns.size(), [&](std::size_t start, std::size_t size) {
            html += cell(htmlText(table.columns[start].group), true, top, size);
        });
        html += "</tr><tr>";
    }
    for (const auto* columns : {&table.stubs, &table.columns})
        for (const ReportTable::Column& column : *columns)
            html += cell(htmlText(column.title), columns == &table.columns, head.c_str());
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        const char* rules = row + 1 == table.rows.size() ? bottom : "";
        html += "</tr><tr>";
        for (std::size_t stub = 0; stub < table.stubs.size(); ++stub)
            html +=
                cell(repeats(table.rows, row, stub) ? "" : htmlText(table.rows[row].labels[stub]),
                     false, rules);
        for (const ReportTable::Entry& entry : table.rows[row].entries)
            html += cell(withMinus(entry.is_best ? "<b>" + entry.mean + "</b>" : entry.mean, "−") +
                             (entry.differs ? "*" : "") +
                             (entry.score.served.isShort() ? "&dagger;" : "") +
                             (entry.margin.empty() ? "" : "&nbsp;&plusmn;&nbsp;" + entry.margin) +
                             (entry.ends.empty() ? "" : "&nbsp;" + withMinus(entry.ends, "−")) +
                             (entry.count.empty() ? "" : "&nbsp;" + entry.count),
                         true, rules);
    }
    return html + "</tr></table>";
}

} // namespace lotka
