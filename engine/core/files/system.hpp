#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <system_error>

/// All that Lotka asks of the operating system beyond standard C++ and Qt. system.cpp does it with
/// POSIX; a port to another system is another such file.
namespace lotka::os {

/// Keeps a lock or another state of the system in force until its last copy is destroyed.
using Hold = std::shared_ptr<void>;

int processId();
bool hasEnded(int process);
/// Why no file can be made in `folder`, or no error.
std::error_code writeAccess(const std::filesystem::path& folder);
/// Null if another process has the lock. Where a file system has no locks, everyone gets it.
Hold lockFolder(const std::filesystem::path& folder);
/// Makes a write past the limit on a file's size an error like a full disk, not the program's end.
void surviveFileSizeLimit();

/// Only advice: huge pages for as much of the block as spans some.
void adviseHugePages(void* block, std::size_t bytes);
/// Gives the calling thread a UTF-8 locale for file names, for as long as the Hold lasts.
Hold useUtf8();

/// An interrupt, a termination or a hang-up requests a stop. Threads must be started after it.
Hold stopOnSignal(std::stop_source source);
bool errorsGoToATerminal();
bool hasDisplay();

} // namespace lotka::os
