#pragma once

#include "engine/study/analysis.hpp"
#include "engine/study/differences.hpp"

/// The sentences that go with results, alike in the summary, the captions and the window. Each is
/// empty if there is nothing to say.
namespace lotka {

/// "a, b, c and 4 more".
std::string firstOf(std::vector<std::string> items, std::size_t most);

/// The cases of a table or a figure that a note must name, each once and in order.
class NamedCases {
public:
    /// Gives "title (detail)".
    void add(const std::string& title, const std::string& detail);
    /// Adds the case if it is short.
    void addIfShort(const std::string& title, const Served& served);
    bool isEmpty() const { return entries_.empty(); }
    std::string text() const { return firstOf(entries_, 6); }

private:
    std::vector<std::string> entries_;
    std::set<std::string> known_;
};

/// Names the short cases, with what each served.
std::string shortNote(const NamedCases& short_cases);
/// The same for a table of all cases, in which † marks the short ones.
std::string daggerNote(const Analysis& analysis);

/// A line such as "seed: 1 (a, c), 7 (b)" for each setting that differs between the variants.
struct DifferenceLines {
    explicit DifferenceLines(const Analysis& analysis);

    std::vector<std::string> of_policies, others;
};
/// "boot of web" for the setting vms.web.boot_s. `settings` are those of `variantSettings`.
std::string settingInWords(const std::vector<Node>& settings, const Path& path);
/// Names the settings other than policies in which these of the variants differ.
std::string settingsNote(const std::vector<Node>& settings,
                         const std::vector<std::size_t>& variants);
/// Among all the variants.
std::string settingsNote(const std::vector<Node>& settings);
/// In words, a setting by which the variants' `score` and `hypervolume` are on different scales, as
/// they weigh their objectives otherwise or plan another problem. It is empty if there is none.
std::string settingThatRescales(const std::vector<Node>& settings, bool has_prices);

/// What a comparison of tuned variants does not show. The tuner puts it in the description.
constexpr std::string_view tuned_caveat =
    "A test between tuned variants covers their settings, and not the luck of the search that "
    "found them.";
bool hasTunedCaveat(const Node& tree);
/// That caveat, if the study has several variants and its description has it.
std::string tunedNote(const Analysis& analysis);

/// What an agent's run warns of, after its name, if it may have learned from that run's workload.
constexpr std::string_view seen_workload_warning =
    "runs a workload that its environment has run too, so it may have learned the answers; train "
    "on other replications or another part of the file, or evaluate with another seed";
/// Names those of the variants that have such a run. `names` are those of all variants.
std::string seenWorkloadNote(const Analysis& analysis, const std::set<std::size_t>& variants,
                             const std::vector<std::string>& names);
/// The same for all variants, under their own names.
std::string seenWorkloadNote(const Analysis& analysis);

/// "paired t-test, Holm's correction", or whatever else compares `variants` with `baseline`.
/// `names` are those of all variants.
std::string testsText(const Analysis& analysis, const std::vector<std::size_t>& variants,
                      std::size_t baseline, const std::vector<std::string>& names);
/// For all variants against the first.
std::string testsText(const Analysis& analysis);
/// Says what * marks. `tests` are from `testsText`.
std::string starNote(const std::string& baseline, const std::string& tests);

} // namespace lotka
