#include "engine/core/files/files.hpp"
#include "engine/core/files/sheet.hpp"
#include "engine/io/csv.hpp"
#include "engine/io/scenario_file.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/tune/tuning_folder.hpp"

#include <fmt/format.h>

namespace lotka::tune {
namespace fs = std::filesystem;
namespace {

/// One of a tuning's tables, whose columns are read by name as versions have added some.
class StoredTable {
public:
    StoredTable(const fs::path& file, const Design& design)
        : file_(file.string()), sheet_(readText(file, limits::input_bytes), ',', file_),
          design_(design) {
        for (std::size_t column = 0; sheet_.rows() > 0 && column < sheet_.width(0); ++column)
            columns_.emplace_back(sheet_.cell(0, column));
        if (columns_.size() < 3 || columns_[0] != "variant")
            throw InputError(
                {file_, 1, 1},
                "this is not the header of a tuning's table; use the folder as Lotka wrote it");
    }

    std::size_t rows() const { return sheet_.rows() - 1; }
    /// The paths that vary, which stand between the number of a row and its runs.
    std::vector<std::string> paths() const {
        return {columns_.begin() + 2, std::find(columns_.begin() + 2, columns_.end(), "runs")};
    }
    /// Empty in the columns that version 0.2 did not have.
    std::string text(std::size_t row, std::string_view column) const {
        const auto place = std::ranges::find(columns_, column) - columns_.begin();
        if (place == std::ssize(columns_) && column != "short" && !column.starts_with(share_metric))
            throw InputError({file_, 1, 1}, "there is no column " + inQuotes(column) +
                                                "; use the folder as Lotka wrote it");
        return std::string(unguardedText(sheet_.cell(row + 1, static_cast<std::size_t>(place))));
    }
    double number(std::size_t row, const std::string& column) const {
        const std::string cell = text(row, column);
        if (!cell.empty() && !parseNumber(cell))
            refuse(row, fmt::format("{} under {} is not a number", inQuotes(cell), column));
        return parseNumber(cell).value_or(absent);
    }
    std::size_t count(std::size_t row, const std::string& column) const {
        const double value = number(row, column);
        if (!(value >= 0 && value <= limits::runs))
            refuse(row, "there is no count under " + column);
        return static_cast<std::size_t>(value);
    }
    bool flag(std::size_t row, std::string_view column) const {
        return lowercase(text(row, column)) == "true";
    }
    std::size_t variant(std::size_t row) const {
        const auto found = std::ranges::find(design_.variants, text(row, "variant"));
        if (found == design_.variants.end())
            refuse(row, "this variant is not in the tuning's scenario");
        return static_cast<std::size_t>(found - design_.variants.begin());
    }
    Setting setting(std::size_t row, const std::vector<Knob>& knobs) const {
        Setting values;
        for (const Knob& knob : knobs) {
            const std::string cell = text(row, knob.path);
            values.push_back(cell.empty() ? Node()
                             : cell.starts_with('{') || cell.starts_with('[')
                                 ? parseYaml(cell, file_)
                                 : Node::scalar(cell));
        }
        return values;
    }
    [[noreturn]] void refuse(std::size_t row, const std::string& what) const {
        throw InputError({file_, sheet_.line(row + 1), 1},
                         what + "; use the folder as Lotka wrote it");
    }

private:
    std::string file_;
    Sheet sheet_;
    const Design& design_;
    std::vector<std::string> columns_;
};

Node treeIn(const fs::path& file) {
    return parseScenario(readText(file, limits::scenario_bytes), file.string());
}

class TuningReader {
public:
    explicit TuningReader(const fs::path& folder)
        : folder_(folder), tuned_(treeIn(folder / "tuned.yaml")) {
        const fs::path manifest = folder / "tuning-manifest.yaml";
        const fs::path file = fs::exists(manifest) ? manifest : folder / "tuned.yaml";
        Problems problems;
        static_cast<Variants&>(plan_) = variantsOf(treeIn(file), originOf(file), problems);
        if (hasErrors(problems))
            throw InputError(std::move(problems));
        for (const std::string& name : plan_.design.variants)
            plan_.variants.push_back({name});
        tuning_.variants.resize(plan_.variants.size());
    }

