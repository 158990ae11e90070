#include "engine/workload/readers/read_trace.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;
using Numbers = std::vector<double>;

class ReaderTest : public QObject {
    Q_OBJECT

    static Trace read(const char* format, const std::string& text) {
        return readTrace({text, "f", {format}});
    }

    static std::string errorOf(const char* format, const std::string& text) {
        try {
            read(format, text);
        } catch (const InputError& error) {
            return error.what();
        }
        return {};
    }

private slots:
    void tablesAsPeopleSaveThem() {
        for (const char* text :
             {"arrival_s,length_mi\n0.5,1200.25\n2,30\n",
              "arrival_s;length_mi\r\n0,5;1200,25\r\n2;30\r\n",
              "arrival_s\tlength_mi\n0.5\t1200.25\n2\t30",
              "Jobs, week 3\n\n Arrival (s) ,LENGTH MI,n\n0.5,1200.25,\"a,b\"\n,,\n2,30,\n",
              "Export;;\nArrival_S;Length_MI;\n0,5;1.200,25;\n2;30;\n",
              "\"arrival_s\",\"length_mi\"\n\"0,5\",\"1200,25\"\n2,3e1\n",
              "length_mi,arrival_s\r\"1,200.25\",.5\r30,2\r"}) {
            QCOMPARE(read("csv", text).arrival_s, (Numbers{0.5, 2}));
            QCOMPARE(read("csv", text).length_mi, (Numbers{1200.25, 30}));
        }
        QCOMPARE(read("csv", "15000\n\n2.5\n").length_mi, (Numbers{15000, 2.5}));
        QCOMPARE(read("csv", "length_mi\n2,5\n7\n").length_mi, (Numbers{2.5, 7}));
        QCOMPARE(finishes(runTable("[{mips: 1}]", "\xEF\xBB\xBF"
                                                  "arrival_s,length_mi\n9,1\n0,2")),
                 "10 2"s);
        VERIFY_CONTAINS(read("csv", "length_mi,arival_s\n1,2").notes[0].message,
                        "did you mean 'arrival_s'?");
    }

    void doubtfulCellsAreNamed() {
        VERIFY_CONTAINS(errorOf("csv", "id;length_mi\na;5\nb;12.000"),
                        "f:3:2: row 3, column 'length_mi': '12.000' could be a fraction or "
                        "thousands; set decimal: point for 12, or decimal: comma for 12000");
        QCOMPARE(readTrace({"id;length_mi\nb;12.000", "f", {"csv", ','}}).length_mi[0], 12000.0);
        VERIFY_CONTAINS(errorOf("csv", "id,length_mi\r\n\r\n1,ten"),
                        "row 3, column 'length_mi': 'ten' is not a number");
        VERIFY_CONTAINS(errorOf("csv", "id,length_mi\n1,2,5"), "beyond the header's last column");
        VERIFY_CONTAINS(errorOf("csv", "id,length_mi\n1,"), "is empty");
        VERIFY_CONTAINS(errorOf("csv", "length_mi,pes\n1,1.5"), "give a whole number");
        VERIFY_CONTAINS(errorOf("csv", "length_mi\n-1"), "out of range");
        VERIFY_CONTAINS(errorOf("csv", "size,when\n1,2"), "there is no column 'length_mi'");
        VERIFY_CONTAINS(errorOf("csv", "id,length_mi\n\"1,2\n"), "never closes");
        VERIFY_CONTAINS(errorOf("csv", "id,length_mi\n\"big\" job,5\nb,6\n\"c\",7\n"),
                        "f:2:1: a quote here makes one cell of several rows");
        VERIFY_CONTAINS(errorOf("csv", ""), "no rows");
        VERIFY_CONTAINS(errorOf("csv", "id,length_mi\na,1\nb,2\nTotal,3"), "marks a row of totals");
        VERIFY_CONTAINS(errorOf("rates", "period,count\n35988.5,1\n35988.75,2"),
                        "a spreadsheet's day number");
    }

    /// Seconds since 1970 that differ by less than a float can hold.
    void closeArrivalsKeepTheirOrder() {
        QCOMPARE(
            vmsOf(runTable(
                "[{count: 4, mips: 1}]",
                "arrival_s,length_mi\n1700000003,1\n1700000001,1\n1700000002,1\n1700000001,1")),
            "3 0 2 1"s);
    }

