#include "engine/figures/dimensions.hpp"
#include "engine/io/paper/table_text.hpp"
#include "engine/io/summary/summary.hpp"
#include "engine/study/notes.hpp"

namespace lotka {

std::string summaryLatex(const Analysis& analysis) {
    const Design& design = analysis.design();
    ReportTable table{.name = "summary",
                      .caption = intervalNote(analysis),
                      .is_wide = true,
                      .width_in = Paper::two_columns_in};
    const Dimensions dimensions =
        dimensionsOf(analysis.settings().empty() ? Node::map() : analysis.settings()[0], design);
    const Style plain(Node::map());
    for (std::size_t axis = 1; axis <= design.axes.size(); ++axis)
        table.stubs.push_back({.title = dimensions[axis].title});
    table.stubs.push_back({.title = "Variant"});
    // The variants at one point of the sweep stand together.
    for (std::size_t point = 0; point < design.points(); ++point) {
        for (std::size_t variant = 0; variant < design.variants.size(); ++variant) {
            ReportTable::Row& row = table.rows.emplace_back();
            for (std::size_t axis = 0; axis < design.axes.size(); ++axis)
                row.labels.push_back(
                    dimensions[axis + 1].labelOf(design.stepOf(point, axis), plain));
            const bool is_short = analysis.servedBy(design.caseOf(variant, point)).isShort();
            row.labels.push_back(design.variants[variant] + (is_short ? " †" : ""));
            row.keys = row.labels;
        }
    }
    bool any_marked = false;
    for (const Metric* metric : analysis.headlineMetrics()) {
        if (metric->name == "completed")
            continue;
        const ShownUnit unit = columnUnit(analysis, *metric, analysis.currency());
        table.columns.push_back({.title = withUnit(metric->label, unit.name)});
        const std::vector<std::string> texts =
            columnTexts(analysis, *metric, design.cases(), unit.factor);
        for (std::size_t point = 0, row = 0; point < design.points(); ++point) {
            for (std::size_t variant = 0;
                 const Comparison& comparison : analysis.compare(point, *metric)) {
                const std::size_t i = design.caseOf(variant++, point);
                const std::string_view sign = " ± ";
                const std::size_t at = texts[i].find(sign);
                table.rows[row++].entries.push_back(
                    {.mean = texts[i].substr(0, at),
                     .margin = at == std::string::npos ? "" : texts[i].substr(at + sign.size()),
                     .differs = comparison.isSignificant()});
                any_marked = any_marked || comparison.isSignificant();
            }
        }
    }
    addSentence(table.caption, any_marked ? starNote(design.variants[0], testsText(analysis)) : "");
    addSentence(table.caption, daggerNote(analysis));
    addSentence(table.caption, settingsNote(analysis.settings()));
    addSentence(table.caption, tunedNote(analysis));
    addSentence(table.caption, seenWorkloadNote(analysis));
    return tableLatex(table);
}

} // namespace lotka
