#include "engine/core/fiber.hpp"

#include "engine/core/cancel.hpp"

#include <boost/context/protected_fixedsize_stack.hpp>

// These are null unless AddressSanitizer is linked in.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __sanitizer_start_switch_fiber(void**, const void*,
                                                                              std::size_t);
[[gnu::weak, gnu::visibility("default")]] void __sanitizer_finish_switch_fiber(void*, const void**,
                                                                               std::size_t*);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace lotka {

Fiber::Fiber(std::function<void()> body) {
    boost::context::protected_fixedsize_stack allocator(8UL << 20); // As large as a thread's.
    const boost::context::stack_context stack = allocator.allocate();
    other_stack_ = static_cast<const char*>(stack.sp) - stack.size;
    other_size_ = stack.size;
    const auto enter = [this, body = std::move(body)](boost::context::continuation&& maker) {
        other_ = std::move(maker).resume(); // The body begins at the first `resume`.
        if (__sanitizer_finish_switch_fiber)
            __sanitizer_finish_switch_fiber(nullptr, &other_stack_, &other_size_);
        try {
            if (!is_abandoned_)
                body();
        } catch (...) {
            thrown_ = std::current_exception();
        }
        if (__sanitizer_start_switch_fiber)
            __sanitizer_start_switch_fiber(nullptr, other_stack_, other_size_);
        return std::move(other_);
    };
    other_ = boost::context::callcc(std::allocator_arg,
                                    boost::context::preallocated(stack.sp, stack.size, stack),
                                    allocator, enter);
}

Fiber::~Fiber() {
    is_abandoned_ = true;
    while (other_)
        switchStacks();
}

void Fiber::resume() {
    if (other_)
        switchStacks();
    rethrowIfFailed();
}

void Fiber::yield() {
    switchStacks();
    if (is_abandoned_)
        throw Cancelled();
}

void Fiber::switchStacks() {
    void* saved = nullptr;
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(&saved, other_stack_, other_size_);
    other_ = std::move(other_).resume();
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(saved, &other_stack_, &other_size_);
}

} // namespace lotka
