#include "engine/tune/tuner.hpp"

#include "engine/study/notes.hpp"

#include <fmt/format.h>

namespace lotka::tune {
namespace {

bool isShortBeside(const Checked& checked, const Checked& other) {
    return checked.stated ? checked.stated->is_short && !other.stated.value().is_short
                          : servedBeside(checked.shares, other.shares).isShort();
}

/// Of the searches whose results are not short beside another's and meet the limits, or else come
/// nearest to that, the one with the middle goal. The best would be flattered by luck.
Findings middleOf(std::vector<Findings> searches, const Aim& aim) {
    std::vector<Ending> endings;
    for (const Findings& findings : searches)
        if (findings.result)
            endings.push_back({findings.search, findings.best()->setting, *findings.result});
    if (endings.empty())
        return std::move(searches.front());
    const auto faults = [&](const Ending& ending) {
        return std::pair(std::ranges::any_of(endings,
                                             [&](const Ending& other) {
                                                 return isShortBeside(ending.checked,
                                                                      other.checked);
                                             }),
                         !ending.checked.meets(aim));
    };
    const auto fewest = faults(std::ranges::min(endings, {}, faults));
    std::vector<std::pair<double, std::size_t>> goals;
    for (const Ending& ending : endings)
        if (faults(ending) == fewest)
            goals.emplace_back(aim.loss(0, ending.checked.estimates[0].mean), ending.search);
    std::ranges::sort(goals);
    Findings middle = std::move(searches[goals[goals.size() / 2].second]);
    middle.endings = std::move(endings);
    return middle;
}

/// Throws InputError with the reason why a search has no sound trial.
[[noreturn]] void giveUp(const Plan& plan, std::size_t variant, const Findings& findings) {
    Problems problems;
    Reporter reporter(plan.tree, plan.origin.file.string(), problems);
    const std::string who =
        plan.design.items.empty() ? "" : " of " + inQuotes(plan.variants[variant].name);
    if (findings.trials.empty()) {
        reporter.error({"tune", "vary"},
                       fmt::format("no setting{} in these ranges is allowed; change them. The "
                                   "first was refused with: {}",
                                   who, findings.refusal.at(0).message));
        throw InputError(std::move(problems));
    }
    const std::string& failure = findings.trials[0].failure;
    for (std::size_t column = 0; column < plan.aim.columns() && problems.empty(); ++column) {
        const std::string& metric = plan.aim.nameOf(column);
        const Path path =
            column == 0
                ? Path{"tune", plan.aim.maximizes ? "maximize" : "minimize"}
                : Path{"tune", plan.aim.limits[column - 1].is_upper ? "at_most" : "at_least",
                       metric};
        if (failure == emptinessOf(metric))
            reporter.error(
                path, fmt::format("{} is empty in every run{}; {}", metric, who, needsOf(metric)));
    }
    if (problems.empty())
        problems.push_back({{},
                            fmt::format("{}\nEvery setting{} that was tried failed, so tuning "
                                        "stopped after {}.",
                                        failure, who, counted(findings.runs, "run"))});
    throw InputError(std::move(problems));
}

class Tuner {
public:
    Tuner(const Plan& plan, const Options& options) : plan_(plan), options_(options) {}

    /// Finds a variant that cannot be tuned before the ones ahead of it have spent their time.
    void tryEach() {
        constexpr std::size_t attempts = 64;
        for (std::size_t variant = 1; variant < plan_.variants.size(); ++variant) {
            const SearchSpace space = landscapeOf(variant);
            const Findings findings = probe(space, effortOf(std::min(attempts, plan_.runs)));
            requireSound(variant, findings);
        }
    }

