#include "engine/io/paper/latex_text.hpp"

#include <algorithm>
#include <span>

namespace lotka {
namespace {

struct Spelling {
    std::string_view character, latex;
};

// clang-format off
constexpr Spelling in_text_mode[] = {
    {"\\", "\\textbackslash{}"}, {"\"", "\\texttt{\\char34}"}, {"~", "\\textasciitilde{}"},
    {"^", "\\textasciicircum{}"}, {"<", "\\textless{}"}, {">", "\\textgreater{}"},
    {"|", "\\textbar{}"}, {"`", "\\textasciigrave{}"}, {"[", "{[}"}, {"*", "{*}"}, {"&", "\\&"},
    {"%", "\\%"}, {"$", "\\$"}, {"#", "\\#"}, {"_", "\\_"}, {"{", "\\{"}, {"}", "\\}"}, {"–", "--"},
    {"—", "---"}, {"…", "\\dots{}"}, {"†", "\\dag{}"}, {"‡", "\\ddag{}"}, {"\u00a0", "~"},
    {"\u2009", "\\,"}, {"\u202f", "\\,"},
};
constexpr Spelling in_math_mode[] = {
    {"α", "\\alpha"}, {"β", "\\beta"}, {"γ", "\\gamma"}, {"δ", "\\delta"}, {"ε", "\\varepsilon"},
    {"ζ", "\\zeta"}, {"η", "\\eta"}, {"θ", "\\theta"}, {"ι", "\\iota"}, {"κ", "\\kappa"},
    {"λ", "\\lambda"}, {"μ", "\\mu"}, {"ν", "\\nu"}, {"ξ", "\\xi"}, {"ο", "o"}, {"π", "\\pi"},
    {"ρ", "\\rho"}, {"ς", "\\varsigma"}, {"σ", "\\sigma"}, {"τ", "\\tau"}, {"υ", "\\upsilon"},
    {"φ", "\\varphi"}, {"χ", "\\chi"}, {"ψ", "\\psi"}, {"ω", "\\omega"}, {"ϵ", "\\epsilon"},
    {"ϑ", "\\vartheta"}, {"ϕ", "\\phi"}, {"ϖ", "\\varpi"}, {"ϱ", "\\varrho"}, {"Α", "\\mathrm{A}"},
    {"Β", "\\mathrm{B}"}, {"Γ", "\\Gamma"}, {"Δ", "\\Delta"}, {"Ε", "\\mathrm{E}"},
    {"Ζ", "\\mathrm{Z}"}, {"Η", "\\mathrm{H}"}, {"Θ", "\\Theta"}, {"Ι", "\\mathrm{I}"},
    {"Κ", "\\mathrm{K}"}, {"Λ", "\\Lambda"}, {"Μ", "\\mathrm{M}"}, {"Ν", "\\mathrm{N}"},
    {"Ξ", "\\Xi"}, {"Ο", "\\mathrm{O}"}, {"Π", "\\Pi"}, {"Ρ", "\\mathrm{P}"}, {"Σ", "\\Sigma"},
    {"Τ", "\\mathrm{T}"}, {"Υ", "\\Upsilon"}, {"Φ", "\\Phi"}, {"Χ", "\\mathrm{X}"}, {"Ψ", "\\Psi"},
    {"Ω", "\\Omega"},
    // The signs for micro, ohm and increment, which look like Greek letters.
    {"\u00b5", "\\mu"}, {"\u2126", "\\Omega"}, {"\u2206", "\\Delta"},

    {"±", "\\pm"}, {"∓", "\\mp"}, {"−", "-"}, {"×", "\\times"}, {"÷", "\\div"}, {"·", "\\cdot"},
    {"⋅", "\\cdot"}, {"∗", "\\ast"}, {"≤", "\\le"}, {"≥", "\\ge"}, {"≠", "\\ne"}, {"≈", "\\approx"},
    {"∼", "\\sim"}, {"≃", "\\simeq"}, {"≡", "\\equiv"}, {"≪", "\\ll"}, {"≫", "\\gg"},
    {"∝", "\\propto"}, {"∞", "\\infty"}, {"√", "\\surd"}, {"∑", "\\sum"}, {"∏", "\\prod"},
    {"∫", "\\int"}, {"∂", "\\partial"}, {"∇", "\\nabla"}, {"ℓ", "\\ell"}, {"∈", "\\in"},
    {"∉", "\\notin"}, {"⊂", "\\subset"}, {"⊆", "\\subseteq"}, {"∪", "\\cup"}, {"∩", "\\cap"},
    {"∅", "\\emptyset"}, {"∀", "\\forall"}, {"∃", "\\exists"}, {"∧", "\\wedge"}, {"∨", "\\vee"},
    {"←", "\\leftarrow"}, {"→", "\\rightarrow"}, {"↑", "\\uparrow"}, {"↓", "\\downarrow"},
    {"↔", "\\leftrightarrow"}, {"⇐", "\\Leftarrow"}, {"⇒", "\\Rightarrow"},
    {"⇔", "\\Leftrightarrow"}, {"⌊", "\\lfloor"}, {"⌋", "\\rfloor"}, {"⌈", "\\lceil"},
    {"⌉", "\\rceil"}, {"⟨", "\\langle"}, {"⟩", "\\rangle"}, {"★", "\\star"}, {"✓", "\\surd"},
    {"′", "'"}, {"″", "''"}, {"°", "^\\circ"},

    {"⁰", "^0"}, {"¹", "^1"}, {"²", "^2"}, {"³", "^3"}, {"⁴", "^4"}, {"⁵", "^5"}, {"⁶", "^6"},
    {"⁷", "^7"}, {"⁸", "^8"}, {"⁹", "^9"}, {"⁺", "^+"}, {"⁻", "^-"}, {"ⁿ", "^n"}, {"₀", "_0"},
    {"₁", "_1"}, {"₂", "_2"}, {"₃", "_3"}, {"₄", "_4"}, {"₅", "_5"}, {"₆", "_6"}, {"₇", "_7"},
    {"₈", "_8"}, {"₉", "_9"}, {"₊", "_+"}, {"₋", "_-"}, {"ᵢ", "_i"}, {"ⱼ", "_j"}, {"ₖ", "_k"},
    {"ₙ", "_n"}, {"ₜ", "_t"},
};
// clang-format on

/// The spelling of the character that `text` starts with; null if it has none.
const Spelling* spellingOf(std::string_view text, std::span<const Spelling> spellings) {
    const auto found = std::ranges::find_if(
        spellings, [&](const Spelling& spelling) { return text.starts_with(spelling.character); });
    return found == spellings.end() ? nullptr : &*found;
}

} // namespace

std::string latexText(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const auto byte = static_cast<unsigned char>(text[0]);
        const Spelling* math = byte < 0x80 ? nullptr : spellingOf(text, in_math_mode);
        const Spelling* spelling = math ? math : spellingOf(text, in_text_mode);
        if (math)
            result.append("$").append(math->latex).append("$");
        else if (spelling)
            result += spelling->latex;
        else
            result += byte < ' ' || byte == 0x7f ? ' ' : text[0];
        text.remove_prefix(spelling ? spelling->character.size() : 1);
    }
    return result;
}

} // namespace lotka
