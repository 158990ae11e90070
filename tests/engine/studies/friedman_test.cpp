#include "engine/study/friedman.hpp"
#include "tests/support/harness.hpp"

using namespace lotka;
using namespace lotka::test;

class FriedmanTest : public QObject {
    Q_OBJECT

    /// More VMs always finish sooner, so the variants rank 3, 2, 1 in every block.
    static std::string run(const Folder& folder, const std::string& length,
                           const std::string& more) {
        const std::string file = folder.write(
            "s.yaml",
            "vms: [{name: v, mips: 1}]\nworkload: [{name: w, count: 60, length_mi: " + length +
                "}]\nvariants: [{name: one}, {name: two, set: {vms.v.count: 2}}, {name: "
                "six, set: {vms.v.count: 6}}]\n" +
                more);
        return runProgram("lotka-cli", {"run", file, "--out", folder / "out"}).out;
    }

private slots:
    /// The ranks of Table 6 in Demšar (2006), who gives these means, and 9.28 before the correction
    /// for ties. Three pairs and one four are tied, so that divides it by 1 - (3 x 6 + 60) / 840.
    void demsarsExample() {
        const Ranking ranking = friedmanTest({{4, 3, 2, 1},
                                              {1, 2, 3, 4},
                                              {4, 1, 2, 3},
                                              {4, 1, 3, 2},
                                              {4, 2, 3, 1},
                                              {1, 2.5, 4, 2.5},
                                              {3, 2, 4, 1},
                                              {2.5, 2.5, 4, 1},
                                              {4, 3, 2, 1},
                                              {2.5, 2.5, 2.5, 2.5},
                                              {4, 2.5, 1, 2.5},
                                              {3, 2, 4, 1},
                                              {4, 1, 2, 3},
                                              {3, 1, 4, 2}});
        const std::array published{3.143, 2.000, 2.893, 1.964};
        for (std::size_t i = 0; i < published.size(); ++i)
            COMPARE_NEAR(ranking.mean_ranks[i], published[i], 3e-4);
        COMPARE_NEAR(ranking.chi_square * (1 - 78.0 / 840), 9.28, 5e-4);
        // The first against the last has z = 2.416 and p = 0.0157, and is the least of three.
        COMPARE_NEAR(ranking.p_against_best[0], 3 * 0.0157, 2e-4);
        QVERIFY(std::isnan(ranking.p_against_best[3]));
    }

    /// Full agreement gives χ² = n (k - 1), and with two degrees of freedom p = exp(-χ² / 2).
    void blocksThatAgree() {
        const Ranking ranking = friedmanTest({{1, 5, 9}, {-3, 0, 2}, {7, 8, 80}, {0, 0.1, 0.2}});
        QCOMPARE(ranking.chi_square, 8.0);
        COMPARE_NEAR(ranking.p_value, std::exp(-4), 1e-12);
        QCOMPARE(friedmanTest({{0.3, 0.1 + 0.2, 0.3}}).p_value, 1.0);
    }

    void replicationsAreBlocks() {
        const Folder folder;
        VERIFY_CONTAINS(run(folder, "{kind: uniform, min: 5, max: 9}", "replications: 5"),
                        "makespan_s over 5 replications: χ²(2) = 10.00, p = 0.007\n"
                        "    six 1.00, two 2.00, one 3.00*\n");
        VERIFY_CONTAINS(folder.read("out/ranks.csv"), "two,makespan_s,2,replications,5,10,");
        run(folder, "{kind: uniform, min: 5, max: 9}", "replications: 4");
        QVERIFY(!std::filesystem::exists(folder / "out/ranks.csv"));
    }

    void replicationsWithoutRandomnessAreNoEvidence() {
        const Folder folder;
        const std::string summary = run(folder, "7", "replications: 9");
        VERIFY_CONTAINS(summary, "makespan_s");
        QVERIFY(summary.find("Friedman") == std::string::npos);
    }

    void thePointsOfASweepAreBlocks() {
        const Folder folder;
        VERIFY_CONTAINS(run(folder, "7", "sweep: {workload.w.count: [6, 12, 18, 24, 30, 36]}"),
                        "makespan_s over 6 points: χ²(2) = 12.00");
        VERIFY_CONTAINS(folder.read("out/ranks.csv"), "six,,makespan_s,1,points,6,12,");
    }
};

LOTKA_TEST(FriedmanTest)
#include "friedman_test.moc"
