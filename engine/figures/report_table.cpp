#include "engine/figures/report_table.hpp"

#include "engine/core/settings/validate.hpp"
#include "engine/figures/caption_notes.hpp"
#include "engine/figures/grammar.hpp"
#include "engine/figures/subject.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

constexpr std::size_t most_entries = 20'000;

/// A table's declaration, with every name looked up.
struct TablePlan {
    Node settings;
    Selection selection;
    std::vector<const Metric*> metrics;
    std::vector<std::size_t> rows, across;
    std::optional<std::size_t> baseline;
};

TablePlan readTable(const Node& tree, const Path& path, const Dimensions& dimensions,
                    const Style& style, Reporter& reporter) {
    TablePlan plan{validateAt(tableParameter(), tree, path, reporter)};
    const Node& settings = plan.settings;
    NameReader names(tree, dimensions, path, reporter);
    for (const Node& name : settings["rows"].children)
        if (const auto dimension = names.dimension({"rows"}, name.value);
            dimension && std::ranges::count(plan.rows, *dimension) == 0)
            plan.rows.push_back(*dimension);
    if (settings.has("columns"))
        if (const auto dimension = names.dimension({"columns"}, settings.text("columns"))) {
            plan.across.push_back(*dimension);
            std::erase(plan.rows, *dimension);
        }
    std::vector<std::size_t> used = plan.rows;
    used.insert(used.end(), plan.across.begin(), plan.across.end());
    plan.selection = names.select(settings["where"], used, style);
    // What else differs goes first, so that variants stand together.
    std::vector<std::size_t> others;
    for (std::size_t i = 1; i <= dimensions.size(); ++i)
        if (const std::size_t dimension = i % dimensions.size();
            plan.selection.levels[dimension].size() > 1 && std::ranges::count(used, dimension) == 0)
            others.push_back(dimension);
    plan.rows.insert(plan.rows.begin(), others.begin(), others.end());
    if (plan.rows.empty() && plan.across != std::vector<std::size_t>{0})
        plan.rows.push_back(0);

    for (const Node& name : settings["metrics"].children) {
        if (const Metric* metric = names.metric({"metrics"}, name.value)) {
            names.requireScope({"metrics"}, *metric, plan.selection);
            plan.metrics.push_back(metric);
        }
    }
    for (const Node& unit : settings["units"].children)
        if (const Metric* metric = names.metric({"units", unit.key}, unit.key);
            metric && !takersOf(unit.value, {{metric->title(), metric->measure}})[0])
            names.error({"units", unit.key},
                        unitRefusal(unit.value, {metric->title(), metric->measure}));
    if (settings.has("relative_to"))
        plan.baseline = names.level({"relative_to"}, 0, settings.text("relative_to"));
    if (plan.baseline && plan.selection.levels[0].size() > 1)
        std::erase(plan.selection.levels[0], *plan.baseline);
    if (plan.selection.count(plan.rows) * plan.selection.count(plan.across) *
            static_cast<double>(plan.metrics.size()) >
        most_entries)
        names.error({}, "it is past the limit of " + counted(most_entries, "cell") +
                            "; choose some with where");
    return plan;
}

/// Two digits of the column's middle interval, and one of its narrowest; without intervals, four of
/// its middle value.
int decimalsFor(const std::vector<Estimate>& column) {
    std::vector<double> margins, sizes;
    bool are_whole = true;
    for (const Estimate& each : column) {
        // A change that is the same share in every replication has an interval of no width.
        if (each.ci_high - each.mean > 1e-9 * std::abs(each.mean))
            margins.push_back(each.ci_high - each.mean);
        if (std::abs(each.mean) > 0)
            sizes.push_back(std::abs(each.mean));
        are_whole = are_whole && (each.n == 0 || each.mean == std::round(each.mean));
    }
    const auto placeOf = [](double value) {
        return -static_cast<int>(std::floor(std::log10(value)));
    };
    std::ranges::sort(margins);
    std::ranges::sort(sizes);
    if (!margins.empty()) {
        const int usual = placeOf(margins[margins.size() / 2]) + 1;
        return std::clamp(std::clamp(placeOf(margins[0]), usual, usual + 1), 0, 9);
    }
    return are_whole ? 0 : std::clamp(placeOf(sizes[sizes.size() / 2]) + 3, 0, 9);
}

