#include "engine/io/results/checkpoint.hpp"

#include "engine/core/files/files.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/io/yaml/yaml.hpp"

#include <fmt/format.h>

#include <sstream>

namespace lotka {
namespace fs = std::filesystem;
namespace {

/// The place of a run's reasons, which no table holds, among the tables.
std::size_t reasonsTable() {
    return runTables().size();
}

/// The place of the names that a run recorded, for which its rows have further cells.
std::size_t recordedTable() {
    return reasonsTable() + 1;
}

constexpr const char* failed_mark = "failed";

/// The identity of each attempt under `home`, by its folder.
std::map<fs::path, Node> attemptsIn(const fs::path& home) {
    std::map<fs::path, Node> attempts;
    std::error_code none;
    for (const fs::path& folder : fs::directory_iterator(home, none))
        if (Node identity = manifestIn(folder); !identity.isEmpty())
            attempts[folder] = std::move(identity);
    return attempts;
}

/// How many runs an attempt's index lists that did not fail on their input.
std::size_t soundRunsIn(const fs::path& attempt) {
    std::size_t count = 0;
    std::ifstream in(attempt / "index");
    for (std::string line; std::getline(in, line);) {
        std::size_t number = 0;
        bool failed = true;
        count += std::istringstream(line) >> number >> failed && !failed ? 1 : 0;
    }
    return count;
}

} // namespace

Work studyWork(const fs::path& results, Node manifest, bool cloudlets) {
    std::string columns;
    for (const RunTable& table : runTables())
        columns += table.file + joined(table.columns);
    manifest.set({"manifest", "columns"}, Node::scalar(checksumOf(columns)));
    manifest.set({"manifest", "cloudlets"}, Node::scalar(cloudlets ? "true" : "false"));
    return {results / unfinished_name, std::move(manifest)};
}

std::string changeOfWork(const Node& before, const Node& now) {
    const Node& was = before["manifest"];
    const Node& is = now["manifest"];
    if (std::string change = changeBetween(before, now); !change.empty())
        return change;
    if (was["cloudlets"] != is["cloudlets"])
        return fmt::format("it was started {} --cloudlets",
                           was.flag("cloudlets") ? "with" : "without");
    if (was["columns"] != is["columns"])
        return "it was started by a build of Lotka with other columns";
    for (const auto& [work, section] :
         {std::pair("tuning", "tune"), {"sensitivity", "sensitivity"}})
        if (is.flag(work) && before[section] != now[section])
            return changedSetting(Node::map({{section, before[section]}}),
                                  Node::map({{section, now[section]}}));
    for (const Node& file : is["files"].children) // Those that a tuning may choose between.
        if (file != was["files"][file.key])
            return fmt::format("the input {} has changed", inQuotes(file.key));
    return {};
}

std::unique_ptr<Checkpoint> Checkpoint::begin(const Work& work) {
    fs::path folder;
    for (int attempt = 1; folder.empty() || fs::exists(folder); ++attempt)
        folder = work.home / std::to_string(attempt);
    prepareFolder(folder);
    writeFile(folder / manifest_name, writeYaml(work.identity));
    return std::make_unique<Checkpoint>(folder);
}

std::unique_ptr<Checkpoint> Checkpoint::resume(const Work& work) {
    std::unique_ptr<Checkpoint> best;
    std::string refusal;
    for (const auto& [folder, identity] : attemptsIn(work.home)) {
        if (std::string change = changeOfWork(identity, work.identity); !change.empty()) {
            if (!fs::exists(folder / failed_mark))
                refusal = std::move(change);
        } else if (auto found = std::make_unique<Checkpoint>(folder);
                   !best || found->size() > best->size()) {
            best = std::move(found);
        }
    }
    if (!best && !refusal.empty())
        throw cannotResume(work.home.parent_path(), refusal);
    return best;
}

void Checkpoint::requireNoOther(const Work& work) {
    for (const auto& [folder, identity] : attemptsIn(work.home)) {
        const std::string change = changeOfWork(identity, work.identity);
        if (change.empty() || fs::exists(folder / failed_mark))
            continue;
        if (const std::size_t runs = soundRunsIn(folder); runs > 0)
            throw InputError(
                {work.home.parent_path().string()},
                fmt::format("this would drop {} of work that was interrupted here and is not the "
                            "same, as {}; finish that as it was started with --resume, write to "
                            "another folder, or add --replace",
                            counted(runs, "finished run"), change));
    }
}

bool Checkpoint::holdsAnotherStudy(const Work& work) {
    return std::ranges::any_of(attemptsIn(work.home), [&](const auto& attempt) {
        return !isSameStudy(attempt.second, work.identity);
    });
}

Checkpoint::Checkpoint(fs::path folder)
    : folder_(std::move(folder)), rows_(folder_ / "rows", std::ios::binary | std::ios::app),
      index_(folder_ / "index", std::ios::binary | std::ios::app),
      reader_(folder_ / "rows", std::ios::binary) {
    index_ << '\n'; // ends a line that a kill cut short
    flush(rows_);
    flush(index_);
    rows_size_ = fs::file_size(folder_ / "rows");
    readIndex();
}

/// A line is a run's number, whether it failed on its input, and the count and places of its
/// blocks.
void Checkpoint::readIndex() {
    std::ifstream in(folder_ / "index");
    for (std::string line; std::getline(in, line);) {
        std::istringstream words(line);
        std::size_t number = 0, count = 0;
        Kept kept;
        words >> number >> kept.failed_on_input >> count;
        for (Block block{}; words >> block.table >> block.offset >> block.size >> block.checksum &&
                            block.size <= rows_size_ && block.offset <= rows_size_ - block.size &&
                            checksumOf(textOf(block)) == block.checksum;)
            kept.blocks.push_back(block);
        if (count > 0 && kept.blocks.size() == count)
            runs_[number] = std::move(kept);
    }
}

void Checkpoint::flush(std::ofstream& stream) const {
    if (!stream.flush())
        throw std::system_error(errno, std::generic_category(),
                                "cannot write to " + folder_.string());
}

Checkpoint::Block Checkpoint::append(std::size_t table, std::string_view text) {
    const std::uint32_t checksum = checksumOf(text);
    const std::scoped_lock lock(mutex_);
    if (!rows_.write(text.data(), std::ssize(text)))
        flush(rows_);
    return {table, std::exchange(rows_size_, rows_size_ + text.size()), text.size(), checksum};
}

void Checkpoint::add(const Design& design, const Run& run) {
    Kept kept{run.failed_on_input};
    const auto keep = [&](std::size_t table, std::string_view text) {
        if (!text.empty())
            kept.blocks.push_back(append(table, text));
    };
    const std::vector<std::string> recorded = recordedNames({&run, 1});
    for (std::size_t table = 0; table < runTables().size(); ++table) {
        CsvWriter out([&](std::string_view text) { keep(table, text); });
        writeRows(runTables()[table], design, run, recorded, out);
        keep(table, out.take());
    }
    keep(reasonsTable(), joined(run.results.reasons, "\n"));
    keep(recordedTable(), joined(recorded, "\n"));
    enter(design.numberOf(run.case_index, run.replication), std::move(kept));
}

void Checkpoint::add(std::size_t number, std::string_view text) {
    enter(number, {.blocks = {append(0, text)}});
}

std::optional<std::string> Checkpoint::find(std::size_t number) {
    const std::scoped_lock lock(mutex_);
    const auto found = runs_.find(number);
    if (found == runs_.end())
        return std::nullopt;
    return textOf(found->second.blocks.front());
}

void Checkpoint::enter(std::size_t number, Kept kept) {
    std::string line = fmt::format("{} {:d} {}", number, kept.failed_on_input, kept.blocks.size());
    for (const Block& block : kept.blocks)
        line += fmt::format(" {} {} {} {}", block.table, block.offset, block.size, block.checksum);
    const std::scoped_lock lock(mutex_);
    flush(rows_);
    index_ << line << '\n';
    flush(index_);
    runs_[number] = std::move(kept);
}

std::string Checkpoint::textOf(const Block& block) const {
    std::string text(block.size, '\0');
    reader_.seekg(static_cast<std::streamoff>(block.offset));
    if (!reader_.read(text.data(), std::ssize(text)))
        throw std::runtime_error("cannot read " + (folder_ / "rows").string());
    return text;
}

void Checkpoint::forEachBlock(std::size_t table,
                              const std::function<void(std::string_view)>& take) const {
    for (const auto& [number, kept] : runs_)
        for (const Block& block : kept.blocks)
            if (block.table == table)
                take(textOf(block));
}

std::vector<std::string> Checkpoint::linesOf(const Kept& kept, std::size_t table) const {
    std::vector<std::string> lines;
    const auto block = std::ranges::find(kept.blocks, table, &Block::table);
    std::istringstream text(block == kept.blocks.end() ? "" : textOf(*block));
    for (std::string line; std::getline(text, line);)
        lines.push_back(line);
    return lines;
}

std::vector<Run> Checkpoint::read(const Design& design) const {
    std::map<std::vector<std::string>, std::vector<const Kept*>> by_recorded;
    for (const auto& [number, kept] : runs_)
        by_recorded[linesOf(kept, recordedTable())].push_back(&kept);
    std::map<std::size_t, Run> runs;
    for (std::size_t i = 0; i < runTables().size(); ++i) {
        const RunTable& table = runTables()[i];
        if (!table.read)
            continue;
        for (const auto& [recorded, alike] : by_recorded) {
            std::string text = headerOf(table, design, recorded);
            for (const Kept* kept : alike)
                for (const Block& block : kept->blocks)
                    text += block.table == i ? textOf(block) : "";
            readRows(table, design, text, (folder_ / "rows").string(), runs);
        }
    }
    std::vector<Run> ordered;
    for (const auto& [number, kept] : runs_) {
        Run& run = ordered.emplace_back(std::move(runs.at(number)));
        run.failed_on_input = kept.failed_on_input;
        if (std::vector<std::string> reasons = linesOf(kept, reasonsTable()); !reasons.empty())
            run.results.reasons = std::move(reasons);
    }
    return ordered;
}

void Checkpoint::markFailed() const {
    writeFile(folder_ / failed_mark, "");
}

void Checkpoint::discard(bool all) {
    rows_.close();
    index_.close();
    reader_.close();
    std::error_code others_remain;
    fs::remove_all(all ? folder_.parent_path() : folder_);
    fs::remove(folder_.parent_path(), others_remain);
}

} // namespace lotka
