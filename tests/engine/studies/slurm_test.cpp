#include "tests/support/harness.hpp"

#include <QProcess>

using namespace lotka;
using namespace lotka::test;

/// resources/slurm-array.sh, on the mock cluster of tests/support/slurm.
class SlurmTest : public QObject {
    Q_OBJECT

    struct Submission {
        int status;
        std::string error;
        QStringList calls;
    };

    static Submission submit(const Folder& folder, const QStringList& arguments,
                             const QString& out = "my results") {
        folder.write("calls", "");
        folder.write("s.yaml",
                     "{replications: 6, vms: [{mips: 1}], workload: [{count: 2, length_mi: 1}]}");
        const QString mocks = QString::fromStdString(sourcePath("tests/support/slurm"));
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PATH", mocks + ":" + environment.value("PATH"));
        environment.insert("LOTKA_CLI", QCoreApplication::applicationDirPath() + "/lotka-cli");
        QProcess process;
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(QString::fromStdString(folder / ""));
        process.start(QString::fromStdString(sourcePath("resources/slurm-array.sh")),
                      QStringList{"s.yaml", out} + arguments);
        process.waitForFinished(-1);
        return {process.exitCode(), process.readAllStandardError().toStdString(),
                QString::fromStdString(folder.read("calls")).split('\n', Qt::SkipEmptyParts)};
    }

    static std::ptrdiff_t mergedRuns(const Folder& folder) {
        return std::ranges::count(folder.read("my results/runs.csv"), '\n') - 1;
    }

private slots:
    void theMergeGetsOnlyTheOptionsThatSuitIt_data() {
        QTest::addColumn<QString>("options");
        QTest::newRow("long") << "--array=0-2%2 --dependency=afterok:5 --output=mine.log";
        QTest::newRow("long, apart") << "--array 0-2%2 --dependency afterok:5 --output mine.log";
        QTest::newRow("short") << "-a0-2%2 -dafterok:5 -omine.log";
        QTest::newRow("short, apart") << "-a %2 -d afterok:5 -o mine.log";
    }

    void theMergeGetsOnlyTheOptionsThatSuitIt() {
        QFETCH(QString, options);
        const Folder folder;
        const Submission made =
            submit(folder, ("3 --time=9 --wait --clusters=a,b " + options).split(' '));
        QCOMPARE(made.status, 0);
        QCOMPARE(made.calls.size(), 2);
        for (const char* part : {"--array=0-2%2", "afterok:5", "mine.log"})
            QVERIFY2(made.calls[0].contains(part) && !made.calls[1].contains(part), part);
        for (const char* part : {"--wait", "--clusters=b", "--dependency=afterany:7"})
            QVERIFY2(!made.calls[0].contains(part) && made.calls[1].contains(part), part);
        QVERIFY(made.calls[0].contains("--time=9") && made.calls[1].contains("--time=9"));
        QCOMPARE(mergedRuns(folder), 6);
    }

    void aMissingShardIsRunAlone() {
        const Folder folder;
        submit(folder, {"3", "--array=0-1"});
        VERIFY_CONTAINS(folder.read("my results/shards/log"),
                        "Submit again with --array=2 --resume.");
        submit(folder, {"3", "--array=2", "--resume"});
        QCOMPARE(mergedRuns(folder), 6);
    }

    void anotherNumberOfShardsNeedsReplace() {
        const Folder folder;
        submit(folder, {"3"});
        submit(folder, {"2"});
        VERIFY_CONTAINS(folder.read("my results/shards/log"), "holds shard 0/3");
        QVERIFY(!submit(folder, {"2", "--replace"}).calls.join(' ').contains("--replace"));
        VERIFY_CONTAINS(folder.read("my results/shards/1/manifest.yaml"), "shard: 1/2");
    }

    /// Slurm would put the job's number in place of %j, and find no such folder.
    void aFolderThatSlurmReadsAsAPatternIsRefused() {
        const Submission made = submit(Folder(), {"2"}, "100%j");
        VERIFY_CONTAINS(made.error, "choose another folder");
        QCOMPARE(made.calls, QStringList());
    }

    void whatCannotWorkIsRefusedBeforeAnyJob() {
        for (const auto& [arguments, cause] : {std::pair("5", "MaxArraySize allows 4 shards"),
                                               {"4 --export=NONE", "--export=ALL,"},
                                               {"4 --chdir=elsewhere", "cannot be passed on"},
                                               {"4 --array", "needs a value"}}) {
            const Submission made = submit(Folder(), QString(arguments).split(' '));
            QCOMPARE(made.status, 2);
            VERIFY_CONTAINS(made.error, cause);
            QCOMPARE(made.calls, QStringList());
        }
    }
};

LOTKA_TEST(SlurmTest)
#include "slurm_test.moc"
