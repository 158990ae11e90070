#include "engine/figures/caption_notes.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

bool mayBeZero(const Score& score) {
    return score.estimate.ci_low <= 0 && score.estimate.ci_high >= 0;
}

} // namespace

CaptionNotes::CaptionNotes(const StudyData& data, const Selection& selection, const Style& style,
                           std::optional<std::size_t> baseline)
    : analysis_(data.analysis()), dimensions_(data.dimensions()), selection_(selection),
      style_(style), baseline_(baseline) {
    for (const std::string& name : data.design().variants)
        labels_.push_back(style.labelOf(name, name));
}

void CaptionNotes::add(const CellIndex& cell, const Metric& metric, const Score& score) {
    if (baseline_) {
        const CellIndex base = inVariant(cell, *baseline_);
        addScore(base, metric, reader_.scoreOf(base, metric));
        if (const Estimate change = reader_.changeOf(cell, metric, *baseline_);
            change.n > 1 && !change.hasInterval() && mayBeZero(reader_.scoreOf(base, metric))) {
            has_unbounded_change_ = true;
            addSentence(metric_notes_, "A change has no interval where the mean of " +
                                           labels_[*baseline_] + " may be 0.");
        }
    }
    if (&metric == &wallTime())
        addSentence(metric_notes_, "Wall time depends on the machine and its load.");
    if (!score.rescaled_by.empty())
        addSentence(metric_notes_,
                    "Scores and hypervolumes cannot be compared, as the variants differ in the " +
                        score.rescaled_by + ".");
    addScore(cell, metric, score);
}

void CaptionNotes::addScore(const CellIndex& cell, const Metric& metric, const Score& score) {
    variants_.insert(analysis_.design().variantOf(reader_.caseOf(cell)));
    short_cases_.addIfShort(titleOf(score.served.is_of_part ? cell : ofWholeRun(cell)),
                            score.served);
    if (score.estimate.n == 0)
        return;
    has_means_ = true;
    if (score.estimate.n < analysis_.replications()) {
        const std::string label = style_.bareTitleOf(metric.name, metric.title());
        fewer_values_.add(titleOf(cell), fmt::format("{}, n = {}", label, score.estimate.n));
    }
}

void CaptionNotes::addRun(const CellIndex& cell) {
    const std::size_t i = reader_.caseOf(cell);
    variants_.insert(analysis_.design().variantOf(i));
    short_cases_.addIfShort(titleOf(ofWholeRun(cell)), analysis_.servedBy(i));
}

CellIndex CaptionNotes::ofWholeRun(CellIndex cell) const {
    cell[0] = analysis_.design().variantOf(reader_.caseOf(cell));
    for (std::size_t i = 0; i < dimensions_.size(); ++i)
        cell[i] = dimensions_[i].part ? any_level : cell[i];
    return cell;
}

std::string CaptionNotes::titleOf(const CellIndex& cell) const {
    std::vector<std::string> levels;
    for (std::size_t i = 0; i < dimensions_.size(); ++i)
        if (cell[i] != any_level && (i == 0 ? labels_.size() : selection_.levels[i].size()) > 1)
            levels.push_back(levelTitle(dimensions_[i], cell[i], style_));
    return levels.empty() ? labels_[0] : joined(levels, " at ");
}

std::string CaptionNotes::replicationsText() const {
    return (fewer_values_.isEmpty() ? "" : "up to ") +
           counted(analysis_.replications(), "replication");
}

std::string CaptionNotes::fewerValuesNote() const {
    if (fewer_values_.isEmpty())
        return {};
    return "Fewer have a value in " + fewer_values_.text() + "." +
           (baseline_ ? " No change is given where a run has no value." : "");
}

std::string CaptionNotes::unpairedNote() const {
    std::vector<std::string> unpaired;
    for (const std::size_t variant : variants_)
        if (baseline_ && !analysis_.arePaired(variant, *baseline_))
            unpaired.push_back(labels_[variant]);
    if (unpaired.empty())
        return {};
    return fmt::format("For {}, the draws differ, so changes are from the mean of {}, and any "
                       "intervals are for independent runs.",
                       firstOf(unpaired, 6), labels_[*baseline_]);
}

std::string CaptionNotes::settingsNote() const {
    std::string note =
        lotka::settingsNote(analysis_.settings(), {variants_.begin(), variants_.end()});
    addSentence(note, variants_.size() > 1 ? tunedNote(analysis_) : "");
    addSentence(note, seenWorkloadNote(analysis_, variants_, labels_));
    return note;
}

std::string CaptionNotes::starNote() const {
    const std::size_t baseline = baseline_.value_or(0);
    return lotka::starNote(labels_[baseline],
                           testsText(analysis_, selection_.levels[0], baseline, labels_));
}

} // namespace lotka
