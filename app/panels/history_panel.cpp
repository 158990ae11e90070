#include "app/panels/history_panel.hpp"

#include "engine/study/headlines.hpp"
#include "engine/study/served.hpp"
#include "widgets/controls.hpp"
#include "widgets/detail_delegate.hpp"
#include "widgets/icons.hpp"
#include "widgets/qt_text.hpp"

#include <QListWidget>
#include <QToolButton>

namespace lotka {

HistoryPanel::HistoryPanel(Workbench& bench)
    : document_(bench.document), history_(bench.history), list_(new QListWidget),
      pin_(iconButton("pin", tr("Pin these settings, to overlay their curves on others"), "pin")) {
    list_->setObjectName("history");
    list_->setAccessibleName(tr("The settings tried"));
    new DetailDelegate(list_, 2);
    pin_->setCheckable(true);
    QToolButton* keep =
        iconButton("variant", tr("Keep these settings as a variant"), "keep as a variant");
    QBoxLayout* heading = row({headingLabel(tr("History")), nullptr, pin_, keep});
    heading->setContentsMargins(10, 4, 6, 0);
    heading->setSpacing(0);
    QBoxLayout* layout = column({list_}, this);
    layout->insertLayout(0, heading);
    layout->setSpacing(2);

    connect(&history_, &History::changed, this, &HistoryPanel::refresh);
    connect(list_, &QListWidget::currentRowChanged, this, [this, &bench](int row) {
        if (row < 0 ||
            history_.entries().size() - 1 - static_cast<std::size_t>(row) == history_.current())
            return;
        history_.returnTo(history_.entries().size() - 1 - static_cast<std::size_t>(row));
        emit bench.achieved("history");
    });
    connect(pin_, &QToolButton::clicked, this, [this] {
        if (history_.current())
            history_.togglePin(*history_.current());
    });
    connect(keep, &QToolButton::clicked, this, [this, &bench] {
        if (!history_.current())
            return;
        const Path path = history_.keepAsVariant(*history_.current());
        emit bench.succeeded(tr("These settings are now the variant %1.")
                                 .arg(qs(inQuotes(bench.document.tree().at(path).text("name")))));
    });
}

void HistoryPanel::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void HistoryPanel::refresh() {
    const std::vector<History::Entry>& entries = history_.entries();
    const QSignalBlocker quiet(list_);
    while (std::cmp_greater(list_->count(), entries.size()))
        delete list_->takeItem(0);
    if (entries.empty() || !isVisible())
        return;
    while (std::cmp_less(list_->count(), entries.size()))
        list_->insertItem(0, "");
    std::vector<const Metric*> metrics = headlinesOf(entries.back().run->results.metrics);
    std::erase_if(metrics, [](const Metric* metric) { // The share says it, in less room.
        return metric->name == "unfinished" || metric->name == "rejected";
    });
    metrics.resize(std::min<std::size_t>(metrics.size(), 3));
    Shares best_shares;
    std::vector<Shares> shares;
    shares.reserve(entries.size());
    for (const History::Entry& entry : entries)
        best_shares.raiseTo(
            shares.emplace_back(entry.run->results.metrics, populationOf(entry.tree)));
    const auto isShort = [&](const History::Entry& entry) {
        return servedBeside(shares[&entry - entries.data()], best_shares).isShort();
    };
    std::vector<Range> extremes(metrics.size(), no_range);
    for (const History::Entry& entry : entries)
        for (std::size_t i = 0; i < metrics.size(); ++i)
            if (!isShort(entry) || !gainsByDoingLess(*metrics[i]))
                extremes[i] = unionOf(extremes[i], {metrics[i]->of(entry.run->results.metrics),
                                                    metrics[i]->of(entry.run->results.metrics)});

    for (int row = list_->count(); const History::Entry& entry : entries) {
        QStringList details,
            lines{qs(entry.variant == "default" ? "" : entry.variant + ": ") + entry.change};
        int emphasis = 0;
        for (std::size_t i = 0; i < metrics.size(); ++i) {
            const double value = metrics[i]->of(entry.run->results.metrics);
            const QString text = qs(valueText(*metrics[i], value, currencyOf(document_.tree())));
            details << (metrics[i]->name == "sla_violation_rate" ? tr("SLA ")
                        : isShareMetric(metrics[i]->name)        ? tr("served ")
                                                                 : "") +
                           text;
            lines << qs(metrics[i]->label) + ' ' + text;
            if (extremes[i].size() > 0 && !isShort(entry) &&
                value == (metrics[i]->better == Better::Higher ? extremes[i].to : extremes[i].from))
                emphasis |= 1 << i;
        }
        if (isShort(entry))
            lines << tr("† It served less of its work than another, so it cannot win.");
        QListWidgetItem* item = list_->item(--row);
        item->setText(
            QString("#%1  %2%3").arg(entry.number).arg(isShort(entry) ? "† " : "", entry.change));
        item->setData(DetailDelegate::Details, details);
        item->setData(DetailDelegate::Emphasis, emphasis);
        item->setToolTip(
            plainAsRich(lines.join('\n') + tr("\nThe best so far is in bold. Click to return.")));
        if (entry.is_pinned == item->icon().isNull())
            item->setData(Qt::DecorationRole,
                          entry.is_pinned ? QVariant(iconNamed("pin", true)) : QVariant());
    }
    if (const auto current = history_.current()) {
        list_->setCurrentRow(static_cast<int>(entries.size() - 1 - *current));
        pin_->setChecked(entries[*current].is_pinned);
    }
}

} // namespace lotka
