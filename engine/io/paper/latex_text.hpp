#pragma once

#include <string>
#include <string_view>

namespace lotka {

/// LaTeX that prints `text` as it is, with no package. Greek letters and common symbols become
/// commands. Other letters, such as é, stay in UTF-8.
std::string latexText(std::string_view text);

} // namespace lotka
