#include "app/python/bindings.hpp"
#include "app/python/python_hooks.hpp"
#include "app/python/request.hpp"
#include "engine/io/results/run_tables.hpp"
#include "engine/io/scenario_file.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/scenario/schema.hpp"
#include "engine/sim/meters/machines/billing.hpp"

#include <fmt/format.h>
#include <pybind11/stl.h>

namespace lotka::python {
namespace {

/// One variant of a scenario, without its sweep, in which one role is left to whoever steps it.
class Case {
public:
    /// `control` is a role, "planner" for a scheduler that plans, or "keep_alive" for a scaler that
    /// has that hook. With `service`, it is that service's role alone. `settings` are for its
    /// policy.
    Case(py::handle given, const std::optional<std::string>& variant, const std::string& control,
         const std::optional<std::string>& service, py::handle settings)
        : request_(given, control == "planner" || control == "keep_alive"),
          role_(control == "planner"      ? "scheduler"
                : control == "keep_alive" ? "scaler"
                                          : control),
          is_per_cloudlet_(control == "scheduler" || control == "admission" ||
                           control == "router") {
        request_.task()->run([&, of_policy = nodeOf(settings)] {
            Problems problems;
            Node tree = treeOfVariant(variant, problems);
            Path path{"policies", role_};
            if (service) {
                service_ = serviceNamed(tree, *service);
                path = Path{"services"} + std::size_t{service_} + "policies" + role_;
            }
            tree.set(path, stepperAt(tree, path, control, of_policy));
            study_ = checkStudy(std::move(tree), request_.origin(), {}, {}, std::move(problems));
        });
    }

    const Scenario& scenario() const { return study_.cases[0]; }
    const std::string& variant() const { return variant_; }
    /// The one whose role is stepped, or `no_service`.
    std::uint32_t service() const { return service_; }
    bool isPerCloudlet() const { return is_per_cloudlet_; }
    py::list warnings() const { return listOfProblems(study_.warnings); }
    /// Those of the stepper's policy, with their defaults.
    py::object settings() const {
        const auto* role =
            std::ranges::find(policy_roles, role_, [](const auto& of) { return of.first; });
        return plainOf((scenario().policiesOf(service_).*role->second).settings);
    }

private:
    Node treeOfVariant(const std::optional<std::string>& variant, Problems& problems) {
        const Origin& origin = request_.origin();
        const Node tree = request_.tree(problems);
        requireKnownVersion(tree, origin.file.string());
        Design design = designOf(tree, origin.file.string(), problems);
        design.axes.clear();
        variant_ = variant.value_or(design.variants[0]);
        const auto found = std::ranges::find(design.variants, variant_);
        if (found == design.variants.end())
            throw InputError({origin.file.string()},
                             fmt::format("there is no variant {}; {}", inQuotes(variant_),
                                         suggestion(variant_, design.variants)));
        Node of_variant =
            treeOfCase(tree, design, found - design.variants.begin(), origin, problems);
        of_variant.set({"manifest"}, {});
        return of_variant;
    }

    std::uint32_t serviceNamed(const Node& tree, const std::string& name) const {
        const Place file{request_.origin().file.string()};
        if (!isServiceRole(role_))
            throw InputError(file, "the " + role_ +
                                       " is set for all services together; leave service out");
        std::vector<std::string> names;
        for (const Node& service : tree["services"].children)
            names.push_back(service.text("name"));
        const auto found = std::ranges::find(names, name);
        if (found == names.end())
            throw InputError(file, names.empty()
                                       ? "there are no services; leave service out"
                                       : fmt::format("there is no service {}; {}", inQuotes(name),
                                                     suggestion(name, names)));
        return static_cast<std::uint32_t>(found - names.begin());
    }

