#pragma once

#include <QObject>

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace lotka {

/// A worker thread on which only the latest job counts: starting one stops the one before, and
/// drops whatever that still reports.
class LatestJob : public QObject {
    Q_OBJECT

public:
    /// Hands a function to the GUI thread, to be called unless the job has been superseded.
    using Post = std::function<void(std::function<void()>)>;
    /// It must own what it uses, and may touch the GUI's objects only through `post`.
    using Job = std::function<void(const std::stop_token& stop, const Post& post)>;

    ~LatestJob() override;

    void start(Job job);
    /// Asks the job to end, but still takes what it reports.
    void stop() { stop_.request_stop(); }
    void cancel();
    bool isBusy() const { return busy_; }

signals:
    void busyChanged();
    /// The job threw.
    void failed(const QString& message);

private:
    void work(const std::stop_token& closing);
    void setBusy(bool busy);

    std::stop_source stop_;
    std::uint64_t generation_ = 0;
    bool busy_ = false;
    std::mutex mutex_;
    std::condition_variable_any wake_;
    std::function<void()> pending_;
    std::jthread thread_; ///< Started with the first job.
};

} // namespace lotka
