#pragma once

#include "engine/core/numbers.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

namespace lotka {

/// A key for each index, infinite until set, with the least one at hand. Equal keys go to the
/// lowest index. A tournament tree: an update is log n steps with hardly a branch to mispredict.
class MinTree {
public:
    MinTree() : MinTree(std::vector<double>{}) {}

    explicit MinTree(const std::vector<double>& keys)
        : leaves_(std::bit_ceil(keys.size() | 1)), keys_(2 * leaves_), winners_(2 * leaves_) {
        for (std::size_t i = 0; i < leaves_; ++i) {
            keys_[leaves_ + i] = encode(i < keys.size() ? keys[i] : infinity);
            winners_[leaves_ + i] = static_cast<std::uint32_t>(i);
        }
        for (std::size_t n = leaves_ - 1; n > 0; --n) {
            const std::size_t child = 2 * n + (keys_[2 * n + 1] < keys_[2 * n] ? 1 : 0);
            keys_[n] = keys_[child];
            winners_[n] = winners_[child];
        }
        least_ = decode(keys_[1]);
    }

    double least() const { return least_; }
    std::size_t leastIndex() const { return winners_[1]; }

    void set(std::size_t index, double key) {
        if (index >= leaves_)
            grow(index + 1);
        Key* const keys = keys_.data();
        std::uint32_t* const winners = winners_.data();
        Key best = encode(key);
        auto winner = static_cast<std::uint32_t>(index);
        std::size_t n = leaves_ + index;
        const auto climb = [&] {
            keys[n] = best;
            winners[n] = winner;
            const Key rival_key = keys[n ^ 1];
            const std::uint32_t rival = winners[n ^ 1];
            // Against a right child (odd n), the rival wins ties too.
            winner = tossUp(rival_key < best + static_cast<Key>(n & 1)) ? rival : winner;
            best = std::min(best, rival_key);
            n /= 2;
        };
        // A new key seldom wins among 16, and an old winner always did, so this branch is easy to
        // predict. If their winner is as before, so is everything above.
        if (leaves_ > 16) {
#pragma GCC unroll 4
            for (int level = 0; level < 4; ++level)
                climb();
            if (keys[n] == best && winners[n] == winner)
                return;
        }
        while (n > 1)
            climb();
        keys[1] = best;
        winners[1] = winner;
        least_ = decode(best);
    }

    /// The lowest index whose key is at most `bound`.
    std::optional<std::size_t> firstAtMost(double bound) const {
        const Key most = encode(bound);
        if (keys_[1] > most)
            return std::nullopt;
        std::size_t n = 1;
        while (n < leaves_)
            n = 2 * n + (keys_[2 * n] > most ? 1 : 0);
        return n - leaves_;
    }

private:
    /// Integers that sort as the doubles do.
    using Key = std::int64_t;

    /// Turns sign and magnitude into two's complement, and back. Times skip it by a branch.
    static Key mirrorIfNegative(Key bits) {
        if (__builtin_expect_with_probability(bits >= 0, true, 1.0))
            return bits;
        return INT64_MIN - bits;
    }
    static Key encode(double key) { return mirrorIfNegative(std::bit_cast<Key>(key)); }
    static double decode(Key key) { return std::bit_cast<double>(mirrorIfNegative(key)); }

    /// Has the compiler choose a conditional move over a branch.
    static bool tossUp(bool condition) {
        return __builtin_expect_with_probability(condition, true, 0.5);
    }

    [[gnu::noinline, gnu::cold]] void grow(std::size_t size) {
        std::vector<double> keys(size, infinity);
        for (std::size_t i = 0; i < leaves_; ++i)
            keys[i] = decode(keys_[leaves_ + i]);
        *this = MinTree(keys);
    }

    std::size_t leaves_;
    // Node n has the children 2n and 2n + 1. Two arrays, because GCC vectorises pairs into slower
    // code.
    std::vector<Key> keys_;
    std::vector<std::uint32_t> winners_;
    double least_;
};

} // namespace lotka
