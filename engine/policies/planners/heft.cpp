#include "engine/policies/planners/heft.hpp"

#include "engine/policies/planners/planner.hpp"
#include "engine/policies/schedulers/batch_heuristic.hpp"

namespace lotka::policies {
namespace {

/// The mean time of a byte between two different machines, by sampling if there are many.
double meanSecondsPerByte(const std::vector<Evaluator::Machine>& machines) {
    const std::size_t stride = machines.size() / 256 + 1;
    double sum = 0;
    double pairs = 0;
    for (std::size_t a = 0; a < machines.size(); a += stride) {
        for (std::size_t b = a + 1; b < machines.size(); b += stride) {
            Endpoint from = machines[a].endpoint();
            from.latency_ms = nullptr; // Latency does not grow with the bytes.
            sum += transferSeconds(1, from, machines[b].endpoint());
            ++pairs;
        }
    }
    return pairs > 0 ? sum / pairs : 0;
}

/// By falling upward rank: a task's mean run time plus the longest mean path from it to an exit.
std::vector<std::uint32_t> byUpwardRank(const Evaluator& evaluator) {
    const double seconds_per_byte = meanSecondsPerByte(evaluator.machines());
    std::vector<std::uint32_t> order = evaluator.levelOrder();
    std::vector<double> rank(order.size());
    for (auto task = order.rbegin(); task != order.rend(); ++task) {
        double total_s = 0;
        for (const std::uint32_t machine : evaluator.choices(*task))
            total_s += evaluator.seconds(*task, machine);
        rank[*task] += total_s / static_cast<double>(evaluator.choices(*task).size());
        for (const Link& parent : evaluator.parents(*task))
            rank[parent.task] =
                std::max(rank[parent.task], rank[*task] + parent.bytes * seconds_per_byte);
    }
    // As floats, ranks that differ only by rounding tie, and keep their order by level.
    std::ranges::stable_sort(order, std::greater<>(),
                             [&](std::uint32_t task) { return static_cast<float>(rank[task]); });
    return order;
}

/// The PEs of one machine that are in use, as steps over time.
class Occupancy {
public:
    explicit Occupancy(const Evaluator::Machine& machine)
        : machine_(machine), steps_{{machine.before.last_start_s, 0, 0}} {
        for (const auto& [finish_s, pes] : machine.before.running)
            if (finish_s > machine.before.last_start_s)
                book(machine.before.last_start_s, finish_s, pes);
    }

    /// The first time from `ready_s` at which `pes` stay free for `seconds`.
    double earliestStart(double ready_s, double seconds, int pes) const {
        double start_s = std::max(ready_s, steps_[0].from_s);
        for (std::size_t i = stepAt(start_s);
             i < steps_.size() &&
             (steps_[i].from_s < start_s + seconds || steps_[i].from_s <= start_s);
             ++i)
            if (!hasRoom(steps_[i], pes))
                start_s = steps_[i + 1].from_s; // The last step is always empty.
        return start_s;
    }

    void book(double from_s, double to_s, int pes) {
        const std::size_t first = split(from_s);
        const std::size_t end = split(to_s);
        for (std::size_t i = first; i < end; ++i) {
            steps_[i].pes += pes;
            ++steps_[i].tasks;
        }
        // A full stretch is one step, so that later searches pass it at once.
        const auto last = steps_.begin() + static_cast<std::ptrdiff_t>(end + 1);
        const auto alike = [&](const Step& a, const Step& b) {
            return (a.pes == b.pes && a.tasks == b.tasks) || (!hasRoom(a, 1) && !hasRoom(b, 1));
        };
        steps_.erase(
            std::unique(steps_.begin() + static_cast<std::ptrdiff_t>(first - (first > 0 ? 1 : 0)),
                        last, alike),
            last);
    }

private:
    struct Step {
        double from_s;
        int pes;
        std::size_t tasks;
    };

    bool hasRoom(const Step& step, int pes) const {
        return step.pes + pes <= machine_.pes && step.tasks < machine_.most_at_once;
    }

    std::size_t stepAt(double time_s) const {
        return std::ranges::upper_bound(steps_, time_s, {}, &Step::from_s) - steps_.begin() - 1;
    }

    std::size_t split(double time_s) {
        const std::size_t i = stepAt(time_s);
        if (steps_[i].from_s == time_s)
            return i;
        steps_.insert(steps_.begin() + static_cast<std::ptrdiff_t>(i) + 1,
                      {time_s, steps_[i].pes, steps_[i].tasks});
        return i + 1;
    }

    const Evaluator::Machine& machine_;
    std::vector<Step> steps_;
};

class Heft : public Planner {
public:
    using Planner::Planner;

private:
    Schedule schedule(Evaluator& evaluator) override {
        return heftSchedule(evaluator, context_.stop);
    }
};

} // namespace

Schedule heftSchedule(const Evaluator& evaluator, const std::stop_token& stop) {
    Schedule schedule{std::vector<std::uint32_t>(evaluator.tasks()), byUpwardRank(evaluator)};
    std::vector<Occupancy> occupancy(evaluator.machines().begin(), evaluator.machines().end());
    std::vector<double> start_s(evaluator.tasks());
    std::vector<double> finish_s(evaluator.tasks(), infinity);
    for (const std::uint32_t task : schedule.order) {
        throwIfStopped(stop);
        double soonest_answer_s = infinity;
        for (const std::uint32_t machine : evaluator.choices(task)) {
            const double seconds = evaluator.seconds(task, machine);
            const double start = occupancy[machine].earliestStart(
                evaluator.dataReady(task, machine, schedule.machine, finish_s), seconds,
                evaluator.pes(task));
            if (const double answer_s = start + seconds + evaluator.answerSeconds(task, machine);
                answer_s < soonest_answer_s) {
                soonest_answer_s = answer_s;
                schedule.machine[task] = machine;
                start_s[task] = start;
                finish_s[task] = start + seconds;
            }
        }
        occupancy[schedule.machine[task]].book(start_s[task], finish_s[task], evaluator.pes(task));
    }
    std::ranges::stable_sort(schedule.order, {}, [&](std::uint32_t task) {
        return std::pair(start_s[task], finish_s[task]);
    });
    return schedule;
}

Declared<Scheduler> heft() {
    return {{"heft",
             "Heterogeneous earliest finish time: tasks by falling upward rank, each to the VM and "
             "idle gap where it finishes first.",
             {windowParameter()}},
            make<Scheduler, Heft>};
}

} // namespace lotka::policies
