#pragma once

#include "engine/core/files/system.hpp"

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace lotka {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Throws InputError unless `file` is a regular file.
void requireFile(const std::filesystem::path& file);
/// `bytes` without a byte-order mark. Throws InputError with the place if they are not UTF-8 text.
std::string asText(std::string bytes, const std::string& file);

/// The text of a UTF-8 file, unpacked if it is gzipped, without a byte-order mark. Throws
/// InputError if it cannot be read or is longer than `most_bytes`.
std::string readText(const std::filesystem::path& file, std::size_t most_bytes);
/// The same, passed on a block at a time.
void readText(const std::filesystem::path& file, std::size_t most_bytes,
              const std::function<void(std::string_view)>& take);

/// Passes on a file's bytes a block at a time. Throws std::runtime_error.
void readBlocks(const std::filesystem::path& file,
                const std::function<void(std::string_view)>& take);
/// The file's first line, with its line end; empty if the file cannot be read.
std::string firstLineOf(const std::filesystem::path& file);
/// The CRC-32 of `bytes`, after those that gave `so_far`.
std::uint32_t checksumOf(std::string_view bytes, std::uint32_t so_far = 0);

/// A file that appears whole or not at all: it is written beside its destination, and `commit`
/// renames it. Every failure throws std::runtime_error with the file and the cause.
class AtomicFile {
public:
    explicit AtomicFile(std::filesystem::path destination);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    void write(std::string_view bytes);
    /// Gets everything onto the disk. Finish a set of files before committing any of them.
    void finish();
    void commit();
    /// Removes the partial files that programs which are no longer running left in `folder`.
    static void removeAbandoned(const std::filesystem::path& folder);

private:
    [[noreturn]] void fail() const;

    std::filesystem::path destination_;
    std::filesystem::path partial_;
    std::FILE* stream_ = nullptr;
};

void writeFile(const std::filesystem::path& file, std::string_view bytes);
/// Makes `folder` if need be, and throws std::runtime_error unless files can be written in it.
void prepareFolder(const std::filesystem::path& folder);

/// A new, hidden folder that only its user can read. The destructor removes it and its content.
class TemporaryFolder {
public:
    /// Throws std::runtime_error.
    explicit TemporaryFolder(
        const std::filesystem::path& parent = std::filesystem::temp_directory_path());
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// Whether two files have the same bytes, or the folder `other` has such a twin for each file of
/// the folder `one`.
bool hasSameContent(const std::filesystem::path& one, const std::filesystem::path& other);

/// Prepares a folder, and keeps other writers out of it, where its file system has locks. Throws
/// std::runtime_error if another has it.
class FolderLock {
public:
    explicit FolderLock(const std::filesystem::path& folder);
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;

private:
    os::Hold lock_;
};

} // namespace lotka
