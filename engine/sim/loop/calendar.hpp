#pragma once

#include "engine/core/numbers.hpp"
#include "engine/sim/loop/pace.hpp"

#include <algorithm>
#include <concepts>
#include <tuple>

namespace lotka {

/// Times that differ only by rounding, such as 0.1 + 0.2 and 0.3, are one instant.
constexpr double same_instant = 1 + 1e-14;

struct EventKind {
    /// True if its times come from the scenario, and not from a division. Where times count as one
    /// instant, the instant takes such a time, as that is the exact one.
    bool is_stated;
    /// True if it moves a cloudlet on. A run with no such event ahead waits for a VM, or is over.
    bool is_work;
};

/// `nextEvent` is infinite if there is none. `advance` is called at every instant, with the latest
/// time that counts as that instant, and does what is due. `pace` is the quickest Pace that is
/// right for the source, as the run stands.
template <class Source>
concept EventSource = requires(Source& source, double until_s) {
    { Source::event_kind } -> std::convertible_to<EventKind>;
    { source.nextEvent() } -> std::same_as<double>;
    { source.pace() } -> std::same_as<Pace>;
    source.advance(until_s);
};

/// Everything that happens in a run. At one instant the sources act in the order given here.
template <EventSource... Source>
class Calendar {
public:
    explicit Calendar(Source&... sources) : sources_(sources...) {}

    /// Here and in `advance`, the `Idle` sources are known to have nothing to do, and cost nothing.
    template <class... Idle>
    double nextInstant() const {
        const double stated_s =
            earliest<(Source::event_kind.is_stated && !is_among<Source, Idle...>)...>();
        const double computed_s =
            earliest<(!Source::event_kind.is_stated && !is_among<Source, Idle...>)...>();
        return stated_s <= computed_s * same_instant ? stated_s : computed_s;
    }

    Pace pace() const {
        Pace pace = Pace::Plain;
        static_cast<void>((
            ((pace = std::min(pace, std::get<Source&>(sources_).pace())) > Pace::Stepwise) && ...));
        return pace;
    }

    double nextWork() const { return earliest<Source::event_kind.is_work...>(); }

    template <class... Some>
    double nextOf() const {
        return earliest<is_among<Source, Some...>...>();
    }

    /// The next event of any source but these.
    template <class... Excluded>
    double nextExcept() const {
        return earliest<!is_among<Source, Excluded...>...>();
    }

    template <class... Idle>
    void advance(double until_s) {
        ((is_among<Source, Idle...> ? void() : std::get<Source&>(sources_).advance(until_s)), ...);
    }

private:
    template <class One, class... Others>
    static constexpr bool is_among = (std::same_as<One, Others> || ...);

    /// The next event of the sources for which `counts` is true.
    template <bool... counts>
    double earliest() const {
        double time_s = infinity;
        ((time_s = counts ? std::min(time_s, std::get<Source&>(sources_).nextEvent()) : time_s),
         ...);
        return time_s;
    }

    std::tuple<Source&...> sources_;
};

} // namespace lotka
