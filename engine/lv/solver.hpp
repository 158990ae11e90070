#pragma once

#include "engine/core/settings/parameter.hpp"
#include "engine/lv/system.hpp"

#include <functional>
#include <stop_token>
#include <vector>

namespace lotka::lv {

enum class Method { DormandPrince, Rkf45, Rk4 };

struct Solver {
    Method method = Method::DormandPrince;
    double tolerance = 1e-12; ///< Per step, of the adaptive methods.
    double rk4_step = 1e-4;   ///< Shortened so that whole steps end on each sample.
    std::stop_token stop;
};

/// Passes the state at t = 0, `step`, ... `until` to `visit`, until that returns false. Throws
/// InputError if the solution needs more steps than the limit or is not finite.
void integrate(const System& system, State start, double until, double step, const Solver& solver,
               const std::function<bool(State)>& visit);
std::vector<State> trajectory(const System& system, State start, double until, double step,
                              const Solver& solver = {});
/// The largest change of the conserved quantity along `path`, relative to its height above the
/// centre.
double drift(const System& system, const std::vector<State>& path);

/// `alpha`, `gamma`, `beta` and `delta`.
Parameters systemParameters();
Parameter methodParameter();
System systemOf(const Node& settings);
Method methodOf(const Node& settings);

} // namespace lotka::lv
