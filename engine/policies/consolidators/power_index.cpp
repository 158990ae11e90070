#include "engine/policies/consolidators/power_index.hpp"

#include <bit>

namespace lotka::policies {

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
                    std::pair(a.added_mips, a.host) < std::pair(b.added_mips, b.host) ? a.host
                                                                                      : b.host,
                    std::max(a.ceiling_mips, b.ceiling_mips),
                    std::max(a.forecast_room_mips, b.forecast_room_mips)};
}

bool PowerSearch::Branch::operator>(const Branch& other) const {
    constexpr double equal_w = 1e-9;
    if (std::abs(cost_w - other.cost_w) >= equal_w)
        return cost_w > other.cost_w;
    return added_mips != other.added_mips ? added_mips > other.added_mips : host > other.host;
}

PowerSearch::Branch PowerSearch::branchOf(const PowerIndex& index, std::uint32_t node) const {
    const PowerIndex::Entry& entry = index.nodes_[node];
    Branch branch{infinity, entry.added_mips, entry.host, node, &index};
    if (entry.room_mips < load_.mips || entry.free_ram_mb < load_.ram_mb * (1 - 1e-9) ||
        entry.forecast_room_mips < load_.forecast_mips)
        return branch;
    const double more_mips = entry.added_mips + load_.mips;
    const double high_mips = std::min(entry.high_mips, entry.ceiling_mips - more_mips);
    branch.cost_w =
        entry.surcharge_w + index.curve_.leastRise(entry.low_mips, high_mips, more_mips);
    return branch;
}

void PowerSearch::keep(const Branch& branch) {
    if (branch.cost_w == infinity)
        return;
    unopened_.push_back(branch);
    std::push_heap(unopened_.begin(), unopened_.end(), std::greater());
}

std::uint32_t PowerSearch::next() {
    while (!unopened_.empty()) {
        std::pop_heap(unopened_.begin(), unopened_.end(), std::greater());
        Branch best = unopened_.back();
        unopened_.pop_back();
        // Most steps go on to the better child, which then never enters the heap.
        do {
            if (best.node >= best.index->leaves_)
                return best.host;
            const Branch left = branchOf(*best.index, 2 * best.node);
            const Branch right = branchOf(*best.index, 2 * best.node + 1);
            const bool is_right_better = left > right;
            keep(is_right_better ? left : right);
            best = is_right_better ? right : left;
        } while (best.cost_w < infinity && (unopened_.empty() || !(best > unopened_.front())));
        keep(best);
    }
    return no_host;
}

} // namespace lotka::policies