    /// The stepper takes over the interval of the policy that it replaces, and those of its stated
    /// settings that it has too: a scaler's limits, or a search's window, budget and weights.
    Node stepperAt(Node tree, const Path& path, const std::string& control,
                   const Node& settings) const {
        tree.set({"policies", role_}, policyAt(tree, path, builtInSchema()));
        Problems ignored; // Those that still matter are found again.
        const Node replaced = validated(tree, request_.origin(), ignored)["policies"][role_];
        const Parameter& role = *findParameter(builtInSchema().policies().fields, role_);
        Node policy =
            Node::map({{"kind", Node::scalar("python")}, {"name", Node::scalar(stepper_name)}});
        for (const Parameter& shared : role.findKind("python")->parameters)
            if (shared.key != "name" && control != "scheduler" &&
                (shared.key == "interval_s" || tree["policies"][role_].has(shared.key)))
                policy.set({shared.key}, replaced[shared.key]);
        for (const Node& setting : settings.children)
            policy.set({setting.key}, setting);
        return policy;
    }

    Request request_;
    std::string role_, variant_;
    std::uint32_t service_ = no_service;
    bool is_per_cloudlet_;
    Study study_;
};

/// One replication of a Case, which halts at each question to the stepper.
class SteppedRun {
public:
    SteppedRun(std::shared_ptr<const Case> of, std::size_t replication, std::size_t samples,
               bool cloudlets)
        : case_(std::move(of)), replication_(replication) {
        // A long stretch without a question halts now and then, so that Ctrl+C is seen.
        const auto observer = [this](const Results& /*so_far*/, double /*done*/) {
            if (++reports_ % 64 == 0)
                simulation_->pause();
        };
        simulation_.emplace(
            case_->scenario(),
            RunOptions{replication, {samples, cloudlets ? SIZE_MAX : 0}, {}, observer});
        const Busy busy(*this);
        advance();
    }
    SteppedRun(const SteppedRun&) = delete;
    SteppedRun& operator=(const SteppedRun&) = delete;
    ~SteppedRun() { drop(); }

    /// None once the run has ended.
    py::object decision() const {
        requireUsable();
        return call_ ? viewNow<DecisionView>(call_->stage) : py::none();
    }

    /// A wrong answer raises, and leaves the run at its decision.
    py::object step(py::handle answer) {
        requireUsable();
        if (!call_)
            raise("StaleError", "the run has ended, so it takes no more answers; start another");
        {
            const Busy busy(*this);
            call_->accept(answer);
            std::exchange(call_, nullptr)->stage.close();
            advance();
        }
        return decision();
    }

    bool isMidway() const { return call_ != nullptr; }
    double now() const { return live().now(); }
    Accrued accrued() {
        requireUsable();
        return simulation_->accrued();
    }
    py::dict metrics() const { return dictOf(live().measure().metrics); }

    py::bytes table(const std::string& file) const {
        StudyResults results{.design = {.variants = {case_->variant()}},
                             .runs = {{0, replication_, live().measure()}}};
        std::string text;
        if (const auto found = std::ranges::find(runTables(), file, &RunTable::file);
            found != runTables().end())
            writeTable(*found, results, 1, [&](std::string_view part) { text += part; });
        return text;
    }

    void close() {
        if (is_busy_)
            requireUsable();
        drop();
    }

private:
    /// While one lasts, neither a policy of the run nor another thread can use the run.
    struct Busy {
        explicit Busy(SteppedRun& of) : run(of) { run.is_busy_ = true; }
        Busy(const Busy&) = delete;
        Busy& operator=(const Busy&) = delete;
        ~Busy() { run.is_busy_ = false; }

        SteppedRun& run;
    };

    void requireUsable() const {
        if (is_busy_)
            raise("StaleError", "the run is in the middle of a step; use it from one thread, and "
                                "not from its own policies");
        if (!simulation_)
            raise("StaleError", "the run was closed, or an error ended it; start another");
    }

    const Simulation& live() const {
        requireUsable();
        return *simulation_;
    }

    /// Goes on to the stepper's next question, and puts any others to their policies on the way.
    void advance() {
        try {
            while (!hasEndedAfterHalt()) {
                const Call* call = takePausedCall();
                if (call && !call->hook) {
                    call_ = call;
                    return call->stage.open(call->question);
                }
                if (call)
                    call->putToPolicy();
                else if (PyErr_CheckSignals() != 0)
                    throw py::error_already_set();
            }
        } catch (...) {
            drop();
            throw;
        }
    }

    /// Advances to the next halt. A run that halts at each cloudlet keeps the GIL, as releasing it
    /// would take longer than the step.
    bool hasEndedAfterHalt() {
        std::optional<WithoutGil> others_may_run;
        if (!case_->isPerCloudlet())
            others_may_run.emplace();
        return simulation_->advance() == Simulation::Halt::Ended;
    }

