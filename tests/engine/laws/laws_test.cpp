#include "engine/figures/why/story.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/scenario/schema.hpp"
#include "engine/sim/loop/event_loop.hpp"
#include "tests/engine/laws/laws.hpp"
#include "tests/support/random_scenario.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;
using namespace lotka::test::laws;

namespace {

const RunOptions with_all_records{.recording = {100, SIZE_MAX, true, true}};

/// Holds one random scenario to every law, and counts what it reached.
class Trial {
public:
    Trial(const Folder& folder, std::size_t seed, std::map<std::string, int>& reached)
        : folder_(folder), drawn_(seed), random_(seed, 0, "trial"), reached_(reached),
          scenario_(resolved(drawn_)), straight_(simulate(scenario_, with_all_records)) {}

    void hold() {
        recordsExplainTheMetrics(scenario_, straight_);
        partsAddUp(scenario_, straight_);
        accountsAddUp(scenario_, straight_);
        everyCloudletHasAStory();
        // A hopeless run makes 10,000 attempts before it gives up, and each law below runs it
        // again.
        if (straight_.horizon_s > 50'000)
            return;
        thePaceChangesNothing();
        piecesGiveTheSameBytes();
        aSteeredRunKeepsItsBooks();
        idleFeaturesChangeNothing();
        theOrderOfListsChangesNothing();
        const Metrics& metrics = straight_.metrics;
        reach("a lost tenant", straight_.groups.back().name == "tenants" &&
                                   straight_.groups.back().metrics.vms_lost > 0);
        reach("a move among failures", metrics.vm_migrations > 0 && metrics.host_failures > 0);
        reach("lost work across regions", metrics.lost_work_mi > 0 && metrics.network_mean_s > 0);
        reach("a wait in vain", std::ranges::any_of(straight_.reasons, [](const std::string& why) {
                  return why.find("that is leased") != std::string::npos;
              }));
        if (const double told_s = metrics.recorded.valueOf("told_s");
            !std::isnan(told_s) && scenario_.warmup_s == 0 && !scenario_.hasRequests()) {
            require(isNear(told_s, metrics.response_mean_s, 1e-9),
                    "finished is told of each completed cloudlet once");
            reach("a policy that watches finishes", true);
        }
        reach("wasted work among failures and regions",
              metrics.wasted_work_mi > 0 && metrics.lost_work_mi > 0 && metrics.network_mean_s > 0);
        reach("a retry of a call",
              std::ranges::any_of(straight_.cloudlets, [](const CloudletRecord& call) {
                  return isCall(call.kind) && call.caller != call.request && call.tries > 1;
              }));
        reach("a closed loop over scaled services", metrics.user_requests > 0 &&
                                                        metrics.scaling_actions > 0 &&
                                                        !scenario_.services.empty());
        reach("a host that is given back among failures and services",
              metrics.vms_lost > 0 && !scenario_.services.empty() &&
                  std::ranges::any_of(straight_.host_leases, [&](const HostLease& lease) {
                      return lease.released_s < straight_.horizon_s;
                  }));
        reach("a resize under a host scaler", metrics.vm_resizes > 0 && scenario_.scalesHosts());
        reach("a rejected tenant", metrics.vm_rejection_rate > 0);
        reach("a tenant that waits for a host", metrics.vm_wait_mean_s > 0);
        reach("a balancer's move", metrics.migrations > 0);
        reach("a move that is cut short",
              std::ranges::any_of(straight_.vm_migrations, [](const VmMigration& move) {
                  return !move.has_arrived && move.end_s > 0;
              }));
    }

private:
    Scenario resolved(const RandomScenario& drawn) const {
        Problems problems;
        Scenario scenario =
            resolve(parseScenario(drawn.yaml(), ""), {folder_ / "scenario.yaml"}, problems);
        if (hasErrors(problems))
            throw InputError(problems);
        return scenario;
    }
    bool lacks(const char* text) const { return drawn_.yaml().find(text) == std::string::npos; }
    void reach(const std::string& what, bool is_reached) { reached_[what] += is_reached ? 1 : 0; }

    void everyCloudletHasAStory() {
        const LiveRun run{std::make_shared<Scenario>(scenario_), straight_};
        for (std::size_t number = 0; number < straight_.cloudlets.size();
             number += 1 + straight_.cloudlets.size() / 30) {
            const std::string text = storyOf(run, number).text;
            require(!text.empty() && text.find(" nan") == std::string::npos &&
                        text.find(" inf") == std::string::npos &&
                        text.find(" -") == std::string::npos,
                    "a story has only real times: " + text);
        }
        const Account* time = findAccount(straight_.accounts, AccountOf::Time);
        for (std::size_t part = 0; part < timeParts().size(); ++part)
            reach(timeParts()[part].name, time && time->parts[part] > 0);
    }

    /// Without records the loop goes as fast as it may. With them it is never plain, and in pieces
    /// it steps.
    void thePaceChangesNothing() {
        EventLoop loop(scenario_, {});
        require(tablesOf(loop.run()).at("runs.csv") == tablesOf(straight_).at("runs.csv"),
                "neither records nor the pace change a metric");
        reach("the plain pace", loop.paceTaken() == Pace::Plain);
        reach("the fast pace", loop.paceTaken() == Pace::Fast);
    }

    void piecesGiveTheSameBytes() {
        Simulation run(scenario_, with_all_records);
        const double cut_s = random_.uniform(6, 60);
        for (double step_s = 1;
             run.advance(std::min(run.now() + step_s, run.now() < cut_s ? cut_s : infinity)) ==
             Simulation::Halt::AtTime;) {
            auditCloud(run.cloud());
            run.accrued();
            if (run.now() == cut_s)
                midwayIsAsIfCutOff(run.measure());
            step_s = random_.uniform(0, 4 + run.now() / 10);
        }
        require(tablesOf(run.measure()) == tablesOf(straight_),
                "pieces give the bytes of a straight run");
        workIsConserved(run.cloud(), straight_);
        requestsFollowTheirTries(run.cloud(), straight_);
        if (scenario_.hasRequests() && run.cloud().workload().runs.empty())
            requestsExecuteAsTheirCalls(scenario_, straight_);
        theAccruedSumsAreTheMetrics(run.accrued());
    }

    void theAccruedSumsAreTheMetrics(const Accrued& sums) const {
        const Metrics& metrics = straight_.metrics;
        require(isNear(sums.vm_seconds, metrics.vm_seconds, 1e-9) &&
                    sums.completed == metrics.completed &&
                    (std::isnan(metrics.cost) ? std::isnan(sums.cost)
                                              : isNear(sums.cost, metrics.cost, 1e-9)),
                "the accrued VM time, cost and completions are the metrics");
        if (metrics.unfinished == 0 && metrics.completed > 0 &&
            !(metrics.rejected > 0 && scenario_.hasRequests()))
            require(isNear(sums.in_system_s, metrics.response_mean_s * metrics.completed, 1e-9),
                    "the time in the system is the sum of the responses");
    }

    /// Left out are the runs that know their duration in advance: yardsticks and planners size
    /// for it, and a run without one may give up hopeless cloudlets. So is the demand's last
    /// window.
    void midwayIsAsIfCutOff(const Results& midway) {
        partsAddUp(scenario_, midway);
        accountsAddUp(scenario_, midway);
        if (!lacks("kind: ideal") || !lacks("kind: static") || scenario_.keepsPlans())
            return;
        Scenario cut = scenario_;
        cut.duration_s = midway.horizon_s;
        Metrics expected = simulate(cut).metrics;
        expected.under_accuracy = expected.over_accuracy = expected.under_time =
            expected.over_time = expected.jitter_per_hour = absent;
        requireSameMetrics(midway.metrics, expected,
                           "a measure midway is that of a run cut off then");
        reach("a measure midway", true);
    }

    void aSteeredRunKeepsItsBooks() {
        Simulation run(scenario_, with_all_records);
        for (int turn = 0; turn < 12 && run.advance(run.now() + random_.uniform(0, 6)) ==
                                            Simulation::Halt::AtTime;
             ++turn) {
            auditCloud(run.cloud());
            run.add(
                {.length_mi = random_.uniform(0, 30),
                 .pes = 1 + static_cast<int>(random_.below(2)),
                 .source = static_cast<std::uint32_t>(random_.below(scenario_.workload.size()))},
                static_cast<double>(random_.below(2)));
            for (int i = 0; i < 3; ++i) {
                const auto cloudlet =
                    static_cast<CloudletId>(random_.below(run.cloud().workload().size()));
                const Workload& workload = run.cloud().workload();
                if (workload.isCall(cloudlet) ||
                    scenario_.workload[workload.source[cloudlet]].isClosedLoop())
                    continue;
                reach(fmt::format("a cancellation in state {}",
                                  static_cast<int>(run.cloud().stateOf(cloudlet))),
                      true);
                run.cancel(cloudlet);
            }
        }
        run.advance();
        const Results results = run.measure();
        require(results.cloudlets.size() == run.cloud().workload().known, "no birth is lost");
        partsAddUp(scenario_, results);
        accountsAddUp(scenario_, results);
    }

    void idleFeaturesChangeNothing() {
        RandomScenario more = drawn_;
        more.vms.emplace_back("name: none, count: 0, mips: 4");
        if (lacks("admission:"))
            more.policies.emplace_back("admission: {kind: bounded, capacity: 1000}");
        if (lacks("balancer:"))
            more.policies.emplace_back("balancer: {kind: honeybee, interval_s: 1e9}");
        if (lacks("checkpoint:"))
            more.workload[0] += ", checkpoint: {every_mi: 1e9, takes_mi: 1}";
        if (lacks("outages:") && !more.datacenters.empty())
            more.datacenters[0] += ", outages: [{from_s: 1e12, to_s: 2e12}]";
        if (lacks("lifetime_s:"))
            more.vms[0] += ", lifetime_s: 1e12";
        if (lacks("concurrency:") && !scenario_.vms[1].limitsPlaces())
            more.vms[1] += ", concurrency: 100000";
        if (lacks("elasticity:") && !scenario_.hasClosedLoops())
            more.general.emplace_back("elasticity: {window_s: 60}");
        requireSameMetrics(simulate(resolved(more)).metrics, straight_.metrics,
                           "features that never act change nothing");
    }

    /// VMs are numbered and placed in the order of their groups, and batches are in the order of
    /// their sources. So only lists whose order has no such meaning are turned round.
    void theOrderOfListsChangesNothing() {
        RandomScenario turned = drawn_;
        std::ranges::reverse(turned.general);
        std::ranges::reverse(turned.policies);
        const Kind& scheduler = *findParameter(builtInSchema().policies().fields, "scheduler")
                                     ->findKind(scenario_.scheduler.kind());
        // Requests and their calls that come at one instant are in the order of their sources.
        if (!findParameter(scheduler.parameters, "window_s") && scheduler.name != "by-index" &&
            !scenario_.hasRequests())
            std::ranges::reverse(turned.workload);
        if (scenario_.vms.back().isTenant() && scenario_.vms.back().start_s > 0 &&
            scenario_.vms.back().count == 3 && !scenario_.hasFailures() && !scenario_.movesVms() &&
            !scenario_.scalesHosts() && !scenario_.hasStreams())
            std::ranges::rotate(turned.vms, turned.vms.end() - 1);
        Scenario scenario = resolved(turned);
        for (Datacenter& datacenter : scenario.datacenters)
            std::ranges::reverse(datacenter.outages);
        requireSameMetrics(simulate(scenario).metrics, straight_.metrics,
                           "the order of lists changes nothing");
    }

    const Folder& folder_;
    RandomScenario drawn_;
    Random random_;
    std::map<std::string, int>& reached_;
    Scenario scenario_;
    Results straight_;
};

} // namespace

/// Scenarios that are drawn from every feature at once. LOTKA_SEEDS says how many, and
/// LOTKA_FIRST_SEED where they begin.
class LawsTest : public QObject {
    Q_OBJECT

private slots:
    void everyScenarioObeysEveryLaw() {
        const Folder folder;
        RandomScenario::writeFiles(folder);
        const std::size_t first = qEnvironmentVariableIntValue("LOTKA_FIRST_SEED");
        const std::size_t seeds = std::max(300, qEnvironmentVariableIntValue("LOTKA_SEEDS"));
        std::map<std::string, int> reached;
        std::vector<std::size_t> broken;
        for (std::size_t seed = first; seed < first + seeds; ++seed) {
            try {
                Trial(folder, seed, reached).hold();
            } catch (const std::exception& error) {
                qWarning("seed %zu: %s\n%s", seed, error.what(),
                         broken.empty() ? RandomScenario(seed).yaml().c_str() : "");
                broken.push_back(seed);
            }
        }
        QCOMPARE(broken.size(), 0U);
        for (int state = 0; state <= static_cast<int>(CloudletState::Unfinished); ++state)
            reached.try_emplace(fmt::format("a cancellation in state {}", state));
        for (const auto& [what, scenarios] : reached)
            QVERIFY2(scenarios >= 2, ("too few scenarios reach " + what).c_str());
    }
};

LOTKA_TEST(LawsTest)
#include "laws_test.moc"
