#include "engine/policies/hooks/answers.hpp"
#include "engine/policies/hooks/batch_list.hpp"
#include "engine/policies/planners/search.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

/// The simulator checks each VM, host and datacenter that this answers, as it does any policy's.
class ReplayedAnswers : public Hooks {
public:
    ReplayedAnswers(const PolicyContext& context, std::shared_ptr<const Answers> answers,
                    bool has_second_hook, std::string file, Remarks& remarks)
        : context_(context), answers_(std::move(answers)), file_(std::move(file)),
          remarks_(remarks), has_second_hook_(has_second_hook),
          has_finished_(answers_ && answer() > 0) {}

    bool hasSecondHook() override { return has_second_hook_; }
    bool hasFinished() override { return has_finished_; }

    VmId schedule(const Cloud& /*cloud*/, CloudletId /*cloudlet*/,
                  std::span<const VmId> /*vms*/) override {
        return answer();
    }

    void plan(policies::Search& search) override {
        const policies::BatchList list(search.evaluator());
        policies::Schedule schedule = list.blank();
        for (std::size_t position = 0; position < list.size(); ++position)
            require(list.assign(schedule, position, position == 0 ? answer() : whole()));
        require(list.order(schedule, [&] { return whole(); }));
        if (!std::exchange(has_planned_, true))
            search.reportAs(searchRecord());
        search.insistOn(schedule);
    }

    Scaling scale(const fields::OfScaling& view) override {
        Scaling scaling{};
        const std::uint32_t groups = answer();
        require(groups == 0 || groups == view.group_sizes.size());
        scaling.by_group.resize(groups);
        for (std::optional<std::int64_t>& size : scaling.by_group)
            if (const std::uint32_t kept = whole(); kept > 0)
                size = kept - 1;
        scaling.vms = whole();
        scaling.reason = text();
        return scaling;
    }

    Rest keepAlive(const Cloud& /*cloud*/, VmId /*vm*/, double /*idle_s*/) override {
        require(answer() == 0);
        const double keep_s = number();
        const std::optional<Rest> rest = restFrom(keep_s, number());
        require(rest.has_value());
        return *rest;
    }

    std::optional<std::string> admit(const Cloud& /*cloud*/, CloudletId /*cloudlet*/) override {
        return answer() > 0 ? std::nullopt : std::optional(text());
    }

    std::size_t route(std::span<const Cloud> /*datacenters*/, std::span<const std::size_t> /*able*/,
                      CloudletId /*cloudlet*/) override {
        return answer();
    }

    std::uint32_t place(std::span<const Host> /*hosts*/, std::span<const std::uint32_t> /*fitting*/,
                        const VmRequest& /*vm*/) override {
        return answer();
    }

    Consolidation consolidate(const Cloud& /*cloud*/, const LoadHistory& /*history*/,
                              policies::HostPlan& /*plan*/) override {
        Consolidation decided;
        for (std::uint32_t left = answer(); left > 0; --left)
            decided.moves.push_back({whole(), whole()});
        decided.reason = text();
        return decided;
    }

    std::optional<Resize> resize(const Cloud& /*cloud*/, const VmReading& /*reading*/) override {
        if (answer() == 0)
            return std::nullopt;
        Resize wanted;
        for (const char* key : {"pes", "ram_mb", "request_mips"})
            if (const double size = number(); size != 0)
                require(setSize(wanted, key, size).empty());
        wanted.reason = text();
        return wanted;
    }

    HostScaling scaleHosts(const Cloud& /*cloud*/,
                           std::span<const VmRequest> /*waiting*/) override {
        HostScaling decided;
        for (std::uint32_t left = answer(); left > 0; --left)
            decided.leases.push_back(whole());
        for (std::uint32_t left = whole(); left > 0; --left)
            decided.releases.push_back(whole());
        decided.reason = text();
        return decided;
    }

    void finished(const Cloud& /*cloud*/, const Finish& /*finish*/) override {
        require(answer() == 0);
    }

private:
    void require(bool holds) const {
        if (!holds)
            throw InputError(
                {file_}, fmt::format("the stored answers of {} do not fit the run at t = {:.10g} "
                                     "s, as this file or the program has changed; run the "
                                     "study from Python again",
                                     inQuotes(context_.settings.text("name")), context_.now));
    }

    double number() {
        require(next_ < answers_->numbers.size());
        return answers_->numbers[next_++];
    }

    std::uint32_t whole() {
        const double value = number();
        require(value >= 0 && value < UINT32_MAX && value == std::floor(value));
        return static_cast<std::uint32_t>(value);
    }

    const std::string& text() {
        const std::uint32_t place = whole();
        require(place < answers_->texts.size());
        return answers_->texts[place];
    }

    /// Makes the remarks of the next call again, and returns the first number of its answer.
    std::uint32_t answer() {
        for (double mark = number(); mark < 0; mark = number()) {
            const std::string& said = text();
            if (mark == static_cast<double>(Remarks::record_mark))
                require(remarks_.record(said, number()).empty());
            else if (mark == static_cast<double>(Remarks::log_mark))
                remarks_.log(said);
            else
                remarks_.warn(said);
        }
        --next_;
        return whole();
    }

    Objectives objectives() {
        return {number(), number(), number(), whole() > 0 ? number() : absent};
    }

    SearchRecord searchRecord() {
        SearchRecord record;
        for (std::uint32_t left = whole(); left > 0; --left)
            record.convergence.push_back({number(), number()});
        for (std::uint32_t left = whole(); left > 0; --left)
            record.front.push_back(objectives());
        record.chosen = objectives();
        const std::uint32_t flags = whole();
        record.is_estimate = flags % 2 == 1;
        for (SearchStep& step : record.convergence)
            if (const double score = flags >= record_has_scores ? number() : -1; score >= 0)
                step.score = score;
        return record;
    }

    const PolicyContext& context_;
    std::shared_ptr<const Answers> answers_;
    std::string file_;
    Remarks& remarks_;
    std::size_t next_ = 0;
    bool has_second_hook_, has_finished_;
    bool has_planned_ = false;
};

} // namespace

// The answers are kept again, so that the results of a replay can be replayed in turn.
std::unique_ptr<Hooks> replaying(const PolicyContext& context,
                                 std::shared_ptr<const Answers> answers, bool has_second_hook,
                                 const std::string& file) {
    return keepingAnswers(context, [&](Remarks& remarks) {
        return std::make_unique<ReplayedAnswers>(context, std::move(answers), has_second_hook, file,
                                                 remarks);
    });
}

} // namespace lotka
