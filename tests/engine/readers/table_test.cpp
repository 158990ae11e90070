#include "engine/core/files/sheet.hpp"
#include "engine/workload/readers/read_trace.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

#include <random>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// Tables in the shapes of public data sets. Every expected value is worked by hand from the rows.
class TableTest : public QObject {
    Q_OBJECT

    using Numbers = std::vector<double>;

    static std::string scenarioWith(const std::string& source, int vms = 1) {
        return fmt::format("{{vms: [{{count: {}, mips: 1000, sharing: space}}], policies: "
                           "{{scheduler: fcfs}}, workload: [{{file: t.csv, {}}}]}}",
                           vms, source);
    }

    static Results run(const std::string& table, const std::string& source = {}, int vms = 1) {
        const Folder folder;
        folder.write("t.csv", table);
        return folder.run(scenarioWith(source, vms));
    }

    /// The errors, or else the warnings.
    static std::string said(const std::string& table, const std::string& source = {}) {
        const Folder folder;
        folder.write("t.csv", table);
        std::string text = folder.errorOf(scenarioWith(source));
        if (text.empty())
            for (const Problem& warning : folder.load(scenarioWith(source)).warnings)
                text += describe(warning) + "\n";
        return text;
    }

    static void addCases() {
        QTest::addColumn<QString>("table");
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("expected");
    }

private slots:
    /// One VM of 1,000 MIPS runs them in turn, so the finishes give lengths and arrivals.
    void aTableOfAnyShapeGivesItsCloudlets_data() {
        addCases();
        const auto row = [](const char* name, const char* table, const char* source,
                            const char* finishes) {
            QTest::newRow(name) << table << source << finishes;
        };
        const char* second = "columns: {length_mi: 2}";
        row("no header", "1\t2\t0.5\n2\t3000\t0.7\n3\t5000\t0.1\n", second, "0.002 3.002 8.002");
        row("no header, with names", "a,2\nb,3000\n", second, "0.002 3.002");
        row("no header, commas", "1,500\n2,250\n", second, "0.5 0.75");
        row("no header, spaces", "1 500\n2 250\n", second, "0.5 0.75");
        row("a number in a header of words", "job,2,1\na,1000,2000\n", second, "1");
        row("a year in a header", "x,2023,2024\na,1000,2000\n", "columns: {length_mi: 2024}", "2");
        row("a count line", "// jobs (number, size)\nN: 3;\n0;1500.5\n1;2500.25\n2;999.25\n",
            second, "1.5005 4.00075 5");
        row("a bare count line", "2\n0 1500\n1 2500\n", second, "1.5 4");
        row("semicolon and tab", "arrival_s;\tlength_mi\n0;\t1500.5\n1;\t2499.5\n", "", "1.5005 4");
        row("spaces", "id  arrival_s  length_mi\n1   0    1500\n2   1   2500\n", "", "1.5 4");
        row("comments", "# run 7\n# id length_mi\n1 500\n# batch 2\n2 250\n", "", "0.5 0.75");
        row("an unnamed last column", "length_mi,\n1000,7\n", "", "1");
        row("a list", "lengths = [1000,\n 2000.0]", "", "1 3");
        row("seconds and repeats", ",submit_time,duration,instances\n0,0,10,2\n1,5,2.5,1\n",
            "reference_mips: 2000, columns: {arrival_s: submit_time, runtime_s: duration, repeat: "
            "instances}",
            "20 40 45");
        row("a count within repeats", "length_mi,repeat\n1000,99999999\n", "count: 2", "1 2");
        row("start and end", "a1,Terminated,2000,6000\na2,Terminated,3000,4000\na3,Failed,3500,0\n",
            "time_unit: ms, columns: {arrival_s: 3, end_s: 4}", "6 7");
        row("Slurm's accounts",
            "JobID|Submit|Start|End\n1|2024-03-01T10:00:00|2024-03-01T10:05:00|2024-03-01T10:06:"
            "00\n"
            "2|2024-03-01T10:00:05|None|Unknown\n",
            "", "60");
        row("minutes", "arrival_s,runtime_s\n0,1\n3,0.5\n", "time_unit: min", "60 210");
        row("unknown run times", "runtime_s,pes\n-1,-1\n2,1\nNA,0\n", "", "2");
        row("Unix seconds", "arrival_s,length_mi\n1700000010,4000\n1700000000,4000\n", "", "14 4");
        row("Unix ms", "arrival_s,length_mi\n1700000000000,1\n1700000002500,1\n", "",
            "0.001 2.501");
        row("Unix us", "arrival_s,end_s\n1700000000000000,1700000003000000\n", "", "3");
        row("a cut in Unix time", "arrival_s,length_mi\n1700000000,1000\n1700000010,1000\n",
            "cut_from_s: 1700000005", "6");
        row("drawn lengths", "when\n2024-03-01 10:00:00\n2024-03-01 10:00:07\n", "length_mi: 2000",
            "2 9");
        row("a column left out", "length_mi,arrival_s\n1000,9\n", "columns: {arrival_s: none}",
            "1");
    }
    void aTableOfAnyShapeGivesItsCloudlets() {
        QFETCH(QString, table);
        QFETCH(QString, source);
        QFETCH(QString, expected);
        QCOMPARE(finishes(run(table.toStdString(), source.toStdString())), expected.toStdString());
    }

