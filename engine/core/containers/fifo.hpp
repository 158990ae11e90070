#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace lotka {

/// A queue that allocates nothing while unused, unlike std::deque, so every VM can have one.
template <class T>
class Fifo {
public:
    bool empty() const { return head_ == tail_; }
    std::size_t size() const { return tail_ - head_; }
    const T& front() const { return places_[head_]; }
    std::span<const T> items() const { return {places_.data() + head_, size()}; }

    void push(T item) {
        if (tail_ == places_.size())
            makeRoom();
        places_[tail_++] = item;
    }

    T take() { return places_[head_++]; }

    /// Removes the item at `position` from the front, shifting whichever side is shorter.
    T take(std::size_t position) {
        T* const first = places_.data() + head_;
        T* const taken = first + position;
        const T item = *taken;
        if (2 * position < size()) {
            std::move_backward(first, taken, taken + 1);
            ++head_;
        } else {
            std::move(taken + 1, first + size(), taken);
            --tail_;
        }
        return item;
    }

    /// Removes an item that is in the queue. It is found soonest near the front.
    void remove(T item) {
        take(static_cast<std::size_t>(std::ranges::find(items(), item) - items().begin()));
    }

    std::vector<T> takeAll() {
        std::vector<T> all(items().begin(), items().end());
        *this = {};
        return all;
    }

private:
    /// Moves the items to the start, and leaves at least as many places free.
    [[gnu::noinline]] void makeRoom() {
        places_.erase(places_.begin(), places_.begin() + static_cast<std::ptrdiff_t>(head_));
        tail_ = size();
        head_ = 0;
        places_.resize(std::max<std::size_t>(2 * tail_, 16));
    }

    std::vector<T> places_;
    std::size_t head_ = 0, tail_ = 0;
};

} // namespace lotka
