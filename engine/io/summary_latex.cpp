#include "engine/figures/figure.hpp"
#include "engine/io/latex_text.hpp"
#include "engine/io/summary.hpp"
#include "engine/study/notes.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

/// Takes the caption, the columns, the header and the body.
constexpr std::string_view latex_table =
    R"(% Needs \usepackage{{booktabs}}. With graphicx too, it shrinks to fit a narrow page.
\begin{{table*}}
\centering
\caption{{{}}}
\label{{tab:summary}}
\smallskip\footnotesize
\sbox0{{%
\begin{{tabular}}{{{}}}
\toprule
{} \\
\midrule
{}\bottomrule
\end{{tabular}}}}
\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{{\resizebox{{\linewidth}}{{!}}{{\usebox0}}}}\fi\fi
\usebox0
\end{{table*}}
)";

} // namespace

std::string summaryLatex(const Analysis& analysis) {
    const Design& design = analysis.design();
    std::vector<const Metric*> metrics = analysis.headlineMetrics();
    std::erase(metrics, &metricNamed("completed"));
    std::vector<std::string> header{"Variant"};
    for (std::size_t axis = 0; axis < design.axes.size(); ++axis)
        header.push_back(latexText(design.shortName(axis)));
    const std::string columns = std::string(header.size(), 'l') + std::string(metrics.size(), 'r');
    for (const Metric* metric : metrics) {
        std::string title = latexText(metric->title());
        if (const std::size_t space = title.rfind(' ', title.size() * 2 / 3);
            title.size() > 13 && space != std::string::npos)
            title.replace(space, 1, "\\\\");
        header.push_back("\\begin{tabular}[b]{@{}r@{}}" + title + "\\end{tabular}");
    }

    std::vector<std::vector<std::string>> rows;
    for (std::size_t i = 0; i < design.cases(); ++i) {
        std::vector<std::string>& cells = rows.emplace_back(design.labelsOf(i));
        std::ranges::transform(cells, cells.begin(), latexText);
        cells[0] += analysis.servedBy(i).isShort() ? "$^{\\dagger}$" : "";
    }
    bool any_marked = false;
    for (const Metric* metric : metrics) {
        const std::vector<std::string> texts = columnTexts(analysis, *metric, design.cases());
        for (std::size_t point = 0; point < design.points(); ++point) {
            for (std::size_t variant = 0;
                 const Comparison& comparison : analysis.compare(point, *metric)) {
                const std::size_t i = design.caseOf(variant++, point);
                const bool differs = comparison.isSignificant();
                rows[i].push_back(latexText(texts[i]) + (differs ? "\\rlap{$^{*}$}" : ""));
                any_marked = any_marked || differs;
            }
        }
    }
    std::string body;
    for (const std::vector<std::string>& cells : rows)
        body += joined(cells, " & ") + " \\\\\n";
    std::string caption = intervalNote(analysis);
    addSentence(caption, any_marked ? starNote(design.variants[0], testsText(analysis)) : "");
    addSentence(caption, daggerNote(analysis));
    addSentence(caption, settingsNote(differencesAmong(analysis.settings())));
    addSentence(caption, tunedNote(analysis));
    return fmt::format(latex_table, latexText(caption), columns, joined(header, " & "), body);
}

} // namespace lotka