    void arrivalsMayBeDates() {
        for (const char* text :
             {"arrival_s,length_mi\n2026-02-14 00:00:30,1.5\n2026-02-13 23:59:00,2",
              "Arrival_S;length_mi\n14.02.2026 00:00:30;1,5\n13.02.2026 23:59;2",
              "arrival_s,length_mi\n2/14/26 12:00:30 AM,1.5\n2/13/26 11:59 PM,2",
              "arrival_s,length_mi\n14 Feb 2026 00:00:30,1.5\n13 Feb 2026 23:59,2"}) {
            QCOMPARE(read("csv", text).arrival_s, (Numbers{90, 0}));
            QCOMPARE(read("csv", text).length_mi, (Numbers{1.5, 2}));
        }
        VERIFY_CONTAINS(
            read("csv", "arrival_s,length_mi\n46066.9986,1\n46067.5,1").notes.at(0).message,
            "day numbers");
        const Trace clock = read("csv", "arrival_s,length_mi\n00:05,1\n01:10,1");
        QCOMPARE(clock.arrival_s, (Numbers{0, 3900}));
        VERIFY_CONTAINS(clock.notes.at(0).message, "hours and minutes");
        VERIFY_CONTAINS(errorOf("csv", "arrival_s,length_mi\n18:00,1\n07:00,1"), "on the next day");
        VERIFY_CONTAINS(errorOf("csv", "arrival_s,length_mi\n2026-02-13 08:00,1\n09:00,1"),
                        "with and without a date");
        VERIFY_CONTAINS(errorOf("csv", "arrival_s,length_mi\n01/02/2026,1\n02/02/2026,1"),
                        "is ambiguous");
    }

    void columnsCanBeMappedCutAndScaled() {
        const Folder folder;
        folder.write("t.csv", "Job,When,Size\na,10,1\nb,20,2\nc,30,3\nd,40,4\n");
        const Results results = folder.run(
            "{vms: [{mips: 1}], workload: [{file: t.csv, columns: {id: job, arrival_s: when, "
            "length_mi: size}, cut_from_s: 20, cut_to_s: 40, time_scale: 2, length_scale: 3}]}");
        QCOMPARE(finishes(results), "6 29"s);
        QCOMPARE(idOf(results.ranges[0], 1), "c"s);
    }

    void swf() {
        const std::string log =
            "; header\n 1 0 -1 10 64 -1 -1 -1 -1 -1 1 1 1 -1 -1 -1 -1 -1\n 5 7 -1 -1 2 -1 -1 -1 -1 "
            "-1 5 1 1 -1 -1 -1 -1 -1\n 9 20 -1 0 -1 -1 -1 4 -1 -1 1 1 1 -1 -1 -1 -1 -1\n";
        QCOMPARE(read("swf", log).pes, (Numbers{64, 4}));
        VERIFY_CONTAINS(read("swf", log).notes[0].message, "skipped 1 job");
        VERIFY_CONTAINS(errorOf("swf", log + "10 30 -1"), "f:5:1: the line has 3 fields");
        const Folder folder;
        QCOMPARE(std::system(("gzip " + folder.write("l.swf", log).string()).c_str()), 0);
        QCOMPARE(finishes(folder.run(
                     "{vms: [{mips: 500, pes: 8}], workload: [{file: l.swf.gz, max_pes: 8}]}")),
                 "20 20"s);
        std::filesystem::resize_file(folder / "l.swf.gz", 40);
        VERIFY_CONTAINS(folder.errorOf("{vms: [{mips: 1}], workload: [{file: l.swf.gz}]}"),
                        "truncated");
    }

    void rateSeries() {
        for (const char* text :
             {"period,count\n1998-07-31 23:59:00,60\n1998-08-01 00:00:00,120\n1998-08-01 "
              "00:02:00,30",
              "Hits\nTime;Requests\n01.08.1998 00:02;30\n31.07.1998 23:59;60\n01.08.1998 00:00;120",
              "7/31/98 11:59 PM,60\n8/1/98 12:00 AM,120\n8/1/98 12:02 AM,30",
              "time_s,count\n100,60\n160,120\n280,30",
              "t,count\n1998-08-01T01:59:00+02:00,60\n1998-08-01T00:00:00Z,120\n1 Aug 1998 "
              "00:02,30"}) {
            QCOMPARE(read("rates", text).rates.start_s, (Numbers{0, 60, 180}));
            QCOMPARE(read("rates", text).rates.values, (Numbers{60, 120, 30}));
        }
        VERIFY_CONTAINS(errorOf("rates", "day,count\n01/02/2024,1\n02/02/2024,1"), "is ambiguous");
        const Folder folder;
        folder.write("r.txt", "0\n600000\n0\n");
        const std::string yaml = "{vms: [{mips: 1e6}], workload: [{length_mi: 1, arrival: {kind: "
                                 "rates, file: r.txt, scale: 0.01}}]}";
        VERIFY_CONTAINS(folder.errorOf(yaml), "no timestamps");
        const Results results = folder.run(yaml, {"workload.0.arrival.interval_s=60"});
        COMPARE_NEAR(results.metrics.arrived, 6000, 0.04);
        QVERIFY(results.cloudlets.front().arrival_s > 60 &&
                results.cloudlets.back().arrival_s < 120);
    }

    void matrices() {
        QCOMPARE(read("etc", "2 2 0\n1\n2\n3\n4\n").matrix_s, (Numbers{1, 2, 3, 4}));
        QCOMPARE(read("etc", "task;a;b\nx;1;2\ny;3;4,5\n").matrix_s, (Numbers{1, 2, 3, 4.5}));
        VERIFY_CONTAINS(errorOf("etc", "2 2 0\n1\n2\n"), "truncated");
    }

