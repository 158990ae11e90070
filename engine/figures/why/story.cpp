#include "engine/figures/why/story.hpp"

#include "engine/figures/style.hpp"
#include "engine/figures/why/waterfall.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

/// What a cloudlet did in each TimePart, with {} for the time.
constexpr std::array deeds_of_parts{"was held for {}",
                                    "spent {} on the network",
                                    "waited {} for a VM",
                                    "waited {} behind other work",
                                    "worked for {}",
                                    "took {} more than it would at full speed",
                                    "lost {} to failed tries, lost attempts or checkpoints"};

std::string durationText(double seconds) {
    return valueText(metricNamed("response_mean_s"), seconds, {});
}

std::string deedText(std::size_t part, double seconds) {
    return fmt::format(fmt::runtime(deeds_of_parts.at(part)), durationText(seconds));
}

/// The parts that have a twentieth of the time or more, the largest first.
std::string deedsText(std::span<const double> seconds, bool has_completed) {
    const double all_s = std::accumulate(seconds.begin(), seconds.end(), 0.0);
    std::vector<std::size_t> parts;
    for (std::size_t part = 0; part < seconds.size(); ++part)
        if (seconds[part] > 0 && seconds[part] >= all_s / 20)
            parts.push_back(part);
    std::ranges::stable_sort(parts, std::greater(),
                             [&](std::size_t part) { return seconds[part]; });
    std::vector<std::string> texts;
    for (const std::size_t part : parts)
        texts.push_back(!has_completed && part == static_cast<std::size_t>(TimePart::Lost)
                            ? "ran for " + durationText(seconds[part]) + " without completing"
                            : deedText(part, seconds[part]));
    return enumerated(texts);
}

class Narrator {
public:
    Narrator(const LiveRun& run, std::size_t number)
        : scenario_(*run.scenario), results_(run.results), path_(criticalPathOf(results_, number)),
          record_(results_.cloudlets[path_.number]) {}

    Story tell() const {
        if (record_.status == Status::Expected)
            return {subject() + " had not arrived when the run ended."};
        Story story{opening(), waterfallOf(results_, path_)};
        for (const std::string& sentence :
             {deeds(), aboutTries(), aboutServices(), aboutVms(), aboutLength(), aboutOthers()})
            addSentence(story.text, sentence);
        story.waterfall.caption = story.text;
        return story;
    }

private:
    const TimeParts& ownTimes(const PathStep& step) const {
        return path_.ownTimesOf(results_, step);
    }
    /// In seconds, as the tables are, and in hours too if the figures are.
    std::string momentText(double time_s) const {
        const std::string in_seconds = roundedText(time_s) + " s";
        const std::string shown = timeText(time_s, results_.horizon_s);
        return shown == in_seconds || time_s < 360 ? in_seconds : in_seconds + " (" + shown + ")";
    }
    std::string idText(std::size_t number) const {
        return idOf(sourceOf(results_, number), number);
    }
    std::string subject() const {
        return (path_.is_request ? "Request "
                : path_.is_task  ? "Task "
                                 : "Cloudlet ") +
               idText(path_.number);
    }
    std::uint32_t serviceOf(const CloudletRecord& call) const {
        return scenario_.services.empty() ? no_service
                                          : scenario_.operations[call.operation].service;
    }

    std::string opening() const {
        const std::string took = durationText(path_.whole.sum());
        if (!path_.is_answered)
            return fmt::format("{} arrived at {}, and was {}{}: {}.", subject(),
                               momentText(path_.origin_s), nameOf(record_.status),
                               path_.whole.sum() > 0 ? " after " + took : "",
                               results_.reasons[record_.reason]);
        const std::string text = path_.is_task
                                     ? fmt::format("{} ended {} after its workflow arrived at {}",
                                                   subject(), took, momentText(path_.origin_s))
                                     : fmt::format("{} arrived at {} and took {}", subject(),
                                                   momentText(path_.origin_s), took);
        if (record_.due_s == infinity)
            return text + ".";
        const std::string deadline = durationText(record_.due_s - path_.origin_s);
        return record_.is_late
                   ? fmt::format("{}, which is {} past its deadline of {}.", text,
                                 durationText(record_.answered_s - record_.due_s), deadline)
                   : fmt::format("{}, within its deadline of {}.", text, deadline);
    }

