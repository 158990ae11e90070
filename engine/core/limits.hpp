#pragma once

#include <cstddef>

/// Input past one of these is refused. docs/limits.md lists them for users.
namespace lotka::limits {

constexpr std::size_t scenario_bytes = 4UL << 20;
constexpr std::size_t input_bytes = 512UL << 20; // after unpacking
constexpr std::size_t pack_bytes = 4096UL << 20; // of a packed study, after unpacking
constexpr std::size_t pack_files = 100'000;
constexpr std::size_t line_bytes = 16UL << 20; // of a table or a log, or one value in JSON
constexpr std::size_t columns = 1'000'000;
constexpr std::size_t start_bytes = 1UL << 20; // read to find a file's layout; refuses nothing
constexpr int nesting = 32;
constexpr std::size_t settings = 500'000; // after aliases are expanded
constexpr std::size_t hosts = 1'000'000;
constexpr std::size_t vms = 2'000'000; // leased over a whole run
constexpr std::size_t pes = 1'000'000;
constexpr std::size_t cloudlets = 100'000'000;
constexpr std::size_t tasks = 2'000'000;  // in one workflow, or one table of them
constexpr std::size_t links = 20'000'000; // between the tasks of one table
constexpr std::size_t categories = 1'000;
constexpr std::size_t users = 1'000'000; // of one closed loop, at once
constexpr std::size_t call_depth = 1'000;
/// Bounds the first tries of any one request, and all tries of the average request.
constexpr std::size_t calls_of_request = 100'000;
constexpr std::size_t open_calls = 3'000'000; // that are under way at once
constexpr std::size_t calls = 1'000'000'000;  // in one run
constexpr std::size_t functions = 20'000;
constexpr std::size_t sampled_services = 100; // that have a timeline of their own
constexpr std::size_t cases = 20'000;         // variants x sweep points
constexpr std::size_t runs = 1'000'000;
constexpr std::size_t ticks = 10'000'000;
constexpr std::size_t samples = 2'000'000;
constexpr std::size_t drawn_samples = 10'000; // a longer curve is thinned, not refused
constexpr std::size_t sampled_vms = 256;      // whose loads are drawn over time
constexpr std::size_t sampled_hosts = 1024;
constexpr std::size_t shown_hostless = 10'000; // of one group, that a host scaler is told of
constexpr std::size_t logged_decisions = 200'000;
constexpr std::size_t recorded_names = 50;         // that policies record in one run
constexpr std::size_t logged_vm_loads = 5'000'000; // more are left out, not refused
constexpr std::size_t plan_cells = 50'000'000;     // cloudlets x VMs in one search
constexpr std::size_t solver_steps = 5'000'000;
constexpr double magnitude = 1e15; // of any number, so that products stay finite
constexpr std::size_t script_bytes = 256UL << 20;
constexpr std::size_t script_instructions = 100'000'000; // in one call of a hook

} // namespace lotka::limits
