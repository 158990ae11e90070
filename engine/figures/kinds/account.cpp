#include "engine/figures/kinds/panel_maker.hpp"
#include "engine/figures/why/parts.hpp"

#include <fmt/format.h>

namespace lotka {

Figure accountPanel(const PanelMaker& maker, const CellIndex& base) {
    const AccountKind& kind = maker.plot.account();
    Figure panel{.x = maker.dimensionAxis(maker.plot.x, base), .y = axisOfAccount(kind.of)};
    Figure::Dots sums{.name = "sum", .colour = ink, .size = 1.5};
    for (double at = 0; const CellIndex& cell : maker.along(maker.plot.x, base)) {
        const std::size_t case_index = maker.reader.caseOf(cell);
        const std::string* service = maker.reader.serviceOf(cell);
        const auto runs = maker.data.accountsOf(case_index, maker.stop);
        const PanelMaker::Value whole = maker.valueOf(cell, metricNamed(kind.metric));
        const std::string title = maker.data.design().titleOf(case_index);
        double top = 0;
        for (std::size_t part = 0; part < kind.parts.size(); ++part) {
            const Estimate mean =
                estimate(valuesOfPart(*runs, kind.of, part, service ? *service : ""));
            if (part == 0 && kind.of == AccountOf::Late && mean.n < runs->size())
                maker.caveat(fmt::format("{} had such work in {} of {}.", title, mean.n,
                                         counted(runs->size(), "run")));
            if (mean.n == 0 || mean.mean == 0)
                continue;
            panel.bars.push_back({{at, 0.66, colourOfPart(kind.of, part),
                                   maker.labelFor(kind.parts[part].name, kind.parts[part].label),
                                   title + ": " + kind.parts[part].label, case_index, "",
                                   whole.is_masked, whole.remark},
                                  mean.mean,
                                  no_range,
                                  std::exchange(top, top + mean.mean)});
        }
        if (const Estimate sum = estimate(sumsOfAccount(*runs, kind.of, service ? *service : ""));
            top > 0 && sum.n > 1)
            sums.dots.push_back({{at, sum.mean},
                                 no_range,
                                 {sum.ci_low, sum.ci_high},
                                 case_index,
                                 title,
                                 whole.is_masked,
                                 whole.remark});
        if (service && kind.of == AccountOf::Time)
            maker.caveat("A service has its share of the mean response, along the critical path.");
        ++at;
    }
    if (kind.of == AccountOf::Late)
        maker.caveat("Of the work that completed after its deadline.");
    if (panel.bars.empty())
        panel.note =
            maker.reader.serviceOf(base) && kind.of != AccountOf::Time && kind.of != AccountOf::Cost
                ? "Only time and cost are split by service."
                : fmt::format("No run has this account, as it needs {}.", kind.needs);
    layBars(maker, 1, panel);
    for (Figure::Dot& dot : panel.is_lying ? std::span(sums.dots) : std::span<Figure::Dot>()) {
        std::swap(dot.at.x, dot.at.y);
        std::swap(dot.x_interval, dot.y_interval);
    }
    if (!sums.dots.empty())
        panel.dots.push_back(std::move(sums));
    return panel;
}

} // namespace lotka
