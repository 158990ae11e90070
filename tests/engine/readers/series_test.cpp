#include "tests/support/reading.hpp"

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// Invented rows in the shapes that real programs write. Every expected value is worked by hand.
class SeriesTest : public QObject {
    Q_OBJECT

private slots:
    void requests_data() {
        addReadingColumns();
        const auto row = [](const char* name, const std::string& text, const char* settings,
                            const char* expected) {
            addReadingCase(name, "rates", text, settings, expected);
        };
        const auto grafana = [](const char* header, const char* first, const char* second) {
            return fmt::format("Time,{}\n2024-05-01 08:00:00,{}\n2024-05-01 08:00:30,{}\n", header,
                               first, second);
        };
        row("counts", grafana("web", "30", "60"), "", "0+30:1 30+30:2");
        row("req/s", grafana("req/s", "30", "60"), "", "0+30:30 30+30:60");
        row("a minute", grafana("Requests per minute", "30", "60"), "", "0+30:0.5 30+30:1");
        row("PromQL", grafana("sum(rate(hits_total[5m]))", "3", "6"), "", "0+30:3 30+30:6");
        row("scaled PromQL", grafana("rate(hits_total[5m]) * 60", "3", "6"), "",
            "!could be a rate or a count");
        row("an increase", grafana("increase(hits_total[5m])", "300", "600"), "", "0+30:1 30+30:2");
        row("in thousands", grafana("Requests (thousands)", "3", "6"), "", "0+30:100 30+30:200");
        row("no column is clearly it", grafana("Failed requests,ok", "1,3", "2,6"), "",
            "!not clear which column");
        row("an empty row keeps the interval", "time_s,count\n0,60\n60,\n120,60\n", "",
            "0+60:1 120+60:1");
        row("and so does a filter",
            "time_s,code,count\n0,200,9\n0,500,60\n60,200,9\n120,200,9\n120,500,60\n",
            "where: {code: 500}", "0+60:1 120+60:1");
        row("a stated interval", "t,a,b\n0,30,30\n600,60,60\n", "columns: [a, b], interval_s: 60",
            "0+60:1 60+540:0 600+60:2");
        row("a date and an hour", "date,hour,count\n2024-05-01,23,3600\n2024-05-02,0,7200\n", "",
            "0+3600:1 3600+3600:2");
        row("InfluxDB",
            "#group,false,true,false,false\n,table,_start,_time,_value\n,0,2024-05-01T00:00:00Z,"
            "2024-05-01T08:00:00Z,60\n"
            ",0,2024-05-01T00:00:00Z,2024-05-01T08:01:00Z,120\n",
            "", "0+60:1 60+60:2");
        row("Datadog",
            R"({"series": [{"scope": "*", "pointlist": [[1714550400000.0, 60], [1714550460000.0, 120]]}]})",
            "", "0+60:1 60+60:2");
        row("formatted", grafana("web", "950 req/s", "1.2K req/s"), "", "0+30:950 30+30:1200");
        row("thousands", grafana("web", "900", "1.2 K"), "", "0+30:30 30+30:40");
        row("fractions", grafana("web", "0.5", "2.25"), "", "!could be a rate or a count");
        row("a rate by name", grafana("Request rate", "3", "6"), "", "!could be a rate or a count");
        row("stated", grafana("web", "0.5", "2"), "units: {web: req/s}", "0+30:0.5 30+30:2");
        row("a rate holds over a gap", "time_s,rps\n0,5\n1,6\n3,7\n60,8\n", "",
            "0+1:5 1+2:6 3+1:7 60+1:8");
        row("a second that is sampled twice", "time_s,rps\n0,5\n1,6\n1,7\n2,8\n3,9\n", "",
            "0+1:5 1+1:7 2+1:8 3+1:9");
        row("a counter that is", "time_s,cumulative\n0,100\n1,110\n1,115\n", "", "0+1:15 1+1:0");
        row("a count does not", "time_s,count\n0,5\n1,\n2,6\n3,7\n", "", "0+1:5 2+1:6 3+1:7");
        row("round seconds", "time,count\n36000,60\n36060,120\n", "", "0+60:1 60+60:2");
        row("half seconds", "0.5,10\n1.5,20\n", "time_column: 1, column: 2", "0+1:10 1+1:20");
        row("day numbers", "timestamp,count\n45413,1\n45414,1\n", "",
            "!a spreadsheet's day number");
        row("days", "timestamp,count\n45413,86400\n45414,0\n", "units: {timestamp: d}",
            "0+86400:1 86400+86400:0");
        const std::string pods = "timestamp,value,pod\n1714550400,60,a\n1714550400,120,"
                                 "b\n1714550460,60,a\n1714550460,0,b\n";
        row("a long table", pods, "", "0+60:3 60+60:1");
        row("one series of it", pods, "where: {pod: b}", "0+60:2 60+60:0");
        row("series at different times", "t,count,pod\n0,10,a\n10,10,a\n5,20,b\n15,20,b\n",
            "key_column: pod", "0+5:1 5+5:3 10+5:3 15+5:3 20+5:2");
        row("series at different times, unsaid", "t,count,pod\n0,10,a\n10,10,a\n5,20,b\n15,20,b\n",
            "", "0+5:1 5+5:3 10+5:3 15+5:3 20+5:2");
        row("different metrics", "t,value,metric\n0,1,hits\n0,9,bytes\n1,1,hits\n1,9,bytes\n", "",
            "!may measure different things");
        row("a total among them", "t,count,path\n0,1,/a\n0,1,Total\n1,2,/a\n1,2,Total\n", "",
            "!set where: {path: Total}");
        row("several columns", "t,a,b\n0,1,2\n1,3,4\n", "", "!with one of 'a', 'b'");
        row("added up", "t,a,b\n0,1,2\n1,3,4\n", "columns: [a, b]", "0+1:3 1+1:7");
        row("clocks go back",
            "timestamp,value\n2024-10-27 01:00,3600\n2024-10-27 02:00,0\n2024-10-27 "
            "02:00,7200\n2024-10-27 03:00,0\n",
            "", "0+3600:1 3600+3600:0 7200+3600:2 10800+3600:0");
        row("Locust",
            "Timestamp,User Count,Type,Name,Requests/s,50%,99.9%,Total Request Count\n"
            "1714550400,5,,Aggregated,0.0,N/A,N/A,0\n1714550401,5,GET,/,0.0,40,40,10\n"
            "1714550401,5,,Aggregated,0.0,40,40,10\n1714550403,5,,Aggregated,5.0,40,40,50\n",
            "", "0+1:10 1+2:20 3+1:0");
        row("k6",
            "metric_name,timestamp,metric_value\nhttp_reqs,1714550400,1.0\nhttp_req_duration,"
            "1714550400,114.3\n"
            "http_reqs,1714550400,1.0\nhttp_reqs,1714550401,1.0\n",
            "", "0+1:2 1+1:1");
        row("Prometheus",
            R"([{"metric": {"job": "shop"}, "values": [[1714550400, "60"], [1714550460, "120"]]}])",
            "", "0+60:1 60+60:2");
        row("counters, one reset",
            R"({"status": "success", "data": {"resultType": "matrix", "result": [)"
            R"({"metric": {"__name__": "hits_total", "code": "200"}, "values": [[1714550400, "500"], [1714550410, "600"], [1714550420, "30"]]},)"
            R"({"metric": {"__name__": "hits_total", "code": "500"}, "values": [[1714550400, "7"], [1714550410, "NaN"], [1714550420, "27"]]}]}})",
            "", "0+10:11 10+10:4 20+10:0");
        row("perhaps a counter", "t,Total requests\n0,5\n10,15\n20,45\n", "",
            "!could be a counter");
        row("CloudWatch's statistics",
            R"({"Label": "RequestCount", "Datapoints": [{"Timestamp": "2024-05-01T08:01:00Z", "Sum": 120.0, "Unit": "Count"},)"
            R"({"Timestamp": "2024-05-01T08:00:00Z", "Sum": 60.0, "Unit": "Count"}]})",
            "", "0+60:1 60+60:2");
        row("CloudWatch's data",
            R"({"MetricDataResults": [{"Id": "m1", "Timestamps": ["2024-05-01T08:01:00+00:00", "2024-05-01T08:00:00+00:00"],)"
            R"( "Values": [120.0, 60.0], "StatusCode": "Complete"}], "Messages": []})",
            "", "0+60:1 60+60:2");
        row("CloudWatch's console",
            "Id,m1\nStatusCode,Complete\nMessages,\nFull label,ELB "
            "RequestCount\nLabel,RequestCount\n"
            "2024/05/01 08:00:00,60\n2024/05/01 08:01:00,120\n",
            "", "0+60:1 60+60:2");
        row("Graphite",
            R"([{"target": "hits", "datapoints": [[60, 1714550400], [null, 1714550460], [120, 1714550520], [0, 1714550580]]}])",
            "", "0+60:1 120+60:2 180+60:0");
    }
    void requests() { checkReadingCase(); }

