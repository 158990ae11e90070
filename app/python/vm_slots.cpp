#include "app/python/bindings.hpp"
#include "app/python/stage.hpp"

#include <fmt/format.h>
#include <pybind11/stl.h>

namespace lotka::python {
namespace {

/// What SchedulingEnv sees and does: a fixed number of slots, each empty or with a ready VM. A
/// starting VM, or its replacement, has the slot of its place among the starting workers. VMs from
/// the pools fill the other slots in order of number, and then those that starting VMs have left.
/// So the slots follow from the state alone, and are the same in training as in a study.
class VmSlots {
public:
    explicit VmSlots(std::size_t count) : vms_(count) {}

    std::vector<std::string> names() const {
        std::vector<std::string> all{"length", "pes", "deadline"};
        for (std::size_t slot = 0; slot < vms_.size(); ++slot)
            for (const char* entry : {"ready", "cloudlets", "wait", "run", "finish"})
                all.push_back(fmt::format("vm{}.{}", slot, entry));
        return all;
    }

    /// Fills `out`, an array of float32 with an entry for each name.
    void observe(const DecisionView& decision, const py::buffer& out) {
        const Question& asked = arrange(decision);
        const Cloud& cloud = *asked.cloud;
        const Workload& workload = cloud.workload();
        const Arrived arrived = cloud.arrived();
        const double typical_mi = arrived.work_mi / static_cast<double>(arrived.cloudlets);
        const double typical_s = typical_mi / cloud.unit().mips;
        const int pes = workload.pes[asked.cloudlet];

        const Filler filler(out, 3 + 5 * vms_.size());
        float* entry = filler.entries();
        *entry++ = squashed(workload.length_mi[asked.cloudlet] * pes, typical_mi);
        *entry++ = static_cast<float>(pes) / static_cast<float>(cloud.widest());
        *entry++ = squashed(workload.dueOf(asked.cloudlet) - cloud.now(), typical_s);
        for (const Vm* vm : vms_) {
            const bool is_able = canTake(asked, vm);
            const double wait_s = is_able ? vm->freeAt(cloud.now()) - cloud.now() : infinity;
            const double run_s = is_able ? cloud.seconds(asked.cloudlet, vm->id) : infinity;
            *entry++ = is_able ? 1 : 0;
            *entry++ = is_able ? squashed(static_cast<double>(vm->cloudlets), 1) : 1;
            *entry++ = squashed(wait_s, typical_s);
            *entry++ = squashed(run_s, typical_s);
            *entry++ = squashed(wait_s + run_s, typical_s);
        }
    }

    std::vector<bool> masks(const DecisionView& decision) {
        const Question& asked = arrange(decision);
        std::vector<bool> are_able;
        for (const Vm* vm : vms_)
            are_able.push_back(canTake(asked, vm));
        return are_able;
    }

    /// The VM of the first slot from `slot` on, going round, that can take the cloudlet; and that
    /// slot. A better rule would do an agent's work for it.
    std::pair<py::object, std::size_t> choose(const DecisionView& decision, std::size_t slot) {
        const Question& asked = arrange(decision);
        while (!canTake(asked, vms_.at(slot)))
            slot = (slot + 1) % vms_.size();
        return {decision.stage->vm(vms_[slot]->id), slot};
    }

private:
    /// The memory of a writable array of float32, for as long as this lasts.
    class Filler {
    public:
        Filler(const py::buffer& array, std::size_t size) {
            if (PyObject_GetBuffer(array.ptr(), &buffer_, PyBUF_WRITABLE) != 0)
                throw py::error_already_set();
            if (std::cmp_not_equal(buffer_.len, size * sizeof(float))) {
                PyBuffer_Release(&buffer_);
                throw py::value_error("the array does not have the observation's size");
            }
        }
        Filler(const Filler&) = delete;
        Filler& operator=(const Filler&) = delete;
        ~Filler() { PyBuffer_Release(&buffer_); }

        float* entries() const { return static_cast<float*>(buffer_.buf); }

    private:
        Py_buffer buffer_{};
    };

    /// x / (x + scale), which takes any amount into [0, 1] and keeps their order.
    static float squashed(double amount, double scale) {
        return amount <= 0 ? 0 : static_cast<float>(1 / (1 + scale / amount));
    }

    static bool canTake(const Question& asked, const Vm* vm) {
        return vm && vm->hasPlace() && vm->pes >= asked.cloud->workload().pes[asked.cloudlet];
    }

    /// Puts the ready VMs in their slots.
    const Question& arrange(const DecisionView& decision) {
        const Question& asked = decision.question("decision");
        if (asked.hook != Hook::Schedule)
            throw py::value_error("only a decision of schedule has VMs in slots");
        const Scenario& scenario = asked.cloud->scenario();
        const std::size_t most =
            scenario.possibleWorkers(asked.cloud->service().value_or(no_service));
        if (most > vms_.size())
            throw InputError({scenario.file},
                             fmt::format("the agent knows {}, and this scenario can have {}; make "
                                         "its environment from a scenario with as many",
                                         counted(vms_.size(), "VM"), most));
        // Starting VMs are numbered by group, with tenants and other services' VMs among them.
        std::size_t starting = 0, others = 0;
        others_before_.clear();
        for (const VmGroup& group : scenario.vms) {
            others_before_.push_back(others);
            starting += group.count;
            others += group.service != asked.cloud->service().value_or(0) ? group.count : 0;
        }
        std::ranges::fill(vms_, nullptr);
        for (const VmId id : asked.cloud->ready())
            if (const Vm& vm = asked.cloud->vm(id); vm.original < starting)
                vms_[vm.original - others_before_[scenario.indexOf(*vm.group)]] = &vm;
        std::size_t slot = starting - others;
        for (const VmId id : asked.cloud->ready()) {
            if (const Vm& vm = asked.cloud->vm(id); vm.original >= starting) {
                while (vms_[slot % vms_.size()])
                    ++slot;
                vms_[slot % vms_.size()] = &vm;
            }
        }
        return asked;
    }

    std::vector<const Vm*> vms_;             ///< By slot. It holds for one call.
    std::vector<std::size_t> others_before_; ///< By group.
};

} // namespace

void bindVmSlots(py::module_& module) {
    py::class_<VmSlots>(module, "VmSlots")
        .def(py::init<std::size_t>())
        .def("names", &VmSlots::names)
        .def("observe", &VmSlots::observe)
        .def("masks", &VmSlots::masks)
        .def("choose", &VmSlots::choose);
}

} // namespace lotka::python
