#include "engine/figures/system/diagram.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace lotka {
namespace {

using CardKind = Diagram::Card::Kind;

constexpr double column_gap = 6.6;
constexpr double call_gap = 4.8; ///< Between the columns of a call graph, which has more of them.
constexpr double card_gap = 0.9;
constexpr double inner_gap = 0.45;

/// No font is at hand here, so a letter counts as wide as most are.
double emsOf(const std::string& text, double each) {
    return each * static_cast<double>(
                      std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }));
}

/// A card's width ignores its results, so that nothing moves as they change. They fit the least
/// width.
double widthOf(const Diagram::Card& card) {
    const double least = card.kind == CardKind::Policy || card.kind == CardKind::Rest ? 9.5
                         : card.kind == CardKind::Source                              ? 12
                         : card.kind == CardKind::Service                             ? 11.5
                         : card.kind == CardKind::Group                               ? 0
                                                                                      : 14.5;
    const double head = 2.6 + emsOf(card.title, 0.6) + emsOf(card.count, 0.6);
    return std::clamp(std::max(head, emsOf(card.detail, 0.5)) + 2 * Diagram::padding, least, 22.0);
}

/// Of a frame, the part above the cards in it.
double heightOf(const Diagram::Card& card) {
    switch (card.kind) {
    case CardKind::Group:
    case CardKind::Rest:
        return Diagram::line + 0.9;
    case CardKind::Policy:
        return 2 * Diagram::line + 0.8;
    case CardKind::Datacenter: // with room for the bottleneck's tag on its first card
        return 2 * Diagram::line + 1.2;
    case CardKind::Source:
        return 3 * Diagram::line + 0.8;
    case CardKind::Service:
    case CardKind::Vms:
    case CardKind::Hosts:
        break;
    }
    return 3 * Diagram::line + 1.4;
}

class Arranger {
public:
    explicit Arranger(Diagram& diagram) : diagram_(diagram), cards_(diagram.cards) {}

    void arrange(const Node& places) {
        std::map<int, std::vector<Slot>> columns;
        for (const std::size_t root : diagram_.childrenOf({})) {
            measure(root);
            columns[cards_[root].column].push_back({root});
        }
        bool has_calls = false;
        for (Diagram::Arrow& arrow : diagram_.arrows) {
            has_calls = has_calls || arrow.is_call;
            for (int column = cards_[arrow.from].column + 1;
                 arrow.is_call && !isMoved(arrow, places) && column < cards_[arrow.to].column;
                 ++column)
                columns[column].push_back({arrow.from, &arrow});
        }
        double x = 0;
        for (auto& [number, column] : columns) {
            if (has_calls && number > 0)
                std::ranges::stable_sort(column, {},
                                         [&](const Slot& slot) { return pullOn(slot); });
            x += stack(column, x) + (has_calls ? call_gap : column_gap);
        }
        keepPlaces(places);
    }

private:
    /// A place in a column: for a card, or for a call that passes through, so that it crosses none.
    struct Slot {
        std::size_t card;
        Diagram::Arrow* passing = nullptr;
    };

    bool isMoved(const Diagram::Arrow& arrow, const Node& places) const {
        return places.has(cards_[diagram_.rootOf(arrow.from)].key) ||
               places.has(cards_[arrow.to].key);
    }

    /// The mean height of where a slot's calls come from. In that order, few of them cross.
    double pullOn(const Slot& slot) const {
        const auto heightOfLast = [&](const Diagram::Arrow& arrow) {
            const Diagram::Box& box =
                arrow.passages.empty() ? cards_[arrow.from].box : arrow.passages.back();
            return box.y + box.height / 2;
        };
        if (slot.passing)
            return heightOfLast(*slot.passing);
        double sum = 0, count = 0;
        for (const Diagram::Arrow& arrow : diagram_.arrows) {
            sum += arrow.is_call && arrow.to == slot.card ? heightOfLast(arrow) : 0;
            count += arrow.is_call && arrow.to == slot.card ? 1 : 0;
        }
        return count > 0 ? sum / count : infinity;
    }
    void measure(std::size_t index) {
        const std::vector<std::size_t> children = diagram_.childrenOf(index);
        Diagram::Card& card = cards_[index];
        card.box = {0, 0, widthOf(card), heightOf(card)};
        double widest = 0;
        for (const std::size_t child : children) {
            measure(child);
            widest = std::max(widest, cards_[child].box.width);
        }
        card.box.width = std::max(
            card.box.width, static_cast<double>(card.across) * (widest + inner_gap) + inner_gap);
        card.box.height = fill(index, children);
    }

