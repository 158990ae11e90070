#include "engine/sim/state/waiting_line.hpp"

namespace lotka {
namespace {

template <class Item, class Test>
std::optional<std::size_t> lastPosition(const Fifo<Item>& line, const Test& test) {
    if (!line.empty() && test(line.front())) // A timeout takes the oldest.
        return 0;
    for (std::size_t position = line.size(); position-- > 0;)
        if (test(line.items()[position]))
            return position;
    return std::nullopt;
}

} // namespace

CloudletId WaitingLine::back() const {
    return lanes_.empty() ? in_order_.items().back() : lastEntry().cloudlet;
}

void WaitingLine::pushByWidth(CloudletId cloudlet, int pes) {
    const std::uint64_t turn = lanes_.empty() ? 0 : lastEntry().turn + 1;
    const auto found = std::ranges::find(lanes_, pes, &Lane::pes);
    (found == lanes_.end() ? lanes_.emplace_back(Lane{pes}) : *found)
        .entries.push({turn, cloudlet});
    in_order_ = {};
}

std::optional<CloudletId> WaitingLine::takeFitting(std::int64_t free_pes) {
    const auto first = std::ranges::min_element(lanes_, {}, [&](const Lane& lane) {
        return lane.pes <= free_pes ? lane.entries.front().turn : UINT64_MAX;
    });
    if (first == lanes_.end() || first->pes > free_pes)
        return std::nullopt;
    return takeFrom(first, 0);
}

bool WaitingLine::remove(CloudletId cloudlet, int pes) {
    std::optional<std::size_t> position;
    if (lanes_.empty()) {
        position = lastPosition(in_order_, [&](CloudletId other) { return other == cloudlet; });
        if (position)
            in_order_.take(*position);
    } else if (const auto lane = std::ranges::find(lanes_, pes, &Lane::pes); lane != lanes_.end()) {
        position = lastPosition(lane->entries,
                                [&](const Entry& entry) { return entry.cloudlet == cloudlet; });
        if (position)
            takeFrom(lane, *position);
    }
    return position.has_value();
}

CloudletId WaitingLine::takeFrom(std::vector<Lane>::iterator lane, std::size_t position) {
    const CloudletId cloudlet = lane->entries.take(position).cloudlet;
    if (lane->entries.empty())
        lanes_.erase(lane);
    in_order_ = {};
    return cloudlet;
}

std::size_t WaitingLine::sizeOfLanes() const {
    std::size_t size = 0;
    for (const Lane& lane : lanes_)
        size += lane.entries.size();
    return size;
}

const WaitingLine::Entry& WaitingLine::lastEntry() const {
    const auto lastTurn = [](const Lane& lane) { return lane.entries.items().back().turn; };
    return std::ranges::max_element(lanes_, {}, lastTurn)->entries.items().back();
}

[[gnu::noinline]] void WaitingLine::mergeLanes() const {
    std::vector<Entry> all;
    for (const Lane& lane : lanes_) {
        const auto added =
            all.insert(all.end(), lane.entries.items().begin(), lane.entries.items().end());
        std::ranges::inplace_merge(all, added, {}, &Entry::turn);
    }
    for (const Entry& entry : all)
        in_order_.push(entry.cloudlet);
}

} // namespace lotka
