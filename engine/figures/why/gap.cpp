#include "engine/figures/why/gap.hpp"

#include "engine/figures/style.hpp"
#include "engine/figures/why/parts.hpp"
#include "engine/study/notes.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

class GapSplitter {
public:
    GapSplitter(const StudyData& data, CasePair cases, AccountOf of, const std::stop_token& stop)
        : data_(data), cases_(cases), kind_(kindOf(of)), metric_(metricNamed(kind_.metric)),
          baseline_(data.accountsOf(cases.baseline, stop)),
          other_(data.accountsOf(cases.other, stop)) {}

    Explanation explain() const {
        std::vector<Estimate> gaps;
        for (std::size_t part = 0; part < kind_.parts.size(); ++part)
            gaps.push_back(gapIn(part, {}));
        Explanation made{verdict()};
        if (gaps[0].n == 0) {
            made.figure.note =
                fmt::format("There is no gap to split, as both need {}.", kind_.needs);
            return made;
        }
        for (const std::string& sentence : {wholeText(), partsText(gaps), serviceText()})
            addSentence(made.text, sentence);
        made.figure = figureOf(gaps);
        made.figure.caption = made.text;
        return made;
    }

private:
    const std::string& nameOfCase(std::size_t case_index) const {
        return data_.design().variants[data_.design().variantOf(case_index)];
    }
    std::string amountText(double amount) const {
        return valueText(metric_, std::abs(amount), data_.analysis().currency());
    }

    /// `other` less `baseline`. It is paired as the study's own tests are, if every run has it.
    Estimate gapIn(std::size_t part, std::string_view service) const {
        const std::vector<double> first = valuesOfPart(*baseline_, kind_.of, part, service);
        std::vector<double> second = valuesOfPart(*other_, kind_.of, part, service);
        if (first.empty() || second.empty())
            return {};
        const Analysis& analysis = data_.analysis();
        const bool are_pairs =
            analysis.arePaired(data_.design().variantOf(cases_.baseline),
                               data_.design().variantOf(cases_.other)) &&
            first.size() == baseline_->size() && second.size() == other_->size() &&
            std::ranges::equal(analysis.runsOf(cases_.baseline), analysis.runsOf(cases_.other), {},
                               &Run::replication, &Run::replication);
        if (!are_pairs)
            return welchTest(estimate(first), estimate(second)).difference;
        std::ranges::transform(first, second, second.begin(), differenceOf);
        return estimate(second, std::abs(first[0]));
    }

    double meanOf(const std::vector<std::vector<Account>>& runs) const {
        return estimate(sumsOfAccount(runs, kind_.of)).mean;
    }

    /// The study's own verdict, which knows of chance and of short cases.
    std::string verdict() const {
        const Metric& metric = metricBehind(kind_.of);
        const Analysis& analysis = data_.analysis();
        const Design& design = data_.design();
        const Comparison comparison =
            analysis.compare(design.pointOf(cases_.other), metric,
                             design.variantOf(cases_.baseline))[design.variantOf(cases_.other)];
        return fmt::format(
            "{}: {} has {}, and {} has {}. That is {}.", metric.label, nameOfCase(cases_.other),
            valueText(metric, comparison.own.estimate.mean, analysis.currency()),
            nameOfCase(cases_.baseline),
            valueText(metric, comparison.baseline.estimate.mean, analysis.currency()),
            comparison.verdict());
    }

    /// For an account whose sum is not the metric of the verdict.
    std::string wholeText() const {
        if (&metricBehind(kind_.of) == &metric_)
            return {};
        return fmt::format("{} takes {} under {}, and {} under {}.",
                           kind_.of == AccountOf::Late ? "Work that completes late" : "A workflow",
                           amountText(meanOf(*other_)), nameOfCase(cases_.other),
                           amountText(meanOf(*baseline_)), nameOfCase(cases_.baseline));
    }

    /// Names the parts that have a twentieth or more of all that differs, the largest first.
    std::string partsText(const std::vector<Estimate>& gaps) const {
        double all = 0;
        std::vector<std::size_t> parts;
        for (const Estimate& gap : gaps) {
            parts.push_back(parts.size());
            all += std::abs(gap.mean);
        }
        if (all == 0)
            return "No part differs.";
        std::ranges::stable_sort(parts, std::greater(),
                                 [&](std::size_t part) { return std::abs(gaps[part].mean); });
        std::vector<std::string> texts;
        for (const std::size_t part : parts)
            if (const Estimate& gap = gaps[part]; std::abs(gap.mean) >= all / 20)
                texts.push_back(fmt::format(
                    "{} {} {}{}{}", amountText(gap.mean), gap.mean > 0 ? "more" : "less",
                    kind_.of >= AccountOf::Cost ? "on " : "", kind_.parts[part].label,
                    gap.ci_low <= 0 && gap.ci_high >= 0 ? " (within chance)" : ""));
        return fmt::format("{} spends {}.", nameOfCase(cases_.other), enumerated(texts));
    }

