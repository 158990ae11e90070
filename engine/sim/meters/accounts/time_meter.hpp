#pragma once

#include "engine/sim/meters/cloudlets/deadlines.hpp"
#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// Gives every second of each cloudlet to one TimePart. A request or a caller takes over the parts
/// of the last answer to each of its steps, and a task those of its last parent. It reads the
/// records of CloudletLog, and so is listed after it.
class TimeMeter : public Meter {
public:
    explicit TimeMeter(const MeterContext& context);

    bool isOn() const { return state_->keeps_accounts; }

    void on(const change::Born& born) { close(born.cloudlet); }
    void on(const change::Transition& passed);
    void on(const change::Assigned& assigned);
    void on(const change::WorkLost& lost);
    void on(const change::Answered& answered);
    void on(const change::CallEnded& call) { settle(call.ended); }
    void on(const change::Ended& ended);
    void on(const change::VmChanged& changed);

    void measure(Results& results) const;

private:
    /// The time that a request or a caller has waited for one service.
    struct Leg {
        std::uint32_t service;
        TimeParts parts;
    };

    /// The running since a cloudlet's arrival or its latest loss, which no part has yet.
    struct Attempt {
        double ran_s = 0;
        double share = 0;   ///< Of its length, executed in that time.
        double full_s = 0;  ///< What that takes at full speed.
        double fetch_s = 0; ///< The part of `full_s` that fetches its files.
    };

    /// What is known of one cloudlet that is under way.
    struct Tab {
        TimeParts own;
        double since_s = 0;    ///< Its time before this is accounted for.
        double unready_s = 0;  ///< `Supply::unready` at that time.
        double in_queue_s = 0; ///< Its `Queued` at a scheduler, since it last had a VM.
        double vm_ready_s = 0; ///< Of the VM that it was last given.
        double length_s = 0;   ///< Its whole length at that VM's full speed.
        double fetch_s = 0;    ///< The part of `length_s` that fetches its files.
        double share_left = 0; ///< As it last started or stopped.
        Attempt attempt;
        std::vector<Leg> legs;

        void execute(double share) {
            attempt.full_s += share * length_s;
            attempt.fetch_s += share * fetch_s;
        }
    };

    /// The VMs of one service.
    struct Supply {
        std::int64_t ready = 0;
        Integral unready; ///< 1 while none is ready.
    };

    struct Mean {
        TimeParts sum;
        double count = 0;

        void add(const TimeParts& parts) {
            sum += parts;
            ++count;
        }
    };

    Tab& tabOf(CloudletId cloudlet);
    void close(CloudletId cloudlet);
    double unreadySeconds(CloudletId cloudlet) const {
        return supplies_[state_->workload.service[cloudlet]].unready.until(state_->now);
    }
    /// Accounts for the time that a cloudlet has spent in a state.
    void book(CloudletId cloudlet, Tab& tab, CloudletState state);
    /// Ends the attempt, of whose work the share `kept` counts.
    void endAttempt(CloudletId cloudlet, Tab& tab, double kept) const;
    /// Closes the account of a cloudlet that has ended, records it, and returns it.
    TimeParts settle(const change::Ended& ended);
    void countTask(const change::Ended& ended, const TimeParts& own, bool counts);

    static constexpr std::uint32_t no_tab = UINT32_MAX;

    std::vector<Tab> tabs_;
    std::vector<std::uint32_t> free_tabs_;
    ById<std::uint32_t> tab_of_{0, no_tab}; ///< By cloudlet.
    std::vector<Supply> supplies_;
    ById<double> unready_at_lease_s_; ///< By VM: its service's `unready` as it was leased.

    struct WorkflowProgress {
        std::size_t completed = 0;
        bool is_late = false;
    };
    ById<TimeParts> before_task_; ///< By task: the critical path up to its arrival.
    std::vector<WorkflowProgress> workflow_progress_;

    Mean all_, late_, workflows_;
    std::vector<TimeParts> by_service_; ///< Each service's share of `all_`.
};

} // namespace lotka
