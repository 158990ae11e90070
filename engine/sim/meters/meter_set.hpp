#pragma once

#include "engine/sim/meters/changes.hpp"

#include <utility>

namespace lotka {

/// What a meter is made from. A meter owns its counters, and has any of these:
///
///     void on(const change::SOMETHING&)   for each change that it cares about
///     void sample(Sample&) const          sets its timeline columns
///     void measure(Results&)              sets its metrics, at the horizon
///     bool isOn() const                   if it is not needed in every run; asked once
struct MeterContext {
    RunState& state;
    Results& results; ///< For what is recorded as the run goes.
    const Recording& recording;
};

/// Passes each change to the meters that take it, in order, the optional ones last. That is
/// resolved when compiling, and meters that are off cost one test between them.
template <class... Meter>
class MeterSet : private Meter... {
public:
    explicit MeterSet(const MeterContext& context) : Meter(context)... {
        ((on_ |= isOn<Meter>() ? bitOf<Meter>() : 0), ...);
    }

    template <class Change>
    void note(const Change& change, Pace pace = Pace::Fast) {
        (tell<Meter, !is_optional<Meter>>(change), ...);
        if (pace == Pace::Fast && optionalOneTakes<Change>()) [[unlikely]]
            tellOptional(change);
    }

    template <class Change>
    bool optionalOneTakes() const {
        constexpr std::uint32_t optional_takers =
            ((is_optional<Meter> && takes<Meter, Change> ? bitOf<Meter>() : 0) | ...);
        return (on_ & optional_takers) != 0;
    }

    void sample(Sample& sample) const { (sampleWith<Meter>(sample), ...); }
    void measure(Results& results) { (measureWith<Meter>(results), ...); }

private:
    static_assert(sizeof...(Meter) <= 32);

    template <class One>
    static constexpr bool is_optional = requires(const One& meter) { meter.isOn(); };
    template <class One, class Change>
    static constexpr bool takes = requires(One& meter, const Change& change) { meter.on(change); };

    template <class One>
    static constexpr std::uint32_t bitOf() {
        int position = 0;
        static_cast<void>(((!std::is_same_v<One, Meter> && ++position > 0) && ...));
        return 1U << position;
    }

    template <class One>
    bool isOn() const {
        if constexpr (is_optional<One>)
            return One::isOn();
        return true;
    }

    template <class One>
    bool wasSwitchedOn() const {
        return !is_optional<One> || (on_ & bitOf<One>()) != 0;
    }

    template <class One, bool its_turn, class Change>
    void tell(const Change& change) {
        if constexpr (its_turn && takes<One, Change>)
            if (wasSwitchedOn<One>())
                One::on(change);
    }

    /// By value, so that the event loop need not keep the change in memory.
    template <class Change>
    [[gnu::noinline]] void tellOptional(Change change) {
        (tell<Meter, is_optional<Meter>>(change), ...);
    }

    template <class One>
    void sampleWith(Sample& sample) const {
        if constexpr (requires(const One& meter) { meter.sample(sample); })
            if (wasSwitchedOn<One>())
                One::sample(sample);
    }

    template <class One>
    void measureWith(Results& results) {
        if constexpr (requires(One& meter) { meter.measure(results); })
            if (wasSwitchedOn<One>())
                One::measure(results);
    }

    std::uint32_t on_ = 0; ///< A bit for each meter.
};

} // namespace lotka