    /// Lays the children out in rows that span the card, and returns the height that it needs.
    double fill(std::size_t index, const std::vector<std::size_t>& children) {
        const Diagram::Card& card = cards_[index];
        const double pitch = (card.box.width - inner_gap) / static_cast<double>(card.across);
        double top = heightOf(card), bottom = top;
        for (std::size_t i = 0; const std::size_t child : children) {
            const std::size_t place = i++ % card.across;
            top = place == 0 ? bottom : top;
            widen(child, pitch - inner_gap);
            diagram_.moveTo(child, card.box.x + inner_gap + static_cast<double>(place) * pitch,
                            card.box.y + top);
            bottom = std::max(bottom, top + cards_[child].box.height + inner_gap);
        }
        return bottom;
    }

    void widen(std::size_t index, double width) {
        cards_[index].box.width = width;
        fill(index, diagram_.childrenOf(index));
    }

    /// One above the other, around y = 0. Returns their width.
    double stack(const std::vector<Slot>& column, double x) {
        constexpr double passage_height = 0.5;
        const auto heightOfSlot = [&](const Slot& slot) {
            return slot.passing ? passage_height : cards_[slot.card].box.height;
        };
        double width = 0, height = -card_gap;
        for (const Slot& slot : column) {
            width = std::max(width, slot.passing ? 0 : cards_[slot.card].box.width);
            height += heightOfSlot(slot) + card_gap;
        }
        for (double y = -height / 2; const Slot& slot : column) {
            if (slot.passing) {
                slot.passing->passages.push_back({x, y, width, passage_height});
            } else {
                widen(slot.card, width);
                diagram_.moveTo(slot.card, x, y);
            }
            y += heightOfSlot(slot) + card_gap;
        }
        return width;
    }

    void keepPlaces(const Node& places) {
        std::vector<std::size_t> settled, unmoved;
        for (const std::size_t root : diagram_.childrenOf({})) {
            const std::optional<Diagram::Box> place = Diagram::placeIn(places[cards_[root].key]);
            if (place)
                diagram_.moveTo(root, place->x, place->y);
            (place ? settled : unmoved).push_back(root);
        }
        for (const std::size_t card : unmoved) {
            const Diagram::Box& box = cards_[card].box;
            const auto overlaps = [&](std::size_t other) {
                const Diagram::Box& its = cards_[other].box;
                return box.x < its.right() && its.x < box.right() && box.y < its.bottom() &&
                       its.y < box.bottom();
            };
            for (auto under = std::ranges::find_if(settled, overlaps); under != settled.end();
                 under = std::ranges::find_if(settled, overlaps))
                diagram_.moveTo(card, box.x, cards_[*under].box.bottom() + card_gap);
            settled.push_back(card);
        }
    }

    Diagram& diagram_;
    std::vector<Diagram::Card>& cards_;
};

} // namespace

std::optional<Diagram::Box> Diagram::placeIn(const Node& entry) {
    const Box corner{entry.numberOr("0", absent), entry.numberOr("1", absent)};
    const bool is_sound =
        entry.children.size() == 2 && std::abs(corner.x) <= 1e4 && std::abs(corner.y) <= 1e4;
    return is_sound ? std::optional(corner) : std::nullopt;
}

const Diagram::Card* Diagram::find(const Path& path) const {
    const auto found = std::ranges::find(cards, path, &Card::path);
    return found == cards.end() ? nullptr : &*found;
}

std::size_t Diagram::rootOf(std::size_t card) const {
    const std::optional<std::size_t> parent = cards[card].parent;
    return parent ? rootOf(*parent) : card;
}

std::vector<std::size_t> Diagram::childrenOf(std::optional<std::size_t> card) const {
    std::vector<std::size_t> children;
    for (std::size_t i = 0; i < cards.size() && (!card || cards[*card].isFrame()); ++i)
        if (cards[i].parent == card)
            children.push_back(i);
    return children;
}

void Diagram::moveTo(std::size_t card, double x, double y) {
    Box& box = cards[card].box;
    for (const std::size_t child : childrenOf(card))
        moveTo(child, cards[child].box.x + x - box.x, cards[child].box.y + y - box.y);
    box.x = x;
    box.y = y;
}

void layOut(Diagram& diagram, const Node& places) {
    Arranger(diagram).arrange(places);
    Diagram::Box& bounds = diagram.bounds;
    bounds = diagram.cards.empty() ? Diagram::Box() : diagram.cards[0].box;
    const auto include = [&](const Diagram::Box& box) {
        const double x = std::min(bounds.x, box.x), y = std::min(bounds.y, box.y);
        bounds = {x, y, std::max(bounds.right(), box.right()) - x,
                  std::max(bounds.bottom(), box.bottom()) - y};
    };
    for (const Diagram::Card& card : diagram.cards)
        include(card.box);
    for (const Diagram::Arrow& arrow : diagram.arrows)
        std::ranges::for_each(arrow.passages, include);
}

} // namespace lotka
