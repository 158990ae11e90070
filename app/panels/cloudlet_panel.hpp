#pragma once

#include "app/run/workbench.hpp"
#include "widgets/text_table.hpp"

class QCheckBox;
class QLabel;
class QLineEdit;

namespace lotka {

/// The run's cloudlets, to sort, filter and choose from.
class CloudletPanel : public QWidget {
public:
    explicit CloudletPanel(Workbench& bench);

    /// Shows the session's run.
    void refresh();
    /// Marks its row, if it has one.
    void choose(std::size_t number);
    /// Lists the late cloudlets, the latest first, or if none is late all of them, the slowest
    /// first. Then chooses the first row.
    void chooseSlowest();
    bool isBusy() const { return table_->isBusy(); }

protected:
    void hideEvent(QHideEvent* event) override;

private:
    TextTableModel::Filter filter() const;
    void followRows();

    Workbench& bench_;
    QCheckBox* late_only_;
    QLineEdit* search_;
    QLabel* count_;
    TextTable* table_;
    std::shared_ptr<const LiveRun> run_;
    std::optional<std::size_t> chosen_;
    bool is_revealing_ = false; ///< The table's row is being chosen by this, and not by the user.
    bool chooses_first_row_ = false; ///< Once the rows are in order.
};

} // namespace lotka
