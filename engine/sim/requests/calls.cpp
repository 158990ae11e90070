#include "engine/sim/requests/calls.hpp"

#include <fmt/format.h>

namespace lotka {

using Stage = Call::Stage;

Calls::Calls(RunContext& run, CallTree& tree, Brokers& brokers, Deliveries& deliveries,
             Executor& executor)
    : run_(run), state_(run.state), lifecycle_(run), tree_(tree), brokers_(brokers),
      deliveries_(deliveries), executor_(executor) {
    const CallGraph& graph = *state_.calls.graph;
    const auto addSender = [&](const CallGraph::Step& step) {
        senders_.push_back({RetryBudget(step.client), timeouts_.laneOf(step.client.timeout_s)});
    };
    for (std::uint32_t source = 0; source < state_.workload.sources.size(); ++source)
        addSender(graph.entryOf(source));
    for (const CallGraph::Work& work : graph.works()) {
        std::ranges::for_each(work.steps, addSender);
        latency_lanes_.push_back(delays_.laneOf(work.latency_s));
    }
}

void Calls::begin(CloudletId request) {
    ++state_.calls.requests;
    lifecycle_.move(request, CloudletState::Calling);
    const CallGraph::Step& step = state_.calls.graph->entryOf(state_.workload.source[request]);
    const CallGraph::Target& target = step.targets[0];
    makeTry(request, step, target, target.keyFrom(state_.keyOf(request), 0), 1);
}

[[gnu::noinline, gnu::flatten]] void Calls::makeTry(CloudletId caller, const CallGraph::Step& step,
                                                    const CallGraph::Target& target,
                                                    std::uint64_t key, std::uint32_t tries) {
    const Workload& workload = state_.workload;
    const CallGraph::Work& work = *target.work;
    const bool is_entry = workload.isRequest(caller);
    const CloudletId request = is_entry ? caller : state_.callOf(caller).request;
    const double pause_s = tries == 1 ? 0 : step.client.pauseBefore(tries - 1);
    const double arrival_s = state_.now + pause_s + work.latency_s;
    NewCloudlet born{.length_mi = work.lengthOf(key, workload.length_mi[request]),
                     .deadline_s = workload.dueOf(request) - arrival_s,
                     .source = workload.source[request],
                     .category = workload.category[request],
                     .kind = work.steps.empty() ? CloudletKind::Call : CloudletKind::Caller,
                     .service = work.service};
    if (is_entry && !state_.bears_plain_cloudlets) {
        born.pes = workload.pes[request];
        born.input_mb = workload.input_mb[request];
        born.output_mb = workload.output_mb[request];
        born.ram_mb = workload.ram_mb[request];
    }
    const CloudletId call =
        tree_.add({.key = key,
                   .step = &step,
                   .target = &target,
                   .origin_s = workload.arrival_s[request],
                   .request = request,
                   .caller = caller,
                   .tries = tries,
                   .from_datacenter =
                       is_entry ? no_datacenter : state_.vms[state_.callOf(caller).vm].datacenter,
                   .is_awaited = true},
                  born, arrival_s);
    if (pause_s > 0)
        return backOff(call, pause_s);
    send(call);
}

[[gnu::noinline]] void Calls::backOff(CloudletId call, double pause_s) {
    delay(call, Stage::BackingOff, delays_.laneOf(pause_s), pause_s);
}

void Calls::delay(CloudletId call, Stage stage, std::uint32_t lane, double delay_s) {
    state_.callOf(call).stage = stage;
    delays_.set(lane, {state_.now + delay_s, call, state_.workload.numberOf(call)});
}

void Calls::send(CloudletId call) {
    run_.heartbeat();
    const Call& sent = state_.callOf(call);
    Sender& sender = senders_[sent.step->number];
    if (sent.tries == 1)
        sender.budget.noteFirstTry(state_.now);
    if (const double timeout_s = sent.step->client.timeout_s; timeout_s < infinity)
        timeouts_.set(sender.timeout_lane,
                      {state_.now + timeout_s, call, state_.workload.numberOf(call)});
    lifecycle_.note(change::Tried{call});
    if (const CallGraph::Work& work = sent.work(); work.latency_s > 0)
        delay(call, Stage::Sent, latency_lanes_[work.number], work.latency_s);
    else
        arrive(call);
}

void Calls::arrive(CloudletId call) {
    state_.callOf(call).stage = Stage::Served;
    state_.born.add(state_.workload, call);
    if (!state_.services.empty())
        state_.services[state_.workload.service[call]].born.add(state_.workload, call);
    brokers_.of(call).arrive(call);
}

[[gnu::noinline, gnu::flatten]] bool Calls::proceed(double until_s) {
    CallState& calls = state_.calls;
    for (bool has_acted = false;; has_acted = true) {
        if (!calls.ended.empty()) {
            // NOLINTNEXTLINE(modernize-loop-convert): an answer may end its caller, which joins.
            for (std::size_t i = 0; i < calls.ended.size(); ++i)
                answer(calls.ended[i]);
            calls.ended.clear();
        } else if (!calls.worked.empty()) {
            for (const CloudletId call : calls.worked)
                if (state_.stateOf(call) == CloudletState::Calling) // It may be lost or cancelled.
                    callNext(call);
            calls.worked.clear();
        } else if (tidy(); delays_.nextTime() <= until_s) {
            endDelay(delays_.take());
        } else {
            return has_acted;
        }
    }
}

[[gnu::noinline, gnu::flatten]] void Calls::endDelay(CloudletId call) {
    const Call& delayed = state_.callOf(call);
    if (delayed.stage == Stage::Answering)
        return hear(call);
    // The instant may differ by rounding from the time that was foreseen.
    const bool is_sent = delayed.stage == Stage::Sent;
    state_.workload.arrival_s.change(call, state_.now + (is_sent ? 0 : delayed.work().latency_s));
    if (is_sent)
        arrive(call);
    else
        send(call);
}

void Calls::tidy() {
    const auto isCurrent = [&](const Timers::Timer& timer) {
        return state_.workload.numberOf(timer.call) == timer.number;
    };
    delays_.skipUnless([&](const Timers::Timer& timer) {
        return isCurrent(timer) && state_.callOf(timer.call).stage != Stage::Over;
    });
    timeouts_.skipUnless([&](const Timers::Timer& timer) {
        return isCurrent(timer) && state_.callOf(timer.call).is_awaited;
    });
}

void Calls::callNext(CloudletId caller) {
    Call& call = state_.callOf(caller);
    const std::span<const CallGraph::Step> steps = call.work().steps;
    while (call.next_step < steps.size() && call.next_repeat == 0 &&
           !steps[call.next_step].isMadeBy(call.key))
        ++call.next_step;
    if (call.next_step == steps.size()) {
        Vm& vm = state_.vms[call.vm];
        executor_.freePlace(vm);
        if (!state_.answers_travel)
            return lifecycle_.complete(caller, vm.datacenter, 0, 0);
        lifecycle_.move(caller, CloudletState::Returning);
        return deliveries_.trips().answer(caller);
    }
    const CallGraph::Step& step = steps[call.next_step];
    const std::uint64_t key = call.key;
    const std::uint32_t repeat = call.next_repeat++;
    if (call.next_repeat == step.times) {
        call.next_repeat = 0;
        ++call.next_step;
    }
    call.answers_awaited = static_cast<std::uint32_t>(step.targets.size());
    for (const CallGraph::Target& target : step.targets)
        makeTry(caller, step, target, target.keyFrom(key, repeat), 1);
}

void Calls::answer(CloudletId call) {
    const Call& ended = state_.callOf(call);
    if (const CallGraph::Work& work = ended.work(); work.latency_s > 0 && ended.is_awaited)
        delay(call, Stage::Answering, latency_lanes_[work.number], work.latency_s);
    else
        hear(call);
}

void Calls::hear(CloudletId call) {
    Call& heard = state_.callOf(call);
    const bool was_awaited = std::exchange(heard.is_awaited, false);
    const CloudletState end = state_.stateOf(call);
    const CloudletId caller = heard.caller;
    const double work_mi =
        heard.callees_mi + state_.workload.length_mi[call] * state_.workload.pes[call];
    if (end != CloudletState::Completed) {
        if (was_awaited)
            retryOrFail(call, end == CloudletState::Rejected ? Failure::Rejection : Failure::Other);
    } else if (!was_awaited) {
        lifecycle_.note(change::Wasted{call, work_mi, true});
    } else if (heard.isEntry()) {
        state_.calls.served_mi += work_mi;
        lifecycle_.note(change::Answered{call});
        lifecycle_.completeBy(heard);
        endRequest(caller);
    } else {
        Call& waiting = state_.callOf(caller);
        waiting.callees_mi += work_mi;
        if (--waiting.answers_awaited == 0) {
            lifecycle_.note(change::Answered{call});
            waiting.executed_s += heard.executed_s;
            waiting.out_s += heard.out_s + heard.back_s;
            callNext(caller);
        }
    }
    tree_.close(call);
}

[[gnu::noinline]] void Calls::timeOut(double until_s) {
    for (; hasTimeouts(until_s); tidy()) {
        const CloudletId call = timeouts_.take();
        lifecycle_.note(change::TimedOut{call});
        state_.callOf(call).is_awaited = false;
        retryOrFail(call, Failure::Timeout);
    }
}

[[gnu::noinline]] void Calls::retryOrFail(CloudletId call, Failure failure) {
    const Call failed = state_.callOf(call);
    const Client& client = failed.step->client;
    const bool may_retry = failed.tries <= client.retries;
    const bool retries = may_retry && senders_[failed.step->number].budget.spend(state_.now);
    if (failure == Failure::Timeout && client.cancels)
        cancel(call);
    if (retries)
        return makeTry(failed.caller, *failed.step, *failed.target, failed.key, failed.tries + 1);
    const std::uint32_t reason = reasonOf(failed, failure, may_retry);
    if (failed.isEntry()) {
        const bool was_turned_away = failure == Failure::Rejection && failed.tries == 1;
        lifecycle_.end(failed.caller, was_turned_away ? Status::Rejected : Status::Unfinished,
                       reason);
        return endRequest(failed.caller);
    }
    abandonCallees(failed.caller);
    executor_.freePlace(state_.vms[state_.callOf(failed.caller).vm]);
    lifecycle_.end(failed.caller, Status::Unfinished, reason);
}

/// The first failure names its place, and the callers above it pass that on.
std::uint32_t Calls::reasonOf(const Call& call, Failure failure, bool is_budget_spent) {
    const bool is_passed_on = failure == Failure::Other && call.hasWorked();
    if (is_passed_on && !is_budget_spent)
        return call.reason;
    const auto [known, is_new] =
        reasons_.try_emplace({call.target->number, failure == Failure::Timeout ? 0 : call.reason,
                              failure, is_budget_spent});
    if (!is_new)
        return known->second;
    const std::span<const Operation> operations = state_.scenario.operations;
    const std::string subject =
        operations.empty() ? "it" : "a call to " + inQuotes(operations[call.work().number].name);
    std::string text = run_.results.reasons[call.reason];
    if (failure == Failure::Timeout)
        text =
            fmt::format("{} timed out after {} s", subject, exactText(call.step->client.timeout_s));
    else if (!is_passed_on && !operations.empty())
        text = subject + (failure == Failure::Rejection ? " was rejected: " : " failed: ") + text;
    if (constexpr std::string_view spent = "; the retry budget was spent";
        is_budget_spent && !text.ends_with(spent))
        text += spent;
    return known->second = lifecycle_.numberOf(text);
}

void Calls::endRequest(CloudletId request) {
    if (request < state_.workload.drawn)
        return;
    if (const std::uint32_t user = state_.callOf(request).user; user != no_user)
        answered_users_.push_back(user);
    tree_.close(request);
}

void Calls::abandonCallees(CloudletId caller) {
    tree_.forEachCallee(caller, [&](CloudletId callee) {
        Call& call = state_.callOf(callee);
        if (std::exchange(call.is_awaited, false) &&
            (call.step->client.cancels || call.stage == Stage::BackingOff))
            cancel(callee);
    });
}

[[gnu::noinline]] void Calls::cancel(CloudletId call) {
    tree_.forEachCallee(call, [&](CloudletId callee) { cancel(callee); });
    Call& cancelled = state_.callOf(call);
    cancelled.is_awaited = false;
    const CloudletState state = state_.stateOf(call);
    if (state == CloudletState::Expected) {
        lifecycle_.drop(call);
        return tree_.close(call);
    }
    if (state >= CloudletState::Returning)
        return;
    cancelled.is_cancelled = true;
    const std::string reason = "it was cancelled";
    if (state == CloudletState::Calling) {
        executor_.freePlace(state_.vms[cancelled.vm]);
        return lifecycle_.end(call, Status::Unfinished, lifecycle_.numberOf(reason));
    }
    brokers_.of(call).withdraw(call);
    deliveries_.abandon(call, Status::Unfinished, reason);
}

void Calls::cancelRequest(CloudletId request, const std::string& reason) {
    const Workload& workload = state_.workload;
    for (auto call = static_cast<CloudletId>(workload.drawn); call < workload.size(); ++call)
        if (workload.isCall(call) && state_.callOf(call).caller == request &&
            state_.callOf(call).is_awaited)
            cancel(call);
    lifecycle_.end(request, Status::Unfinished, lifecycle_.numberOf(reason));
    endRequest(request);
}

std::vector<CloudletId> Calls::interruptCallers(Vm& vm) {
    std::vector<CloudletId> callers;
    for (auto call = static_cast<CloudletId>(state_.workload.drawn); vm.callers > 0; ++call) {
        if (state_.stateOf(call) != CloudletState::Calling || state_.callOf(call).vm != vm.id)
            continue;
        abandonCallees(call);
        Call& lost = state_.callOf(call);
        lifecycle_.note(change::Wasted{call, std::exchange(lost.callees_mi, 0), false});
        lost.vm = no_vm;
        lost.out_s = 0;
        state_.first_start_s[call] = absent; // So the attempt counts as a wait, as a try would.
        lost.next_step = lost.next_repeat = 0;
        deliveries_.unassignCaller(call);
        lifecycle_.stop(call, vm, 0, {.is_loss = true});
        executor_.freePlace(vm);
        callers.push_back(call);
    }
    return callers;
}

} // namespace lotka
