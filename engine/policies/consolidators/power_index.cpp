#include "engine/policies/consolidators/power_index.hpp"

#include <bit>

namespace lotka::policies {
namespace {

constexpr double equal_w = 1e-9;

} // namespace

PowerCurve::PowerCurve(const HostGroup& group) {
    PowerModel model = group.power.value_or(PowerModel{{0, 0}});
    std::vector<double>& table_w = model.table_w;
    pieces_per_mips_ =
        model.cpu_weight * static_cast<double>(table_w.size() - 1) / group.capacity.mips;
    for (std::size_t i = 0; i + 1 < table_w.size(); ++i) {
        table_w[i + 1] = std::max(table_w[i + 1], table_w[i]);
        const double rise_w = table_w[i + 1] - table_w[i];
        slopes_.push_back(rise_w * pieces_per_mips_);
        intercepts_w_.push_back(table_w[i] - rise_w * static_cast<double>(i));
    }
}

double PowerCurve::leastRise(double low_mips, double high_mips, double more_mips) const {
    // The rise is linear in the load, but where its start or its end passes a bend of the curve.
    const auto riseFrom = [&](double mips) { return at(mips + more_mips) - at(mips); };
    double least_w = riseFrom(low_mips);
    if (high_mips <= low_mips)
        return least_w;
    for (const double shift : {0.0, more_mips})
        for (std::size_t bend = pieceOf(low_mips + shift) + 1, last = pieceOf(high_mips + shift);
             bend <= last; ++bend)
            least_w =
                std::min(least_w, riseFrom(static_cast<double>(bend) / pieces_per_mips_ - shift));
    return std::min(least_w, riseFrom(high_mips));
}

void PowerIndex::build(std::span<const Entry> hosts) {
    leaves_ = std::bit_ceil(hosts.size());
    nodes_.assign(2 * leaves_, {});
    std::ranges::copy(hosts, nodes_.begin() + static_cast<std::ptrdiff_t>(leaves_));
    for (std::size_t node = leaves_ - 1; node > 0; --node)
        join(node);
}

void PowerIndex::update(std::size_t place, const Entry& host) {
    nodes_[leaves_ + place] = host;
    for (std::size_t node = (leaves_ + place) / 2; node > 0; node /= 2)
        join(node);
}

void PowerIndex::join(std::size_t node) {
    const Entry& a = nodes_[2 * node];
    const Entry& b = nodes_[2 * node + 1];
    nodes_[node] = {std::min(a.low_mips, b.low_mips),
                    std::max(a.high_mips, b.high_mips),
                    std::min(a.added_mips, b.added_mips),
                    std::max(a.room_mips, b.room_mips),
                    std::max(a.free_ram_mb, b.free_ram_mb),
                    std::min(a.surcharge_w, b.surcharge_w),
                    a.rankAmongEquals() < b.rankAmongEquals() ? a.host : b.host,
                    std::max(a.ceiling_mips, b.ceiling_mips),
                    std::max(a.forecast_room_mips, b.forecast_room_mips)};
}

/// Exact for a leaf.
double PowerIndex::boundOf(std::size_t node, const Search& search) const {
    const Entry& entry = nodes_[node];
    if (entry.room_mips < search.mips || entry.free_ram_mb < search.ram_mb * (1 - 1e-9) ||
        entry.forecast_room_mips < search.forecast_mips)
        return infinity;
    const double more_mips = entry.added_mips + search.mips;
    return entry.surcharge_w +
           curve_.leastRise(entry.low_mips,
                            std::min(entry.high_mips, entry.ceiling_mips - more_mips), more_mips);
}

void PowerIndex::visit(std::size_t node, double bound_w, Search& search) const {
    const Entry& entry = nodes_[node];
    if (bound_w == infinity || bound_w > search.cost_w + equal_w ||
        (bound_w > search.cost_w - equal_w &&
         entry.rankAmongEquals() > std::pair(search.added_mips, search.host)))
        return;
    if (node >= leaves_) {
        if (search.accepts(entry.host)) {
            search.host = entry.host;
            search.cost_w = bound_w;
            search.added_mips = entry.added_mips;
        }
        return;
    }
    const std::size_t left = 2 * node;
    const std::array bounds_w{boundOf(left, search), boundOf(left + 1, search)};
    const bool is_tie = std::abs(bounds_w[0] - bounds_w[1]) < equal_w;
    const bool right_first =
        is_tie ? nodes_[left + 1].rankAmongEquals() < nodes_[left].rankAmongEquals()
               : bounds_w[1] < bounds_w[0];
    const std::size_t first = right_first ? 1 : 0;
    visit(left + first, bounds_w[first], search);
    visit(left + 1 - first, bounds_w[1 - first], search);
}

} // namespace lotka::policies
