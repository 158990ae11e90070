#include "engine/workload/workload.hpp"

#include "engine/core/cancel.hpp"
#include "engine/core/limits.hpp"
#include "engine/workload/arrivals.hpp"
#include "engine/workload/distribution.hpp"
#include "engine/workload/source.hpp"
#include "engine/workload/workflow_shapes.hpp"

#include <algorithm>
#include <cmath>

namespace lotka {
namespace {

/// Adds the cloudlets of one source to the end of a workload.
class SourceDrawer {
public:
    SourceDrawer(Workload& workload, const Scenario& scenario, const Source& source,
                 std::size_t replication, const std::stop_token& stop)
        : workload_(workload), scenario_(scenario), source_(source), settings_(source.settings),
          replication_(replication), poll_(stop) {}

    void add() {
        range_ = {.name = source_.name,
                  .first = static_cast<std::uint32_t>(workload_.size()),
                  .trace = source_.trace};
        if (isWorkflow(source_))
            addWorkflows();
        else if (source_.trace)
            addRows(*source_.trace);
        else if (!source_.isClosedLoop())
            addGenerated();

        range_.count = static_cast<std::uint32_t>(workload_.size() - range_.first);
        requireRoom(0);
        // Whatever the source left unsaid is drawn, or takes its default.
        fill(workload_.deadline_s, "deadline_s", &Trace::deadline_s, infinity);
        fill(workload_.ram_mb, "ram_mb", &Trace::ram_mb, 0.0);
        fill(workload_.input_mb, "input_mb", &Trace::input_mb, 0.0);
        fill(workload_.output_mb, "output_mb", &Trace::output_mb, 0.0);
        fill(workload_.pes, "pes", &Trace::pes, 1);
        fill(workload_.vm, "vm", &Trace::vm, no_vm);
        fillCategories();
        workload_.source.append(static_cast<std::uint32_t>(workload_.sources.size()), range_.count);
        workload_.kind.append(source_.makesRequests() ? CloudletKind::Request : CloudletKind::Plain,
                              range_.count);
        workload_.service.append(
            source_.operation ? scenario_.operations[*source_.operation].service : 0, range_.count);
        workload_.run.append(0, workload_.size() - workload_.run.size());
        workload_.runtime_s.append(nullptr, workload_.size() - workload_.runtime_s.size());
        workload_.fetched_bytes.append(0.0, workload_.size() - workload_.fetched_bytes.size());
        workload_.sources.push_back(std::move(range_));
    }

private:
    Random stream(std::string_view quantity) const {
        return {scenario_.seed, replication_,
                "workload/" + source_.name + "/" + std::string(quantity)};
    }

    void requireRoom(std::size_t more) const {
        if (workload_.size() + more > limits::cloudlets)
            throw InputError({scenario_.file}, "the workload is past the limit of " +
                                                   counted(limits::cloudlets, "cloudlet") +
                                                   "; shorten or scale it");
    }

    std::vector<double> arrivals(std::optional<std::size_t> count) {
        Random random = stream("arrival");
        return drawArrivals(source_, count, random, poll_);
    }

    void addGenerated() {
        const std::optional<std::size_t> count = countOf(source_);
        const Node& arrival = settings_["arrival"];
        if (arrival.text("kind") == "at")
            workload_.arrival_s.append(arrival.number("time_s"), count.value_or(0));
        else
            workload_.arrival_s.append(arrivals(count));
        fill(workload_.length_mi, "length_mi", &Trace::length_mi, 0.0);
    }

    void addRows(const Trace& trace) {
        range_.rows = selectRows(source_);
        if (!trace.workflows.empty()) {
            addTableWorkflows(trace);
        } else if (trace.arrival_s.empty()) {
            std::vector<double> times = arrivals(range_.rows.size());
            range_.rows.resize(times.size());
            workload_.arrival_s.append(std::move(times));
        }
        const double cut_from_s = settings_.numberOr("cut_from_s", 0);
        const double time_scale = settings_.numberOr("time_scale", 1);
        const double length_scale = settings_.numberOr("length_scale", 1);
        const double mips = settings_.numberOr("reference_mips", 1000);
        const double spread_s = spreadOf(source_);
        Random random = stream("arrival");
        for (const std::uint32_t row : range_.rows) {
            poll_();
            const double late_s = spread_s > 0 ? random.uniform(0, spread_s) : 0;
            if (!trace.arrival_s.empty())
                workload_.arrival_s.append(
                    (trace.arrival_s[row] - cut_from_s + late_s) * time_scale + source_.delay_s);
            if (trace.hasLengths())
                workload_.length_mi.append(length_scale * (trace.length_mi.empty()
                                                               ? trace.runtime_s[row] * mips
                                                               : trace.length_mi[row]));
            if (trace.matrix_vms > 0)
                workload_.runtime_s.append(&trace.matrix_s[row * trace.matrix_vms]);
        }
        if (!trace.hasLengths())
            fill(workload_.length_mi, "length_mi", &Trace::length_mi, 0.0);
    }

