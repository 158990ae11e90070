#include "engine/core/files/files.hpp"

#include "engine/core/files/text_blocks.hpp"
#include "engine/core/text.hpp"

#include <fmt/format.h>

#include <random>
#include <utf8.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <system_error>
#include <utility>

namespace lotka {
namespace fs = std::filesystem;

void requireFile(const fs::path& file) {
    if (std::error_code error; !fs::is_regular_file(file, error))
        throw InputError({file.string()}, fs::exists(file, error)
                                              ? "this is not a regular file; name one"
                                              : "there is no such file; check its name and folder");
}

namespace {

/// Ten times as quick as decoding, and true of most tables.
bool isAscii(std::string_view bytes) {
    std::uint64_t bits = 0;
    for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
        std::memcpy(&word, bytes.data(), sizeof word);
        bits |= word;
    }
    for (const char byte : bytes)
        bits |= static_cast<unsigned char>(byte);
    return (bits & 0x8080'8080'8080'8080) == 0;
}

/// Returns the place after `bytes`, which begin at `place`.
Place requireText(std::string_view bytes, Place place) {
    const std::size_t bad = std::min(
        isAscii(bytes) ? std::string_view::npos : utf8::find_invalid(bytes), bytes.find('\0'));
    std::string_view line = bytes.substr(0, bad);
    for (std::size_t end = 0; (end = line.find('\n')) != std::string_view::npos; ++place.line) {
        line.remove_prefix(end + 1);
        place.column = 1;
    }
    place.column += static_cast<int>(line.size());
    if (bad != std::string_view::npos)
        throw InputError(place, "this is not UTF-8 text; save it as UTF-8, which a spreadsheet "
                                "calls 'CSV UTF-8'");
    return place;
}

} // namespace

std::string asText(std::string bytes, const std::string& file) {
    if (bytes.starts_with(byte_order_mark))
        bytes.erase(0, byte_order_mark.size());
    requireText(bytes, {file, 1, 1});
    return bytes;
}

void readText(const fs::path& file, std::size_t most_bytes,
              const std::function<void(std::string_view)>& take) {
    TextBlocks blocks(file, most_bytes);
    for (Place place{file.string(), 1, 1};;) {
        const std::string_view bytes = blocks.text();
        // The last character of a block may go on in the next.
        const std::string_view text = blocks.isLast() ? bytes : cutTo(bytes, bytes.size() - 1);
        place = requireText(text.empty() ? bytes : text, place);
        take(text);
        if (blocks.isLast())
            return;
        blocks.advance(text.size());
    }
}

std::string readText(const fs::path& file, std::size_t most_bytes) {
    std::string text;
    readText(file, most_bytes, [&](std::string_view block) { text += block; });
    return text;
}

void readBlocks(const fs::path& file, const std::function<void(std::string_view)>& take) {
    std::ifstream in(file, std::ios::binary);
    std::array<char, 1 << 16> block{};
    while (in.read(block.data(), block.size()), in.gcount() > 0)
        take({block.data(), static_cast<std::size_t>(in.gcount())});
    if (!in.eof())
        throw std::system_error(errno, std::generic_category(), "cannot read " + file.string());
}

std::string firstLineOf(const fs::path& file) {
    std::string line;
    std::ifstream in(file, std::ios::binary);
    return std::getline(in, line) ? line + '\n' : "";
}

std::uint32_t checksumOf(std::string_view bytes, std::uint32_t so_far) {
    // zlib starts afresh when it is given no buffer.
    return bytes.empty()
               ? so_far
               : crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

AtomicFile::AtomicFile(fs::path destination) : destination_(std::move(destination)) {
    std::error_code ignored;
    if (fs::is_symlink(destination_, ignored) && fs::is_regular_file(destination_, ignored))
        destination_ = fs::canonical(destination_);
    partial_ = destination_.parent_path() /
               fmt::format(".{}.{}.part", destination_.filename().string(), os::processId());
    stream_ = std::fopen(partial_.string().c_str(), "wb");
    if (!stream_)
        fail();
    if (const fs::file_status old = fs::status(destination_, ignored); fs::is_regular_file(old))
        fs::permissions(partial_, old.permissions(), ignored);
}

AtomicFile::~AtomicFile() {
    if (stream_)
        std::fclose(stream_);
    std::error_code ignored;
    fs::remove(partial_, ignored);
}

void AtomicFile::write(std::string_view bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size())
        fail();
}

void AtomicFile::finish() {
    if (stream_ && std::fclose(std::exchange(stream_, nullptr)) != 0)
        fail();
}

void AtomicFile::commit() {
    finish();
    std::error_code error;
    fs::rename(partial_, destination_, error);
    if (error)
        throw std::system_error(error, "cannot write " + destination_.string());
}

void AtomicFile::removeAbandoned(const fs::path& folder) {
    for (const fs::path& file : fs::directory_iterator(folder)) {
        const std::string process = file.stem().extension().string();
        if (file.extension() == ".part" && file.filename().string().starts_with('.') &&
            process.size() > 1 && process.size() <= 10 &&
            process.find_first_not_of("0123456789", 1) == std::string::npos &&
            os::hasEnded(std::stoi(process.substr(1))))
            fs::remove(file);
    }
}

void AtomicFile::fail() const {
    throw std::system_error(errno, std::generic_category(),
                            "cannot write " + destination_.string());
}

void writeFile(const fs::path& file, std::string_view bytes) {
    AtomicFile out(file);
    out.write(bytes);
    out.commit();
}

void prepareFolder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (!error)
        error = os::writeAccess(folder);
    if (error)
        throw std::system_error(error, "cannot write to the folder " + folder.string());
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
    prepareFolder(parent);
    std::random_device entropy;
    do
        path_ = parent / fmt::format(".lotka-{:08x}", entropy());
    while (!fs::create_directory(path_));
    std::error_code ignored; // Some file systems have no permissions.
    fs::permissions(path_, fs::perms::owner_all, ignored);
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

bool hasSameContent(const fs::path& one, const fs::path& other) {
    if (fs::is_directory(one))
        return std::ranges::all_of(fs::directory_iterator(one), [&](const fs::path& part) {
            return hasSameContent(part, other / part.filename());
        });
    std::ifstream first(one, std::ios::binary), second(other, std::ios::binary);
    using Bytes = std::istreambuf_iterator<char>;
    return fs::is_regular_file(other) && first && second &&
           std::equal(Bytes(first), Bytes(), Bytes(second), Bytes());
}

FolderLock::FolderLock(const fs::path& folder) {
    prepareFolder(folder);
    lock_ = os::lockFolder(folder);
    if (!lock_)
        throw std::runtime_error("another Lotka is writing to " + folder.string() +
                                 "; wait for it, or write to another folder");
}

} // namespace lotka
