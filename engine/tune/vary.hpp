#pragma once

#include "engine/tune/variants.hpp"

#include <set>

namespace lotka::tune {

/// The knob over the range of a numeric setting's slider, widened to hold `value`.
Knob knobOver(std::string path, const Parameter& parameter, const Node& value);
/// The value or the kind at a dotted path; empty if there is none.
Node valueIn(const Node& tree, const std::string& dotted, const Origin& origin);

/// Reads the `vary` of the scenario's `tune` or `sensitivity`, and reports each fault once.
class VaryReader {
public:
    VaryReader(const Variants& variants, std::string section, Problems& problems)
        : variants_(variants), section_(std::move(section)), problems_(problems),
          reporter_(variants.tree, variants.origin.file.string(), problems) {}

    /// A knob for each entry of `vary` that the variant has a setting for.
    std::vector<Knob> knobsOf(std::size_t variant);
    /// Reports the entries that no variant has had.
    void reportUnused();

private:
    /// A setting as some variant has it.
    struct Sighting {
        Parameter parameter;
        Node value;
    };

    std::span<const Node> entries() const;
    std::optional<Sighting> sight(std::size_t variant, const Node& entry,
                                  std::vector<Knob> lists) const;
    Knob knobOf(const Node& entry, const Sighting& seen);
    Knob rangeOf(const Node& entry, const Parameter& parameter, const Node& value);
    void reportUnused(const std::string& dotted);
    std::string whyUnused(const std::string& dotted) const;

    const Variants& variants_;
    std::string section_;
    Problems& problems_;
    Reporter reporter_;
    std::set<std::string> used_, reported_;
};

} // namespace lotka::tune
