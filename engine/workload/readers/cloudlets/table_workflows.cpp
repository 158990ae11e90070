#include "engine/workload/readers/cloudlets/table_workflows.hpp"

#include "engine/core/cancel.hpp"
#include "engine/workload/workflow_builder.hpp"

#include <boost/container_hash/hash.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace lotka {
namespace {

using Rows = std::vector<std::uint32_t>;

class RowLinker {
public:
    RowLinker(Table& table, const ColumnMap& columns, const Rows& kept, Trace& trace)
        : table_(table), columns_(columns), parents_column_(columns.at("parents")),
          workflow_column_(columns.contains("workflow") ? columns.at("workflow") : SIZE_MAX),
          kept_(kept), trace_(trace), poll_(table.stop()), is_kept_(table.rows()),
          parents_(table.rows()), first_task_(table.rows()) {
        for (const std::uint32_t row : kept)
            is_kept_[row] = true;
    }

    void link() {
        indexIds();
        for (const std::uint32_t row : kept_)
            readParents(row);
        for (const Rows& rows : groupRows())
            addWorkflow(rows);
        trace_.repeat.clear();
        keepRows(trace_, order_);
        for (const auto& [first_row, graph] : trace_.workflows)
            std::ranges::transform(graph->tasks, trace_.id.begin() + first_row, &Task::id);
        if (dropped_links_ > 0)
            table_.note("dropped " + counted(dropped_links_, "link") + " to skipped rows");
        if (early_tasks_ > 0)
            table_.note("a workflow arrives whole, with its earliest task, so the later arrivals "
                        "of " +
                        counted(early_tasks_, "task") + " were not kept");
    }

private:
    using Key = std::pair<std::string_view, std::string_view>; ///< A workflow, and an id in it.

    std::string_view workflowOf(std::size_t row) const {
        const std::string_view name = table_.cell(row, workflow_column_);
        return name == "-1" ? "" : name;
    }

    void indexIds() {
        if (!columns_.contains("id"))
            table_.refuseHeader("the table has parents but no ids for them to name; map id in "
                                "columns, or give parents: none");
        const std::size_t column = columns_.at("id");
        rows_.reserve(table_.rows());
        for (std::uint32_t row = 0; row < table_.rows(); ++row) {
            poll_();
            if (const std::string_view id = table_.cell(row, column);
                !id.empty() && !rows_.emplace(Key(workflowOf(row), id), row).second)
                table_.refuse(row, column, "is there twice in one workflow; rename one");
        }
    }

    /// Ids stand between blanks or punctuation, as in "2 3" and "['a', 'b']".
    void readParents(std::uint32_t row) {
        constexpr std::string_view gaps = " \t\r\n,;|[](){}'\"";
        std::string_view cell = table_.cell(row, parents_column_);
        if (cell.find_first_of(gaps) == std::string_view::npos ||
            rows_.contains({workflowOf(row), cell}))
            return addParent(row, cell);
        while (!cell.empty()) {
            const std::string_view id = cell.substr(0, cell.find_first_of(gaps));
            cell.remove_prefix(std::min(id.size() + 1, cell.size()));
            if (!id.empty())
                addParent(row, id);
        }
        std::ranges::sort(parents_[row]);
        parents_[row].erase(std::ranges::unique(parents_[row]).begin(), parents_[row].end());
    }

    void addParent(std::uint32_t row, std::string_view id) {
        poll_();
        auto parent = rows_.find({workflowOf(row), id});
        if (parent == rows_.end() && id.ends_with(".0")) // as pandas writes a column with gaps
            parent = rows_.find({workflowOf(row), id.substr(0, id.size() - 2)});
        if (parent == rows_.end() && (id == "-1" || statesNothing(id)))
            return;
        if (parent == rows_.end())
            table_.refuse(row, parents_column_,
                          fmt::format("names the parent {}, which is no id in its workflow; add it "
                                      "or remove the dependency",
                                      inQuotes(id)));
        if (is_kept_[parent->second])
            parents_[row].push_back(parent->second);
        else
            ++dropped_links_;
    }

    double arrivalOf(std::size_t row) const {
        return trace_.arrival_s.empty() ? 0 : trace_.arrival_s[row];
    }

    /// In the order of their first rows.
    std::vector<Rows> groupRows() const {
        // Union-find, with path halving.
        Rows leaders(table_.rows());
        std::iota(leaders.begin(), leaders.end(), 0);
        const auto leaderOf = [&](std::uint32_t row) {
            for (; leaders[row] != row; row = leaders[row])
                leaders[row] = leaders[leaders[row]];
            return row;
        };
        for (const std::uint32_t row : kept_) {
            for (const std::uint32_t parent : parents_[row]) {
                const std::uint32_t leader = leaderOf(parent);
                leaders[leaderOf(row)] = leader;
            }
        }
        std::vector<double> earliest_s(table_.rows(), infinity);
        for (const std::uint32_t row : kept_) {
            double& time_s = earliest_s[leaderOf(row)];
            time_s = std::min(time_s, arrivalOf(row));
        }
        std::map<std::pair<std::string_view, double>, std::size_t> numbers;
        std::vector<Rows> groups;
        for (const std::uint32_t row : kept_) {
            const std::string_view name = workflowOf(row);
            const auto [number, is_new] = numbers.try_emplace(
                {name, name.empty() ? earliest_s[leaderOf(row)] : 0}, groups.size());
            if (is_new)
                groups.emplace_back();
            groups[number->second].push_back(row);
        }
        return groups;
    }

