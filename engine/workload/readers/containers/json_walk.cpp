#include "engine/workload/readers/containers/json_walk.hpp"

#include "engine/core/limits.hpp"
#include "engine/core/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace lotka {
namespace {

/// Both the input of nlohmann's parser and its handler of events, whose names it prescribes.
// NOLINTBEGIN(readability-identifier-naming)
class JsonWalk {
public:
    struct Iterator {
        using iterator_category = std::input_iterator_tag;
        using value_type = char;
        using difference_type = std::ptrdiff_t;
        using pointer = const char*;
        using reference = char;

        char operator*() const { return *walk->at_; }
        Iterator& operator++() {
            walk->place_.line += *walk->at_++ == '\n' ? 1 : 0;
            return *this;
        }
        /// Any iterator is compared only with the end.
        bool operator==(const Iterator& /*end*/) const { return walk->isAtEnd(); }

        JsonWalk* walk;
    };

    JsonWalk(TextBlocks& text, JsonVisitor& visitor, const std::stop_token& stop)
        : text_(text), visitor_(visitor), poll_(stop), at_(text.text().begin()),
          end_(text.text().end()) {}

    void run() {
        for (Iterator next{this}; !isAtEnd();) {
            if (trimmed({at_, 1}).empty())
                ++next;
            else if (!nlohmann::json::sax_parse(next, next, this,
                                                nlohmann::json::input_format_t::json, false))
                return;
        }
    }

    bool null() { return value({}); }
    bool boolean(bool is_true) { return value(is_true ? "true" : "false"); }
    bool number_integer(std::int64_t number) { return value(fmt::format_int(number).c_str()); }
    bool number_unsigned(std::uint64_t number) { return value(fmt::format_int(number).c_str()); }
    bool number_float(double /*number*/, const std::string& text) { return value(text); }
    bool string(const std::string& text) { return value(text); }
    static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
    bool start_object(std::size_t /*size*/) { return open(false); }
    bool start_array(std::size_t /*size*/) { return open(true); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }
    bool key(const std::string& name) {
        place_.path.resize(levels_.back().path_size);
        (place_.path += '.') += cutTo(name, 200);
        return true;
    }
    bool parse_error(std::size_t /*byte*/, const std::string& /*token*/,
                     const nlohmann::json::exception& error) const {
        const std::string_view cause = error.what(); // It begins with a tag and its own place.
        throw InputError(
            {text_.file(), place_.line, 1},
            fmt::format("the JSON is truncated or malformed ({}); correct it",
                        cutTo(cause.substr(cause.find(": ") + 2,
                                           cause.find("; last") - cause.find(": ") - 2),
                              200)));
    }

private:
    struct Level {
        std::size_t path_size;
        bool is_array;
        std::size_t items = 0;
    };

    bool isAtEnd() { return at_ == end_ && !refill(); }

    [[gnu::noinline]] bool refill() {
        if (text_.isLast())
            return false;
        text_.requireShort(bytes_since_value_ += text_.text().size(), place_.line);
        text_.advance(text_.text().size());
        at_ = text_.text().begin();
        end_ = text_.text().end();
        return at_ != end_;
    }

    const JsonPlace& placeOfNext() {
        poll_();
        bytes_since_value_ = 0;
        place_.index = !levels_.empty() && levels_.back().is_array ? levels_.back().items++ : 0;
        return place_;
    }

    bool value(std::string_view text) { return visitor_.value(placeOfNext(), text); }

    bool open(bool is_array) {
        if (levels_.size() == limits::nesting)
            throw InputError({text_.file(), place_.line, 1},
                             fmt::format("the nesting is past the limit of {} levels; flatten it",
                                         limits::nesting));
        const bool goes_on = visitor_.open(placeOfNext());
        levels_.push_back({place_.path.size(), is_array});
        place_.path += is_array ? "[]" : "";
        return goes_on;
    }

    bool close() {
        place_.path.resize(levels_.back().path_size);
        levels_.pop_back();
        return visitor_.close(place_);
    }

    TextBlocks& text_;
    JsonVisitor& visitor_;
    StopPoll poll_;
    const char* at_;
    const char* end_;
    JsonPlace place_;
    std::vector<Level> levels_;
    std::size_t bytes_since_value_ = 0;
};
// NOLINTEND(readability-identifier-naming)

} // namespace

void walkJson(TextBlocks& text, JsonVisitor& visitor, const std::stop_token& stop) {
    JsonWalk(text, visitor, stop).run();
}

} // namespace lotka
