#include "engine/figures/why/story.hpp"

#include "engine/figures/style.hpp"
#include "engine/figures/why/critical_path.hpp"
#include "engine/figures/why/parts.hpp"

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
                                    "lost {} to failed attempts or checkpoints"};

std::string durationText(double seconds) {
    return valueText(metricNamed("response_mean_s"), seconds, {});
}

std::string deedText(std::size_t part, double seconds) {
    return fmt::format(fmt::runtime(deeds_of_parts.at(part)), durationText(seconds));
}

class Narrator {
public:
    Narrator(const LiveRun& run, std::size_t number)
        : scenario_(*run.scenario), results_(run.results),
          number_(isCall(results_.cloudlets[number].kind) ? results_.cloudlets[number].request
                                                          : number),
          record_(results_.cloudlets[number_]), is_request_(record_.kind == CloudletKind::Request),
          is_task_(!sourceOf(results_, number_).workflows.empty()),
          steps_(stepsOf(results_, number_)),
          origin_s_(is_request_ ? record_.arrival_s
                                : results_.cloudlets[steps_[0].number].arrival_s) {
        for (const PathStep& step : is_request_ ? std::vector<PathStep>{{number_, true}} : steps_)
            whole_ += results_.times[step.number];
    }

    Story tell() const {
        if (record_.status == Status::Expected)
            return {subject() + " had not arrived when the run ended."};
        Story story{opening(), waterfall()};
        for (const std::string& sentence : {deeds(), aboutServices(), aboutVms(), aboutLength()})
            addSentence(story.text, sentence);
        story.waterfall.caption = story.text;
        return story;
    }

private:
    const TimeParts& ownTimes(std::size_t number) const {
        return (is_request_ ? results_.own_times : results_.times)[number];
    }
    bool isAnswered() const { return record_.status == Status::Completed; }
    std::string momentText(double time_s) const { return timeText(time_s, results_.horizon_s); }
    std::string idText(std::size_t number) const {
        return idOf(sourceOf(results_, number), number);
    }
    std::string subject() const {
        return (is_request_ ? "Request " : is_task_ ? "Task " : "Cloudlet ") + idText(number_);
    }
    std::uint32_t serviceOf(const CloudletRecord& call) const {
        return scenario_.services.empty() ? no_service
                                          : scenario_.operations[call.operation].service;
    }

    std::string opening() const {
        const std::string took = durationText(whole_.sum());
        if (!isAnswered())
            return fmt::format("{} arrived at {}, and was {}{}: {}.", subject(),
                               momentText(origin_s_), nameOf(record_.status),
                               whole_.sum() > 0 ? " after " + took : "",
                               results_.reasons[record_.reason]);
        const std::string text = is_task_
                                     ? fmt::format("{} ended {} after its workflow arrived at {}",
                                                   subject(), took, momentText(origin_s_))
                                     : fmt::format("{} arrived at {} and took {}", subject(),
                                                   momentText(origin_s_), took);
        if (record_.due_s == infinity)
            return text + ".";
        const std::string deadline = durationText(record_.due_s - origin_s_);
        return record_.is_late
                   ? fmt::format("{}, which is {} past its deadline of {}.", text,
                                 durationText(record_.answered_s - record_.due_s), deadline)
                   : fmt::format("{}, within its deadline of {}.", text, deadline);
    }

    /// The parts that have a twentieth of the time or more, the largest first.
    std::string deeds() const {
        std::vector<std::size_t> parts;
        for (std::size_t part = 0; part < whole_.all.size(); ++part)
            if (whole_.all[part] > 0 && whole_.all[part] >= whole_.sum() / 20)
                parts.push_back(part);
        if (parts.empty() || (is_request_ && !isAnswered()))
            return {};
        std::ranges::stable_sort(parts, std::greater(),
                                 [&](std::size_t part) { return whole_.all[part]; });
        std::vector<std::string> texts;
        for (const std::size_t part : parts)
            texts.push_back(!isAnswered() && part == static_cast<std::size_t>(TimePart::Lost)
                                ? "ran for " + durationText(whole_.all[part]) + " to no end"
                                : deedText(part, whole_.all[part]));
        return (is_task_ && steps_.size() > 1 ? "The tasks on its critical path " : "It ") +
               enumerated(texts) + ".";
    }

