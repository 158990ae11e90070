#include "engine/scenario/file_names.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace lotka {
namespace fs = std::filesystem;
namespace {

/// Figures and tables only choose among the files that the rest of the tree names.
constexpr std::array sections_that_show{"style", "figures", "tables"};

void forEachFile(Node& tree, const std::function<void(std::string&)>& visit) {
    const std::function<void(Node&)> visitFunctions = [&](Node& node) {
        for (const char* key : {"invocations", "durations", "memory"})
            if (node.key == "functions")
                forEachValue(node, key, visit);
        std::ranges::for_each(node.children, visitFunctions);
    };
    for (Node& section : tree.children) {
        if (std::ranges::count(sections_that_show, section.key) > 0)
            continue;
        for (const char* key :
             {"file", "functions.invocations", "functions.durations", "functions.memory"})
            forEachValue(section, key, visit);
        visitFunctions(section);
    }
}

} // namespace

void forEachValue(Node& node, const std::string& key,
                  const std::function<void(std::string&)>& visit) {
    const bool named = node.key == key || node.key.ends_with("." + key);
    if (named && node.isScalar())
        visit(node.value);
    for (Node& child : node.children) {
        if (named && node.isList() && child.isScalar())
            visit(child.value);
        else
            forEachValue(child, key, visit);
    }
}

std::vector<std::string> filesNamedIn(Node tree) {
    std::set<std::string> names;
    forEachFile(tree, [&](const std::string& name) { names.insert(name); });
    return {names.begin(), names.end()};
}

bool isKeptTable(const fs::path& file) {
    constexpr std::size_t stem_size = 22;
    const std::string stem = file.stem().string();
    return stem.size() == stem_size && stem.starts_with("table-") && file.extension() == ".csv" &&
           file.parent_path().filename() == "inputs";
}

void renameFiles(Node& tree, const std::function<std::string(const std::string&)>& rename) {
    std::map<std::string, std::string> renamed;
    forEachFile(tree, [&](std::string& name) {
        std::string& new_name = renamed[name];
        name = new_name = rename(name);
    });
    const auto follow = [&](std::string& name) {
        name = renamed.contains(name) ? renamed.at(name) : name;
    };
    const std::function<void(Node&)> followLabels = [&](Node& node) {
        for (Node& child : node.children) {
            if (node.key == "labels")
                follow(child.key);
            else if (node.key == "order" || node.key == "hide" || node.key == "where" ||
                     node.key.ends_with("file"))
                follow(child.value);
            followLabels(child);
        }
    };
    for (const char* section : sections_that_show)
        if (tree.has(section) && !renamed.empty())
            followLabels(tree.child(section));
}

std::size_t sharedEndOf(const fs::path& one, const fs::path& other) {
    const std::vector<fs::path> a(one.begin(), one.end()), b(other.begin(), other.end());
    return static_cast<std::size_t>(
        std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin());
}

std::string shortestName(const std::string& file, const std::vector<std::string>& all) {
    const fs::path own = fs::path(file).lexically_normal();
    std::size_t shared = 0;
    for (const std::string& each : all)
        if (each.ends_with(own.filename().string()) && fs::path(each).lexically_normal() != own)
            shared = std::max(shared, sharedEndOf(own, fs::path(each).lexically_normal()));
    fs::path name = own.filename();
    for (fs::path rest = own.parent_path();
         shared-- > 0 && rest.has_filename() && rest.filename() != ".."; rest = rest.parent_path())
        name = rest.filename() / name;
    return name.generic_string();
}

std::string withoutFolders(std::string text, const std::vector<std::string>& names,
                           const fs::path& folder) {
    for (const std::string& name : names) {
        const std::string file = fs::path(name).filename().string();
        // A folder's name may hold spaces, so the known spellings go first.
        for (const fs::path& spelt : {fs::absolute(folder / name).lexically_normal(),
                                      fs::absolute(folder / name), folder / name, fs::path(name)})
            for (std::size_t at = 0;
                 spelt != file && (at = text.find(spelt.string(), at)) != std::string::npos;)
                text.replace(at, spelt.string().size(), file);
        for (std::size_t at = 0;
             !file.empty() && (at = text.find("/" + file, at)) != std::string::npos;) {
            const std::size_t start = text.find_last_of(" \"',\n(", at) + 1;
            text.erase(start, at + 1 - start);
            at = start;
        }
    }
    return text;
}

void relocateFiles(Node& tree, const fs::path& from, const fs::path& to) {
    const fs::path old_folder = fs::weakly_canonical(fs::absolute(from / "."));
    const fs::path new_folder = fs::weakly_canonical(fs::absolute(to / "."));
    if (old_folder == new_folder)
        return;
    renameFiles(tree, [&](const std::string& name) {
        return fs::path(name).is_absolute() ? name
                                            : (old_folder / name)
                                                  .lexically_normal()
                                                  .lexically_relative(new_folder)
                                                  .generic_string();
    });
}

} // namespace lotka
