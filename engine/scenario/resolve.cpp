#include "engine/scenario/resolve.hpp"

#include "engine/core/settings/validate.hpp"
#include "engine/policies/combinations.hpp"
#include "engine/scenario/python_policies.hpp"
#include "engine/scenario/schema.hpp"
#include "engine/scenario/sections.hpp"
#include "engine/sim/estimates/run_length.hpp"
#include "engine/workload/source.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

class Resolver {
public:
    Resolver(const Node& tree, const Origin& origin, Problems& problems)
        : origin_(origin), problems_(problems), reporter_(tree, origin.file.string(), problems),
          settings_(validated(tree, origin, problems)) {}

    Scenario resolve() && {
        readGeneral();
        readPolicies();
        if (isSound({"datacenters"}) && isSound({"vms"}) && settings_.has("vms"))
            readInfrastructure(settings_, scenario_, reporter_);
        if (!isSound({"datacenters"}) || !isSound({"vms"})) {
            scenario_.datacenters.clear();
            scenario_.vms.clear();
        }
        readStreams(settings_, origin_, scenario_, reporter_);
        if (!scenario_.vms.empty() && isSound({"services"}))
            readServices(settings_, scenario_, reporter_);
        if (settings_.has("functions") && !scenario_.vms.empty() && isSound({"functions"}) &&
            isSound({"services"}))
            addServiceOfFunctions(settings_, scenario_, reporter_);
        readPoliciesOfServices();
        const bool has_tenants = std::ranges::any_of(settings_["vms"].children, areTenants);
        if (isSound({"vms"}) && !has_tenants && !settings_.has("functions") &&
            settings_["workload"].children.empty() && isSound({"workload"}))
            reporter_.error({"workload"}, settings_.has("workload")
                                              ? "the list is empty; add at least one item"
                                              : "it is missing; give a list of at least one item");
        resolveTenants(scenario_, origin_, reporter_);
        for (std::size_t i = 0; i < settings_["workload"].children.size(); ++i)
            if (const Path path = Path{"workload"} + i; isSound(path))
                readSource(settings_.at(path), i, path);
        checkTotal();
        if (isSound({"network"}))
            scenario_.network = readNetwork(settings_["network"], reporter_);
        readSites(settings_, origin_, scenario_, reporter_);
        readFailures(settings_, scenario_, reporter_);
        alignClocks(settings_, scenario_, reporter_);
        warnOfMissingRates(scenario_, reporter_);
        if (!scenario_.vms.empty() && isSound({"workload"}) && isSound({"policies"}) &&
            isSound({"services"}) && isSound({"functions"})) {
            policies::findTraits(scenario_, origin_.stop);
            checkRequests(scenario_, reporter_);
            policies::checkPolicies(scenario_, origin_.schema->catalogue, reporter_);
            checkMigration(scenario_, reporter_);
            checkLeasedHosts(scenario_, reporter_);
            checkTicks();
            warnOfNoEffect(scenario_, reporter_);
        }
        if (scenario_.placement.make && isSound({"vms"}) && isSound({"services"}))
            attempt({"policies", "placement"},
                    [&] { checkPlacement(scenario_, reporter_, origin_.stop); });
        if (scenario_.functions && isSound({"functions"}))
            addFunctions(settings_, origin_, scenario_, reporter_);
        return std::move(scenario_);
    }

private:
    bool isSound(const Path& path) const {
        return std::ranges::none_of(problems_,
                                    [&](const Problem& problem) {
                                        return problem.severity == Severity::Error &&
                                               (startsWith(problem.path, path) ||
                                                startsWith(path, problem.path));
                                    }) &&
               problems_.size() < Reporter::most_kept;
    }

    template <class Step>
    void attempt(const Path& path, const Step& step) {
        try {
            step();
        } catch (const InputError& error) {
            reporter_.adopt(path, error.problems());
        }
    }

    void readGeneral() {
        const std::string& transfers = settings_.text("transfers");
        scenario_.name = settings_.text("name");
        scenario_.file = origin_.file.string();
        scenario_.seed = static_cast<std::uint64_t>(settings_.numberOr("seed", 1));
        scenario_.warmup_s = settings_.numberOr("warmup_s", 0);
        scenario_.duration_s = parseNumber(settings_.text("duration_s"));
        if (const Node& given = settings_["elasticity"];
            !given.isEmpty() && isSound({"elasticity"}))
            scenario_.elasticity = {given.number("window_s"), given.number("utilization")};
        scenario_.accounts = settings_.flag("accounts");
        scenario_.stages_in = settings_.flag("stage_in");
        scenario_.sample_s = parseNumber(settings_.text("sample_s"));
        scenario_.transfers = transfers == "none"                  ? Transfers::None
                              : transfers == "between-datacenters" ? Transfers::BetweenDatacenters
                                                                   : Transfers::BetweenVms;
    }

    void readPolicies() {
        for (const auto& [role, choice] : policy_roles)
            readPolicy({"policies", role}, scenario_.*choice);
    }

    void readPoliciesOfServices() {
        for (std::size_t i = 0; i < scenario_.services.size(); ++i) {
            Service& service = scenario_.services[i];
            service.policies = scenario_;
            for (const auto& [role, choice] : policy_roles) {
                if (const Path path = Path{"services"} + i + "policies" + role;
                    !settings_.at(path).isEmpty()) {
                    service.own_roles.insert(role);
                    readPolicy(path, service.policies.*choice = {});
                }
            }
        }
    }

