#include "engine/io/pack/pack.hpp"

#include "engine/core/files/output_folder.hpp"
#include "engine/core/files/sheet.hpp"
#include "engine/core/files/zip_writer.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/io/results/run_tables.hpp"
#include "engine/io/scenario_file.hpp"
#include "engine/io/summary/summary.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/io/yaml/yaml_patch.hpp"
#include "engine/scenario/file_names.hpp"

#include <fmt/format.h>

namespace lotka {
namespace fs = std::filesystem;
namespace {

std::string csvCell(const std::string& text) {
    CsvWriter cell;
    return (cell << text).take();
}

/// `csv` with each cell that is a key of `changes` replaced.
std::string withCells(std::string_view csv,
                      const std::map<std::string, std::string, std::less<>>& changes) {
    std::string changed;
    bool is_quoted = false;
    for (std::size_t start = 0, at = 0; at <= csv.size(); ++at) {
        const char letter = at < csv.size() ? csv[at] : '\n';
        is_quoted = is_quoted != (letter == '"');
        if (at < csv.size() && (is_quoted || (letter != ',' && letter != '\n' && letter != '\r')))
            continue;
        const std::string_view cell = csv.substr(start, at - start);
        const auto change = changes.find(cell);
        changed.append(change == changes.end() ? cell : change->second).append(csv.substr(at, 1));
        start = at + 1;
    }
    return changed;
}

/// The names of a folder's files of one kind. Version 0.1 kept no record of them.
std::set<std::string> namesOfKind(const fs::path& folder, Output kind) {
    std::set<std::string> names = OutputFolder::listed(folder, kind);
    if (kind == Output::Results && !OutputFolder::listed(folder)) {
        names.insert(manifest_name);
        for (const RunTable& table : runTables())
            names.insert(table.file);
        for (const auto& [name, text] : summaries)
            names.insert(name);
    }
    std::erase_if(names,
                  [&](const std::string& name) { return !fs::is_regular_file(folder / name); });
    return names;
}

class Packer {
public:
    void addScenario(const fs::path& file, const std::string& text) {
        Node tree = parseScenario(text, file.string());
        tree.set({"manifest", "files"}, {});
        takeInputs(tree, file, "");
        const std::string name = file.filename().string() + (isYaml(file) ? "" : ".yaml");
        writeFile(staging_.path() / "scenario", patchYaml(text, tree).value_or(writeYaml(tree)));
        files_[name] = staging_.path() / "scenario";
    }

    /// Figures are left out, as they are drawn again from these.
    void addResults(const fs::path& folder) {
        OutputFolder staged(staging_.path() / "results", {});
        std::map<std::string, Output> kinds;
        for (const Output kind : {Output::Results, Output::Tuning, Output::Sensitivity})
            for (const std::string& name : namesOfKind(folder, kind))
                kinds[name] = kind;
        if (kinds.empty())
            throw InputError({folder.string()},
                             "there are no results here; name a folder that --out has written");
        for (const auto& [name, kind] : kinds)
            if (isYaml(name))
                staged.write(name, kind, storedScenario(folder / name));
        for (const auto& [name, kind] : kinds)
            if (!isYaml(name))
                addTable(folder / name, kind, staged);
        staged.commit({});
        for (const fs::path& file : fs::directory_iterator(staged.path()))
            files_["results/" + file.filename().string()] = file;
    }

    std::size_t write(const fs::path& zip, const std::stop_token& stop) const {
        std::uintmax_t bytes = 0;
        for (const auto& [name, file] : files_) {
            bytes += fs::file_size(file) + 512;
            if (std::error_code absent_zip; fs::equivalent(file, zip, absent_zip))
                throw InputError({zip.string()},
                                 "this is an input of the study; pack it under another name");
        }
        if (bytes > limits::pack_bytes || files_.size() > limits::pack_files)
            throw InputError(
                {zip.string()},
                fmt::format("the study is past the limit of {} MB or {}; leave out the "
                            "results, or cut the inputs down",
                            limits::pack_bytes >> 20, counted(limits::pack_files, "file")));
        prepareFolder(fs::absolute(zip).parent_path());
        writeZip(zip, files_, stop);
        return inputs_.size();
    }

private:
    /// Its name in the zip. It keeps its own, which tells its format, and the folder that tells it
    /// from a namesake among `all`.
    const std::string& addInput(const fs::path& given, const std::vector<std::string>& all,
                                const fs::path& named_in) {
        if (!fs::exists(given))
            throw InputError({named_in.string()},
                             "its input " + inQuotes(given.string()) +
                                 " is missing; put it back, or correct its name");
        const auto [known, is_new] = inputs_.try_emplace(fs::canonical(given));
        if (!is_new)
            return known->second;
        const bool has_name =
            given.has_filename() && given.filename() != "." && given.filename() != "..";
        const std::string own = has_name ? shortestName(fs::absolute(given).string(), all)
                                         : known->first.filename().string();
        std::string name = "inputs/" + own;
        for (int number = 2; !taken_.insert(lowercase(name)).second; ++number)
            name = fmt::format("inputs/namesake-{}/{}", number, own);
        if (!fs::is_directory(given))
            files_[name] = given;
        else
            for (fs::recursive_directory_iterator entry(given), end; entry != end; ++entry)
                if (entry->path().filename().string().starts_with('.'))
                    entry.disable_recursion_pending();
                else if (entry->is_regular_file())
                    files_[name + "/" + entry->path().lexically_relative(given).generic_string()] =
                        *entry;
        return known->second = name;
    }

