#pragma once

#include "engine/core/files/archive.hpp"
#include "tests/support/harness.hpp"

#include <archive.h>
#include <archive_entry.h>

namespace lotka::test {

/// Writes `files` as the archive that the extension of `name` tells, or without one as a folder.
inline std::filesystem::path pack(const Folder& folder, const std::string& name,
                                  const std::vector<PackedFile>& files) {
    std::filesystem::path path = folder / name;
    if (!path.has_extension()) {
        for (const PackedFile& file : files) {
            std::filesystem::create_directories((path / file.name).parent_path());
            folder.write(name + "/" + file.name, file.text);
        }
        return path;
    }
    archive* writer = archive_write_new();
    archive_write_set_format_filter_by_ext_def(writer, name.c_str(), ".zip");
    archive_write_set_bytes_in_last_block(writer, 1);
    archive_write_open_filename(writer, path.c_str());
    for (const PackedFile& file : files) {
        archive_entry* entry = archive_entry_new();
        archive_entry_set_pathname(entry, file.name.c_str());
        archive_entry_set_mode(entry, AE_IFREG | 0644);
        archive_entry_set_size(entry, static_cast<la_int64_t>(file.text.size()));
        archive_write_header(writer, entry);
        archive_write_data(writer, file.text.data(), file.text.size());
        archive_entry_free(entry);
    }
    archive_write_free(writer);
    return path;
}

} // namespace lotka::test