/// The interval of a change is lopsided, and so is given by its ends.
void writeInterval(const Estimate& of, int decimals, bool is_change, ReportTable::Entry& entry) {
    if (!is_change)
        entry.margin = fixedText(of.ci_high - of.mean, decimals);
    else
        entry.ends = fmt::format("[{}, {}]", fixedText(of.ci_low, decimals),
                                 fixedText(of.ci_high, decimals));
}

class TableMaker {
public:
    TableMaker(TablePlan plan, const StudyData& data, Style style)
        : plan_(std::move(plan)), data_(data), style_(std::move(style)) {}

    void make(ReportTable& table) {
        const Dimensions& dimensions = data_.dimensions();
        const std::vector<CellIndex> heads =
            plan_.selection.cells(plan_.across, plan_.selection.first());
        for (const std::size_t i : plan_.rows)
            table.stubs.push_back(
                {dimensions[i].key,
                 style_.titleOf(dimensions[i].key,
                                style_.titleOf(dimensions[i].name, dimensions[i].title))});
        for (const CellIndex& cell : plan_.selection.cells(plan_.rows, plan_.selection.first()))
            addRow(cell, table);
        for (const Metric* metric : plan_.metrics) {
            const std::size_t first = table.columns.size();
            const ShownUnit unit = unitOf(table, first, heads.size(), *metric);
            for (const CellIndex& head : heads)
                table.columns.push_back(columnOf(*metric, unit, head));
            format(table, first, heads.size(), *metric, unit.factor);
        }
        table.caption =
            plan_.settings.has("caption") ? plan_.settings.text("caption") : captionOf(table);
        if (const std::string note = notes_.shortNote(); !note.empty())
            addSentence(table.caption, "† " + note);
    }

private:
    /// Of one metric's `count` columns. Entries are in a unit that the user chose already.
    ShownUnit unitOf(const ReportTable& table, std::size_t first, std::size_t count,
                     const Metric& metric) const {
        const Node& chosen = plan_.settings["units"][metric.name];
        if (plan_.baseline || chosen.isScalar() || style_.statesUnit(std::string(metric.name)))
            return {Measure::Plain, plan_.baseline ? "% change" : chosen.value, {}, {}};
        std::vector<double> means;
        for (const ReportTable::Row& row : table.rows)
            for (const ReportTable::Entry& entry : std::span(row.entries).subspan(first, count))
                means.push_back(entry.score.estimate.mean);
        return {metric, means, style_.currency()};
    }

    ReportTable::Column columnOf(const Metric& metric, const ShownUnit& unit,
                                 const CellIndex& head) const {
        const std::string name(metric.name);
        const std::string title = style_.titleOf(name, inUnit(metric.title(), unit.name));
        if (plan_.across.empty())
            return {name, title};
        const Dimension& across = data_.dimensions()[plan_.across[0]];
        const std::size_t level = head[plan_.across[0]];
        return {fmt::format("{} {}", name, across.levels[level]), levelTitle(across, level, style_),
                title};
    }

    ReportTable::Entry entryOf(const CellIndex& cell, const Metric& metric) {
        ReportTable::Entry entry{.score = reader_.scoreOf(cell, metric)};
        notes_.add(cell, metric, entry.score);
        Estimate& shown = entry.score.estimate;
        if (plan_.baseline) {
            shown = reader_.changeOf(cell, metric, *plan_.baseline);
            entry.score.runs = shown.n; // A change has every run's value, or none.
        } else if (const Node& unit = plan_.settings["units"][metric.name]; !unit.isEmpty()) {
            shown = shown.times(*conversion(std::string(metric.unit), unit.value));
        }
        if (shown.n == 0)
            return {};
        if (shown.n < data_.analysis().replications())
            entry.count = fmt::format("(n = {})", shown.n);
        entry.differs = plan_.settings.flag("significance") &&
                        reader_.differs(cell, metric, plan_.baseline.value_or(0));
        return entry;
    }

