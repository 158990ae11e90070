#include "tests/support/reading.hpp"

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// Invented rows in the shapes that real programs write. Every expected value is worked by hand.
class JobLogTest : public QObject {
    Q_OBJECT

    static void row(const char* name, const std::string& text, const char* settings,
                    const char* expected) {
        addReadingCase(name, "csv", text, settings, expected);
    }

private slots:
    void unitsAreNeverAssumedAgainstTheEvidence_data() {
        addReadingColumns();
        const std::string unix_ms = "Timestamp,Duration\n1714550400000,250\n1714550402000,500\n";
        row("a bare duration beside ms", unix_ms, "",
            "!set units: {Duration: ms} for milliseconds");
        row("its unit", unix_ms, "units: {duration: ms}", "0/0.25 2/0.5");
        row("by Lotka's name", unix_ms, "units: {runtime_s: s}", "0/250 2/500");
        row("all times", unix_ms, "time_unit: ms", "0/0.25 2/0.5");
        row("a bare time beside ms", "arrival,duration_ms\n0,5\n40,5\n", "",
            "!'arrival' has no unit");
        row("headers", "Arrival time (min),durationMs\n1,500\n", "", "60/0.5");
        row("cells", "arrival_s,Duration\n0,250 ms\n1,1.5 s\n2,2min\n", "", "0/0.25 1/1.5 2/120");
        row("a minimum", "took_min,took_max\n3,9\n", "columns: {runtime_s: took_min}", "/3");
        row("clock durations", "Duration\n00:30:00\n1-02:00:00\n1 days 00:00:01.5\n02:03.5\n", "",
            "/1800 /93600 /86401.5 /123.5");
        row("two parts", "Duration\n05:30\n", "", "!could begin with minutes or with hours");
        row("minutes first", "Duration (min)\n05:30\n", "", "/330");
        row("millicores", "Duration,cpu\n1,500\n1,2000\n",
            "columns: {pes: cpu}, units: {cpu: 0.001}", "/1x1 /1x2");
        row("a column of units", "Duration,unit\n250,ms\n", "", "/0.25");
        row("a row of units", "submit,duration\ns,ms\n1,250\n", "", "1/0.25");
        row("a request's bare duration", "method,duration\nGET,20\nGET,40\n", "",
            "!requests seldom take so many seconds");
        row("a scale that converts", "arrival_ms,duration_ms\n1000,250\n",
            "time_scale: 0.001, length_scale: 0.001", "1000/250");
        row("seconds that look like dates", "arrival_s,length_mi\n20000101,1\n", "",
            "2.00001e+07/1");
        row("minutes beside another maximum", "Duration (min),Max RSS\n30,5\n", "", "/1800");
        row("a unit that is a department", "Duration,unit\n30,HR\n50,IT\n", "", "/30 /50");
        row("a method that is no request's", "method,duration\nDFT,20\n", "", "/20");
        row("no such unit", "Duration\n1\n", "units: {Duration: kg}",
            "!'kg' is no unit for 'Duration'");
        row("no such column", "Duration\n1\n", "units: {Duraton: ms}", "!did you mean 'Duration'?");
        row("day numbers", "Submit,Duration\n45413.5,1\n45413.75,1\n", "units: {Duration: s}",
            "!a spreadsheet's day number");
        row("days", "Submit,length_mi\n45413.5,1\n45413.75,1\n", "units: {Submit: d}",
            "0/1 21600/1");
        row("Unix seconds headed ms", "arrival_ms,length_mi\n1714550400,1\n", "",
            "!could be a Unix time in s");
    }
    void unitsAreNeverAssumedAgainstTheEvidence() { checkReadingCase(); }

