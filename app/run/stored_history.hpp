#pragma once

#include "app/run/history.hpp"

/// Keeps the History of each of the latest scenarios among the user's application data.
namespace lotka {

/// An entry that cannot be read is left out. The runs have their metrics, and no scenario or
/// curves.
std::vector<History::Entry> loadHistory(const std::filesystem::path& scenario);
/// False if it could not be written.
bool storeHistory(const std::filesystem::path& scenario,
                  const std::vector<History::Entry>& entries);

} // namespace lotka
