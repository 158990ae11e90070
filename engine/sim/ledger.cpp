#include "engine/sim/ledger.hpp"

#include <bit>
#include <numeric>

namespace lotka {
namespace {

// The leading bits of a double make a logarithmic histogram, here with 32 bins to an octave.
constexpr int bin_shift = 47;
constexpr double least_binned_s = 0x1p-30;
constexpr double most_binned_s = 0x1p60;

constexpr std::uint64_t leadingBits(double value) {
    return std::bit_cast<std::uint64_t>(value) >> bin_shift;
}

/// Bins include their upper edge.
constexpr std::size_t binOf(double seconds) {
    const auto bits =
        std::bit_cast<std::uint64_t>(std::clamp(seconds, least_binned_s, most_binned_s));
    return ((bits - 1) >> bin_shift) + 1 - leadingBits(least_binned_s);
}

double upperEdge(std::size_t bin) {
    return std::bit_cast<double>((bin + leadingBits(least_binned_s)) << bin_shift);
}

} // namespace

Ledger::Ledger(World& world, Results& results, const Recording& recording)
    : world_(world), results_(results), warmup_s_(world.scenario.warmup_s),
      keeps_records_(world.workload.size() <= recording.cloudlets),
      is_detailed_(keeps_records_ || world.workload.sources.size() > 1 ||
                   world.workload.categories.size() > 1),
      whole_(world.workload.size()) {
    const Workload& workload = world.workload;
    if (workload.sources.size() > 1)
        for (const SourceRange& source : workload.sources)
            sources_.emplace_back(source.count);
    if (workload.categories.size() > 1) {
        std::vector<std::size_t> counts(workload.categories.size());
        for (CloudletId cloudlet = 0; cloudlet < workload.size(); ++cloudlet)
            ++counts[workload.category[cloudlet]];
        for (const std::size_t most : counts)
            categories_.emplace_back(most);
    }
    if (keeps_records_)
        results.cloudlets.resize(workload.size());
    if (recording.samples > 0)
        histogram_.resize(binOf(most_binned_s) + 1);
}

template <class Update>
void Ledger::countInGroups(CloudletId cloudlet, const Update& update) {
    if (world_.workload.arrival_s[cloudlet] < warmup_s_)
        return;
    if (!sources_.empty())
        update(sources_[world_.workload.source[cloudlet]]);
    if (!categories_.empty())
        update(categories_[world_.workload.category[cloudlet]]);
}

void Ledger::enter(const Demand& demand) {
    Totals& totals = world_.totals;
    ++totals.present;
    totals.demand_pes += demand.pes;
    totals.arrival_sum_s += world_.now;
    totals.unassigned_mi += demand.nominalMi();
}

void Ledger::leave(double arrival_s, int pes) {
    Totals& totals = world_.totals;
    --totals.present;
    totals.demand_pes -= pes;
    totals.arrival_sum_s -= arrival_s;
}

// Whatever starts also completes, so the wait can be counted now and the start forgotten.
void Ledger::start(CloudletId cloudlet, VmId vm) {
    ++world_.totals.running;
    if (is_detailed_ && !startInDetail(cloudlet, vm))
        return;
    if (const double arrival_s = world_.workload.arrival_s[cloudlet]; arrival_s >= warmup_s_)
        [[likely]]
        whole_.wait_sum_s += world_.now - arrival_s;
}

[[gnu::noinline]] bool Ledger::startInDetail(CloudletId cloudlet, VmId vm) {
    if (keeps_records_)
        recordOf(cloudlet).vm = vm;
    if (!resumed_s_.empty() && resumed_s_.contains(cloudlet)) {
        resumed_s_[cloudlet] = world_.now;
        return false;
    }
    const double wait_s = world_.now - world_.workload.arrival_s[cloudlet];
    countInGroups(cloudlet, [&](Tally& tally) { tally.wait_sum_s += wait_s; });
    if (keeps_records_)
        recordOf(cloudlet).start_s = world_.now;
    return true;
}

void Ledger::endStint(CloudletId cloudlet) {
    if (!keeps_records_)
        return;
    const CloudletRecord& record = recordOf(cloudlet);
    results_.stints.push_back({world_.workload.numberOf(cloudlet), record.vm,
                               std::max(record.start_s, resumed_s_[cloudlet]), world_.now});
}

void Ledger::swapOut(CloudletId cloudlet) {
    --world_.totals.running;
    is_detailed_ = true;
    resumed_s_.try_emplace(cloudlet, 0);
    endStint(cloudlet);
}

void Ledger::complete(CloudletId cloudlet, int pes) {
    const double now = world_.now;
    const double arrival_s = world_.workload.arrival_s[cloudlet];
    leave(arrival_s, pes);
    --world_.totals.running;
    ++world_.totals.completed;
    world_.totals.response_sum_s += now - arrival_s;
    if (arrival_s >= warmup_s_) [[likely]] {
        if (!histogram_.empty())
            ++histogram_[binOf(now - arrival_s)];
        whole_.complete(arrival_s, now, world_.workload.deadline_s[cloudlet]);
    }
    if (is_detailed_)
        completeInDetail(cloudlet);
}

[[gnu::noinline]] void Ledger::completeInDetail(CloudletId cloudlet) {
    const double now = world_.now;
    const double arrival_s = world_.workload.arrival_s[cloudlet];
    countInGroups(cloudlet, [&](Tally& tally) {
        tally.complete(arrival_s, now, world_.workload.deadline_s[cloudlet]);
    });
    if (!resumed_s_.empty() && resumed_s_.contains(cloudlet)) {
        endStint(cloudlet);
        resumed_s_.erase(cloudlet);
    }
    if (keeps_records_) {
        CloudletRecord& record = recordOf(cloudlet);
        record.arrival_s = arrival_s;
        record.finish_s = now;
        record.status = Status::Completed;
    }
}

void Ledger::turnAway(CloudletId cloudlet, Status status, const std::string& reason) {
    const double arrival_s = world_.workload.arrival_s[cloudlet];
    const int has_deadline = world_.workload.deadline_s[cloudlet] < infinity ? 1 : 0;
    const auto update = [&](Tally& tally) {
        ++(status == Status::Rejected ? tally.rejected : tally.unfinished);
        tally.first_arrival_s = std::min(tally.first_arrival_s, arrival_s);
        tally.with_deadline += has_deadline;
        tally.violations += has_deadline;
    };
    ++turned_away_;
    if (arrival_s >= warmup_s_)
        update(whole_);
    countInGroups(cloudlet, update);
    const auto [known, is_new] =
        reasons_.try_emplace(reason, static_cast<std::uint32_t>(results_.reasons.size()));
    if (is_new)
        results_.reasons.push_back(reason);
    if (keeps_records_) {
        CloudletRecord& record = recordOf(cloudlet);
        record.arrival_s = arrival_s;
        record.reason = known->second;
        record.status = status;
    }
}

void Ledger::giveUp(CloudletId cloudlet, const std::string& reason) {
    const Demand demand = world_.demandOf(cloudlet);
    leave(world_.workload.arrival_s[cloudlet], demand.pes);
    world_.totals.unassigned_mi -= demand.nominalMi();
    turnAway(cloudlet, Status::Unfinished, reason);
}

void Ledger::awaitData(CloudletId cloudlet, VmId vm, double from_s, double to_s) {
    if (keeps_records_)
        results_.transfers.push_back({world_.workload.numberOf(cloudlet), vm, from_s, to_s});
}

void Ledger::migrate(VmId from, VmId to) {
    ++migrations_;
    if (keeps_records_ && results_.migrations.size() < limits::logged_decisions)
        results_.migrations.push_back({world_.now, from, to});
}

void Ledger::close() {
    Workload& workload = world_.workload;
    results_.metrics = whole_.metrics();
    for (std::size_t i = 0; i < workload.sources.size(); ++i)
        results_.sources.push_back({workload.sources[i].name,
                                    sources_.empty() ? results_.metrics : sources_[i].metrics()});
    for (std::size_t i = 0; i < categories_.size(); ++i)
        if (const Metrics metrics = categories_[i].metrics(); i > 0 || metrics.arrived > 0)
            results_.categories.push_back({workload.categories[i], metrics});
    results_.metrics.migrations = static_cast<double>(migrations_);
    closeDistribution();
    if (keeps_records_)
        results_.ranges = std::move(workload.sources);
}

void Ledger::closeDistribution() {
    double so_far = 0;
    for (std::size_t bin = 0; bin < histogram_.size(); ++bin) {
        so_far += histogram_[bin];
        if (histogram_[bin] > 0)
            results_.distribution.push_back(
                {bin == 0 ? 0 : upperEdge(bin), so_far / static_cast<double>(whole_.completed)});
    }
}

} // namespace lotka
