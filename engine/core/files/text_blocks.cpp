#include "engine/core/files/text_blocks.hpp"

#include "engine/core/files/files.hpp"
#include "engine/core/limits.hpp"
#include "engine/core/text.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>

namespace lotka {

void TextBlocks::Closer::operator()(gzFile_s* stream) const {
    gzclose(stream);
}

TextBlocks::TextBlocks(const std::filesystem::path& file, std::size_t most_bytes)
    : file_(file.string()), most_bytes_(most_bytes) {
    requireFile(file);
    stream_.reset(gzopen(file_.c_str(), "rb"));
    if (!stream_)
        throw InputError({file_}, "it cannot be read: " + std::generic_category().message(errno));
    std::error_code error;
    if (const std::size_t stored = std::filesystem::file_size(file, error); !error)
        requireRoom(stored);
    advance(0);
    if (text_.starts_with(byte_order_mark))
        text_.remove_prefix(byte_order_mark.size());
}

void TextBlocks::advance(std::size_t used) {
    constexpr std::size_t block_bytes = 1 << 20;
    text_.remove_prefix(used);
    if (isLast())
        return;
    const std::size_t kept = text_.size();
    buffer_.erase(0, buffer_.size() - kept);
    // A window that has to grow doubles, so that a long line is searched only a few times.
    const std::size_t wanted = std::clamp(kept, block_bytes, limits::line_bytes);
    buffer_.resize(kept + wanted);
    const auto got = static_cast<std::size_t>(
        std::max(0, gzread(stream_.get(), buffer_.data() + kept, static_cast<unsigned>(wanted))));
    buffer_.resize(kept + got);
    text_ = buffer_;
    requireRoom(bytes_read_ += got);
    if (got == wanted)
        return;
    int status = Z_OK;
    gzerror(stream_.get(), &status);
    if (status != Z_OK)
        throw InputError({file_}, "it is truncated or damaged; get a whole copy");
    stream_.reset();
}

void TextBlocks::requireRoom(std::size_t bytes) const {
    if (bytes > most_bytes_)
        throw InputError(
            {file_}, fmt::format("it is past the limit of {} MB; cut it down", most_bytes_ >> 20));
}

void TextBlocks::requireShort(std::size_t bytes, int line) const {
    if (bytes > limits::line_bytes)
        throw InputError({file_, line, 1},
                         fmt::format("the line is past the limit of {} MB; check that the file "
                                     "has line ends, and no quote that never closes",
                                     limits::line_bytes >> 20));
}

bool Lines::next() {
    for (text_ = {}; trimmed(text_).empty();) {
        poll_();
        const std::string_view rest = blocks_.text().substr(used_);
        constexpr std::size_t usual_line =
            1000; // Lines may end in \r alone, so a search is limited.
        std::size_t size = rest.substr(0, usual_line).find('\n');
        size = std::min(size, rest.substr(0, std::min(size, usual_line)).find('\r'));
        if (size == std::string_view::npos)
            size = std::min(rest.find_first_of("\r\n"), rest.size());
        blocks_.requireShort(size, number_ + 1);
        if (size + 1 >= rest.size() && !blocks_.isLast()) {
            text_ = {};
            blocks_.advance(std::exchange(used_, 0));
            continue;
        }
        if (rest.empty())
            return false;
        ++number_;
        text_ = rest.substr(0, size);
        used_ += std::min(size + (rest.substr(size).starts_with("\r\n") ? 2 : 1), rest.size());
    }
    return true;
}

} // namespace lotka
