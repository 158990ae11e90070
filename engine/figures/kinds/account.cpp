#include "engine/figures/kinds/panel_maker.hpp"
#include "engine/figures/why/parts.hpp"

#include <fmt/format.h>

namespace lotka {

Figure accountPanel(const PanelMaker& maker, const CellIndex& base) {
    const AccountKind& kind = maker.plot.account();
    Figure panel{.x = maker.dimensionAxis(maker.plot.x, base), .y = axisOfAccount(kind.of)};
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
            panel.bars.push_back(
                {{at, 0.66, colourOfPart(kind.of, part), maker.labelOfPart(kind.parts[part]),
                  title + ": " + kind.parts[part].label, case_index, "", whole.is_masked,
                  whole.remark},
                 mean.mean,
                 {mean.ci_low, mean.ci_high},
                 std::exchange(top, top + mean.mean)});
        }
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
    return panel;
}

} // namespace lotka
