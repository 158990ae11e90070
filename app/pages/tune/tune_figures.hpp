#pragma once

#include "engine/figures/figure.hpp"
#include "engine/tune/tuner.hpp"

namespace lotka {

/// One trial of one variant, which is what a dot or a row of the Tune page stands for.
struct TrialPlace {
    std::size_t variant = 0;
    tune::TrialId trial = 0;

    static TrialPlace of(std::size_t target) {
        return {target % limits::cases, target / limits::cases};
    }
    std::size_t target() const { return trial * limits::cases + variant; }
    bool operator==(const TrialPlace&) const = default;
};

/// Every trial's goal against its first limit, with each variant's front and result; without a
/// limit, the goal of each trial in turn. With `is_close`, trials that are short or far from the
/// best are left out.
Figure trialsFigure(const tune::Tuning& tuning, bool is_close, std::optional<TrialPlace> chosen);

/// The unit to show the goal (column 0) or a limited metric in.
ShownUnit unitOfColumn(const tune::Tuning& tuning, std::size_t column);

} // namespace lotka
