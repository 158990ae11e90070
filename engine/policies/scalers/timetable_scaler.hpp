#pragma once

#include "engine/policies/scalers/signal.hpp"

namespace lotka::policies {

/// Keeps the fleet at sizes that are settled in advance. It acts at the very time of each, and at
/// every interval it makes up for what a limit held back.
class TimetableScaler : public Scaler {
public:
    static Parameter intervalParameter();

    using Scaler::Scaler;

    double wakeAt() const final;
    double wakePeriod() const final {
        return timetable_ ? timetable_->repeat_s / static_cast<double>(timetable_->sizes.size())
                          : infinity;
    }
    double plansUntil() const final {
        return timetable_ && !timetable_->sizes.empty() ? timetable_->sizes.back().x : 0;
    }
    std::optional<Scaling> scale(const Cloud& cloud) final;

protected:
    struct Timetable {
        std::vector<Point> sizes; ///< By rising time. Each holds until the next.
        std::string reason;
        double repeat_s = infinity;
        bool is_capacity = false; ///< As in `Scaling`.
    };

    /// Asked once, at time 0 and before anything has arrived.
    virtual Timetable timetable(const Cloud& cloud) const = 0;

private:
    std::optional<Timetable> timetable_;
    std::size_t next_ = 0; ///< Counts on through the repetitions.
    std::optional<double> size_;
};

} // namespace lotka::policies
