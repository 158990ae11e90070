#include "engine/io/results/cloudlet_tables.hpp"

namespace lotka {
namespace {

/// The name that its table gives it, or else its source's and its number there.
std::string workflowName(const SourceRange& source, std::size_t index) {
    const std::string& own = source.workflows[index]->name;
    return own.empty() ? source.name + "#" + std::to_string(index) : own;
}

std::string idOfNumber(const Results& results, std::size_t number) {
    return idOf(sourceOf(results, number), number);
}

std::vector<std::string> withTimeColumns(std::vector<std::string> columns) {
    columns.emplace_back("due_s");
    for (const AccountPart& part : timeParts())
        columns.emplace_back(part.name);
    return columns;
}

void writeTimes(const Results& results, std::size_t number, CsvWriter& out) {
    const double due_s = results.cloudlets[number].due_s;
    out << (due_s < infinity ? due_s : absent);
    for (std::size_t part = 0; part < timeParts().size(); ++part)
        out << (results.times.empty() ? absent : results.times[number].all[part]);
}

void writeRequests(const Run& run, const RunTable::Row& row, const std::function<void()>& end) {
    const Results& results = run.results;
    for (const SourceRange& source : results.ranges) {
        for (std::size_t number = source.first; number < source.first + source.count; ++number) {
            const CloudletRecord& record = results.cloudlets[number];
            if (record.kind != CloudletKind::Request || record.status == Status::Expected)
                continue;
            CsvWriter& out = row();
            out << idOf(source, number) << source.name << record.arrival_s << record.start_s
                << record.answered_s << nameOf(record.status) << results.reasons[record.reason]
                << std::size_t{record.tries} << results.category_names[record.category];
            writeTimes(results, number, out);
            end();
        }
    }
}

/// The columns of cloudlets.csv that are empty for a plain cloudlet.
void writeCall(const Results& results, const CloudletRecord& record, CsvWriter& out) {
    if (!isCall(record.kind)) {
        out << absent << absent << absent << absent << absent;
        return;
    }
    const OperationName called =
        results.operations.empty() ? OperationName() : results.operations[record.operation];
    out << idOfNumber(results, record.request) << called.service << called.name
        << (record.caller == record.request ? std::string() : idOfNumber(results, record.caller))
        << std::size_t{record.tries};
}

void writeCloudlets(const Run& run, const RunTable::Row& row, const std::function<void()>& end) {
    const Results& results = run.results;
    for (const SourceRange& source : results.ranges) {
        std::string workflow;
        std::size_t workflows = 0;
        std::size_t next_workflow_at = source.workflows.empty() ? SIZE_MAX : source.first;
        for (std::size_t number = source.first; number < source.first + source.count; ++number) {
            if (number == next_workflow_at) {
                workflow = workflowName(source, workflows);
                next_workflow_at += source.workflows[workflows++]->tasks.size();
            }
            const CloudletRecord& record = results.cloudlets[number];
            if (record.status == Status::Expected || record.kind == CloudletKind::Request)
                continue;
            CsvWriter& out = row();
            out << idOf(source, number) << source.name << (record.vm == no_vm ? absent : record.vm)
                << record.arrival_s << record.start_s << record.finish_s << nameOf(record.status)
                << reasonOf(results, record) << (record.last_vm == no_vm ? absent : record.last_vm)
                << record.length_mi << static_cast<double>(record.pes)
                << (record.last_vm == no_vm || results.datacenter_names.empty()
                        ? std::string()
                        : results.datacenter_names[record.datacenter])
                << record.answered_s << static_cast<double>(record.attempts) << workflow
                << results.category_names[record.category];
            writeCall(results, record, out);
            writeTimes(results, number, out);
            end();
        }
    }
}

} // namespace

RunTable cloudletsTable() {
    return {
        "cloudlets.csv",
        withTimeColumns({"id",         "source",   "vm",       "arrival_s", "start_s", "finish_s",
                         "status",     "reason",   "last_vm",  "length_mi", "pes",     "datacenter",
                         "answered_s", "attempts", "workflow", "category",  "request", "service",
                         "operation",  "caller",   "try"}),
        writeCloudlets, nullptr, true};
}

RunTable requestsTable() {
    return {"requests.csv",
            withTimeColumns({"id", "source", "arrival_s", "start_s", "answered_s", "status",
                             "reason", "tries", "category"}),
            writeRequests, nullptr, true};
}

} // namespace lotka
