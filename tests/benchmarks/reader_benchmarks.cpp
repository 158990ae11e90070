#include "engine/workload/readers/trace_file.hpp"
#include "tests/benchmarks/peak_memory.hpp"

#include <QTemporaryDir>
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <fstream>

namespace {

using namespace lotka;

/// From the disk to a Trace. In `row`, {0} is the row's number, {1} and {2} are a minute and a
/// second, {3} is a length, and {4} is the number of the row above.
void readMillionRows(benchmark::State& state, const char* name, const char* header,
                     const char* row) {
    constexpr int rows = 1'000'000;
    const QTemporaryDir folder;
    const std::string file = folder.filePath(name).toStdString();
    std::ofstream out(file);
    out << header;
    for (int i = 0; i < rows; ++i)
        out << fmt::format(fmt::runtime(row), i, i / 60 % 60, i % 60, 1000.25 + i % 7919,
                           i % 10 == 0 ? "" : std::to_string(i - 1));
    out.close();
    const PeakMemory memory(state);
    for ([[maybe_unused]] auto turn : state)
        if (readOpened(openTraceFile(file), {}).rows != rows)
            state.SkipWithError("rows were lost");
    state.counters["MB"] = static_cast<double>(std::filesystem::file_size(file)) / 1e6;
}

} // namespace

BENCHMARK_CAPTURE(readMillionRows, table, "t.csv", "id,arrival_s,length_mi,pes,category\n",
                  "job{0},{0}.5,{3},2,web\n")
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(readMillionRows, dated_table, "t.csv", "id;arrival_s;runtime_s\n",
                  "job{0};2024-03-01 10:{1:02}:{2:02};{3}\n")
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(readMillionRows, workflows, "t.csv", "id,arrival_s,runtime_s,parents\n",
                  "{0},{0},{3},{4}\n")
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(readMillionRows, access_log, "access.log", "",
                  "host - - [01/Mar/2024:10:{1:02}:{2:02} +0100] \"GET /{0} HTTP/1.1\" 200 512\n")
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(readMillionRows, json_lines, "t.jsonl", "",
                  "{{\"id\": \"job{0}\", \"arrival_s\": {0}.5, \"length_mi\": {3}, \"pes\": 2, "
                  "\"category\": \"web\"}}\n")
    ->Unit(benchmark::kMillisecond);
// Thirty of its columns are not in use, so `peak_MB` should stay below the first table's.
BENCHMARK_CAPTURE(
    readMillionRows, wide_table, "t.csv",
    "arrival_s,length_mi,a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r,s,t,u,v,w,x,y,z,aa,ab,ac,ad\n",
    "{0},{3},{1},{2},{1},{2},{1},{2},{1},{2},{1},{2},{1},{2},{1},{2},{1},{2},{1},{2},{1},{2},{1},{"
    "2},{1},{2},{1},{2},{1},{2},{1},{2}\n")
    ->Unit(benchmark::kMillisecond);
