#pragma once

#include "engine/model/results.hpp"

#include <bit>

namespace lotka {

/// Percentiles of any number of times, in memory that grows only with their range. A time falls in
/// one of 128 bins to an octave, and a percentile is the largest time in its bin. So it is one that
/// occurred, and at most 0.8% above the exact one.
class Percentiles {
public:
    void add(double seconds) {
        const std::uint64_t number = std::bit_cast<std::uint64_t>(std::max(seconds, 0x1p-30)) >> 45;
        if (number - first_ >= bins_.size()) [[unlikely]]
            cover(number);
        Bin& bin = bins_[number - first_];
        ++bin.count;
        bin.largest_s = std::max(bin.largest_s, seconds);
        ++count_;
    }

    /// By nearest rank. There must be a time.
    double at(std::uint64_t percent) const {
        auto bin = bins_.begin();
        for (std::uint64_t so_far = bin->count; so_far < (count_ * percent + 99) / 100;)
            so_far += (++bin)->count;
        return bin->largest_s;
    }

    /// Times, and the share of all that are at most each.
    std::vector<Point> distribution() const {
        std::vector<Point> points;
        std::uint64_t so_far = 0;
        for (const Bin& bin : bins_)
            if (so_far += bin.count; bin.count > 0)
                points.push_back(
                    {bin.largest_s, static_cast<double>(so_far) / static_cast<double>(count_)});
        return points;
    }

private:
    struct Bin {
        std::uint64_t count = 0;
        double largest_s = 0;
    };

    [[gnu::noinline]] void cover(std::uint64_t number) {
        constexpr std::uint64_t octave = 128;
        if (bins_.empty() || number < first_) {
            const std::uint64_t first = number / octave * octave;
            bins_.insert(bins_.begin(), bins_.empty() ? 0 : first_ - first, Bin());
            first_ = first;
        }
        bins_.resize(
            std::max<std::uint64_t>(bins_.size(), ((number - first_) / octave + 1) * octave));
    }

    std::vector<Bin> bins_;
    std::uint64_t first_ = 0; ///< The leading bits of the times in the first bin.
    std::uint64_t count_ = 0;
};

} // namespace lotka
