#pragma once

#include "engine/model/scenario.hpp"

#include <span>

namespace lotka {

/// The MIPS that each VM asked for at a consolidator's last decisions, the present one included.
class LoadHistory {
public:
    static constexpr std::size_t length = 30;

    /// Oldest first; shorter than `length` for a young VM.
    std::span<const double> of(VmId vm) const {
        const Row& row = rows_[vm];
        return std::span(row.mips).first(row.size).last(std::min(row.size, length));
    }
    double latest(VmId vm) const { return latest_[vm]; }

    void add(VmId vm, double mips) {
        if (vm >= rows_.size()) {
            rows_.resize(vm + 1);
            latest_.resize(vm + 1);
        }
        latest_[vm] = mips;
        Row& row = rows_[vm];
        if (row.size == row.mips.size()) {
            std::ranges::copy(of(vm), row.mips.begin());
            row.size = length;
        }
        row.mips[row.size++] = mips;
    }

private:
    /// One VM's readings. The array is twice as long as needed, so they are seldom shifted.
    struct Row {
        std::array<double, 2 * length> mips{};
        std::size_t size = 0;
    };

    std::vector<Row> rows_;
    std::vector<double> latest_; ///< The rows' last readings again, close together in memory.
};

} // namespace lotka
