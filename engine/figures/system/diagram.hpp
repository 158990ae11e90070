#pragma once

#include "engine/core/numbers.hpp"
#include "engine/core/settings/node.hpp"

#include <cstdint>

namespace lotka {

/// What a run showed of one part of the system.
struct PartFacts {
    std::string result;     ///< In a few words: "63% busy · $146".
    std::string brief;      ///< In one or two, for the map.
    std::string details;    ///< A line for each metric.
    std::string bottleneck; ///< Why the part holds the system back; empty if it does not.
    std::string count;      ///< In place of the card's own, at a moment of playback.
    std::string detail;   ///< For the second line of a card whose count is only that of the start.
    double load = absent; ///< Its utilization.
    double peak = absent; ///< The same, in its busiest window.
    double cloudlets = absent; ///< Those that a source gave, or that a VM group finished.
    double response_s = absent, cost = absent;
    std::vector<float> hosts; ///< How full its hosts are, one by one or a few together.
};

/// A picture of cards and arrows, as plain data. Lengths are in ems of its type, so that it is the
/// same on the screen and on paper.
struct Diagram {
    struct Box {
        double x = 0, y = 0, width = 0, height = 0;

        double right() const { return x + width; }
        double bottom() const { return y + height; }
    };

    struct Card {
        enum class Kind : std::uint8_t {
            Source,
            Service,
            Policy,
            Vms,
            Hosts,
            Datacenter,
            Group,
            Rest
        };

        Kind kind;
        Path path; ///< Of the part in the scenario.
        /// The path with names for indexes, which identifies the card across edits.
        std::string key;
        std::string title, detail;
        std::string count; ///< "× 40".
        Path count_path;   ///< The setting that `count` shows.
        PartFacts facts;
        std::string problem;
        int column = 0;                    ///< Work flows from lower columns to higher ones.
        std::optional<std::size_t> parent; ///< The card that it lies in.
        std::size_t across = 1;            ///< The columns of the cards in it.
        Box box;

        bool isFrame() const { return kind == Kind::Datacenter || kind == Kind::Group; }
    };

    struct Arrow {
        std::size_t from, to;
        double cloudlets = absent;
        std::string label;
        double share = 0;          ///< Of all the work, which sets its width.
        bool is_placement = false; ///< It says where VMs are, and carries no work.
        bool is_call = false;      ///< It leads to a service.
        std::vector<Box> passages; ///< Where it crosses the columns between its ends.
    };

    static constexpr double padding = 0.6;
    static constexpr double line = 1.35;

    std::vector<Card> cards;
    std::vector<Arrow> arrows;
    Box bounds;

    /// The corner that an entry of a scenario's `canvas` gives, if it is one.
    static std::optional<Box> placeIn(const Node& entry);
    /// The card with that path, or null.
    const Card* find(const Path& path) const;
    /// The outermost card around this one, or itself.
    std::size_t rootOf(std::size_t card) const;
    /// The cards directly in `card` or, without one, the outermost cards.
    std::vector<std::size_t> childrenOf(std::optional<std::size_t> card) const;
    /// Moves the card with all that lies in it.
    void moveTo(std::size_t card, double x, double y);
};

/// Gives each card its box. `places` has the corners, as [x, y] by key, of those that the user has
/// moved; the others make way for them.
void layOut(Diagram& diagram, const Node& places);

} // namespace lotka
