#include "app/python/python_hooks.hpp"

#include "app/python/answers.hpp"
#include "engine/core/cancel.hpp"

#include <fmt/format.h>

namespace lotka::python {
namespace {

thread_local const Call* paused_call = nullptr;

/// Not inlined, as a paused run may go on in another thread, whose variable has another address.
[[gnu::noinline]] void pauseFor(const Call& call, const PolicyContext& context) {
    paused_call = &call;
    context.pause();
}

/// The policy's method for `hook`; null if it has none that can be called.
py::object methodOf(py::handle policy, Hook hook) {
    py::object method = py::getattr(policy, nameOf(hook), py::none());
    return PyCallable_Check(method.ptr()) != 0 ? method : py::object();
}

std::set<Hook> hooksOfObject(py::handle policy) {
    std::set<Hook> hooks;
    for (auto hook = Hook::Schedule; hook <= Hook::Finished;
         hook = static_cast<Hook>(static_cast<int>(hook) + 1))
        if (methodOf(policy, hook))
            hooks.insert(hook);
    return hooks;
}

/// The first line of a function, if it is written in Python.
Place placeOfFunction(py::handle function) {
    const py::object code = py::getattr(function, "__code__", py::none());
    if (code.is_none())
        return {};
    return {nodeOf(code.attr("co_filename")).value, code.attr("co_firstlineno").cast<int>(), 1};
}

/// "in schedule, at t = 3 s, for cloudlet 7".
std::string situationOf(const Call& call) {
    const Question& asked = call.question;
    return lotka::situationOf(asked.hook, call.stage.context().now, asked.cloud, asked.cloudlet);
}

void noteWhere(const py::error_already_set& error, const PolicyContext& context,
               const std::string& situation) {
    fromPackage("errors", "add_note")(
        error.value(), textOf(fmt::format("Raised by the policy {} in replication {}, {}.",
                                          inQuotes(context.settings.text("name")),
                                          context.replication, situation)));
}

/// Makes the user's object, with the stage's settings.
py::object instanceOn(Stage& stage, py::handle given) {
    const Stage::Turn turn(stage);
    try {
        return given.attr("instance")(plainOf(stage.context().settings));
    } catch (const py::error_already_set& error) {
        noteWhere(error, stage.context(), "as it was made");
        throw;
    }
}

class PythonHooks : public Hooks {
public:
    /// If `remarks` is null, it keeps remarks of its own.
    PythonHooks(const PolicyContext& context, Remarks* remarks, bool has_second_hook,
                std::shared_ptr<Task> task)
        : context_(context), own_remarks_(context), task_(std::move(task)),
          stage_(std::make_shared<Stage>(context, remarks ? *remarks : own_remarks_)),
          has_second_hook_(has_second_hook) {}

    // NOLINTNEXTLINE(bugprone-exception-escape): taking the GIL throws only if Python is broken.
    ~PythonHooks() override {
        const py::gil_scoped_acquire gil;
        stage_->retire();
        stage_.reset();
        main_hook_ = finished_ = {};
    }

    /// Makes the user's object, and looks up its hooks.
    void instantiate(const SharedObject& given, const std::string& role) {
        inPython([&] {
            const py::object policy = instanceOn(*stage_, *given);
            const Hook hook = hooksOfRole(role)[has_second_hook_ ? 1 : 0];
            main_hook_ = methodOf(policy, hook);
            if (!main_hook_)
                throw InputError({}, fmt::format("{} has {} with its defaults, and not with these "
                                                 "settings; give it the same hooks always",
                                                 inQuotes(context_.settings.text("name")),
                                                 nameOf(hook)));
            finished_ = methodOf(policy, Hook::Finished);
        });
    }

    bool hasSecondHook() override { return has_second_hook_; }
    bool hasFinished() override { return finished_.ptr() != nullptr; }

