#include "engine/study/analysis.hpp"

#include "engine/core/spread.hpp"
#include "engine/study/notes.hpp"

#include <cmath>
#include <set>

namespace lotka {
namespace {

/// Whether a run's value of a headline metric tells enough to earn it a column.
bool earnsColumn(const Metric& metric, const Metrics& run) {
    const double value = metric.of(run);
    if (metric.name == "rejected" || metric.name == "unfinished" || metric.name == "vms_unplaced" ||
        metric.name == "timeouts")
        return value >= 1;
    if (metric.name == "score") // With the makespan alone, it says the same as that.
        return run.hypervolume >= 0 && value >= 0;
    if (run.speedup >= 0 && (metric.name == "cold_start_rate" || metric.name == "idle_gb_s"))
        return value > 0; // Workflows may be billed as functions are.
    if (metric.name == "served_share")
        return value < 1 - 1e-9;
    const bool has_only_tenants = run.arrived == 0 && run.vm_migrations >= 0;
    if (run.vm_rejection_rate >= 0 &&
        (metric.name == "vm_migrations" || metric.name == "vm_wait_mean_s" ||
         metric.name.starts_with("sla")))
        return value > 0;
    if (has_only_tenants && (metric.name == "completed" || metric.name == "vm_seconds"))
        return false;
    return value >= 0;
}

} // namespace

double Reading::of(const Results& results) const {
    if (!part)
        return metric->of(results.metrics);
    const std::vector<NamedMetrics>& items = results.*part->items;
    const auto found = std::ranges::find(items, item, &NamedMetrics::name);
    return found == items.end() ? absent : metric->of(found->metrics);
}

Analysis::Analysis(const StudyResults& results)
    : results_(results), by_case_(results.design.cases()), run_counts_(by_case_.size()) {
    for (const Run& run : results.runs) {
        replications_ = std::max(replications_, ++run_counts_[run.case_index]);
        if (run.failure.empty())
            by_case_[run.case_index].push_back(&run);
    }
    for (const std::span<const Metric> some : {allMetrics(), recorded_->all()})
        for (const Metric& metric : some)
            if (std::ranges::any_of(results.runs, [&](const Run& run) {
                    return !std::isnan(metric.of(run.results.metrics));
                }))
                metrics_.push_back(&metric);
    findShares();
    findDraws();
    if (has("score") || has("hypervolume"))
        rescaled_by_ = settingThatRescales(settings(), has("cost"));
}

bool Analysis::has(const char* metric) const {
    return std::ranges::count(metrics_, &metricNamed(metric)) > 0;
}

std::string Analysis::rescaledBetween(std::size_t one, std::size_t other,
                                      const Metric& metric) const {
    if (rescaledBy(metric).empty())
        return {};
    return settingThatRescales(
        {settings()[design().variantOf(one)], settings()[design().variantOf(other)]}, has("cost"));
}

const Metric& Analysis::metric(std::string_view name) const {
    if (name == wallTime().name)
        return wallTime();
    const auto found = std::ranges::find(recorded_->all(), name, &Metric::name);
    return found == recorded_->all().end() ? metricNamed(name) : *found;
}

void Analysis::findShares() {
    for (std::size_t i = 0; i < design().cases(); ++i) {
        Metrics means;
        for (const char* name : share_metrics)
            means.*metricNamed(name).member = estimateOf(i, metricNamed(name)).mean;
        shares_.emplace_back(means,
                             std::isnan(means.user_requests) ? Population() : populationOfCase(i),
                             by_case_[i].size());
    }
    if (std::ranges::none_of(metrics_, [](const Metric* metric) {
            return metric->member == &Metrics::work_share ||
                   metric->member == &Metrics::tenant_share;
        }))
        estimateMissingShares();
    findBestShares();
}

Population Analysis::populationOfCase(std::size_t case_index) const {
    const std::size_t variant = design().variantOf(case_index);
    Population users =
        variant < settings().size() ? populationOf(settings()[variant]) : Population();
    for (std::size_t axis = 0; axis < design().axes.size(); ++axis)
        if (const Axis& swept = design().axes[axis]; swept.path.starts_with("workload") ||
                                                     swept.path == "duration_s" ||
                                                     swept.path == "warmup_s")
            users.setting += " " + swept.labels[design().pointOf(case_index) /
                                                design().strideOf(axis) % swept.labels.size()];
    return users;
}

/// Results from before version 0.2.1 have only counts, and their `arrived` includes what
/// `duration_s` kept from arriving. So work goes by completions, and tenants by their VM time, each
/// as a share of the best at the point.
void Analysis::estimateMissingShares() {
    for (std::size_t i = 0; i < design().cases(); ++i) {
        const auto meanOf = [&](const char* name) { return estimateOf(i, metricNamed(name)).mean; };
        auto& [served, work, tenants] = static_cast<std::array<double, 3>&>(shares_[i]);
        if (meanOf("arrived") > 0)
            work = meanOf("completed") / meanOf("arrived");
        else if (meanOf("arrived") == 0)
            tenants = meanOf("vm_seconds");
    }
    findBestShares();
    for (std::size_t i = 0; i < design().cases(); ++i)
        for (std::size_t measure = 1; measure < counted_measure; ++measure)
            shares_[i][measure] /= best_shares_[design().pointOf(i)][measure];
}

void Analysis::findBestShares() {
    best_shares_.assign(design().points(), {});
    for (std::size_t i = 0; i < design().cases(); ++i)
        best_shares_[design().pointOf(i)].raiseTo(shares_[i]);
}

void Analysis::findDraws() {
    for (const Node& variant : settings())
        draws_.emplace_back(variant);
    const std::set<Draws> distinct(draws_.begin(), draws_.end());
    for (const Draws& one : distinct)
        for (const Draws& other : distinct)
            are_all_paired_ = are_all_paired_ && one.pairsWith(other);
}

std::vector<const Metric*> Analysis::headlineMetrics() const {
    std::vector<const Metric*> shown;
    for (const std::string_view name : {"completed",      "rejected",        "unfinished",
                                        "served_share",   "work_share",      "tenant_share",
                                        "user_requests",  "vms_unplaced",    "vm_rejection_rate",
                                        "vm_wait_mean_s", "makespan_s",      "score",
                                        "hypervolume",    "response_mean_s", "sla_violation_rate",
                                        "timeouts",       "cold_start_rate", "idle_gb_s",
                                        "vm_seconds",     "host_seconds",    "packing_density",
                                        "cost",           "energy_kwh",      "under_time",
                                        "over_time",      "vm_migrations",   "slatah",
                                        "slav",           "slav_cloudsim"}) {
        const Metric& metric = metricNamed(name);
        const auto earns = [&](const Run& run) {
            if (!isShareMetric(name) || name == share_metrics[0])
                return earnsColumn(metric, run.results.metrics);
            // These are shown only where they alone make a case short.
            return metric.of(run.results.metrics) >= 0 &&
                   name == share_metrics.at(servedBy(run.case_index).measure);
        };
        if (std::ranges::any_of(results_.runs, earns))
            shown.push_back(&metric);
    }
    return shown;
}

const Results* Analysis::firstRun(std::size_t case_index) const {
    const std::vector<const Run*>& runs = by_case_[case_index];
    return !runs.empty() && runs[0]->replication == 0 ? &runs[0]->results : nullptr;
}

std::vector<double> Analysis::values(std::size_t case_index, const Reading& reading) const {
    std::vector<double> found;
    for (const Run* run : by_case_[case_index])
        if (const double value = reading.of(run->results); !std::isnan(value))
            found.push_back(value);
    return found;
}

Served Analysis::servedOfPart(std::size_t case_index, const Reading& reading) const {
    const Reading share(metricNamed("served_share"), reading.part, reading.item);
    Served served{.share = estimate(values(case_index, share)).mean, .is_of_part = true};
    for (std::size_t variant = 0; variant < design().variants.size(); ++variant) {
        const std::size_t rival = design().caseOf(variant, design().pointOf(case_index));
        served.best = std::fmax(served.best, estimate(values(rival, share)).mean);
    }
    return served;
}

Score Analysis::scoreOf(std::size_t case_index, const Reading& reading,
                        const Shares& rivals) const {
    Score score{estimate(values(case_index, reading)), run_counts_[case_index]};
    score.rescaled_by = rescaledBy(*reading.metric);
    if (!gainsByDoingLess(*reading.metric))
        return score;
    Shares best = rivals.comparableTo(shares_[case_index]);
    best.raiseTo(best_shares_[design().pointOf(case_index)]);
    score.served = servedBeside(shares_[case_index], best);
    // Dropping much of a small source hardly shows in the share of the whole run.
    if (reading.part && !score.served.isShort())
        if (const Served of_part = servedOfPart(case_index, reading); of_part.isShort())
            score.served = of_part;
    return score;
}

Analysis::Changes Analysis::changesOf(std::size_t baseline, std::size_t other,
                                      const Reading& reading) const {
    std::vector<double> bases = values(baseline, reading);
    const std::vector<double> own = values(other, reading);
    if (bases.empty() || bases.size() < run_counts_[baseline] || own.size() < run_counts_[other] ||
        !rescaledBetween(baseline, other, *reading.metric).empty())
        return {};
    Changes changes;
    if (!arePaired(design().variantOf(baseline), design().variantOf(other))) {
        changes.base_mean = spreadOf(bases).mean;
        for (const double value : own)
            changes.differences.push_back(differenceOf(changes.base_mean, value));
        changes.bases = std::move(bases);
        return changes;
    }
    bases.clear(); // In a stopped study, some have no twin.
    for (const Run* run : by_case_[other]) {
        const auto twin =
            std::ranges::lower_bound(by_case_[baseline], run->replication, {}, &Run::replication);
        if (twin == by_case_[baseline].end() || (*twin)->replication != run->replication)
            continue;
        bases.push_back(reading.of((*twin)->results));
        changes.differences.push_back(differenceOf(bases.back(), reading.of(run->results)));
    }
    changes.base_mean = bases.empty() ? 0 : spreadOf(bases).mean;
    changes.bases = std::move(bases);
    return changes;
}

std::vector<double> Analysis::percents(std::size_t baseline, std::size_t other,
                                       const Reading& reading) const {
    auto [differences, bases, base_mean] = changesOf(baseline, other, reading);
    for (double& difference : differences)
        difference *= 100 / base_mean;
    return base_mean == 0 ? std::vector<double>() : differences;
}

Comparison Analysis::compareCases(std::size_t baseline, std::size_t other,
                                  const Reading& reading) const {
    Comparison comparison{.is_paired =
                              arePaired(design().variantOf(baseline), design().variantOf(other)),
                          .own = scoreOf(other, reading),
                          .baseline = scoreOf(baseline, reading),
                          .better = reading.metric->better};
    comparison.own.rescaled_by = comparison.baseline.rescaled_by =
        rescaledBetween(baseline, other, *reading.metric);
    const auto [differences, bases, base_mean] = changesOf(baseline, other, reading);
    if (differences.empty())
        return comparison;
    if (comparison.is_paired) {
        comparison.difference = estimate(differences, std::abs(base_mean));
        if (comparison.difference.hasInterval()) {
            comparison.p_value = tTest(comparison.difference);
            comparison.p_wilcoxon = signedRankTest(differences);
            comparison.effect_size = comparison.difference.mean / comparison.difference.stddev;
        }
    } else {
        const WelchTest test = welchTest(comparison.baseline.estimate, comparison.own.estimate);
        comparison.difference = test.difference;
        comparison.p_value = test.p_value;
    }
    if (base_mean == 0)
        return comparison;
    comparison.percent = 100 * comparison.difference.mean / base_mean;
    const Estimate change =
        relativeChange(bases, differences, comparison.is_paired, comparison.difference);
    // Neither mean is below 0 if no value is, and then nor is their ratio.
    const bool has_floor =
        std::ranges::min(bases) >= 0 && std::ranges::min(values(other, reading)) >= 0;
    comparison.percent_low = has_floor && change.ci_low < -1 ? -100 : 100 * change.ci_low;
    comparison.percent_high = 100 * change.ci_high;
    return comparison;
}

std::vector<Comparison> Analysis::compare(std::size_t point, const Reading& reading,
                                          std::size_t baseline) const {
    std::vector<Comparison> comparisons(design().variants.size());
    std::vector<double> p_values(comparisons.size(), absent);
    for (std::size_t variant = 0; variant < comparisons.size(); ++variant) {
        if (variant != baseline)
            comparisons[variant] = compareCases(design().caseOf(baseline, point),
                                                design().caseOf(variant, point), reading);
        p_values[variant] = comparisons[variant].p_value;
    }
    const std::vector<double> adjusted = holm(p_values);
    for (std::size_t variant = 0; variant < comparisons.size(); ++variant)
        comparisons[variant].p_adjusted = adjusted[variant];
    return comparisons;
}

double Analysis::elasticSpeedup(std::size_t point, std::size_t variant) const {
    const std::size_t own_case = design().caseOf(variant, point);
    const std::size_t base_case = design().caseOf(0, point);
    double product = 1;
    for (const char* name : {"under_accuracy", "over_accuracy", "under_time", "over_time"}) {
        const Score base = scoreOf(base_case, metricNamed(name));
        const Score own = scoreOf(own_case, metricNamed(name));
        if (base.lacksValues() || own.lacksValues())
            return absent;
        product *=
            base.estimate.mean == own.estimate.mean ? 1 : base.estimate.mean / own.estimate.mean;
    }
    if (product != 1 && servedBy(product > 1 ? own_case : base_case).isShort())
        return absent;
    return product > 0 && product < infinity ? std::sqrt(std::sqrt(product)) : absent;
}

} // namespace lotka
