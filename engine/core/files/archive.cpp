#include "engine/core/files/archive.hpp"

#include "engine/core/cancel.hpp"
#include "engine/core/files/files.hpp"
#include "engine/core/files/system.hpp"
#include "engine/core/settings/problem.hpp"
#include "engine/core/text.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <memory>

namespace lotka {
namespace fs = std::filesystem;

namespace {

/// What is left of a limit on unpacked bytes.
class Allowance {
public:
    Allowance(const fs::path& file, std::size_t most_bytes)
        : place_{file.string()}, most_bytes_(most_bytes), left_(most_bytes) {}

    void require(std::size_t bytes) const {
        if (bytes > left_)
            throw InputError(place_, fmt::format("it unpacks past the limit of {} MB; take out "
                                                 "what you need, and cut that down",
                                                 most_bytes_ >> 20));
    }

    void spend(std::size_t bytes) {
        require(bytes);
        left_ -= bytes;
    }

private:
    Place place_;
    std::size_t most_bytes_;
    std::size_t left_;
};

class Unpacker {
public:
    Unpacker(const fs::path& file, Allowance& allowance, const std::stop_token& stop)
        : place_{file.string()}, allowance_(allowance), stop_(stop) {
        archive_read_support_filter_gzip(reader_.get());
        archive_read_support_filter_bzip2(reader_.get());
        archive_read_support_filter_xz(reader_.get());
    }

    void openArchive() {
        archive_read_support_format_tar(reader_.get());
        archive_read_support_format_zip_seekable(reader_.get());
        check(archive_read_open_filename(reader_.get(), place_.file.c_str(), block_bytes));
    }

    void openCompressed(std::string_view bytes) {
        archive_read_support_format_raw(reader_.get());
        check(archive_read_open_memory(reader_.get(), bytes.data(), bytes.size()));
    }

    /// Null after the last.
    archive_entry* next() {
        constexpr std::size_t header_bytes = 512; // so that empty files count too
        throwIfStopped(stop_);
        archive_entry* entry = nullptr;
        if (check(archive_read_next_header(reader_.get(), &entry)) == ARCHIVE_EOF)
            return nullptr;
        allowance_.spend(header_bytes);
        return entry;
    }

    /// The stated size is checked first, so that most refusals unpack nothing.
    std::string read(archive_entry* entry) {
        allowance_.require(statedBytes(entry));
        std::string bytes;
        bytes.reserve(statedBytes(entry));
        readBlocks([&](std::string_view block) { bytes += block; });
        return bytes;
    }

    /// Of the entry that `next` gave.
    void readBlocks(const std::function<void(std::string_view)>& take) {
        std::array<char, block_bytes> block;
        while (const la_ssize_t size =
                   archive_read_data(reader_.get(), block.data(), block.size())) {
            if (size < 0)
                fail();
            throwIfStopped(stop_);
            allowance_.spend(static_cast<std::size_t>(size));
            take({block.data(), static_cast<std::size_t>(size)});
        }
    }

    /// To get past a file in a compressed stream is to unpack it.
    void skip(archive_entry* entry) {
        if (archive_filter_code(reader_.get(), 0) != ARCHIVE_FILTER_NONE)
            allowance_.spend(statedBytes(entry));
    }

    static std::size_t statedBytes(archive_entry* entry) {
        return static_cast<std::size_t>(std::max<la_int64_t>(archive_entry_size(entry), 0));
    }

private:
    static constexpr std::size_t block_bytes = 1 << 16;

    int check(int status) const {
        if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY)
            fail();
        return status;
    }

    [[noreturn]] void fail() const {
        const char* cause = archive_error_string(reader_.get());
        throw InputError(place_, fmt::format("it cannot be unpacked ({}); get a whole copy, "
                                             "without a password",
                                             trimmed(lowercase(cause ? cause : "damaged"))));
    }

