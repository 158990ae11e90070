#pragma once

#include "widgets/latest_job.hpp"

#include <QAbstractTableModel>
#include <QTableView>

#include <functional>
#include <string>

namespace lotka {

/// Read-only rows whose cells are made on demand, so a million of them cost nothing until seen.
/// Many rows are sorted and filtered on a worker thread, which then calls `Cells` and `Filter`.
class TextTableModel : public QAbstractTableModel {
public:
    struct Cell {
        Cell(std::string shown = {}) : text(std::move(shown)) {}
        Cell(double number);
        Cell(std::string shown, double number) : text(std::move(shown)), value(number) {}

        std::string text;
        std::optional<double> value; ///< Sorts and aligns it as a number.
        std::string tip;             ///< In place of its exact value.
        bool is_strong = false;
    };
    using Cells = std::function<Cell(std::size_t row, int column)>;

    /// Says which rows to show. An empty one shows all.
    using Filter = std::function<bool(std::size_t row)>;

    using QAbstractTableModel::QAbstractTableModel;

    /// The new rows are sorted as the old ones were.
    void reset(QStringList headers, std::size_t rows, Cells cells, Filter filter);
    void setFilter(Filter filter);
    /// True until the rows are in the order that was asked for. The model is reset then.
    bool isArranging() const { return is_arranging_; }
    /// The row as `Cells` knows it, before any sorting.
    std::size_t sourceRow(int row) const {
        return order_ ? (*order_)[static_cast<std::size_t>(row)] : static_cast<std::size_t>(row);
    }
    /// The inverse; -1 if it is not shown.
    int rowOf(std::size_t source_row) const;

    int rowCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(order_ ? order_->size() : listing_.rows);
    }
    int columnCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(headers_.size());
    }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    struct Listing {
        std::size_t rows = 0;
        Cells cells;
        Filter filter;
        int column = -1; ///< To sort by.
        Qt::SortOrder order = Qt::AscendingOrder;

        std::vector<std::uint32_t> inOrder(const std::stop_token& stop) const;
    };

    /// Ends a reset, with the rows in order or on their way to it.
    void arrange();

    QStringList headers_;
    Listing listing_;
    std::optional<std::vector<std::uint32_t>> order_; ///< Nothing if it has all rows, as given.
    bool is_arranging_ = false;
    LatestJob job_;
};

class TextTable : public QTableView {
    Q_OBJECT

public:
    explicit TextTable(const char* name);

    /// `when_empty` is shown in place of no rows.
    void setRows(const QStringList& headers, std::size_t rows, TextTableModel::Cells cells,
                 const QString& when_empty = {}, TextTableModel::Filter filter = {});
    void setFilter(TextTableModel::Filter filter) { model_->setFilter(std::move(filter)); }
    /// Chooses a row and scrolls to it, if it is shown.
    void reveal(std::size_t row);
    bool isBusy() const { return model_->isArranging(); }

signals:
    /// By a click or the keyboard.
    void rowChosen(std::size_t row);

protected:
    void paintEvent(QPaintEvent* event) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void focusInEvent(QFocusEvent* event) override;

private:
    void fitColumns();
    int widthOfCells(int column) const;

    TextTableModel* model_;
    QString when_empty_;
    bool needs_widths_ = false;
};

} // namespace lotka
