#pragma once

#include <benchmark/benchmark.h>

#include <fstream>
#include <malloc.h>

/// Reports the most memory that the process held during its life, as the counter `peak_MB`.
class PeakMemory {
public:
    explicit PeakMemory(benchmark::State& state) : state_(state) {
        malloc_trim(0);
        std::ofstream("/proc/self/clear_refs") << 5; // Linux then counts the peak from here.
    }
    PeakMemory(const PeakMemory&) = delete;
    PeakMemory& operator=(const PeakMemory&) = delete;
    ~PeakMemory() {
        std::ifstream status("/proc/self/status");
        for (std::string word; status >> word;)
            if (double peak_kb = 0; word == "VmHWM:" && status >> peak_kb)
                state_.counters["peak_MB"] = peak_kb / 1000;
    }

private:
    benchmark::State& state_;
};
