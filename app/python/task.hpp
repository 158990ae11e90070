#pragma once

#include "app/python/values.hpp"

#include <mutex>
#include <stop_token>

namespace lotka::python {

/// Lets other threads run Python while it lasts. Python ends a daemon thread that asks for the GIL
/// at exit by unwinding it, which aborts from within a destructor. So `finishBeforeExit` waits for
/// these to end, and after it they raise SystemExit.
class WithoutGil {
public:
    WithoutGil();
    WithoutGil(const WithoutGil&) = delete;
    WithoutGil& operator=(const WithoutGil&) = delete;
    ~WithoutGil();

private:
    PyThreadState* thread_;
};

/// For `atexit`: stops the tasks of other threads, and gives them a few seconds to end.
void finishBeforeExit();

/// Long work for the engine, which Ctrl+C or an exception in Python stops.
class Task {
public:
    std::stop_token stop() const { return source_.get_token(); }

    /// Runs `work` on this thread, without the GIL. If it was stopped, it raises the cause once
    /// `work` has ended, so that finished runs are written first.
    void run(const std::function<void()>& work);
    /// Stops the work, for the exception that is being handled. The first such one is raised.
    void fail();
    /// For any thread, without the GIL: lets Python handle its signals, and calls `show`, unless
    /// that is None.
    void report(const py::object& show, std::size_t done, std::size_t total,
                const std::string& text);

private:
    std::stop_source source_;
    std::mutex mutex_;
    std::exception_ptr failure_;
};

} // namespace lotka::python
