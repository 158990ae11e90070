#pragma once

#include <QStringList>

#include <filesystem>
#include <vector>

namespace lotka {

struct Example {
    std::filesystem::path file;
    QString name;
    QString description;
};

/// The examples for one kind of study.
struct ExampleGroup {
    QString task;
    std::vector<std::pair<Example, QString>> examples; ///< Each with the question that it asks.
};

/// The examples and the manual lie at one place relative to the program, when built and when
/// installed.
std::filesystem::path sharedFile(const std::string& name);
std::filesystem::path exampleFile(const std::string& name);
/// Whether a file, by its canonical path, is one of the examples' own.
bool isShipped(const std::filesystem::path& file);
/// Copies such a file to its place under `folder`, and returns the copy. A file that is there
/// already stays: it serves if it is the same, and otherwise the copy gets a number. Throws
/// std::runtime_error.
std::filesystem::path copyOfShipped(const std::filesystem::path& file,
                                    const std::filesystem::path& folder);
/// Those in a `folder` of the examples, by name, with the tour first.
std::vector<Example> examples(const std::string& folder = {});
/// As resources/examples.yaml groups them.
std::vector<ExampleGroup> exampleGroups();
/// The user's own, the latest first.
QStringList recentFiles();

constexpr const char* tour_example = "alvec-tour.yaml";

} // namespace lotka