    void whatIsSkippedGuessedOrRefusedIsSaid_data() {
        addCases();
        const auto row = [](const char* table, const char* source, const char* message) {
            QTest::newRow(message) << table << source << message;
        };
        const char* second = "columns: {length_mi: 2}";
        row("a,size\nb,5\n", second, "took line 1, 'a, size', for the header");
        row("a,NA\nb,5\n", second, "row 1, column 2: 'NA' is not a number");
        row("N: 3\n0;1\n1;2\n", second, "the title seems to promise 3 rows, but 2 follow");
        row("2\n700\n800\n", "", "if it only counts the rows below it");
        row("1,2\n3,4\n", "columns: {length_mi: 3}", "give a position from 1 to 2");
        row("1;2\n3;4\n", "", "give their position");
        row("id length_mi\nbig job 5\n", "", "put quotes around a cell that has spaces");
        row("start_s,end_s\n1,2\n5,4\n", "",
            "skipped 1 row with no end, or one before the start, "
            "the first on line 3");
        row("length_mi,repeat\n1,0\n2,1\n", "", "skipped 1 row repeated 0 times");
        row("runtime_s,pes\n1,-1\n", "", "took pes as not given in 1 row");
        row("Duration\n5\n", "", "read 'Duration' as runtime_s");
        row("length_mi,Dependencies\n5,\n", "", "'Dependencies' (did you mean 'parents'?)");
        row("arrival_s,length_mi\n1700000000000,1\n", "", "read 'arrival_s' as Unix times in ms");
        row("arrival_s,length_mi\n5000,1\n5010,1\n", "", "give cut_from_s: 5000");
        row("length_mi,category\n1,High\n1,high\n", "", "such as 'High' and 'high', as one");
        row("length_mi\n1\n", "length_mi: 5", "the file has its own lengths");
        row("id,runtime_s,parents\na,1,b\n", "", "t.csv:2:3: row 2, column 'parents': 'b' names");
        row("id,runtime_s,parents\na,1,b\nb,1,a\n", "", "form a cycle");
        row("id,runtime_s,parents\na,1,\na,1,\n", "", "is there twice in one workflow");
        row("id,runtime_s,parents\na,-1,\nb,1,a\n", "", "dropped 1 link to skipped rows");
        row("id,runtime_s,parents,arrival_s\na,1,,0\nb,1,a,7\n", "", "later arrivals of 1 task");
        row("id,runtime_s,parents,repeat\na,1,,9000\nb,1,a,9000\n", "", "past the limit");
        row("length_mi,repeat\n1,100000000\n1,1\n", "", "past the limit of 100,000,000");
    }
    void whatIsSkippedGuessedOrRefusedIsSaid() {
        QFETCH(QString, table);
        QFETCH(QString, source);
        QFETCH(QString, expected);
        VERIFY_CONTAINS(said(table.toStdString(), source.toStdString()), expected.toStdString());
    }

    void aLateStartThatWasAskedForGetsNoWarning() {
        QCOMPARE(said("arrival_s,length_mi\n5000,1\n5010,1\n", "cut_from_s: 0"), ""s);
    }

    /// On four VMs, each task starts when its last parent ends.
    void parentsMakeWorkflows_data() {
        addCases();
        const char* two =
            "workflow,id,arrival_s,runtime_s,parents\nw,a,0,2,\nv,a,10,1,\nw,b,0,3,a\n"
            "v,b,10,5,a\n";
        QTest::newRow("Grid Workloads Archive")
            << "WorkflowID, JobID , SubmitTime, RunTime , NProcs , ReqNProcs , Dependencies\n"
               "0 , 1 , 0 , 10 , 1 , 1 ,\n0 , 2 , 0 , 20 , 1 , 1 , 1\n0 , 3 , 0 , 5 , 1 , 1 , 1\n"
               "0 , 4 , 0 , 7 , 1 , 1 , 2 3\n"
            << ""
            << "10 30 15 37";
        QTest::newRow("Python lists, child first")
            << "id,length_mi,parents\nc,1000,\"['a', 'b']\"\na,2000,[]\nb,3000,[]\n"
            << ""
            << "4 2 3";
        QTest::newRow("interleaved") << two << ""
                                     << "2 5 11 16";
        QTest::newRow("cut") << two << "cut_from_s: 10"
                             << "1 6";
        QTest::newRow("counted") << two << "count: 1"
                                 << "2 5";
        QTest::newRow("drawn arrivals")
            << two << "columns: {arrival_s: none}, arrival: {kind: periodic, every_s: 100}"
            << "2 5 101 106";
        QTest::newRow("unnamed workflows keep their own arrivals")
            << "id,arrival_s,runtime_s,parents\n1,0,2,-1\n2,50,1,-1\n3,0,4,1.0\n"
            << ""
            << "2 6 51";
        QTest::newRow("repeats") << "id,runtime_s,parents,repeat\nmap,1,,5\nsum,1,map,1\n"
                                 << ""
                                 << "1 1 1 1 2 3";
    }
    void parentsMakeWorkflows() {
        QFETCH(QString, table);
        QFETCH(QString, source);
        QFETCH(QString, expected);
        QCOMPARE(finishes(run(table.toStdString(), source.toStdString(), 4)),
                 expected.toStdString());
    }

