#include "engine/workload/readers/containers/container.hpp"
#include "engine/workload/readers/tables/timestamps.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lotka {
namespace {

using Cells = std::vector<std::string_view>;

/// Takes the next field off `text`: a word, or what stands in quotes or braces.
std::string_view takeField(std::string_view& text) {
    const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
    while (!text.empty() && is_blank(text.front()))
        text.remove_prefix(1);
    const char closing = text.starts_with('"') ? '"' : text.starts_with('{') ? '}' : '\0';
    const std::size_t first = closing == '\0' ? 0 : 1;
    std::size_t end = first;
    while (end < text.size() && (closing == '\0' ? !is_blank(text[end]) : text[end] != closing))
        end += closing == '"' && text[end] == '\\' ? 2 : 1;
    const std::string_view field = text.substr(first, end - first);
    text.remove_prefix(std::min(end + first, text.size()));
    return field;
}

/// Takes what comes before the next `mark` off `text`, and the mark.
std::string_view takeUntil(std::string_view& text, char mark) {
    const std::string_view part = text.substr(0, text.find(mark));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    return part;
}

/// A line, split at its time in brackets.
struct TimedLine {
    std::string_view before, time, after;
};

/// `known` is the last time that was found. One of the same hour and length needs no parsing.
std::optional<TimedLine> timedLine(std::string_view line, std::string& known) {
    constexpr std::size_t longest_time = 40;
    for (std::size_t at = 0; (at = line.find('[', at)) != std::string_view::npos;) {
        const std::string_view rest = line.substr(++at, longest_time);
        const std::size_t end = rest.find(']');
        if (end == std::string_view::npos || end < 16)
            continue;
        const std::string_view time = rest.substr(0, end);
        if (time.size() != known.size() || !known.starts_with(time.substr(0, 15))) {
            if (!StampParser().read(time))
                continue;
            known = time;
        }
        return TimedLine{trimmed(line.substr(0, at - 1)), time, line.substr(at + end + 1)};
    }
    return std::nullopt;
}

void splitCommon(TimedLine line, Cells& cells) {
    std::string_view request = takeField(line.after);
    cells = {takeField(line.before), line.time, takeField(request), takeField(request)};
    while (!line.after.empty())
        cells.push_back(takeField(line.after));
}

/// HAProxy's manual, section 8.2: an HTTP log has five timers and a status, a TCP log three timers.
/// A + marks a total that was logged before the end.
void splitHaproxy(TimedLine line, Cells& cells) {
    cells = {line.before.substr(line.before.rfind(' ') + 1), line.time, takeField(line.after)};
    std::string_view server = takeField(line.after);
    cells.insert(cells.end(), {takeUntil(server, '/'), server});
    std::string_view timers = takeField(line.after);
    const bool is_http = std::ranges::count(timers, '/') == 4;
    for (const bool is_logged : {is_http, true, true, is_http, true})
        cells.push_back(is_logged ? takeUntil(timers, '/') : "");
    cells.insert(cells.end(), {is_http ? takeField(line.after) : "", takeField(line.after)});
    std::string_view request;
    while (is_http && !line.after.empty())
        request = takeField(line.after);
    cells.insert(cells.end(), {takeField(request), takeField(request)});
}

bool isHaproxy(TimedLine line) {
    takeField(line.after);
    const bool names_server = takeField(line.after).find('/') != std::string_view::npos;
    return names_server && std::ranges::count(takeField(line.after), '/') >= 2;
}

/// The first line that is a request's, which tells the format.
std::optional<TimedLine> firstRequestIn(std::string_view start) {
    TextBlocks text(start.substr(0, 1 << 14));
    std::string known;
    for (Lines lines(text); lines.next();)
        if (const std::optional<TimedLine> line = timedLine(lines.text(), known);
            line && (line->after.starts_with(" \"") || isHaproxy(*line)))
            return line;
    return std::nullopt;
}

class TimedLog : public Container {
public:
    TimedLog(const Input& input, const std::optional<TimedLine>& first)
        : input_(input), is_haproxy_(first && !first->after.starts_with(" \"")) {
        layout.is_request_log = true;
        if (is_haproxy_) {
            layout.container = "HAProxy's log";
            layout.headers = {"client",     "time",     "frontend",   "backend",     "server",
                              "request_ms", "queue_ms", "connect_ms", "response_ms", "total_ms",
                              "status",     "bytes",    "method",     "path"};
            return;
        }
        layout.container = "an access log";
        layout.headers = {"client", "time",  "method",  "path",
                          "status", "bytes", "referer", "agent"};
        Cells cells;
        splitCommon(first.value_or(TimedLine()), cells);
        layout.headers.resize(std::max<std::size_t>(cells.size(), 6));
    }

