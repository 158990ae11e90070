#include "engine/tune/sensitivity/survey.hpp"

#include "engine/core/cancel.hpp"
#include "engine/core/parallel.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/tune/trials.hpp"

#include <fmt/format.h>

namespace lotka::sensitivity {
namespace {

std::vector<Metric> measuredBy(const Plan& plan) {
    std::vector<Metric> metrics;
    for (std::size_t column = 0; column < plan.metrics.size(); ++column)
        metrics.push_back(plan.metricAt(column));
    for (const char* name : share_metrics)
        metrics.push_back(metricNamed(name));
    return metrics;
}

[[noreturn]] void refuse(const Plan& plan, const Path& path, const std::string& message) {
    Problems problems;
    Reporter(plan.tree, plan.origin.file.string(), problems).error(path, message);
    throw InputError(std::move(problems));
}

std::string causeOf(const Plan& plan, const InputError& error, std::size_t variant) {
    return (plan.variants() > 1 ? "In " + inQuotes(plan.design.variants[variant]) + ", " : "") +
           error.problems().at(0).message;
}

class Surveyor {
public:
    Surveyor(Survey& survey, const tune::RunningOptions& options)
        : survey_(survey), plan_(survey.plan), options_(options),
          gauge_(measuredBy(plan_), options, plan_.worlds() * plan_.variants()),
          is_done_(plan_.samples) {}

    void run() {
        try {
            runSamples(0, fewest_samples);
            requireValues();
            runSamples(fewest_samples, plan_.samples);
        } catch (const Cancelled&) {
            survey_.stopped = true;
            survey_.plan.samples = std::ranges::find(is_done_, 0) - is_done_.begin();
            survey_.worlds.resize(plan_.worlds());
            survey_.outcomes.resize(plan_.worlds() * plan_.variants());
        }
    }

private:
    void runSamples(std::size_t from, std::size_t to) {
        parallelFor(to - from, options_.jobs, [&](std::size_t i) {
            runSample(from + i);
            is_done_[from + i] = 1;
        });
    }

    void runSample(std::size_t sample) {
        const std::size_t first = sample * plan_.worldsPerSample();
        std::vector<std::vector<Shares>> shares(plan_.worldsPerSample());
        for (std::size_t variant = 0; variant < plan_.variants(); ++variant) {
            Known known;
            for (std::size_t i = 0; i < shares.size(); ++i) {
                const auto& [values, served] = measure(survey_.worlds[first + i], variant, known);
                survey_.outcomes[(first + i) * plan_.variants() + variant].values = values;
                shares[i].push_back(served);
                const std::scoped_lock lock(reporting_);
                gauge_.report(variant, ++runs_done_);
            }
        }
        for (std::size_t i = 0; i < shares.size(); ++i) {
            Shares best;
            for (const Shares& own : shares[i])
                best.raiseTo(own);
            for (std::size_t variant = 0; variant < plan_.variants(); ++variant)
                survey_.outcomes[(first + i) * plan_.variants() + variant].is_short =
                    servedBeside(shares[i][variant], best).isShort();
        }
    }

    using Measured = std::pair<std::vector<double>, Shares>;
    /// A variant that lacks a knob meets one world twice. These are its runs so far, by their
    /// settings and draws.
    using Known = std::map<std::pair<std::string, std::size_t>, Measured>;

    const Measured& measure(const World& world, std::size_t variant, Known& known) {
        throwIfStopped(options_.stop);
        tune::Setting setting = settingOf(plan_, world);
        try {
            const Scenario scenario = tune::scenarioWith(plan_, variant, plan_.knobs, setting);
            const auto [place, is_new] =
                known.try_emplace({tune::spelling(setting), world.replication});
            if (!is_new)
                return place->second;
            std::vector<double> values =
                gauge_.measure(scenario, variant, setting, world.replication);
            Metrics served;
            for (std::size_t i = 0; i < share_metrics.size(); ++i)
                served.*metricNamed(share_metrics.at(i)).member = values[plan_.metrics.size() + i];
            values.resize(plan_.metrics.size());
            return place->second = {std::move(values), Shares(served, populationOf(scenario))};
        } catch (const InputError& error) {
            std::vector<std::string> values;
            for (const Node& value : settingOf(plan_, world))
                values.push_back(plan_.knobs[values.size()].path + " = " + writeYamlInline(value));
            refuse(plan_, {"sensitivity", "vary"},
                   fmt::format("some worlds in these ranges cannot run, such as that with {}; "
                               "narrow them. {}",
                               joined(values), causeOf(plan_, error, variant)));
        }
    }

    void requireValues() const {
        const auto so_far = std::span(survey_.outcomes)
                                .first(fewest_samples * plan_.worldsPerSample() * plan_.variants());
        for (std::size_t column = 0; column < plan_.metrics.size(); ++column)
            if (std::ranges::all_of(so_far, [&](const Outcome& outcome) {
                    return std::isnan(outcome.values[column]);
                }))
                refuse(plan_, {"sensitivity", "metrics"},
                       fmt::format("{} is empty in each of the first {}; {}", plan_.metrics[column],
                                   counted(so_far.size(), "run"),
                                   tune::needsOf(plan_.metrics[column])));
    }

    Survey& survey_;
    const Plan& plan_;
    const tune::RunningOptions& options_;
    tune::Gauge gauge_;
    std::vector<char> is_done_; ///< By sample.
    std::mutex reporting_;
    std::size_t runs_done_ = 0;
};

} // namespace

void requireSoundEnds(const Plan& plan) {
    for (const tune::Knob& knob : plan.knobs) {
        // An end itself may be what a setting must stay above.
        for (const Node& value : {knob.valueAt(0.002), knob.valueAt(0.998)}) {
            for (std::size_t variant = 0; variant < plan.variants(); ++variant) {
                try {
                    tune::Setting setting{value};
                    tune::scenarioWith(plan, variant, {knob}, setting);
                } catch (const InputError& error) {
                    refuse(plan, {"sensitivity", "vary", knob.path},
                           fmt::format("part of this range is refused, such as {}; narrow it. {}",
                                       writeYamlInline(value), causeOf(plan, error, variant)));
                }
            }
        }
    }
}

Survey runSurvey(Plan plan, const tune::RunningOptions& options) {
    requireSoundEnds(plan);
    Survey survey{std::move(plan)};
    survey.worlds = worldsOf(survey.plan);
    survey.outcomes.resize(survey.worlds.size() * survey.plan.variants());
    Surveyor(survey, options).run();
    return survey;
}

} // namespace lotka::sensitivity
