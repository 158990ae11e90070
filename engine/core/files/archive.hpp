#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

/// The files in a folder, a .zip or a .tar, which may be compressed with gzip, bzip2 or xz. Hidden
/// files and links inside an archive are left out, and only `extract` writes to the disk. Every
/// failure of the archive throws InputError.
namespace lotka {

struct PackedFile {
    std::string name; ///< Its path within the folder or archive.
    std::string text;
};

/// True if the file's name is that of an archive. The file is not opened.
bool isArchive(const std::filesystem::path& file);

/// Every file as `readText` gives it, in order of name. `most_bytes` limits their sum.
std::vector<PackedFile> readFiles(const std::filesystem::path& folder_or_archive,
                                  std::size_t most_bytes, const std::stop_token& stop = {});

/// The bytes, text or not, of the files in an archive whose names are `wanted`, in order of name.
std::vector<PackedFile> unpack(const std::filesystem::path& archive,
                               const std::function<bool(const std::string&)>& wanted,
                               std::size_t most_bytes, const std::stop_token& stop = {});

/// The names of the files in an archive, in order.
std::vector<std::string> namesIn(const std::filesystem::path& archive, std::size_t most_bytes,
                                 const std::stop_token& stop = {});

/// Writes every file of an archive, hidden ones too, into the empty `folder`. Before it writes any,
/// it refuses an archive with a link, with a name that leads out of the folder, or past a limit.
void extract(const std::filesystem::path& archive, const std::filesystem::path& folder,
             std::size_t most_bytes, std::size_t most_files, const std::stop_token& stop = {});

} // namespace lotka
