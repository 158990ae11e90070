#include "app/document/examples.hpp"

#include "engine/core/files/files.hpp"
#include "engine/io/scenario_file.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "widgets/qt_text.hpp"

#include <QCoreApplication>
#include <QDir>
#include <QResource>

#include <QSettings>

namespace lotka {

std::filesystem::path sharedFile(const std::string& name) {
    return std::filesystem::weakly_canonical(QCoreApplication::applicationDirPath().toStdString() +
                                             "/../share/lotka/" + name);
}

std::filesystem::path exampleFile(const std::string& name) {
    return sharedFile("scenarios/" + name);
}

bool isShipped(const std::filesystem::path& file) {
    return std::filesystem::is_regular_file(file) &&
           *file.lexically_relative(exampleFile("")).begin() != "..";
}

std::filesystem::path copyOfShipped(const std::filesystem::path& file,
                                    const std::filesystem::path& folder) {
    const std::filesystem::path wanted = folder / file.lexically_relative(exampleFile(""));
    std::filesystem::path copy = wanted;
    for (int number = 2; std::filesystem::exists(copy) && !hasSameContent(file, copy); ++number)
        copy = wanted.parent_path() /
               (file.stem().string() + "-" + std::to_string(number) + file.extension().string());
    if (!std::filesystem::exists(copy)) { // Not copy_file, which would keep it read-only.
        prepareFolder(copy.parent_path());
        AtomicFile out(copy);
        readBlocks(file, [&](std::string_view block) { out.write(block); });
        out.commit();
    }
    return copy;
}

QStringList recentFiles() {
    return QSettings().value("recent").toStringList();
}

std::vector<Example> examples(const std::string& folder) {
    std::vector<Example> found;
    for (const QString& name : QDir(qs(exampleFile(folder).string())).entryList({"*.yaml"})) {
        Example& example =
            found.emplace_back(Example{exampleFile(folder) / name.toStdString(), name});
        try {
            const Node tree = parseScenario(readText(example.file, limits::scenario_bytes),
                                            example.file.string());
            example.name = tree.has("name") ? qs(tree.text("name")) : name;
            example.description = qs(tree.text("description"));
        } catch (const InputError& error) {
            example.description = error.what();
        }
    }
    std::ranges::sort(found, {}, [](const Example& example) {
        return std::pair(example.file.filename() != tour_example, example.name.toLower());
    });
    return found;
}

std::vector<ExampleGroup> exampleGroups() {
    const std::vector<Example> all = examples();
    const QByteArray index = QResource(":/examples.yaml").uncompressedData();
    std::vector<ExampleGroup> groups;
    for (const Node& listed : parseYaml(index.toStdString(), "examples.yaml").children) {
        ExampleGroup& group = groups.emplace_back(ExampleGroup{qs(listed.text("task"))});
        for (const Node& question : listed["examples"].children)
            for (const Example& example : all)
                if (example.file.stem() == question.key)
                    group.examples.emplace_back(example, qs(question.value));
    }
    return groups;
}

} // namespace lotka
