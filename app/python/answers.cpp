#include "app/python/answers.hpp"

#include <fmt/format.h>

namespace lotka::python {
namespace {

std::string describeObject(py::handle object) {
    const std::string text = py::str("{!a}").format(object).cast<std::string>();
    return text.size() <= 60 ? text : text.substr(0, 57) + "...";
}

/// The open question. Reading an answer can run Python, so it is looked up anew for each use.
const Question& askedOn(const Stage& stage) {
    if (!stage.question())
        throw Stale("the decision ended while its answer was being read");
    return *stage.question();
}

[[noreturn]] void refuseAnswer(Stage& stage, py::handle answer, const std::string& wanted) {
    const Hook hook = askedOn(stage).hook;
    throw WrongAnswer(
        fmt::format("{} returned {}; return {}", nameOf(hook), describeObject(answer), wanted));
}

/// The number of a live view of this stage, if `object` is one.
template <class Kind>
std::optional<std::uint32_t> numberOfView(const Stage& stage, py::handle object) {
    const Kind* view = asView<Kind>(object);
    return view && view->stage.get() == &stage && view->isLive() ? std::optional(view->number)
                                                                 : std::nullopt;
}

bool isTruth(py::handle object) {
    return PyBool_Check(object.ptr()) ||
           std::string_view(Py_TYPE(object.ptr())->tp_name).starts_with("numpy.bool");
}

/// `absent` unless `object` is a number, such as NumPy's or a tensor of one.
double realOf(py::handle object) {
    if (isTruth(object))
        return absent;
    const double value = PyFloat_AsDouble(object.ptr());
    if (!PyErr_Occurred())
        return value;
    if (!PyErr_ExceptionMatches(PyExc_Exception))
        throw py::error_already_set();
    PyErr_Clear();
    return absent;
}

/// `object` as the number of a VM, a host or the like; `no_vm` if it cannot be one.
std::uint32_t wholeOf(py::handle object) {
    const double value = realOf(object);
    return value >= 0 && value < no_vm && value == std::floor(value)
               ? static_cast<std::uint32_t>(value)
               : no_vm;
}

/// The items of a list, a tuple, an array or an iterator; nothing for any other value.
std::optional<py::tuple> itemsOf(py::handle object) {
    if (!py::isinstance<py::iterable>(object) || py::isinstance<py::str>(object) ||
        py::isinstance<py::dict>(object))
        return std::nullopt;
    return py::tuple(py::reinterpret_borrow<py::object>(object));
}

/// An answer may be a pair of the decision and its reason.
std::pair<py::object, std::string> withReason(py::handle answer, const char* otherwise) {
    if (py::isinstance<py::tuple>(answer))
        if (const auto pair = answer.cast<py::tuple>();
            pair.size() == 2 && py::isinstance<py::str>(pair[1]))
            return {pair[0], std::string(cutTo(pair[1].cast<std::string>(), Hooks::longest_text))};
    return {py::reinterpret_borrow<py::object>(answer), otherwise};
}

std::int64_t sizeOf(Stage& stage, py::handle answer, py::handle size) {
    const std::optional<std::int64_t> vms = sizeFrom(realOf(size));
    if (!vms)
        refuseAnswer(stage, answer,
                     "a number of VMs, such as cloud.vms, or a dict of them by group");
    return *vms;
}

/// A move is a pair, and names its VM and its host by their objects or their numbers.
std::optional<VmMove> moveFrom(const Stage& stage, py::handle move) {
    const std::optional<py::tuple> pair = itemsOf(move);
    if (!pair || pair->size() != 2)
        return std::nullopt;
    const py::object vm = (*pair)[0];
    const py::object host = (*pair)[1];
    const VmMove read{numberOfView<VmView>(stage, vm).value_or(wholeOf(vm)),
                      numberOfView<HostView>(stage, host).value_or(wholeOf(host))};
    return read.vm == no_vm || read.host == no_vm ? std::nullopt : std::optional(read);
}

} // namespace

VmId chosenVm(Stage& stage, py::handle answer) {
    const std::optional<VmId> vm = numberOfView<VmView>(stage, answer);
    if (!vm || !std::ranges::binary_search(askedOn(stage).vms, *vm))
        refuseAnswer(stage, answer, "one of vms");
    return *vm;
}

std::size_t chosenDatacenter(Stage& stage, py::handle answer) {
    const std::optional<std::uint32_t> datacenter = numberOfView<DatacenterView>(stage, answer);
    if (!datacenter)
        refuseAnswer(stage, answer, "one of this call's datacenters");
    return *datacenter;
}

std::uint32_t chosenHost(Stage& stage, py::handle answer) {
    const std::optional<std::uint32_t> host = numberOfView<HostView>(stage, answer);
    if (!host)
        refuseAnswer(stage, answer, "one of this call's hosts");
    return *host;
}

std::optional<std::string> refusalFrom(Stage& stage, py::handle answer) {
    auto [admits, reason] = withReason(answer, "refused by the policy");
    if (!isTruth(admits))
        refuseAnswer(stage, answer, "True, or False and perhaps a reason");
    return py::bool_(admits) ? std::nullopt : std::optional(std::move(reason));
}

Scaling scalingFrom(Stage& stage, py::handle answer) {
    auto [wanted, reason] = withReason(answer, "the policy asked for it");
    Scaling scaling{.vms = 0, .reason = std::move(reason)};
    if (!py::isinstance<py::dict>(wanted)) {
        scaling.vms = sizeOf(stage, answer, wanted);
        return scaling;
    }
    const std::vector<std::string> names = groupNames(*askedOn(stage).cloud);
    scaling.by_group.resize(names.size());
    for (const auto& [key, size] : wanted.attr("copy")().cast<py::dict>()) {
        const auto name = py::str(key).cast<std::string>();
        const auto found = std::ranges::find(names, name);
        if (found == names.end())
            throw WrongAnswer(
                fmt::format("scale returned a size for {}, which is no VM group's name; {}",
                            inQuotes(name), suggestion(name, names)));
        scaling.by_group[found - names.begin()] = sizeOf(stage, answer, size);
    }
    return scaling;
}

Rest chosenRest(Stage& stage, py::handle answer) {
    const bool is_pair = py::isinstance<py::tuple>(answer) && py::len(answer) == 2;
    const std::optional<Rest> rest =
        is_pair ? restFrom(realOf(answer[py::int_(0)]), realOf(answer[py::int_(1)]))
                : restFrom(realOf(answer), 0);
    if (!rest)
        refuseAnswer(
            stage, answer,
            "the seconds to keep the VM, or those and the seconds until it is to come back");
    return *rest;
}

Consolidation consolidationFrom(Stage& stage, py::handle answer) {
    constexpr const char* wanted = "a list such as [(vm, host)], or None";
    auto [moves, reason] = withReason(answer, "");
    Consolidation decided{.reason = std::move(reason)};
    const std::optional<py::tuple> items = moves.is_none() ? py::tuple() : itemsOf(moves);
    if (!items)
        refuseAnswer(stage, answer, wanted);
    for (const py::handle item : *items) {
        const std::optional<VmMove> move = moveFrom(stage, item);
        if (!move)
            refuseAnswer(stage, answer, wanted);
        decided.moves.push_back(*move);
    }
    return decided;
}

std::optional<Resize> resizeFrom(Stage& stage, py::handle answer) {
    auto [sizes, reason] = withReason(answer, "the policy asked for it");
    if (sizes.is_none())
        return std::nullopt;
    if (!py::isinstance<py::dict>(sizes))
        refuseAnswer(stage, answer, "a dict such as {'pes': 2}, or None");
    Resize wanted{.reason = std::move(reason)};
    for (const auto& [key, size] : sizes.attr("copy")().cast<py::dict>())
        if (const std::string fault = setSize(wanted, py::str(key), realOf(size)); !fault.empty())
            throw WrongAnswer(fault);
    return wanted;
}

HostScaling hostScalingFrom(Stage& stage, py::handle answer) {
    constexpr const char* wanted = "a dict such as {'lease': [host], 'release': []}, or None";
    auto [lists, reason] = withReason(answer, "");
    HostScaling decided{.reason = std::move(reason)};
    if (lists.is_none())
        return decided;
    if (!py::isinstance<py::dict>(lists))
        refuseAnswer(stage, answer, wanted);
    for (const auto& [key, list] : lists.attr("copy")().cast<py::dict>()) {
        const std::string name = py::str(key);
        const std::optional<py::tuple> items = itemsOf(list);
        if (!items || (name != "lease" && name != "release"))
            refuseAnswer(stage, answer, wanted);
        std::vector<std::uint32_t>& hosts = name == "lease" ? decided.leases : decided.releases;
        for (const py::handle item : *items)
            if (hosts.emplace_back(numberOfView<HostView>(stage, item).value_or(wholeOf(item))) ==
                no_host)
                refuseAnswer(stage, answer, wanted);
        std::ranges::sort(hosts);
    }
    return decided;
}

policies::Schedule scheduleFrom(Stage& stage, py::handle plan, py::handle order) {
    // Python has run to its end before the search is looked up.
    const std::optional<py::tuple> items = itemsOf(plan);
    const bool is_position = items && !items->empty() && !asView<VmView>((*items)[0]);
    std::vector<double> numbers;
    for (const py::handle item : items.value_or(py::tuple()))
        numbers.push_back(is_position ? realOf(item)
                                      : numberOfView<VmView>(stage, item).value_or(no_vm));
    std::vector<std::size_t> positions;
    for (const py::handle item : itemsOf(order).value_or(py::tuple()))
        positions.push_back(wholeOf(item));

    Planning* const planning = askedOn(stage).planning;
    if (!planning)
        throw Stale("the decision ended while its plan was being read");
    const policies::BatchList& list = planning->list;
    if (numbers.size() != list.size())
        throw WrongAnswer(
            fmt::format("the plan is {}; give one of vms, or a number, for each of the {}",
                        items ? "for " + counted(numbers.size(), "cloudlet") : describeObject(plan),
                        counted(list.size(), "cloudlet")));
    policies::Schedule schedule = list.blank();
    policies::Position position(is_position ? list.size() : 0);
    for (std::size_t at = 0; at < list.size(); ++at) {
        if (is_position && std::isfinite(numbers[at]))
            position[list.taskAt(at)] = numbers[at];
        else if (is_position || !list.assign(schedule, at, static_cast<VmId>(numbers[at])))
            throw WrongAnswer(fmt::format(
                "the plan has {} at position {}; give {}", describeObject((*items)[at]), at,
                is_position ? "a finite number for each cloudlet, or one of vms for each"
                            : "one of vms that has enough PEs"));
    }
    if (is_position) {
        planning->landscape.confine(position);
        schedule = planning->landscape.decode(position);
    }
    auto next = positions.begin();
    if (!order.is_none() &&
        (positions.size() != list.size() || !list.order(schedule, [&] { return *next++; })))
        throw WrongAnswer(policies::BatchList::order_fault);
    return schedule;
}

std::optional<policies::Schedule> planFrom(Stage& stage, py::handle answer) {
    if (answer.is_none()) {
        const Planning& planning = *askedOn(stage).planning;
        if (planning.search.spent() == 0)
            refuseAnswer(stage, answer, "a plan, or evaluate some so that there is a best one");
        return std::nullopt;
    }
    if (py::isinstance<py::tuple>(answer))
        if (const auto pair = answer.cast<py::tuple>();
            pair.size() == 2 && py::isinstance<py::iterable>(pair[0]))
            return scheduleFrom(stage, pair[0], pair[1]);
    return scheduleFrom(stage, answer, py::none());
}

} // namespace lotka::python
