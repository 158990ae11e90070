// What a sensitivity study takes where the scenario says nothing.
#include "engine/scenario/resolve.hpp"
#include "engine/sim/meters/machines/billing.hpp"
#include "engine/tune/sensitivity/plan.hpp"
#include "engine/tune/vary.hpp"
#include "engine/workload/call_counts.hpp"
#include "engine/workload/source.hpp"

#include <fmt/format.h>

namespace lotka::sensitivity {
namespace {

/// A kind of number that a study's author is likely to have guessed.
struct Guess {
    std::vector<std::string_view> endings; ///< Of its path.
    double factor; ///< It varies from its value divided by this to its value times this.
};

const std::vector<Guess>& guesses() {
    static const std::vector<Guess> all{
        {{".rate_per_s", ".max_rate_per_s", ".burst_rate_per_s", ".every_s", ".users",
          ".peak_users", ".arrival.scale", ".time_scale", ".tasks"},
         1.5},
        {{".boot_s", ".boot_s.mean", ".boot_s.max"}, 2},
        {{".length_mi", ".length_mi.mean", ".length_mi.max", ".length_scale"}, 1.5},
        {{".deadline_s"}, 1.5},
        {{".up_s", ".up_s.mean", ".lifetime_s", ".lifetime_s.mean", ".latency_ms", ".link_mbps"},
         2},
        {{".mips"}, 1.5},
        {{".count"}, 1.5}};
    return all;
}

void listNumbers(const Node& tree, const Path& path, std::vector<Path>& numbers) {
    const Node& node = tree.at(path);
    if (node.isScalar() && parseNumber(node.value).value_or(0) > 0)
        numbers.push_back(path);
    for (std::size_t i = 0; i < node.children.size(); ++i)
        if (node.children[i].key != "policies" && (node.isMap() || node.children[i].isMap()))
            listNumbers(tree, node.isList() ? path + i : path + node.children[i].key, numbers);
}

class Proposer {
public:
    explicit Proposer(const tune::Variants& variants) : variants_(variants) {
        for (std::size_t variant = 0; variant < variants.design.variants.size(); ++variant) {
            tune::Setting none;
            Problems ignored;
            Node& tree = trees_.emplace_back(validated(
                tune::treeWith(variants, variant, {}, none, ignored), variants.origin, ignored));
            // A trace has its own numbers, so its factors stand for them.
            for (std::size_t i = 0; i < tree["workload"].children.size(); ++i)
                for (const char* key : {"time_scale", "length_scale"})
                    if (const Path source = Path{"workload"} + i;
                        tree.at(source).has("file") && !tree.at(source).has(key))
                        tree.set(source + key, Node::scalar(1));
        }
        for (const char* part : {"workload", "services", "vms", "datacenters"})
            listNumbers(trees_[0], {part}, numbers_);
    }

    /// The kinds take turns, so that six boot times do not crowd out the load.
    Node ranges() {
        constexpr std::size_t most = 6;
        Node vary = Node::map();
        std::vector<std::size_t> next(guesses().size());
        const auto addOne = [&](std::size_t kind) {
            while (vary.children.size() < most && next[kind] < numbers_.size())
                if (const Path& path = numbers_[next[kind]++]; add(path, guesses()[kind], vary))
                    return;
        };
        // Speeds and counts are known better than guessed, and come in only for want of others.
        const std::size_t usual = guesses().size() - 2;
        for (std::size_t turn = 0; turn < most * usual; ++turn)
            addOne(turn % usual);
        for (std::size_t turn = 0; turn < 2 * most && vary.children.size() < 3; ++turn)
            addOne(usual + (turn + 1) % 2);
        return vary;
    }

private:
    bool add(const Path& path, const Guess& guess, Node& vary) const {
        const std::string dotted = spellPath(trees_[0], path);
        const Node& own = trees_[0].at(path);
        if (std::ranges::none_of(
                guess.endings, [&](std::string_view ending) { return dotted.ends_with(ending); }) ||
            (path[0] == "datacenters" && (path.back() == "mips" || path.back() == "count")) ||
            std::ranges::any_of(trees_, [&](const Node& tree) {
                return tune::valueIn(tree, dotted, variants_.origin).value != own.value;
            }))
            return false;
        const double value = parseNumber(own.value).value_or(0);
        const double min = allowed(dotted, value / guess.factor).value_or(value);
        const double max = allowed(dotted, value * guess.factor).value_or(value);
        if (min < max)
            vary.set({dotted}, Node::map({{"min", Node::scalar(min)},
                                          {"max", Node::scalar(max)},
                                          {"log", Node::scalar("true")}}));
        return min < max;
    }

