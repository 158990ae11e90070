#include "engine/workload/readers/containers/container.hpp"
#include "engine/workload/readers/containers/json_walk.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace lotka {
namespace {

constexpr std::size_t most_keys = 1000;
constexpr std::size_t no_place = SIZE_MAX;
/// Stands between the items of a list while they are one cell.
constexpr char item_gap = '\x1f';

/// Where in a document its rows are.
struct RowPaths {
    std::string row;
    /// The element around the rows, whose labels they share; else the same as `row`.
    std::string series;
    bool has_parallel_lists = false; ///< The element holds lists, with an item for each row.
    std::string unit;                ///< What a wrapper says the values are in.
};

/// Counts the objects and arrays at each path.
class Survey : public JsonVisitor {
public:
    bool open(const JsonPlace& place) override {
        if (place.path.empty() || place.path.ends_with("[]"))
            ++elements_[place.path];
        return true;
    }
    bool value(const JsonPlace& place, std::string_view text) override {
        const std::string path = lowercase(place.path);
        if (path.ends_with(".timestamps[]"))
            with_timestamps_ = place.path.substr(0, path.rfind('.'));
        if ((path.ends_with(".unit") || path.ends_with(".units")) && !isInArray(path))
            unit_ = text;
        return true;
    }

    RowPaths paths() const {
        RowPaths paths{.unit = unit_};
        std::size_t most = 0;
        const bool is_one_document = elements_.contains("") && elements_.at("") == 1;
        for (const auto& [path, count] : elements_) {
            if (is_one_document && !path.empty() && count > most &&
                !isInArray(path.substr(0, path.size() - 2))) {
                paths.series = path;
                most = count;
            }
        }
        paths.row = paths.series;
        for (const char* points : {".values[]", ".pointlist[]", ".datapoints[]", ".Datapoints[]",
                                   ".timeseries[].data[]"})
            if (elements_.contains(paths.series + points))
                paths.row = paths.series + points;
        paths.has_parallel_lists = with_timestamps_ == paths.row;
        return paths;
    }

private:
    static bool isInArray(std::string_view path) { return path.find("[]") != std::string::npos; }

    std::map<std::string, std::size_t> elements_;
    std::optional<std::string> with_timestamps_;
    std::string unit_;
};

/// Each value within a record is a cell, under its keys joined by dots.
class JsonRecords : public Container, private JsonVisitor {
public:
    explicit JsonRecords(const Input& input) : input_(input) {
        Survey survey;
        lookAhead(start(), survey);
        paths_ = survey.paths();
        layout.container = "JSON";
        findColumns();
        if (paths_.row.empty() && rows_ == 1 && lists_ == cells_.size())
            paths_.has_parallel_lists = true;
        if (std::ranges::all_of(layout.headers, &std::string::empty))
            layout.headers.clear(); // The rows are arrays, and the first may be a header.
        else
            addOwnColumns();
        if (has_too_many_keys_)
            notes = {warningAbout(input.file, fmt::format("read only the first {} of its keys",
                                                          roundedText(most_keys)))};
    }

    void read(const RowTaker& take) override {
        take_ = &take;
        series_ = 0;
        TextBlocks text = input_.blocks();
        walkJson(text, *this, input_.stop);
    }

private:
    TextBlocks start() const {
        return TextBlocks(input_.text.substr(0, limits::start_bytes), input_.file);
    }

    /// The start of a file may end anywhere. A true fault is met again by `read`.
    void lookAhead(TextBlocks text, JsonVisitor& visitor) const {
        try {
            walkJson(text, visitor, input_.stop);
        } catch (const InputError&) {
        }
    }

    void findColumns() {
        const RowTaker count = [&](const CellRow&) { return ++rows_ > 0; };
        take_ = &count;
        lookAhead(input_.has_late_keys ? input_.blocks() : start(), *this);
        are_columns_known_ = true;
    }

    void addOwnColumns() {
        if (paths_.row != paths_.series || paths_.has_parallel_lists) {
            series_column_ = layout.headers.size();
            layout.headers.emplace_back("series");
        }
        if (!paths_.unit.empty())
            layout.headers.emplace_back("unit");
    }

    bool open(const JsonPlace& place) override {
        if (place.path == paths_.series) {
            std::ranges::for_each(cells_, &std::string::clear);
            ++series_;
        }
        if (place.path == paths_.row) {
            for (const std::size_t column : row_columns_)
                cells_[column].clear();
            line_ = place.line;
        }
        return true;
    }

    bool close(const JsonPlace& place) override { return place.path != paths_.row || emit(); }

