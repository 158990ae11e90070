#pragma once

#include "engine/sim/failures/checkpoints.hpp"
#include "engine/sim/meters/meter_set.hpp"
#include "engine/sim/meters/requests/rates.hpp"

namespace lotka {

/// Tries, timeouts and wasted work of the requests that arrive after the warm-up: in all, and by
/// source and category. It fills in the entries that ResponseMeter has made, and makes the timeline
/// count requests where Census counted calls.
class RequestMeter : public Meter {
public:
    static constexpr bool is_inlined = true;

    explicit RequestMeter(const MeterContext& context) : Meter(context) {
        if (!isOn())
            return;
        sources_.resize(state_->workload.sources.size());
        categories_.resize(state_->workload.categories.size());
    }

    bool isOn() const { return state_->has_calls; }

    void on(const change::Tried& tried) {
        const Call& call = state_->callOf(tried.call);
        if (!call.isEntry())
            return;
        ++all_tries_;
        if (counts(call))
            post(tried.call, [&](Sums& account) {
                ++account.tries;
                account.requests += call.tries == 1 ? 1 : 0;
            });
    }

    void on(const change::TimedOut& late) {
        if (counts(state_->callOf(late.call)))
            post(late.call, [](Sums& account) { ++account.timeouts; });
    }

    void on(const change::Wasted& wasted) { waste(wasted.call, wasted.work_mi); }

    void on(const change::CallEnded& end) {
        if (end.ended.completed() || end.ended.is_cut_off)
            return;
        const CloudletId cloudlet = end.ended.cloudlet;
        const Call& call = state_->callOf(cloudlet);
        const Demand demand = state_->demandOf(cloudlet);
        const double own_share = call.hasWorked() ? 1
                                 : call.is_cancelled
                                     ? Checkpoints(*state_, cloudlet).whole() - demand.share_left
                                     : 0;
        waste(cloudlet, call.callees_mi + own_share * demand.length_mi * demand.pes);
    }

    void on(const change::Ended& ended) {
        if (!ended.completed())
            return;
        ++state_->answered;
        response_sum_s_ += state_->now - ended.arrival_s;
        if (ended.cloudlet >= state_->workload.drawn &&
            ended.arrival_s >= state_->scenario.warmup_s &&
            state_->callOf(ended.cloudlet).user != no_user)
            ++sources_[state_->workload.source[ended.cloudlet]].answers;
    }

    void sample(Sample& sample) const {
        sample.tries = all_tries_;
        sample.heard = sample.completed = static_cast<double>(state_->answered);
        sample.response_sum_s = response_sum_s_;
    }

    void measure(Results& results) const {
        write(whole_, results.metrics);
        if (state_->scenario.hasClosedLoops())
            results.metrics.user_requests = answersOfLoops();
        for (std::size_t i = 0; i < results.sources.size(); ++i)
            if (state_->scenario.workload[i].makesRequests())
                write(sources_[i], results.sources[i].metrics);
        const std::vector<std::string>& names = state_->workload.categories;
        for (NamedMetrics& category : results.categories)
            write(categories_[std::ranges::find(names, category.name) - names.begin()],
                  category.metrics);
        deriveRates(results.timeline, results.last_sample);
    }

private:
    struct Sums {
        double requests = 0, tries = 0, timeouts = 0, wasted_mi = 0;
        double answers = 0; ///< Of a closed loop.
    };

    /// In a sum, a busy loop would hide that a quiet one starves.
    double answersOfLoops() const {
        std::vector<double> answers;
        for (std::size_t i = 0; i < sources_.size(); ++i)
            if (state_->scenario.workload[i].isClosedLoop())
                answers.push_back(sources_[i].answers);
        double mean = 1;
        for (const double count : answers)
            mean *= std::pow(answers.size() > 1 ? std::max(count, 1.0) : count,
                             1 / static_cast<double>(answers.size()));
        return mean;
    }

    bool counts(const Call& call) const { return call.origin_s >= state_->scenario.warmup_s; }

    void post(CloudletId call, const auto& update) {
        update(whole_);
        update(sources_[state_->workload.source[call]]);
        update(categories_[state_->workload.category[call]]);
    }
    void waste(CloudletId call, double work_mi) {
        if (counts(state_->callOf(call)))
            post(call, [&](Sums& account) { account.wasted_mi += work_mi; });
    }

    static void write(const Sums& account, Metrics& metrics) {
        metrics.timeouts = account.timeouts;
        metrics.wasted_work_mi = account.wasted_mi;
        if (account.requests > 0)
            metrics.tries_per_request = account.tries / account.requests;
    }

    Sums whole_;
    std::vector<Sums> sources_, categories_;
    double all_tries_ = 0, response_sum_s_ = 0; ///< These two include the warm-up.
};

} // namespace lotka
