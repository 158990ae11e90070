#include "engine/policies/schedulers/eres_hosts.hpp"

#include <fmt/format.h>

#include <deque>

namespace lotka::policies {
namespace {

/// ERES, by the steps of its authors' later paper on EVMP (doi 10.1155/2022/1637614). Each task is
/// placed as it becomes ready, on a VM that meets its deadline, which is leased if need be.
class Eres : public QueueScheduler {
public:
    explicit Eres(const PolicyContext& context)
        : lower_(context.settings.number("lower")), upper_(context.settings.number("upper")),
          slack_(context.settings.number("slack")) {
        const std::vector<VmGroup>& groups = context.scenario.vms;
        for (std::size_t group = 0; group < groups.size(); ++group)
            if (groups[group].workers() > 0)
                by_speed_.push_back(group);
        std::ranges::stable_sort(by_speed_, {}, [&](std::size_t i) { return groups[i].mips; });
    }

    SchedulerTraits traits() const override { return {.leases_vms = true, .runs_fleet = true}; }

    void enqueue(const Cloud& /*cloud*/, CloudletId cloudlet) override {
        queue_.push_back(cloudlet);
    }

    std::optional<Assignment> next(const Cloud& cloud) override {
        if (const std::optional<Assignment> booted = takeBooted(cloud))
            return remembered(*booted);
        if (queue_.empty())
            return std::nullopt;
        const CloudletId task = queue_.front();
        const Step step = decide(cloud, task);
        if (const auto* change = std::get_if<FleetChange>(&step)) {
            wanted_ = *change;
            has_moved_for_task_ = std::holds_alternative<VmMove>(change->what);
            if (!has_moved_for_task_) {
                booting_.push_back({task, static_cast<VmId>(cloud.allVms().size())});
                queue_.pop_front();
            }
            return std::nullopt;
        }
        has_moved_for_task_ = false;
        queue_.pop_front();
        return remembered({task, std::get<VmId>(step)});
    }

    std::optional<FleetChange> changeFleet(const Cloud& cloud) override {
        if (wanted_)
            return std::exchange(wanted_, std::nullopt);
        // The broker hands over a cloudlet only while a ready VM is wide enough, so the widest
        // stays.
        const std::size_t widest = cloud.readyWith(cloud.widest()).size();
        for (const VmId vm : cloud.ready())
            if (cloud.vm(vm).isIdle() && (cloud.vm(vm).pes < cloud.widest() || widest > 1))
                return FleetChange{FleetChange::Release{vm}, fmt::format("VM {} is idle", vm)};
        return EresHosts(cloud, lower_, upper_).rebalance();
    }

    std::vector<CloudletId> takeAll() override {
        std::vector<CloudletId> all(queue_.begin(), queue_.end());
        for (const Assignment& waiting : booting_)
            all.push_back(waiting.cloudlet);
        queue_.clear();
        booting_.clear();
        return all;
    }

    void withdraw(const Cloud& /*cloud*/, CloudletId cloudlet) override {
        std::erase(queue_, cloudlet);
        std::erase_if(booting_, [&](const Assignment& task) { return task.cloudlet == cloudlet; });
    }

    double wakeAt() const override { return wake_s_; }

private:
    using Step = std::variant<VmId, FleetChange>;

    Assignment remembered(const Assignment& assignment) {
        vm_of_[assignment.cloudlet] = assignment.vm;
        return assignment;
    }

    /// A task whose own VM is ready. One whose VM is gone is queued again.
    std::optional<Assignment> takeBooted(const Cloud& cloud) {
        wake_s_ = infinity;
        for (auto waiting = booting_.begin(); waiting != booting_.end();) {
            const Assignment assignment = *waiting;
            const Vm& vm = cloud.vm(assignment.vm);
            if (vm.state == VmState::Booting) {
                wake_s_ = std::min(wake_s_, vm.ready_s);
                ++waiting;
                continue;
            }
            waiting = booting_.erase(waiting);
            if (vm.state == VmState::Ready)
                return assignment;
            queue_.push_front(assignment.cloudlet);
        }
        return std::nullopt;
    }

    double dueOf(const Cloud& cloud, CloudletId task) const {
        const Workload& workload = cloud.workload();
        const double fastest_s =
            workload.length_mi[task] / cloud.scenario().vms[by_speed_.back()].mips;
        const double due_s = workload.deadline_s[task] < infinity
                                 ? workload.milestoneOf(task)
                                 : workload.arrival_s[task] + slack_ * fastest_s;
        return due_s * (1 + 1e-12);
    }

