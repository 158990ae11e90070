#include "engine/model/accounts.hpp"

#include <algorithm>

namespace lotka {
namespace {

// clang-format off
constexpr auto time_parts = std::to_array<AccountPart>({
    {"held_s", "held", "Held by admission, for a batch, or in the pause before a retry."},
    {"network_s", "on the network", "On trips, transfers and `stage_in`, and in a service's latency."},
    {"no_vm_s", "waiting for a VM", "Waiting while no ready VM could take it, or for the boot of the VM that it then started on."},
    {"queued_s", "queued", "Waiting behind other work, at the scheduler or on its VM."},
    {"work_s", "working", "Its length at its VM's full speed."},
    {"slowed_s", "slowed", "Running more slowly than that, as it shares, swaps, is on a crowded host or migrates."},
    {"lost_s", "lost", "On attempts that were lost, on tries that failed or timed out, and on checkpoints."}});

constexpr auto cost_parts = std::to_array<AccountPart>({
    {"busy", "busy VMs", "The time in which a VM ran any cloudlet, and its `price_per_call`. A tenant is busy once it is ready."},
    {"idle", "idle VMs", "The billed time in which a ready VM ran none, as when it only waited for other services."},
    {"booting", "booting VMs", "The billed time before a VM was ready."},
    {"rounding", "rounding", "What `billing_s` and `billing_min_s` add."},
    {"hosts", "hosts", "The rent of hosts: `host_cost`."},
    {"resources", "resources", "RAM, storage and bandwidth, at their prices."},
    {"transfer", "transfers", "`transfer_cost`."},
    {"electricity", "electricity", "`energy_cost`."}});

constexpr auto energy_parts = std::to_array<AccountPart>({
    {"idle", "idle power", "What the hosts would have drawn, awake or asleep, with no load on their CPUs."},
    {"working", "working power", "What their load added to that."}});

constexpr auto account_kinds = std::to_array<AccountKind>({
    {AccountOf::Time, "time", "time", "Mean response", "response_mean_s", "a cloudlet that completes", time_parts},
    {AccountOf::Late, "late", "time", "Response of the late", "response_mean_s", "work that completes after its deadline", time_parts},
    {AccountOf::Workflows, "workflows", "time", "Time of a workflow", "response_mean_s", "a workflow that completes", time_parts},
    {AccountOf::Cost, "cost", "cost", "Cost", "cost", "prices", cost_parts},
    {AccountOf::Energy, "energy", "energy", "Energy", "energy_kwh", "hosts with a power model", energy_parts}});
// clang-format on

static_assert(time_parts.size() == TimeParts().all.size());
static_assert(cost_parts.size() == CostParts().all.size());

} // namespace

std::span<const AccountPart> timeParts() {
    return time_parts;
}

std::span<const AccountKind> accountKinds() {
    return account_kinds;
}

const Account* findAccount(std::span<const Account> accounts, AccountOf of,
                           std::string_view service) {
    const auto found = std::ranges::find_if(accounts, [&](const Account& account) {
        return account.of == of && account.service == service;
    });
    return found == accounts.end() ? nullptr : &*found;
}

} // namespace lotka
