#include "engine/workload/readers/trace_file.hpp"
#include "tests/support/packing.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// The formats that are not plain tables. Every expected value is worked by hand from the file.
class FormatTest : public QObject {
    Q_OBJECT

    using Numbers = std::vector<double>;

    static Trace read(const char* name, const std::string& text) {
        return readOpened({name, text}, {});
    }

    static std::string errorOf(const std::string& name, const std::string& text) {
        const Folder folder;
        folder.write(name, text);
        return folder.errorOf("{vms: [{mips: 1}], workload: [{file: " + name + "}]}");
    }

    /// Its cells may use the styles 1, a date and time, 2, a duration, and 3, a day, and the shared
    /// string 0.
    static std::filesystem::path workbook(const Folder& folder, const std::string& rows) {
        return pack(
            folder, "b.xlsx",
            {{"xl/workbook.xml",
              R"(<workbook><sheets><sheet name="Old" state="hidden" r:id="a"/><sheet name="Jobs" r:id="b"/></sheets></workbook>)"},
             {"xl/_rels/workbook.xml.rels",
              R"(<Relationships><Relationship Id="a" Target="worksheets/sheet1.xml"/><Relationship Id="b" Target="worksheets/sheet2.xml"/></Relationships>)"},
             {"xl/styles.xml",
              R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[h]:mm"/><numFmt numFmtId="165" formatCode="0.0 &quot;days&quot;"/></numFmts>)"
              R"(<cellXfs><xf numFmtId="165"/><xf numFmtId="22"/><xf numFmtId="164"/><xf numFmtId="14"/></cellXfs></styleSheet>)"},
             {"xl/sharedStrings.xml", "<sst><si><r><t>arri</t></r><r><t>val_s</t></r></si></sst>"},
             {"xl/worksheets/sheet1.xml", "<worksheet><sheetData/></worksheet>"},
             {"xl/worksheets/sheet2.xml",
              "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"}});
    }

private slots:
    void anAccessLogGivesACloudletALine() {
        const std::string log =
            "a.example - - [03/Mar/2021:23:59:58 -0400] \"GET /index.html HTTP/1.0\" 200 6245\n"
            "b.example - - [04/Mar/2021:00:00:03 -0400] \"GET /a b.gif HTTP/1.0\" 304 -\n"
            "[::1] - - [04/Mar/2021:05:00:08 +0100] \"POST / HTTP/1.1\" 200 12 \"-\" \"A (x; y)\"\n"
            "c.exam";
        QCOMPARE(read("access_log_Jul95", log).arrival_s, (Numbers{0, 5, 10}));
        QCOMPARE(read("access.log", log).notes.at(0).message,
                 "skipped 1 line with no time, the first on line 4"s);
        VERIFY_CONTAINS(errorOf("access.log", log), "the file has no lengths");
        const Folder folder;
        folder.write("access.log", log);
        QCOMPARE(finishes(folder.run("{vms: [{mips: 1000}], workload: [{file: access.log, "
                                     "length_mi: 1000, cut_from_s: 5, spread: false}]}")),
                 "1 6"s);
    }

    /// Task 3 waits 1 s for 10 MB at 80 Mbit/s on the other VM.
    void aDotGraphHasOperationsAndBytes() {
        const Folder folder;
        folder.write("g.dot", "// DAGGEN\ndigraph G {\n size=\"7,7\"\n"
                              "1 [size=\"2000000000\", alpha=\"0.10\"]\n"
                              "1 -> 2 [size =\"10000000\"]\n1 -> 10 [size =\"10000000\"]\n"
                              "2 [size=\"5000000000\"]\n10 [size=\"3000000000\"]\n}\n");
        QCOMPARE(
            finishes(folder.run("{vms: [{count: 2, mips: 1000, sharing: space, bandwidth_mbps: "
                                "80}], workload: [{file: g.dot}], policies: {scheduler: heft}}")),
            "2 7 6"s);
        const Trace chain = read("g", "digraph { node [Weight=2]; a -> b -> c; a -> b }");
        QCOMPARE(chain.workflow->critical_path_s, 6.0);
        VERIFY_CONTAINS(chain.notes.at(0).message, "skipped 1 edge");
    }

