#pragma once

#include "engine/core/files/files.hpp"

#include <map>
#include <stop_token>

namespace lotka {

/// Writes a zip, whole or not at all, with each of `files` under its name. It records no owner and
/// no time, so the same files give the same bytes. Throws std::runtime_error.
void writeZip(const std::filesystem::path& zip,
              const std::map<std::string, std::filesystem::path>& files,
              const std::stop_token& stop = {});

} // namespace lotka
