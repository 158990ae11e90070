#pragma once

#include <cstdint>
#include <exception>
#include <stop_token>
#include <utility>

namespace lotka {

class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "stopped"; }
};

inline void throwIfStopped(const std::stop_token& stop) {
    if (stop.stop_requested())
        throw Cancelled();
}

/// A stop check cheap enough for an inner loop: it looks at the token on every 1,024th call.
class StopPoll {
public:
    explicit StopPoll(std::stop_token stop) : stop_(std::move(stop)) {}

    void operator()() {
        if (--calls_left_ == 0) [[unlikely]] {
            calls_left_ = 1024;
            throwIfStopped(stop_);
        }
    }

private:
    std::stop_token stop_;
    int calls_left_ = 1024;
};

} // namespace lotka
