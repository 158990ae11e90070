#pragma once

#include "engine/workload/workload.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace lotka {

/// The cloudlets that are running on one VM. They all advance at the same rate, so one virtual
/// clock, counting the MI that each has received per PE, tells when any of them ends: an event
/// costs O(log n). A cloudlet of 100 MI that starts at clock 40 ends at clock 140, whatever comes
/// between.
class Processor {
public:
    std::size_t size() const { return size_; }
    std::int64_t pesInUse() const { return pes_in_use_; }
    CloudletId first() const { return first_.cloudlet; }

    bool runs(CloudletId cloudlet) const {
        return (size_ > 0 && first() == cloudlet) || findOther(cloudlet) != others_.end();
    }

    /// When the first cloudlet ends, if nothing changes.
    double nextFinish() const { return next_finish_s_; }

    /// PE-MI left at `now`.
    double remaining(double now) const {
        return std::max(0.0, remaining_mi_ - progress(now) * static_cast<double>(pes_in_use_));
    }

    /// The end of the present stall, if that is later than `now`.
    double resumesAt(double now) const { return std::max(now, since_s_); }

    void start(double now, CloudletId cloudlet, double work_mi, int pes) {
        if (size_++ == 0) {
            since_s_ = resumesAt(now);
            first_ = {work_mi, cloudlet};
        } else {
            advance(now, progress(now));
            Job job{clock_mi_ + work_mi, cloudlet};
            if (EndsLater()(first_, job))
                std::swap(first_, job);
            others_.push_back(job);
            std::push_heap(others_.begin(), others_.end(), EndsLater());
        }
        pes_in_use_ += pes;
        remaining_mi_ += work_mi * pes;
    }

    /// Removes the first cloudlet, which has `pes`, at its `nextFinish`.
    void finishFirst(double now, int pes) {
        if (size_ > 1)
            advance(now, leftOf(first_));
        removeFirst(pes);
    }

    /// Removes a running cloudlet and returns the MI per PE that it has left; nothing if it is not
    /// here.
    std::optional<double> evict(double now, CloudletId cloudlet, int pes) {
        if (!runs(cloudlet))
            return std::nullopt;
        advance(now, progress(now));
        if (first() != cloudlet) {
            std::swap(first_, others_[findOther(cloudlet) - others_.cbegin()]);
            std::make_heap(others_.begin(), others_.end(), EndsLater());
        }
        const double left_mi = leftOf(first_);
        remaining_mi_ -= left_mi * pes;
        removeFirst(pes);
        return left_mi;
    }

    /// Nothing advances for `seconds` more. Call after `evict`.
    void stall(double seconds) { since_s_ += seconds; }

    /// Sets the speed. Call it after each start, finish or eviction that leaves a cloudlet running.
    void setRate(double mips_per_pe) {
        rate_mips_ = mips_per_pe;
        next_finish_s_ = since_s_ + leftOf(first_) / rate_mips_;
    }

    /// Runs at the old rate until `now`, and at the new one, which is above 0, from then on.
    void changeRate(double now, double mips_per_pe) {
        if (size_ == 0)
            return;
        advance(now, progress(now));
        setRate(mips_per_pe);
    }

private:
#pragma pack(push, 4) // 12 bytes, as ten million may run at once
    struct Job {
        double end_mi;
        CloudletId cloudlet;
    };
#pragma pack(pop)

    struct EndsLater {
        bool operator()(const Job& a, const Job& b) const { return a.end_mi > b.end_mi; }
    };

    std::vector<Job>::const_iterator findOther(CloudletId cloudlet) const {
        return std::ranges::find_if(others_,
                                    [&](const Job& job) { return job.cloudlet == cloudlet; });
    }

    double leftOf(const Job& job) const { return std::max(0.0, job.end_mi - clock_mi_); }
    double progress(double now) const { return std::max(0.0, now - since_s_) * rate_mips_; }

    void advance(double now, double mi) {
        clock_mi_ += mi;
        remaining_mi_ -= mi * static_cast<double>(pes_in_use_);
        since_s_ = resumesAt(now);
    }

    void removeFirst(int pes) {
        pes_in_use_ -= pes;
        if (--size_ == 0) {
            clock_mi_ = remaining_mi_ = 0; // Restarting the clock sheds its rounding error.
            next_finish_s_ = infinity;
        } else {
            std::pop_heap(others_.begin(), others_.end(), EndsLater());
            first_ = others_.back();
            others_.pop_back();
        }
    }

    double clock_mi_ = 0;
    double remaining_mi_ = 0;
    double since_s_ = 0;
    double rate_mips_ = 0;
    double next_finish_s_ = infinity;
    std::int64_t pes_in_use_ = 0;
    Job first_{}; ///< The job that ends first. It is often alone, so it is kept out of the heap.
    std::uint32_t size_ = 0;
    std::vector<Job> others_; ///< The other jobs, as a heap by their ends.
};

} // namespace lotka
