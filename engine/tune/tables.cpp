#include "engine/tune/tuning_folder.hpp"

#include "engine/io/csv.hpp"
#include "engine/io/yaml/yaml.hpp"

namespace lotka::tune {
namespace {

/// A column for every path that varies in some variant.
class KnobColumns {
public:
    explicit KnobColumns(const Plan& plan) : plan_(plan) {
        for (const VariantPlan& variant : plan.variants)
            for (const Knob& knob : variant.knobs)
                if (std::ranges::count(paths_, knob.path) == 0)
                    paths_.push_back(knob.path);
    }

    const std::vector<std::string>& names() const { return paths_; }
    std::vector<std::string> cells(std::size_t variant, const Setting& setting) const {
        std::vector<std::string> texts(paths_.size());
        for (std::size_t i = 0; i < setting.size(); ++i) {
            const auto column = std::ranges::find(paths_, plan_.variants[variant].knobs[i].path);
            texts[static_cast<std::size_t>(column - paths_.begin())] =
                setting[i].children.empty() ? setting[i].value : writeYamlInline(setting[i]);
        }
        return texts;
    }

private:
    const Plan& plan_;
    std::vector<std::string> paths_;
};

/// The columns of the aim, less those of a metric that an earlier one has.
std::vector<std::size_t> distinctColumns(const std::vector<Metric>& metrics, std::size_t count) {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < count; ++column)
        if (std::ranges::count(std::span(metrics).first(column), metrics[column].name,
                               &Metric::name) == 0)
            columns.push_back(column);
    return columns;
}

const char* truthOf(bool value) {
    return value ? "true" : "false";
}

std::string tunedCsv(const Tuning& tuning) {
    const Aim& aim = tuning.plan.aim;
    CsvWriter csv;
    csv << "variant"
        << "metric"
        << "mean"
        << "ci_low"
        << "ci_high"
        << "met"
        << "short";
    csv.endRow();
    for (std::size_t variant = 0; variant < tuning.plan.variants.size(); ++variant) {
        const std::optional<Checked> result =
            variant < tuning.variants.size() ? tuning.variants[variant].result : std::nullopt;
        const auto add = [&](const std::string& metric, const Estimate& found, bool met) {
            csv << tuning.plan.variants[variant].name << metric << found.mean << found.ci_low
                << found.ci_high << truthOf(met)
                << truthOf(result && outservedBy(tuning, variant, *result));
            csv.endRow();
        };
        for (std::size_t column = 0; column < aim.columns(); ++column)
            add(aim.nameOf(column), result ? result->estimates[column] : Estimate(),
                result && result->meets(aim, column));
        if (result && result->share.n > 0 && !aim.namesShare())
            add(share_metric, result->share, !outservedBy(tuning, variant, *result));
    }
    return csv.take();
}

std::string trialsCsv(const Tuning& tuning) {
    const KnobColumns knobs(tuning.plan);
    const std::vector<Metric> metrics = measuredMetrics(tuning.plan.aim);
    const std::vector<std::size_t> columns = distinctColumns(metrics, metrics.size());
    CsvWriter csv;
    csv << "variant"
        << "trial" << knobs.names() << "runs"
        << "fresh_runs";
    for (const std::size_t column : columns)
        csv << metrics[column].name;
    csv << "failure"
        << "short";
    csv.endRow();
    for (std::size_t variant = 0; variant < tuning.variants.size(); ++variant) {
        const std::vector<Trial>& trials = tuning.variants[variant].trials;
        for (TrialId id = 0; id < trials.size(); ++id) {
            const Trial& trial = trials[id];
            if (!trial.wasRun())
                continue;
            csv << tuning.plan.variants[variant].name << id << knobs.cells(variant, trial.setting)
                << trial.runs.size() << trial.fresh.size();
            for (const std::size_t column : columns)
                csv << trial.mean(column);
            csv << trial.failure << truthOf(trial.is_short);
            csv.endRow();
        }
    }
    return csv.take();
}

/// The columns of a setting that was checked, after its variant and a number.
class CheckedColumns {
public:
    explicit CheckedColumns(const Tuning& tuning) : tuning_(tuning) {}

    void writeHeader(CsvWriter& csv, const char* number) const {
        const auto add = [&](const std::string& metric) {
            csv << metric << metric + "_ci_low" << metric + "_ci_high";
        };
        csv << "variant" << number << knobs_.names() << "runs";
        for (const std::size_t column : columns_)
            add(aim_.nameOf(column));
        csv << "met";
        if (!aim_.namesShare())
            add(share_metric);
        csv << "short";
    }

    void write(CsvWriter& csv, std::size_t variant, std::size_t number, const Setting& setting,
               const Checked& checked) const {
        const auto add = [&](const Estimate& found) {
            csv << found.mean << found.ci_low << found.ci_high;
        };
        csv << tuning_.plan.variants[variant].name << number << knobs_.cells(variant, setting)
            << checked.estimates[0].n;
        for (const std::size_t column : columns_)
            add(checked.estimates[column]);
        csv << truthOf(checked.meets(aim_));
        if (!aim_.namesShare())
            add(checked.share);
        csv << truthOf(outservedBy(tuning_, variant, checked).has_value());
    }

private:
    const Tuning& tuning_;
    const Aim& aim_ = tuning_.plan.aim;
    KnobColumns knobs_{tuning_.plan};
    std::vector<std::size_t> columns_ = distinctColumns(measuredMetrics(aim_), aim_.columns());
};

std::string frontCsv(const Tuning& tuning) {
    const CheckedColumns columns(tuning);
    CsvWriter csv;
    columns.writeHeader(csv, "trial");
    csv.endRow();
    for (std::size_t variant = 0; variant < tuning.variants.size(); ++variant) {
        const Findings& findings = tuning.variants[variant];
        for (const Checked& point : findings.front) {
            columns.write(csv, variant, point.trial, findings.trials[point.trial].setting, point);
            csv.endRow();
        }
    }
    return csv.take();
}

std::string searchesCsv(const Tuning& tuning) {
    const CheckedColumns columns(tuning);
    CsvWriter csv;
    columns.writeHeader(csv, "search");
    (csv << "chosen").endRow();
    for (std::size_t variant = 0; variant < tuning.variants.size(); ++variant) {
        const Findings& findings = tuning.variants[variant];
        for (const Ending& ending : findings.endings) {
            columns.write(csv, variant, ending.search, ending.setting, ending.checked);
            (csv << truthOf(ending.search == findings.search)).endRow();
        }
    }
    return csv.take();
}

} // namespace

std::vector<TuningTable> tablesOf(const Plan& plan) {
    std::vector<TuningTable> tables{
        {"tuned.csv", tunedCsv}, {"trials.csv", trialsCsv}, {"front.csv", frontCsv}};
    if (plan.searches > 1)
        tables.push_back({"tuned-searches.csv", searchesCsv});
    return tables;
}

} // namespace lotka::tune
