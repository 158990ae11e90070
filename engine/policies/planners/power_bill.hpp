#pragma once

#include "engine/sim/cloud.hpp"

namespace lotka::policies {

/// The energy that a plan adds to a run, `pue` included, and the price of that electricity.
class PowerBill {
public:
    struct Sums {
        double energy_kwh = 0;
        double cost = 0;
    };

    explicit PowerBill(const Cloud& cloud);

    void clear();
    /// A task uses `mips` of `host` for this time.
    void addUse(std::uint32_t host, double mips, double from_s, double to_s);
    /// Those uses, and what the hosts draw without them between the two times.
    Sums total(double from_s, double to_s);

private:
    struct LoadChange {
        std::uint32_t host;
        double time_s, mips;
    };

    void draw(std::uint32_t datacenter, double watts, double from_s, double to_s);

    const Cloud& cloud_;
    std::vector<double> idle_w_; ///< By datacenter.
    std::vector<LoadChange> changes_;
    Sums sums_;
};

} // namespace lotka::policies
