#include "widgets/latest_job.hpp"

#include "engine/core/cancel.hpp"

#include <utility>

namespace lotka {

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
        job();
        job = nullptr;
        lock.lock();
    }
}

} // namespace lotka
