#pragma once

#include "engine/sim/state/hosts.hpp"

#include <functional>

namespace lotka::policies {

/// A host group's watts over its load in MIPS. It never falls, and without a power model it is
/// flat.
class PowerCurve {
public:
    explicit PowerCurve(const HostGroup& group);

    double at(double mips) const {
        const std::size_t piece = pieceOf(mips);
        return intercepts_w_[piece] + slopes_[piece] * mips;
    }
    /// The least that `more_mips` adds at any load between these two.
    double leastRise(double low_mips, double high_mips, double more_mips) const;

private:
    std::size_t pieceOf(double mips) const {
        return static_cast<std::size_t>(
            std::clamp(mips * pieces_per_mips_, 0.0, static_cast<double>(slopes_.size() - 1)));
    }

    double pieces_per_mips_ = 0;
    std::vector<double> intercepts_w_, slopes_;
};

/// Finds the host of one group whose power, with one more load, is least above what it was when the
/// round began; among equals, the one with the least added and then the lowest number. The hosts
/// are the leaves of a tree, by that load, and a branch is passed over if none in it has room or
/// could be the best. So a search is far shorter than a scan.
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

        std::pair<double, std::uint32_t> rankAmongEquals() const { return {added_mips, host}; }
    };

    struct Search {
        double mips;
        double ram_mb;
        const std::function<bool(std::uint32_t)>& accepts;
        std::uint32_t host = no_host;
        double cost_w = infinity;
        double added_mips = infinity;
        /// A host with less `forecast_room_mips` is not tried.
        double forecast_mips = -infinity;
    };

    explicit PowerIndex(const HostGroup& group) : curve_(group) {}

    const PowerCurve& curve() const { return curve_; }
    /// `hosts` should be in order of load. A place is a position among them.
    void build(std::span<const Entry> hosts);
    void update(std::size_t place, const Entry& host);
    /// Improves on the search's best host, if one of these can.
    void search(Search& search) const { visit(1, boundOf(1, search), search); }

private:
    void join(std::size_t node);
    double boundOf(std::size_t node, const Search& search) const;
    void visit(std::size_t node, double bound_w, Search& search) const;

    PowerCurve curve_;
    std::size_t leaves_ = 0;
    std::vector<Entry> nodes_;
};

} // namespace lotka::policies
