#include "app/pages/compare/metric_choice.hpp"

#include "engine/figures/suggestions.hpp"
#include "engine/study/headlines.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QLineEdit>
#include <QListWidget>

namespace lotka {

MetricChoice::MetricChoice()
    : list_(new QListWidget), filter_(comboBox("filter", tr("The metric to filter by"), 8)),
      relation_(new QLabel), bound_(new QLineEdit) {
    list_->setObjectName("chosen metrics");
    list_->setAccessibleName(tr("The metrics to compare"));
    list_->setFrameShape(QFrame::NoFrame);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    bound_->setObjectName("filter bound");
    bound_->setAccessibleName(tr("The filter's limit"));
    bound_->setPlaceholderText(tr("1%"));
    QBoxLayout* layout = column(
        {headingLabel(tr("Metrics")), list_, headingLabel(tr("Only cases with")), filter_}, this);
    layout->addLayout(row({relation_, bound_}));

    connect(list_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
        const Metric* metric = offered_.at(static_cast<std::size_t>(list_->row(item)));
        if (std::erase(chosen_, metric) == 0)
            chosen_.push_back(metric);
        emit changed();
    });
    connect(filter_, &QComboBox::activated, this, [this] {
        showRelation();
        emit changed();
    });
    connect(bound_, &QLineEdit::textEdited, this, &MetricChoice::changed);
}

void MetricChoice::offer(const StudyData* data) {
    offered_.clear();
    keepRecordedByName(data ? data->analysis().recorded() : nullptr);
    if (data && !data->analysis().metrics().empty())
        findOffered(*data);
    const QSignalBlocker quiet(list_);
    list_->clear();
    std::vector<std::string> titles;
    for (const Metric* metric : offered_) {
        auto* item = new QListWidgetItem(qs(metric->label), list_);
        item->setCheckState(std::ranges::count(chosen_, metric) > 0 ? Qt::Checked : Qt::Unchecked);
        item->setToolTip(plainAsRich(qs(metric->help)));
        titles.push_back(metric->title());
    }
    replaceItems(filter_, titles, metricNamed("sla_violation_rate").title());
    showRelation();
}

void MetricChoice::forget() {
    chosen_.clear();
    bound_->clear();
}

std::optional<Limit> MetricChoice::limit() const {
    QString text = bound_->text().trimmed();
    const bool is_percent = text.endsWith('%');
    const std::optional<double> bound = parseNumber(text.remove('%').trimmed().toStdString());
    if (!bound || !limited())
        return std::nullopt;
    return Limit{std::string(limited()->name), *bound / (is_percent ? 100 : 1),
                 limited()->better != Better::Higher};
}

bool MetricChoice::hasUnreadableLimit() const {
    return !limit() && !bound_->text().trimmed().isEmpty();
}

const Metric* MetricChoice::limited() const {
    return filter_->currentIndex() < 0
               ? nullptr
               : offered_.at(static_cast<std::size_t>(filter_->currentIndex()));
}

/// A recorded metric belongs to one study's results, and stays chosen by its name.
void MetricChoice::keepRecordedByName(std::shared_ptr<const RecordedMetrics> recorded) {
    const auto all = recorded ? recorded->all() : std::span<const Metric>();
    for (const Metric*& metric : chosen_)
        if (!metric->member) {
            const auto same = std::ranges::find(all, metric->name, &Metric::name);
            metric = same == all.end() ? nullptr : &*same;
        }
    std::erase(chosen_, nullptr);
    recorded_ = std::move(recorded);
}

void MetricChoice::findOffered(const StudyData& data) {
    const auto first = std::ranges::find(data.results().runs, true,
                                         [](const Run& run) { return run.failure.empty(); });
    offered_ = tabulatedMetrics(data);
    const auto addToOffered = [this](const std::vector<const Metric*>& more) {
        for (const Metric* metric : more)
            if (std::ranges::count(offered_, metric) == 0)
                offered_.push_back(metric);
    };
    addToOffered(headlinesOf(first->results.metrics));
    if (chosen_.empty())
        chosen_.assign(
            offered_.begin(),
            offered_.begin() +
                std::min<std::ptrdiff_t>(std::ssize(offered_), data.design().axes.empty() ? 3 : 1));
    addToOffered(data.analysis().metrics());
    if (first->results.metrics.wall_s >= 0)
        addToOffered({&wallTime()});
    std::erase_if(chosen_,
                  [&](const Metric* metric) { return std::ranges::count(offered_, metric) == 0; });
}

void MetricChoice::showRelation() {
    relation_->setText(limited() && limited()->better == Better::Higher ? tr("at least")
                                                                        : tr("at most"));
}

} // namespace lotka
