#pragma once

#include "engine/policies/declared.hpp"
#include "engine/policies/planners/bill.hpp"
#include "engine/policies/planners/power_bill.hpp"
#include "engine/policies/planners/trip_model.hpp"

namespace lotka::policies {

/// A plan in an Evaluator's terms. A task is a position in the batch, and a machine one among its
/// VMs.
struct Schedule {
    std::vector<std::uint32_t> machine; ///< Of each task.
    std::vector<std::uint32_t> order;   ///< Every task, parents before children.
};

/// Computes what the simulator would do with a schedule of one batch, in one pass over its tasks.
class Evaluator {
public:
    struct Machine {
        VmId vm;
        int pes;
        std::size_t most_at_once;
        double mips;   ///< Of each PE: the VM's, or its host's if that is slower.
        double free_s; ///< When its earlier work ends.
        Commitments before;
        Endpoint end;
        std::size_t place_in_bill = 0;

        const Endpoint& endpoint() const { return end; }
    };

    /// Throws InputError if the batch times the VMs is past the limit.
    Evaluator(const Cloud& cloud, std::span<const CloudletId> batch, const EarlierPlans& earlier);

    const Cloud& cloud() const { return cloud_; }
    std::size_t tasks() const { return batch_.size(); }
    std::span<const CloudletId> batch() const { return batch_; }
    CloudletId cloudlet(std::size_t task) const { return batch_[task]; }
    const std::vector<Machine>& machines() const { return machines_; }
    /// Infinite where the task does not fit.
    double seconds(std::size_t task, std::size_t machine) const {
        return seconds_[task * machines_.size() + machine];
    }
    int pes(std::size_t task) const { return pes_[task]; }
    /// The machines with enough PEs for the task.
    const std::vector<std::uint32_t>& choices(std::size_t task) const {
        return choices_.at(pes_[task]);
    }
    /// The middle of the numbers whose whole part picks `machine` among those.
    double coordinateOf(std::size_t task, std::uint32_t machine) const {
        return 0.5 + static_cast<double>(std::ranges::find(choices(task), machine) -
                                         choices(task).begin());
    }
    std::span<const Link> parents(std::size_t task) const {
        return std::span(links_).subspan(first_link_[task],
                                         first_link_[task + 1] - first_link_[task]);
    }
    bool hasDependencies() const { return !links_.empty(); }
    bool hasTrips() const { return trips_.has_value(); }
    /// What may make the run differ from what is computed here; null if nothing can.
    const char* whyInexact() const;
    /// By level, so parents come first.
    const std::vector<std::uint32_t>& levelOrder() const { return level_order_; }

    /// When the task and its parents' data would be on `machine`, given where and when those
    /// finish.
    double dataReady(std::size_t task, std::size_t machine,
                     const std::vector<std::uint32_t>& machine_of,
                     const std::vector<double>& finish_s) const {
        const Endpoint& to = machines_[machine].endpoint();
        double ready_s = cloud_.now() + (trips_ ? trips_->outSeconds(task, to.datacenter) : 0);
        for (const Link& link : parents(task)) {
            const Endpoint& from = machines_[machine_of[link.task]].endpoint();
            ready_s =
                std::max(ready_s, finish_s[link.task] + transferSeconds(link.bytes, from, to));
        }
        return ready_s;
    }

    /// From the task's finish on `machine` until its answer would be back.
    double answerSeconds(std::size_t task, std::size_t machine) const {
        return trips_ ? trips_->backSeconds(task, machines_[machine].end.datacenter) : 0;
    }

    /// Seconds from now until the last task has ended and been answered.
    double makespan(const Schedule& schedule);
    /// The energy and the cost are what the schedule adds to a run that ends with it. The cost is 0
    /// unless there are prices and `with_cost`.
    Objectives objectives(const Schedule& schedule, bool with_cost = false);

    /// The schedule as a plan, which is added to the `earlier` ones.
    Plan commit(const Schedule& schedule, EarlierPlans& earlier);

private:
    void addMachine(const Vm& vm, const CommitmentsByVm& commitments);
    void linkTasks();
    double startOnWide(std::size_t machine, std::size_t task, double ready_s);
    double horizonAfter(double makespan_s) const;
    // These are of the schedule last timed.
    const Bill& billOf(const Schedule& schedule);
    PowerBill::Sums electricityOf(const Schedule& schedule, double horizon_s);
    double transferCostOf() const;

    const Cloud& cloud_;
    std::span<const CloudletId> batch_;
    std::vector<Machine> machines_;
    std::vector<double> seconds_;
    std::vector<int> pes_;
    std::map<int, std::vector<std::uint32_t>> choices_;
    std::vector<Link> links_;
    std::vector<std::size_t> first_link_;
    std::vector<std::uint32_t> level_order_;
    double earlier_horizon_s_;
    std::optional<Bill> bill_;            ///< If there are prices.
    std::optional<PowerBill> power_bill_; ///< If there is a power model.
    std::optional<TripModel> trips_;

    // Working space, kept between evaluations.
    std::vector<double> start_s_, finish_s_, free_s_, loads_s_;
    std::vector<std::uint32_t> datacenters_; ///< By task; kept with `trips_`.
    std::vector<Commitments> lanes_;
};

/// The refusal of a batch past `limits::plan_cells`.
std::string tooLargeToPlan(std::size_t cloudlets, std::size_t vms);

} // namespace lotka::policies