    Tuning read() {
        const StoredTable results(folder_ / "tuned.csv", plan_.design);
        readAim(results);
        readTrials();
        readChecks("front.csv", [](const StoredTable& table, std::size_t row, Findings& findings,
                                   Checked checked, const Setting& /*setting*/) {
            if (checked.trial = table.count(row, "trial");
                checked.trial >= findings.trials.size() || !findings.trials[checked.trial].wasRun())
                table.refuse(row, "this trial is not in trials.csv");
            findings.front.push_back(std::move(checked));
        });
        if (fs::exists(folder_ / "tuned-searches.csv"))
            readChecks("tuned-searches.csv", [&](const StoredTable& table, std::size_t row,
                                                 Findings& findings, Checked checked,
                                                 const Setting& setting) {
                findings.endings.push_back(
                    {table.count(row, "search"), setting, std::move(checked)});
                findings.search =
                    table.flag(row, "chosen") ? findings.endings.back().search : findings.search;
                plan_.searches = std::max(plan_.searches, findings.endings.size());
            });
        for (std::size_t row = 0; row < results.rows(); ++row)
            if (row == 0 || results.variant(row) != results.variant(row - 1))
                readResult(results, row);
        tuning_.stopped = std::ranges::any_of(
            tuning_.variants, [](const Findings& findings) { return !findings.result; });
        while (!tuning_.variants.empty() && tuning_.variants.back().trials.empty())
            tuning_.variants.pop_back();
        return std::move(tuning_);
    }

private:
    /// Without a manifest, a variant's rows name the goal and then what was limited. A last row
    /// that only reports the served share has its twin after `met` in front.csv.
    void readAim(const StoredTable& results) {
        Aim& aim = plan_.aim;
        if (results.rows() == 0)
            throw InputError({(folder_ / "tuned.csv").string()},
                             "it has no rows; use the folder as Lotka wrote it");
        aim.goal = results.text(0, "metric");
        const Node& tune = plan_.tree["tune"];
        aim.maximizes =
            tune.isMap() ? tune.has("maximize") : aim.metricOf(0).better == Better::Higher;
        for (const std::string key : {"at_most", "at_least"})
            for (const Node& limit : tune[key].children)
                aim.limits.push_back(
                    {limit.key, parseNumber(limit.value).value_or(absent), key == "at_most"});
        const bool reports_share =
            firstLineOf(folder_ / "front.csv").find(",met,served_share") != std::string::npos;
        for (std::size_t row = 1;
             !tune.isMap() && row < results.rows() && results.variant(row) == results.variant(0);
             ++row)
            if (const std::string metric = results.text(row, "metric");
                metric != share_metric || !reports_share)
                aim.limits.push_back({metric, tuned_["style"]["limits"].numberOr(metric, absent),
                                      ownOrRecordedMetric(metric).better != Better::Higher});
        std::size_t of_share = 0;
        while (of_share < aim.columns() && aim.nameOf(of_share) != share_metric)
            ++of_share;
        aim.share_columns = {of_share};
    }

    void readTrials() {
        const StoredTable table(folder_ / "trials.csv", plan_.design);
        for (const std::string& path : table.paths()) {
            std::set<std::size_t> holders;
            for (std::size_t row = 0; row < table.rows(); ++row)
                if (!table.text(row, path).empty() && holders.insert(table.variant(row)).second)
                    plan_.variants[table.variant(row)].knobs.push_back({path});
        }
        for (std::size_t row = 0; row < table.rows(); ++row) {
            const std::size_t variant = table.variant(row);
            Findings& findings = tuning_.variants[variant];
            const TrialId id = table.count(row, "trial");
            findings.trials.resize(std::max(findings.trials.size(), id + 1));
            Measures means;
            for (std::size_t column = 0; column < plan_.aim.columns(); ++column)
                means.push_back(table.number(row, plan_.aim.nameOf(column)));
            const std::size_t runs = table.count(row, "runs"),
                              fresh = table.count(row, "fresh_runs");
            if (findings.runs += runs + fresh; findings.runs > limits::runs)
                table.refuse(row, "these are more runs than a search can have");
            findings.trials[id] = {.setting = table.setting(row, plan_.variants[variant].knobs),
                                   .runs = std::vector(runs, means),
                                   .fresh = std::vector<Measures>(fresh),
                                   .failure = table.text(row, "failure"),
                                   .is_short = table.flag(row, "short")};
        }
    }

