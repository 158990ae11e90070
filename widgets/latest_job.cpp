#include "widgets/latest_job.hpp"

#include "engine/core/cancel.hpp"

#include <utility>

namespace lotka {

namespace {

/// Qt's AVX2 routines leave the upper halves of the vector registers in use, and a new thread
/// inherits that. Recent Intel cores then stall at every call of `exp` or `atan2`, which doubles
/// the time from a slider's move to its curves.
void clearUpperVectorHalves() {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx"))
        asm volatile("vzeroupper");
#endif
}

} // namespace

LatestJob::~LatestJob() {
    stop();
}

void LatestJob::start(Job job) {
    stop();
    stop_ = {};
    const Post post = [this, generation = ++generation_](std::function<void()> report) {
        QMetaObject::invokeMethod(
            this,
            [this, generation, report = std::move(report)] {
                clearUpperVectorHalves();
                if (generation == generation_)
                    report();
            },
            Qt::QueuedConnection);
    };
    {
        const std::scoped_lock lock(mutex_);
        pending_ = [this, job = std::move(job), post, token = stop_.get_token()] {
            try {
                job(token, post);
            } catch (const Cancelled&) { // Whoever stopped it knows.
            } catch (const std::exception& error) {
                post([this, message = QString(error.what())] { emit failed(message); });
            }
            post([this] { setBusy(false); });
        };
    }
    if (!thread_.joinable())
        thread_ = std::jthread([this](const std::stop_token& closing) { work(closing); });
    wake_.notify_one();
    setBusy(true);
}

void LatestJob::cancel() {
    stop();
    ++generation_;
    setBusy(false);
}

void LatestJob::setBusy(bool busy) {
    if (std::exchange(busy_, busy) != busy)
        emit busyChanged();
}

void LatestJob::work(const std::stop_token& closing) {
    std::unique_lock lock(mutex_);
    while (wake_.wait(lock, closing, [this] { return pending_ != nullptr; })) {
        std::function<void()> job = std::exchange(pending_, nullptr);
        lock.unlock();
        clearUpperVectorHalves();
        job();
        job = nullptr;
        lock.lock();
    }
}

} // namespace lotka
