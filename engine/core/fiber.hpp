#pragma once

#include <boost/context/continuation.hpp>

#include <exception>
#include <functional>

namespace lotka {

/// Runs a function on a stack of its own, so that it can hand control back and go on later, on
/// any thread. It must not yield while it handles an exception.
class Fiber {
public:
    explicit Fiber(std::function<void()> body);
    Fiber(const Fiber&) = delete;
    Fiber& operator=(const Fiber&) = delete;
    /// Unwinds an unfinished body, by making its `yield` throw Cancelled.
    ~Fiber();

    /// Runs the body until it yields or ends. Throws what the body threw, now and ever after.
    void resume();
    void rethrowIfFailed() const {
        if (thrown_)
            std::rethrow_exception(thrown_);
    }
    /// Called by the body. It returns at the next `resume`.
    void yield();

private:
    void switchStacks();

    /// The side that is not running; empty once the body has ended.
    boost::context::continuation other_;
    std::exception_ptr thrown_;
    bool is_abandoned_ = false;
    // The stack of `other_`, which AddressSanitizer must be told at each switch.
    const void* other_stack_ = nullptr;
    std::size_t other_size_ = 0;
};

} // namespace lotka
