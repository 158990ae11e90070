#include "engine/policies/planners/search.hpp"
#include "engine/policies/script/lua_hooks.hpp"

#include <fmt/format.h>

namespace lotka::script {

void LuaHooks::addSearchFunctions() {
    Sandbox& sandbox = script_.sandbox();
    sandbox.protect([&](lua_State* lua) {
        sandbox.pushFunction([this](lua_State* state) { return evaluate(state); });
        setGlobal(lua, "evaluate");
        sandbox.pushFunction([this](lua_State* state) {
            push(state, static_cast<std::int64_t>(search_ ? search_->left() : 0));
            return 1;
        });
        setGlobal(lua, "budget");
        sandbox.pushFunction([this](lua_State* state) { return heftPlan(state); });
        setGlobal(lua, "heft_plan");
    });
}

void LuaHooks::plan(policies::Search& search) {
    const policies::Evaluator& evaluator = search.evaluator();
    search_ = &search;
    batch_.emplace(evaluator);
    script_.call(Hook::Plan, &evaluator.cloud(), no_cloudlet, [&](lua_State* lua) {
        pushBatch(lua);
        pushList(lua, evaluator.machines(),
                 [&](const auto& machine) { script_.pushVm(lua, machine.vm); });
        script_.pushCloud(lua);
        call(lua, 3, 2);
        search.settleOn(readSchedule(lua, lua_gettop(lua) - 1));
    });
    search_ = nullptr;
    batch_.reset();
}

void LuaHooks::pushBatch(lua_State* lua) const {
    pushList(lua, std::views::iota(std::size_t{0}, batch_->size()), [&](std::size_t position) {
        script_.pushCloudlet(lua, batch_->cloudletAt(position));
        pushList(lua, batch_->parentsAt(position),
                 [&](const Link& link) { push(lua, batch_->positionOf(link.task) + 1); });
        lua_setfield(lua, -2, "parents");
        pushList(lua, batch_->parentsAt(position),
                 [&](const Link& link) { push(lua, link.bytes); });
        lua_setfield(lua, -2, "parent_bytes");
    });
}

int LuaHooks::evaluate(lua_State* lua) {
    if (!search_ || search_->isOver())
        raise(lua, "the budget of evaluations is spent; stop when budget() is 0");
    lua_settop(lua, 2);
    push(lua, search_->score(readSchedule(lua, 1)));
    const Objectives& objectives = search_->latest();
    for (const double value :
         {objectives.makespan_s, objectives.energy_kwh, objectives.load_stddev_s})
        push(lua, value);
    if (search_->mindsCost())
        push(lua, objectives.cost);
    else
        lua_pushnil(lua);
    push(lua, search_->violationOf(objectives));
    script_.sandbox().renewAllowance();
    return 6;
}

int LuaHooks::heftPlan(lua_State* lua) {
    if (!search_)
        raise(lua, "there is no batch to plan now; call heft_plan in plan");
    const policies::Schedule& plan = search_->heftPlan();
    pushList(lua, std::views::iota(std::size_t{0}, batch_->size()),
             [&](std::size_t position) { script_.pushVm(lua, batch_->vmAt(plan, position)); });
    pushList(lua, plan.order, [&](std::uint32_t task) { push(lua, batch_->positionOf(task) + 1); });
    return 2;
}

/// A list with each cloudlet's VM at `index`, and after it an optional order of their positions.
policies::Schedule LuaHooks::readSchedule(lua_State* lua, int index) const {
    if (!lua_istable(lua, index))
        raise(lua, "the plan is " + describeValue(lua, index) +
                       "; give a list with one of vms for each cloudlet");
    policies::Schedule schedule = batch_->blank();
    for (std::size_t position = 0; position < batch_->size(); ++position) {
        lua_rawgeti(lua, index, static_cast<lua_Integer>(position) + 1);
        if (!batch_->assign(schedule, position, script_.vmAt(lua, -1)))
            raise(lua,
                  fmt::format(
                      "the plan gives cloudlet {} {}; give one of vms that has enough PEs",
                      search_->evaluator().cloud().workload().idOf(batch_->cloudletAt(position)),
                      describeValue(lua, -1)));
        lua_pop(lua, 1);
    }
    lua_Integer read = 0;
    const auto nextPosition = [&] {
        const bool is_number = lua_rawgeti(lua, index + 1, ++read) == LUA_TNUMBER;
        const lua_Integer position = is_number ? lua_tointeger(lua, -1) : 0;
        lua_pop(lua, 1);
        return static_cast<std::size_t>(position) - 1;
    };
    if (!lua_isnil(lua, index + 1) &&
        !(lua_istable(lua, index + 1) && batch_->order(schedule, nextPosition)))
        raise(lua, policies::BatchList::order_fault);
    return schedule;
}

} // namespace lotka::script
