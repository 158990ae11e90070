#pragma once

#include "engine/policies/consolidators/power_curve.hpp"
#include "engine/sim/state/hosts.hpp"

namespace lotka::policies {

/// The hosts of one group in a tree, by their load when the round began. Each branch knows the best
/// figures of its hosts, so a `PowerSearch` can pass over most branches.
class PowerIndex {
public:
    /// A host or, for a branch, the best of each figure among its hosts.
    struct Entry {
        double low_mips = infinity; ///< When the round began.
        double high_mips = 0;
        double added_mips = infinity; ///< Since then.
        double room_mips = -1;        ///< Negative if it takes nothing.
        double free_ram_mb = 0;
        double surcharge_w = infinity;         ///< For waking.
        std::uint32_t host = no_host;          ///< The lowest of those with the least added.
        double ceiling_mips = 0;               ///< Its load and its room together.
        double forecast_room_mips = -infinity; ///< `Detector::forecastRoom`.
    };

    explicit PowerIndex(const HostGroup& group) : curve_(group) {}

    const PowerCurve& curve() const { return curve_; }
    /// `hosts` should be in order of load. A place is a position among them.
    void build(std::span<const Entry> hosts);
    void update(std::size_t place, const Entry& host);

private:
    friend class PowerSearch;

    void join(std::size_t node);

    PowerCurve curve_;
    std::size_t leaves_ = 0;
    std::vector<Entry> nodes_;
};

/// Lists the hosts with room for one more load, the best first. The best is the one whose power
/// would be least above what it was when the round began; among equals, the one with the least
/// added and then the lowest number. A branch is opened only when none of the others could hold a
/// better host.
class PowerSearch {
public:
    struct Load {
        double mips = 0;
        double ram_mb = 0;
        double forecast_mips = -infinity; ///< A host needs this much `forecast_room_mips`.
    };

    void begin(const Load& load) {
        load_ = load;
        unopened_.clear();
    }
    /// The index must stay as it is until the search is over.
    void include(const PowerIndex& index) { keep(branchOf(index, 1)); }
    /// `no_host` after the last.
    std::uint32_t next();

private:
    /// No host under this node ranks better than these figures, which are exact for a leaf.
    struct Branch {
        double cost_w;
        double added_mips;
        std::uint32_t host;
        std::uint32_t node;
        const PowerIndex* index;

        /// True if this ranks worse. Costs that differ only by rounding are equal.
        bool operator>(const Branch& other) const;
    };

    Branch branchOf(const PowerIndex& index, std::uint32_t node) const;
    void keep(const Branch& branch);

    Load load_;
    std::vector<Branch> unopened_; ///< A heap, the best first.
};

} // namespace lotka::policies
