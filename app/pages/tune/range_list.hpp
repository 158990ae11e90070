#pragma once

#include "app/run/workbench.hpp"
#include "engine/tune/offers.hpp"

#include <QWidget>

class QCheckBox;
class QGridLayout;
class QLineEdit;
class QToolButton;

namespace lotka {

/// The form for a `vary`: a row for each listed setting, with its range, and a list of the others.
class RangeList : public QWidget {
public:
    /// `edited` gets the whole new `vary`.
    RangeList(Workbench& bench, std::function<void(const Node& vary)> edited);

    void present(std::vector<tune::Offer> offers, Node vary);
    /// Takes what is being typed as an edit.
    void finishTyping();

private:
    struct KnobRow {
        tune::Offer offer;
        QCheckBox* ticked;
        QLineEdit *from, *to;
        QToolButton* log;
    };

    void showRanges();
    void addKnobRow(const tune::Offer& offer, QGridLayout& grid);
    void editKnob(const KnobRow& row, bool is_range);
    /// An empty `entry` stops the setting from varying.
    void setVarying(const tune::Offer& offer, const Node& entry);
    void offerOthers(QWidget* anchor);

    Workbench& bench_;
    std::function<void(const Node&)> edited_;
    QWidget* knobs_box_ = new QWidget;
    Node vary_;
    std::vector<KnobRow> knobs_;
    std::vector<tune::Offer> others_; ///< The numbers that have no row.
};

} // namespace lotka