    void dax() {
        const Trace trace =
            read("dax", daxOf({2, -1, 5, 1}, {{0, 1, 5e9}, {0, 2, -3}, {1, 3, 0}, {2, 3, 0}}));
        QCOMPARE(trace.workflow->edges, 4U);
        QCOMPARE(trace.workflow->levels, 3);
        QCOMPARE(trace.workflow->critical_path_s, 8.0);
        QCOMPARE(trace.workflow->tasks[1].parents[0].bytes, 5e9);
        QCOMPARE(trace.notes[0].message, "1 negative run time and 1 negative size count as 0"s);
        VERIFY_CONTAINS(
            errorOf("dax", daxOf({1, 1, 1, 1}, {{1, 2, 0}, {2, 3, 0}, {3, 1, 0}, {3, 0, 0}})),
            "'t3' -> 't1' -> 't2' -> 't3' form a cycle");
        VERIFY_CONTAINS(
            errorOf(
                "dax",
                "<adag><job id='a' runtime='1'/><child ref='a'><parent ref='b'/></child></adag>"),
            "the parent 'b' of task 'a' is missing");
        VERIFY_CONTAINS(errorOf("dax", "<adag>\n<job id='a' runt"), "truncated");
        VERIFY_CONTAINS(errorOf("dax", "<adag><job id='a'/></adag>"), "no run times");
    }

    void dax3StatesSizesAndTimesInSeveralPlaces() {
        const Trace trace = read("dax", R"(<adag>
        <file name="f"><metadata key="size">100</metadata></file>
        <file name="g"><metadata key="size">2 MB</metadata></file>
        <executable name="x" version="2.0"><profile namespace="pegasus" key="runtime">700</profile></executable>
        <executable name="x"/>
        <executable name="x"><profile namespace="pegasus" key="runtime">2</profile></executable>
        <job id="a" name="x">
          <uses name="f" link="output"/>
          <uses name="g" link="output"><metadata key="size">20</metadata></uses></job>
        <job id="b" name="x">
          <profile namespace="pegasus" key="runtime">10</profile>
          <profile namespace="env" key="runtime">99</profile>
          <uses name="f" link="input"/><uses name="g" link="input" size="20"/></job>
        <child ref="b"><parent ref="a"/></child></adag>)");
        QCOMPARE(trace.workflow->critical_path_s, 12.0);
        QCOMPARE(trace.workflow->tasks[1].parents[0].bytes, 120.0);
        QVERIFY(trace.notes.empty());
    }

    void earlyWfFormatRefersByNameOrById() {
        const auto twoTasks = [](const char* second, const char* parent) {
            return fmt::format(
                R"({{"schemaVersion": "1.4", "workflow": {{"tasks": [{{"name": "a", "id": "1", "runtime": 2}},)"
                R"({{"name": "{}", "id": "2", "runtime": 3, "parents": ["{}"]}}]}}}})",
                second, parent);
        };
        for (const std::string& text : {twoTasks("b", "a"), twoTasks("b", "1"), twoTasks("a", "1")})
            QCOMPARE(read("wfformat", text).workflow->critical_path_s, 5.0);
        QCOMPARE(
            read(
                "wfformat",
                R"({"workflow": {"tasks": [{"name": "a", "id": "1", "runtime": 2, "children": ["2"]},)"
                R"({"name": "b", "id": "2", "runtime": 3}]}})")
                .workflow->edges,
            1U);
        VERIFY_CONTAINS(errorOf("wfformat", twoTasks("a", "a")), "several tasks share a name");
    }

    void wfformat() {
        const auto inlined = [](const char* list, const char* runtime, const char* size) {
            return fmt::format(
                R"({{"workflow": {{"{0}": [{{"name": "a", "{1}": 2, "files": [{{"link": "output", "name": "f", "{2}": 7}}]}},)"
                R"({{"name": "b", "{1}": 3, "parents": ["a"], "files": [{{"link": "input", "name": "f", "{2}": 7}}]}}]}}}})",
                list, runtime, size);
        };
        const std::string specification =
            R"({"workflow": {"specification": {"files": [{"id": "f", "sizeInBytes": 7}], "tasks": [)"
            R"({"name": "x", "id": "a", "children": ["b"], "outputFiles": ["f"]}, {"name": "x", "id": "b", "parents": ["a"], "inputFiles": ["f"]}]})";
        for (
            const std::string& text :
            {inlined("jobs", "runtime", "size"), inlined("tasks", "runtime", "size"),
             inlined("tasks", "runtimeInSeconds", "sizeInBytes"),
             specification +
                 R"(, "execution": {"tasks": [{"id": "b", "runtimeInSeconds": 3}, {"id": "a", "runtimeInSeconds": 2}]}}})"}) {
            const Trace trace = read("wfformat", text);
            QCOMPARE(trace.workflow->edges, 1U);
            QCOMPARE(trace.workflow->critical_path_s, 5.0);
            QCOMPARE(trace.workflow->tasks[1].parents[0].bytes, 7.0);
        }
        VERIFY_CONTAINS(errorOf("wfformat", specification + "}}"), "no run times");
        VERIFY_CONTAINS(errorOf("wfformat", specification), "truncated");
    }
};

LOTKA_TEST(ReaderTest)
#include "reader_test.moc"