    /// Marks the selected rows as tasks, and draws their workflows' arrivals if the table has none.
    void addTableWorkflows(const Trace& trace) {
        std::vector<std::shared_ptr<const Workflow>>& graphs = range_.workflows;
        for (std::size_t at = 0; at < range_.rows.size(); at += graphs.back()->tasks.size())
            graphs.push_back(std::ranges::lower_bound(trace.workflows, range_.rows[at], {},
                                                      &TableWorkflow::first_row)
                                 ->graph);
        std::vector<double> times;
        if (trace.arrival_s.empty()) {
            times = arrivals(graphs.size());
            graphs.resize(times.size());
        }
        for (std::size_t i = 0; i < graphs.size(); ++i) {
            openRun(*graphs[i]);
            if (!times.empty())
                workload_.arrival_s.append(times[i], graphs[i]->tasks.size());
        }
        range_.rows.resize(workload_.run.size() - range_.first);
    }

    void openRun(const Workflow& workflow) {
        workload_.runs.push_back({static_cast<CloudletId>(workload_.run.size()), &workflow});
        workload_.run.append(static_cast<std::uint32_t>(workload_.runs.size()),
                             workflow.tasks.size());
    }

    void addWorkflows() {
        Random random = stream("workflow");
        const double mips =
            settings_.numberOr("reference_mips", 1000) * settings_.numberOr("length_scale", 1);
        const int most_pes = mostPesOfTasks(source_, scenario_.widestPossible());
        for (const double time_s : arrivals(countOf(source_))) {
            const std::shared_ptr<const Workflow> workflow =
                source_.trace
                    ? source_.trace->workflow
                    : std::make_shared<Workflow>(generateWorkflow(
                          settings_.text("workflow"), settings_.count("tasks"), random, poll_));
            requireRoom(workflow->tasks.size());
            openRun(*workflow);
            workload_.arrival_s.append(time_s, workflow->tasks.size());
            const Trace* matrix = source_.runtimes.get();
            for (std::size_t task = 0; task < workflow->tasks.size(); ++task) {
                poll_();
                workload_.length_mi.append(
                    (matrix ? matrix->runtime_s[task] : workflow->tasks[task].runtime_s) * mips);
                workload_.runtime_s.append(matrix ? &matrix->matrix_s[task * matrix->matrix_vms]
                                                  : nullptr);
                workload_.fetched_bytes.append(
                    scenario_.stages_in ? workflow->tasks[task].unwritten_bytes : 0);
                workload_.ram_mb.append(workflow->tasks[task].ram_mb);
                workload_.pes.append(std::min(workflow->tasks[task].pes, most_pes));
            }
            range_.workflows.push_back(workflow);
        }
    }

    /// A cell of the file if there is one, or else a draw from the setting `key`, or else
    /// `otherwise`.
    template <class T>
    void fill(Column<T>& column, std::string_view key, std::vector<double> Trace::*cells,
              T otherwise) {
        const std::size_t count = workload_.size() - column.size();
        const bool in_file = source_.trace && !((*source_.trace).*cells).empty();
        const Node& setting = settings_[key];
        const double most = key == "pes" ? settings_.numberOr("max_pes", limits::pes) : infinity;
        if (!in_file && !setting.isMap()) {
            column.append(setting.isEmpty() ? otherwise
                                            : static_cast<T>(std::min(most, settings_.number(key))),
                          count);
            return;
        }
        const std::optional<Distribution> distribution =
            setting.isEmpty() ? std::nullopt
                              : std::optional(Distribution(setting, std::is_integral_v<T>));
        Random random = stream(key);
        std::vector<T> values = roomFor<T>(count);
        const bool draws_by_workflow = key == "deadline_s" && !range_.workflows.empty();
        if constexpr (std::is_same_v<T, double>) {
            if (!in_file && !draws_by_workflow) {
                distribution->drawMany(count, random, poll_, values);
                return column.append(std::move(values));
            }
        }
        double drawn = absent;
        std::uint32_t drawn_run = 0;
        for (std::size_t i = 0; i < count; ++i) {
            poll_();
            double value = in_file ? ((*source_.trace).*cells)[range_.rows[i]] : absent;
            if (std::isnan(value) && distribution) {
                const std::uint32_t run = draws_by_workflow ? workload_.run[range_.first + i] : 0;
                if (std::exchange(drawn_run, run) != run || !draws_by_workflow)
                    drawn = distribution->draw(random);
                value = drawn;
            }
            values.push_back(std::isnan(value) ? otherwise : static_cast<T>(std::min(value, most)));
        }
        column.append(std::move(values));
    }

    std::uint16_t categoryNamed(const std::string& name) {
        std::vector<std::string>& names = workload_.categories;
        const auto index = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
        if (index > limits::categories)
            throw InputError({scenario_.file}, "the workload is past the limit of " +
                                                   exactText(limits::categories) +
                                                   " categories; merge some");
        if (index == names.size())
            names.push_back(name);
        return static_cast<std::uint16_t>(index);
    }