    Findings tuneOne(std::size_t variant) {
        std::vector<Findings> searches;
        do
            searches.push_back(searchOnce(variant, searches.size()));
        while (searches.size() < plan_.searches && !options_.stop.stop_requested());
        return middleOf(std::move(searches), plan_.aim);
    }

private:
    Findings searchOnce(std::size_t variant, std::size_t number) {
        std::size_t done = (variant * plan_.searches + number) * plan_.runs;
        Effort effort = effortOf(plan_.runs);
        effort.search = number;
        effort.on_run = [&] { gauge_.report(variant, ++done); };
        Findings findings = search(landscapeOf(variant), effort, [&](const auto& trials) {
            if (options_.on_trials)
                options_.on_trials(variant, trials);
        });
        requireSound(variant, findings);
        return findings;
    }

    SearchSpace landscapeOf(std::size_t variant) {
        const auto prepare = [this, variant](const Setting& given) {
            Prepared prepared{given};
            Scenario scenario = scenarioWith(plan_, variant, prepared.setting);
            prepared.run = [this, variant, scenario = std::move(scenario),
                            setting = prepared.setting](std::size_t replication) {
                return gauge_.measure(scenario, variant, setting, replication);
            };
            return prepared;
        };
        Setting none;
        Problems ignored; // The plan was checked.
        return {plan_.variants[variant].knobs, plan_.aim, prepare, plan_.variants[variant].start,
                populationOf(treeWith(plan_, variant, {}, none, ignored))};
    }

    Effort effortOf(std::size_t runs) const {
        return {runs, static_cast<std::uint64_t>(plan_.tree.numberOr("seed", 1)), options_.jobs,
                options_.stop};
    }

    void requireSound(std::size_t variant, const Findings& findings) const {
        if (!options_.stop.stop_requested() &&
            std::ranges::none_of(findings.trials, &Trial::isSound))
            giveUp(plan_, variant, findings);
    }

    const Plan& plan_;
    const Options& options_;
    Gauge gauge_{measuredMetrics(plan_.aim), options_,
                 plan_.variants.size() * plan_.searches* plan_.runs};
};

} // namespace

Scenario scenarioWith(const Plan& plan, std::size_t variant, Setting& setting) {
    return scenarioWith(plan, variant, plan.variants[variant].knobs, setting);
}

Tuning tuneAll(Plan plan, const Options& options) {
    Tuning tuning{std::move(plan)};
    Tuner tuner(tuning.plan, options);
    tuner.tryEach();
    for (std::size_t variant = 0; variant < tuning.plan.variants.size() && !tuning.stopped;
         ++variant) {
        const Findings& findings = tuning.variants.emplace_back(tuner.tuneOne(variant));
        tuning.stopped = options.stop.stop_requested();
        if (options.on_finished)
            options.on_finished(variant, findings);
    }
    return tuning;
}

std::optional<std::size_t> outservedBy(const Tuning& tuning, std::size_t variant,
                                       const Checked& checked) {
    std::optional<std::size_t> fullest;
    for (std::size_t other = 0; other < tuning.variants.size(); ++other)
        if (const std::optional<Checked>& result = tuning.variants[other].result;
            other != variant && result && isShortBeside(checked, *result) &&
            (!fullest || result->share.mean > tuning.variants[*fullest].result->share.mean))
            fullest = other;
    return fullest;
}

void addTunedCaveat(Node& tree) {
    if (tree["variants"].children.size() < 2 || hasTunedCaveat(tree))
        return;
    const std::string text = fmt::format("{} {}", trimmed(tree.text("description")), tuned_caveat);
    tree.set({"description"}, Node::scalar(std::string(trimmed(text))));
}

Node tunedTree(const Tuning& tuning) {
    Node tree = tuning.plan.tree;
    for (const char* key : {"tune", "manifest"})
        tree.set({key}, {});
    for (std::size_t variant = 0; variant < tuning.variants.size(); ++variant)
        if (const Trial* best = tuning.variants[variant].best())
            applySetting(tree, tuning.plan, variant, best->setting);
    for (const Limit& limit : tuning.plan.aim.limits)
        if (const Path path{"style", "limits", limit.metric}; tree.at(path).isEmpty())
            tree.set(path, Node::scalar(limit.bound));
    addTunedCaveat(tree);
    return tree;
}

} // namespace lotka::tune
