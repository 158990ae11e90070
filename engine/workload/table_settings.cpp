#include "engine/workload/table_settings.hpp"

#include "engine/workload/readers/formats.hpp"
#include "engine/workload/readers/tables/units.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

constexpr std::string_view separators = ",;\t| ";

Parameter separatorParameter() {
    Parameter separator = declare::choice("separator", {"auto"}, "What stands between two cells.");
    separator.spellings = {"auto"};
    for (const char letter : separators) {
        separator.choices.push_back(nameOfSeparator(letter));
        separator.spellings.emplace_back(1, letter);
    }
    return separator;
}

std::vector<std::string> valuesOf(const Node& node, const std::string& column) {
    if (!node.isList() && !node.isMap())
        return {node.value};
    std::vector<std::string> values;
    for (const Node& item : node.children)
        if (node.isList() && item.children.empty())
            values.push_back(item.value);
    if (values.empty() || values.size() < node.children.size())
        throw InputError({}, fmt::format("where: {} takes a value, a list of values, or a map with "
                                         "min, max or not; correct it",
                                         inQuotes(column)));
    return values;
}

bool isRule(const Node& entry) {
    return entry.key == "min" || entry.key == "max" || entry.key == "not";
}

/// A path such as where.data.status makes maps within maps, whose keys are one column's name.
void addConditions(const Node& entry, const std::string& column,
                   std::vector<RowCondition>& conditions) {
    RowCondition condition{column};
    if (!entry.isMap())
        condition.any_of = valuesOf(entry, column);
    for (std::size_t i = 0; entry.isMap() && i < entry.children.size(); ++i) {
        const Node& rule = entry.children[i];
        if (!isRule(rule))
            addConditions(rule, column + "." + rule.key, conditions);
        else if (rule.key == "not")
            condition.none_of = valuesOf(rule, column);
        else if (rule.isScalar())
            (rule.key == "min" ? condition.min : condition.max) = rule.value;
        else
            throw InputError({}, fmt::format("where: {} of {} takes one value; correct it",
                                             rule.key, inQuotes(column)));
    }
    if (!entry.isMap() || std::ranges::any_of(entry.children, isRule))
        conditions.push_back(std::move(condition));
}

void addUnits(const Node& entry, const std::string& column, ReadOptions& options) {
    for (std::size_t i = 0; entry.isMap() && i < entry.children.size(); ++i)
        addUnits(entry.children[i], column + "." + entry.children[i].key, options);
    if (!entry.isMap())
        options.units[column] = entry.value;
}

} // namespace

Parameter memberParameter() {
    return declare::text("member", "The file to read in an archive that holds several.")
        .when("to an archive",
              [](const Node& settings) { return isArchive(settings.text("file")); });
}

Parameters tableParameters() {
    using namespace declare;
    std::vector<std::string> time_units = timeUnits();
    time_units.insert(time_units.begin(), "auto");
    Parameter date_order = choice("date_order", {"auto", "dmy", "mdy", "ymd"},
                                  "The order of day, month and year in a date such as 01/02/03.");
    date_order.spellings = {"auto", "day-first", "month-first", "year-first"};
    return {
        text("sheet", "The name or position of the sheet to read.")
            .rare()
            .when("to a workbook",
                  [](const Node& settings) { return isWorkbook(settings.text("file")); }),
        separatorParameter().rare(),
        integer("header_row", "The line of the header, from 1; 0 if there is none.")
            .atMost(1e9)
            .rare(),
        choice("decimal", {"auto", "point", "comma"}, "The decimal mark.").rare(),
        std::move(date_order).rare(),
        choice("time_unit", time_units,
               "The unit of all times in the file. auto follows the headers, and the size of Unix "
               "times; otherwise they are seconds.")
            .rare(),
        edits("units", "Columns, and for each its unit, such as ms, req/s or EUR/MWh, or a factor.")
            .rare(),
        edits("where", "Columns, and for each the value or values of the rows to keep, or a map "
                       "with min, max or not.")
            .rare()};
}

Parameters seriesParameters() {
    using namespace declare;
    return Parameters{
               memberParameter(), text("column", "The header or position of the values.").rare(),
               list("columns",
                    "Several columns of values: rates are added up, and loads are a VM each.",
                    text("column", "A header or position."))
                   .rare(),
               text("time_column", "The header or position of the times, or none.").rare(),
               text("key_column", "In a long table, the column that tells series apart, or none.")
                   .rare()} +
           tableParameters();
}

namespace {

Parameters stepsParameters() {
    Parameters parameters =
        Parameters{
            declare::file("file", "A table with a column of timestamps or seconds.").required(),
            declare::seconds("cut_from_s", "Skips this much of the series.")} +
        seriesParameters();
    std::erase_if(parameters,
                  [](const Parameter& parameter) { return parameter.key == "columns"; });
    return parameters;
}

} // namespace

Parameter numberOrSeries(Parameter plain) {
    using namespace declare;
    Parameter result = kinded(
        plain.key, plain.help,
        {{"series",
          "Values over time. Each holds until the next, and the last for ever. Time 0 is the first "
          "time that all series cover.",
          stepsParameters()}});
    result.implied_kind = "series";
    result.unit = plain.unit;
    result.label = plain.label;
    result.fields.push_back(std::move(plain));
    return std::move(result).rare();
}

ReadOptions tableOptionsOf(const Node& settings, std::string format) {
    const auto stated = [&](const char* key) {
        return settings.text(key) == "auto" ? std::string() : settings.text(key);
    };
    ReadOptions options{.format = std::move(format),
                        .header_row = static_cast<int>(settings.numberOr("header_row", -1)),
                        .member = settings.text("member"),
                        .sheet = settings.text("sheet"),
                        .date_order = stated("date_order"),
                        .key_column = settings.text("key_column"),
                        .time_unit = stated("time_unit"),
                        .load_unit = stated("unit")};
    if (!stated("decimal").empty())
        options.decimal_mark = stated("decimal") == "point" ? '.' : ',';
    for (const char letter : separators)
        options.separator =
            nameOfSeparator(letter) == stated("separator") ? letter : options.separator;
    if (settings.has("column"))
        options.value_columns.push_back(settings.text("column"));
    for (const Node& column : settings["columns"].children) {
        if (settings["columns"].isMap())
            options.columns[column.key] = column.value;
        else if (std::ranges::count(options.value_columns, column.value) == 0)
            options.value_columns.push_back(column.value);
    }
    if (settings.has("time_column"))
        options.columns["time"] = settings.text("time_column");
    for (const Node& unit : settings["units"].children)
        addUnits(unit, unit.key, options);
    for (const Node& entry : settings["where"].children)
        addConditions(entry, entry.key, options.where);
    return options;
}

} // namespace lotka
