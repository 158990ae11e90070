#pragma once

#include <vector>

namespace lotka {

/// A value for each cloudlet or VM. The table grows when a new number is written to, so its owner
/// need not be told of new cloudlets or VMs. Growing invalidates all references into it.
template <class T>
class ById {
public:
    explicit ById(std::size_t expected = 0, T unset = T())
        : values_(expected, unset), unset_(unset) {}

    /// Makes room without filling it, so that references hold for all numbers below `expected`.
    void reserve(std::size_t expected) { values_.reserve(expected); }

    decltype(auto) operator[](std::size_t id) {
        if (id >= values_.size()) [[unlikely]]
            growTo(id);
        return values_[id];
    }
    typename std::vector<T>::const_reference operator[](std::size_t id) const {
        return id < values_.size() ? values_[id] : unset_;
    }

private:
    [[gnu::noinline]] void growTo(std::size_t id) { values_.resize(id + 1, unset_); }
    std::vector<T> values_;
    T unset_;
};

} // namespace lotka
