#include "engine/study/notes.hpp"

#include "engine/scenario/edits.hpp"

#include <fmt/format.h>

#include <numeric>

namespace lotka {

std::string firstOf(std::vector<std::string> items, std::size_t most) {
    if (items.size() <= most + 1)
        return joined(items);
    const std::size_t rest = items.size() - most;
    items.resize(most);
    return fmt::format("{} and {} more", joined(items), rest);
}

void NamedCases::add(const std::string& title, const std::string& detail) {
    if (const std::string entry = title + " (" + detail + ")"; known_.insert(entry).second)
        entries_.push_back(entry);
}

void NamedCases::addIfShort(const std::string& title, const Served& served) {
    if (served.isOfAnswers())
        add(title, "its " + served.answersText());
    else if (served.isShort())
        add(title,
            percentText(served.share) + " against " + percentText(served.best) + served.byWhat());
}

std::string shortNote(const NamedCases& short_cases) {
    return short_cases.isEmpty()
               ? ""
               : "A case that served less of its work than the best can lose, but not win: " +
                     short_cases.text() + ".";
}

std::string daggerNote(const Analysis& analysis) {
    NamedCases short_cases;
    for (std::size_t i = 0; i < analysis.design().cases(); ++i)
        short_cases.addIfShort(analysis.design().titleOf(i), analysis.servedBy(i));
    return short_cases.isEmpty() ? "" : "† " + shortNote(short_cases);
}

DifferenceLines::DifferenceLines(const Analysis& analysis) {
    for (const Difference& difference : differencesAmong(analysis.settings())) {
        if (difference.isConsequence())
            continue;
        std::size_t holders = 0;
        for (const Difference::Value& value : difference.values)
            holders += value.variants.size();
        std::vector<std::string> values;
        std::string otherwise; // The value of most variants needs no names.
        for (const auto& [text, variants] : difference.values) {
            if (variants.size() > 2 && 2 * variants.size() > holders) {
                otherwise = ", otherwise " + text;
                continue;
            }
            std::vector<std::string> names;
            for (const std::size_t variant : variants)
                names.push_back(analysis.design().variants[variant]);
            const bool is_its_name = names == std::vector{text};
            values.push_back(is_its_name ? text : text + " (" + firstOf(names, 3) + ")");
        }
        (difference.isOfTheWorld() ? others : of_policies)
            .push_back(difference.setting() + ": " + firstOf(values, 8) + otherwise);
    }
}

std::string settingInWords(const std::vector<Node>& settings, const Path& path) {
    std::string dotted = joined(path, ".");
    const auto holder = std::ranges::find_if(settings, [&](const Node& tree) {
        const std::optional<Path> own = tryPath(tree, dotted);
        return own && !tree.at(*own).isEmpty();
    });
    if (holder == settings.end())
        return dotted;
    const std::string title = titleOfSetting(*holder, parsePath(*holder, dotted), {});
    std::vector<std::string> parts;
    for (std::size_t start = 0, end = 0; start < title.size(); start = end + 2) {
        end = std::min(title.find(": ", start), title.size());
        const std::string part = title.substr(start, end - start);
        const bool is_name = std::ranges::count(path, part) > 0;
        const char* article = end < title.size() ? "the " : "";
        parts.insert(parts.begin(),
                     is_name ? part : article + inSentence(part.substr(0, part.rfind(" ("))));
    }
    return joined(parts, " of ");
}

std::string settingsNote(const std::vector<Node>& settings,
                         const std::vector<std::size_t>& variants) {
    std::vector<std::string> names;
    for (const Difference& difference : differencesAmong(settings, variants))
        if (difference.isOfTheWorld() && !difference.isConsequence())
            if (std::string name = settingInWords(settings, difference.path);
                std::ranges::count(names, name) == 0)
                names.push_back(std::move(name));
    return names.empty()
               ? ""
               : "The variants differ in settings other than policies: " + firstOf(names, 4) + ".";
}

std::string settingsNote(const std::vector<Node>& settings) {
    std::vector<std::size_t> all(settings.size());
    std::iota(all.begin(), all.end(), 0);
    return settingsNote(settings, all);
}

std::string settingThatRescales(const std::vector<Node>& settings, bool has_prices) {
    for (const Difference& difference : differencesAmong(settings)) {
        const std::string& key = difference.path.back();
        if (!difference.isConsequence() && (has_prices || key != "cost_weight") &&
            (!difference.isPolicy() || changesScaleOfSearch(key)))
            return settingInWords(settings, difference.path);
    }
    return {};
}

bool hasTunedCaveat(const Node& tree) {
    return tree.text("description").find(tuned_caveat) != std::string::npos;
}

std::string seenWorkloadNote(const Analysis& analysis, const std::set<std::size_t>& variants,
                             const std::vector<std::string>& names) {
    const auto has_seen = [](const Run* run) {
        return std::ranges::any_of(run->results.warnings, [](const std::string& warning) {
            return warning.ends_with(seen_workload_warning);
        });
    };
    std::vector<std::string> named;
    for (const std::size_t variant : variants)
        for (std::size_t point = 0; point < analysis.design().points(); ++point)
            if (std::ranges::any_of(analysis.runsOf(analysis.design().caseOf(variant, point)),
                                    has_seen)) {
                named.push_back(names[variant]);
                break;
            }
    return named.empty() ? "" : firstOf(named, 4) + " may have been trained on these workloads.";
}

std::string seenWorkloadNote(const Analysis& analysis) {
    std::set<std::size_t> all;
    for (std::size_t variant = 0; variant < analysis.design().variants.size(); ++variant)
        all.insert(variant);
    return seenWorkloadNote(analysis, all, analysis.design().variants);
}

std::string tunedNote(const Analysis& analysis) {
    const std::vector<Node>& settings = analysis.settings();
    return settings.size() > 1 && hasTunedCaveat(settings[0]) ? std::string(tuned_caveat) : "";
}

std::string testsText(const Analysis& analysis, const std::vector<std::size_t>& variants,
                      std::size_t baseline, const std::vector<std::string>& names) {
    std::vector<std::string> unpaired;
    bool any_paired = false;
    for (const std::size_t variant : variants) {
        if (!analysis.arePaired(variant, baseline))
            unpaired.push_back(names[variant]);
        else if (variant != baseline)
            any_paired = true;
    }
    if (unpaired.empty())
        return "paired t-test, Holm's correction";
    if (!any_paired)
        return "Welch's test, Holm's correction";
    return "Welch's test for " + firstOf(unpaired, 6) +
           "; otherwise paired t-test; Holm's correction";
}

std::string testsText(const Analysis& analysis) {
    const std::vector<std::string>& names = analysis.design().variants;
    std::vector<std::size_t> all(names.size());
    std::iota(all.begin(), all.end(), 0);
    return testsText(analysis, all, 0, names);
}

std::string starNote(const std::string& baseline, const std::string& tests) {
    return fmt::format("* differs from {} ({}, p < 0.05).", baseline, tests);
}

} // namespace lotka