    void drop() {
        if (call_)
            std::exchange(call_, nullptr)->stage.close();
        // Its policies' objects go with it, and their finalizers may look at this run.
        const bool was_busy = std::exchange(is_busy_, true);
        simulation_.reset();
        is_busy_ = was_busy;
    }

    std::shared_ptr<const Case> case_;
    std::size_t replication_;
    std::optional<Simulation> simulation_;
    const Call* call_ = nullptr; ///< It lies on the stack of the paused simulation.
    std::size_t reports_ = 0;
    bool is_busy_ = false;
};

bool hasDeadlines(const Scenario& scenario) {
    return std::ranges::any_of(scenario.workload, [](const Source& source) {
        return source.settings.has("deadline_s") ||
               (source.trace && !source.trace->deadline_s.empty());
    });
}

/// How many hosts there can be, and the most MIPS and the most finite RAM that one can reserve.
std::tuple<std::size_t, double, double> hostsOf(const Scenario& scenario) {
    std::size_t hosts = 0;
    double mips = 0, ram_mb = 0;
    for (const Datacenter& datacenter : scenario.datacenters) {
        for (const HostGroup& group : datacenter.hosts) {
            const Resources room = group.reservable();
            hosts += group.possible();
            mips = std::max(mips, room.mips);
            ram_mb = std::max(ram_mb, room.ram_mb < infinity ? room.ram_mb : 0);
        }
    }
    return {hosts, mips, ram_mb > 0 ? ram_mb : infinity};
}

} // namespace

void bindStepping(py::module_& module) {
    py::class_<Case, std::shared_ptr<Case>>(module, "Case")
        .def(py::init<py::handle, const std::optional<std::string>&, const std::string&,
                      const std::optional<std::string>&, py::handle>())
        .def_property_readonly("warnings", &Case::warnings)
        .def_property_readonly("settings", &Case::settings)
        .def_property_readonly("seed", [](const Case& of) { return of.scenario().seed; })
        .def_property_readonly("duration_s",
                               [](const Case& of) { return of.scenario().duration_s; })
        .def_property_readonly("hosts", [](const Case& of) { return hostsOf(of.scenario()); })
        .def_property_readonly("has_deadlines",
                               [](const Case& of) { return hasDeadlines(of.scenario()); })
        .def_property_readonly("services",
                               [](const Case& of) {
                                   std::vector<std::string> names;
                                   for (const Service& service : of.scenario().services)
                                       names.push_back(service.name);
                                   return names;
                               })
        .def_property_readonly(
            "most_vms", [](const Case& of) { return of.scenario().possibleWorkers(of.service()); })
        .def_property_readonly("vm_price_per_s",
                               [](const Case& of) -> std::optional<double> {
                                   const Scenario& scenario = of.scenario();
                                   if (!hasPrices(scenario))
                                       return std::nullopt;
                                   return scenario.lowestPricePerSecond(
                                       scenario.unitGroup(of.service()));
                               })
        .def("fingerprint",
             [](const Case& of, std::size_t replication) {
                 return fingerprintOf(of.scenario(), replication);
             })
        .def("draw_workload", [](const Case& of, std::size_t replication) {
            return drawWorkload(of.scenario(), replication).size();
        });
    py::class_<SteppedRun>(module, "SteppedRun")
        .def(py::init<std::shared_ptr<Case>, std::size_t, std::size_t, bool>())
        .def("decision", &SteppedRun::decision)
        .def("step", &SteppedRun::step)
        .def("is_midway", &SteppedRun::isMidway)
        .def("now", &SteppedRun::now)
        .def("accrued",
             [](SteppedRun& run) {
                 const Accrued sums = run.accrued();
                 return py::make_tuple(sums.in_system_s, sums.cost, sums.vm_seconds,
                                       std::llround(sums.late), std::llround(sums.completed),
                                       sums.active_host_s, std::llround(sums.vms_rejected));
             })
        .def("metrics", &SteppedRun::metrics)
        .def("table", &SteppedRun::table)
        .def("close", &SteppedRun::close);
}

} // namespace lotka::python
