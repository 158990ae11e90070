#pragma once

#include "engine/core/containers/fifo.hpp"
#include "engine/workload/workload.hpp"

#include <optional>

namespace lotka {

/// The cloudlets that wait on one VM, in the order in which they came. A line is served either in
/// that order, by `push` and `take`, or by width, so that a narrow cloudlet is found at once behind
/// any number of wide ones.
class WaitingLine {
public:
    bool empty() const { return in_order_.empty() && lanes_.empty(); }
    std::size_t size() const { return lanes_.empty() ? in_order_.size() : sizeOfLanes(); }
    CloudletId front() const { return lanes_.empty() ? in_order_.front() : items().front(); }
    CloudletId back() const;
    std::span<const CloudletId> items() const {
        if (in_order_.empty() && !lanes_.empty()) [[unlikely]]
            mergeLanes();
        return in_order_.items();
    }

    void push(CloudletId cloudlet) { in_order_.push(cloudlet); }
    CloudletId take() { return in_order_.take(); }

    void pushByWidth(CloudletId cloudlet, int pes);
    /// The first of those pushed by width that needs at most `free_pes`.
    std::optional<CloudletId> takeFitting(std::int64_t free_pes);

    /// Returns false if the cloudlet is not in the line. The search begins at the back.
    bool remove(CloudletId cloudlet, int pes);

private:
    struct Entry {
        std::uint64_t turn;
        CloudletId cloudlet;
    };
    /// The cloudlets that need the same number of PEs. A lane is never empty.
    struct Lane {
        int pes;
        Fifo<Entry> entries;
    };

    std::size_t sizeOfLanes() const;
    const Entry& lastEntry() const;
    void mergeLanes() const;
    CloudletId takeFrom(std::vector<Lane>::iterator lane, std::size_t position);

    /// The line itself or, while there are lanes, a merged copy of them that is made on demand.
    mutable Fifo<CloudletId> in_order_;
    std::vector<Lane> lanes_;
};

} // namespace lotka