    /// The step with the most time in `parts`, of those that explain the response.
    const PathStep* stepWithMost(std::initializer_list<TimePart> parts) const {
        const PathStep* found = nullptr;
        double most_s = whole_.sum() / 20;
        for (const PathStep& step : steps_) {
            double seconds = 0;
            for (const TimePart part : parts)
                seconds += ownTimes(step.number)[part];
            if ((step.is_critical || !isAnswered()) && seconds > most_s) {
                found = &step;
                most_s = seconds;
            }
        }
        return found;
    }

    std::string aboutServices() const {
        const PathStep* step =
            stepWithMost({TimePart::Held, TimePart::NoVm, TimePart::Queued, TimePart::Slowed});
        if (!step || !is_request_ || (steps_.size() == 1 && isAnswered()))
            return {};
        const TimeParts& own = ownTimes(step->number);
        const TimePart worst =
            std::ranges::max({TimePart::Held, TimePart::NoVm, TimePart::Queued, TimePart::Slowed},
                             {}, [&](TimePart part) { return own[part]; });
        const CloudletRecord& call = results_.cloudlets[step->number];
        return fmt::format("The {} that was held up most {}.",
                           results_.operations.empty()
                               ? "try"
                               : "call, one to " +
                                     inQuotes(results_.operations[call.operation].name) + ",",
                           deedText(static_cast<std::size_t>(worst), own[worst]));
    }

    /// Such as "step went from 40 to 45 VMs".
    static std::string growthText(const Decision& made) {
        return fmt::format("{} went from {} to {}", made.policy, roundedText(made.vms_before),
                           counted(static_cast<std::size_t>(made.vms_after), "VM"));
    }

    /// The first decision in `times` that added VMs for the cloudlet's service.
    const Decision* growthIn(Range times, const CloudletRecord& waiter) const {
        const auto found = std::ranges::find_if(results_.decisions, [&](const Decision& made) {
            return made.time_s >= times.from && made.time_s <= times.to &&
                   made.vms_after > made.vms_before && made.service == serviceOf(waiter);
        });
        return found == results_.decisions.end() ? nullptr : &*found;
    }

    /// What the fleet did while the step that waited longest did so.
    std::string aboutVms() const {
        const PathStep* step = stepWithMost({TimePart::NoVm, TimePart::Queued});
        if (!step)
            return {};
        const CloudletRecord& waiter = results_.cloudlets[step->number];
        const auto lease = std::ranges::find(results_.leases, waiter.vm, &Lease::vm);
        if (lease != results_.leases.end() && ownTimes(step->number)[TimePart::NoVm] > 0 &&
            lease->ready_s > waiter.arrival_s) {
            const Decision* made = growthIn({lease->leased_s, lease->leased_s}, waiter);
            const bool is_cold = scenario_.policiesOf(serviceOf(waiter)).scaling.is_on_demand;
            return fmt::format(
                "{} VM, number {}, was leased at {}{}{}.", steps_.size() > 1 ? "That one's" : "Its",
                lease->vm, momentText(lease->leased_s),
                is_cold ? " in a cold start"
                : made  ? ", when " + growthText(*made)
                        : "",
                lease->ready_s > lease->leased_s
                    ? ", and took " + durationText(lease->ready_s - lease->leased_s) + " to boot"
                    : "");
        }
        if (!scenario_.policiesOf(serviceOf(waiter)).scaler.make || waiter.attempts > 1 ||
            results_.decisions.size() > limits::logged_decisions)
            return {};
        const Decision* made = growthIn(
            {waiter.arrival_s,
             std::fmin(waiter.start_s, waiter.arrival_s + results_.times[step->number].sum())},
            waiter);
        const char* who =
            is_task_ && steps_.size() > 1 ? "the task that waited longest did so" : "it waited";
        return made ? fmt::format("While {}, {} at {}.", who, growthText(*made),
                                  momentText(made->time_s))
                    : fmt::format("While {}, the scaler asked for no more VMs.", who);
    }

