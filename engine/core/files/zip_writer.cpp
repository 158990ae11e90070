#include "engine/core/files/zip_writer.hpp"

#include "engine/core/cancel.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <memory>

namespace lotka {
namespace fs = std::filesystem;

void writeZip(const fs::path& zip, const std::map<std::string, fs::path>& files,
              const std::stop_token& stop) {
    const os::Hold utf8 = os::useUtf8();
    AtomicFile out(zip);
    std::string pending; // No exception may pass through libarchive, so it only adds to this.
    const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(),
                                                             archive_write_free);
    const auto check = [&](la_ssize_t status) {
        if (status < ARCHIVE_WARN) {
            const char* cause = archive_error_string(writer.get());
            throw std::runtime_error("cannot write " + zip.string() + ": " +
                                     (cause ? cause : "unknown cause"));
        }
        out.write(std::exchange(pending, {}));
    };
    check(archive_write_set_format_zip(writer.get()));
    check(archive_write_set_bytes_per_block(writer.get(), 0));
    check(archive_write_open(
        writer.get(), &pending, nullptr,
        [](archive* /*writer*/, void* text, const void* bytes, std::size_t size) {
            static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), size);
            return static_cast<la_ssize_t>(size);
        },
        nullptr));
    for (const auto& [name, file] : files) {
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                             archive_entry_free);
        archive_entry_set_pathname(entry.get(), name.c_str());
        archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
        archive_entry_set_size(entry.get(), static_cast<la_int64_t>(fs::file_size(file)));
        check(archive_write_header(writer.get(), entry.get()));
        readBlocks(file, [&](std::string_view block) {
            throwIfStopped(stop);
            check(archive_write_data(writer.get(), block.data(), block.size()));
        });
    }
    check(archive_write_close(writer.get()));
    out.commit();
}

} // namespace lotka