    /// Gives the files of `tree`, the content of `file`, their names in the zip after `prefix`.
    void takeInputs(Node& tree, const fs::path& file, const std::string& prefix) {
        spellings_.push_back(file.filename().string());
        std::vector<std::string> all = filesNamedIn(tree);
        for (std::string& name : all)
            name = fs::absolute(file.parent_path() / name).string();
        renameFiles(tree, [&](const std::string& name) {
            const std::string& packed = addInput(file.parent_path() / name, all, file);
            spellings_.push_back(fs::weakly_canonical(file.parent_path() / name).string());
            labels_.try_emplace(csvCell(name), csvCell(packed));
            return prefix + packed;
        });
        if (prefix.empty())
            spellings_.push_back(fs::absolute(file).lexically_normal().string());
    }

    /// Tables label the points of a sweep over files with their names.
    std::string storedScenario(const fs::path& file) {
        Node tree = parseScenario(readText(file, limits::scenario_bytes), file.string());
        Problems ignored; // Reading the results reports them.
        const Design before = designOfResults(tree, file.string(), ignored);
        tree.set({"manifest", "files"}, {}); // Only to resume work in that folder.
        takeInputs(tree, file, "../");
        const Design after = designOf(tree, file.string(), ignored);
        for (std::size_t i = 0; i < before.axes.size() && tree.has("manifest"); ++i) {
            const Axis& axis = before.axes[i];
            if (axis.labels == after.axes[i].labels && axis.labels_in_tables.empty())
                continue;
            Node labels = Node::list();
            for (std::size_t step = 0; step < axis.labels.size(); ++step) {
                const std::string& moved = after.axes[i].labels[step];
                labels.children.push_back(
                    Node::scalar(moved.substr(moved.starts_with("../") ? 3 : 0)));
                const auto& old =
                    axis.labels_in_tables.empty() ? axis.labels : axis.labels_in_tables;
                labels_[csvCell(old[step])] = csvCell(labels.children.back().value);
            }
            tree.set({"manifest", "labels", axis.path + " in tables"}, std::move(labels));
            has_file_labels_ = true;
        }
        return writeYaml(tree);
    }

    void addTable(const fs::path& file, Output kind, OutputFolder& staged) const {
        const std::string name = file.filename().string();
        const bool has_messages =
            name == "failures.csv" || name == "warnings.csv" || name.ends_with("trials.csv");
        if (name == "summary.tex" && has_file_labels_)
            return; // Its labels are set in LaTeX.
        if (has_file_labels_ || has_messages || kind != Output::Results) {
            const std::string text = readText(file, SIZE_MAX);
            staged.write(name, kind, withCells(text, changesFor(text, has_messages, file)));
        } else {
            staged.write(name, kind, "");
            readBlocks(file, [&](std::string_view block) { staged.write(name, kind, block); });
        }
        if (name == "timing.csv")
            staged.varies(name);
    }

    /// The labels, and with `has_messages` each other cell that names a file by its folder.
    std::map<std::string, std::string, std::less<>>
    changesFor(const std::string& csv, bool has_messages, const fs::path& file) const {
        auto changes = labels_;
        const Sheet sheet = has_messages ? Sheet(csv, ',', file.string()) : Sheet();
        for (std::size_t row = 1; row < sheet.rows(); ++row)
            for (std::size_t column = 1; column < sheet.width(row); ++column)
                if (const std::string cell(sheet.cell(row, column));
                    cell.find('/') != std::string::npos && !changes.contains(csvCell(cell)))
                    changes[csvCell(cell)] = csvCell(withoutFolders(cell, spellings_, {}));
        return changes;
    }

    TemporaryFolder staging_;
    std::map<std::string, fs::path> files_;  ///< By name in the zip.
    std::map<fs::path, std::string> inputs_; ///< Each one's name in the zip.
    std::set<std::string> taken_;            ///< In lower case, as some file systems ignore case.
    std::vector<std::string> spellings_;     ///< Of the scenarios and their inputs.
    std::map<std::string, std::string, std::less<>> labels_; ///< Cells that name an input.
    bool has_file_labels_ = false;
};

} // namespace

std::size_t pack(const Packing& packing, const fs::path& zip, const std::stop_token& stop) {
    if (!isPack(zip))
        throw InputError({zip.string()}, "a study is packed as a zip; end the name with .zip");
    Packer packer;
    if (!packing.scenario.empty())
        packer.addScenario(packing.scenario, packing.text);
    if (!packing.results.empty())
        packer.addResults(packing.results);
    return packer.write(zip, stop);
}

} // namespace lotka