    void columnsRowsAndLayout_data() {
        addReadingColumns();
        row("an end and a duration", "end,took\n2,2\n303,3\n",
            "columns: {end_s: end, runtime_s: took}", "0/2 300/3");
        row("begun before time 0", "end_timestamp,duration\n1,3\n9,1\n", "", "0/3 10/1");
        row("a named length hides nothing",
            "TIMESTAMP,Tokens,Cores\n2024-05-01 08:00:00.1,7,2\n2024-05-01 08:01:00.1,9,1\n",
            "columns: {length_mi: Tokens}", "0/7x2 60/9x1");
        row("two lengths", "a,b\n1,2\n", "columns: {length_mi: a, runtime_s: b}", "!names both");
        row("a time of requests", "host\ttime\tbytes\na\t900000000\t1\nb\t900000050\t2\n",
            "length_mi: 1", "0 50");
        row("no arrivals", "host,when,bytes\na,5,1\nb,3,2\n", "length_mi: 1",
            "!no column is known to hold the arrivals");
        row("a negative arrival", "created,ended\n100,160\n-45,30\n", "", "100/60");
        row("no arrival",
            "creation_time,scheduled_time,deletion_time\n,,\n,,500\n10,12,72\n20,20,\n", "",
            "10/60");
        row("0 for no Unix time", "submit,length_mi\n1714550400,1\n0,2\n1714550409,3\n", "",
            "0/1 9/3");
        const std::string events = "length_mi,event,State,day\n1,0,done,2024-05-01\n2,1,DONE,2024-"
                                   "05-02\n3,4.0,,2024-05-03\n";
        row("one value", events, "where: {event: 4}", "/3");
        row("a list and a bound", events, "where: {state: [Done, Failed], event: {min: 1}}", "/2");
        row("not", events, "where: {State: {not: ''}, day: {max: 2024-05-01}}", "/1");
        row("a value that no row has", events, "where: {State: don}", "!did you mean 'done'?");
        row("no row left", events, "where: {event: {min: 9}}", "!no row is left of 3");
        row("a bad rule", events, "where: {event: {above: 9}}", "!'above' is no rule");
        const std::string dates = "arrival,length_mi\n01/02/2024,1\n02/02/2024,1\n";
        row("either order", dates, "", "!set date_order: dmy");
        row("the day first", dates, "date_order: dmy", "0/1 86400/1");
        row("ends settle the order", "start,end\n01/02/2024 00:00,13/02/2024 00:00\n", "",
            "0/1.0368e+06");
        row("dates in words",
            "arrival,length_mi\n\"Wed, 1 May 2024 08:00:00 GMT\",1\nWed May  1 10:00:07 CEST "
            "2024,1\n"
            "\"May 1, 2024 8:01 AM\",1\n20240501T080200Z,1\n",
            "", "0/1 7/1 60/1 120/1");
        row("dates as digits", "arrival,length_mi\n20240131,1\n20240201,1\n", "", "0/1 86400/1");
        row("a date and a time",
            "Date,Time,length_mi\n2024-05-01,23:59:00,1\n2024-05-02,00:01:00,1\n", "", "0/1 120/1");
        row("one date for two times",
            "Date,Start Time,End "
            "Time\n2024-05-01,08:00:00,09:00:00\n2024-05-02,08:00:00,08:00:30\n",
            "", "0/3600 86400/30");
        row("a named run time hides nothing",
            "logged,took\n2024-05-01 08:00:00,1\n2024-05-01 08:00:05,2\n",
            "columns: {runtime_s: took}", "0/1 5/2");
        row("R's row numbers", "\"length_mi\" \"pes\"\n\"1\" 5 2\n\"2\" 7 1\n", "", "/5x2 /7x1");
        row("a path into JSON",
            R"([{"length_mi": 1, "a": {"b": 2}}, {"length_mi": 3, "a": {"b": 4}}])",
            "where: {a: {b: 4}}", "/3");
        row("a limit is no time of day",
            "submit,time_limit,gpu_hr,runtime_s\n2024-05-01,12:00:00,3,1\n2024-05-02,01:00:00,4,"
            "1\n",
            "", "0/1 86400/1");
        row("each time has its own date",
            "start_time,start_date,end_time,end_date\n08:00:00,2024-05-01,09:00:00,2024-05-03\n",
            "", "0/176400");
        row("ids with dots", "JobID,Submit,Runtime,NCPUS\n1,0,5,1\n1.1,0,6,1\n", "", "0/5x1 0/6x1");
        row("totals above a mean", "id,length_mi\na,1\nb,3\nTotal,4\nAverage,2\n", "",
            "!marks a row of totals");
        row("a stated separator", "1,5\n2,5\n", "separator: comma, columns: {length_mi: 2}",
            "/5 /5");
        row("a stated header", "7,8\n1,2\n3,4\n", "header_row: 2, columns: {length_mi: 2}", "/4");
        row("no header", "a,x\nb,5\n", "header_row: 0, columns: {length_mi: 2}",
            "!'x' is not a number");
        row("joined files", "id,length_mi\na,1\nid,length_mi\nb,2\n", "", "/1 /2");
        row("Markdown", "| id | Duration |\n|---|---:|\n| a | 3 |\n", "", "/3");
        row("Excel's hint", "sep=;\nid;length_mi\na;1,5\n", "", "/1.5");
        row("rows in quotes", "\"id,\"\"length_mi\"\"\"\n\"a,\"\"3\"\"\"\n", "", "/3");
    }
    void columnsRowsAndLayout() { checkReadingCase(); }