    void pegasus5StatesTimesInJobsOrTransformations() {
        const Trace trace = read("w.yml", R"(pegasus: "5.0"
transformationCatalog: {transformations: [{name: count, profiles: {pegasus: {runtime: "6"}}}]}
jobs:
  - {type: job, name: split, id: A, uses: [{lfn: f, type: output, metadata: {size: 1000}}], profiles: {pegasus: {runtime: 4}}}
  - {type: job, name: count, id: B, uses: [{lfn: f, type: input}]}
jobDependencies: [{id: A, children: [B]}])");
        QCOMPARE(trace.workflow->critical_path_s, 10.0);
        QCOMPARE(trace.workflow->tasks[1].parents[0].bytes, 1000.0);
    }

    /// Job 1 has only parts, of 10 and 5 s. Job 2 is also listed whole.
    void thePartsOfAPreemptedJobCountOnce() {
        std::string log = "; Preemption: Yes\n";
        for (const auto& [job, submitted, seconds, status] : std::vector<std::array<int, 4>>{
                 {1, 0, 10, 2}, {2, 3, 9, 1}, {2, 3, 4, 2}, {1, -1, 5, 3}, {2, -1, 5, 3}})
            log += fmt::format("{} {} 0 {} 1 -1 -1 1 -1 -1 {} 1 1 -1 -1 -1 -1 -1\n", job, submitted,
                               seconds, status);
        QCOMPARE(read("l.swf", log).runtime_s, (Numbers{15, 9}));
        QCOMPARE(read("l.swf", log).arrival_s, (Numbers{0, 3}));
    }

    /// Two tasks of 10 s and four cores each.
    void aTaskGetsItsCoresButNoMoreThanTheWidestVm() {
        const Folder folder;
        folder.write(
            "w.json",
            R"({"workflow": {"specification": {"tasks": [{"id": "a"}, {"id": "b"}]}, "execution":)"
            R"({"tasks": [{"id": "a", "runtimeInSeconds": 10, "coreCount": 4},)"
            R"({"id": "b", "runtimeInSeconds": 10, "coreCount": 4}]}}})");
        const std::string yaml =
            "{vms: [{mips: 1000, pes: 4, sharing: space}], workload: [{file: w.json}]}";
        QCOMPARE(finishes(folder.run(yaml)), "10 20"s);
        QCOMPARE(finishes(folder.run(yaml, {"workload.0.max_pes=2"})), "10 10"s);
        QCOMPARE(finishes(folder.run(yaml, {"vms.0.pes=3"})), "10 20"s);
        VERIFY_CONTAINS(folder.load(yaml, {"vms.0.pes=3"}).warnings.at(0).message,
                        "2 tasks used more cores than the 3 PEs of the largest VM");
    }

    void aJobWaitsForTheOneWriterOfAFileThatItReads() {
        const auto criticalPathOf = [](const std::string& more) {
            return read(
                       "w.xml",
                       R"(<adag><job id="a" runtime="100"><uses file="f" link="output" size="1"/></job>)"
                       R"(<job id="b" runtime="10"><uses file="f" link="input" size="1"/></job>)" +
                           more + "</adag>")
                .workflow->critical_path_s;
        };
        QCOMPARE(criticalPathOf(""), 110.0);
        QCOMPARE(criticalPathOf(R"(<job id="c" runtime="1"><uses file="f" link="output"/></job>)"),
                 100.0);
        // The file is written again after it was read, which makes no cycle.
        QCOMPARE(criticalPathOf(R"(<child ref="a"><parent ref="b"/></child>)"), 110.0);
        QCOMPARE(read("w.yml",
                      "jobs: [{id: a, profiles: {pegasus: {runtime: 3}}, uses: [{lfn: f, type: "
                      "output}]}, {id: b, profiles: {pegasus: {runtime: 4}}, uses: [{lfn: f, "
                      "type: input}]}]")
                     .workflow->critical_path_s,
                 7.0);
    }

