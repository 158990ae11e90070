#include "app/dialogs/import/column_mapper.hpp"

#include "engine/workload/readers/tables/cloudlet_columns.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QHeaderView>
#include <QScrollBar>

namespace lotka {
namespace {

/// Those most often needed come first.
std::vector<ColumnMeaning> meaningsFor(bool is_series) {
    if (is_series)
        return {{"count", "Requests"}, {"time", "Time"}};
    std::vector<ColumnMeaning> meanings = columnMeanings();
    std::ranges::stable_partition(meanings, [](const ColumnMeaning& meaning) {
        return meaning.name == "length_mi" || meaning.name == "runtime_s" ||
               meaning.name == "arrival_s" || meaning.name == "start_s" || meaning.name == "end_s";
    });
    return meanings;
}

std::optional<std::size_t> timeColumnIn(const ColumnMap& columns) {
    for (const char* name : {"time", "arrival_s", "start_s"})
        if (columns.contains(name))
            return columns.at(name);
    return std::nullopt;
}

bool givesALength(const std::string& name) {
    return name == "length_mi" || name == "runtime_s" || name == "end_s";
}

} // namespace

ColumnMapper::ColumnMapper() {
    setObjectName("cells");
    setAccessibleName(tr("The file's first rows, and what each column holds"));
    setEditTriggers(NoEditTriggers);
    setSelectionMode(NoSelection);
    setFocusPolicy(Qt::NoFocus);
    setTabKeyNavigation(false);
    setWordWrap(false);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    horizontalHeader()->setSectionsClickable(true);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    connect(horizontalHeader(), &QHeaderView::sectionClicked, this,
            [this](int column) { static_cast<QComboBox*>(cellWidget(0, column))->showPopup(); });
}

void ColumnMapper::present(const TableSample& sample, bool is_series) {
    const bool is_new = sample.rows != sample_.rows || is_series != is_series_ ||
                        sample.layout.headers != sample_.layout.headers;
    sample_ = sample;
    is_series_ = is_series;
    if (is_new)
        rebuild();
    for (int column = 0; column < columnCount(); ++column) {
        std::string name;
        for (const auto& [meaning, at] : sample_.layout.columns)
            name = at == static_cast<std::size_t>(column) ? meaning : name;
        auto* box = static_cast<QComboBox*>(cellWidget(0, column));
        box->setCurrentIndex(std::max(0, box->findData(qs(name))));
        box->setFont(scaledFont(font(), 1, !name.empty()));
        for (int row = 1; row < rowCount(); ++row)
            item(row, column)->setForeground(name.empty() ? QBrush(hint_colour) : QBrush());
    }
}

void ColumnMapper::rebuild() {
    clear();
    setRowCount(1 + static_cast<int>(sample_.rows.size()));
    setColumnCount(sample_.rows.empty() ? 0 : static_cast<int>(sample_.rows[0].size()));
    const std::vector<std::string>& headers = sample_.layout.headers;
    for (int column = 0; column < columnCount(); ++column) {
        const auto at = static_cast<std::size_t>(column);
        const QString title = at < headers.size() && !headers[at].empty()
                                  ? qs(cutTo(headers[at], 40))
                                  : tr("Column %1").arg(column + 1);
        setHorizontalHeaderItem(column, new QTableWidgetItem(title));
        QComboBox* box = comboBox(("column " + std::to_string(column + 1)).c_str(), {});
        box->setAccessibleName(tr("What %1 holds").arg(title));
        box->setMaxVisibleItems(20);
        box->addItem(tr("Not used"), "");
        for (const ColumnMeaning& meaning : meaningsFor(is_series_))
            box->addItem(qs(meaning.label), qs(meaning.name));
        connect(box, &QComboBox::activated, this,
                [this, box, at] { choose(at, box->currentData().toString().toStdString()); });
        setCellWidget(0, column, box);
        for (int row = 1; row < rowCount(); ++row)
            setItem(row, column,
                    new QTableWidgetItem(qs(sample_.rows[static_cast<std::size_t>(row - 1)][at])));
        resizeColumnToContents(column);
        setColumnWidth(column, std::max(columnWidth(column) + 10,
                                        fontMetrics().horizontalAdvance("Arrival time") + 52));
        setRowHeight(0, box->sizeHint().height() + 2);
    }
    for (int row = 1; row < rowCount(); ++row)
        setRowHeight(row, fontMetrics().height() + 6);
    setFixedHeight(horizontalHeader()->sizeHint().height() + verticalHeader()->length() +
                   horizontalScrollBar()->sizeHint().height() + 2 * frameWidth());
    chainTabs(window());
}

std::string ColumnMapper::referenceTo(std::size_t column) const {
    const std::vector<std::string>& headers = sample_.layout.headers;
    const std::string key = column < headers.size() ? headerKey(headers[column]) : "";
    return !key.empty() && std::ranges::count(headers, key, headerKey) == 1
               ? headers[column]
               : std::to_string(column + 1);
}

/// States every column that is in use, so that those which were guessed stay as they are.
void ColumnMapper::choose(std::size_t column, const std::string& name) {
    std::map<std::string, std::string> columns;
    ColumnMap& used = sample_.layout.columns;
    const std::optional<std::size_t> times_before = timeColumnIn(used);
    std::erase_if(used, [&](const auto& entry) {
        const bool goes =
            entry.second == column || (givesALength(name) && givesALength(entry.first));
        if (goes)
            columns[entry.first] = no_column;
        return goes;
    });
    if (!name.empty())
        used[name] = column;
    for (const auto& [meaning, at] : used)
        columns[meaning] = referenceTo(at);
    emit mapped(columns, timeColumnIn(used) != times_before);
}

QString describeLayout(const TableLayout& layout, bool is_workbook) {
    const std::string separator = nameOfSeparator(layout);
    return (separator == "none" ? QObject::tr("One column")
            : is_workbook       ? QObject::tr("%1 columns").arg(layout.width)
                                : QObject::tr("%1 columns, separated by %2s")
                                .arg(layout.width)
                                .arg(qs(separator))) +
           (layout.decimal_mark == ',' ? QObject::tr(", with decimal commas. ") : ". ") +
           (layout.header_line > 0 ? QObject::tr("Line %1 is the header.").arg(layout.header_line)
                                   : QObject::tr("There is no header: the data start on line %1.")
                                         .arg(layout.first_line));
}

} // namespace lotka
