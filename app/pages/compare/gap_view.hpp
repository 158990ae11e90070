#pragma once

#include "engine/figures/why/gap.hpp"
#include "widgets/figure/figure_view.hpp"

class QComboBox;
class QLabel;

namespace lotka {

/// One variant against another: what differs, the gap part by part, and how it grows.
class GapView : public QWidget {
public:
    GapView();

    /// Sets the variant of `case_index` against the first, or the first against the second. With
    /// no case, the variants stay as they were chosen. `metric` chooses the account.
    void present(std::shared_ptr<const StudyData> data, std::optional<std::size_t> case_index,
                 const Metric* metric);
    bool isBusy() const { return job_.isBusy(); }

private:
    void explain();
    void offer(const std::vector<AccountOf>& accounts, AccountOf chosen);

    QComboBox *other_, *baseline_, *account_;
    QLabel *parts_text_, *parting_text_;
    FigureView *parts_, *growth_;
    std::shared_ptr<const StudyData> data_;
    std::size_t point_ = 0;
    std::vector<AccountOf> offered_;
    AccountOf wanted_ = AccountOf::Cost;
    LatestJob job_;
};

} // namespace lotka