    std::uint32_t copiesOf(std::uint32_t row) const {
        return trace_.repeat.empty() ? 1 : static_cast<std::uint32_t>(trace_.repeat[row]);
    }

    /// Numbers the tasks. Each copy of a row waits for every copy of its parents.
    void makeRoom(const Rows& rows) {
        std::size_t tasks = 0;
        for (const std::uint32_t row : rows) {
            first_task_[row] = static_cast<std::uint32_t>(tasks);
            tasks += copiesOf(row);
            for (const std::uint32_t parent : parents_[row])
                links_ += static_cast<double>(copiesOf(row)) * copiesOf(parent);
            if (order_.size() + tasks > limits::tasks || links_ > limits::links)
                table_.refuse(row, columns_.at("id"),
                              fmt::format("takes the table past the limit of {} or {}; cut it down",
                                          counted(limits::tasks, "task"),
                                          counted(limits::links, "link")));
        }
    }

    void addWorkflow(const Rows& rows) {
        constexpr double nominal_mips = 1000; // only to find the critical path
        makeRoom(rows);
        const double arrival_s = arrivalOf(
            std::ranges::min(rows, {}, [&](std::uint32_t row) { return arrivalOf(row); }));
        std::vector<Task> tasks;
        tasks.reserve(rows.size());
        for (const std::uint32_t row : rows) {
            poll_();
            Task task{.id = trace_.id[row],
                      .type = trace_.category.empty() ? "" : trace_.category[row],
                      .runtime_s = !trace_.runtime_s.empty() ? trace_.runtime_s[row]
                                   : !trace_.length_mi.empty()
                                       ? trace_.length_mi[row] / nominal_mips
                                       : 0};
            for (const std::uint32_t parent : parents_[row])
                for (std::uint32_t copy = 0; copy < copiesOf(parent); ++copy)
                    task.parents.push_back({first_task_[parent] + copy, 0});
            for (std::uint32_t copy = 0; copy < copiesOf(row); ++copy)
                tasks.emplace_back(task).id += copiesOf(row) > 1 ? "#" + std::to_string(copy) : "";
            order_.insert(order_.end(), copiesOf(row), row);
            if (arrivalOf(row) > arrival_s) {
                ++early_tasks_;
                trace_.arrival_s[row] = arrival_s;
            }
        }
        const auto first_row = static_cast<std::uint32_t>(order_.size() - tasks.size());
        Workflow workflow = linkWorkflow(std::move(tasks), table_.placeOf(rows[0]));
        workflow.name = workflowOf(rows[0]);
        trace_.workflows.push_back({first_row, std::make_shared<Workflow>(std::move(workflow))});
    }

    Table& table_;
    const ColumnMap& columns_;
    std::size_t parents_column_;
    std::size_t workflow_column_; ///< Past the last if there is none.
    const Rows& kept_;
    Trace& trace_;
    StopPoll poll_;
    std::vector<bool> is_kept_;
    std::unordered_map<Key, std::uint32_t, boost::hash<Key>> rows_;
    std::vector<Rows> parents_;
    Rows first_task_; ///< Of each row, within its workflow.
    Rows order_;      ///< The row of each task so far.
    double links_ = 0;
    std::size_t dropped_links_ = 0;
    std::size_t early_tasks_ = 0;
};

} // namespace

void keepRows(Trace& trace, const std::vector<std::uint32_t>& rows) {
    const auto keep = [&]<class T>(std::vector<T>& column) {
        std::vector<T> kept;
        kept.reserve(column.empty() ? 0 : rows.size());
        for (std::size_t i = 0; i < rows.size() && !column.empty(); ++i)
            kept.push_back(column[rows[i]]);
        column = std::move(kept);
    };
    keep(trace.id);
    keep(trace.category);
    for (std::vector<double>* column :
         {&trace.arrival_s, &trace.length_mi, &trace.runtime_s, &trace.pes, &trace.deadline_s,
          &trace.ram_mb, &trace.vm, &trace.repeat, &trace.input_mb, &trace.output_mb})
        keep(*column);
    trace.rows = rows.size();
}

void linkTableRows(Table& table, const ColumnMap& columns, const std::vector<std::uint32_t>& kept,
                   Trace& trace) {
    RowLinker(table, columns, kept, trace).link();
}

} // namespace lotka
