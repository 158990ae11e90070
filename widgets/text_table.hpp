#pragma once

#include <QAbstractTableModel>
#include <QTableView>

#include <functional>
#include <string>

namespace lotka {

/// Read-only rows whose cells are made on demand, so a million of them cost nothing until seen.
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

    using QAbstractTableModel::QAbstractTableModel;

    void reset(QStringList headers, std::size_t rows, Cells cells);
    /// The row as `Cells` knows it, before any sorting.
    std::size_t sourceRow(int row) const {
        return order_.empty() ? static_cast<std::size_t>(row)
                              : order_[static_cast<std::size_t>(row)];
    }

    int rowCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : rows_;
    }
    int columnCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(headers_.size());
    }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    QStringList headers_;
    int rows_ = 0;
    Cells cells_;
    std::vector<std::size_t> order_;
};

class TextTable : public QTableView {
    Q_OBJECT

public:
    /// Sorting more rows would hold up the window.
    static constexpr std::size_t most_sorted = 20'000;

    explicit TextTable(const char* name);

    /// `when_empty` is shown in place of no rows.
    void setRows(const QStringList& headers, std::size_t rows, TextTableModel::Cells cells,
                 const QString& when_empty = {});

signals:
    /// By a click or the keyboard.
    void rowChosen(std::size_t row);

protected:
    void paintEvent(QPaintEvent* event) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void focusInEvent(QFocusEvent* event) override;

private:
    int widthOfCells(int column) const;

    TextTableModel* model_;
    QString when_empty_;
};

} // namespace lotka
