#pragma once

namespace lotka {

/// A quantity that changes in steps, and its exact integral over time.
class Integral {
public:
    double value() const { return value_; }
    double until(double now) const { return total_ + value_ * (now - since_s_); }

    void set(double now, double value) {
        total_ = until(now);
        since_s_ = now;
        value_ = value;
    }
    void add(double now, double change) { set(now, value_ + change); }

private:
    double value_ = 0;
    double since_s_ = 0;
    double total_ = 0;
};

} // namespace lotka
