#include "engine/policies/hooks/answers.hpp"
#include "engine/policies/hooks/batch_list.hpp"
#include "engine/policies/planners/search.hpp"

namespace lotka {
namespace {

class KeptAnswers : public Hooks {
public:
    KeptAnswers(const PolicyContext& context, const HookMaker& make)
        : kept_(context.journal.newAnswers(answersKeyOf(context))), remarks_(context, &kept_),
          hooks_(make(remarks_)), has_finished_(keep(hooks_->hasFinished())) {}

    bool hasSecondHook() override { return hooks_->hasSecondHook(); }
    bool hasFinished() override { return has_finished_; }

    VmId schedule(const Cloud& cloud, CloudletId cloudlet, std::span<const VmId> vms) override {
        return keep(hooks_->schedule(cloud, cloudlet, vms));
    }

    void plan(policies::Search& search) override {
        hooks_->plan(search);
        const policies::BatchList list(search.evaluator());
        const policies::Schedule& schedule = search.chosen();
        for (std::size_t position = 0; position < list.size(); ++position)
            keep(list.vmAt(schedule, position));
        for (const std::uint32_t task : schedule.order)
            keep(list.positionOf(task));
        if (!std::exchange(has_planned_, true))
            keepRecord(search.record());
    }

    Scaling scale(const fields::OfScaling& view) override {
        Scaling scaling = hooks_->scale(view);
        keep(scaling.by_group.size());
        for (const std::optional<std::int64_t>& size : scaling.by_group)
            keep(size ? *size + 1 : 0);
        keep(scaling.vms);
        keep(remarks_.numberOf(scaling.reason));
        return scaling;
    }

    Rest keepAlive(const Cloud& cloud, VmId vm, double idle_s) override {
        const Rest rest = hooks_->keepAlive(cloud, vm, idle_s);
        for (const double number : {0.0, rest.keep_s, rest.prewarm_s})
            keep(number);
        return rest;
    }

    std::optional<std::string> admit(const Cloud& cloud, CloudletId cloudlet) override {
        std::optional<std::string> refusal = hooks_->admit(cloud, cloudlet);
        if (!keep(!refusal))
            keep(remarks_.numberOf(*refusal));
        return refusal;
    }

    std::size_t route(std::span<const Cloud> datacenters, std::span<const std::size_t> able,
                      CloudletId cloudlet) override {
        return keep(hooks_->route(datacenters, able, cloudlet));
    }

    std::uint32_t place(std::span<const Host> hosts, std::span<const std::uint32_t> fitting,
                        const VmRequest& vm) override {
        return keep(hooks_->place(hosts, fitting, vm));
    }

    Consolidation consolidate(const Cloud& cloud, const LoadHistory& history,
                              policies::HostPlan& plan) override {
        Consolidation decided = hooks_->consolidate(cloud, history, plan);
        keep(decided.moves.size());
        for (const VmMove& move : decided.moves) {
            keep(move.vm);
            keep(move.host);
        }
        keep(remarks_.numberOf(decided.reason));
        return decided;
    }

    std::optional<Resize> resize(const Cloud& cloud, const VmReading& reading) override {
        std::optional<Resize> wanted = hooks_->resize(cloud, reading);
        keep(wanted.has_value());
        if (wanted) {
            for (const double size : {wanted->pes, wanted->ram_mb, wanted->request_mips})
                keep(size);
            keep(remarks_.numberOf(wanted->reason));
        }
        return wanted;
    }

    HostScaling scaleHosts(const Cloud& cloud, std::span<const VmRequest> waiting) override {
        HostScaling decided = hooks_->scaleHosts(cloud, waiting);
        for (const std::vector<std::uint32_t>* hosts : {&decided.leases, &decided.releases}) {
            keep(hosts->size());
            for (const std::uint32_t host : *hosts)
                keep(host);
        }
        keep(remarks_.numberOf(decided.reason));
        return decided;
    }

    void finished(const Cloud& cloud, const Finish& finish) override {
        hooks_->finished(cloud, finish);
        keep(0);
    }

private:
    template <class Number>
    Number keep(Number number) {
        kept_.numbers.push_back(static_cast<double>(number));
        return number;
    }

    /// A cost is kept after a 1, and a plan without one has a 0 alone.
    void keepObjectives(const Objectives& point) {
        for (const double value : {point.makespan_s, point.energy_kwh, point.load_stddev_s})
            keep(value);
        if (keep(std::isfinite(point.cost)))
            keep(point.cost);
    }

    void keepRecord(const SearchRecord& record) {
        keep(record.convergence.size());
        for (const SearchStep& step : record.convergence) {
            keep(step.evaluations);
            keep(step.makespan_s);
        }
        keep(record.front.size());
        for (const Objectives& point : record.front)
            keepObjectives(point);
        keepObjectives(record.chosen);
        keep(record_has_scores + (record.is_estimate ? 1 : 0));
        for (const SearchStep& step : record.convergence)
            keep(std::isnan(step.score) ? -1 : step.score);
    }

    Answers& kept_;
    Remarks remarks_;
    std::unique_ptr<Hooks> hooks_;
    bool has_finished_;
    bool has_planned_ = false;
};

} // namespace

std::string answersKeyOf(const PolicyContext& context) {
    return context.stream_name.substr(context.stream_name.find('/') + 1);
}

std::unique_ptr<Hooks> keepingAnswers(const PolicyContext& context, const HookMaker& make) {
    return std::make_unique<KeptAnswers>(context, make);
}

} // namespace lotka
