#pragma once

#include "engine/core/containers/fifo.hpp"
#include "engine/model/services.hpp"

namespace lotka {

/// Holds one client's retries to a share of its recent first tries. Recent means within the last
/// ten seconds and one timeout, so that a try still counts when it times out. With a budget of 0.2,
/// the tenth recent request pays for the second retry.
class RetryBudget {
public:
    explicit RetryBudget(const Client& client)
        : share_(client.retry_budget),
          window_s_(10 + (client.timeout_s < infinity ? client.timeout_s : 0)) {}

    void noteFirstTry(double now) {
        if (share_ == infinity)
            return;
        forgetOld(first_tries_, now);
        first_tries_.push(now);
    }

    /// Counts a retry, if the budget has room for it.
    bool spend(double now) {
        if (share_ == infinity)
            return true;
        forgetOld(first_tries_, now);
        forgetOld(retries_, now);
        if (static_cast<double>(retries_.size() + 1) >
            share_ * static_cast<double>(first_tries_.size()) * (1 + 1e-12))
            return false;
        retries_.push(now);
        return true;
    }

private:
    void forgetOld(Fifo<double>& times_s, double now) const {
        while (!times_s.empty() && times_s.front() <= now - window_s_)
            times_s.take();
    }

    double share_, window_s_;
    Fifo<double> first_tries_, retries_;
};

} // namespace lotka
