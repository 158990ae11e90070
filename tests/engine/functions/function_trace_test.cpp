#include "engine/scenario/file_names.hpp"
#include "tests/engine/services/support.hpp"
#include "tests/support/reading.hpp"

using namespace lotka;
using namespace lotka::test;

/// Traces in the format of Azure Functions. Their rows are invented.
class FunctionTraceTest : public QObject {
    Q_OBJECT

    static constexpr const char* yaml = R"(
vms: [{name: f, count: 0, pool: 500, mips: 1000, ram_mb: 128, boot_s: 0.5, billed: busy, price_per_hour: 3600}]
functions: {invocations: calls.csv, durations: times.csv, memory: memory.csv, like: f}
policies: {scaler: on-demand})";

    struct Files : Folder {
        Files() {
            write("calls.csv",
                  "HashOwner,HashApp,HashFunction,Trigger,1,2,3\n"
                  "o,shop,cart,http,2,0,1\no,shop,pay,timer,0,1,0\no,blog,post,http,0,0,4\n");
            write("times.csv", "HashOwner,HashApp,HashFunction,Average,Count\n"
                               "o,blog,post,10,4\no,shop,cart,2000,3\no,shop,pay,250,1\n");
            write("memory.csv",
                  "HashOwner,HashApp,SampleCount,AverageAllocatedMb\no,shop,9,512\no,blog,9,64\n");
        }
        std::string warnings() const {
            std::string text;
            for (const Problem& problem : load(yaml).warnings)
                text += problem.message;
            return text;
        }
    };

private slots:
    void minutesMayBeSpeltAsASpreadsheetDoes() {
        const Trace trace = readWith(
            "invocations", "HashApp,HashFunction,1.0,2.0E+00,Sum\na,f,3,4,7\n", Node::map());
        QCOMPARE(trace.functions.at(0).values.at(0), 7);
        VERIFY_CONTAINS(trace.notes.at(0).message, "'Sum'");
    }

    void eachRowBecomesAFunction() {
        const Results results = Files().run(yaml);
        QCOMPARE(results.services.size(), 3U);
        std::vector<std::string> minutes;
        for (const CloudletRecord& record : results.cloudlets)
            if (record.kind == CloudletKind::Request)
                minutes.push_back(exactText(std::floor(record.arrival_s / 60)));
        QCOMPARE(joined(minutes, " "), "0 0 2 1 2 2 2 2");
        COMPARE_NEAR(ofService(results, "cart").execution_mean_s, 2, 1e-9);
        COMPARE_NEAR(ofService(results, "pay").response_mean_s, 0.75, 1e-9);
        QCOMPARE(results.metrics.cold_start_rate_p75, 1);
        // Each of the shop's two has half of its 512 MB, and so costs twice as much as `f`.
        COMPARE_NEAR(ofService(results, "pay").cost, 0.5, 1e-9);
        COMPARE_NEAR(ofService(results, "post").cost, 0.02, 1e-9);
        QCOMPARE(Files().warnings(), "");
    }

    void aDayCanBeCutThinnedAndSampled() {
        QCOMPARE(Files().run(yaml, {"functions.cut_from_s=120"}).metrics.arrived, 5);
        QCOMPARE(Files().run(yaml, {"duration_s=120"}).metrics.arrived, 3);
        QCOMPARE(Files().run(yaml, {"functions.scale=0.5"}).metrics.arrived, 3);
        QCOMPARE(Files().run(yaml, {"functions.count=2"}).services.size(), 2U);
    }

    /// The shape runs evenly from 0 to 100 and then to 300, with a mean of 125; the trace's is 250.
    void percentilesGiveTheShapeAndTheAverageTheMean() {
        const Files files;
        files.write("calls.csv", "HashApp,HashFunction,minute_1,minute_2\nshop,cart,10000,10000\n");
        files.write("times.csv",
                    "HashApp,HashFunction,Average,percentile_Average_0,"
                    "percentile_Average_50,percentile_Average_100\nshop,cart,250,0,100,300\n");
        const Results results = files.run(yaml, {"vms.f.boot_s=0"});
        COMPARE_NEAR(results.metrics.response_mean_s, 0.25, 0.005);
        COMPARE_NEAR(results.metrics.response_p95_s, 0.56, 0.005);
    }

    void aFewMissingRowsAreNamed() {
        const Files files;
        files.write("times.csv", "HashApp,HashFunction,Average\nshop,cart,2000\nblog,post,10\n");
        files.write("memory.csv", "HashApp,AverageAllocatedMb\nshop,512\n");
        VERIFY_CONTAINS(files.warnings(),
                        "1 of 3 functions, such as 'pay', so they are left out, with their 1 call");
        VERIFY_CONTAINS(files.warnings(), "'post', so they have the ram_mb of 'f'");
        QCOMPARE(files.run(yaml).metrics.arrived, 7);
    }

    void filesThatDoNotMatchAreRefused() {
        const Files files;
        VERIFY_CONTAINS(files.errorOf(yaml, {"functions.durations=memory.csv"}),
                        "are not mixed up");
        VERIFY_CONTAINS(files.errorOf(yaml, {"functions.invocations=times.csv"}),
                        "a column for each minute");
        VERIFY_CONTAINS(files.errorOf(yaml, {"functions.like=g"}), "there is no VM group 'g'");
        VERIFY_CONTAINS(
            files.errorOf(yaml, {"datacenters=[{hosts: [{pes: 9, mips: 1000, ram_mb: 200}]}]"}),
            "no host could hold a VM of the function 'cart'");
        files.write("times.csv", "HashApp,HashFunction,Average\nother,day,2000\n");
        VERIFY_CONTAINS(files.errorOf(yaml), "it does not match the invocations");
    }

    void functionsRunBesideServices() {
        const Results results = Files().run(
            yaml, {"vms=[{name: f, count: 0, pool: 9, mips: 1000}, {name: db, mips: 1}]",
                   "services=[{name: db, length_mi: 3, policies: {scaler: none}}]",
                   "workload=[{service: db, count: 1}]"});
        QCOMPARE(results.metrics.completed, 9);
        QCOMPARE(ofService(results, "db").response_mean_s, 3);
    }

    void itsFilesMoveWithTheScenario() {
        QCOMPARE(joined(filesNamedIn(Files().load(yaml).tree)), "calls.csv, memory.csv, times.csv");
    }
};

LOTKA_TEST(FunctionTraceTest)
#include "function_trace_test.moc"
