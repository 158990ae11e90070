#include "engine/policies/consolidators/power_curve.hpp"

namespace lotka::policies {

PowerCurve::PowerCurve(const HostGroup& group) {
    PowerModel model = group.power.value_or(PowerModel{{0, 0}});
    std::vector<double>& table_w = model.table_w;
    last_piece_ = static_cast<double>(table_w.size() - 2);
    pieces_per_mips_ = model.cpu_weight * (last_piece_ + 1) / group.capacity.mips;
    for (std::size_t i = 0; i + 1 < table_w.size(); ++i) {
        table_w[i + 1] = std::max(table_w[i + 1], table_w[i]);
        const double rise_w = table_w[i + 1] - table_w[i];
        const double slope = rise_w * pieces_per_mips_;
        if (i > 0 && slope != pieces_.back().slope)
            (slope < pieces_.back().slope ? flattenings_ : steepenings_)
                .push_back({static_cast<double>(i) / pieces_per_mips_, table_w[i]});
        pieces_.push_back({table_w[i] - rise_w * static_cast<double>(i), slope,
                           static_cast<std::uint32_t>(flattenings_.size()),
                           static_cast<std::uint32_t>(steepenings_.size())});
    }
}

/// The rise is linear in the load, but where its start or its end passes a bend. It can be least
/// only where it starts on a bend that flattens the curve, or ends on one that steepens it.
double PowerCurve::leastRise(double low_mips, double high_mips, double more_mips) const {
    if (high_mips <= low_mips)
        return rise(low_mips, more_mips);
    double least_w = std::min(rise(low_mips, more_mips), rise(high_mips, more_mips));
    for (std::uint32_t i = pieces_[pieceOf(low_mips)].flattenings,
                       end = pieces_[pieceOf(high_mips)].flattenings;
         i < end; ++i)
        least_w = std::min(least_w, at(flattenings_[i].mips + more_mips) - flattenings_[i].watts);
    for (std::uint32_t i = pieces_[pieceOf(low_mips + more_mips)].steepenings,
                       end = pieces_[pieceOf(high_mips + more_mips)].steepenings;
         i < end; ++i)
        least_w = std::min(least_w, steepenings_[i].watts - at(steepenings_[i].mips - more_mips));
    return least_w;
}

} // namespace lotka::policies
