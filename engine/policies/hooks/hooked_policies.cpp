// The policies `script` and `python` of every role. They put the simulator's questions to Hooks,
// and so behave alike in both languages.
#include "engine/policies/consolidators/host_plan.hpp"
#include "engine/policies/planners/search.hpp"
#include "engine/policies/scalers/signal.hpp"
#include "engine/policies/script/script.hpp"

namespace lotka::policies {
namespace {

template <class Role>
class Hooked : public Role {
public:
    Hooked(const PolicyContext& context, std::unique_ptr<Hooks> hooks)
        requires std::is_base_of_v<PeriodicPolicy, Role> || std::is_base_of_v<Planner, Role>
        : Role(context), hooks_(std::move(hooks)) {}
    Hooked(const PolicyContext& /*context*/, std::unique_ptr<Hooks> hooks)
        : hooks_(std::move(hooks)) {}

    bool watchesFinishes() const override { return hooks_->hasFinished(); }
    void finished(const Cloud& cloud, const Finish& finish) override {
        hooks_->finished(cloud, finish);
    }

protected:
    std::unique_ptr<Hooks> hooks_;
};

class HookedAdmission : public Hooked<Admission> {
public:
    using Hooked::Hooked;

    Verdict judge(const Cloud& cloud, CloudletId cloudlet) override {
        refusal_ = hooks_->admit(cloud, cloudlet);
        return refusal_ ? Verdict::Reject : Verdict::Admit;
    }
    std::string rejection() const override { return *refusal_; }

private:
    std::optional<std::string> refusal_;
};

class HookedRouter : public Hooked<Router> {
public:
    using Hooked::Hooked;

    std::size_t route(std::span<const Cloud> datacenters, std::span<const std::size_t> able,
                      CloudletId cloudlet) override {
        return hooks_->route(datacenters, able, cloudlet);
    }
};

class HookedScheduler : public Hooked<ArrivalScheduler> {
public:
    using Hooked::Hooked;

    VmId schedule(const Cloud& cloud, CloudletId cloudlet, std::span<const VmId> vms) override {
        return hooks_->schedule(cloud, cloudlet, vms);
    }
};

class HookedPlanner : public Hooked<SearchPlanner> {
public:
    using Hooked::Hooked;

private:
    void explore(Search& search) override {
        search.limitToBatch();
        hooks_->plan(search);
    }
};

class HookedScaler : public Hooked<Scaler> {
public:
    HookedScaler(const PolicyContext& context, std::unique_ptr<Hooks> hooks)
        : Hooked(context, std::move(hooks)), journal_(context.journal) {
        allowed = ScalingLimits(hooks_->limitsAmong(context.settings));
    }

    std::optional<Scaling> scale(const Cloud& cloud) override {
        const double utilization = utilization_.read(cloud);
        const auto known = [](double value) { return std::isnan(value) ? 0 : value; };
        const double arrived_mi = cloud.arrived().work_mi;
        fields::OfScaling view{cloud,
                               allowed,
                               known(utilization),
                               known(occupancy_.read(cloud)),
                               known(backlog_.read(cloud)),
                               known(response_.read(cloud)),
                               (arrived_mi - std::exchange(arrived_mi_, arrived_mi)) /
                                   (interval_s * cloud.unit().capacityMips()),
                               cloud.groupSizes()};
        journal_.signal(cloud.now(), utilization);
        if (cloud.ready().empty() && !(allowed.may_empty && cloud.fleetSize() == 0))
            return std::nullopt;
        Scaling scaling = hooks_->scale(view);
        scaling.signal = utilization;
        return scaling;
    }

private:
    Journal& journal_;
    Signal utilization_{"utilization", interval_s, 1};
    Signal occupancy_{"occupancy", interval_s, 1};
    Signal backlog_{"backlog", interval_s, 1};
    Signal response_{"response", interval_s, 1};
    double arrived_mi_ = 0;
};

class HookedKeepAlive : public Hooked<OnDemandScaler> {
public:
    HookedKeepAlive(const PolicyContext& context, std::unique_ptr<Hooks> hooks)
        : Hooked(context, std::move(hooks)) {
        allowed = ScalingLimits(hooks_->limitsAmong(context.settings));
    }

    void called(const Cloud& /*cloud*/, double idle_s) override { idle_s_ = idle_s; }

    Rest rest(const Cloud& cloud, const Vm& vm, double /*clock*/) override {
        Rest rest = hooks_->keepAlive(cloud, vm.id, idle_s_);
        rest.keep_s = rest.keep_s < limits::magnitude ? rest.keep_s : infinity;
        return rest;
    }

private:
    double idle_s_ = absent;
};

class HookedPlacement : public Hooked<Placement> {
public:
    HookedPlacement(const PolicyContext& context, std::unique_ptr<Hooks> hooks)
        : Hooked(context, std::move(hooks)),
          stands_in_(context.is_rehearsal && context.choice.isPython()) {}

    std::uint32_t place(std::span<const Host> hosts, const VmRequest& vm) override {
        std::vector<std::uint32_t> fitting;
        for (std::uint32_t host = 0; host < hosts.size(); ++host)
            if (hosts[host].fits(vm))
                fitting.push_back(host);
        return fitting.empty() ? no_host
               : stands_in_    ? fitting[0]
                               : hooks_->place(hosts, fitting, vm);
    }

private:
    /// An agent that learns must meet only the questions of a run, so a check takes the first fit.
    bool stands_in_;
};

class HookedConsolidator : public Hooked<Consolidator> {
public:
    using Hooked::Hooked;

    Consolidation consolidate(const Cloud& cloud, const LoadHistory& history) override {
        plan_.reset(cloud);
        return hooks_->consolidate(cloud, history, plan_);
    }

private:
    HostPlan plan_;
};

class HookedResizer : public Hooked<Resizer> {
public:
    using Hooked::Hooked;

