#pragma once

#include "engine/core/cancel.hpp"
#include "engine/core/settings/problem.hpp"

#include <filesystem>
#include <memory>
#include <string_view>

struct gzFile_s;

namespace lotka {

/// A text, seen through a window that moves on. So a large file is never in memory at once.
class TextBlocks {
public:
    /// A text that is in memory is one block.
    explicit TextBlocks(std::string_view text, std::string file = "")
        : file_(std::move(file)), text_(text) {}
    /// Unpacks the file if it is gzipped, and leaves out a byte-order mark. This and `advance`
    /// throw InputError if it cannot be read or is longer than `most_bytes`.
    TextBlocks(const std::filesystem::path& file, std::size_t most_bytes);

    const std::string& file() const { return file_; }
    std::string_view text() const { return text_; }
    bool isLast() const { return !stream_; }
    /// Drops the first `used` bytes of the window, and adds the next block if there is one.
    void advance(std::size_t used);
    /// Throws InputError if a line of so many bytes is past the limit.
    void requireShort(std::size_t bytes, int line) const;

private:
    struct Closer {
        void operator()(gzFile_s* stream) const;
    };

    void requireRoom(std::size_t bytes) const;

    std::string file_;
    std::unique_ptr<gzFile_s, Closer> stream_;
    std::string buffer_;
    std::string_view text_;
    std::size_t bytes_read_ = 0, most_bytes_ = 0;
};

/// Walks the lines of a text, passing over blank ones.
class Lines {
public:
    explicit Lines(TextBlocks& blocks, const std::stop_token& stop = {})
        : blocks_(blocks), poll_(stop) {}

    bool next();
    /// Without its line end. It lasts until `next`, or as long as a text that is in memory.
    std::string_view text() const { return text_; }
    int number() const { return number_; }

private:
    TextBlocks& blocks_;
    std::size_t used_ = 0;
    std::string_view text_;
    StopPoll poll_;
    int number_ = 0;
};

} // namespace lotka