    bool value(const JsonPlace& place, std::string_view text) override {
        const std::string& path = place.path;
        const bool is_by_position = path.size() == paths_.row.size() + 2 && path.ends_with("[]") &&
                                    path.starts_with(paths_.row);
        const std::size_t column =
            is_by_position ? columnOf(path + std::to_string(place.index)) : columnOf(path);
        if (column == no_place)
            return true;
        if (!is_by_position && place.index > 0)
            cells_[column] += paths_.has_parallel_lists ? item_gap : ' ';
        cells_[column] += text;
        return true;
    }

    std::size_t columnOf(const std::string& path) {
        if (const auto known = columns_.find(path); known != columns_.end())
            return known->second;
        if (!path.starts_with(paths_.series))
            return no_place;
        if (cells_.size() == most_keys && (has_too_many_keys_ || !are_columns_known_)) {
            has_too_many_keys_ = true;
            return no_place;
        }
        if (are_columns_known_)
            throw LateKeyError(
                {input_.file, line_, 1},
                fmt::format("the key {} is not in the first megabyte; add it to the first record",
                            inQuotes(headerOf(path.substr(paths_.series.size())))));
        const bool is_in_row = path.starts_with(paths_.row);
        if (is_in_row)
            row_columns_.push_back(cells_.size());
        lists_ += path.ends_with("[]") ? 1 : 0;
        layout.headers.push_back(
            headerOf(path.substr((is_in_row ? paths_.row : paths_.series).size())));
        cells_.emplace_back();
        return columns_[path] = cells_.size() - 1;
    }

    /// Prometheus and Datadog write a point as [time, value], and Graphite as [value, time].
    std::string headerOf(std::string path) const {
        if (path.starts_with("[]")) {
            const bool is_prometheus =
                paths_.row.ends_with(".values[]") || paths_.row.ends_with(".pointlist[]");
            if (!is_prometheus && !paths_.row.ends_with(".datapoints[]"))
                return {};
            return path == "[]0" || path == "[]1"
                       ? ((path == "[]0") == is_prometheus ? "timestamp" : "value")
                       : "";
        }
        for (std::size_t at = 0; (at = path.find("[]", at)) != std::string::npos;)
            path.erase(at, 2);
        return path.substr(
            std::min(path.size(), std::size_t{path.starts_with(".metric.") ? 8U : 1U}));
    }

    bool emit() {
        views_.assign(cells_.begin(), cells_.end());
        const std::string series = series_column_ == no_place ? "" : std::to_string(series_);
        if (series_column_ != no_place)
            views_.emplace_back(series);
        if (!paths_.unit.empty() && !layout.headers.empty())
            views_.emplace_back(paths_.unit);
        return paths_.has_parallel_lists ? emitItems() : (*take_)({line_, views_});
    }

    bool emitItems() {
        std::vector<std::string_view> rests = views_;
        for (bool has_more = true; std::exchange(has_more, false);) {
            for (const auto& [path, column] : columns_) {
                if (!path.ends_with("[]"))
                    continue;
                std::string_view& rest = rests[column];
                views_[column] = rest.substr(0, rest.find(item_gap));
                has_more = has_more || views_[column].size() < rest.size();
                rest.remove_prefix(std::min(views_[column].size() + 1, rest.size()));
            }
            if (!(*take_)({line_, views_}))
                return false;
        }
        return true;
    }

    const Input& input_;
    RowPaths paths_;
    std::unordered_map<std::string, std::size_t> columns_; ///< By the path of their values.
    std::vector<std::size_t> row_columns_;                 ///< Those that a series does not share.
    std::size_t series_column_ = no_place;
    bool are_columns_known_ = false;
    bool has_too_many_keys_ = false;
    std::size_t rows_ = 0, lists_ = 0; ///< In the start of the file.

    const RowTaker* take_ = nullptr;
    std::vector<std::string> cells_;
    std::vector<std::string_view> views_;
    std::size_t series_ = 0;
    int line_ = 1;
};

} // namespace

std::unique_ptr<Container> openJson(const Input& input) {
    const std::string_view text = trimmed(input.text);
    const std::string_view next = trimmed(text.substr(std::min<std::size_t>(1, text.size())));
    const bool is_json = text.starts_with('{')
                             ? next.substr(0, 1).find_first_of("\"}") == 0
                             : text.starts_with('[') &&
                                   next.substr(0, 1).find_first_of("{[\"0123456789") == 0 &&
                                   !looksLikeRequestLog(text);
    return is_json ? std::make_unique<JsonRecords>(input) : nullptr;
}

} // namespace lotka