    /// The slowest group with a VM to lease that meets the deadline, or else the fastest with one.
    std::optional<std::size_t> groupFor(const Cloud& cloud, CloudletId task) const {
        std::optional<std::size_t> chosen;
        for (const std::size_t group : by_speed_) {
            const VmGroup& spec = cloud.scenario().vms[group];
            if (cloud.pools()[group] == 0 || spec.pes < cloud.workload().pes[task])
                continue;
            chosen = group;
            if (finishOnNew(cloud, task, group) <= dueOf(cloud, task))
                break;
        }
        return chosen;
    }

    static double finishOnNew(const Cloud& cloud, CloudletId task, std::size_t group) {
        const VmGroup& spec = cloud.scenario().vms[group];
        return cloud.now() + spec.boot_s + cloud.workload().length_mi[task] / spec.mips;
    }

    /// Of the VMs in `timely` that ran a parent, the one that has most of the task's data.
    VmId parentsVm(const Workload& workload, CloudletId task, std::span<const VmId> timely) const {
        VmId best = no_vm;
        double most_bytes = -1;
        for (const Link& parent : workload.taskOf(task).parents) {
            const VmId vm = vm_of_[workload.runOf(task).first + parent.task];
            if (parent.bytes > most_bytes && std::ranges::binary_search(timely, vm)) {
                best = vm;
                most_bytes = parent.bytes;
            }
        }
        return best;
    }

    Step decide(const Cloud& cloud, CloudletId task) const {
        const Workload& workload = cloud.workload();
        const EresHosts hosts(cloud, lower_, upper_);
        const double due_s = dueOf(cloud, task);
        std::vector<VmId> timely;
        std::ranges::copy_if(cloud.candidates(task), std::back_inserter(timely), [&](VmId vm) {
            return cloud.finishOn(task, vm) <= due_s &&
                   !hosts.isOverloaded(cloud.vm(vm).destination());
        });
        const std::optional<std::size_t> group = groupFor(cloud, task);
        const double new_finish_s = group ? finishOnNew(cloud, task, *group) : infinity;
        const std::optional<FleetChange> deployment =
            group ? hosts.deploy(*group, !has_moved_for_task_) : std::nullopt;

        const bool is_entry = !workload.isTask(task) || workload.taskOf(task).parents.empty();
        if (const VmId vm = is_entry ? no_vm : parentsVm(workload, task, timely); vm != no_vm)
            return vm;
        if (!timely.empty()) {
            const VmId vm = leastBy(timely, [&](VmId id) {
                return std::pair(is_entry ? cloud.vm(id).mips : 0, hosts.wattsOf(cloud.vm(id)));
            });
            const bool slower_will_do = is_entry && deployment && new_finish_s <= due_s &&
                                        cloud.scenario().vms[*group].mips < cloud.vm(vm).mips;
            if (!slower_will_do)
                return vm;
        }
        // If nothing meets the deadline, it is missed by as little as can be.
        const VmId soonest = earliestFinish(cloud, task, cloud.candidates(task));
        if (deployment && (new_finish_s <= due_s || new_finish_s < cloud.finishOn(task, soonest)))
            return *deployment;
        return soonest;
    }

    double lower_, upper_, slack_;
    std::vector<std::size_t> by_speed_; ///< The groups, slowest first.
    std::deque<CloudletId> queue_;
    std::vector<Assignment> booting_; ///< Tasks that wait for the VMs leased for them.
    ById<VmId> vm_of_{0, no_vm};      ///< By cloudlet.
    std::optional<FleetChange> wanted_;
    bool has_moved_for_task_ = false;
    double wake_s_ = infinity;
};

void checkEres(const Scenario& scenario, const Path& path, Reporter& reporter) {
    if (scenario.scaler.kind() != "none")
        reporter.error(path, "eres leases and releases its own VMs, and would undo what the scaler "
                             "does; set the scaler to none");
    if (scenario.consolidator.kind() != "none")
        reporter.error(path, "eres moves its own VMs, and would undo what the consolidator does; "
                             "set the consolidator to none");
    if (std::ranges::any_of(scenario.workload, [](const Source& source) {
            return source.runtimes || (source.trace && source.trace->matrix_vms > 0);
        }))
        reporter.error(path, "eres leases VMs, for which a run-time matrix has no times; choose "
                             "another scheduler");
}

} // namespace

Declared<Scheduler> eres() {
    using namespace declare;
    return {
        {"eres",
         "Gives each task a VM that meets its deadline, leasing and releasing VMs on demand, and "
         "moves VMs to keep hosts between two loads.",
         {share("lower", "A host below this load is emptied if others have room.")
              .byDefault(0.2)
              .notAbove("upper"),
          share("upper", "A host takes VMs up to this load.").byDefault(0.8),
          number("slack", "A task without a deadline gets this many times its run time on the "
                          "fastest VM.")
              .atLeast(1)
              .byDefault(1.5)
              .slider(1, 5)}},
        make<Scheduler, Eres>,
        checkEres};
}

} // namespace lotka::policies