    VmId schedule(const Cloud& cloud, CloudletId cloudlet, std::span<const VmId> vms) override {
        return ask({.hook = Hook::Schedule, .cloud = &cloud, .cloudlet = cloudlet, .vms = vms},
                   chosenVm);
    }

    void plan(policies::Search& search) override {
        Planning planning(search);
        std::vector<VmId> vms;
        for (const policies::Evaluator::Machine& machine : search.evaluator().machines())
            vms.push_back(machine.vm);
        if (const auto schedule = ask({.hook = Hook::Plan,
                                       .cloud = &search.evaluator().cloud(),
                                       .vms = vms,
                                       .planning = &planning},
                                      planFrom))
            search.settleOn(*schedule);
    }

    Scaling scale(const fields::OfScaling& view) override {
        return ask({.hook = Hook::Scale, .cloud = &view.cloud, .scaling = &view}, scalingFrom);
    }

    Rest keepAlive(const Cloud& cloud, VmId vm, double idle_s) override {
        return ask({.hook = Hook::KeepAlive, .cloud = &cloud, .vms = {&vm, 1}, .idle_s = idle_s},
                   chosenRest);
    }

    std::optional<std::string> admit(const Cloud& cloud, CloudletId cloudlet) override {
        return ask({.hook = Hook::Admit, .cloud = &cloud, .cloudlet = cloudlet}, refusalFrom);
    }

    std::size_t route(std::span<const Cloud> datacenters, std::span<const std::size_t> able,
                      CloudletId cloudlet) override {
        return ask({.hook = Hook::Route,
                    .cloud = datacenters.data(),
                    .cloudlet = cloudlet,
                    .datacenters = datacenters,
                    .able = able},
                   chosenDatacenter);
    }

    std::uint32_t place(std::span<const Host> hosts, std::span<const std::uint32_t> fitting,
                        const VmRequest& vm) override {
        return ask({.hook = Hook::Place, .hosts = hosts, .fitting = fitting, .requests = {&vm, 1}},
                   chosenHost);
    }

    Consolidation consolidate(const Cloud& cloud, const LoadHistory& history,
                              policies::HostPlan& plan) override {
        std::vector<std::vector<VmId>> residents;
        for (std::uint32_t host = 0; host < plan.hosts(); ++host)
            residents.push_back(plan.vmsOn(host));
        return ask({.hook = Hook::Consolidate,
                    .cloud = &cloud,
                    .hosts = cloud.hosts(),
                    .history = &history,
                    .host_plan = &plan,
                    .residents = residents},
                   consolidationFrom);
    }

    std::optional<Resize> resize(const Cloud& cloud, const VmReading& reading) override {
        return ask({.hook = Hook::Resize,
                    .cloud = &cloud,
                    .vms = {&reading.vm, 1},
                    .used_mips = reading.used_mips},
                   resizeFrom);
    }

    HostScaling scaleHosts(const Cloud& cloud, std::span<const VmRequest> waiting) override {
        return ask({.hook = Hook::ScaleHosts,
                    .cloud = &cloud,
                    .hosts = cloud.hosts(),
                    .requests = waiting},
                   hostScalingFrom);
    }

    void finished(const Cloud& cloud, const Finish& finish) override {
        put({*stage_,
             {.hook = Hook::Finished,
              .cloud = &cloud,
              .cloudlet = finish.cloudlet,
              .finish = &finish},
             [](py::handle /*ignored*/) {},
             finished_});
    }

private:
    template <class Answer>
    Answer ask(const Question& question, Answer (*read)(Stage&, py::handle)) {
        Answer answer{};
        const auto accept = [&](py::handle given) { answer = read(*stage_, given); };
        put({*stage_, question, std::cref(accept), main_hook_});
        return answer;
    }

    void put(const Call& call) {
        if (context_.pause)
            pauseFor(call, context_);
        else
            inPython([&] { call.putToPolicy(); });
    }