    void carbonAndPrices_data() {
        addReadingColumns();
        const auto row = addReadingCase;
        const auto hourly = [](const char* header, const char* first, const char* second) {
            return fmt::format("Datetime,{}\n2024-05-01 00:00,{}\n2024-05-01 01:00,{}\n", header,
                               first, second);
        };
        row("a MWh", "prices", hourly("Price (EUR/MWh)", "80", "-10"), "", "0:0.08 3600:-0.01");
        row("cents", "prices", hourly("ct/kWh", "8", "10"), "", "0:0.08 3600:0.1");
        row("beside the load", "prices", hourly("Load (MWh),LBMP ($/MWHr)", "900,80", "950,100"),
            "", "0:0.08 3600:0.1");
        row("Nord Pool", "prices", ";Hours;SE3\n14-03-2024;23 - 00;0,5\n15-03-2024;00 - 01;0,25\n",
            "", "0:0.5 3600:0.25");
        row("a megajoule", "carbon", hourly("gCO2/MJ", "100", "50"), "", "0:360 3600:180");
        row("a zone is no coin", "prices", hourly("Zone C price ($/MWh)", "40", "50"), "",
            "0:0.04 3600:0.05");
        row("nor a mass", "carbon", hourly("Zone T CO2 (g/kWh)", "40", "50"), "", "0:40 3600:50");
        row("two rows of headers", "prices",
            "Date,Day Ahead\n,\"Price (EUR/MWh, EUR/tCO2)\"\n2024-05-01 00:00,80\n", "", "0:0.08");
        row("signs", "prices", hourly("Price per MWh", "€80", "\u221210 €"), "",
            "0:0.08 3600:-0.01");
        row("a row of units", "prices", "Time,Price\nUTC,EUR/MWh\n2024-05-01 00:00,80\n", "",
            "0:0.08");
        row("bare and small", "prices", hourly("price", "0.08", "0.1"), "", "0:0.08 3600:0.1");
        row("bare and large", "prices", hourly("SpotPriceEUR", "80", "100"), "",
            "!could be for a MWh or a kWh");
        row("a factor", "prices", hourly("price", "80", "100"), "units: {price: 0.001}",
            "0:0.08 3600:0.1");
        const std::string entsoe =
            "\"MTU (CET/CEST)\",\"Day-ahead Price [EUR/MWh]\",\"Currency\",\"BZN|XX\"\n";
        row("ENTSO-E in autumn", "prices",
            entsoe + "27.10.2024 01:00 - 27.10.2024 02:00,10,EUR\n27.10.2024 02:00 - 27.10.2024 "
                     "03:00,20,EUR\n"
                     "27.10.2024 02:00 - 27.10.2024 03:00,30,EUR\n27.10.2024 03:00 - 27.10.2024 "
                     "04:00,n/e,\n",
            "", "0:0.01 3600:0.02 7200:0.03");
        row("ENTSO-E in spring", "prices",
            entsoe + "31.03.2024 01:00 - 31.03.2024 02:00,10,EUR\n31.03.2024 02:00 - 31.03.2024 "
                     "03:00,,\n"
                     "31.03.2024 03:00 - 31.03.2024 04:00,30,EUR\n",
            "", "0:0.01 3600:0.03");
        row("ENTSO-E's later layout", "prices",
            entsoe + "01/02/2025 23:45:00 - 02/02/2025 00:00:00,10\n02/02/2025 00:00:00 (CET) - "
                     "02/02/2025 00:15:00,20\n",
            "", "0:0.01 900:0.02");
        const std::string maps = hourly("Zone Id,Carbon Intensity gCO₂eq/kWh (direct),Carbon "
                                        "Intensity gCO₂eq/kWh (LCA),Low Carbon Percentage",
                                        "UT,100,140,60", "UT,110,150,58");
        row("Electricity Maps", "carbon", maps, "",
            "!'Carbon Intensity gCO₂eq/kWh (direct)', 'Carbon Intensity gCO₂eq/kWh (LCA)'");
        row("one of its columns", "carbon", maps, "column: 4", "0:140 3600:150");
        row("kilograms", "carbon", hourly("kgCO2e/kWh", "0.25", "0.5"), "", "0:250 3600:500");
        row("bare kilograms", "carbon", hourly("intensity", "0.25", "0.5"), "",
            "!could be kilograms or grams");
        row("WattTime", "carbon",
            R"({"data": [{"point_time": "2024-05-01T00:00:00+00:00", "value": 1000}], "meta": {"units": "lbs_co2_per_mwh"}})",
            "", "0:453.592");
        row("no first value", "carbon", hourly("carbon", "", "200"), "",
            "!there is none before it to keep");
        row("a bad first value", "carbon", hourly("carbon", "high", "200"), "column: carbon",
            "!'high' is not a number");
        const std::string zones = "time_s,zone,carbon\n0,DE,400\n0,FR,50\n60,DE,300\n60,FR,40\n";
        row("two zones", "carbon", zones, "", "!'zone' tells 2 series apart");
        row("one of them", "carbon", zones, "where: {zone: FR}", "0:50 60:40");
    }
    void carbonAndPrices() { checkReadingCase(); }

