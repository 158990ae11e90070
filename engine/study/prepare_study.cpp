#include "engine/core/cancel.hpp"
#include "engine/core/parallel.hpp"
#include "engine/scenario/edits.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/scenario/schema.hpp"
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
    const std::string role = policyPathIn(path).back();
    for (const Scenario& scenario : study.cases)
        forEachPolicy(scenario, [&](const Path& of_policy, const PolicyChoice& choice) {
            if (of_policy == Path{"policies", role} || startsWith(path, of_policy))
                for (const Node& setting : choice.settings.children)
                    keys.insert(setting.key);
        });
    const std::optional<Parameter> known = parameterAt(study.tree, path, study.origin);
    Reporter(study.tree, study.origin.file.string(), problems)
        .error({"sweep", dotted},
               fmt::format("no variant's {} uses {}; {}", role, inQuotes(path.back()),
                           known && known->condition
                               ? "it applies only " + known->condition_text
                               : suggestion(path.back(), {keys.begin(), keys.end()})));
}

/// Warns of a variant whose policy has the setting of an axis, and has turned it off.
void reportIdleAxis(const Study& study, std::size_t variant, const std::string& dotted,
                    Problems& problems) {
    const Design& design = study.design;
    Problems known;
    const Node tree =
        treeOfCase(study.tree, design, design.caseOf(variant, 0), study.origin, known);
    if (const std::optional<Parameter> parameter =
            parameterAt(tree, parsePath(tree, dotted), study.origin);
        parameter && parameter->condition)
        Reporter(study.tree, study.origin.file.string(), problems)
            .warn({"sweep", dotted},
                  fmt::format("it changes nothing in {}, as it applies only {}",
                              inQuotes(design.variants[variant]), parameter->condition_text));
}

/// `swept[case][axis]` says whether the axis reached a setting of that case.
void reportAxes(const Study& study, const std::vector<std::vector<bool>>& swept,
                Problems& problems) {
    const Design& design = study.design;
    for (std::size_t axis = 0; axis < design.axes.size(); ++axis) {
        const auto uses = [&](const std::vector<bool>& of_case) { return of_case[axis]; };
        if (std::ranges::none_of(swept, uses)) {
            reportUnusedAxis(study, design.axes[axis].path, problems);
            continue;
        }
        for (std::size_t variant = 0; variant < design.variants.size(); ++variant)
            if (std::ranges::none_of(
                    std::span(swept).subspan(design.caseOf(variant, 0), design.points()), uses))
                reportIdleAxis(study, variant, design.axes[axis].path, problems);
    }
}

/// Where variants are named after their policies, warns of one that runs another policy.
void reportMisleadingNames(const Study& study, Problems& problems) {
    const Design& design = study.design;
    const auto uses = [&](std::size_t variant, PolicyChoice PolicySet::*choice) {
        for (std::size_t point = 0; point < design.points(); ++point)
            if (const Scenario& scenario = study.cases[design.caseOf(variant, point)];
                (scenario.*choice).kind() == design.variants[variant] ||
                std::ranges::any_of(scenario.services, [&](const Service& service) {
                    return (service.policies.*choice).kind() == design.variants[variant];
                }))
                return true;
        return false;
    };
    for (const auto& [role, choice] : policy_roles) {
        std::vector<std::size_t> strays;
        bool any_true = false;
        for (std::size_t variant = 0; variant < design.variants.size(); ++variant) {
            any_true = any_true || uses(variant, choice);
            if (findParameter(study.origin.schema->policies().fields, role)
                    ->findKind(design.variants[variant]) &&
                std::ranges::none_of(policy_roles,
                                     [&](const auto& any) { return uses(variant, any.second); }))
                strays.push_back(variant);
        }
        for (const std::size_t variant : any_true ? strays : std::vector<std::size_t>())
            Reporter(study.tree, study.origin.file.string(), problems)
                .warn(Path{"variants"} + design.itemOf(variant) + "name",
                      fmt::format(
                          "its {} is {}, so its results would be mislabelled; rename it", role,
                          inQuotes((study.cases[design.caseOf(variant, 0)].*choice).kind())));
    }
}

