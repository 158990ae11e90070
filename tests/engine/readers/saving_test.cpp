#include "engine/core/random.hpp"
#include "tests/support/random_scenario.hpp"
#include "tests/support/reading.hpp"

#include <fmt/chrono.h>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

namespace {

using Rows = std::vector<std::vector<std::string>>;

/// Writes a table in a way that is drawn at random.
class Saver {
public:
    explicit Saver(std::size_t seed)
        : random_(seed, 0, "saving"),
          container_(any({",", ";", "\t", "|", "ruled", "lines", "records"})),
          time_format_(any({"{:%F %T}", "{:%FT%TZ}", "{:%d.%m.%Y %T}", "{:%m/%d/%y %I:%M:%S %p}",
                            "{:%d %b %Y %T}", "{:%s}"})),
          has_decimal_commas_(container_ == ";" && random_.below(2) == 0) {}

    std::string any(std::initializer_list<const char*> choices) { return anyOf(random_, choices); }
    std::size_t below(std::size_t end) { return random_.below(end); }

    /// So many seconds after 13 May 2024 began.
    std::string time(std::size_t seconds) const {
        const auto unix_s = static_cast<std::time_t>(1'715'558'400 + seconds);
        return time_format_ == "{:%s}"
                   ? std::to_string(unix_s)
                   : fmt::format(fmt::runtime(time_format_), fmt::gmtime(unix_s));
    }

    std::string number(double value) const {
        std::string text = exactText(value);
        std::ranges::replace(text, '.', has_decimal_commas_ ? ',' : '.');
        return text;
    }

    /// The first row is the header.
    std::string save(Rows rows) {
        for (std::size_t column = rows[0].size() - 1; column > 0; --column) {
            const std::size_t other = below(column + 1);
            for (auto& row : rows)
                std::swap(row[column], row[other]);
        }
        if (container_ == "lines" || container_ == "records")
            return asJson(rows);
        const std::string line_end = any({"\n", "\r\n"});
        const bool is_quoted = container_ != "ruled" && below(2) == 0;
        std::string text = any({"", "Export of week 20\n\n", "# made by hand\n"});
        for (std::size_t row = 0; row < rows.size(); ++row) {
            for (std::string& cell : rows[row])
                cell = container_ == "ruled" ? fmt::format("{:>32}", cell)
                       : is_quoted           ? fmt::format("\"{}\"", cell)
                                             : cell;
            text += joined(rows[row], container_ == "ruled" ? " " : container_) + line_end;
            if (row == 0 && container_ == "ruled")
                text += joined(std::vector(rows[0].size(), std::string(32, '-')), " ") + line_end;
            text += below(9) == 0 ? line_end : "";
        }
        return text;
    }

private:
    std::string asJson(const Rows& rows) const {
        std::vector<std::string> records;
        for (std::size_t row = 1; row < rows.size(); ++row) {
            std::vector<std::string> members;
            for (std::size_t column = 0; column < rows[0].size(); ++column) {
                const std::string& cell = rows[row][column];
                members.push_back(fmt::format("\"{}\": {}", rows[0][column],
                                              parseNumber(cell) ? cell : '"' + cell + '"'));
            }
            records.push_back("{" + joined(members) + "}");
        }
        return container_ == "lines" ? joined(records, "\n")
                                     : R"({"data": [)" + joined(records) + "]}";
    }

    Random random_;
    std::string container_, time_format_;
    bool has_decimal_commas_;
};

} // namespace

class SavingTest : public QObject {
    Q_OBJECT

private slots:
    /// The same readings, in any container, layout, unit and spelling of dates, among rows that a
    /// filter drops.
    void everyReaderGetsTheSameFromAnyContainer() {
        struct Column {
            const char* format;
            const char* header;
            double factor; ///< From Lotka's unit to the header's.
        };
        constexpr auto columns = std::to_array<Column>({{"csv", "Duration", 1},
                                                        {"csv", "duration_ms", 1000},
                                                        {"rates", "Requests/s", 1},
                                                        {"rates", "hits", 20},
                                                        {"carbon", "gCO2/kWh", 1},
                                                        {"prices", "Price [EUR/MWh]", 1000},
                                                        {"loads", "CPU (%)", 100}});
        for (std::size_t seed = 0; seed < 700; ++seed) {
            Saver saver(seed);
            const auto [name, header, factor] = columns.at(seed % columns.size());
            const std::string format = name;
            Rows rows{{"Timestamp", header, "Zone"}};
            std::vector<std::string> parts;
            const std::size_t count = 2 + saver.below(5);
            for (std::size_t row = 0; row < count; ++row) {
                const double value = static_cast<double>(1 + saver.below(4)) / 4;
                rows.push_back({saver.time(20 * row), saver.number(value * factor), "north"});
                if (saver.below(3) == 0)
                    rows.push_back({saver.time(20 * row), "7", "south side"});
                parts.push_back(format == "loads" ? exactText(value)
                                                  : fmt::format("{}{}{}", 20 * row,
                                                                format == "csv"     ? "/"
                                                                : format == "rates" ? "+20:"
                                                                                    : ":",
                                                                value));
            }
            const std::string text = saver.save(rows);
            const std::string expected =
                format == "loads" ? fmt::format("f={}@{}", joined(parts, ","), 20 * (count - 1))
                                  : joined(parts, " ");
            std::string found;
            try {
                found = contentOf(readWith(format, text, parseYaml("where: {zone: north}", "")));
            } catch (const InputError& error) {
                found = error.what();
            }
            QVERIFY2(found == expected, fmt::format("seed {}: {}\n{}", seed, found, text).c_str());
        }
    }

