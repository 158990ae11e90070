#pragma once

#include "engine/sim/load_history.hpp"

namespace lotka::policies {

/// The summed readings of some VMs, in MIPS, with the present one last.
struct LoadSeries {
    std::array<double, LoadHistory::length> mips{};

    void add(std::span<const double> readings, double sign = 1) {
        double* const first = mips.data() + mips.size() - readings.size();
        for (std::size_t i = 0; i < readings.size(); ++i)
            first[i] += sign * readings[i];
    }
    double latest() const { return mips.back(); }
};

/// Beloglazov and Buyya's tests of whether a host is overloaded, as CloudSim has them.
struct Detector {
    enum class Rule : std::uint8_t { Threshold, Mad, Iqr, Lr };

    Rule rule;
    double upper; ///< For the other rules, while the history is short.
    double safety = 0;

    /// `Lr` forecasts the load `steps_ahead` readings after the latest.
    bool isOverloaded(const LoadSeries& series, double capacity_mips, double steps_ahead = 1) const;

    /// `Lr`'s forecast. It is linear, so that of a host is the sum of those of its VMs.
    static double forecastOf(const LoadSeries& series, double steps_ahead);
    /// A VM whose own forecast is above this would overload the host. It is infinite unless `Lr`
    /// judges the host by a forecast.
    double forecastRoom(const LoadSeries& series, double capacity_mips, double steps_ahead) const;
};

} // namespace lotka::policies