    std::optional<Resize> resize(const Cloud& cloud, const VmReading& reading) override {
        return hooks_->resize(cloud, reading);
    }
};

class HookedHostScaler : public Hooked<HostScaler> {
public:
    using Hooked::Hooked;

    HostScaling scaleHosts(const Cloud& cloud, std::span<const VmRequest> waiting) override {
        return hooks_->scaleHosts(cloud, waiting);
    }
};

std::unique_ptr<Hooks> hooksFor(const PolicyContext& context) {
    return context.choice.isPython() ? context.choice.make_hooks(context)
                                     : script::luaHooks(context);
}

template <class Role, class Made>
std::unique_ptr<Role> makeHooked(const PolicyContext& context) {
    return std::make_unique<Made>(context, hooksFor(context));
}

std::unique_ptr<Scheduler> makeHookedScheduler(const PolicyContext& context) {
    std::unique_ptr<Hooks> hooks = hooksFor(context);
    if (hooks->hasSecondHook())
        return std::make_unique<HookedPlanner>(context, std::move(hooks));
    return std::make_unique<HookedScheduler>(context, std::move(hooks));
}

std::unique_ptr<Scaler> makeHookedScaler(const PolicyContext& context) {
    std::unique_ptr<Hooks> hooks = hooksFor(context);
    if (hooks->hasSecondHook())
        return std::make_unique<HookedKeepAlive>(context, std::move(hooks));
    return std::make_unique<HookedScaler>(context, std::move(hooks));
}

// In a role's declaration, the help says what the hook does, and the parameters are those that
// both languages have.

Declared<Admission> hookedAdmission() {
    return {{.help = "admit(cloudlet, cloud) returns true, or false and a reason."},
            makeHooked<Admission, HookedAdmission>};
}

Declared<Router> hookedRouter() {
    return {
        {.help = "route(cloudlet, datacenters) returns one of the datacenters that can take it."},
        makeHooked<Router, HookedRouter>};
}

Declared<Scheduler> hookedScheduler() {
    return {{.help = "schedule(cloudlet, vms, cloud) returns one of vms, or plan(cloudlets, vms, "
                     "cloud) returns one for each cloudlet. The window, budget and weights apply "
                     "to plan.",
             .parameters = Search::parameters(10'000)},
            makeHookedScheduler};
}

Declared<Scaler> hookedScaler() {
    Parameters of_keep_alive = OnDemandScaler::parameters();
    for (Parameter& setting : of_keep_alive) {
        setting.fallback = {};
        setting.help = "With keep_alive. " + setting.help;
        setting = std::move(setting).rare();
    }
    return {{.help =
                 "scale(cloud) returns the number of VMs wanted, or one for each group, and a "
                 "reason. Or VMs start on demand, and keep_alive(vm, cloud, idle_s) returns how "
                 "long to keep one that is idle.",
             .parameters = Parameters{declare::interval(100)} + of_keep_alive},
            makeHookedScaler,
            checkPool};
}

Declared<Placement> hookedPlacement() {
    return {{.help = "place(vm, hosts) returns one of the hosts that fit."},
            makeHooked<Placement, HookedPlacement>};
}

Declared<Consolidator> hookedConsolidator() {
    return {{.help = "consolidate(hosts, cloud) returns a list of moves, and a reason.",
             .parameters = {consolidationInterval()}},
            makeHooked<Consolidator, HookedConsolidator>};
}

Declared<Resizer> hookedResizer() {
    return {
        {.help = "resize(vm, cloud) returns a VM's new pes, ram_mb or request_mips, or nothing.",
         .parameters = {declare::interval(60)}},
        makeHooked<Resizer, HookedResizer>};
}

Declared<HostScaler> hookedHostScaler() {
    return {
        {.help = "scale_hosts(hosts, waiting, cloud) returns the hosts to lease and to release.",
         .parameters = {declare::interval(10)}},
        makeHooked<HostScaler, HookedHostScaler>};
}

template <class Role>
Declared<Role> inLua(Declared<Role> policy) {
    const Parameter file =
        declare::file("file",
                      "The Lua file. The parameters that it declares are set beside this one.")
            .required();
    policy.kind = {"script", "Your own rule in Lua: " + policy.kind.help,
                   Parameters{file} + policy.kind.parameters};
    return policy;
}

template <class Role>
Declared<Role> inPython(Declared<Role> policy) {
    const Parameter name = declare::text("name", "Its key in the policies of lotka.run. The "
                                                 "parameters of its class are set beside this one.")
                               .required();
    policy.kind = {
        "python",
        "Your own rule in Python, which alone can run it; results replay what it decided. Its " +
            policy.kind.help,
        Parameters{name} + policy.kind.parameters, false};
    return policy;
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be put in parentheses.
#define IN_BOTH_LANGUAGES(Role)                                                                    \
    Declared<Role> script##Role() {                                                                \
        return inLua(hooked##Role());                                                              \
    }                                                                                              \
    Declared<Role> python##Role() {                                                                \
        return inPython(hooked##Role());                                                           \
    }
// NOLINTEND(bugprone-macro-parentheses)
IN_BOTH_LANGUAGES(Admission)
IN_BOTH_LANGUAGES(Router)
IN_BOTH_LANGUAGES(Scheduler)
IN_BOTH_LANGUAGES(Scaler)
IN_BOTH_LANGUAGES(Placement)
IN_BOTH_LANGUAGES(Consolidator)
IN_BOTH_LANGUAGES(Resizer)
IN_BOTH_LANGUAGES(HostScaler)
#undef IN_BOTH_LANGUAGES

} // namespace lotka::policies