    /// A file is read a megabyte at a time. Each shift puts the seams on other bytes of a row:
    /// within a character, a quoted cell or a line end.
    void aLongFileIsReadAsAShortOne() {
        constexpr std::size_t rows = 70'000;
        const Folder folder;
        for (std::size_t shift = 0; shift < 18; ++shift) {
            const bool is_json = shift % 6 == 5;
            std::string text =
                is_json ? "" : "length_mi,category" + std::string(shift, ' ') + "\r\n";
            for (std::size_t row = 0; row < rows; ++row)
                text += fmt::format(
                    fmt::runtime(is_json ? "{{\"length_mi\":{},\"category\":\"é\\\"\\r\\nb\"}}\n"
                                         : "{},\"é\"\"\r\nb\"\r\n"),
                    100'000 + row);
            const Trace trace = readOpened(openTraceFile(folder.write("t.csv", text)), {});
            QCOMPARE(trace.rows, rows);
            QCOMPARE(trace.hash, hashOf(text));
            for (std::size_t row = 0; row < rows; ++row)
                QVERIFY(trace.length_mi[row] == static_cast<double>(100'000 + row) &&
                        trace.category[row] == "é\"\r\nb");
        }
    }

    void aKeyThatComesLateIsRead() {
        std::string text;
        while (text.size() < 2 * limits::start_bytes)
            text += "{\"length_mi\": 1}\n";
        const Trace trace = readWith("csv", text + R"({"length_mi": 1, "pes": 8})", {});
        QCOMPARE(trace.pes.size(), trace.length_mi.size());
        QCOMPARE(trace.pes.back(), 8.0);
    }

    void aLineWithoutEndIsRefused() {
        const Folder folder;
        for (const char* start : {"length_mi\n1\n", "length_mi\n\"",
                                  "{\"length_mi\": 1}\n{\"a\": \"", "#Fields: date time\n"}) {
            folder.write("t.txt", start + std::string(limits::line_bytes + (3 << 20), 'x'));
            VERIFY_CONTAINS(
                folder.errorOf("{vms: [{mips: 1}], workload: [{file: t.txt, length_mi: 1}]}"),
                "the line is past the limit of 16 MB");
        }
    }
};

LOTKA_TEST(SavingTest)
#include "saving_test.moc"
