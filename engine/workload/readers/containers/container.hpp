#pragma once

#include "engine/core/files/sheet.hpp"
#include "engine/workload/readers/read_trace.hpp"

/// The kinds of file that hold a table. Each gives rows of text, and knows nothing of what they
/// mean.
namespace lotka {

/// What a reader expects of a table, which helps to find its separator, sheet and header.
struct Expected {
    std::vector<std::string> named;   ///< Headers or positions that the scenario names.
    std::vector<std::string> usual;   ///< Headers that such tables often have.
    bool has_several_columns = false; ///< So "1 500" is two cells, and not one number.
};

class Container {
public:
    Container() = default;
    Container(const Container&) = delete;
    Container& operator=(const Container&) = delete;
    virtual ~Container() = default;

    /// Goes through the rows from the first, as often as it is called. Throws InputError.
    virtual void read(const RowTaker& take) = 0;

    /// What the container itself knows. With `headers`, every row is data.
    TableLayout layout;
    Problems notes; ///< Whole once `read` has reached the end.
};

/// The container that the input's name or first lines call for. It refers to `input`.
std::unique_ptr<Container> openContainer(const Input& input, const Expected& expected);

// An opener that checks the input's kind returns null if it is of another.
std::unique_ptr<Container> openWorkbook(const Input& input, const Expected& expected);
/// "[1, 2]" or "hits = [1, 2]", as one column.
std::unique_ptr<Container> openNumberList(const Input& input);
/// JSON Lines, an array of records perhaps within a wrapper, or series of points as Prometheus,
/// Graphite and CloudWatch write them.
std::unique_ptr<Container> openJson(const Input& input);
/// A log of requests in the Common, Combined or W3C format, or HAProxy's.
std::unique_ptr<Container> openRequestLog(const Input& input);
/// Cells with a separator between them, or in columns under a ruled line.
std::unique_ptr<Container> openText(const Input& input, const Expected& expected);

bool isWorkbookPart(const std::string& name);
bool looksLikeRequestLog(std::string_view start);

} // namespace lotka