    std::string aboutLength() const {
        return isAnswered() && record_.is_late && whole_[TimePart::Work] > record_.due_s - origin_s_
                   ? "The work alone takes longer than the deadline."
                   : "";
    }

    static void addBar(Figure& figure, std::size_t part, double seconds, double& from_s,
                       bool is_pale = false) {
        const char* label = timeParts()[part].label;
        if (seconds > 0)
            figure.bars.push_back({{.at = static_cast<double>(figure.y.categories.size() - 1),
                                    .thickness = 0.6,
                                    .colour = colourOfPart(AccountOf::Time, part),
                                    .series = label,
                                    .name = label,
                                    .is_masked = is_pale},
                                   seconds,
                                   no_range,
                                   std::exchange(from_s, from_s + seconds)});
    }

    /// A row for each part, each beginning where the one before ends.
    void addParts(Figure& figure) const {
        double from_s = 0;
        for (std::size_t part = 0; part < whole_.all.size(); ++part) {
            if (whole_.all[part] == 0)
                continue;
            figure.y.categories.emplace_back(timeParts()[part].label);
            addBar(figure, part, whole_.all[part], from_s);
            figure.bars.back().slot.series.clear();
            figure.bars.back().slot.text = briefText(whole_.all[part] * figure.x.factor);
        }
    }

    /// A row for each call or task, from its arrival to its end.
    void addSteps(Figure& figure) const {
        constexpr std::size_t most_rows = 24;
        std::vector<PathStep> shown = steps_;
        if (shown.size() > most_rows && isAnswered())
            std::erase_if(shown, [](const PathStep& step) { return !step.is_critical; });
        shown.resize(std::min(shown.size(), most_rows));
        for (const PathStep& step : shown) {
            const CloudletRecord& record = results_.cloudlets[step.number];
            std::string label = is_task_ ? idText(step.number)
                                : results_.operations.empty()
                                    ? ""
                                    : results_.operations[record.operation].name;
            if (record.tries > 1 || label.empty())
                label += fmt::format("{}try {}", label.empty() ? "" : ", ", record.tries);
            figure.y.categories.push_back(label);
            const TimeParts& own = ownTimes(step.number);
            const bool is_pale = !step.is_critical && isAnswered();
            double from_s = record.arrival_s - origin_s_;
            for (std::size_t part = 0; part < own.all.size(); ++part)
                addBar(figure, part, own.all[part], from_s, is_pale);
            if (const double calls_s = results_.times[step.number].sum() - own.sum(); calls_s > 0)
                figure.bars.push_back({{.at = static_cast<double>(figure.y.categories.size() - 1),
                                        .thickness = 0.2,
                                        .colour = faint,
                                        .series = "its calls",
                                        .name = "its calls"},
                                       calls_s,
                                       no_range,
                                       from_s});
            if (is_pale)
                addSentence(figure.note, "Pale calls are not on the critical path.");
        }
        if (shown.size() < steps_.size())
            addSentence(figure.note,
                        fmt::format("{} of {} are shown.", shown.size(),
                                    counted(steps_.size(), is_task_ ? "task" : "call")));
    }

    Figure waterfall() const {
        Figure figure{.name = "story",
                      .x = {.title = "Time since arrival (s)", .measure = Measure::Time},
                      .y = {.reversed = true},
                      .is_lying = true};
        showInUsualUnit(figure.x, std::array{whole_.sum()}, {});
        if (steps_.size() > 1 || (is_request_ && !isAnswered()))
            addSteps(figure);
        else
            addParts(figure);
        if (figure.bars.empty())
            return {.note = "It took no time."};
        if (const double deadline_s = record_.due_s - origin_s_; deadline_s <= 1.5 * whole_.sum())
            figure.lines.push_back({.name = "deadline",
                                    .points = {{deadline_s, -infinity}, {deadline_s, infinity}},
                                    .colour = ink,
                                    .style = Figure::Line::Style::Guide,
                                    .dash = 1,
                                    .is_data = false});
        return figure;
    }

    const Scenario& scenario_;
    const Results& results_;
    std::size_t number_;
    const CloudletRecord& record_;
    bool is_request_, is_task_;
    std::vector<PathStep> steps_;
    double origin_s_; ///< Its arrival, or its workflow's.
    TimeParts whole_;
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