    void fillCategories() {
        const Node& setting = settings_["category"];
        const bool in_file = source_.trace && !source_.trace->category.empty();
        if (!in_file && !setting.isMap()) {
            workload_.category.append(categoryNamed(setting.value), range_.count);
            return;
        }
        std::vector<std::uint16_t> choices;
        for (const Node& name : setting["values"].children)
            choices.push_back(categoryNamed(name.value));
        if (choices.empty())
            choices.push_back(categoryNamed(setting.value));
        const WeightedChoice choice(choices.size(), setting.numbers("weights"));
        Random random = stream("category");
        for (std::size_t i = 0; i < range_.count; ++i) {
            poll_();
            const std::string* cell = in_file ? &source_.trace->category[range_.rows[i]] : nullptr;
            workload_.category.append(cell && !cell->empty() ? categoryNamed(*cell)
                                                             : choices[choice.draw(random)]);
        }
    }

    Workload& workload_;
    const Scenario& scenario_;
    const Source& source_;
    const Node& settings_;
    std::size_t replication_;
    StopPoll poll_;
    SourceRange range_;
};

/// Sorts by the time as a float, which halves the memory, and looks up the exact one only for ties.
std::vector<std::uint32_t> arrivalOrder(const Column<double>& arrival_s, StopPoll poll) {
    using Entry = std::pair<float, std::uint32_t>;
    std::vector<Entry> keyed = roomFor<Entry>(arrival_s.size());
    for (std::uint32_t i = 0; i < arrival_s.size(); ++i)
        keyed.emplace_back(static_cast<float>(arrival_s[i]), i);
    std::sort(keyed.begin(), keyed.end(), [&](const Entry& a, const Entry& b) {
        poll();
        return a.first != b.first ? a.first < b.first
                                  : std::pair(arrival_s[a.second], a.second) <
                                        std::pair(arrival_s[b.second], b.second);
    });
    std::vector<std::uint32_t> order(keyed.size());
    std::ranges::transform(keyed, order.begin(), &Entry::second);
    return order;
}

void sortByArrival(Workload& workload, const std::stop_token& stop) {
    if (workload.arrival_s.isSorted())
        return;
    workload.numbers = arrivalOrder(workload.arrival_s, StopPoll(stop));
    const auto reorder = [&](auto&... columns) {
        ((throwIfStopped(stop), columns.reorder(workload.numbers)), ...);
    };
    reorder(workload.arrival_s, workload.length_mi, workload.deadline_s, workload.ram_mb,
            workload.pes, workload.vm, workload.source, workload.category, workload.run,
            workload.runtime_s, workload.input_mb, workload.output_mb, workload.kind,
            workload.service, workload.fetched_bytes);
    // The tasks of a workflow share an arrival, so they are still together and in order.
    for (CloudletId cloudlet = 0; cloudlet < workload.size() && !workload.runs.empty(); ++cloudlet)
        if (workload.isTask(cloudlet) &&
            (cloudlet == 0 || workload.run[cloudlet - 1] != workload.run[cloudlet]))
            workload.runs[workload.run[cloudlet] - 1].first = cloudlet;
}

} // namespace

CloudletId Workload::extend() {
    const auto repeatFirst = [](auto&... columns) { (columns.append(columns[0]), ...); };
    pes.append(std::max(pes[0], 1));
    repeatFirst(arrival_s, length_mi, deadline_s, source, category, input_mb, output_mb, ram_mb,
                kind, service);
    vm.append(no_vm);
    run.append(0U);
    runtime_s.append(nullptr);
    fetched_bytes.append(0.0);
    return static_cast<CloudletId>(size() - 1);
}

void Workload::listNumbers() {
    while (numbers.size() < size())
        numbers.push_back(static_cast<std::uint32_t>(numbers.size()));
}

double Workload::milestoneOf(CloudletId cloudlet) const {
    const Trace* table = sources[source[cloudlet]].trace.get();
    const bool has_own_deadline = !isTask(cloudlet) || (table && !table->deadline_s.empty());
    if (has_own_deadline || deadline_s[cloudlet] == infinity || taskOf(cloudlet).after_s == 0)
        return dueOf(cloudlet);
    const WorkflowRun& of = runOf(cloudlet);
    return of.arrival_s +
           deadline_s[cloudlet] * (1 - taskOf(cloudlet).after_s / of.workflow->critical_path_s);
}

Workload drawWorkload(const Scenario& scenario, std::size_t replication,
                      const std::stop_token& stop) {
    Workload workload;
    for (const Source& source : scenario.workload)
        SourceDrawer(workload, scenario, source, replication, stop).add();
    sortByArrival(workload, stop);
    workload.known = workload.drawn = workload.size();
    for (WorkflowRun& run : workload.runs)
        run.arrival_s = workload.arrival_s[run.first];
    return workload;
}

} // namespace lotka
