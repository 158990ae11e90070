#pragma once

#include "engine/sim/meters/changes.hpp"

namespace lotka {

struct MeterContext {
    RunState& state;
    Results& results;
    const Recording& recording;
};

/// A meter owns its counters, and has any of these:
///
///     void on(const change::SOMETHING&)   for each change that it cares about
///     void sample(Sample&) const          sets its timeline columns
///     void sample(uint32_t, Sample&) const  does so for one service
///     void measure(Results&)              sets its metrics; called once, at the horizon
///     void accrue(Accrued&)               adds its sums so far, and changes no result
///     bool isOn() const                   if it is not needed in every run; asked once
///     static constexpr bool is_inlined    if it is optional, but on the path of every call
///
/// Meters are copied with the Books, so one must keep no reference of its own into those.
class Meter {
public:
    explicit Meter(const MeterContext& context) { attachTo(context.state, context.results); }

    void attachTo(RunState& state, Results& results) {
        state_ = &state;
        results_ = &results;
    }

protected:
    RunState* state_ = nullptr;
    Results* results_ = nullptr; ///< For what is recorded as the run goes.
};

/// Passes each change to the meters that take it, in order, the optional ones last. That is
/// resolved when compiling, and meters that are off cost one test between them.
template <class... Each>
class MeterSet : private Each... {
public:
    explicit MeterSet(const MeterContext& context) : Each(context)... {
        ((on_ |= isOn<Each>() ? bitOf<Each>() : 0), ...);
    }

    void attachTo(RunState& state, Results& results) { (Each::attachTo(state, results), ...); }

    /// For a meter that is known to be needed only once the policies are made.
    template <class One>
    void switchOn() {
        on_ |= bitOf<One>();
    }

    template <class Change>
    void note(const Change& change) {
        (tell<Each, !is_optional<Each>>(change), ...);
        if ((on_ & optional_takers<Change>) != 0) [[unlikely]] {
            (tell<Each, is_inlined<Each>>(change), ...);
            if ((on_ & optional_takers<Change> & ~inlined) != 0)
                tellRest(change);
        }
    }
    /// At the plain pace this skips the optional meters. That is safe, as `pace()` allows it
    /// only if no meter in `cloudlet_followers` is on, and no other meter takes these changes.
    template <class Change>
    void note(const Change& change, Pace pace) {
        static_assert((optional_takers<Change> & ~cloudlet_followers) == 0);
        if (pace != Pace::Plain)
            return note(change);
        (tell<Each, !is_optional<Each>>(change), ...);
    }
    Pace pace() const { return (on_ & cloudlet_followers) == 0 ? Pace::Plain : Pace::Fast; }

    void sample(Sample& sample) const { (sampleWith<Each>(sample), ...); }
    void sample(std::uint32_t service, Sample& sample) const {
        (sampleWith<Each>(service, sample), ...);
    }
    void measure(Results& results) { (measureWith<Each>(results), ...); }
    Accrued accrued() {
        Accrued sums;
        (accrueWith<Each>(sums), ...);
        return sums;
    }

private:
    template <class One>
    static constexpr bool is_optional = requires(const One& meter) { meter.isOn(); };
    template <class One>
    static constexpr bool is_inlined = requires { One::is_inlined; };
    template <class One, class Change>
    static constexpr bool takes = requires(One& meter, const Change& change) { meter.on(change); };

    static_assert((is_optional<Each> + ...) <= 32);

    /// Only an optional meter has one.
    template <class One>
    static constexpr std::uint32_t bitOf() {
        int position = 0;
        static_cast<void>(
            ((!std::is_same_v<One, Each> && (position += is_optional<Each>) >= 0) && ...));
        return is_optional<One> ? 1U << position : 0;
    }

    /// A bit for each optional meter that takes the change.
    template <class Change>
    static constexpr std::uint32_t optional_takers =
        ((is_optional<Each> && takes<Each, Change> ? bitOf<Each>() : 0) | ...);
    static constexpr std::uint32_t inlined = ((is_inlined<Each> ? bitOf<Each>() : 0) | ...);
    static constexpr std::uint32_t cloudlet_followers =
        optional_takers<change::Transition> | optional_takers<change::Assigned> |
        optional_takers<change::UseChanged> | optional_takers<change::Ended>;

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

    /// Takes the change by value, so that the event loop can keep its own in registers.
    template <class Change>
    [[gnu::noinline]] void tellRest(Change change) {
        (tell < Each, is_optional<Each> && !is_inlined < Each >> (change), ...);
    }

    template <class One>
    void sampleWith(auto&... arguments) const {
        if constexpr (requires(const One& meter) { meter.sample(arguments...); })
            if (wasSwitchedOn<One>())
                One::sample(arguments...);
    }

    template <class One>
    void measureWith(Results& results) {
        if constexpr (requires(One& meter) { meter.measure(results); })
            if (wasSwitchedOn<One>())
                One::measure(results);
    }

    template <class One>
    void accrueWith(Accrued& sums) {
        if constexpr (requires(One& meter) { meter.accrue(sums); })
            if (wasSwitchedOn<One>())
                One::accrue(sums);
    }

    std::uint32_t on_ = 0; ///< A bit for each optional meter that is on.
};

} // namespace lotka
