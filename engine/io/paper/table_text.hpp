#pragma once

#include "engine/figures/report_table.hpp"

namespace lotka {

/// A booktabs table in `\footnotesize`. It is never shrunk: columns that do not fit go into a
/// further block, and rows that do not fit a page into a further table.
std::string tableLatex(const ReportTable& table);
/// Each mean in full, with the ends of its interval. If some mean cannot win, each has a note too.
std::string tableCsv(const ReportTable& table);
/// `text` as the content of an element.
std::string htmlText(std::string_view text);
/// For the window, and for pasting into a word processor.
std::string tableHtml(const ReportTable& table);

} // namespace lotka