    Place place_;
    Allowance& allowance_;
    const std::stop_token& stop_;
    os::Hold utf8_ = os::useUtf8(); ///< libarchive gives no name that the locale cannot spell.
    std::unique_ptr<archive, int (*)(archive*)> reader_{archive_read_new(), archive_read_free};
};

/// macOS adds a folder of its own to the archives that it makes.
bool isHidden(const fs::path& name) {
    return std::ranges::any_of(name, [](const fs::path& part) {
        return part == "__MACOSX" || (part.string().starts_with('.') && part != "..");
    });
}

/// Where a file of an archive goes within its folder; empty for a folder or what macOS added.
fs::path placeOf(archive_entry* entry, const fs::path& archive) {
    const char* stored = archive_entry_pathname(entry);
    std::string name = stored ? stored : "";
    std::ranges::replace(name, '\\', '/');
    const fs::path path(name);
    const auto type = archive_entry_filetype(entry);
    const bool is_link = (type != AE_IFREG && type != AE_IFDIR) || archive_entry_hardlink(entry);
    if (is_link || path.empty() || path.has_root_path() || std::ranges::count(path, "..") > 0)
        throw InputError({archive.string()},
                         fmt::format("its entry {} {}, so nothing was unpacked; ask for a zip "
                                     "made by lotka-cli pack",
                                     inQuotes(name),
                                     is_link ? "is a link" : "points outside its folder"));
    return type == AE_IFDIR || *path.begin() == "__MACOSX" ? fs::path() : path.lexically_normal();
}

std::string gunzipped(const PackedFile& file, const fs::path& archive, Allowance& allowance,
                      const std::stop_token& stop) {
    Unpacker unpacker(archive / file.name, allowance, stop);
    unpacker.openCompressed(file.text);
    archive_entry* entry = unpacker.next();
    return entry ? unpacker.read(entry) : "";
}

std::vector<PackedFile> readFolder(const fs::path& folder, std::size_t most_bytes,
                                   const std::stop_token& stop) try {
    Allowance allowance(folder, most_bytes);
    std::vector<PackedFile> files;
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
        throwIfStopped(stop);
        if (isHidden(entry->path().filename())) {
            entry.disable_recursion_pending();
        } else if (entry->is_regular_file()) {
            allowance.require(entry->file_size());
            files.push_back({entry->path().lexically_relative(folder).string(),
                             readText(entry->path(), most_bytes)});
            allowance.spend(files.back().text.size());
        }
    }
    std::ranges::sort(files, {}, &PackedFile::name);
    return files;
} catch (const fs::filesystem_error& error) {
    throw InputError({folder.string()}, "it cannot be read: " + error.code().message());
}

} // namespace

bool isArchive(const fs::path& file) {
    const std::string name = lowercase(file.filename().string());
    return std::ranges::any_of(std::array{".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz"},
                               [&](const char* extension) { return name.ends_with(extension); });
}

std::vector<PackedFile> readFiles(const fs::path& folder_or_archive, std::size_t most_bytes,
                                  const std::stop_token& stop) {
    if (std::error_code ignored; fs::is_directory(folder_or_archive, ignored))
        return readFolder(folder_or_archive, most_bytes, stop);
    std::vector<PackedFile> files = unpack(
        folder_or_archive, [](const std::string&) { return true; }, most_bytes, stop);
    for (PackedFile& file : files)
        file.text = asText(std::move(file.text), (folder_or_archive / file.name).string());
    return files;
}

std::vector<PackedFile> unpack(const fs::path& archive,
                               const std::function<bool(const std::string&)>& wanted,
                               std::size_t most_bytes, const std::stop_token& stop) {
    requireFile(archive);
    Allowance allowance(archive, most_bytes);
    Unpacker unpacker(archive, allowance, stop);
    unpacker.openArchive();
    std::vector<PackedFile> files;
    while (archive_entry* entry = unpacker.next()) {
        const char* stored = archive_entry_pathname(entry);
        const std::string name = fs::path(stored ? stored : "unnamed").lexically_normal().string();
        if (archive_entry_filetype(entry) != AE_IFREG || isHidden(name) || !wanted(name)) {
            unpacker.skip(entry);
            continue;
        }
        files.push_back({name, unpacker.read(entry)});
        if (lowercase(name).ends_with(".gz"))
            files.back().text = gunzipped(files.back(), archive, allowance, stop);
    }
    std::ranges::stable_sort(files, {}, &PackedFile::name);
    return files;
}

void extract(const fs::path& archive, const fs::path& folder, std::size_t most_bytes,
             std::size_t most_files, const std::stop_token& stop) {
    requireFile(archive);
    for (const bool writes : {false, true}) {
        Allowance allowance(archive, most_bytes);
        Unpacker unpacker(archive, allowance, stop);
        unpacker.openArchive();
        for (std::size_t count = 1; archive_entry* entry = unpacker.next(); ++count) {
            if (count > most_files)
                throw InputError({archive.string()}, "it is past the limit of " +
                                                         counted(most_files, "file") +
                                                         "; unpack it yourself");
            const fs::path place = placeOf(entry, archive);
            if (!writes) {
                allowance.spend(Unpacker::statedBytes(entry));
            } else if (!place.empty()) {
                std::error_code ignored; // The stream then fails.
                fs::create_directories((folder / place).parent_path(), ignored);
                std::ofstream out(folder / place, std::ios::binary);
                unpacker.readBlocks([&](std::string_view block) { out << block; });
                if (!out.flush())
                    throw std::runtime_error(fmt::format("cannot unpack {} from {}: {}",
                                                         inQuotes(place.string()), archive.string(),
                                                         std::generic_category().message(errno)));
            }
        }
    }
}

std::vector<std::string> namesIn(const fs::path& archive, std::size_t most_bytes,
                                 const std::stop_token& stop) {
    std::vector<std::string> names;
    const auto list = [&](const std::string& name) {
        names.push_back(name);
        return false;
    };
    unpack(archive, list, most_bytes, stop);
    std::ranges::sort(names);
    return names;
}

} // namespace lotka