    std::string deeds() const {
        const std::string text = deedsText(path_.whole.all, path_.is_answered);
        if (text.empty() || (path_.is_request && !path_.is_answered))
            return {};
        return (path_.is_task && path_.steps.size() > 1 ? "It and the tasks that it waited for "
                                                        : "It ") +
               text + ".";
    }

    std::string aboutTries() const {
        const auto retried = std::ranges::find_if(path_.steps, [&](const PathStep& step) {
            return step.is_critical && results_.cloudlets[step.number].tries > 1;
        });
        if (retried == path_.steps.end() || !path_.is_request)
            return {};
        const CloudletRecord& call = results_.cloudlets[retried->number];
        return fmt::format("{} was answered at try {}, as the tries before timed out or failed.",
                           results_.operations.empty()
                               ? "It"
                               : "A call to " + inQuotes(results_.operations[call.operation].name),
                           call.tries);
    }

    /// A sentence on the average late work, which the slowest cloudlet is seldom like.
    std::string aboutOthers() const {
        const Account* late = findAccount(results_.accounts, AccountOf::Late);
        return late && record_.is_late && !std::ranges::equal(late->parts, path_.whole.all)
                   ? "On average, the work that completed late in this run " +
                         deedsText(late->parts, true) + "."
                   : "";
    }

    /// The step with the most time in `parts`, of those that explain the response.
    const PathStep* stepWithMost(std::initializer_list<TimePart> parts) const {
        const PathStep* found = nullptr;
        double most_s = path_.whole.sum() / 20;
        for (const PathStep& step : path_.steps) {
            double seconds = 0;
            for (const TimePart part : parts)
                seconds += ownTimes(step)[part];
            if ((step.is_critical || !path_.is_answered) && seconds > most_s) {
                found = &step;
                most_s = seconds;
            }
        }
        return found;
    }

    std::string aboutServices() const {
        const PathStep* step =
            stepWithMost({TimePart::Held, TimePart::NoVm, TimePart::Queued, TimePart::Slowed});
        if (!step || !path_.is_request || (path_.steps.size() == 1 && path_.is_answered))
            return {};
        const TimeParts& own = ownTimes(*step);
        const TimePart worst =
            std::ranges::max({TimePart::Held, TimePart::NoVm, TimePart::Queued, TimePart::Slowed},
                             {}, [&](TimePart part) { return own[part]; });
        const CloudletRecord& call = results_.cloudlets[step->number];
        return fmt::format("The longest delay was that of {}, which {}.",
                           results_.operations.empty()
                               ? fmt::format("try {}", call.tries)
                               : "a call to " + inQuotes(results_.operations[call.operation].name),
                           deedText(static_cast<std::size_t>(worst), own[worst]));
    }

    /// Such as "step went from 40 to 45 VMs at 60 s". Empty if no decision in `times` added VMs
    /// for the waiter's service.
    std::string growthIn(Range times, const CloudletRecord& waiter) const {
        std::vector<const Decision*> steps;
        for (const Decision& made : results_.decisions)
            if (made.time_s >= times.from && made.time_s <= times.to &&
                made.vms_after > made.vms_before && made.service == serviceOf(waiter))
                steps.push_back(&made);
        if (steps.empty())
            return {};
        return fmt::format("{} went from {} to {}{}", steps[0]->policy,
                           roundedText(steps[0]->vms_before),
                           counted(static_cast<std::size_t>(steps.back()->vms_after), "VM"),
                           times.from == times.to ? ""
                           : steps.size() == 1    ? " at " + momentText(steps[0]->time_s)
                                               : fmt::format(" in {} steps from {}", steps.size(),
                                                             momentText(steps[0]->time_s)));
    }