    /// `value` to two digits, or else as a whole number, if every variant takes that.
    std::optional<double> allowed(const std::string& dotted, double value) const {
        const double rounded = parseNumber(fmt::format("{:.2g}", value)).value_or(value);
        for (const double candidate : {rounded, std::max(1.0, std::round(rounded))}) {
            try {
                for (std::size_t variant = 0; variant < trees_.size(); ++variant) {
                    tune::Setting setting{Node::scalar(candidate)};
                    tune::scenarioWith(variants_, variant, {{dotted}}, setting);
                }
                return candidate;
            } catch (const InputError&) {
                if (rounded < 0.5)
                    break;
            }
        }
        return std::nullopt;
    }

    const tune::Variants& variants_;
    std::vector<Node> trees_; ///< Of each variant, with its defaults.
    std::vector<Path> numbers_;
};

Scenario firstScenarioOf(const tune::Variants& variants) {
    tune::Setting none;
    return tune::scenarioWith(variants, 0, {}, none);
}

} // namespace

Node proposedRanges(const tune::Variants& variants) {
    return Proposer(variants).ranges();
}

Node proposedMetrics(const tune::Variants& variants) {
    Node names = Node::list();
    const Node& tabulated = variants.tree["tables"]["0"]["metrics"];
    for (const Node& name : tabulated.isList() ? tabulated.children : std::vector{tabulated})
        if (const Metric* metric = findMetric(name.value);
            metric && metric->better != Better::Neither && names.children.size() < 3)
            names.children.push_back(Node::scalar(name.value));
    if (!names.children.empty())
        return names;
    const Scenario scenario = firstScenarioOf(variants);
    const auto anySource = [&](const char* key) {
        return std::ranges::any_of(scenario.workload,
                                   [&](const Source& source) { return source.settings.has(key); });
    };
    if (hasPrices(scenario))
        names.children.push_back(Node::scalar("cost"));
    names.children.push_back(Node::scalar(anySource("deadline_s")      ? "sla_violation_rate"
                                          : anySource("workflow")      ? "makespan_s"
                                          : !scenario.workload.empty() ? "response_mean_s"
                                          : scenario.hasPowerModel()   ? "energy_kwh"
                                                                       : "served_share"));
    return names;
}

std::size_t quickRuns(const Plan& plan) {
    constexpr double cloudlets_in_all = 3.4e7;
    constexpr double setting_up = 3000; // A run takes as long to set up as so many cloudlets.
    const Scenario scenario = firstScenarioOf(plan);
    double cloudlets = setting_up + (scenario.hasRequests() ? expectedCalls(scenario) : 0) +
                       100 * scenario.scheduler.settings.numberOr("evaluations", 0);
    for (const Source& source : scenario.workload)
        cloudlets += source.isClosedLoop() ? 0 : expectedCloudlets(source);
    const double samples = cloudlets_in_all / cloudlets /
                           static_cast<double>(plan.variants() * plan.worldsPerSample());
    // Sobol's points are most even in powers of two.
    return std::bit_floor(static_cast<std::size_t>(std::clamp(samples, 32.0, 512.0))) *
           plan.worldsPerSample();
}

} // namespace lotka::sensitivity