    /// Midnight in Berlin's summer is 22:00 UTC, which is 1,714,514,400.
    void aSeriesKnowsItsZone() {
        for (const char* text :
             {"Date (GMT+2),CI\n2024-05-01 00:00,100\n", "Time PDT,CI\n2024-04-30 15:00,100\n",
              "Date,Hour ending,CI\n2024-04-30,23,100\n",
              "Date,HourEnding,CI\n2024-04-30,23:00,100\n2024-04-30,24:00,100\n",
              "Interval end,CI\n2024-04-30 23:00,100\n2024-05-01 00:00,100\n"})
            QCOMPARE(readWith("carbon", text, {}).origin_s, 1'714'514'400.0);
        QCOMPARE(readWith("prices",
                          "MTU (CET/CEST),EUR/MWh\n01.05.2024 00:00 - 01.05.2024 01:00,1\n", {})
                     .origin_s,
                 1'714'514'400.0);
        QCOMPARE(readWith("carbon",
                          "Local,Datetime (UTC),CI\n2024-05-01 00:00,2024-04-30 22:00,100\n", {})
                     .origin_s,
                 1'714'514'400.0);
    }

    void loads_data() {
        addReadingColumns();
        const auto row = [](const char* name, const std::string& text, const char* settings,
                            const char* expected) {
            addReadingCase(name, "loads", text, settings, expected);
        };
        row("numbers as headers",
            "Time;101;102\n2024-05-01T08:00:00.000Z;20;40\n2024-05-01T08:05:00.000Z;20;50\n", "",
            "101=0.2,0.2@300 102=0.4,0.5@300");
        row("other metrics", "avg_cpu,avg_mem,cycles_per_instruction\n0.4,0.3,2.5\n0.6,0.3,2.6\n",
            "", "f=0.4,0.6@300");
        row("a long table",
            "timestamp,vmid,min cpu,max cpu,avg cpu\n0,1,5,90,20\n0,2,5,90,40\n60,1,5,90,30\n", "",
            "1=0.2,0.3@60 2=0.4@0");
        row("one that is staggered", "time,host,load\n0,a,20\n1,b,40\n60,a,30\n", "",
            "a=0.2,0.3@60 b=0.4@1");
        const std::string headless = "m_1,100,41,92\nm_1,110,43,92\nm_2,100,10,50\n";
        row("without a header", headless, "column: 3", "!any column of numbers could be its times");
        row("with its columns", headless, "column: 3, time_column: 2",
            "m_1=0.41,0.43@110 m_2=0.1@100");
        row("an index", ",a\n0,20\n1,30\n", "", "f=0.2,0.3@300");
        row("rising times", "0;20\n300;30\n900;40\n", "", "f=0.2,0.3,0.4@900");
        row("a missing first value", "NaN\n30\n", "", "f=0,0.3@300");
        row("day numbers", "timestamp,web\n45413.3333333333,20\n45413.3368055556,40\n", "",
            "!a spreadsheet's day number");
        row("days", "timestamp,web\n45413.3333333333,20\n45413.3368055556,40\n", "time_unit: d",
            "f=0.2,0.4@300");
        row("a unit for each", "a [%],b\n0.5,0.5\n", "", "a [%]=0.005@0 b=0.5@0");
        row("megahertz", "cpu\n1300\n2600\n", "", "!most loads are above 100");
        row("cores", "cpu_cores\n1.5\n2\n", "", "!is no share of a VM");
        row("the modes of one CPU", "time_s,%user,%system,%idle\n0,20,5,75\n", "", "f=0.25@0");
        row("Azure Monitor",
            R"({"value": [{"unit": "Percent", "timeseries": [{"data": [{"timeStamp": "2024-03-01T10:00:00Z", "average": 0.5}]}]}]})",
            "", "f=0.005@0");
        row("VMs of any name",
            "time_s,server,net-gateway,user-service,idle-worker\n0,10,20,30,40\n", "",
            "server=0.1@0 net-gateway=0.2@0 user-service=0.3@0 idle-worker=0.4@0");
        row("hours", "hour,cpu\n0,10\n1,20\n", "", "f=0.1,0.2@3600");
        row("with a factor", "cpu\n1000\n2000\n", "units: {cpu: 0.0005}", "f=0.5,1@300");
        row("shares that overshoot", "0.5\n1.02\n", "", "!could be shares or percentages");
        row("CloudWatch",
            R"({"Datapoints": [{"Timestamp": "2024-05-01T08:05:00Z", "Average": 0.5, "Maximum": 9, "Unit": "Percent"},)"
            R"({"Timestamp": "2024-05-01T08:00:00Z", "Average": 0.25, "Maximum": 9, "Unit": "Percent"}]})",
            "", "f=0.0025,0.005@300");
        row("Prometheus",
            R"([{"metric": {"instance": "a"}, "values": [[1714550400, "0.5"]]}, {"metric": {"instance": "b"}, "values": [[1714550400, "0.25"]]}])",
            "", "a=0.5@0 b=0.25@0");
    }
    void loads() { checkReadingCase(); }

    void theFirstRowsDoNotDecideWhichVmsThereAre() {
        std::string wide = "a,b\n", interleaved = "vm,cpu\n";
        for (int row = 0; row < 2400; ++row) {
            wide += row < 1200 ? "5,\n" : "5,7\n";
            interleaved += fmt::format("vm{},5\n", row % 1200);
        }
        QCOMPARE(readWith("loads", wide, {}).loads.at(1).shares.back(), 0.07);
        QCOMPARE(readWith("loads", interleaved, {}).loads.size(), 1200U);
    }

    void theFilesOfAFolderShareAnOrderOfDayAndMonth() {
        const auto lastTimeWith = [](const char* date) {
            const OpenedFile folder{.name = "d",
                                    .members = {{"a", "t,cpu\n01/05/2024 00:00,5\n"},
                                                {"b", fmt::format("t,cpu\n{} 00:00,5\n", date)}}};
            return readOpened(folder, {"loads"}).loads.at(1).timeOf(0, 0);
        };
        QCOMPARE(lastTimeWith("13/05/2024"), 12 * 86'400.0);
        QVERIFY_THROWS_EXCEPTION(InputError, lastTimeWith("02/05/2024"));
    }
};

LOTKA_TEST(SeriesTest)
#include "series_test.moc"