    /// How a sentence refers to a step.
    std::string nameOfStep(const PathStep& step) const {
        const CloudletRecord& record = results_.cloudlets[step.number];
        return path_.steps.size() == 1 ? "it"
               : path_.is_task         ? "task " + idText(step.number)
               : results_.operations.empty()
                   ? fmt::format("try {}", record.tries)
                   : "the call to " + inQuotes(results_.operations[record.operation].name);
    }

    std::string aboutBoot(const PathStep& step, const Lease& lease) const {
        const CloudletRecord& waiter = results_.cloudlets[step.number];
        const std::string growth = growthIn({lease.leased_s, lease.leased_s}, waiter);
        return fmt::format(
            "The VM that {} got, number {}, was leased at {}{}{}.", nameOfStep(step), lease.vm,
            momentText(lease.leased_s),
            scenario_.policiesOf(serviceOf(waiter)).scaling.is_on_demand ? " on demand"
            : growth.empty()                                             ? ""
                                                                         : ", when " + growth,
            lease.ready_s > lease.leased_s
                ? ", and took " + durationText(lease.ready_s - lease.leased_s) + " to boot"
                : "");
    }

    std::string aboutScaler(const PathStep& step) const {
        const CloudletRecord& waiter = results_.cloudlets[step.number];
        if (!scenario_.policiesOf(serviceOf(waiter)).scaler.make || waiter.attempts > 1 ||
            results_.decisions.size() > limits::logged_decisions)
            return {};
        const Range wait{
            waiter.arrival_s,
            std::fmin(waiter.start_s, waiter.arrival_s + results_.times[step.number].sum())};
        if (const std::string growth = growthIn(wait, waiter); !growth.empty())
            return fmt::format("While {} waited, {}.", nameOfStep(step), growth);
        const auto booting = std::ranges::count_if(results_.leases, [&](const Lease& lease) {
            const VmGroup& group = scenario_.vms[lease.group];
            return lease.leased_s <= wait.from &&
                   std::min(lease.ready_s, lease.released_s) > wait.from && !group.isTenant() &&
                   (scenario_.services.empty() || group.service == serviceOf(waiter));
        });
        return booting == 0
                   ? fmt::format("While {} waited, its scaler added no VM.", nameOfStep(step))
                   : fmt::format("As {} began to wait, its scaler already had {} booting, and it "
                                 "then added no more.",
                                 nameOfStep(step),
                                 counted(static_cast<std::size_t>(booting), "VM"));
    }

    /// What the fleet did while the step that waited longest did so.
    std::string aboutVms() const {
        const PathStep* step = stepWithMost({TimePart::NoVm, TimePart::Queued});
        if (!step)
            return {};
        const CloudletRecord& waiter = results_.cloudlets[step->number];
        const auto lease = std::ranges::find(results_.leases, waiter.vm, &Lease::vm);
        return lease != results_.leases.end() && ownTimes(*step)[TimePart::NoVm] > 0 &&
                       lease->ready_s > waiter.arrival_s
                   ? aboutBoot(*step, *lease)
                   : aboutScaler(*step);
    }

    std::string aboutLength() const {
        return path_.is_answered && record_.is_late &&
                       path_.whole[TimePart::Work] > record_.due_s - path_.origin_s
                   ? "The work alone takes longer than the deadline."
                   : "";
    }

    const Scenario& scenario_;
    const Results& results_;
    CriticalPath path_;
    const CloudletRecord& record_;
};

} // namespace

Story storyOf(const LiveRun& run, std::size_t number) {
    return Narrator(run, number).tell();
}

std::optional<std::size_t> slowestIn(const Results& results, Range times) {
    std::optional<std::size_t> slowest;
    std::pair<bool, double> most{false, -1};
    for (std::size_t i = 0; i < results.cloudlets.size(); ++i) {
        const CloudletRecord& record = results.cloudlets[i];
        if (isCall(record.kind) ||
            !(record.arrival_s <= times.to && record.answered_s >= times.from))
            continue;
        if (const std::pair rank{record.answered_s <= times.to, responseOf(record)}; rank > most) {
            most = rank;
            slowest = i;
        }
    }
    return slowest;
}

} // namespace lotka
