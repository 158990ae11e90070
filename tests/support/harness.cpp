#include "tests/support/harness.hpp"

#include "engine/core/files/files.hpp"
#include "engine/io/results/run_tables.hpp"

#include <QProcess>
#include <fmt/format.h>

namespace lotka::test {
namespace {

std::map<std::string, QObject* (*)()>& enrolled() {
    static std::map<std::string, QObject* (*)()> classes;
    return classes;
}

template <class Field>
std::string listOf(const Results& results, const Field& field) {
    std::vector<std::string> values;
    values.reserve(results.cloudlets.size());
    for (const CloudletRecord& record : results.cloudlets)
        values.push_back(record.status == Status::Completed
                             ? fmt::format("{:.9g}", static_cast<double>(record.*field))
                             : "-");
    return joined(values, " ");
}

} // namespace

bool enrol(const char* name, QObject* (*make)()) {
    return enrolled().emplace(lowercase(name), make).second;
}

int runNamed(int argc, char** argv) {
    std::string wanted = argc < 2 ? "" : lowercase(argv[1]);
    std::erase(wanted, '_');
    if (!enrolled().contains(wanted)) {
        fmt::print(stderr, "Name a test class, and then any options of QtTest:\n");
        for (const auto& [name, make] : enrolled())
            fmt::print(stderr, "  {}\n", name);
        return 2;
    }
    const std::unique_ptr<QObject> test(enrolled()[wanted]());
    return QTest::qExec(test.get(), argc - 1, argv + 1);
}

std::filesystem::path sourcePath(const std::string& relative) {
    return std::filesystem::path(LOTKA_SOURCE_DIR) / relative;
}

std::filesystem::path Folder::write(const std::string& name, const std::string& text) const {
    prepareFolder((*this / name).parent_path());
    writeFile(*this / name, text);
    return *this / name;
}

std::string Folder::read(const std::string& name) const {
    return readText(*this / name, limits::input_bytes);
}

Study Folder::load(const std::string& yaml, const std::vector<std::string>& edits) const {
    return loadStudy(write("scenario.yaml", yaml), edits);
}

Results Folder::run(const std::string& yaml, const std::vector<std::string>& edits) const {
    return simulate(load(yaml, edits).cases[0], {.recording = {1000, SIZE_MAX, true}});
}

std::string Folder::errorOf(const std::string& yaml, const std::vector<std::string>& edits) const {
    try {
        run(yaml, edits);
    } catch (const InputError& error) {
        return error.what();
    }
    return {};
}

Results runTable(const std::string& vms, const std::string& table, const std::string& more) {
    const Folder folder;
    folder.write("jobs.csv", table);
    return folder.run("vms: " + vms + "\nworkload: [{file: jobs.csv}]\n" + more);
}

std::string finishes(const Results& results) {
    return listOf(results, &CloudletRecord::finish_s);
}

std::string starts(const Results& results) {
    return listOf(results, &CloudletRecord::start_s);
}

std::map<std::string, std::string> tablesOf(const Results& results) {
    std::map<std::string, std::string> tables;
    const Run run{.results = results};
    for (const RunTable& table : runTables()) {
        CsvWriter out;
        (out << table.columns).endRow();
        table.write(
            run, [&]() -> CsvWriter& { return out; }, [&] { out.endRow(); });
        tables[table.file] = out.take();
    }
    return tables;
}

std::vector<std::string> editsOf(const QString& text) {
    std::vector<std::string> edits;
    for (const QString& edit : text.split("; ", Qt::SkipEmptyParts))
        edits.push_back(edit.toStdString());
    return edits;
}

std::string vmsOf(const Results& results) {
    return listOf(results, &CloudletRecord::vm);
}

std::string daxOf(const std::vector<double>& runtimes_s,
                  const std::vector<std::tuple<int, int, double>>& edges) {
    std::vector<std::string> uses(runtimes_s.size());
    std::string links;
    for (const auto& [parent, child, bytes] : edges) {
        uses[parent] +=
            fmt::format("<uses file='f{}-{}' link='output' size='{}'/>", parent, child, bytes);
        uses[child] += fmt::format("<uses file='f{}-{}' link='input' size='1'/>", parent, child);
        links += fmt::format("<child ref='t{}'><parent ref='t{}'/></child>\n", child, parent);
    }
    std::string text = "<adag>\n";
    for (std::size_t i = 0; i < uses.size(); ++i)
        text += fmt::format("<job id='t{}' runtime='{}'>{}</job>\n", i, runtimes_s[i], uses[i]);
    return text + links + "</adag>\n";
}

Outcome runProgram(const char* name, const std::vector<std::string>& arguments) {
    QStringList list;
    for (const std::string& argument : arguments)
        list << QString::fromStdString(argument);
    QProcess process;
    process.start(QCoreApplication::applicationDirPath() + "/" + name, list);
    process.waitForFinished(-1);
    return {process.exitStatus() == QProcess::NormalExit &&
                    process.error() == QProcess::UnknownError
                ? process.exitCode()
                : -1,
            process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

} // namespace lotka::test