    void repeatsHaveIdsOfTheirOwn() {
        const Results results = run("id,length_mi,repeat\na,1,1\nb,1,2\n");
        QCOMPARE(idOf(results.ranges[0], 0), "a"s);
        QCOMPARE(idOf(results.ranges[0], 2), "b#1"s);
    }

    void ratesMayRunAcross() {
        for (const char* text :
             {"1200,0,2400,3600", "[1200, 0, 2400, 3600]\n", "1200 0 2400 3600\n",
              "Hits\n1200;0;2.400,0;3600\n",
              ("HashOwner,HashApp,HashFunction,Trigger,1,2,3,4\no,a,f1,http,1000,0,2000,3000\n"
               "o,a,f2,timer,200,,400,600\n")})
            QCOMPARE(readTrace({text, "f", {"rates"}}).rates.values,
                     (Numbers{1200, 0, 2400, 3600}));
        QCOMPARE(readTrace({"100,200,300", "f", {"rates"}}).rows, 3U);
        QCOMPARE(readTrace({"timestamp,count\n1700000000000,1\n1700000060000,2", "f", {"rates"}})
                     .rates.interval_s,
                 60.0);
    }

    void matricesMayHaveSpacesAndNumberedHeaders() {
        for (const char* text : {"450 900 700\n800 300 600\n", "450.0  900 700\n 800 300 600",
                                 "task,1,2,3\nx,450,900,700\ny,800,300,600\n"})
            QCOMPARE(readTrace({text, "f", {"etc"}}).matrix_s,
                     (Numbers{450, 900, 700, 800, 300, 600}));
    }

    /// Quoted as RFC 4180 says, any text comes back as it was.
    void quotedCellsSurviveAnySeparator() {
        std::mt19937 random(4180);
        constexpr std::string_view letters = "a\", ;\t\n|";
        for (int trial = 0; trial < 400; ++trial) {
            const char separator = ",;\t| "[trial % 5];
            std::vector<std::string> cells(6, "x");
            std::string text;
            for (std::size_t i = 0; i < cells.size(); ++i) {
                for (std::size_t size = random() % 6; size > 0; --size)
                    cells[i] += letters[random() % letters.size()];
                text += '"';
                for (const char letter : cells[i])
                    text.append(letter == '"' ? 2 : 1, letter);
                text += {'"', i % 3 == 2 ? '\n' : separator};
            }
            const Sheet sheet(text, separator, "f");
            QCOMPARE(sheet.rows(), 2U);
            for (std::size_t i = 0; i < cells.size(); ++i)
                QCOMPARE(std::string(sheet.cell(i / 3, i % 3)), cells[i]);
        }
    }

    void inspectShowsHowATableWasUnderstood() {
        const Folder folder;
        const std::string file = folder.write("t.txt", "Jobs\nName;Took\na;1,5\nb;2\n").string();
        const Outcome outcome =
            runProgram("lotka-cli", {"inspect", file, "--columns", "runtime_s=took,id=1"});
        for (const char* line :
             {"runtime_total_s: 3.5\n", "separator: semicolon\n", "decimal: comma\n",
              "header_line: 2\n", "column_runtime_s: 2 'Took'\n"})
            VERIFY_CONTAINS(outcome.out, line);
        VERIFY_CONTAINS(runProgram("lotka-cli", {"inspect", file, "--columns", "runtime=2"}).error,
                        "did you mean 'runtime_s'?");
    }

    void cloudletsCsvHasLengthsAndPes() {
        const Folder folder;
        folder.write("t.csv", "arrival_s,length_mi,pes\n1,500,2\n0,250,1\n");
        const std::string scenario =
            folder.write("s.yaml", "{vms: [{mips: 1, pes: 2}], workload: [{file: t.csv}]}")
                .string();
        runProgram("lotka-cli", {"run", scenario, "--cloudlets", "--out", folder / "out"});
        const Trace replayed = readTrace({folder.read("out/cloudlets.csv"), "f", {"csv"}});
        QCOMPARE(replayed.length_mi, (Numbers{500, 250}));
        QCOMPARE(replayed.pes, (Numbers{2, 1}));
    }
};

LOTKA_TEST(TableTest)
#include "table_test.moc"