    void read(const RowTaker& take) override {
        TextBlocks text = input_.blocks();
        std::string known;
        Cells cells;
        std::size_t requests = 0, skipped = 0;
        int first_skipped = 0;
        for (Lines lines(text, input_.stop); lines.next();) {
            if (const std::optional<TimedLine> line = timedLine(trimmed(lines.text()), known)) {
                (is_haproxy_ ? splitHaproxy : splitCommon)(*line, cells);
                ++requests;
                if (!take({lines.number(), cells}))
                    return;
            } else if (++skipped == 1) {
                first_skipped = lines.number();
            }
        }
        if (requests == 0)
            throw InputError({input_.file, 1, 1},
                             "no line has a time such as [03/Mar/2021:23:59:58 -0400], so this is "
                             "no access log; if it is a table, give the format csv");
        if (skipped > 0)
            notes = {warningAbout(input_.file,
                                  fmt::format("skipped {} with no time, the first on line {}",
                                              counted(skipped, "line"), first_skipped))};
    }

private:
    const Input& input_;
    bool is_haproxy_;
};

/// The names of a line "#Fields: date time ...".
std::vector<std::string> fieldsOf(std::string_view line) {
    std::vector<std::string> names;
    for (takeField(line); !trimmed(line).empty();)
        names.emplace_back(takeField(line));
    return names;
}

std::optional<std::string_view> fieldsLineIn(std::string_view start) {
    TextBlocks text(start.substr(0, 1 << 14));
    for (Lines lines(text); lines.next() && lines.text().starts_with('#');)
        if (lines.text().starts_with("#Fields: "))
            return lines.text();
    return std::nullopt;
}

/// The W3C's extended log, in which the fields may change on the way.
class W3cLog : public Container {
public:
    W3cLog(const Input& input, std::string_view fields) : input_(input) {
        layout.container = "a W3C log";
        layout.is_request_log = true;
        layout.headers = fieldsOf(fields);
    }

    void read(const RowTaker& take) override {
        const std::vector<std::string>& headers = layout.headers;
        TextBlocks text = input_.blocks();
        std::vector<std::size_t> columns; // Of each field; the spare last one if it has none.
        Cells cells;
        for (Lines lines(text, input_.stop); lines.next();) {
            std::string_view line = lines.text();
            if (line.starts_with("#Fields: ")) {
                columns.clear();
                for (const std::string& name : fieldsOf(line.substr(0, 1 << 14)))
                    columns.push_back(std::ranges::find(headers, name) - headers.begin());
            }
            if (line.starts_with('#'))
                continue;
            cells.assign(headers.size() + 1, {});
            const bool has_tabs = line.find('\t') != std::string_view::npos;
            for (const std::size_t column : columns)
                cells[column] = has_tabs ? takeUntil(line, '\t') : takeField(line);
            if (!take({lines.number(), std::span(cells).first(headers.size())}))
                return;
        }
    }

private:
    const Input& input_;
};

} // namespace

bool looksLikeRequestLog(std::string_view start) {
    return fieldsLineIn(start) || firstRequestIn(start);
}

std::unique_ptr<Container> openRequestLog(const Input& input) {
    if (const std::optional<std::string_view> fields = fieldsLineIn(input.text))
        return std::make_unique<W3cLog>(input, *fields);
    const std::optional<TimedLine> first = firstRequestIn(input.text);
    return first || input.options.format == "log" ? std::make_unique<TimedLog>(input, first)
                                                  : nullptr;
}

} // namespace lotka
