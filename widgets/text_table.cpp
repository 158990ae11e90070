#include "widgets/text_table.hpp"

#include "engine/core/text.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QHeaderView>
#include <QPainter>

#include <cmath>
#include <numeric>

namespace lotka {

TextTableModel::Cell::Cell(double number)
    : text(std::isnan(number) ? "" : roundedText(number)), value(number) {}

void TextTableModel::reset(QStringList headers, std::size_t rows, Cells cells) {
    beginResetModel();
    headers_ = std::move(headers);
    rows_ = static_cast<int>(rows);
    cells_ = std::move(cells);
    order_.clear();
    endResetModel();
}

QVariant TextTableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::TextAlignmentRole &&
                             role != Qt::ToolTipRole && role != Qt::FontRole))
        return {};
    const Cell cell = cells_(sourceRow(index.row()), index.column());
    if (role == Qt::FontRole)
        return cell.is_strong ? scaledFont(QFont(), 1, true) : QVariant();
    if (role == Qt::ToolTipRole && !cell.tip.empty())
        return plainAsRich(qs(cell.tip));
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>((cell.value ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    if (role == Qt::DisplayRole)
        return qs(cell.value ? cell.text + "  "
                             : "  " + cell.text); // keeps a number clear of the text beside it
    return cell.text.empty()
               ? QVariant()
               : plainAsRich(qs(cell.value && !std::isnan(*cell.value) ? exactText(*cell.value)
                                                                       : cell.text));
}

QVariant TextTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::TextAlignmentRole)
        return data(index(0, section), role);
    return orientation == Qt::Horizontal && role == Qt::DisplayRole
               ? " " + headers_.value(section) + " "
               : QVariant();
}

void TextTableModel::sort(int column, Qt::SortOrder order) {
    if (column < 0 || column >= columnCount())
        return;
    std::vector<std::pair<double, std::string>> keys;
    for (int row = 0; row < rows_; ++row) {
        Cell cell = cells_(static_cast<std::size_t>(row), column);
        keys.emplace_back(cell.value && !std::isnan(*cell.value) ? *cell.value : -infinity,
                          std::move(cell.text));
    }
    beginResetModel();
    order_.resize(keys.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, [&](std::size_t a, std::size_t b) {
        return order == Qt::AscendingOrder ? keys[a] < keys[b] : keys[b] < keys[a];
    });
    endResetModel();
}

TextTable::TextTable(const char* name) : model_(new TextTableModel(this)) {
    setObjectName(name);
    setAccessibleName(tr("Table of %1").arg(name));
    QTableView::setModel(model_);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setShowGrid(false);
    setWordWrap(false);
    setAlternatingRowColors(true);
    setFrameShape(NoFrame);
    setTabKeyNavigation(false);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setHighlightSections(false);

    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
}

void TextTable::setRows(const QStringList& headers, std::size_t rows, TextTableModel::Cells cells,
                        const QString& when_empty) {
    when_empty_ = when_empty;
    model_->reset(headers, rows, std::move(cells));
    horizontalHeader()->setVisible(rows > 0);
    setSortingEnabled(rows <= most_sorted);
    for (int column = 0; column < headers.size(); ++column) {
        const bool takes_the_rest = column + 1 == headers.size();
        setColumnWidth(column, std::max(takes_the_rest ? 0 : widthOfCells(column),
                                        horizontalHeader()->sectionSizeHint(column)));
    }
    viewport()->update();
}

/// Of up to 50 rows, evenly spread from the first to the last, where ids and times are longest.
int TextTable::widthOfCells(int column) const {
    const int last = model_->rowCount() - 1;
    const int steps = std::min(last, 49);
    int width = 0;
    for (int step = 0; step <= steps; ++step) {
        const auto row = static_cast<int>(steps == 0 ? 0 : std::int64_t{last} * step / steps);
        width = std::max(width, sizeHintForIndex(model_->index(row, column)).width());
    }
    return width + fontMetrics().horizontalAdvance('0'); // Other rows may have wider digits.
}

void TextTable::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QTableView::currentChanged(current, previous);
    if (current.isValid())
        emit rowChosen(model_->sourceRow(current.row()));
}

/// Qt's tables choose their first row when the focus falls to them, as when a panel is hidden.
void TextTable::focusInEvent(QFocusEvent* /*event*/) {
    viewport()->update();
}

void TextTable::paintEvent(QPaintEvent* event) {
    QTableView::paintEvent(event);
    if (model_->rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, when_empty_);
}

} // namespace lotka
