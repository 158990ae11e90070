#include "engine/workload/workflow_builder.hpp"

#include "engine/core/text.hpp"

#include <array>
#include <unordered_set>
#include <utility>

namespace lotka {
namespace {

/// The dependencies among tasks, by number.
class Ancestry {
public:
    explicit Ancestry(std::size_t tasks) {
        for (Side& side : sides_)
            side = {std::vector<std::vector<std::size_t>>(tasks), std::vector<std::size_t>(tasks)};
    }

    void link(std::size_t parent, std::size_t child) {
        sides_[0].next[parent].push_back(child);
        sides_[1].next[child].push_back(parent);
    }

    /// Searches from both ends, on the side that has less to do. So a join of thousands of tasks,
    /// as in Montage, is met and never opened.
    bool leads(std::size_t from, std::size_t to) {
        ++searches_;
        std::array<std::vector<std::size_t>, 2> found{{{from}, {to}}};
        std::array<std::size_t, 2> opened{}, work{};
        sides_[0].seen_in[from] = sides_[1].seen_in[to] = searches_;
        while (opened[0] < found[0].size() && opened[1] < found[1].size()) {
            const auto costOf = [&](std::size_t side) {
                return work.at(side) + 1 +
                       sides_.at(side).next[found.at(side)[opened.at(side)]].size();
            };
            const std::size_t side = costOf(0) <= costOf(1) ? 0 : 1;
            work.at(side) = costOf(side);
            for (const std::size_t task : sides_.at(side).next[found.at(side)[opened.at(side)++]]) {
                if (sides_.at(1 - side).seen_in[task] == searches_)
                    return true;
                if (std::exchange(sides_.at(side).seen_in[task], searches_) != searches_)
                    found.at(side).push_back(task);
            }
        }
        return false;
    }

private:
    struct Side {
        std::vector<std::vector<std::size_t>> next; ///< Children, or parents.
        std::vector<std::size_t> seen_in;           ///< The last search that came to each task.
    };

    std::array<Side, 2> sides_;
    std::size_t searches_ = 0;
};

} // namespace

void addParentsByFiles(std::vector<TaskEntry>& entries, const std::string& file, Problems& notes) {
    constexpr std::size_t several = SIZE_MAX;
    std::unordered_map<std::string_view, std::size_t> numbers, writers;
    for (std::size_t task = 0; task < entries.size(); ++task) {
        numbers.emplace(entries[task].id, task);
        for (const TaskEntry::File& output : entries[task].outputs)
            if (std::size_t& writer = writers.try_emplace(output.name, task).first->second;
                writer != task)
                writer = several;
    }
    Ancestry ancestry(entries.size());
    for (std::size_t task = 0; task < entries.size(); ++task)
        for (const std::string& name : entries[task].parents)
            if (const auto parent = numbers.find(name); parent != numbers.end())
                ancestry.link(parent->second, task);
    std::size_t added = 0;
    for (std::size_t task = 0; task < entries.size(); ++task) {
        std::unordered_set<std::string> parents(entries[task].parents.begin(),
                                                entries[task].parents.end());
        for (const TaskEntry::File& input : entries[task].inputs) {
            const auto found = writers.find(input.name);
            const std::size_t writer = found == writers.end() ? several : found->second;
            if (writer == several || writer == task || !parents.insert(entries[writer].id).second ||
                ancestry.leads(writer, task) || ancestry.leads(task, writer))
                continue;
            entries[task].parents.push_back(entries[writer].id);
            ancestry.link(writer, task);
            ++added;
        }
    }
    if (added > 0)
        notes.push_back(
            warningAbout(file, "added " + counted(added, "edge") +
                                   " from the writer of a file to a job that reads it"));
}

} // namespace lotka
