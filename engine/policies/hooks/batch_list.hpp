#pragma once

#include "engine/policies/planners/evaluator.hpp"

namespace lotka::policies {

/// A batch as a user's `plan` sees it: a list in order of level, so that parents come first.
/// Positions count from 0.
class BatchList {
public:
    static constexpr const char* order_fault =
        "the order must list the position of every cloudlet once, parents before their children";

    explicit BatchList(const Evaluator& evaluator)
        : evaluator_(evaluator), positions_(evaluator.tasks()) {
        for (std::size_t position = 0; position < size(); ++position)
            positions_[taskAt(position)] = position;
    }

    std::size_t size() const { return positions_.size(); }
    std::uint32_t taskAt(std::size_t position) const { return evaluator_.levelOrder()[position]; }
    std::size_t positionOf(std::uint32_t task) const { return positions_[task]; }
    CloudletId cloudletAt(std::size_t position) const {
        return evaluator_.cloudlet(taskAt(position));
    }
    std::span<const Link> parentsAt(std::size_t position) const {
        return evaluator_.parents(taskAt(position));
    }

    VmId vmAt(const Schedule& schedule, std::size_t position) const {
        return evaluator_.machines()[schedule.machine[taskAt(position)]].vm;
    }

    /// A schedule in the list's order, with every task on the first machine.
    Schedule blank() const { return {std::vector<std::uint32_t>(size()), evaluator_.levelOrder()}; }

    /// False if `vm` is not among the batch's VMs, or has too few PEs.
    bool assign(Schedule& schedule, std::size_t position, VmId vm) const {
        const auto& machines = evaluator_.machines();
        const auto machine = std::ranges::lower_bound(machines, vm, {}, &Evaluator::Machine::vm);
        if (machine == machines.end() || machine->vm != vm ||
            machine->pes < evaluator_.pes(taskAt(position)))
            return false;
        schedule.machine[taskAt(position)] = static_cast<std::uint32_t>(machine - machines.begin());
        return true;
    }

    /// Orders the schedule by `nextPosition()`, which it calls up to `size()` times. False at the
    /// first that makes an `order_fault`.
    template <class Next>
    bool order(Schedule& schedule, const Next& nextPosition) const {
        std::vector<bool> is_listed(size());
        for (std::uint32_t& task : schedule.order) {
            const std::size_t position = nextPosition();
            if (position >= size())
                return false;
            task = taskAt(position);
            if (is_listed[task] ||
                !std::ranges::all_of(evaluator_.parents(task), [&](const Link& link) -> bool {
                    return is_listed[link.task];
                }))
                return false;
            is_listed[task] = true;
        }
        return true;
    }

private:
    const Evaluator& evaluator_;
    std::vector<std::size_t> positions_; ///< By task.
};

} // namespace lotka::policies
