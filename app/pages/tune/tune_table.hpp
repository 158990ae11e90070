#pragma once

#include "app/pages/tune/tune_figures.hpp"
#include "widgets/text_table.hpp"

namespace lotka {

/// Fills the table with each variant's result, and then the other points of the fronts, all as they
/// were measured afresh after the search. Returns the trial of each row.
std::vector<TrialPlace> showChecked(TextTable& table, const tune::Tuning& tuning);

struct TrialRemark {
    QString text;
    bool is_warning = false;
};

/// What is known of a trial, in a few sentences.
TrialRemark remarkOn(const tune::Tuning& tuning, TrialPlace place);

} // namespace lotka
