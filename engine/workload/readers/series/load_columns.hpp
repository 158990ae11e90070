#pragma once

#include "engine/workload/readers/series/series_rows.hpp"

/// Which columns of a table hold the loads of VMs, and in what unit.
namespace lotka {

/// The column of times as `findTimeColumn` finds it, or else a first column such as "minute".
std::optional<std::size_t> findTimeOfLoads(Table& table);
/// A column for each VM, or the CPU's among other metrics.
std::vector<std::size_t> guessLoadColumns(Table& table, std::optional<std::size_t> time);
/// Nothing for bare numbers. Megahertz or cores say nothing of a VM's share, and are refused.
std::optional<Unit> unitOfLoads(const Table& table, std::size_t column);
/// Whether the column holds the share of time that a CPU is idle.
bool namesIdleTime(const std::string& header);

} // namespace lotka
