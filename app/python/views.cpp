#include "app/python/bindings.hpp"
#include "app/python/view_class.hpp"

#include <fmt/format.h>

namespace lotka::python {
namespace {

py::object toPython(const fields::Value& value) {
    return std::visit(
        [](const auto& plain) -> py::object {
            if constexpr (std::is_same_v<decltype(plain), const std::monostate&>)
                return py::none();
            else
                return py::cast(plain);
        },
        value);
}

/// Gives the class a property for each field of the subject that `subjectOf` finds for a view.
template <class Kind, class SubjectOf>
void addFields(py::class_<Kind>& type, SubjectOf subjectOf) {
    using Subject = std::remove_cvref_t<std::invoke_result_t<SubjectOf, const Kind&>>;
    for (const fields::Field<Subject>& field : fields::fieldsOf<Subject>())
        type.def_property_readonly(
            field.name.data(),
            [get = field.get, subjectOf](const Kind& view) {
                return toPython(get(subjectOf(view)));
            },
            field.help);
}

/// The open question, if it is of `hook`. `what` names the fields that only that hook has.
const Question& questionOf(const View& view, const char* noun, Hook hook, const char* what) {
    const Question& asked = view.question(noun);
    if (asked.hook != hook)
        throw py::attribute_error(fmt::format("{} known only in {}, and this is {}", what,
                                              nameOf(hook), nameOf(asked.hook)));
    return asked;
}

const Cloud& cloudOf(const View& view, const char* noun) {
    const Question& asked = view.question(noun);
    if (asked.hook == Hook::Place ||
        (asked.hook == Hook::Route && noun == std::string_view("cloud")))
        throw Stale(fmt::format("this {} is stale, as {} is not given it; copy the numbers that "
                                "you need while it is given to you",
                                noun, nameOf(asked.hook)));
    return *asked.cloud;
}

fields::OfCloudlet cloudletOf(const CloudletView& view) {
    return {cloudOf(view, "cloudlet"), view.number, seesData(view.stage->context())};
}

bool hasJustFinished(const CloudletView& view) {
    const Question& asked = view.question("cloudlet");
    return asked.finish && asked.cloudlet == view.number;
}

py::object runtimesOf(const CloudletView& view) {
    const Cloud& cloud = cloudOf(view, "cloudlet");
    const double* row = cloud.workload().runtime_s[view.number];
    if (!row)
        return py::none();
    py::dict seconds;
    for (const Vm& vm : cloud.allVms())
        if (!vm.isTenant())
            seconds[py::int_(vm.id)] = row[vm.original];
    return seconds;
}

template <class Make>
py::list ofParents(const CloudletView& view, const Make& make) {
    const Planning& planning =
        *questionOf(view, "cloudlet", Hook::Plan, "a cloudlet's parents are").planning;
    const policies::Evaluator& evaluator = planning.search.evaluator();
    // A batch is in order of number.
    const auto numberOf = [&](CloudletId id) { return evaluator.cloud().workload().numberOf(id); };
    const auto found =
        std::ranges::lower_bound(evaluator.batch(), numberOf(view.number), {}, numberOf);
    if (found == evaluator.batch().end() || *found != view.number)
        throw py::attribute_error(
            "parents are known only for the cloudlets that are being planned");
    return listOf(evaluator.parents(found - evaluator.batch().begin()),
                  [&](const Link& link) { return make(planning.list, link); });
}

void bindCloudlet(py::module_& module) {
    auto type = viewClass<CloudletView>(module, "Cloudlet", "A piece of work.");
    addFields(type, [](const CloudletView& view) {
        if (!hasJustFinished(view))
            throw py::attribute_error(
                "this field is known only in finished, of the cloudlet that it is given");
        const Question& asked = *view.stage->question();
        return fields::OfFinish{*asked.cloud, *asked.finish};
    });
    const py::object vm_of_finish = type.attr("vm").attr("fget");
    addFields(type, cloudletOf);
    type.def_property_readonly(
        "vm",
        [of_finish = vm_of_finish,
         of_table = py::object(type.attr("vm").attr("fget"))](py::handle self) {
            return (hasJustFinished(self.cast<const CloudletView&>()) ? of_finish : of_table)(self);
        },
        "The number of the VM that its table names, if any. In `finished`, that of the VM that it "
        "finished on.");
    type.def_property_readonly("runtime_s", runtimesOf,
                               "Its row of a run-time matrix by `vm.number`, if it has one.");
    type.def_property_readonly(
        "parents",
        [](const CloudletView& view) {
            return ofParents(view, [](const policies::BatchList& list, const Link& link) {
                return py::int_(list.positionOf(link.task));
            });
        },
        "In `plan`: the positions of its parents in the list, from 0.");
    type.def_property_readonly(
        "parent_bytes",
        [](const CloudletView& view) {
            return ofParents(view, [](const policies::BatchList& /*list*/, const Link& link) {
                return py::float_(link.bytes);
            });
        },
        "In `plan`: the data from each parent.");
}

fields::OfVm vmOf(const VmView& view) {
    const Cloud& cloud = cloudOf(view, "VM");
    return {cloud, cloud.vm(view.number)};
}

std::span<const double> readingsOf(const VmView& view) {
    const Question& asked = questionOf(view, "VM", Hook::Consolidate, "a VM's load is");
    if (!asked.host_plan->has(view.number))
        throw py::attribute_error("this VM is on no host, and so has no load");
    return asked.history->of(view.number);
}

void bindVm(py::module_& module) {
    auto type = viewClass<VmView>(module, "Vm", "A VM. It is always the same object.");
    addFields(type, vmOf);
    addFields(type, [](const VmView& view) { return fields::OfVmNow{vmOf(view)}; });
    addFields(type, [](const VmView& view) {
        const Question& asked = questionOf(view, "VM", Hook::Resize, "a VM's use is");
        if (asked.vms[0] != view.number)
            throw py::attribute_error("the use is known only of the VM that resize is given");
        return fields::OfReading{vmOf(view).vm, asked.used_mips};
    });
    type.def_property_readonly(
        "load_mips", [](const VmView& view) { return readingsOf(view).back(); },
        "In `consolidate`: what it asks of its host.");
    type.def_property_readonly(
        "history",
        [](const VmView& view) {
            return listOf(readingsOf(view), [](double mips) { return py::float_(mips); });
        },
        "In `consolidate`: up to 30 such readings, oldest first.");
    type.def_property_readonly(
        "moving", [](const VmView& view) { return vmOf(view).vm.isMoving(); },
        "True while it migrates.");
}

const fields::OfScaling& scalingOf(const View& view, const char* noun) {
    return *questionOf(view, noun, Hook::Scale, "a scaler's signals and groups are").scaling;
}

void bindCloud(py::module_& module) {
    auto group = viewClass<GroupView>(module, "Group", "A VM group, in `scale`.");
    addFields(group, [](const GroupView& view) {
        const fields::OfScaling& of = scalingOf(view, "group");
        return fields::OfGroup{of.cloud, *of.cloud.groups()[view.number],
                               of.group_sizes[view.number]};
    });

    auto type = viewClass<CloudView>(
        module, "Cloud",
        "The VMs and cloudlets of a policy: all, or those of one service or datacenter.");
    addFields(type, [](const CloudView& view) { return fields::OfCloud{cloudOf(view, "cloud")}; });
    addFields(type, [](const CloudView& view) -> const fields::OfScaling& {
        return scalingOf(view, "cloud");
    });
    type.def_property_readonly(
        "ready",
        [](const CloudView& view) {
            return listOf(cloudOf(view, "cloud").ready(),
                          [&](VmId id) { return view.stage->vm(id); });
        },
        "A list of the ready VMs.");
    type.def(
        "cloudlet",
        [](const CloudView& view, std::int64_t position) {
            if (position < 0 ||
                std::cmp_greater_equal(position, cloudOf(view, "cloud").workload().drawn))
                throw py::index_error(
                    "there is no such cloudlet; count from 0, up to workload_size");
            return CloudletView{{view.stage, 0, static_cast<CloudletId>(position)}};
        },
        py::arg("position"),
        "A cloudlet of the whole run, counted from 0 by arrival, to look ahead.");
    type.def_property_readonly(
        "groups",
        [](const CloudView& view) {
            py::dict groups;
            for (std::uint32_t i = 0; const VmGroup* each : scalingOf(view, "cloud").cloud.groups())
                groups[py::str(each->name)] = viewNow<GroupView>(*view.stage, i++);
            return groups;
        },
        "In `scale`: each VM group, by its name.");
    type.def_property_readonly(
        "search",
        [](const CloudView& view) {
            questionOf(view, "cloud", Hook::Plan, "the search is");
            return viewNow<SearchView>(*view.stage);
        },
        "In `plan`: the evaluator and the budget that the built-in searches have too.");
}

const std::vector<VmId>& residentsOf(const HostView& view) {
    return questionOf(view, "host", Hook::Consolidate, "a host's residents and load are")
        .residents[view.number];
}

bool fitsOn(const HostView& host, const VmView& vm, bool reserves) {
    policies::HostPlan& plan =
        *questionOf(host, "host", Hook::Consolidate, "what fits is").host_plan;
    if (vm.stage != host.stage || !plan.has(vm.number))
        throw py::value_error("fits and reserve take one of a host's residents");
    const bool fits = plan.canMove(vm.number) && plan.fits(vm.number, host.number);
    if (fits && reserves)
        plan.move(vm.number, host.number);
    return fits;
}

void bindHost(py::module_& module) {
    auto type = viewClass<HostView>(module, "Host", "A host, for one decision.");
    addFields(type, [](const HostView& view) {
        const Host& host = view.question("host").hosts[view.number];
        return fields::OfHost{view.stage->context().scenario, host, view.number};
    });
    type.def_property_readonly(
        "residents",
        [](const HostView& view) {
            return listOf(residentsOf(view), [&](VmId id) { return view.stage->vm(id); });
        },
        "In `consolidate`: its VMs, and those on their way to it, as the decision began.");
    type.def_property_readonly(
        "load_mips",
        [](const HostView& view) {
            double mips = 0;
            for (const VmId id : residentsOf(view))
                mips += view.stage->question()->history->latest(id);
            return mips;
        },
        "In `consolidate`: what they ask for.");
    type.def(
        "fits", [](const HostView& host, const VmView& vm) { return fitsOn(host, vm, false); },
        py::arg("vm"), "In `consolidate`: true if it can take that VM now.");
    type.def(
        "reserve", [](const HostView& host, const VmView& vm) { return fitsOn(host, vm, true); },
        py::arg("vm"), "In `consolidate`: the same, and the VM then counts against later `fits`.");
}

} // namespace

void bindViews(py::module_& module) {
    bindCloudlet(module);
    bindVm(module);
    bindCloud(module);
    bindHost(module);
    auto datacenter = viewClass<DatacenterView>(module, "Datacenter", "A datacenter, in `route`.");
    addFields(datacenter, [](const DatacenterView& view) {
        const Question& asked = view.question("datacenter");
        return fields::OfDatacenter{asked.datacenters[view.number], asked.cloudlet};
    });
    auto request = viewClass<RequestView>(
        module, "VmRequest",
        "The VM that `place` finds a host for, or one that waits in `scale_hosts`.");
    addFields(request, [](const RequestView& view) {
        return fields::OfRequest{view.question("VM").requests[view.position]};
    });
}

} // namespace lotka::python
