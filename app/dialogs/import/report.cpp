#include "app/dialogs/import/report.hpp"

#include "engine/workload/readers/cloudlets/cloudlet_columns.hpp"
#include "widgets/qt_text.hpp"

#include <QObject>
#include <QStringList>

namespace lotka {
namespace {

/// A question's fix is left to the buttons under it.
QString sentenceOf(const Problem& problem) {
    const bool has_buttons = problem.severity == Severity::Error && !problem.remedies.empty();
    const std::string message = problem.message.substr(
        0, has_buttons ? problem.message.rfind("; set ") : std::string::npos);
    const QString text = problem.path.empty() ? capitalised(message) : qs(message);
    const bool needs_line = problem.place.line > 0 && !problem.place.file.empty() &&
                            !message.starts_with("row ") && !has_buttons;
    return (needs_line ? QObject::tr("Line %1: %2").arg(problem.place.line).arg(qs(message))
                       : text) +
           (text.endsWith('?') ? "" : ".");
}

Problems problemsOf(const SourceReading& reading, Severity severity) {
    Problems found;
    for (const Problems& problems :
         {reading.file ? reading.file->problems : Problems(), reading.problems})
        std::ranges::copy_if(problems, std::back_inserter(found),
                             [&](const Problem& problem) { return problem.severity == severity; });
    return found;
}

bool lacksLengths(const FileReading& file) {
    return !file.trace && file.layout && !file.layout->first_rows.empty() &&
           file.options.format == "csv" && !file.options.supplied.contains("length_mi") &&
           file.problems.at(0).remedies.empty() && file.layout->rows == 0 &&
           !givesLengths({file.layout->columns.begin(), file.layout->columns.end()});
}

} // namespace

QString capitalised(const std::string& text) {
    return qs(text).left(1).toUpper() + qs(text).mid(1);
}

QString summaryOf(const SourceReading& reading) {
    return reading.file && reading.file->trace ? capitalised(summaryOf(*reading.file->trace)) + "."
                                               : QString();
}

QString reportOf(const SourceReading& reading) {
    constexpr double many_cloudlets = 3e6;
    constexpr std::size_t most_notes = 6;
    if (!reading.file || !reading.file->trace)
        return {};
    const Trace& trace = *reading.file->trace;
    const bool is_series = trace.format == "rates";
    QStringList counts;
    if (trace.layout && trace.layout->rows_kept < trace.layout->rows)
        counts << QObject::tr("Kept %1 of %2.")
                      .arg(qs(roundedText(static_cast<double>(trace.layout->rows_kept))),
                           qs(counted(trace.layout->rows, "row")));
    if (reading.cloudlets >= 0)
        counts << QObject::tr("The source gives %1%2.")
                      .arg(is_series ? QObject::tr("about ") : "",
                           qs(counted(static_cast<std::size_t>(
                                          std::round(std::min(reading.cloudlets, 1e18))),
                                      "cloudlet")));
    if (reading.cloudlets > many_cloudlets && reading.cloudlets <= limits::cloudlets)
        counts << (is_series
                       ? QObject::tr("For quicker runs, lower the scale, or press Fit to the VMs.")
                       : QObject::tr("For quicker runs, use a part."));
    Problems notes = problemsOf(reading, Severity::Warning);
    std::erase_if(notes, [](const Problem& note) { // The lists above the columns show these.
        return !note.remedies.empty() && note.remedies[0].path[0] == "columns";
    });
    if (notes.empty())
        counts << QObject::tr("Nothing was skipped or repaired.");
    QStringList lines{counts.join(' ')};
    for (std::size_t i = 0; i < std::min(notes.size(), most_notes); ++i)
        lines << sentenceOf(notes[i]);
    if (notes.size() > most_notes)
        lines << QObject::tr("The scenario's problems will list %1 more.")
                     .arg(notes.size() - most_notes);
    return lines.join("\n\n").trimmed();
}

QString errorsOf(const SourceReading& reading, const std::filesystem::path& source) {
    if (reading.file && lacksLengths(*reading.file))
        return QObject::tr(
            "No column holds the lengths yet. Above one, choose Length or Run time; or "
            "choose Start time and End time. If the file has none, enter a length on "
            "the left.");
    if (reading.cloudlets > limits::cloudlets)
        return QObject::tr(
                   "That is more than a run can hold. Choose a part of the trace, or lower the %1.")
            .arg(reading.file->options.format == "rates" ? QObject::tr("scale")
                                                         : QObject::tr("count"));
    QStringList lines;
    for (const Problem& problem : problemsOf(reading, Severity::Error)) {
        const std::string& file = problem.place.file;
        lines << (file.starts_with(source.string() + "/")
                      ? qs(file.substr(source.string().size() + 1)) + ": "
                      : "") +
                     sentenceOf(problem);
    }
    return lines.join('\n');
}

} // namespace lotka
