#pragma once

#include <vector>

namespace lotka {

/// Keeps the items at even positions.
template <class Item>
void keepEveryOther(std::vector<Item>& items) {
    for (std::size_t i = 1; 2 * i < items.size(); ++i)
        items[i] = std::move(items[2 * i]);
    items.resize((items.size() + 1) / 2);
}

/// Keeps a series of any length within `most` items, by taking every item, then every second, then
/// every fourth. What it keeps starts with the first item and is evenly spaced.
class Thinner {
public:
    explicit Thinner(std::size_t most) : most_(most) {}

    /// Offers the item at `position` of the series. `make` is called only if it is kept.
    template <class Item, class Make>
    void offer(std::vector<Item>& kept, std::size_t position, const Make& make) {
        if (position % stride_ != 0)
            return;
        kept.push_back(make());
        if (kept.size() > most_) {
            keepEveryOther(kept);
            stride_ *= 2;
        }
    }

private:
    std::size_t most_;
    std::size_t stride_ = 1;
};

} // namespace lotka
