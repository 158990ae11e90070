#include "app/dialogs/import/column_mapper.hpp"

#include "app/dialogs/import/row_filters.hpp"
#include "engine/workload/readers/cloudlets/cloudlet_columns.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QAction>
#include <QHeaderView>
#include <QScrollBar>

#include <ranges>

namespace lotka {
namespace {

constexpr std::size_t most_rows_shown = 4;

std::vector<ColumnMeaning> meaningsFor(const std::string& format) {
    if (!isSeries(format))
        return columnMeanings();
    return {{"value", format == "rates"    ? "Requests"
                      : format == "carbon" ? "Carbon"
                      : format == "prices" ? "Price"
                                           : "Load"},
            {"time", "Time"},
            {"key", format == "loads" ? "VM's id" : "Series' name"}};
}

std::optional<std::size_t> timeColumnIn(const TableLayout& layout) {
    for (const char* name : {"time", "arrival_s", "start_s"})
        if (layout.columns.contains(name))
            return layout.columns.lower_bound(name)->second;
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
    setToolTip(tr("Click a cell to keep or leave out the rows that have its value."));
    setTabKeyNavigation(false);
    setWordWrap(false);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    horizontalHeader()->setSectionsClickable(true);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    connect(horizontalHeader(), &QHeaderView::sectionClicked, this,
            [this](int column) { static_cast<QComboBox*>(cellWidget(0, column))->showPopup(); });
    connect(this, &QTableWidget::cellClicked, this, &ColumnMapper::showFilters);
    auto* by_keys = new QAction(this);
    by_keys->setShortcuts({Qt::Key_Space, Qt::Key_Menu});
    by_keys->setShortcutContext(Qt::WidgetShortcut);
    addAction(by_keys);
    connect(by_keys, &QAction::triggered, this,
            [this] { showFilters(currentRow(), currentColumn()); });
}

void ColumnMapper::present(const TableLayout& layout, const Import& import) {
    const bool is_new = layout.first_rows != layout_.first_rows ||
                        import.format != import_.format || layout.headers != layout_.headers;
    layout_ = layout;
    import_ = import;
    // What the user chose stays in view, also while it is of no use.
    for (std::size_t column = 0; column < layout.first_rows[0].size(); ++column)
        for (const Node& named : import.reader()["columns"].children)
            if (named.value == referenceTo(layout.headers, column) && !isSeries(import.format) &&
                !layout.columns.contains(named.key))
                layout_.columns.emplace(named.key, column);
    if (is_new)
        rebuild();
    for (int column = 0; column < columnCount(); ++column) {
        std::string name;
        for (const auto& [meaning, at] : layout_.columns)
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
    setRowCount(1 + static_cast<int>(std::min(layout_.first_rows.size(), most_rows_shown)));
    setColumnCount(static_cast<int>(layout_.first_rows[0].size()));
    const std::vector<std::string>& headers = layout_.headers;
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
        for (const ColumnMeaning& meaning : meaningsFor(import_.format))
            box->addItem(qs(meaning.label), qs(meaning.name));
        connect(box, &QComboBox::activated, this,
                [this, box, at] { choose(at, box->currentData().toString().toStdString()); });
        setCellWidget(0, column, box);
        for (int row = 1; row < rowCount(); ++row)
            setItem(row, column,
                    new QTableWidgetItem(
                        qs(cutTo(layout_.first_rows[static_cast<std::size_t>(row - 1)][at], 44))));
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

/// For cloudlets it states every column that is in use, so that those which were guessed stay as
/// they are.
void ColumnMapper::choose(std::size_t column, const std::string& name) {
    const std::optional<std::size_t> times_before = timeColumnIn(layout_);
    const bool takes_several =
        name == "value" && (import_.format == "loads" || import_.format == "rates");
    std::set<std::string> changed{name};
    std::erase_if(layout_.columns, [&](const auto& used) {
        const bool goes = used.second == column || (used.first == name && !takes_several) ||
                          (givesALength(name) && givesALength(used.first) && times_before);
        if (goes)
            changed.insert(used.first);
        return goes;
    });
    if (!name.empty())
        layout_.columns.emplace(name, column);
    changed.erase("");
    Edits edits;
    for (const std::string& meaning : changed)
        edits.emplace_back(Path{"columns", meaning}, Node::scalar(std::string(no_column)));
    for (const auto& [meaning, at] :
         layout_.columns | std::views::reverse) // The first of a date and its time counts.
        edits.emplace_back(Path{"columns", meaning},
                           Node::scalar(referenceTo(layout_.headers, at)));
    emit edited(isSeries(import_.format) ? seriesEdits(changed) : edits,
                timeColumnIn(layout_) != times_before);
}

ColumnMapper::Edits ColumnMapper::seriesEdits(const std::set<std::string>& changed) const {
    Edits edits;
    for (const std::string& meaning : changed) {
        std::vector<Node> columns;
        for (const auto& [name, at] : layout_.columns)
            if (name == meaning)
                columns.push_back(Node::scalar(referenceTo(layout_.headers, at)));
        const Node one = columns.empty() ? Node::scalar(std::string(no_column)) : columns[0];
        if (meaning != "value") {
            edits.emplace_back(Path{meaning + "_column"}, one);
            continue;
        }
        edits.emplace_back(Path{"column"}, columns.size() > 1 ? Node() : one);
        edits.emplace_back(Path{"columns"}, columns.size() > 1 ? Node::list(columns) : Node());
    }
    return edits;
}

void ColumnMapper::showFilters(int row, int column) {
    if (row < 1)
        return;
    const auto at = static_cast<std::size_t>(column);
    const std::string name = referenceTo(layout_.headers, at);
    auto* menu = new QMenu(this);
    menu->setObjectName("filter menu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    offerFilters(*menu, layout_, static_cast<std::size_t>(row - 1), at,
                 import_.reader()["where"][name], [this, name](const Node& entry) {
                     emit edited({{{"where", name}, entry}}, true);
                 });
    menu->popup(viewport()->mapToGlobal(visualItemRect(item(row, column)).bottomLeft()));
}

QString describeLayout(const TableLayout& layout) {
    const QString columns =
        layout.width == 1 ? QObject::tr("One column") : QObject::tr("%1 columns").arg(layout.width);
    const bool names_itself = layout.header_line == 0 && !layout.headers.empty();
    return columns +
           (!layout.container.empty() ? QObject::tr(" in %1").arg(qs(layout.container))
            : layout.width > 1
                ? QObject::tr(", separated by %1s").arg(qs(nameOfSeparator(layout.separator)))
                : "") +
           (layout.writer.empty() || layout.is_request_log
                ? ""
                : QObject::tr(", as %1 writes them").arg(qs(layout.writer))) +
           (layout.decimal_mark == ',' ? QObject::tr(", with decimal commas. ") : ". ") +
           (names_itself             ? ""
            : layout.header_line > 0 ? QObject::tr("Line %1 is the header.").arg(layout.header_line)
                                     : QObject::tr("There is no header: the data start on line %1.")
                                           .arg(layout.first_line));
}

} // namespace lotka
