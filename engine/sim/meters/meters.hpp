#pragma once

#include "engine/sim/failures/failure_meter.hpp"
#include "engine/sim/meters/accounts/cost_meter.hpp"
#include "engine/sim/meters/accounts/time_meter.hpp"
#include "engine/sim/meters/census.hpp"
#include "engine/sim/meters/cloudlets/cloudlet_log.hpp"
#include "engine/sim/meters/cloudlets/concurrency_meter.hpp"
#include "engine/sim/meters/cloudlets/finish_log.hpp"
#include "engine/sim/meters/cloudlets/first_starts.hpp"
#include "engine/sim/meters/cloudlets/open_account.hpp"
#include "engine/sim/meters/cloudlets/plan_meter.hpp"
#include "engine/sim/meters/cloudlets/response_meter.hpp"
#include "engine/sim/meters/cloudlets/traffic_meter.hpp"
#include "engine/sim/meters/cloudlets/work_meter.hpp"
#include "engine/sim/meters/datacenter_census.hpp"
#include "engine/sim/meters/machines/cold_start_meter.hpp"
#include "engine/sim/meters/machines/contention_meter.hpp"
#include "engine/sim/meters/machines/elasticity_meter.hpp"
#include "engine/sim/meters/machines/group_load_meter.hpp"
#include "engine/sim/meters/machines/host_lease_meter.hpp"
#include "engine/sim/meters/machines/host_meter.hpp"
#include "engine/sim/meters/machines/lease_meter.hpp"
#include "engine/sim/meters/machines/load_log.hpp"
#include "engine/sim/meters/machines/load_meter.hpp"
#include "engine/sim/meters/machines/power_meter.hpp"
#include "engine/sim/meters/machines/provision_meter.hpp"
#include "engine/sim/meters/machines/stream_meter.hpp"
#include "engine/sim/meters/machines/tenant_meter.hpp"
#include "engine/sim/meters/machines/use_spans.hpp"
#include "engine/sim/meters/machines/vm_use_meter.hpp"
#include "engine/sim/meters/record_meter.hpp"
#include "engine/sim/meters/requests/request_meter.hpp"
#include "engine/sim/meters/requests/service_census.hpp"
#include "engine/sim/meters/requests/service_meter.hpp"

#include <unordered_map>

namespace lotka {

/// Every meter of a run.
class Meters
    : public MeterSet<Census, DatacenterCensus, ServiceCensus, FirstStarts, ResponseMeter,
                      CloudletLog, ProvisionMeter, LeaseMeter, HostLeaseMeter, TrafficMeter,
                      FailureMeter, VmUseMeter, StreamMeter, LoadMeter, UseSpans, ColdStartMeter,
                      ConcurrencyMeter, ElasticityMeter, HostMeter, ContentionMeter, PowerMeter,
                      TenantMeter, WorkMeter, PlanMeter, LoadLog, GroupLoadMeter, FinishLog,
                      OpenAccount, RequestMeter, ServiceMeter, RecordMeter, TimeMeter, CostMeter> {
public:
    /// Gives the results an entry for each VM group and service, and for each datacenter if they
    /// are split so.
    explicit Meters(const MeterContext& context) : MeterSet(context) {
        const Scenario& scenario = context.state.scenario;
        for (const VmGroup& group : scenario.vms)
            context.results.groups.push_back({group.name});
        for (const Service& service : scenario.services) {
            context.results.services.push_back({service.name});
            if (context.recording.samples > 0 &&
                context.results.services.size() <= limits::sampled_services)
                context.results.service_histories.push_back({service.name});
        }
        if (scenario.splitsByDatacenter())
            for (const Datacenter& datacenter : scenario.datacenters)
                context.results.datacenters.push_back({datacenter.name});
    }

    /// The place of `reason` in `results.reasons`, to which it is added if it is new.
    std::uint32_t numberOf(const std::string& reason, Results& results) {
        const auto [known, is_new] =
            reason_numbers_.try_emplace(reason, static_cast<std::uint32_t>(results.reasons.size()));
        if (is_new)
            results.reasons.push_back(reason);
        return known->second;
    }

private:
    std::unordered_map<std::string, std::uint32_t> reason_numbers_;
};

} // namespace lotka
