#pragma once

#include "engine/io/yaml/yaml.hpp"
#include "engine/workload/readers/trace_file.hpp"
#include "engine/workload/source.hpp"
#include "tests/support/harness.hpp"

#include <fmt/ranges.h>

namespace lotka::test {

/// Reads a table as `format`, with the settings that a scenario would have beside its `file`.
inline Trace readWith(const std::string& format, const std::string& text, const Node& settings) {
    ReadOptions options = readOptionsOf(settings);
    options.format = format;
    return readOpened({"f", text}, options);
}

/// What a table came to, in short: "arrival/length" for each cloudlet, with "xPES" if it has them;
/// "from+span:rate" for requests; "from:value" for carbon and prices; "name=shares@last time" for
/// loads.
inline std::string contentOf(const Trace& trace) {
    std::vector<std::string> parts;
    const RateSeries& rates = trace.rates;
    for (std::size_t row = 0; row < rates.values.size(); ++row)
        parts.push_back(fmt::format("{:g}+{:g}:{:g}", rates.startOf(row, rates.interval_s),
                                    rates.spanOf(row, rates.interval_s),
                                    rates.rateOf(row, rates.interval_s)));
    for (std::size_t row = 0; row < trace.steps.values.size(); ++row)
        parts.push_back(fmt::format("{:g}:{:g}", trace.steps.from_s[row], trace.steps.values[row]));
    for (const LoadTrace& load : trace.loads)
        parts.push_back(fmt::format("{}={:g}@{:g}", load.name, fmt::join(load.shares, ","),
                                    load.timeOf(load.shares.size() - 1, 300)));
    const std::vector<double>& lengths =
        trace.length_mi.empty() ? trace.runtime_s : trace.length_mi;
    for (std::size_t row = 0; row < std::max(trace.arrival_s.size(), lengths.size()); ++row)
        parts.push_back((trace.arrival_s.empty() ? "" : fmt::format("{:g}", trace.arrival_s[row])) +
                        (lengths.empty() ? "" : fmt::format("/{:g}", lengths[row])) +
                        (trace.pes.empty() ? "" : fmt::format("x{:g}", trace.pes[row])));
    return joined(parts, " ");
}

/// For a table of cases, each of a format, a text, its settings, and what is expected.
inline void addReadingCase(const char* name, const char* format, const std::string& text,
                           const char* settings, const char* expected) {
    QTest::newRow(name) << format << QString::fromStdString(text) << settings << expected;
}

inline void addReadingColumns() {
    for (const char* column : {"format", "text", "settings", "expected"})
        QTest::addColumn<QString>(column);
}

/// Expects the content, or after a ! part of a refusal. Each remedy of a refusal must end that one,
/// and stating what was guessed must change nothing but end those warnings.
inline void checkReadingCase() {
    QFETCH(QString, format);
    QFETCH(QString, text);
    QFETCH(QString, settings);
    QFETCH(QString, expected);
    Node stated = parseYaml("{" + settings.toStdString() + "}", "");
    const auto read = [&](const Node& with) {
        return readWith(format.toStdString(), text.toStdString(), with);
    };
    Trace trace;
    try {
        trace = read(stated);
    } catch (const InputError& error) {
        QVERIFY2(expected.startsWith('!'), error.what());
        VERIFY_CONTAINS(error.what(), expected.mid(1).toStdString());
        for (const Remedy& remedy : error.problems()[0].remedies) {
            Node mended = stated;
            mended.set(remedy.path, Node::scalar(remedy.value));
            try {
                read(mended);
            } catch (const InputError& next) {
                QVERIFY2(next.problems()[0].message != error.problems()[0].message, next.what());
            }
        }
        return;
    }
    QCOMPARE(QString::fromStdString(contentOf(trace)), expected);
    for (const Problem& guess : trace.notes)
        for (const Remedy& remedy : guess.remedies)
            stated.set(remedy.path, Node::scalar(remedy.value));
    const Trace again = read(stated);
    QCOMPARE(QString::fromStdString(contentOf(again)), expected);
    for (const Problem& note : again.notes)
        QVERIFY2(note.remedies.empty(), note.message.c_str());
}

} // namespace lotka::test
