#pragma once

#include "engine/lv/advisor.hpp"
#include "engine/model/results.hpp"

namespace lotka {

/// The Lotka-Volterra system behind a decision, after tuning, and the count that it gave.
struct LvChoice {
    double alpha = absent, beta = absent, gamma = absent, delta = absent;
    double p = absent, q = absent;
    double unclamped = absent; ///< Before the pool or the last VM limited it.
};

/// An advisor's reasoning, as the detail of a decision.
inline LvChoice recordOf(const lv::Advice& advice) {
    const lv::System& system = advice.system;
    return {system.alpha,  system.beta,   system.gamma,    system.delta,
            advice.from.p, advice.from.q, advice.unclamped};
}

/// Null unless such a system is behind the decision.
inline const LvChoice* lvOf(const Decision& decision) {
    return std::any_cast<LvChoice>(&decision.detail);
}

} // namespace lotka
