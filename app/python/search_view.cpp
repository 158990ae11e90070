#include "app/python/answers.hpp"
#include "app/python/bindings.hpp"
#include "app/python/values.hpp"
#include "app/python/view_class.hpp"

namespace lotka::python {
namespace {

/// Spends an evaluation on a plan.
double scoreOf(const SearchView& view, py::handle plan, py::handle order) {
    view.question("search");
    const policies::Schedule schedule = scheduleFrom(*view.stage, plan, order);
    // Reading the plan ran Python, which may have ended the decision.
    policies::Search& search = view.question("search").planning->search;
    if (search.isOver())
        raise("BudgetSpent", "the budget of evaluations is spent; stop when search.budget is 0");
    return search.score(schedule);
}

} // namespace

void bindSearch(py::module_& module) {
    auto type = viewClass<SearchView>(
        module, "Search",
        "The evaluator and the budget of one batch.\n\nA plan is a VM for each cloudlet, or a "
        "position: a number for each, within `bounds`.");
    type.def_property_readonly(
        "budget",
        [](const SearchView& view) {
            return static_cast<std::int64_t>(view.question("search").planning->search.left());
        },
        "The evaluations that are left.");
    type.def_property_readonly(
        "bounds",
        [](const SearchView& view) {
            const Planning& planning = *view.question("search").planning;
            return listOf(planning.search.evaluator().levelOrder(), [&](std::uint32_t task) {
                const auto [low, high] = planning.landscape.box()[task];
                return py::make_tuple(low, high);
            });
        },
        "The least and the greatest number for each cloudlet. Its whole part picks among the VMs "
        "with enough PEs.");
    type.def(
        "score", scoreOf, py::arg("plan"), py::arg("order") = py::none(),
        "The plan's score, of which lower is better, for one evaluation. It raises BudgetSpent "
        "if none is left.");
    type.def(
        "evaluate",
        [](const SearchView& view, py::handle plan, py::handle order) {
            const double score = scoreOf(view, plan, order);
            const policies::Search& search = view.stage->question()->planning->search;
            const Objectives& of = search.latest();
            return fromPackage("policy", "Evaluation")(
                score, of.makespan_s, of.energy_kwh, of.load_stddev_s,
                search.mindsCost() ? of.cost : absent, search.violationOf(of));
        },
        py::arg("plan"), py::arg("order") = py::none(), "As `score`, with each objective too.");
    type.def(
        "heft_plan",
        [](const SearchView& view) {
            const Planning& planning = *view.question("search").planning;
            const policies::Schedule& plan = planning.search.heftPlan();
            const auto vmOf = [&](std::uint32_t task) {
                return view.stage->vm(planning.list.vmAt(plan, planning.list.positionOf(task)));
            };
            return py::make_tuple(listOf(planning.search.evaluator().levelOrder(), vmOf),
                                  listOf(plan.order, [&](std::uint32_t task) {
                                      return py::int_(planning.list.positionOf(task));
                                  }));
        },
        "HEFT's plan and its order, to start from. Only scoring it costs an evaluation.");
}

} // namespace lotka::python
