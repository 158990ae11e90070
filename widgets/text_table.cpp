#include "widgets/text_table.hpp"

#include "engine/core/cancel.hpp"
#include "engine/core/text.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QHeaderView>
#include <QPainter>

#include <cmath>
#include <set>

namespace lotka {

TextTableModel::Cell::Cell(double number)
    : text(std::isnan(number) ? "" : roundedText(number)), value(number) {}

void TextTableModel::reset(QStringList headers, std::size_t rows, Cells cells, Filter filter) {
    beginResetModel();
    headers_ = std::move(headers);
    listing_ = {rows, std::move(cells), std::move(filter), listing_.column, listing_.order};
    order_ = std::vector<std::uint32_t>();
    arrange();
}

void TextTableModel::sort(int column, Qt::SortOrder order) {
    beginResetModel();
    listing_.column = column;
    listing_.order = order;
    arrange();
}

void TextTableModel::setFilter(Filter filter) {
    beginResetModel();
    listing_.filter = std::move(filter);
    arrange();
}

void TextTableModel::arrange() {
    constexpr std::size_t most_at_once = 20'000; // More would hold up the window.
    job_.cancel();
    Listing listing = listing_;
    listing.column = listing.column < columnCount() ? listing.column : -1;
    const bool is_as_given = listing.column < 0 && !listing.filter;
    is_arranging_ = !is_as_given && listing.rows > most_at_once;
    if (is_as_given)
        order_.reset();
    else if (!is_arranging_)
        order_ = listing.inOrder({});
    else
        job_.start([this, listing](const std::stop_token& stop, const LatestJob::Post& post) {
            post([this,
                  order = std::make_shared<std::vector<std::uint32_t>>(listing.inOrder(stop))] {
                beginResetModel();
                order_ = std::move(*order);
                is_arranging_ = false;
                endResetModel();
            });
        });
    endResetModel();
}

/// Numbers come after the cells that have none, and those are in the order of their texts.
std::vector<std::uint32_t> TextTableModel::Listing::inOrder(const std::stop_token& stop) const {
    struct Key {
        double number;
        const std::string* text;
        std::uint32_t row;
    };
    StopPoll poll(stop);
    std::set<std::string> texts;
    std::vector<Key> keys;
    for (std::uint32_t row = 0; row < rows; ++row) {
        poll();
        if (filter && !filter(row))
            continue;
        Cell cell = column < 0 ? Cell() : cells(row, column);
        const bool is_number = cell.value && !std::isnan(*cell.value);
        keys.push_back({is_number ? *cell.value : -infinity,
                        &*texts.insert(is_number ? std::string() : std::move(cell.text)).first,
                        row});
    }
    const auto isLess = [&](const Key& a, const Key& b) {
        poll();
        return a.number != b.number ? a.number < b.number : a.text != b.text && *a.text < *b.text;
    };
    if (column >= 0)
        std::ranges::stable_sort(keys, [&](const Key& a, const Key& b) {
            return order == Qt::AscendingOrder ? isLess(a, b) : isLess(b, a);
        });
    std::vector<std::uint32_t> ordered(keys.size());
    std::ranges::transform(keys, ordered.begin(), &Key::row);
    return ordered;
}

int TextTableModel::rowOf(std::size_t source_row) const {
    const auto row =
        order_ ? static_cast<std::size_t>(std::ranges::find(*order_, source_row) - order_->begin())
               : source_row;
    return std::cmp_less(row, rowCount()) ? static_cast<int>(row) : -1;
}

QVariant TextTableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::TextAlignmentRole &&
                             role != Qt::ToolTipRole && role != Qt::FontRole))
        return {};
    const Cell cell = listing_.cells(sourceRow(index.row()), index.column());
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
    setSortingEnabled(true);
    connect(model_, &TextTableModel::modelReset, this, [this] {
        if (model_->rowCount() > 0 && std::exchange(needs_widths_, false))
            fitColumns();
    });
}

void TextTable::setRows(const QStringList& headers, std::size_t rows, TextTableModel::Cells cells,
                        const QString& when_empty, TextTableModel::Filter filter) {
    when_empty_ = when_empty;
    needs_widths_ = true;
    model_->reset(headers, rows, std::move(cells), std::move(filter));
    horizontalHeader()->setVisible(rows > 0);
    viewport()->update();
}

void TextTable::reveal(std::size_t row) {
    const int shown = model_->rowOf(row);
    if (shown < 0)
        return selectionModel()->clear();
    selectRow(shown);
    scrollTo(model_->index(shown, 0));
}

void TextTable::fitColumns() {
    for (int column = 0; column < model_->columnCount(); ++column) {
        const bool takes_the_rest = column + 1 == model_->columnCount();
        setColumnWidth(column, std::max(takes_the_rest ? 0 : widthOfCells(column),
                                        horizontalHeader()->sectionSizeHint(column)));
    }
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
    painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap,
                     isBusy() ? tr("Sorting…") : when_empty_);
}

} // namespace lotka
