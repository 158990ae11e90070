#include "engine/tune/sensitivity/folder.hpp"

#include "engine/core/files/sheet.hpp"
#include "engine/io/scenario_file.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/tune/sensitivity/wins.hpp"

namespace lotka::sensitivity {
namespace fs = std::filesystem;
namespace {

using Names = std::vector<std::string>;

constexpr tune::WorkKind survey_kind{"sensitivity", "sensitivity", "sensitivity study",
                                     Output::Sensitivity};
constexpr const char* worlds_name = "worlds.csv";

void writeShare(const Estimate& share, CsvWriter& out) {
    out << share.mean << share.ci_low << share.ci_high;
}

std::string indicesCsv(const Survey& survey) {
    constexpr std::array directions{"", "rises", "falls", "mixed"};
    const Plan& plan = survey.plan;
    CsvWriter out;
    (out << Names{"variant", "metric", "setting", "first", "first_low", "first_high", "total",
                  "total_low", "total_high", "direction", "chance"})
        .endRow();
    for (std::size_t variant = 0; variant < plan.variants(); ++variant) {
        for (std::size_t metric = 0; metric < plan.metrics.size(); ++metric) {
            const Indices indices = indicesOf(survey, variant, metric);
            for (std::size_t knob = 0; const Influence& influence : indices.of_knobs) {
                out << plan.design.variants[variant] << plan.metrics[metric]
                    << plan.knobs[knob++].path;
                writeShare(influence.first, out);
                writeShare(influence.total, out);
                (out << std::string_view(
                            directions.at(static_cast<std::size_t>(influence.direction)))
                     << indices.chance.mean)
                    .endRow();
            }
        }
    }
    return out.take();
}

std::string winsCsv(const Survey& survey) {
    const Plan& plan = survey.plan;
    CsvWriter out;
    (out << Names{"variant", "metric", "share", "share_low", "share_high", "tied", "short",
                  "outside"})
        .endRow();
    for (std::size_t metric = 0; metric < plan.metrics.size(); ++metric) {
        const Wins wins(survey, metric);
        for (std::size_t variant = 0; wins.areDecided() && variant < plan.variants(); ++variant) {
            out << plan.design.variants[variant] << plan.metrics[metric];
            writeShare(wins.shareOf(variant), out);
            (out << wins.tiedShareOf(variant) << wins.shortShareOf(variant)
                 << wins.outsideShareOf(variant))
                .endRow();
        }
    }
    return out.take();
}

std::string worldsCsv(const Survey& survey) {
    const Plan& plan = survey.plan;
    CsvWriter out;
    out << Names{"world", "replication", "variant"};
    for (const tune::Knob& knob : plan.knobs)
        out << knob.path;
    (out << plan.metrics << std::string_view("short")).endRow();
    for (std::size_t world = 0; world < plan.worlds(); ++world) {
        const tune::Setting setting = settingOf(plan, survey.worlds[world]);
        for (std::size_t variant = 0; variant < plan.variants(); ++variant) {
            out << world << survey.worlds[world].replication << plan.design.variants[variant];
            for (const Node& value : setting) {
                if (const std::optional<double> number = parseNumber(value.value))
                    out << *number;
                else
                    out << (value.isScalar() ? value.value : writeYamlInline(value));
            }
            const Outcome& outcome = survey.at(world, variant);
            for (const double value : outcome.values)
                out << value;
            (out << std::string_view(outcome.is_short ? "true" : "false")).endRow();
        }
    }
    return out.take();
}

tune::WorkFolder openSurveyFolder(const fs::path& folder, const Plan& plan) {
    return {folder, survey_kind, plan, {"indices.csv", "wins.csv", worlds_name}};
}

/// The outcomes of a plan, from a folder in which it was finished.
Survey surveyIn(const fs::path& folder, const Plan& plan) {
    const std::string file = (folder / worlds_name).string();
    if (std::ranges::count(OutputFolder::damaged(folder, Output::Sensitivity), worlds_name) > 0)
        throw InputError({file}, "it is missing or was edited; run lotka-cli sensitivity again");
    const Sheet sheet(readText(file, limits::input_bytes), ',', file);
    if (sheet.rows() != 1 + plan.worlds() * plan.variants())
        throw InputError({file}, "it does not match " + survey_kind.manifestName() +
                                     "; run lotka-cli sensitivity again");
    Survey survey{plan, worldsOf(plan)};
    for (std::size_t row = 1; row < sheet.rows(); ++row) {
        Outcome& outcome = survey.outcomes.emplace_back();
        std::size_t column = 3 + plan.knobs.size();
        while (outcome.values.size() < plan.metrics.size())
            outcome.values.push_back(parseNumber(sheet.cell(row, column++)).value_or(absent));
        outcome.is_short = sheet.cell(row, column) == "true";
    }
    return survey;
}

} // namespace

tune::WorkFolder::Files tablesOf(const Survey& survey) {
    return {{"indices.csv", indicesCsv(survey)},
            {"wins.csv", winsCsv(survey)},
            {worlds_name, worldsCsv(survey)}};
}

FolderSurvey surveyToFolder(const Study& study, const Plan& plan, tune::RunningOptions options,
                            const fs::path& folder, Reuse reuse) {
    if (folder.empty())
        return {runSurvey(plan, options)};
    tune::WorkFolder kept = openSurveyFolder(folder, plan);
    if (!kept.begin(study, reuse))
        return {surveyIn(folder, plan), plan.worlds() * plan.variants()};
    Survey survey;
    kept.run([&](Checkpoint* checkpoint) {
        options.checkpoint = checkpoint;
        survey = runSurvey(plan, options);
    });
    kept.commit(tablesOf(survey), survey.stopped);
    return {std::move(survey), kept.resumed(), kept.replaced()};
}

void writeSurvey(const fs::path& folder, const Study& study, const Survey& survey) {
    tune::WorkFolder kept = openSurveyFolder(folder, survey.plan);
    kept.identify(study);
    kept.commit(tablesOf(survey), survey.stopped);
}

bool holdsSurvey(const fs::path& folder) {
    return fs::exists(folder / survey_kind.manifestName());
}

Survey readSurvey(const fs::path& folder) {
    const fs::path manifest = folder / survey_kind.manifestName();
    Problems problems;
    const Plan plan =
        planOf(parseScenario(readText(manifest, limits::scenario_bytes), manifest.string()),
               originOf(manifest), problems);
    if (hasErrors(problems))
        throw InputError(std::move(problems));
    return surveyIn(folder, plan);
}

} // namespace lotka::sensitivity