    void readPolicy(const Path& path, PolicyChoice& policy) {
        if (!isSound(path))
            return;
        policy.settings = settings_.at(path);
        policy.make = origin_.schema->catalogue.find(path.back().c_str(), policy).make;
        if (policy.isPython())
            attempt(path + "name", [&] { bindPython(policy, path.back()); });
        if (policy.kind() != "script")
            return;
        policy.script_file = origin_.locate(policy.settings.text("file")).string();
        attempt(path + "file", [&] {
            policy.script_text = origin_.inputs->script(policy.script_file, origin_.stop)->text;
        });
    }

    /// If it throws, the policy is left without a maker, so that no later check makes it.
    void bindPython(PolicyChoice& policy, const std::string& role) const {
        const std::string& name = policy.settings.text("name");
        auto make = std::exchange(policy.make, nullptr);
        if (!origin_.python)
            throw needsPython(name);
        policy.make_hooks = origin_.python->hooksOf(name, role, settings_);
        policy.own_keys = keysOf(origin_.ownParameters(policy.settings));
        policy.make = std::move(make);
    }

    std::shared_ptr<const Trace> readFile(const Node& settings, const Path& path) {
        return settings.has("file") ? origin_.read(settings.text("file"), readOptionsOf(settings),
                                                   path + "file", reporter_)
                                    : nullptr;
    }

    void readSource(const Node& settings, std::size_t index, const Path& path) {
        Source source{nameOfItem(settings, "source", index), settings, readFile(settings, path),
                      readFile(settings["arrival"], path + "arrival"),
                      readFile(settings["runtimes"], path + "runtimes")};
        if (isSound(path) && isSound({"services"}) && !scenario_.vms.empty())
            readRequests(settings_, path, origin_, scenario_, source, reporter_);
        if (!isSound(path) || (source.isClosedLoop() && !source.users))
            return;
        endEndlessArrivals(source, scenario_.duration_s);
        checkSource(source, path, reporter_);
        if (!std::ranges::all_of(scenario_.vms, &VmGroup::isTenant))
            checkWidths(source,
                        scenario_.widestPossible(
                            source.operation ? scenario_.operations[*source.operation].service
                                             : no_service),
                        path, reporter_);
        const std::size_t vms = scenario_.possibleVms();
        const Trace* matrix = source.runtimes ? source.runtimes.get() : source.trace.get();
        if (const std::size_t columns = matrix ? matrix->matrix_vms : 0; columns > 0 && vms > 0) {
            const bool elastic = scenario_.scaler.kind() != "none" ||
                                 std::ranges::any_of(scenario_.vms, [](const VmGroup& group) {
                                     return group.pool > 0;
                                 });
            if (elastic)
                reporter_.error(path + "file", "a run-time matrix has no times for VMs that are "
                                               "added later; remove the scaler and the pools");
            else if (columns != vms)
                reporter_.error(
                    path + "file",
                    fmt::format(
                        "the matrix has times for {}, and the scenario has {}; make them equal",
                        counted(columns, "VM"), vms));
        }
        if (isSound(path))
            scenario_.workload.push_back(std::move(source));
    }

    void checkTotal() {
        double cloudlets = 0;
        for (const Source& source : scenario_.workload)
            cloudlets += expectedCloudlets(source);
        if (cloudlets > limits::cloudlets)
            reporter_.error({"workload"}, "together the sources are past the limit of " +
                                              counted(limits::cloudlets, "cloudlet") +
                                              "; shorten or scale them");
    }

    /// A run finds this too, but only after drawing its cloudlets, which for many takes seconds.
    void checkTicks() {
        const double lasts_s = sureEnd(scenario_);
        for (std::size_t i = 0; i < scenario_.vms.size(); ++i)
            if (const std::string refusal = tooManyDraws(scenario_.vms[i], lasts_s);
                !refusal.empty())
                reporter_.error(Path{"vms"} + i + "load" + "interval_s", refusal);
        forEachPolicy(scenario_, [&](const Path& path, const PolicyChoice& choice) {
            if (const double interval_s = choice.settings.numberOr("interval_s", infinity);
                lasts_s / interval_s > limits::ticks)
                reporter_.error(path + "interval_s", tooManyTicks(interval_s, lasts_s));
        });
    }

    const Origin& origin_;
    Problems& problems_;
    Reporter reporter_;
    Node settings_;
    Scenario scenario_;
};

} // namespace

void requireKnownVersion(const Node& tree, const std::string& file) {
    if (tree.numberOr("version", 1) > format_version)
        throw InputError({{{file, tree["version"].line, tree["version"].column},
                           fmt::format("this scenario is in format version {}, and this Lotka "
                                       "reads up to version {}; open it with a newer Lotka",
                                       tree.text("version"), format_version),
                           {"version"}}});
}

Node validated(const Node& tree, const Origin& origin, Problems& problems) {
    Reporter reporter(tree, origin.file.string(), problems);
    Node inherited;
    for (std::size_t i = 0; i < tree["services"].children.size(); ++i) {
        for (const Node& own : tree["services"].children[i]["policies"].children) {
            if (const Path path = Path{"services"} + i + "policies" + own.key;
                adjustsPolicy(tree, path)) {
                if (inherited.isEmpty())
                    inherited = tree;
                inherited.set(path, policyAt(tree, path, *origin.schema));
            }
        }
    }
    Node settings = validate(
        origin.schema->scenario, inherited.isEmpty() ? tree : inherited,
        [&](const Node& policy) { return origin.ownParameters(policy); }, reporter);
    // The count of a stream is a cap, and so has no default.
    for (std::size_t i = 0; i < settings["vms"].children.size(); ++i)
        if (const Node& given = tree["vms"].children[i]; isStream(given) && !given.has("count"))
            settings.set(Path{"vms"} + i + "count", {});
    return settings;
}

Scenario resolve(const Node& tree, const Origin& origin, Problems& problems) {
    return Resolver(tree, origin, problems).resolve();
}

} // namespace lotka
