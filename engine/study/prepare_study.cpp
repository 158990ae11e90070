#include "engine/core/cancel.hpp"
#include "engine/core/parallel.hpp"
#include "engine/policies/catalogue.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/study/study.hpp"

#include <fmt/format.h>

#include <set>

namespace lotka {
namespace {

/// Each problem once, naming its first case unless every case has it.
Problems mergeProblems(const std::vector<Problems>& by_case, const Design& design) {
    struct Found {
        Problem problem;
        std::size_t first_case, cases;
    };
    std::vector<Found> found;
    for (std::size_t i = 0; i < by_case.size() && found.size() < Reporter::most_kept; ++i) {
        for (const Problem& problem : by_case[i]) {
            if (const auto same = std::ranges::find(found, problem, &Found::problem);
                same != found.end())
                ++same->cases;
            else
                found.push_back({problem, i, 1});
        }
    }
    Problems merged;
    for (auto& [problem, first_case, cases] : found) {
        if (cases < by_case.size() && found.size() < Reporter::most_kept)
            problem.message += " (in " + design.titleOf(first_case) +
                               (cases > 1 ? fmt::format(" and {} more)", cases - 1) : ")");
        merged.push_back(std::move(problem));
    }
    return merged;
}

void reportUnusedAxis(const Study& study, const std::string& dotted, Problems& problems) {
    std::set<std::string> keys;
    const Path path = parsePath(study.tree, dotted);
    for (const Scenario& scenario : study.cases)
        for (const auto& [role, choice] : policy_roles)
            for (const Node& setting :
                 role == path[1] ? (scenario.*choice).settings.children : std::vector<Node>())
                keys.insert(setting.key);
    Reporter(study.tree, study.origin.file.string(), problems)
        .error({"sweep", dotted},
               fmt::format("no variant's {} uses {}; {}", path[1], inQuotes(path.back()),
                           suggestion(path.back(), {keys.begin(), keys.end()})));
}

/// Where variants are named after their policies, warns of one that runs another policy.
void reportMisleadingNames(const Study& study, Problems& problems) {
    const Design& design = study.design;
    const auto uses = [&](std::size_t variant, PolicyChoice Scenario::*choice) {
        for (std::size_t point = 0; point < design.points(); ++point)
            if ((study.cases[design.caseOf(variant, point)].*choice).kind() ==
                design.variants[variant])
                return true;
        return false;
    };
    for (const auto& [role, choice] : policy_roles) {
        std::vector<std::size_t> strays;
        bool any_true = false;
        for (std::size_t variant = 0; variant < design.variants.size(); ++variant) {
            any_true = any_true || uses(variant, choice);
            if (findParameter(policiesParameter().fields, role)
                    ->findKind(design.variants[variant]) &&
                std::ranges::none_of(policy_roles,
                                     [&](const auto& any) { return uses(variant, any.second); }))
                strays.push_back(variant);
        }
        for (const std::size_t variant : any_true ? strays : std::vector<std::size_t>())
            Reporter(study.tree, study.origin.file.string(), problems)
                .warn(Path{"variants"} + variant + "name",
                      fmt::format(
                          "its {} is {}, so its results would be mislabelled; rename it", role,
                          inQuotes((study.cases[design.caseOf(variant, 0)].*choice).kind())));
    }
}

} // namespace

Study prepareStudy(Node tree, Origin origin, std::size_t jobs) {
    requireKnownVersion(tree, origin.file.string());
    Study study{std::move(tree), std::move(origin)};
    Problems problems;
    validated(study.tree, study.origin, problems);
    // The rest of the file is judged as each case sees it.
    std::erase_if(problems, [](const Problem& problem) {
        return problem.path.empty() ||
               (problem.path[0] != "variants" && problem.path[0] != "sweep");
    });
    study.design = designOf(study.tree, study.origin.file.string(), problems);

    const Design& design = study.design;
    study.cases.resize(design.cases());
    std::vector<Problems> by_case(design.cases());
    std::vector swept(design.cases(), std::vector<bool>(design.axes.size()));
    const auto resolveCase = [&](std::size_t i) {
        throwIfStopped(study.origin.stop);
        study.cases[i] =
            resolve(treeOfCase(study.tree, design, i, study.origin, by_case[i], &swept[i]),
                    study.origin, by_case[i]);
    };
    resolveCase(0); // alone, so that the threads find its files already read
    parallelFor(design.cases() - 1, jobs, [&](std::size_t i) { resolveCase(i + 1); });

    const bool cases_failed = std::ranges::any_of(by_case, hasErrors);
    std::ranges::copy(mergeProblems(by_case, design), std::back_inserter(problems));
    if (cases_failed && !hasErrors(problems)) // They were crowded out by warnings.
        std::ranges::copy(*std::ranges::find_if(by_case, hasErrors), std::back_inserter(problems));
    for (std::size_t axis = 0; axis < design.axes.size() && !cases_failed; ++axis)
        if (std::ranges::none_of(swept, [&](const std::vector<bool>& used) { return used[axis]; }))
            reportUnusedAxis(study, design.axes[axis].path, problems);
    if (!cases_failed)
        reportMisleadingNames(study, problems);
    std::ranges::stable_sort(problems, {}, [](const Problem& problem) {
        return std::tie(problem.place.file, problem.place.line);
    });
    if (hasErrors(problems))
        throw InputError(std::move(problems));
    study.warnings = std::move(problems);
    return study;
}

} // namespace lotka
