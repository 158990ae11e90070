#include "engine/io/report/report_html.hpp"

#include "engine/io/paper/table_text.hpp"

#include <fmt/format.h>

#include <ranges>
#include <regex>

namespace lotka {
namespace {

std::string element(const char* tag, const char* style, const std::string& html) {
    return fmt::format("<{0} style='margin:0;{1}'>{2}</{0}>", tag, style, html);
}

/// No line breaks between a number and its unit, or within a p-value.
std::string proseHtml(const std::string& text) {
    static const std::regex unit("([0-9]) (?=(s|ms|min|h|MI|MIPS|MB|GB|W|Mbit/s|1/s)\\b)");
    static const std::regex p_value("\\bp (&lt;|=) ");
    return std::regex_replace(std::regex_replace(htmlText(text), unit, "$1&nbsp;"), p_value,
                              "p&nbsp;$1&nbsp;");
}

/// Its number, up to the first full stop, is in bold.
std::string captionHtml(const std::string& caption) {
    const std::size_t end = caption.find('.') + 1;
    return element("p", "font-size:9pt",
                   "<b>" + htmlText(caption.substr(0, end)) + "</b>" +
                       proseHtml(caption.substr(end)));
}

/// A text in parts of a few lines, between which a page may end.
std::vector<std::string> partsOf(const std::string& text) {
    constexpr std::size_t lines_in_part = 8;
    std::vector<std::string> parts(1);
    for (std::size_t lines = 0; const char letter : text) {
        if (letter == '\n' && ++lines % lines_in_part == 0)
            parts.emplace_back();
        else
            parts.back() += letter;
    }
    return parts;
}

struct PieceMaker {
    void operator()(const Report::Paragraph& paragraph) const {
        for (double gap_pt = 7; const std::string& part : partsOf(paragraph.text))
            pieces.push_back({element("p", "", htmlText(part)), nullptr, std::exchange(gap_pt, 0)});
        pieces.back().stays_with_next = paragraph.text.ends_with(':');
    }

    void operator()(const Report::Bullet& bullet) const {
        pieces.push_back(
            {"<table cellspacing='0' cellpadding='0'><tr><td width='16' valign='top'>•</td><td>" +
                 htmlText(bullet.text) + "</td></tr></table>",
             nullptr, 4});
    }

    void operator()(const Report::Listing& listing) const {
        for (double gap_pt = 7; const auto line : std::views::split(trimmed(listing.text), '\n'))
            pieces.push_back(
                {element(
                     "p",
                     "white-space:pre-wrap;font-size:8pt;font-family:\"Liberation Mono\",monospace;"
                     "background-color:#f3f3f3",
                     htmlText({line.begin(), line.end()})),
                 nullptr, std::exchange(gap_pt, 0)});
    }

    void operator()(const TextRows& table) const {
        pieces.push_back({captionHtml(table.caption), nullptr, 13, true});
        for (const TextRows::Row& row : table.rows) {
            const bool is_first = &row == table.rows.data();
            const bool is_last = &row == &table.rows.back();
            const std::vector<std::string> parts = partsOf(row.text);
            for (const std::string& part : parts) {
                const bool begins = &part == parts.data();
                const bool ends = &part == &parts.back();
                const std::string cell = fmt::format(
                    "valign='top' style='padding:{}px 7px {}px;{}{}'", begins ? 3 : 0, ends ? 3 : 0,
                    begins && is_first           ? "border-top:1px solid #000;"
                    : begins && row.starts_group ? "border-top:1px solid #bbb;"
                                                 : "",
                    ends && is_last ? "border-bottom:1px solid #000;" : "");
                pieces.push_back(
                    {fmt::format(
                         "<table width='100%' cellspacing='0' style='border-collapse:collapse;"
                         "table-layout:fixed;font-size:9pt'><tr><td width='25%' {0}>{1}</td>"
                         "<td width='75%' {0}>{2}</td></tr></table>",
                         cell, begins ? htmlText(row.what) : "", proseHtml(part)),
                     nullptr, begins && is_first ? 5.0 : 0.0,
                     // Neither the first row nor the last stands alone on a page.
                     ends && !is_last && (is_first || &row + 1 == &table.rows.back())});
            }
        }
    }

    void operator()(const ReportTable& table) const {
        pieces.push_back({captionHtml(table.caption), nullptr, 13, true});
        pieces.push_back({element("div", "font-size:9pt", tableHtml(table)), nullptr, 5});
    }

    void operator()(const Figure& figure) const {
        pieces.push_back({captionHtml(figure.caption), &figure, 15});
    }

    std::vector<ReportPiece>& pieces;
};

} // namespace

std::vector<ReportPiece> piecesOf(const Report& report) {
    std::vector<ReportPiece> pieces{
        {element("h1", "font-size:19pt;font-weight:600", htmlText(report.title))},
        {element("p", "color:#555", htmlText(report.summary)), nullptr, 3}};
    if (!report.description.empty())
        PieceMaker{pieces}(Report::Paragraph{report.description});
    for (std::size_t number = 1; const Report::Section& section : report.sections) {
        pieces.push_back({element("h2", "font-size:13pt;font-weight:600",
                                  fmt::format("{}&nbsp; {}", number++, htmlText(section.title))),
                          nullptr, 20, true});
        for (const Report::Block& block : section.blocks)
            std::visit(PieceMaker{pieces}, block);
    }
    return pieces;
}

std::string reportHtml(const Report& report,
                       const std::function<std::string(const Figure&)>& imageOf) {
    std::string body;
    for (const ReportPiece& piece : piecesOf(report))
        body += fmt::format("<div style='margin-top:{}pt{}'>{}{}</div>\n", piece.gap_pt,
                            piece.stays_with_next ? ";break-after:avoid" : "",
                            piece.figure ? imageOf(*piece.figure) : "", piece.html);
    return fmt::format(
        "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
        "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
        "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; img-src data:; "
        "style-src 'unsafe-inline'\">\n<title>{}</title>\n<style>\n"
        "body {{max-width:{}in; margin:2em auto 4em; padding:0 1em; color:#000; background:#fff;\n"
        "      font:10pt/1.35 'Liberation Sans',Arial,Helvetica,sans-serif; "
        "overflow-wrap:break-word}}\n"
        "@media screen and (min-width:900px) {{body {{zoom:1.25}}}}\n"
        "body > div {{break-inside:avoid}}\ndiv > div {{overflow-x:auto}}\n"
        "img {{display:block; max-width:100%; margin:0 auto "
        "5pt}}\n</style>\n</head>\n<body>\n{}</body>\n</html>\n",
        htmlText(report.title), Report::width_in, body);
}

} // namespace lotka
