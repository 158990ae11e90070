#include "engine/core/spread.hpp"
#include "engine/policies/planners/matching.hpp"
#include "engine/policies/planners/swarm.hpp"

#include <numeric>
#include <queue>
#include <set>

namespace lotka::policies {
namespace {

/// The workflow paper's algorithm. Algorithms 1 to 4 make one plan, which joins the swarm of
/// Algorithm 5.
class QueuePso : public SearchPlanner {
public:
    explicit QueuePso(const PolicyContext& context)
        : SearchPlanner(context), min_match_(context.settings.number("min_match")) {}

    SchedulerTraits traits() const override { return {.keeps_plan = true, .leases_vms = true}; }

    /// Algorithms 2 and 3: one VM from the pool for each type that a task needs and no leased VM
    /// stands in for.
    std::vector<std::size_t> requestVms(const Cloud& cloud,
                                        std::span<const CloudletId> batch) override {
        const Matching matching(cloud, batch);
        std::set<std::size_t> leased;
        for (const Vm& vm : cloud.leased())
            if (vm.isActive())
                leased.insert(groupOf(cloud, vm.id));
        std::vector<std::size_t> groups(cloud.pools().size());
        std::iota(groups.begin(), groups.end(), 0);
        std::vector<std::size_t> requested;
        for (std::size_t task = 0; task < batch.size(); ++task) {
            const auto mismatch = [&](std::size_t group) { return -matching.degree(task, group); };
            if (-mismatch(leastBy(leased, mismatch)) >= min_match_)
                continue;
            const std::size_t best = leastBy(groups, [&](std::size_t group) {
                return leased.contains(group) || cloud.pools()[group] > 0 ? mismatch(group)
                                                                          : infinity;
            });
            if (leased.insert(best).second)
                requested.push_back(best);
        }
        return requested;
    }

private:
    static std::size_t groupOf(const Cloud& cloud, VmId vm) {
        return cloud.scenario().indexOf(*cloud.vm(vm).group);
    }

    void explore(Search& search) override {
        const auto seeding = context_.settings.text("start") == "random"
                                 ? Swarm::Seeding::Order
                                 : Swarm::Seeding::OrderAndParticle;
        const Schedule seed = search.start() ? *search.start() : firstPlan(search);
        Swarm(search, context_.settings, &seed, seeding).fly();
    }

    /// Algorithm 1: 2 for a task in the depth queue, plus 1 for one in the length queue.
    std::vector<int> bottlenecks(const Evaluator& evaluator) const {
        std::vector<double> depths(evaluator.tasks());
        std::vector<double> lengths(evaluator.tasks());
        for (auto task = evaluator.levelOrder().rbegin(); task != evaluator.levelOrder().rend();
             ++task) {
            lengths[*task] = evaluator.cloud().workload().length_mi[evaluator.cloudlet(*task)];
            for (const Link& parent : evaluator.parents(*task))
                depths[parent.task] = std::max(depths[parent.task], depths[*task] + 1);
        }
        const double deep = context_.settings.numberOr("depth_threshold", spreadOf(depths).mean);
        const double long_mi =
            context_.settings.numberOr("length_threshold_mi", spreadOf(lengths).mean);
        std::vector<int> priorities;
        for (std::size_t task = 0; task < evaluator.tasks(); ++task)
            priorities.push_back((depths[task] > 0 && depths[task] >= deep ? 2 : 0) +
                                 (lengths[task] >= long_mi ? 1 : 0));
        return priorities;
    }

    /// Among the tasks whose parents are placed: bottlenecks first, then by level, then the
    /// commonest class.
    static std::vector<std::uint32_t> queueOrder(const Evaluator& evaluator,
                                                 const Matching& matching,
                                                 const std::vector<int>& priorities) {
        std::vector<std::vector<std::uint32_t>> children(evaluator.tasks());
        std::vector<std::size_t> unplaced(evaluator.tasks());
        std::vector<int> levels(evaluator.tasks());
        std::set<std::tuple<int, int, double, std::uint32_t>> queues;
        const auto enqueue = [&](std::uint32_t task) {
            queues.emplace(-priorities[task], levels[task], -matching.classShare(task), task);
        };
        for (const std::uint32_t task : evaluator.levelOrder()) {
            unplaced[task] = evaluator.parents(task).size();
            for (const Link& parent : evaluator.parents(task)) {
                children[parent.task].push_back(task);
                levels[task] = std::max(levels[task], levels[parent.task] + 1);
            }
            if (unplaced[task] == 0)
                enqueue(task);
        }
        std::vector<std::uint32_t> order;
        while (!queues.empty()) {
            order.push_back(std::get<3>(queues.extract(queues.begin()).value()));
            for (const std::uint32_t child : children[order.back()])
                if (--unplaced[child] == 0)
                    enqueue(child);
        }
        return order;
    }

