#pragma once

#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// Turns what policies record into timeline columns and metrics.
class RecordMeter : public Meter {
public:
    using Meter::Meter;

    void sample(Sample& sample) const {
        for (const RecordedSeries& series : results_->recorded)
            sample.recorded.set(series.name, series.latest);
    }

    static void measure(Results& results) {
        for (const RecordedSeries& series : results.recorded)
            results.metrics.recorded.set(series.name,
                                         series.count > 0 ? series.sum / series.count : absent);
    }
};

} // namespace lotka
