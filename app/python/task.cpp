#include "app/python/task.hpp"

#include "engine/core/cancel.hpp"

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <thread>

namespace lotka::python {
namespace {

// The GIL guards these three.
int spells_without_gil = 0;
unsigned long exiting_thread = 0; ///< The one that runs `atexit`, once it has begun to.
std::stop_source exit_stop;

void raiseIfExiting() {
    if (exiting_thread != 0 && exiting_thread != PyThread_get_thread_ident()) {
        PyErr_SetNone(PyExc_SystemExit);
        throw py::error_already_set();
    }
}

std::atomic<unsigned> interrupts = 0;
std::atomic<PyOS_sighandler_t> pythons_handler = nullptr;

extern "C" void countInterrupt(int signal) {
    ++interrupts;
    pythons_handler.load()(signal);
}

/// Requests a stop at Ctrl+C. Python itself acts on a signal only when it next runs, which a long
/// search or a large file would put off. A program with a handler of its own is left to that.
class InterruptWatch {
public:
    explicit InterruptWatch(std::stop_source source) {
        const py::module_ signal = py::module_::import("signal");
        const py::module_ threading = py::module_::import("threading");
        if (!threading.attr("current_thread")().is(threading.attr("main_thread")()) ||
            !signal.attr("getsignal")(SIGINT).is(signal.attr("default_int_handler")))
            return;
        const PyOS_sighandler_t handler = PyOS_getsig(SIGINT);
        if (handler == SIG_DFL || handler == SIG_IGN)
            return;
        is_outermost_ = handler != countInterrupt; // A policy may run a study of its own.
        if (is_outermost_) {
            pythons_handler = handler;
            PyOS_setsig(SIGINT, countInterrupt);
        }
        watcher_ = std::jthread([source = std::move(source),
                                 before = interrupts.load()](const std::stop_token& done) mutable {
            std::mutex mutex;
            std::unique_lock lock(mutex);
            std::condition_variable_any alarm;
            while (!done.stop_requested() && interrupts == before)
                alarm.wait_for(lock, done, std::chrono::milliseconds(20), [] { return false; });
            if (interrupts != before)
                source.request_stop();
        });
    }
    InterruptWatch(const InterruptWatch&) = delete;
    InterruptWatch& operator=(const InterruptWatch&) = delete;
    ~InterruptWatch() {
        if (is_outermost_ && PyOS_getsig(SIGINT) == countInterrupt)
            PyOS_setsig(SIGINT, pythons_handler);
    }

private:
    bool is_outermost_ = false;
    std::jthread watcher_;
};

} // namespace

WithoutGil::WithoutGil() {
    raiseIfExiting();
    ++spells_without_gil;
    thread_ = PyEval_SaveThread();
}

WithoutGil::~WithoutGil() {
    PyEval_RestoreThread(thread_);
    --spells_without_gil;
}

void finishBeforeExit() {
    exiting_thread = PyThread_get_thread_ident();
    std::exchange(exit_stop, {}).request_stop();
    for (int waits = 0; spells_without_gil > 0 && waits < 1000; ++waits) {
        const py::gil_scoped_release others_may_run;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

void Task::run(const std::function<void()>& work) {
    try {
        const std::stop_callback at_exit(exit_stop.get_token(), [this] { source_.request_stop(); });
        const InterruptWatch watch(source_);
        const WithoutGil others_may_run;
        work();
    } catch (...) {
        if (!source_.stop_requested())
            throw;
    }
    raiseIfExiting();
    if (failure_)
        std::rethrow_exception(std::exchange(failure_, nullptr));
    if (PyErr_CheckSignals() != 0)
        throw py::error_already_set();
    throwIfStopped(stop());
}

void Task::fail() {
    const std::scoped_lock lock(mutex_);
    if (!failure_)
        failure_ = std::current_exception();
    source_.request_stop();
}

void Task::report(const py::object& show, std::size_t done, std::size_t total,
                  const std::string& text) {
    const py::gil_scoped_acquire gil;
    try {
        if (PyErr_CheckSignals() != 0)
            throw py::error_already_set();
        if (!show.is_none())
            show(done, total, textOf(text));
    } catch (const py::error_already_set&) {
        fail();
    }
}

} // namespace lotka::python
