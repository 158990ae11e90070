#pragma once

#include "engine/study/served.hpp"
#include "engine/study/statistics.hpp"

namespace lotka {

/// One case's mean of one metric, with what decides whether it may win.
struct Score {
    Estimate estimate;
    std::size_t runs = 0; ///< The case's runs, including those that failed.
    Served served;        ///< Absent on a metric that doing less does not improve.
    /// A setting by which its rivals' means are on other scales; empty if they can be compared.
    std::string rescaled_by;

    /// True if some run has no value, so that the mean is only of those that survived.
    bool lacksValues() const { return estimate.n < runs; }
    bool canWin() const {
        return estimate.n > 0 && !lacksValues() && !served.isShort() && rescaled_by.empty();
    }
    /// Why the mean cannot win, in words; empty if it can, or if there is no mean.
    std::string remark() const;
    /// The remark, and why there is no interval.
    std::string note() const;
};

/// Which scores go in bold: the best of those that can win, if it beats the full mean of another.
std::vector<bool> winnersAmong(std::span<const Score> scores, Better better);

/// "53.4%" for 0.534.
std::string percentText(double share);

} // namespace lotka
