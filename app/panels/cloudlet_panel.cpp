#include "app/panels/cloudlet_panel.hpp"

#include "engine/figures/why/story.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QCheckBox>
#include <QLineEdit>
#include <QScopedValueRollback>

namespace lotka {
namespace {

enum CloudletColumn { Id, Response, LateBy, Ending, Arrival, Start, Finish, OnVm, Sender, Reason };

/// Its source or, for a call, "request 7 → db/read, try 2".
std::string senderOf(const Results& results, std::size_t number) {
    const CloudletRecord& record = results.cloudlets[number];
    if (!isCall(record.kind))
        return sourceOf(results, number).name;
    std::string text = "request " + idOf(sourceOf(results, record.request), record.request);
    if (!results.operations.empty())
        text += " → " + results.operations[record.operation].name;
    return record.tries > 1 || results.operations.empty()
               ? text + ", try " + std::to_string(record.tries)
               : text;
}

TextTableModel::Cell cellOf(const Results& results, std::size_t number, int column) {
    const CloudletRecord& record = results.cloudlets[number];
    switch (column) {
    case Id:
        return {idOf(sourceOf(results, number), number), static_cast<double>(number)};
    case Response:
        return responseOf(record);
    case LateBy:
        return record.is_late ? record.answered_s - record.due_s : absent;
    case Ending:
        return std::string(
            record.is_late && record.status == Status::Completed ? "late" : nameOf(record.status));
    case Arrival:
        return record.arrival_s;
    case Start:
        return record.start_s;
    case Finish:
        return record.kind == CloudletKind::Request ? record.answered_s : record.finish_s;
    case OnVm:
        return record.vm == no_vm ? absent : record.vm;
    case Sender:
        return senderOf(results, number);
    default:
        return std::string(reasonOf(results, record));
    }
}

} // namespace

CloudletPanel::CloudletPanel(Workbench& bench)
    : bench_(bench), late_only_(new QCheckBox(tr("Late only"))), search_(new QLineEdit),
      count_(hintLabel()), table_(new TextTable("cloudlets")) {
    late_only_->setObjectName("late only");
    late_only_->setToolTip(
        tr("Those that missed their deadline, or never completed though they had one."));
    search_->setObjectName("cloudlet search");
    search_->setAccessibleName(tr("An id, or words of a source, a status or a reason"));
    search_->setPlaceholderText(tr("Id, source, status or reason"));
    search_->setClearButtonEnabled(true);
    search_->setFixedWidth(220);
    count_->setObjectName("cloudlet count");
    count_->setWordWrap(false);

    QBoxLayout* filters = row({late_only_, search_, nullptr, count_});
    filters->setContentsMargins(10, 4, 6, 0);
    column({table_}, this)->insertLayout(0, filters);

    const auto refilter = [this] { table_->setFilter(filter()); };
    connect(late_only_, &QCheckBox::toggled, this, refilter);
    connect(search_, &QLineEdit::textChanged, this, refilter);
    connect(table_->model(), &QAbstractItemModel::modelReset, this, &CloudletPanel::followRows);
    connect(table_, &TextTable::rowChosen, this, [this](std::size_t number) {
        if (!is_revealing_)
            emit bench_.cloudletChosen(number);
    });
    // A click on the row that is already current tells its story again.
    connect(table_, &TextTable::clicked, this, [this] {
        if (chosen_)
            emit bench_.cloudletChosen(*chosen_);
    });
    connect(&bench.document, &Document::replaced, this, [this] {
        chosen_.reset();
        late_only_->setChecked(false);
        search_->clear();
    });
}

void CloudletPanel::hideEvent(QHideEvent* event) {
    if (event->spontaneous())
        return;
    chosen_.reset();
    run_.reset();
    table_->setRows({}, 0, {});
}

TextTableModel::Filter CloudletPanel::filter() const {
    const std::string words = lowercase(trimmed(search_->text().toStdString()));
    const bool is_cut_off = run_ && run_->scenario && run_->scenario->duration_s;
    if (!run_ || (words.empty() && !late_only_->isChecked() && !is_cut_off))
        return {};
    return [run = run_, words, late_only = late_only_->isChecked()](std::size_t number) {
        const Results& results = run->results;
        if (const CloudletRecord& record = results.cloudlets[number];
            record.status == Status::Expected || (late_only && !record.is_late))
            return false;
        return words.empty() || lowercase(cellOf(results, number, Id).text) == words ||
               std::ranges::any_of(std::array{Ending, Sender, Reason}, [&](int column) {
                   return lowercase(cellOf(results, number, column).text).find(words) !=
                          std::string::npos;
               });
    };
}

void CloudletPanel::refresh() {
    const std::shared_ptr<const LiveRun>& now = bench_.session.run();
    // The rows stay while the run is made again for its accounts.
    if (run_ && (run_ == now || (now && now->isPartial() && chosen_)))
        return;
    run_ = now ? now : std::make_shared<const LiveRun>();
    if (chosen_ >= run_->results.cloudlets.size())
        chosen_.reset();
    table_->setRows(
        {tr("Id"), tr("Response (s)"), tr("Late by (s)"), tr("Status"), tr("Arrival (s)"),
         tr("Start (s)"), tr("Finish (s)"), tr("VM"), tr("Source"), tr("Reason")},
        run_->results.cloudlets.size(),
        [run = run_](std::size_t number, int column) {
            return cellOf(run->results, number, column);
        },
        run_->results.cloudlets.empty() ? tr("Each cloudlet of a run of up to %1 appears here.")
                                              .arg(qs(roundedText(LiveRun::most_recorded)))
                                        : tr("No cloudlet matches."),
        filter());
}

void CloudletPanel::choose(std::size_t number) {
    chosen_ = number;
    const QScopedValueRollback quiet(is_revealing_, true);
    table_->reveal(number);
}

void CloudletPanel::chooseSlowest() {
    search_->clear();
    late_only_->setChecked(run_ && run_->results.metrics.sla_violation_rate > 0);
    table_->sortByColumn(late_only_->isChecked() ? LateBy : Response, Qt::DescendingOrder);
    chooses_first_row_ = true;
    followRows();
}

void CloudletPanel::followRows() {
    const int rows = table_->model()->rowCount();
    count_->setText(table_->isBusy() ? "" : qs(counted(static_cast<std::size_t>(rows), "row")));
    if (table_->isBusy())
        return;
    if (std::exchange(chooses_first_row_, false) && rows > 0)
        table_->selectRow(0);
    else if (chosen_)
        choose(*chosen_);
}

} // namespace lotka
