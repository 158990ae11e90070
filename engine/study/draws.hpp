#pragma once

#include "engine/core/settings/node.hpp"

#include <map>
#include <set>

namespace lotka {

/// The random streams of a variant's world, which the seed and the names of its items decide.
/// Policies are left out, as their streams are named by their role alone.
class Draws {
public:
    /// `settings` are validated.
    explicit Draws(const Node& settings);

    /// False if the seeds differ, or if both draw the same kind of thing and each has a stream for
    /// it that the other lacks, as after renaming a source. Adding a source or a lifetime leaves
    /// the other draws alone, and so keeps the pairs.
    bool pairsWith(const Draws& other) const;

    auto operator<=>(const Draws&) const = default;

private:
    double seed_;
    /// For each kind of thing that is drawn, the names of the items that draw it.
    std::map<std::string, std::set<std::string>> streams_;
};

} // namespace lotka
