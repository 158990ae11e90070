#pragma once

#include "tests/support/harness.hpp"

/// What holds for every run, whatever its scenario. Each law throws Broken if it does not.
namespace lotka::test::laws {

struct Broken : std::logic_error {
    using std::logic_error::logic_error;
};

void require(bool holds, const std::string& law);
/// To 1e-9. An empty `expected` is not compared.
void requireNear(double actual, double expected, const std::string& law);
void requireSameMetrics(const Metrics& actual, const Metrics& expected, const std::string& law);

/// Between two instants: the totals are sums over the VMs and cloudlets, no VM runs more than it
/// has PEs for, and each host has reserved exactly its VMs and grants no more than it has.
void auditCloud(const Cloud& cloud);
/// The rows of each CSV file of a run add up to its row in runs.csv.
void partsAddUp(const Scenario& scenario, const Results& results);
/// The parts of each response, and of the run's time, cost and energy, add up to those.
void accountsAddUp(const Scenario& scenario, const Results& results);
/// Every drawn cloudlet has a record that fits its length, retries and deadline, and the metrics
/// are what those records give.
void recordsExplainTheMetrics(const Scenario& scenario, const Results& results);
/// For a run that has ended, with `cloud` at its end: the MI that the VMs executed are the work
/// that served, was wasted, was lost, saved checkpoints, or was in hand at the cut-off.
void workIsConserved(const Cloud& cloud, const Results& results);

/// Each request ends once, as its last try says, and each try keeps to its client's rules. With
/// `cloud` at the end of the run, no place is still taken unless the run was cut off.
void requestsFollowTheirTries(const Cloud& cloud, const Results& results);
/// `execution_mean_s` follows from the records of the calls that served. The run has no workflows.
void requestsExecuteAsTheirCalls(const Scenario& scenario, const Results& results);

} // namespace lotka::test::laws