    /// The engine would count an exception as one failed run, and go on. So the task keeps it,
    /// with its traceback, and the run ends as if it were stopped.
    template <class Work>
    void inPython(const Work& work) {
        const py::gil_scoped_acquire gil;
        try {
            work();
        } catch (const py::error_already_set&) {
            if (context_.pause)
                throw;
            task_->fail();
            throw Cancelled();
        }
    }

    const PolicyContext& context_;
    Remarks own_remarks_;
    std::shared_ptr<Task> task_;
    std::shared_ptr<Stage> stage_;
    py::object main_hook_, finished_;
    bool has_second_hook_;
};

} // namespace

void Call::putToPolicy() const {
    const Stage::Turn turn(stage);
    stage.open(question);
    const std::unique_ptr<Stage, void (*)(Stage*)> closer(&stage, [](Stage* of) { of->close(); });
    try {
        try {
            accept(hook(*argumentsOf(stage)));
        } catch (const py::error_already_set& error) {
            // A library's search runs until it is refused, and the best plan so far then counts.
            if (question.hook != Hook::Plan ||
                !error.matches(fromPackage("errors", "BudgetSpent"))) {
                noteWhere(error, stage.context(), situationOf(*this));
                throw;
            }
            accept(py::none());
        }
    } catch (const WrongAnswer& wrong) {
        throw InputError(placeOfFunction(hook),
                         fmt::format("{} ({})", wrong.what(), situationOf(*this)));
    }
}

const std::vector<Hook>& hooksOfRole(const std::string& role) {
    static const std::map<std::string, std::vector<Hook>> hooks{
        {"scheduler", {Hook::Schedule, Hook::Plan}},
        {"scaler", {Hook::Scale, Hook::KeepAlive}},
        {"admission", {Hook::Admit}},
        {"router", {Hook::Route}},
        {"placement", {Hook::Place}},
        {"consolidator", {Hook::Consolidate}},
        {"resizer", {Hook::Resize}},
        {"host_scaler", {Hook::ScaleHosts}}};
    return hooks.at(role);
}

const Call* takePausedCall() {
    return std::exchange(paused_call, nullptr);
}

std::set<Hook> hooksOfGiven(const std::string& name, py::handle policy) {
    if (const py::object type = policy.attr("known_class"); !type.is_none())
        return hooksOfObject(type);
    const PolicyChoice choice{
        Node::map({{"kind", Node::scalar("python")}, {"name", Node::scalar(name)}})};
    const Scenario scenario;
    Journal journal;
    const double start_s = 0;
    const PolicyContext context{.choice = choice,
                                .settings = choice.settings,
                                .scenario = scenario,
                                .journal = journal,
                                .now = start_s,
                                .replication = 0,
                                .is_rehearsal = true};
    Remarks remarks(context);
    return hooksOfObject(instanceOn(*std::make_shared<Stage>(context, remarks), policy));
}

std::string faultInHooks(const std::set<Hook>& hooks, const std::string& role) {
    std::vector<std::string> forms;
    int found = 0;
    for (const Hook hook : hooksOfRole(role)) {
        forms.push_back(fmt::format("{}(self, {})", nameOf(hook), joined(argumentNames(hook))));
        found += hooks.contains(hook) ? 1 : 0;
    }
    if (found == 1)
        return {};
    return fmt::format("cannot be a {}; give it {}{}", role, forms.size() > 1 ? "either " : "",
                       joined(forms, " or "));
}

std::unique_ptr<Hooks> hooksOfPolicy(const PolicyContext& context, Remarks& remarks,
                                     const SharedObject& policy, const std::string& role,
                                     bool has_second_hook, std::shared_ptr<Task> task) {
    auto hooks = std::make_unique<PythonHooks>(context, &remarks, has_second_hook, std::move(task));
    hooks->instantiate(policy, role);
    return hooks;
}

std::unique_ptr<Hooks> hooksOfStepper(const PolicyContext& context, bool has_second_hook) {
    return std::make_unique<PythonHooks>(context, nullptr, has_second_hook, nullptr);
}

} // namespace lotka::python