/// Checks the keys that no case sees.
void checkTheRest(const Study& study, Problems& problems) {
    Problems found;
    validated(study.tree, study.origin, found);
    std::ranges::copy_if(found, std::back_inserter(problems), [](const Problem& problem) {
        return !problem.path.empty() &&
               (problem.path[0] == "variants" || problem.path[0] == "sweep" ||
                isPresentation(problem.path));
    });
}

/// Text that is equal for two trees just when their content is.
void spell(const Node& node, std::string& text) {
    text += fmt::format("{}:{}{}:{}{}:{}:", node.key.size(), node.key, node.value.size(),
                        node.value, static_cast<int>(node.shape), node.children.size());
    for (const Node& child : node.children)
        spell(child, text);
}

bool everyVariantHasASoundPoint(const std::vector<Problems>& by_case, const Design& design) {
    for (std::size_t variant = 0; variant < design.variants.size(); ++variant)
        if (std::ranges::all_of(
                std::span(by_case).subspan(design.caseOf(variant, 0), design.points()), hasErrors))
            return false;
    return true;
}

} // namespace

Study prepareStudy(Node tree, Origin origin, const Preparation& preparation) {
    requireKnownVersion(tree, origin.file.string());
    Study study{std::move(tree), std::move(origin)};
    Problems problems;
    study.design = designOf(study.tree, study.origin.file.string(), problems);

    const Design& design = study.design;
    study.cases.resize(design.cases());
    std::vector<Problems> by_case(design.cases());
    std::vector swept(design.cases(), std::vector<bool>(design.axes.size()));
    std::vector<std::string> spellings(design.cases());
    const auto resolveCase = [&](std::size_t i) {
        throwIfStopped(study.origin.stop);
        Node of_case = treeOfCase(study.tree, design, i, study.origin, by_case[i], &swept[i]);
        study.cases[i] = resolve(of_case, study.origin, by_case[i]);
        spell(of_case, spellings[i]);
        return of_case;
    };
    // One goes alone, so that the threads find its files already read.
    const std::size_t first = std::min(preparation.first_case, design.cases() - 1);
    if (const Node of_first = resolveCase(first); preparation.on_first) {
        Problems so_far = problems;
        std::ranges::copy(by_case[first], std::back_inserter(so_far));
        preparation.on_first(of_first, study.cases[first], so_far);
    }
    parallelFor(design.cases(), preparation.jobs, [&](std::size_t i) {
        if (i != first)
            resolveCase(i);
    });
    checkTheRest(study, problems);

    std::map<std::string_view, std::size_t> seen;
    for (std::size_t i = 0; i < design.cases(); ++i) {
        const auto error = std::ranges::find(by_case[i], Severity::Error, &Problem::severity);
        study.originals.push_back(
            error == by_case[i].end() ? seen.emplace(spellings[i], i).first->second : i);
        if (error != by_case[i].end())
            study.refusals[i] = error->message;
    }
    const bool cases_failed = !study.refusals.empty();
    const bool goes_on = preparation.skips_faulty_points && !hasErrors(problems) &&
                         everyVariantHasASoundPoint(by_case, design);
    std::ranges::copy(mergeProblems(by_case, design), std::back_inserter(problems));
    if (cases_failed && !hasErrors(problems)) // They were crowded out by warnings.
        std::ranges::copy(*std::ranges::find_if(by_case, hasErrors), std::back_inserter(problems));
    if (!cases_failed) {
        reportAxes(study, swept, problems);
        reportMisleadingNames(study, problems);
    }
    std::ranges::stable_sort(problems, {}, [](const Problem& problem) {
        return std::tie(problem.place.file, problem.place.line);
    });
    if (hasErrors(problems) && !(cases_failed && goes_on))
        throw InputError(std::move(problems));
    study.warnings = std::move(problems);
    return study;
}

} // namespace lotka
