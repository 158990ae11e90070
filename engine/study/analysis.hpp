#pragma once

#include "engine/study/comparison.hpp"
#include "engine/study/draws.hpp"
#include "engine/study/parts.hpp"
#include "engine/study/study.hpp"

namespace lotka {

/// A metric of a whole run, or of the item of one of its parts that has this name.
struct Reading {
    Reading(const Metric& of, const Part* in = nullptr, std::string_view name = {})
        : metric(&of), part(in), item(name) {}

    double of(const Results& results) const;

    const Metric* metric;
    const Part* part;
    std::string_view item;
};

/// The statistics of a study's results, which must outlive it.
class Analysis {
public:
    explicit Analysis(const StudyResults& results);

    const Design& design() const { return results_.design; }
    /// Of each variant, from `variantSettings`.
    const std::vector<Node>& settings() const { return results_.settings; }
    const std::string& currency() const { return results_.currency; }
    /// The most runs that a case has. It is below the design's if the study was stopped.
    std::size_t replications() const { return replications_; }
    /// The metrics that some run has a value for.
    const std::vector<const Metric*>& metrics() const { return metrics_; }
    /// What the policies recorded. `metrics` points into it.
    const std::shared_ptr<const RecordedMetrics>& recorded() const { return recorded_; }
    /// One of Lotka's own or a recorded one. Throws std::out_of_range for an unknown name.
    const Metric& metric(std::string_view name) const;
    /// Those of `metrics` that a summary table shows.
    std::vector<const Metric*> headlineMetrics() const;
    /// The results with the timeline; null if replication 0 of the case gave none.
    const Results* firstRun(std::size_t case_index) const;

    /// The case's runs that gave results, by replication.
    const std::vector<const Run*>& runsOf(std::size_t case_index) const {
        return by_case_[case_index];
    }
    std::vector<double> values(std::size_t case_index, const Reading& reading) const;
    Estimate estimateOf(std::size_t case_index, const Metric& metric) const {
        return estimate(values(case_index, metric));
    }
    const Shares& sharesOf(std::size_t case_index) const { return shares_[case_index]; }
    /// What the case served, beside the best at its point of the sweep.
    Served servedBy(std::size_t case_index) const {
        return servedBeside(shares_[case_index], best_shares_[design().pointOf(case_index)]);
    }
    /// The case's mean, and whether it may win. Where cases of several points are compared,
    /// `rivals` has the best shares among them.
    Score scoreOf(std::size_t case_index, const Reading& reading, const Shares& rivals = {}) const;

    /// As `settingThatRescales`, if the metric is on the scale of a search; otherwise empty.
    std::string rescaledBy(const Metric& metric) const {
        return isOnScaleOfSearch(metric.name) ? rescaled_by_ : "";
    }
    /// Whether two variants meet the same draws, so that their replications are pairs.
    bool arePaired(std::size_t variant, std::size_t other) const {
        return draws_.empty() || draws_[variant].pairsWith(draws_[other]);
    }
    bool areAllPaired() const { return are_all_paired_; }
    /// The difference of each of `other`'s runs from the case `baseline`, in percent of its mean.
    std::vector<double> percents(std::size_t baseline, std::size_t other,
                                 const Reading& reading) const;
    /// Compares two cases of one point. The result has no `p_adjusted`.
    Comparison compareCases(std::size_t baseline, std::size_t other, const Reading& reading) const;
    /// Compares each variant with `baseline` at one point. The baseline's own entry is empty.
    std::vector<Comparison> compare(std::size_t point, const Reading& reading,
                                    std::size_t baseline = 0) const;
    /// SPEC's elastic speedup of a variant: the geometric mean of the first variant's four
    /// elasticity measures over its own. Two zeros are a ratio of 1; one alone makes it `absent`.
    /// So does a run without a value, or a speedup that favours a short case.
    double elasticSpeedup(std::size_t point, std::size_t variant) const;

private:
    struct Changes {
        std::vector<double> differences;
        std::vector<double> bases; ///< The baseline's values: with pairs, that of each twin.
        double base_mean = 0;
    };
    /// Each run's value less that of its twin in the case `baseline`, or without pairs, less that
    /// case's mean. There are none if some run of either has no value.
    Changes changesOf(std::size_t baseline, std::size_t other, const Reading& reading) const;
    bool has(const char* metric) const;
    /// As `rescaledBy`, of two cases alone.
    std::string rescaledBetween(std::size_t one, std::size_t other, const Metric& metric) const;
    void findShares();
    /// As `populationOf`. Two points differ wherever the sweep changes the workload.
    Population populationOfCase(std::size_t case_index) const;
    void estimateMissingShares();
    void findBestShares();
    void findDraws();
    /// As `servedBy`, for the source or category of `reading` alone.
    Served servedOfPart(std::size_t case_index, const Reading& reading) const;

    const StudyResults& results_;
    std::vector<std::vector<const Run*>> by_case_;
    std::vector<std::size_t> run_counts_; ///< Of each case, including the runs that failed.
    std::size_t replications_ = 0;
    std::shared_ptr<const RecordedMetrics> recorded_ =
        std::make_shared<const RecordedMetrics>(recordedNames(results_.runs));
    std::vector<const Metric*> metrics_;
    std::vector<Shares> shares_;      ///< By case.
    std::vector<Shares> best_shares_; ///< By point.
    std::vector<Draws> draws_;
    bool are_all_paired_ = true;
    std::string rescaled_by_;
};

} // namespace lotka
