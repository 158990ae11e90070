#pragma once

#include "engine/model/metrics.hpp"
#include "engine/study/design.hpp"
#include "engine/tune/knob.hpp"

namespace lotka {
struct Scenario;
}

namespace lotka::tune {

/// A scenario's variants, for tuning or a sensitivity study to give other settings.
struct Variants {
    Node tree;
    Origin origin;
    Design design; ///< Without the sweep, which both leave aside.
};

Variants variantsOf(const Node& tree, const Origin& origin, Problems& problems);

/// The tree of one variant with these values, which may have none. Values that have no meaning in
/// it are emptied, as a sweep would skip them.
Node treeWith(const Variants& variants, std::size_t variant, const std::vector<Knob>& knobs,
              Setting& setting, Problems& problems);
/// The same, resolved. Throws InputError if `check` refuses it.
Scenario scenarioWith(const Variants& variants, std::size_t variant, const std::vector<Knob>& knobs,
                      Setting& setting);

/// Reports a name that is no metric of a run, and that no policy may record. Returns false if it
/// reported one.
bool checkMetric(const Variants& variants, const std::string& name, const Path& path,
                 Reporter& reporter);
/// The `at_most` and `at_least` of a section, whose validated `settings` are given.
std::vector<Limit> readLimits(const Variants& variants, const std::string& section,
                              const Node& settings, Reporter& reporter);
/// What a scenario needs before it has a value for the metric.
std::string needsOf(const std::string& metric);

} // namespace lotka::tune
