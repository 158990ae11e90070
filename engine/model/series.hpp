#pragma once

#include "engine/core/numbers.hpp"
#include "engine/core/settings/problem.hpp"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace lotka {

/// Values over time, as a file has them. Each holds until the next, and the last for ever.
struct Steps {
    std::vector<double> from_s; ///< Rising, from 0.
    std::vector<double> values;
    std::vector<double> areas; ///< The integral up to each `from_s`.
    std::uint64_t hash = 0;    ///< Of the file's text.

    double origin_s =
        0; ///< The time of the first row, as the file has it; for a date, in Unix time.
    double end_s = infinity; ///< From the first row to the last, and one more gap between rows.

    void add(double time_s, double value);
};

/// A quantity that is a number, or follows a file from its time `cut_from_s` on.
class Series {
public:
    explicit Series(double constant);
    Series(std::shared_ptr<const Steps> steps, std::string file, double cut_from_s);

    double at(double time_s) const { return steps_->values[stepAt(time_s)]; }
    /// Exact: 2 until 10 s and 5 after that make 10 + 25 from 5 to 15 s.
    double integral(double from_s, double to_s) const;

    /// The first time after `time_s` at which a row begins; infinite if none does.
    double nextStep(double time_s) const;
    /// The time from which the value is below `least` for ever; infinite if the last one is not.
    double lastsUntil(double least) const;

    /// The time in the file that is time 0 of a run.
    double origin() const { return steps_->origin_s + cut_from_s_; }
    void skip(double seconds) { cut_from_s_ += seconds; }
    /// Whether the file's rows run out before `time_s`.
    bool endsBefore(double time_s) const {
        return steps_->end_s - cut_from_s_ < time_s * (1 - 1e-9);
    }
    /// What to tell the user if they do.
    std::string whyShort() const;

    /// As the scenario names it; empty for a number.
    const std::string& file() const { return file_; }
    const Steps& steps() const { return *steps_; }

private:
    std::size_t stepAt(double time_s) const;

    std::shared_ptr<const Steps> steps_;
    std::string file_;
    double cut_from_s_ = 0;
};

} // namespace lotka
