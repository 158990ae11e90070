#pragma once

#include "engine/model/machines.hpp"

#include <algorithm>

namespace lotka::policies {

/// A host group's watts over its load in MIPS. It never falls, and without a power model it is
/// flat.
class PowerCurve {
public:
    explicit PowerCurve(const HostGroup& group);

    double at(double mips) const {
        const Piece& piece = pieces_[pieceOf(mips)];
        return piece.intercept_w + piece.slope * mips;
    }
    /// The least that `more_mips` adds at any load between these two.
    double leastRise(double low_mips, double high_mips, double more_mips) const;

private:
    struct Piece {
        double intercept_w, slope;
        /// How many bends of each kind come before this piece.
        std::uint32_t flattenings, steepenings;
    };
    struct Bend {
        double mips, watts;
    };

    double rise(double mips, double more_mips) const { return at(mips + more_mips) - at(mips); }
    std::uint32_t pieceOf(double mips) const {
        return static_cast<std::uint32_t>(
            std::min(last_piece_, std::max(0.0, mips * pieces_per_mips_)));
    }

    double pieces_per_mips_ = 0;
    double last_piece_ = 0;
    std::vector<Piece> pieces_;
    std::vector<Bend> flattenings_, steepenings_;
};

} // namespace lotka::policies