    void addRow(const CellIndex& cell, ReportTable& table) {
        ReportTable::Row row;
        for (const std::size_t i : plan_.rows) {
            row.keys.push_back(data_.dimensions()[i].levels[cell[i]]);
            row.labels.push_back(data_.dimensions()[i].labelOf(cell[i], style_));
        }
        std::vector<CellIndex> rivals;
        for (const Metric* metric : plan_.metrics) {
            for (const CellIndex& at : plan_.selection.cells(plan_.across, cell)) {
                row.entries.push_back(entryOf(at, *metric));
                rivals.push_back(inVariant(at, any_level));
            }
        }
        // A source that this variant does not have.
        if (std::ranges::all_of(row.entries,
                                [](const auto& entry) { return entry.score.estimate.n == 0; }) &&
            std::ranges::any_of(plan_.rows,
                                [&](std::size_t i) { return data_.dimensions()[i].part; }))
            return;
        table.rows.push_back(std::move(row));
        rivals_.push_back(std::move(rivals));
    }

    /// Gives one metric's columns their precision, and marks the best among variants that are
    /// otherwise alike.
    void format(ReportTable& table, std::size_t first, std::size_t count, const Metric& metric,
                double factor) const {
        std::vector<Estimate> all;
        std::map<CellIndex, std::vector<ReportTable::Entry*>> contests;
        for (std::size_t row = 0; row < table.rows.size(); ++row) {
            for (std::size_t column = first; column < first + count; ++column) {
                ReportTable::Entry& entry = table.rows[row].entries[column];
                all.push_back(entry.score.estimate.times(factor));
                contests[rivals_[row][column]].push_back(&entry);
            }
        }
        const auto estimatesOf = [&](const std::vector<ReportTable::Entry*>& entries) {
            std::vector<Estimate> estimates;
            for (const ReportTable::Entry* entry : entries)
                estimates.push_back(entry->score.estimate.times(factor));
            return estimates;
        };
        const int usual_decimals = decimalsFor(all);
        Range sizes = no_range; // Of each contest's largest mean.
        for (const auto& [cell, entries] : contests) {
            double size = absent;
            for (const Estimate& each : estimatesOf(entries))
                size = std::fmax(size, std::abs(each.mean) > 0 ? std::abs(each.mean) : absent);
            sizes = unionOf(sizes, {size, size});
        }
        for (auto& [cell, entries] : contests) {
            // Montage and Epigenomics differ a hundredfold, so no one precision suits both.
            const int decimals = !plan_.baseline && sizes.to > 20 * sizes.from
                                     ? decimalsFor(estimatesOf(entries))
                                     : usual_decimals;
            std::vector<Score> scores;
            for (ReportTable::Entry* entry : entries) {
                const Estimate of = entry->score.estimate.times(factor);
                entry->mean = of.n == 0 ? "–" : fixedText(of.mean, decimals);
                if (of.hasInterval() && plan_.settings.flag("intervals"))
                    writeInterval(of, decimals, plan_.baseline.has_value(), *entry);
                // Means that print alike are tied.
                scores.emplace_back(entry->score).estimate.mean =
                    parseNumber(fmt::format("{:.{}f}", of.mean, decimals)).value_or(absent);
            }
            if (plan_.baseline) { // It has no row, but may still be the best.
                scores.push_back(reader_.scoreOf(inVariant(cell, *plan_.baseline), metric));
                scores.back().estimate.mean = 0;
            }
            const std::vector<bool> winners = winnersAmong(scores, metric.better);
            for (std::size_t i = 0; i < entries.size(); ++i)
                entries[i]->is_best = winners[i] && plan_.settings.flag("best");
        }
    }