    /// Algorithm 4. A bottleneck takes the earliest finish of all, and any other task the earliest
    /// among the types that match it, or that matched its like before.
    Schedule firstPlan(const Search& search) {
        const Evaluator& evaluator = search.evaluator();
        const Matching matching(evaluator.cloud(), evaluator.batch());
        const std::vector<int> priorities = bottlenecks(evaluator);
        Schedule plan{std::vector<std::uint32_t>(evaluator.tasks()),
                      queueOrder(evaluator, matching, priorities)};
        std::vector<double> finish_s(evaluator.tasks());
        std::vector<double> free_s;
        for (const Evaluator::Machine& machine : evaluator.machines())
            free_s.push_back(machine.free_s);
        for (const std::uint32_t task : plan.order) {
            throwIfStopped(search.stop());
            const auto startOn = [&](std::uint32_t machine) {
                return std::max(free_s[machine],
                                evaluator.dataReady(task, machine, plan.machine, finish_s));
            };
            const std::vector<bool>& matches = matchesOf(matching, task, evaluator.cloud());
            const std::uint32_t chosen =
                leastBy(evaluator.choices(task), [&](std::uint32_t machine) {
                    const bool suits =
                        priorities[task] > 0 ||
                        matches[groupOf(evaluator.cloud(), evaluator.machines()[machine].vm)];
                    return std::pair(!suits, startOn(machine) + evaluator.seconds(task, machine));
                });
            plan.machine[task] = chosen;
            finish_s[task] = startOn(chosen) + evaluator.seconds(task, chosen);
            free_s[chosen] = startOn(chosen) + evaluator.seconds(task, chosen) *
                                                   evaluator.pes(task) /
                                                   evaluator.machines()[chosen].pes;
        }
        return plan;
    }

    /// The VM types that suit a task, from the historical scheduling records if its like is there.
    const std::vector<bool>& matchesOf(const Matching& matching, std::size_t task,
                                       const Cloud& cloud) {
        const auto [record, is_new] = history_.try_emplace(matching.historyKey(task));
        for (std::size_t group = 0; is_new && group < cloud.pools().size(); ++group)
            record->second.push_back(matching.degree(task, group) >= min_match_);
        return record->second;
    }

    double min_match_;
    std::map<int, std::vector<bool>> history_;
};

} // namespace

Declared<Scheduler> queuePso() {
    using namespace declare;
    return {
        {"queue-pso",
         "The workflow paper's scheduler. Deep and long tasks go first, to their earliest finish; "
         "others go to VM types that match their demands, taken from the pool if "
         "none is leased. That plan joins an otherwise random swarm, and gives all of it its order "
         "of tasks.",
         Search::parameters(10'000, true) + Swarm::parameters() +
             Parameters{
                 number(
                     "depth_threshold",
                     "A task with this many levels below it is a bottleneck; by default the mean.")
                     .atLeast(0),
                 number("length_threshold_mi",
                        "A task this long is a bottleneck; by default the mean.")
                     .in("MI")
                     .atLeast(0),
                 number("min_match", "The least matching degree at which a VM type suits a task.")
                     .atLeast(0)
                     .atMost(1)
                     .byDefault(0.3)
                     .slider(0, 1),
                 choice("start", {"plan", "random", "heft"},
                        "plan: one particle starts at the first phase's plan. random: all start at "
                        "random, as Algorithm 5 is printed, and keep only that plan's order of "
                        "tasks. heft: HEFT's plan takes the place of the first phase's.")}},
        make<Scheduler, QueuePso>,
        Search::check};
}

} // namespace lotka::policies