    std::string serviceText() const {
        constexpr std::size_t most_services = 50;
        const std::vector<NamedMetrics>& services =
            data_.analysis().runsOf(cases_.other).at(0)->results.services;
        const std::string* widest = nullptr;
        double widest_gap = 0;
        for (std::size_t i = 0; services.size() <= most_services && i < services.size(); ++i) {
            double gap = 0;
            for (std::size_t part = 0; part < kind_.parts.size(); ++part)
                gap += gapIn(part, services[i].name).mean;
            if (std::abs(gap) > std::abs(widest_gap)) {
                widest = &services[i].name;
                widest_gap = gap;
            }
        }
        return widest && services.size() > 1
                   ? fmt::format("Of the services, {} differs most, with {} {}.", inQuotes(*widest),
                                 amountText(widest_gap), widest_gap > 0 ? "more" : "less")
                   : "";
    }

    Figure figureOf(const std::vector<Estimate>& gaps) const {
        Figure figure{.name = std::string("gap-in-") + kind_.name,
                      .title = "The gap, part by part",
                      .x = axisOfAccount(kind_.of),
                      .y = {.reversed = true},
                      .is_lying = true};
        figure.x.title = withUnit(nameOfCase(cases_.other) + " less " + nameOfCase(cases_.baseline),
                                  metric_.unit);
        showInUsualUnit(figure.x, {}, data_.analysis().currency());
        for (std::size_t part = 0; part < gaps.size(); ++part) {
            const auto has = [&](const std::vector<std::vector<Account>>& runs) {
                return estimate(valuesOfPart(runs, kind_.of, part)).mean != 0;
            };
            if (!has(*baseline_) && !has(*other_))
                continue;
            const Estimate& gap = gaps[part];
            figure.bars.push_back({{.at = static_cast<double>(figure.bars.size()),
                                    .colour = colourOfPart(kind_.of, part),
                                    .name = kind_.parts[part].label,
                                    .text = briefText(gap.mean)},
                                   gap.mean,
                                   {gap.ci_low, gap.ci_high}});
            figure.y.categories.emplace_back(kind_.parts[part].label);
        }
        figure.note = gaps[0].n == 1 ? "One replication, so there are no intervals."
                                     : "Means of " + counted(gaps[0].n, "replication") +
                                           ", with 95% intervals.";
        return figure;
    }

    const StudyData& data_;
    CasePair cases_;
    const AccountKind& kind_;
    const Metric& metric_;
    std::shared_ptr<const std::vector<std::vector<Account>>> baseline_, other_;
};

} // namespace

const Metric& metricBehind(AccountOf of) {
    return metricNamed(of == AccountOf::Late        ? "sla_violation_rate"
                       : of == AccountOf::Workflows ? "makespan_s"
                                                    : kindOf(of).metric);
}

std::vector<AccountOf> accountsToCompare(const StudyData& data, CasePair cases,
                                         const std::stop_token& stop) {
    std::vector<AccountOf> all{AccountOf::Cost, AccountOf::Workflows, AccountOf::Time,
                               AccountOf::Late, AccountOf::Energy};
    std::erase_if(all, [&](AccountOf of) {
        return valuesOfPart(*data.accountsOf(cases.baseline, stop), of, 0).empty() &&
               valuesOfPart(*data.accountsOf(cases.other, stop), of, 0).empty();
    });
    return all;
}

std::string settingsBetween(const StudyData& data, CasePair cases) {
    const Design& design = data.design();
    const std::size_t other = design.variantOf(cases.other);
    std::vector<std::string> texts;
    for (const Difference& difference :
         differencesAmong(data.analysis().settings(), {design.variantOf(cases.baseline), other})) {
        if (difference.isConsequence())
            continue;
        const bool is_first = difference.values[0].variants[0] == other;
        texts.push_back(fmt::format("{} is {} against {}", difference.setting(),
                                    difference.values[is_first ? 0 : 1].text,
                                    difference.values[is_first ? 1 : 0].text));
    }
    return texts.empty() ? "They have the same settings."
                         : "In their settings, " + firstOf(texts, 5) + ".";
}

Explanation gapByPart(const StudyData& data, CasePair cases, AccountOf of,
                      const std::stop_token& stop) {
    return GapSplitter(data, cases, of, stop).explain();
}

} // namespace lotka