    void dotHasExponentsSubgraphsAndComments() {
        QCOMPARE(read("g.dot", "digraph G { a [size=5e9]; b [size=3E+9]; a->b [size=1e6] }")
                     .workflow->critical_path_s,
                 8.0);
        const Trace fan =
            read("g.dot",
                 "/* a fan */ strict digraph \"my graph\" {\n"
                 "graph [rankdir=LR]; node [runtime=5, label=<<b>x</b>>]\n"
                 "subgraph cluster_0 { node [runtime=1]; d; \"e \\\"1\" }  # these two are short\n"
                 "a:out -> {b c} -> d; c -> \"e \\\"1\" [size=\"1\" + \"0\"]; f }");
        QCOMPARE(fan.workflow->edges, 5U);
        QCOMPARE(fan.workflow->critical_path_s, 11.0);
        QCOMPARE(fan.workflow->runtime_total_s, 22.0);
        QCOMPARE(fan.workflow->tasks.back().input_bytes, 10.0);
        VERIFY_CONTAINS(errorOf("g.dot", "digraph {\n a -> ; }"),
                        "g.dot:2:7: the DOT is truncated or malformed");
    }

    /// A cell that counts [ss] holds days, as any other does.
    void aWorkbookMayHaveItsDataOnALaterSheet() {
        const Folder folder;
        const auto text = [](const char* words) {
            return fmt::format(R"(<row><c t="str"><v>{}</v></c></row>)", words);
        };
        const auto sheet = [](const std::string& rows) {
            return "<worksheet><sheetData>" + rows + "</sheetData></worksheet>";
        };
        pack(
            folder, "b.xlsx",
            {{"xl/workbook.xml",
              R"(<workbook><sheets><sheet name="Read me" r:id="a"/><sheet name="May" r:id="b"/>)"
              R"(<sheet name="June" r:id="c"/></sheets></workbook>)"},
             {"xl/_rels/workbook.xml.rels",
              R"(<Relationships><Relationship Id="a" Target="a.xml"/>)"
              R"(<Relationship Id="b" Target="b.xml"/><Relationship Id="c" Target="c.xml"/></Relationships>)"},
             {"xl/styles.xml",
              R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[Red][ss]"/></numFmts>)"
              R"(<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>)"},
             {"xl/a.xml", sheet(text("Jobs") + text("Version") + "<row><c><v>2</v></c></row>")},
             {"xl/b.xml", sheet(text("Duration") + R"(<row><c s="1"><v>0.0625</v></c></row>)")},
             {"xl/c.xml", sheet(text("Duration") + "<row><c><v>7</v></c></row>")}});
        const std::string yaml = "{vms: [{mips: 1000}], workload: [{file: b.xlsx}]}";
        QCOMPARE(finishes(folder.run(yaml)), "5400"s);
        QCOMPARE(finishes(folder.run(yaml, {"workload.0.time_unit=ms"})), "5400"s);
        QCOMPARE(finishes(folder.run(yaml, {"workload.0.sheet=june"})), "7"s);
        QCOMPARE(finishes(folder.run(yaml, {"workload.0.sheet=3"})), "7"s);
        VERIFY_CONTAINS(folder.errorOf(yaml, {"workload.0.sheet=Jun"}), "did you mean 'June'?");
    }