    template <class Take>
    void readChecks(const char* file, const Take& take) {
        const StoredTable table(folder_ / file, plan_.design);
        for (std::size_t row = 0; row < table.rows(); ++row) {
            const auto estimateOf = [&](const std::string& metric) {
                const double mean = table.number(row, metric);
                return Estimate{std::isnan(mean) ? 0 : table.count(row, "runs"), mean, absent,
                                table.number(row, metric + "_ci_low"),
                                table.number(row, metric + "_ci_high")};
            };
            Checked checked{
                .share = estimateOf(share_metric),
                .stated = Checked::Stated{std::vector(plan_.aim.columns(), table.flag(row, "met")),
                                          table.flag(row, "short")}};
            for (std::size_t column = 0; column < plan_.aim.columns(); ++column)
                checked.estimates.push_back(estimateOf(plan_.aim.nameOf(column)));
            const std::size_t variant = table.variant(row);
            take(table, row, tuning_.variants[variant], std::move(checked),
                 table.setting(row, plan_.variants[variant].knobs));
        }
    }

    /// The checked trial that has the settings of tuned.yaml, or else the figure of tuned.csv.
    std::optional<TrialId> trialOfResult(std::size_t variant, double goal) const {
        const Findings& findings = tuning_.variants[variant];
        Problems ignored;
        const Node tree = treeOfCase(tuned_, plan_.design, variant, plan_.origin, ignored);
        const auto isTuned = [&](const Trial& trial) {
            for (std::size_t i = 0; i < trial.setting.size(); ++i) {
                const std::optional<Path> path =
                    tryPath(tree, plan_.variants[variant].knobs[i].path);
                const Node value = path ? tree.at(*path) : Node();
                if (trial.setting[i].isScalar() &&
                    trial.setting[i].value != (value.isMap() ? value.text("kind") : value.value))
                    return false;
            }
            return !trial.fresh.empty();
        };
        if (const auto found = std::ranges::find_if(findings.trials, isTuned);
            found != findings.trials.end())
            return found - findings.trials.begin();
        for (const Checked& point : findings.front)
            if (point.estimates[0].mean == goal)
                return point.trial;
        return std::nullopt;
    }

    /// `first` is the row of a variant's goal.
    void readResult(const StoredTable& table, std::size_t first) {
        const std::size_t variant = table.variant(first);
        if (std::isnan(table.number(first, "mean")))
            return;
        const std::optional<TrialId> trial = trialOfResult(variant, table.number(first, "mean"));
        if (!trial || first + plan_.aim.columns() > table.rows())
            table.refuse(first, "this result does not match tuned.yaml and trials.csv");
        Findings& findings = tuning_.variants[variant];
        Checked result{*trial, {}, {}, {}, Checked::Stated{{}, table.flag(first, "short")}};
        for (std::size_t row = first; row < table.rows() && table.variant(row) == variant; ++row) {
            const Estimate found{findings.trials[*trial].fresh.size(), table.number(row, "mean"),
                                 absent, table.number(row, "ci_low"), table.number(row, "ci_high")};
            if (table.text(row, "metric") == share_metric)
                result.share = found;
            if (row - first < plan_.aim.columns()) {
                result.estimates.push_back(found);
                result.stated->met.push_back(table.flag(row, "met"));
            }
        }
        if (result.estimates.size() < plan_.aim.columns())
            table.refuse(first, "this result lacks a row");
        findings.result = std::move(result);
    }

    fs::path folder_;
    Node tuned_;
    Tuning tuning_;
    Plan& plan_ = tuning_.plan;
};

} // namespace

bool holdsTuning(const fs::path& folder) {
    return fs::exists(folder / "tuned.csv") && fs::exists(folder / "tuned.yaml");
}

Tuning readTuning(const fs::path& folder) {
    return TuningReader(folder).read();
}

} // namespace lotka::tune
