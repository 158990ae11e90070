#include "engine/core/files/output_folder.hpp"

#include "engine/core/settings/problem.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>
#include <sstream>

namespace lotka {
namespace fs = std::filesystem;
namespace {

constexpr std::array<std::string_view, 4> output_names{"results", "figures", "tuning",
                                                       "sensitivity"};

} // namespace

std::uint32_t checksumOfFile(const fs::path& file) {
    std::uint32_t checksum = 0;
    readBlocks(file, [&](std::string_view block) { checksum = checksumOf(block, checksum); });
    return checksum;
}

OutputFolder::OutputFolder(fs::path folder, std::vector<fs::path> inputs)
    : folder_(std::move(folder)), inputs_(std::move(inputs)), lock_(folder_),
      record_(readRecord(folder_)) {
    AtomicFile::removeAbandoned(folder_);
}

OutputFolder::Record OutputFolder::readRecord(const fs::path& folder) {
    Record record;
    std::ifstream in(folder / record_name);
    for (std::string line; std::getline(in, line);) {
        std::istringstream words(line);
        std::string kind, name;
        std::int64_t checksum = 0;
        std::getline(words >> kind >> checksum >> std::ws, name);
        const auto* known = std::ranges::find(output_names, kind);
        if (known != output_names.end() && !name.empty() && fs::path(name).filename() == name)
            record.emplace(name,
                           Entry{static_cast<Output>(known - output_names.begin()), checksum});
    }
    return record;
}

void OutputFolder::writeRecord() const {
    std::string text = "# The files that Lotka wrote here, and may replace, with their CRC-32.\n";
    for (const auto& [name, entry] : record_)
        text += fmt::format("{} {} {}\n", output_names.at(static_cast<std::size_t>(entry.kind)),
                            entry.checksum, name);
    writeFile(folder_ / record_name, text);
}

std::optional<std::set<std::string>> OutputFolder::listed(const fs::path& folder) {
    if (!fs::exists(folder / record_name))
        return std::nullopt;
    std::set<std::string> names;
    for (const auto& [name, entry] : readRecord(folder))
        names.insert(name);
    return names;
}

std::set<std::string> OutputFolder::listed(const fs::path& folder, Output kind) {
    std::set<std::string> names;
    for (const auto& [name, entry] : readRecord(folder))
        if (entry.kind == kind)
            names.insert(name);
    return names;
}

std::vector<std::string> OutputFolder::damaged(const fs::path& folder, Output kind) {
    const Record record = readRecord(folder);
    std::vector<std::string> names;
    for (const auto& [name, entry] : record)
        if (entry.kind == kind && !isAsRecorded(record, folder / name))
            names.push_back(name);
    return names;
}

void OutputFolder::adopt(const std::string& name, Output kind) {
    record_.emplace(name, Entry{kind, checksumOfFile(folder_ / name)});
}

bool OutputFolder::isAsRecorded(const Record& record, const fs::path& file) {
    const auto [first, end] = record.equal_range(file.filename().string());
    if (first == end || !fs::is_regular_file(file))
        return false;
    const std::int64_t checksum = checksumOfFile(file);
    return std::any_of(first, end, [&](const auto& listed) {
        return listed.second.checksum == checksum || listed.second.checksum == any_content;
    });
}

bool OutputFolder::owns(const std::string& name) const {
    return isAsRecorded(record_, folder_ / name);
}

bool OutputFolder::isInput(const std::string& name) const {
    std::error_code missing;
    return std::ranges::any_of(inputs_, [&](const fs::path& input) {
        return fs::equivalent(input, folder_ / name, missing);
    });
}

void OutputFolder::claim(const std::vector<std::string>& names, std::optional<Output> kind) const {
    Problems problems;
    for (const std::string& name : names) {
        const Place place{(folder_ / name).string()};
        if (isInput(name))
            problems.push_back({place, "this is an input, and the output would replace it; rename "
                                       "it, or write to another folder"});
        else if (fs::exists(fs::symlink_status(folder_ / name)) && !owns(name))
            problems.push_back(
                {place,
                 fmt::format("{}, and the output would replace it; move it, or write to "
                             "another folder",
                             record_.contains(name) ? "this file has changed since Lotka wrote it"
                                                    : "Lotka has no record of writing this file")});
        else if (const auto listed = record_.find(name); kind && listed != record_.end() &&
                                                         listed->second.kind != kind &&
                                                         fs::exists(folder_ / name))
            problems.push_back(
                {place,
                 fmt::format("this file belongs to the {} here, and other output would "
                             "replace it; rename the figure or table of that name",
                             output_names.at(static_cast<std::size_t>(listed->second.kind)))});
    }
    if (!problems.empty())
        throw InputError(std::move(problems));
}

void OutputFolder::write(const std::string& name, Output kind, std::string_view bytes) {
    if (!pending_.contains(name))
        claim({name}, kind);
    Pending& pending = pending_.try_emplace(name, folder_ / name, kind).first->second;
    pending.file.write(bytes);
    pending.entry.checksum = checksumOf(bytes, static_cast<std::uint32_t>(pending.entry.checksum));
}

std::vector<std::string> OutputFolder::commit(const std::set<Output>& stale) {
    Record next;
    std::vector<std::string> removed;
    for (const auto& [name, entry] : record_) {
        if (pending_.contains(name))
            continue;
        if (!stale.contains(entry.kind) || kept_.contains(name))
            next.emplace(name, entry);
        else if (owns(name) && !isInput(name))
            removed.push_back(name);
    }
    for (auto& [name, pending] : pending_) {
        pending.file.finish();
        record_.emplace(name, pending.entry);
        next.emplace(name, pending.entry);
    }
    writeRecord(); // With old and new, so that a kill in the middle leaves every file known.
    for (const std::string& name : removed)
        fs::remove(folder_ / name);
    for (auto& [name, pending] : pending_)
        pending.file.commit();
    pending_.clear();
    record_ = std::move(next);
    writeRecord();
    return removed;
}

} // namespace lotka
