#include "engine/core/files/files.hpp"
#include "engine/core/random.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/io/yaml/yaml_patch.hpp"
#include "engine/study/shared_edits.hpp"
#include "tests/support/harness.hpp"

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// An edit changes what it is meant to, in the variants and in the file's text, and no more.
class EditingTest : public QObject {
    Q_OBJECT

    static void listPaths(const Node& node, const Path& path, std::vector<Path>& paths) {
        for (std::size_t i = 0; i < node.children.size(); ++i)
            listPaths(node.children[i],
                      paths.emplace_back(node.isMap() ? path + node.children[i].key : path + i),
                      paths);
    }

private slots:
    void onlyTheEditedTextChanges_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("value");
        QTest::addColumn<QString>("after");
        QTest::newRow("a value") << "# α\na:   1  # one\nb: 2\n"
                                 << "a"
                                 << "5"
                                 << "# α\na:   5  # one\nb: 2\n";
        QTest::newRow("in braces") << "a: {x: 'it''s', y: 2} # c\n"
                                   << "a.x"
                                   << "z"
                                   << "a: {x: z, y: 2} # c\n";
        QTest::newRow("added in braces") << "a: { x: 1 } # c\n"
                                         << "a.y"
                                         << "2"
                                         << "a: { x: 1, y: 2 } # c\n";
        QTest::newRow("added in a block") << "a:\r\n  x: 1 # c\r\nb: 2\r\n"
                                          << "a.y"
                                          << "2"
                                          << "a:\r\n  x: 1 # c\r\n  y: 2\r\nb: 2\r\n";
        QTest::newRow("removed") << "a: 1 # gone\n# stays\nb: 2\n"
                                 << "a"
                                 << "~"
                                 << "# stays\nb: 2\n";
        QTest::newRow("removed in braces") << "a: {x: 1, y: 2, z: 3}\n"
                                           << "a.y"
                                           << "~"
                                           << "a: {x: 1, z: 3}\n";
        QTest::newRow("first of an item") << "l:\n  - x: 1\n    y: 2\n"
                                          << "l.0.x"
                                          << "~"
                                          << "l:\n  - y: 2\n";
        QTest::newRow("an item added") << "l:\n  - {name: a} # c\nb: 1\n"
                                       << "l"
                                       << "[{name: a}, {name: b}]"
                                       << "l:\n  - {name: a} # c\n  - {name: b}\nb: 1\n";
        QTest::newRow("an item removed") << "l:\n  - {name: a}\n  # b\n  - {name: b}\n"
                                         << "l"
                                         << "[{name: b}]"
                                         << "l:\n  # b\n  - {name: b}\n";
        QTest::newRow("a name becomes a map") << "s: fcfs # c\n"
                                              << "s"
                                              << "{kind: ga, n: 2}"
                                              << "s: {kind: ga, n: 2} # c\n";
        QTest::newRow("an empty value") << "a:\nb: 2 # c\n"
                                        << "a"
                                        << "1"
                                        << "a: 1\nb: 2 # c\n";
        QTest::newRow("a paragraph") << "d: >\n  one\n  two\n# c\nb: 2\n"
                                     << "d"
                                     << "three"
                                     << "d: three\n# c\nb: 2\n";
        QTest::newRow("an alias stays") << "a: &p {x: 1}\nb: *p\nc: 1\n"
                                        << "c"
                                        << "2"
                                        << "a: &p {x: 1}\nb: *p\nc: 2\n";
        QTest::newRow("an anchor changes") << "a: &p {x: 1}\nb: *p\n"
                                           << "a.x"
                                           << "2"
                                           << "a: &p {x: 2}\nb: {x: 1}\n";
        QTest::newRow("a merged key") << "a: &p {x: 1}\nb: {<<: *p, y: 2}\n"
                                      << "b.x"
                                      << "3"
                                      << "a: &p {x: 1}\nb: {<<: *p, y: 2, x: 3}\n";
    }

    void onlyTheEditedTextChanges() {
        QFETCH(QString, before);
        QFETCH(QString, path);
        QFETCH(QString, value);
        QFETCH(QString, after);
        Node tree = parseYaml(before.toStdString(), "");
        tree.set(parsePath(tree, path.toStdString()), parseYaml(value.toStdString(), ""));
        QCOMPARE(QString::fromStdString(patchYaml(before.toStdString(), tree).value_or("no patch")),
                 after);
    }

    void anyEditOfAnExampleKeepsItsComments() {
        Random random(1, 0, "patch");
        for (const auto& entry : std::filesystem::directory_iterator(sourcePath("scenarios"))) {
            if (entry.path().extension() != ".yaml")
                continue;
            const std::string text = "# first\n" + readText(entry, 1 << 20) + "# last\n";
            const Node original = parseYaml(text, "");
            std::vector<Path> paths;
            paths.reserve(100'000); // so that the recursion's references hold
            listPaths(original, {}, paths);
            QCOMPARE(patchYaml(text, original), text);
            for (int trial = 0; trial < 12; ++trial) {
                Node tree = original;
                const Path path = random.pick(paths);
                tree.set(
                    path,
                    parseYaml(random.pick(std::vector{"7", "~", "'a, b: #c'", "{p: [1, 2]}"}), ""));
                const std::string patched = patchYaml(text, tree).value_or("");
                QVERIFY2(patched.starts_with("# first\n") && patched.ends_with("# last\n"),
                         (entry.path().string() + " " + joined(path, ".")).c_str());
            }
        }
    }

    void aVariantsEditReachesItAlone_data() {
        QTest::addColumn<QString>("set");
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("value");
        QTest::addColumn<QString>("after");
        QTest::newRow("a count") << "~"
                                 << "vms.v.count"
                                 << "5"
                                 << "{vms.v.count: 5}";
        QTest::newRow("back to the shared value") << "{vms.v.count: 5}"
                                                  << "vms.v.count"
                                                  << "2"
                                                  << "~";
        QTest::newRow("cleared") << "~"
                                 << "vms.v.count"
                                 << "~"
                                 << "{vms.v.count: ~}";
        QTest::newRow("within its own policy") << "{policies.scaler: {kind: step, by: 2}}"
                                               << "policies.scaler.by"
                                               << "3"
                                               << "{policies.scaler: {kind: step, by: 3}}";
        QTest::newRow("another kind") << "{policies.scaler.kind: step, policies.scaler.by: 2}"
                                      << "policies.scaler.kind"
                                      << "target"
                                      << "{policies.scaler.kind: target}";
    }

    void aVariantsEditReachesItAlone() {
        QFETCH(QString, set);
        QFETCH(QString, path);
        QFETCH(QString, value);
        QFETCH(QString, after);
        Node tree = parseYaml(
            "{vms: [{name: v, count: 2}], policies: {scaler: alvec}, variants: [{name: a}, {set: " +
                set.toStdString() + "}]}",
            "");
        const Node other = treeOfVariant(tree, 0, {});
        editVariant(tree, 1, parsePath(tree, path.toStdString()),
                    parseYaml(value.toStdString(), ""), {});
        QCOMPARE(writeYamlInline(tree["variants"]["1"]["set"]), after.toStdString());
        QVERIFY(treeOfVariant(tree, 0, {}) == other);
    }

    /// The edit is made on a variant that sets nothing. `expected` is the setting in the other one.
    void aSharedEditReachesThoseThatAgree_data() {
        QTest::addColumn<QString>("set");
        QTest::addColumn<QString>("edit");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const char* set, const char* edit,
                            const char* expected) {
            QTest::newRow(name) << set << edit << expected;
        };
        row("a default written out", "vms.v.pool: 0", "vms.v.pool: 5", "5");
        row("a number written otherwise", "vms.v.count: 2.0", "vms.v.count: 5", "5");
        row("another value", "vms.v.count: 3", "vms.v.count: 5", "3");
        row("another place", "vms: [{name: u}, {name: v, count: 2}]", "vms.v.count: 5", "5");
        row("another name", "vms.v.name: u", "vms.0.count: 5", "5");
        row("no such item", "vms: [{name: t, count: 2}, {name: u}]", "vms.0.count: 5", "2");
        row("no such group", "elasticity: ~", "elasticity.window_s: 5", "~");
        row("a group goes whole", "elasticity.window_s: 5", "elasticity: ~", "~");
        row("no meaning", "vms.v.sharing: space", "vms.v.slots: 5", "~");
        row("the same policy whole", "policies.scaler: step", "policies.scaler.by: 5", "5");
        row("the default policy by name", "policies.balancer: none",
            "policies.balancer.kind: honeybee", "honeybee");
        row("another policy", "policies.scaler.kind: target", "policies.scaler.interval_s: 5", "9");
        row("the fleet's limit", "policies.scaler: target", "policies.scaler.max_vms: 5", "5");
    }

    void aSharedEditReachesThoseThatAgree() {
        QFETCH(QString, set);
        QFETCH(QString, edit);
        QFETCH(QString, expected);
        Node tree = parseYaml("{elasticity: {}, vms: [{name: v, count: 2}], policies: {scaler: "
                              "{kind: step, interval_s: 9}}, variants: [{name: a}, {set: {" +
                                  set.toStdString() + "}}]}",
                              "");
        const Node change = parseYaml(edit.toStdString(), "").children.at(0);
        editShared(tree, 0, parsePath(tree, change.key), change, {});
        const auto valueIn = [&](std::size_t item) {
            const Node variant = treeOfVariant(tree, item, {});
            return writeYamlInline(variant.at(parsePath(variant, change.key)));
        };
        QCOMPARE(valueIn(0), writeYamlInline(change));
        QCOMPARE(valueIn(1), expected.toStdString());
    }

    void aSettingOfASweptKindBecomesAnAxis() {
        Node tree = parseYaml(
            "{policies: {scaler: step}, sweep: {policies.scaler.kind: [step, alvec]}}", "");
        Problems problems;
        QVERIFY(editSwept(tree, designOf(tree, "", problems), 1, {"policies", "scaler", "gamma"},
                          Node::scalar(7), {}));
        const Design design = designOf(tree, "", problems);
        const auto scalerAt = [&](std::size_t point) {
            return writeYamlInline(
                treeOfCase(tree, design, point, {}, problems)["policies"]["scaler"]);
        };
        QCOMPARE(scalerAt(0), "{kind: step}"s);
        QCOMPARE(scalerAt(1), "{kind: alvec, gamma: 7}"s);
    }

    void aPointOfTheSweepGoesToEveryVariant() {
        Node tree = parseYaml("{vms: [{name: v, count: 2}], variants: [{name: a}, {set: "
                              "{vms.v.count: 3, seed: 4}}], sweep: {vms.v.count: [5, 6]}}",
                              "");
        Problems problems;
        settleSweep(tree, designOf(tree, "", problems), 1, {});
        QVERIFY(
            tree ==
            parseYaml("{vms: [{name: v, count: 6}], variants: [{name: a}, {set: {seed: 4}}]}", ""));
    }
};

LOTKA_TEST(EditingTest)
#include "editing_test.moc"
