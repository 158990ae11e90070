#include "engine/workload/readers/read_trace.hpp"

#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/readers/formats.hpp"
#include "engine/workload/readers/series/rate_series.hpp"

#include <algorithm>
#include <array>

namespace lotka {
namespace {

struct Reader {
    std::string_view format;
    Trace (*read)(const Input&);
};

constexpr auto readers = std::to_array<Reader>({{"csv", readCloudletTable},
                                                {"swf", readSwf},
                                                {"dax", readDax},
                                                {"wfformat", readWfFormat},
                                                {"etc", readMatrix},
                                                {"rates", readRateSeries},
                                                {"log", readAccessLog},
                                                {"dot", readDot},
                                                {"pegasus", readPegasus}});

} // namespace

std::vector<std::string> traceFormats() {
    std::vector<std::string> names;
    names.reserve(readers.size());
    for (const Reader& reader : readers)
        names.emplace_back(reader.format);
    return names;
}

std::string guessFormat(const Input& input) {
    std::string format = formatOfFile(input.file, input.text);
    if (format != "csv")
        return format;
    if (const auto& mapped = input.options.columns; !mapped.empty())
        return mapped.contains("count") || mapped.contains("time") ? "rates" : format;
    if (looksLikeAccessLog(input.text))
        return "log";
    if (looksLikeListedMatrix(input.text))
        return "etc";
    return looksLikeRateSeries(input) ? "rates" : format;
}

Trace readTrace(const Input& input) {
    const auto* reader = std::ranges::find(readers, input.options.format, &Reader::format);
    if (reader == readers.end())
        throw InputError({input.file},
                         "its extension does not tell its format; state the format: " +
                             joined(traceFormats()));
    Trace trace;
    try {
        trace = reader->read(input);
    } catch (const InputError&) {
        if (input.options.format == formatByExtension(input.file))
            refuseForeignFormat(input.file, input.text);
        throw;
    }
    trace.format = reader->format;
    if (trace.workflow)
        trace.rows = trace.workflow->tasks.size();
    return trace;
}

} // namespace lotka