    std::string captionOf(const ReportTable& table) const {
        bool any_margin = false, any_best = false, any_mark = false;
        for (const ReportTable::Row& row : table.rows) {
            for (const ReportTable::Entry& entry : row.entries) {
                any_margin = any_margin || !entry.margin.empty() || !entry.ends.empty();
                any_best = any_best || entry.is_best;
                any_mark = any_mark || entry.differs;
            }
        }
        const std::string& name = data_.design().variants[plan_.baseline.value_or(0)];
        const std::string baseline = style_.labelOf(name, name);
        std::vector<std::string> labels;
        for (const Metric* metric : plan_.metrics)
            labels.push_back(style_.bareTitleOf(metric->name, metric->title()));
        std::vector<std::size_t> shown = plan_.rows;
        shown.insert(shown.end(), plan_.across.begin(), plan_.across.end());
        shown.push_back(0);
        std::string caption = (labels.size() > 4 ? "Results" : listOfLabels(labels)) +
                              splitText(data_.dimensions(), plan_.selection, shown, style_) +
                              (plan_.baseline ? ", as a change from " + baseline : "") + ".";
        addSentence(caption, data_.analysis().replications() <= 1
                                 ? "One replication."
                                 : fmt::format("Means of {}{}.", notes_.replicationsText(),
                                               any_margin ? ", with 95% intervals" : ""));
        std::vector<std::size_t> fixed;
        for (std::size_t i = 1; i < data_.dimensions().size(); ++i)
            if (const std::vector<std::size_t>& levels = plan_.selection.levels[i];
                levels.size() == 1 && levels[0] != any_level &&
                data_.dimensions()[i].levels.size() > 1 && std::ranges::count(plan_.rows, i) == 0)
                fixed.push_back(i);
        addSentence(caption,
                    confinementText(data_.dimensions(), plan_.selection.first(), fixed, style_));
        if (plan_.baseline) {
            addSentence(caption, notes_.fewerValuesNote());
            addSentence(caption, notes_.unpairedNote());
        }
        addSentence(caption, notes_.metricNotes());
        addSentence(caption, notes_.settingsNote());
        addSentence(caption, any_best ? "The best mean is in bold." : "");
        addSentence(caption, any_mark ? notes_.starNote() : "");
        return caption;
    }

    TablePlan plan_;
    const StudyData& data_;
    Style style_;
    CellReader reader_{data_.analysis(), data_.dimensions(), plan_.selection};
    CaptionNotes notes_{data_, plan_.selection, style_, plan_.baseline};
    std::vector<std::vector<CellIndex>> rivals_; ///< Of each entry: its cell, with any variant.
};

} // namespace

std::vector<double> numberWidthsPt(const ReportTable& table) {
    std::vector<double> widths;
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        std::size_t mean = 0, margin = 0, count = 0;
        int marks = 0;
        for (const ReportTable::Row& row : table.rows) {
            const ReportTable::Entry& entry = row.entries[column];
            mean = std::max(mean, entry.mean.size());
            margin = std::max(margin, entry.margin.size());
            count = std::max(count, entry.count.size() + entry.ends.size());
            marks =
                std::max(marks, (entry.differs ? 1 : 0) + (entry.score.served.isShort() ? 1 : 0));
        }
        widths.push_back(4.1 * static_cast<double>(mean + margin + count) + (margin > 0 ? 9 : 0) +
                         4 * marks);
    }
    return widths;
}

void checkTable(const Node& tree, const Path& path, const Dimensions& dimensions,
                Reporter& reporter) {
    readTable(tree, path, dimensions, Style(tree), reporter);
}

ReportTable makeTable(const Node& declaration, const Node& tree, const StudyData* data) {
    ReportTable table{declaration.text("name")};
    if (!data)
        return {.name = table.name, .note = "There are no results yet; press Run all."};
    const Node root = Node::map({{"table", declaration}, {"variants", tree["variants"]}});
    const Style style = Style(tree).with(declaration["labels"]);
    Problems problems;
    Reporter reporter(root, "", problems);
    TablePlan plan = readTable(root, {"table"}, data->dimensions(), style, reporter);
    if (declaration.has("relative_to") && !plan.baseline && problems.empty())
        reporter.error({"table", "relative_to"}, "this variant is not enabled");
    if (hasErrors(problems))
        return {.name = table.name,
                .note = "Not made: " +
                        std::ranges::find(problems, Severity::Error, &Problem::severity)->message};
    const std::string width = plan.settings.text("width");
    if (std::ranges::none_of(plan.selection.levels, &std::vector<std::size_t>::empty))
        TableMaker(std::move(plan), *data, style).make(table);
    if (table.rows.empty())
        table.note = "The results have nothing to show here.";

    double needed_pt = 0;
    for (const double number_pt : numberWidthsPt(table))
        needed_pt += std::max(number_pt, 34.0) + 8;
    for (std::size_t stub = 0; stub < table.stubs.size(); ++stub) {
        std::size_t letters = 8;
        for (const ReportTable::Row& row : table.rows)
            letters = std::max(letters, row.labels[stub].size());
        needed_pt += 3.8 * static_cast<double>(std::min<std::size_t>(letters, 18)) + 8;
    }
    table.is_wide =
        width.empty() ? needed_pt > 72 * style.paperFor("").width_in : width == "two-columns";
    table.width_in = style.paperFor(table.is_wide ? "two-columns" : "").width_in;
    return table;
}

} // namespace lotka
