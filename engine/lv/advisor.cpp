#include "engine/lv/advisor.hpp"

#include "engine/core/text.hpp"
#include "engine/lv/orbit.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lotka::lv {

System tuned(System system, State at, Direction direction, double margin) {
    if (direction == Direction::Grow) {
        system.gamma = std::max(system.gamma, (1 + margin) * at.p * system.delta);
        system.alpha = std::min(system.alpha, (1 - margin) * at.q * system.beta);
    } else {
        system.gamma = std::min(system.gamma, (1 - margin) * at.p * system.delta);
        system.alpha = std::max(system.alpha, (1 + margin) * at.q * system.beta);
    }
    return system;
}

Parameters Advisor::parameters() {
    using namespace declare;
    return systemParameters() +
           Parameters{choice("pick", {"first", "extreme", "mean"},
                             "The count to take from the orbit. first: the first "
                             "sample in range at steps of 0.1; orbits are often shorter than that, "
                             "so it jumps about as γ moves. "
                             "extreme: the orbit's highest or lowest, which follows α and γ "
                             "smoothly. mean: its time average."),
                      flag("tuning", true,
                           "Move α and γ just enough for the orbit to head the wanted way.")
                          .rare(),
                      number("epsilon", "The relative margin of tuning.")
                          .labelled("ε")
                          .rare()
                          .above(0)
                          .atMost(0.99)
                          .byDefault(0.1)
                          .slider(0.01, 0.9)
                          .when("with tuning",
                                [](const Node& settings) { return settings.flag("tuning"); }),
                      methodParameter().rare().when("with pick: first", [](const Node& settings) {
                          return settings.text("pick") == "first";
                      })};
}

Advisor::Advisor(const Node& settings, std::stop_token stop)
    : system_(systemOf(settings)),
      solver_{.method = methodOf(settings), .tolerance = 1e-9, .stop = std::move(stop)},
      pick_(settings.text("pick") == "first"  ? Pick::First
            : settings.text("pick") == "mean" ? Pick::Mean
                                              : Pick::Extreme) {
    if (settings.flag("tuning"))
        margin_ = settings.number("epsilon");
}

Advice Advisor::vms(State at, Direction direction, double least, double most) const {
    return advise(at, direction, &State::p, least, most);
}

Advice Advisor::moreCloudlets(State at) const {
    return advise(at, Direction::Shrink, &State::q, at.q + 1, infinity);
}

Advice Advisor::advise(State at, Direction direction, double State::*population, double least,
                       double most) const {
    at = {std::max(at.p, 1.0), std::max(at.q, 1.0)};
    const System system = margin_ ? tuned(system_, at, direction, *margin_) : system_;
    const Extremes reach = extremes(system, at);
    const double lowest = std::round(State{reach.p_min, reach.q_min}.*population);
    const double highest = std::round(State{reach.p_max, reach.q_max}.*population);
    const bool rising = (direction == Direction::Grow) == (population == &State::p);

    double count = rising ? highest : lowest;
    if (pick_ == Pick::Mean) {
        count = std::round(system.centre().*population);
    } else if (pick_ == Pick::First && highest >= least && lowest <= most) {
        bool is_start = true;
        integrate(system, at, 2.0, 0.1, solver_, [&](State state) {
            const double sample = std::round(state.*population);
            if (std::exchange(is_start, false) || sample < least || sample > most)
                return true;
            count = sample;
            return false;
        });
    }
    return {system, at, count, std::clamp(count, least, most)};
}

} // namespace lotka::lv