    void whatProgramsWrite_data() {
        addReadingColumns();
        const std::string slurm =
            "JobID|JobName|NCPUS|Submit|Start|End|State\n"
            "501_1|a|4|2024-05-01T08:00:00|2024-05-01T08:00:00|2024-05-01T08:10:00|COMPLETED\n"
            "501_1.batch|batch|4|2024-05-01T08:00:00|2024-05-01T08:00:00|2024-05-01T08:10:00|"
            "COMPLETED\n"
            "501_1.0|solver|4|2024-05-01T08:00:01|2024-05-01T08:00:01|2024-05-01T08:09:58|"
            "COMPLETED\n"
            "502|b|2|2024-05-01T08:00:30|2024-05-01T08:05:00|2024-05-01T08:06:00|CANCELLED by "
            "1001\n"
            "503_[1-9%2]|c|1|2024-05-01T08:00:40|Unknown|Unknown|PENDING\n";
        row("sacct", slurm, "", "0/600x4 30/60x2");
        row("sacct by state", slurm, "where: {State: [CANCELLED, TIMEOUT]}", "0/60x2");
        row("sacct -p",
            "JobID|Elapsed|AllocTRES|\n601|1-02:00:00|billing=8,cpu=8,mem=16G|\n602|05:30|cpu=1|\n",
            "", "/93600x8 /330x1");
        row("sacct in columns",
            "       JobID    JobName     MaxRSS ElapsedRaw \n------------ ---------- ---------- "
            "---------- \n"
            "1234567_1000     my job                   600 \n1234567_100+      batch     20480K    "
            "    600 \n"
            "702               merge                   300 \n",
            "", "/600 /300");
        row("JMeter",
            "timeStamp,elapsed,label,responseMessage\n1714550400000,750,All,\"Number of samples in "
            "transaction : 2, x\"\n"
            "1714550400000,250,home,OK\n1714550401000,500,cart,OK\n",
            "", "0/0.25 1/0.5");
        const std::string w3c =
            "#Version: 1.0\n#Fields: date time sc-status sc-substatus time-taken\n"
            "2024-05-01 08:00:02 200 0 2000\n#Fields: time-taken date time sc-status\n500 "
            "2024-05-01 08:00:10 404\n";
        row("IIS", w3c, "length_mi: 1", "0 8");
        row("IIS stamps the end", w3c, "", "0/2 9.5/0.5");
        row("CloudFront",
            "#Fields: date time x-edge-location time-taken\n2024-05-01\t08:00:02\tLAX1\t0.25\n", "",
            "0/0.25");
        row("a W3C log of unknown units", "#Fields: date time time-taken\n2024-05-01 08:00:02 15\n",
            "", "0");
        const std::string haproxy =
            "May  1 08:00:00 lb haproxy[9]: 192.0.2.1:5000 [01/May/2024:08:00:00.120] front~ "
            "back/s1 0/0/1/20/21 200 300 - - ---- 1/1/0/0/0 0/0 {a b} \"GET /a HTTP/1.1\"\n"
            "May  1 08:00:01 lb haproxy[9]: Server back/s2 is DOWN\n"
            "May  1 08:00:10 lb haproxy[9]: 192.0.2.2:5001 [01/May/2024:08:00:10.620] front "
            "back/s1 0/0/1/50/+51 200 300 - - ---- 1/1/0/0/0 0/0 \"POST /b HTTP/1.1\"\n";
        row("HAProxy", haproxy, "", "0/0.02 10.5/0.05");
        row("HAProxy by method", haproxy, "where: {method: POST}, columns: {runtime_s: total_ms}",
            "0/0.051");
        row("HAProxy's TCP log",
            "haproxy[9]: 192.0.2.1:5 [01/May/2024:08:00:00.120] f b/s 0/0/5007 212 -- 0/0/0/0/3 "
            "0/0\n",
            "", "0/5.007");
        row("nginx with its request time",
            "h - - [01/May/2024:08:00:00 +0000] \"GET / HTTP/1.1\" 200 5 \"-\" \"a \\\"b\\\" c\" "
            "0.25\n"
            "h - - [01/May/2024:08:00:03 +0000] \"GET / HTTP/1.1\" 404 5 \"-\" \"a\" 0.5\n",
            "columns: {runtime_s: 9}, where: {status: {max: 399}}", "0/0.25");
        std::string grid = "# Grid Workload Format\n#\n";
        for (const char* job :
             {"1\t1136070024\t4\t100\t2", "2\t1136070124\t4\t-1\t1", "3\t1136070224\t4\t50\t1"})
            grid += job + fmt::format("{}\n", fmt::join(std::vector(24, "\t-1"s), ""));
        row("the Grid Workloads Archive", grid, "", "0/100x2 200/50x1");
        row("JSON Lines",
            "{\"timestamp\": 0, \"x\": {\"took\": 1.5}}\n\n{\"x\": {\"took\": 2}, \"timestamp\": "
            "40, \"new\": null}\n",
            "columns: {runtime_s: x.took}", "0/1.5 40/2");
        row("Mooncake",
            R"({"timestamp": 0, "input_length": 5, "output_length": 2, "hash_ids": [0, 1]})"
            "\n"
            R"({"timestamp": 3052, "input_length": 8, "output_length": 3, "hash_ids": []})",
            "length_mi: 1", "0 3.052");
        row("records in a wrapper",
            R"({"n": 2, "rows": [{"duration": 1, "tags": [{"a": 1}, {"a": 2}]}, {"duration": 2}]})",
            "", "/1 /2");
        row("rows as arrays", R"([["id", "length_mi"], ["a", 1], ["b", 2]])", "", "/1 /2");
        row("columns as arrays", R"({"arrival_s": [0, 5], "length_mi": [1, 2]})", "", "0/1 5/2");
        row("bad JSON", "{\"length_mi\": 1}\n{\"length_mi\": }\n", "",
            "!f:2:1: the JSON is truncated or malformed");
        row("deep JSON", std::string(100'000, '['), "",
            "!the nesting is past the limit of 32 levels");
    }
    void whatProgramsWrite() { checkReadingCase(); }

    void partsOfOneFileKeepItsClock() {
        const Folder folder;
        folder.write("t.csv",
                     "arrival_s,length_mi,user\n2024-05-01 01:00,1,a\n2024-05-01 03:00,1,b\n");
        QCOMPARE(starts(folder.run("{vms: [{mips: 1}], workload: [{file: t.csv, where: {user: a}}, "
                                   "{file: t.csv, where: {user: b}}]}")),
                 "0 7200"s);
    }

    void aListInJsonNamesParents() {
        const Trace trace = readWith("csv",
                                     R"([{"id": "a", "runtime_s": 1}, {"id": "b", "runtime_s": 2},)"
                                     R"({"id": "c", "runtime_s": 4, "parents": ["a", "b"]}])",
                                     {});
        QCOMPARE(trace.workflows.at(0).graph->critical_path_s, 6.0);
    }

    /// Fifty requests of 5 ms in each second. All at once they take 0.25 s; spread, they load the
    /// VM by a quarter, and take 5 / (1 - 0.25) ms.
    void requestsAreSpreadOverTheSecondOfTheirStamp() {
        std::string log, stamped = "time\n", numbered = "arrival_s\n";
        for (int request = 0; request < 3000; ++request) {
            log += fmt::format("h - - [01/Jan/2024:00:00:{:02} +0000] \"GET / HTTP/1.1\" 200 5\n",
                               request / 50);
            stamped += fmt::format("2024-01-01 00:00:{:02}\n", request / 50);
            numbered += fmt::format("{}\n", request / 50);
        }
        const Folder folder;
        const auto run = [&](const std::string& text, const std::vector<std::string>& edits = {}) {
            folder.write("f", text);
            return folder.run("{vms: [{mips: 1000}], workload: [{file: f, length_mi: 5}]}", edits);
        };
        const Results spread = run(log);
        COMPARE_NEAR(1000 * spread.metrics.response_mean_s, 5 / 0.75, 0.05);
        for (std::size_t request = 0; request < 3000; ++request)
            QCOMPARE(static_cast<std::size_t>(spread.cloudlets[request].arrival_s), request / 50);
        QCOMPARE(finishes(run(stamped)), finishes(spread));
        QCOMPARE(finishes(run(numbered, {"workload.0.spread=true"})), finishes(spread));
        QVERIFY(finishes(run(log, {"seed=2"})) != finishes(spread));
        COMPARE_NEAR(run(log, {"workload.0.spread=false"}).metrics.response_mean_s, 0.25, 1e-9);
        COMPARE_NEAR(run(numbered).metrics.response_mean_s, 0.25, 1e-9);
    }
};

LOTKA_TEST(JobLogTest)
#include "job_log_test.moc"
