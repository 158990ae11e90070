#pragma once

#include "engine/io/scenario_file.hpp"

#include <QTemporaryDir>
#include <QTest>

#include <cmath>

/// Makes a test class runnable by its name, which is that of its file in CamelCase.
#define LOTKA_TEST(Class)                                                                          \
    static const bool enrolled##Class =                                                            \
        lotka::test::enrol(#Class, [] { return static_cast<QObject*>(new (Class)); });

/// Equal within a relative tolerance, or an absolute one for values below 1.
#define COMPARE_NEAR(actual, expected, tolerance)                                                  \
    QVERIFY2(lotka::test::isNear(actual, expected, tolerance),                                     \
             qPrintable(QString("%1 is not %2")                                                    \
                            .arg(static_cast<double>(actual), 0, 'g', 15)                          \
                            .arg(static_cast<double>(expected), 0, 'g', 15)))

#define VERIFY_CONTAINS(text, part)                                                                \
    QVERIFY2(std::string(text).find(part) != std::string::npos, std::string(text).c_str())

namespace lotka::test {

bool enrol(const char* name, QObject* (*make)());
/// Runs the test class named by the first argument, as SomeTest or as some_test.
int runNamed(int argc, char** argv);

inline bool isNear(double actual, double expected, double tolerance) {
    return std::abs(actual - expected) <= tolerance * std::max(1.0, std::abs(expected));
}

/// A path in the source tree.
std::filesystem::path sourcePath(const std::string& relative);

/// A temporary folder to write scenarios and their files in.
class Folder {
public:
    std::filesystem::path operator/(const std::string& name) const {
        return folder_.filePath(QString::fromStdString(name)).toStdString();
    }
    std::filesystem::path write(const std::string& name, const std::string& text) const;
    std::string read(const std::string& name) const;

    Study load(const std::string& yaml, const std::vector<std::string>& edits = {}) const;
    /// The first case's replication 0, with everything recorded.
    Results run(const std::string& yaml, const std::vector<std::string>& edits = {}) const;
    /// What stops `yaml` from loading or running; empty if nothing does.
    std::string errorOf(const std::string& yaml, const std::vector<std::string>& edits = {}) const;

private:
    QTemporaryDir folder_;
};

/// Runs the cloudlets of a CSV `table` on `vms`. `more` holds further top-level YAML.
Results runTable(const std::string& vms, const std::string& table, const std::string& more = {});
/// One field of every cloudlet, to nine digits and separated by spaces.
std::string finishes(const Results& results);
std::string starts(const Results& results);
std::string vmsOf(const Results& results);
/// Every table of one run's results, as CSV, by the name of its file.
std::map<std::string, std::string> tablesOf(const Results& results);
/// The edits in one cell of a table of cases, which "; " separates.
std::vector<std::string> editsOf(const QString& text);
/// A DAX file. An edge is a parent, a child and its bytes.
std::string daxOf(const std::vector<double>& runtimes_s,
                  const std::vector<std::tuple<int, int, double>>& edges);

struct Outcome {
    int status;
    std::string out, error;
};

/// Runs one of the built programs.
Outcome runProgram(const char* name, const std::vector<std::string>& arguments);

} // namespace lotka::test
