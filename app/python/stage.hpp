#pragma once

#include "engine/policies/consolidators/host_plan.hpp"
#include "engine/policies/hooks/batch_list.hpp"
#include "engine/policies/hooks/remarks.hpp"
#include "engine/policies/planners/continuous/plan_landscape.hpp"

#include <pybind11/pybind11.h>

namespace lotka::python {
namespace py = pybind11;

/// A search of one batch, in the two forms that a `plan` can work in.
struct Planning {
    explicit Planning(policies::Search& of) : search(of), list(of.evaluator()), landscape(of) {}

    policies::Search& search;
    policies::BatchList list;
    policies::PlanLandscape landscape;
};

/// One call of a hook. Only the members that its hook has are set.
struct Question {
    Hook hook;
    const Cloud* cloud = nullptr; ///< In `route` it is some datacenter's, and in `place` null.
    CloudletId cloudlet = no_cloudlet;
    std::span<const VmId> vms;
    Planning* planning = nullptr;
    const fields::OfScaling* scaling = nullptr;
    std::span<const Cloud> datacenters;
    std::span<const std::size_t> able;
    std::span<const Host> hosts;
    std::span<const std::uint32_t> fitting;
    std::span<const VmRequest> requests; ///< That of `place`, or those that wait.
    const LoadHistory* history = nullptr;
    policies::HostPlan* host_plan = nullptr;
    std::span<const std::vector<VmId>> residents; ///< By host, before any `reserve`.
    const Finish* finish = nullptr;
    double idle_s = absent, used_mips = absent;
};

/// An object was read after the moment that it stood for.
class Stale : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Where one policy of one run meets Python. The objects that Python is given may outlive the run,
/// so they reach it only through here, and only while a question is open. All use is under the GIL.
class Stage : public std::enable_shared_from_this<Stage> {
public:
    Stage(const PolicyContext& context, Remarks& remarks)
        : context_(&context), remarks_(&remarks) {}

    /// The stage whose policy is running on this thread. Throws Stale if there is none, naming the
    /// function that is `wanted`.
    static Stage& current(const char* wanted);
    /// Makes a stage the current one while it lasts.
    class Turn {
    public:
        explicit Turn(Stage& stage);
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;
        ~Turn();

    private:
        Stage* earlier_;
    };

    void open(const Question& question) {
        question_ = &question;
        ++serial_;
    }
    void close() { question_ = nullptr; }
    /// Call as the run ends. It drops the objects that it keeps, which in turn keep it.
    void retire();

    /// Null between two questions.
    const Question* question() const { return question_; }
    /// Counts the questions, from 1.
    std::uint64_t serial() const { return serial_; }
    // These are for use during a question or a turn.
    const PolicyContext& context() const { return *context_; }
    Remarks& remarks() const { return *remarks_; }

    // Each of these is always the same object, so a policy may keep notes under it.
    py::object vm(VmId id);
    py::object cloud();
    py::object rng();

private:
    const PolicyContext* context_;
    Remarks* remarks_;
    const Question* question_ = nullptr;
    std::uint64_t serial_ = 0;
    std::vector<py::object> vms_;
    py::object cloud_, rng_;
};

/// What Python holds of a subject. Without a `serial` it can be read in any question of its stage.
struct View {
    std::shared_ptr<Stage> stage;
    std::uint64_t serial = 0;
    std::uint32_t number = 0;

    bool isLive() const { return stage->question() && (serial == 0 || serial == stage->serial()); }
    /// Throws Stale unless it is live. `noun` names it in the message.
    const Question& question(const char* noun) const;
};

struct CloudletView : View {};
struct VmView : View {};
struct CloudView : View {};
struct GroupView : View {};
struct DatacenterView : View {};
struct HostView : View {};
struct RequestView : View {
    std::size_t position = 0; ///< In `Question::requests`.
};
struct SearchView : View {};
struct DecisionView : View {};

/// A view that lasts for the open question alone.
template <class Kind>
py::object viewNow(Stage& stage, std::uint32_t number) {
    return py::cast(Kind{{stage.shared_from_this(), stage.serial(), number}});
}

/// The same for a subject that has no number. It takes the question's serial as one, so that views
/// from different questions are unequal.
template <class Kind>
py::object viewNow(Stage& stage) {
    return viewNow<Kind>(stage, stage.serial());
}

/// The view that `object` is, or null.
template <class Kind>
const Kind* asView(py::handle object) {
    py::detail::make_caster<Kind> caster;
    return !object.is_none() && caster.load(object, false) ? static_cast<Kind*>(caster) : nullptr;
}

/// A list with `make(item)` for each of `items`.
template <class Items, class Make>
py::list listOf(const Items& items, const Make& make) {
    py::list list(std::ranges::size(items));
    for (py::ssize_t position = 0; const auto& item : items)
        PyList_SET_ITEM(list.ptr(), position++, py::object(make(item)).release().ptr());
    return list;
}

const std::vector<std::string>& argumentNames(Hook hook);
/// An argument of the open question's hook, by its position.
py::object argumentOf(Stage& stage, std::size_t position);
py::tuple argumentsOf(Stage& stage);

} // namespace lotka::python