    void aWorkbooksDatesAreJoinedWithItsTimes() {
        const Folder folder;
        const std::string rows =
            R"(<row><c t="str"><v>Date</v></c><c t="str"><v>Time</v></c><c t="str"><v>Duration</v></c></row>)"
            R"(<row><c s="3"><v>45352</v></c><c s="2"><v>0.75</v></c><c><v>1</v></c></row>)"
            R"(<row><c s="3"><v>45353</v></c><c s="2"><v>0.25</v></c><c><v>1</v></c></row>)";
        QCOMPARE(readOpened(openTraceFile(workbook(folder, rows)), {}).arrival_s,
                 (Numbers{0, 43'200}));
    }

    /// Day 45,352 is 1 March 2024, and 0.0625 days are 5,400 s.
    void theFirstVisibleSheetOfAWorkbookIsATable() {
        const std::string header =
            R"(<row r="2"><c r="B2" t="s"><v>0</v></c><c t="inlineStr"><is><t>runtime_s</t></is></c>)"
            R"(<c r="E2" t="str"><v>id</v></c></row>)";
        const Folder folder;
        const OpenedFile sheet = openTraceFile(workbook(
            folder,
            header +
                R"(<row r="3"><c r="B3" s="1"><v>45352.5</v></c><c s="2"><v>0.0625</v></c><c r="E3" t="str"><v>a;"b"</v></c></row>)"
                R"(<row r="5"><c r="B5" s="1"><v>45352.75</v></c><c><f>1/8</f><v>0.125</v></c></row>)"));
        const Trace trace = readOpened(sheet, {});
        QCOMPARE(trace.origin_s, 1'709'294'400.0);
        QCOMPARE(trace.arrival_s, (Numbers{0, 21'600}));
        QCOMPARE(trace.runtime_s, (Numbers{5400, 0.125}));
        QCOMPARE(trace.id[0], "a;\"b\""s);
        QCOMPARE(trace.notes.at(0).message, "read only the sheet 'Jobs'"s);
        workbook(folder,
                 header + R"(<row r="9"><c r="B9"><v>1</v></c><c t="e"><v>#REF!</v></c></row>)");
        VERIFY_CONTAINS(folder.errorOf("{vms: [{mips: 1}], workload: [{file: b.xlsx}]}"),
                        "row 9, column 'runtime_s': '#REF!' is not a number");
    }

    void aMemberOfAnArchiveIsReadAsTheFileWouldBe() {
        const Folder folder;
        const auto scenario = [](const char* source) {
            return fmt::format("{{vms: [{{mips: 1000}}], workload: [{{{}}}]}}", source);
        };
        pack(folder, "one.tar.gz", {{"w/flow.xml", daxOf({2, 3}, {{0, 1, 0}})}});
        QCOMPARE(finishes(folder.run(scenario("file: one.tar.gz"))), "2 5"s);
        VERIFY_CONTAINS(
            folder.load(scenario("file: one.tar.gz, max_pes: 2")).warnings.at(0).message,
            "so it has no effect");
        pack(folder, "two.zip", {{"d/a.csv", "1000\n"}, {"d/b.csv", "4000\n"}});
        QCOMPARE(finishes(folder.run(scenario("file: two.zip, member: b.csv"))), "4"s);
        VERIFY_CONTAINS(folder.errorOf(scenario("file: two.zip")),
                        "holds 2 files; give one as the member: d/a.csv, d/b.csv");
        VERIFY_CONTAINS(folder.errorOf(scenario("file: two.zip, member: d/b.cs")),
                        "did you mean 'd/b.csv'?");
    }

    void aFileThatCannotBeReadIsNamedWithWhatToDo_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* name, const QByteArray& bytes, const char* message) {
            QTest::newRow(message) << name << bytes << message;
        };
        row("t.parquet", "PAR1\x15\xFF", "does not read Parquet; convert it to CSV");
        row("t.xls", "\xD0\xCF\x11\xE0", "(.xls); save it as .xlsx");
        row("t.xlsx", "id,length_mi", "cannot be unpacked");
        row("t.json", R"({"nb_res": 4, "jobs": [], "profiles": {}})", "Batsim");
        row("t.json", "{\"workflow\": {\"tasks\": " + QByteArray(99'999, '['),
            "t.json:1:1: the nesting is past");
        row("t.stg", "1\n0 0 0\n1 5 1 0\n2 0 1 1\n", "(STG); write it as a table");
        row("t.dag", "JOB A a.sub\n", "DAGMan");
        row("t.csv", "id,length_mi\ncaf\xE9,1\n", "t.csv:2:4: this is not UTF-8 text");
        row("t.dot", "graph { a -- b }", "write digraph");
        row("t.dot", "digraph { a -> b }", "no node has a length");
        row("t.dot", "digraph { a -> ", "the DOT is truncated or malformed");
        row("t.dot", "digraph " + QByteArray(99'999, '{'), "the nesting is past the limit");
        row("t.yml", "vms: []", "not a Pegasus workflow");
        row("t.yml", "jobs: [{id: a, type: pegasusWorkflow}]", "t.yml:1:8: sub-workflows");
        row("t.yml", "jobs: [", "the YAML is truncated or malformed");
    }
    void aFileThatCannotBeReadIsNamedWithWhatToDo() {
        QFETCH(QString, name);
        QFETCH(QByteArray, bytes);
        QFETCH(QString, message);
        VERIFY_CONTAINS(errorOf(name.toStdString(), bytes.toStdString()), message.toStdString());
    }
};

LOTKA_TEST(FormatTest)
#include "format_test.moc"
