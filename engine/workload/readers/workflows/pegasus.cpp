#include "engine/core/cancel.hpp"
#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/workflow_builder.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <cmath>

namespace lotka {
namespace {

/// A null node if any step is missing.
YAML::Node under(const YAML::Node& node, std::initializer_list<const char*> steps) {
    YAML::Node found = node;
    for (const char* step : steps) {
        if (!found.IsMap() || !std::as_const(found)[step])
            return {};
        found.reset(std::as_const(found)[step]); // Assignment would change the tree.
    }
    return found;
}

std::string textUnder(const YAML::Node& node, const char* key) {
    return under(node, {key}).Scalar();
}

class PegasusReader {
public:
    explicit PegasusReader(const Input& input)
        : input_(input), poll_(input.stop), items_left_(input.text.size()) {}

    std::vector<TaskEntry> read() {
        const YAML::Node root = YAML::Load(std::string(input_.text));
        if (!under(root, {"jobs"}).IsSequence())
            refuse(root, "this is not a Pegasus workflow, as it has no list of 'jobs'; check the "
                         "file and its format");
        readCatalogues(root);
        for (const YAML::Node& job : itemsOf(under(root, {"jobs"})))
            readJob(job);
        for (const YAML::Node& dependency : itemsOf(under(root, {"jobDependencies"})))
            readChildren(dependency);
        return std::move(entries_);
    }

    /// Files that a job writes without stating a size, and so move no data.
    std::size_t unsized_files = 0;

private:
    [[noreturn]] void refuse(const YAML::Node& node, const std::string& message) const {
        throw InputError({input_.file, node.Mark().line + 1, node.Mark().column + 1}, message);
    }

    /// Only aliases can give a file more items than it has bytes.
    std::vector<YAML::Node> itemsOf(const YAML::Node& list) {
        poll_();
        if (list.IsNull())
            return {};
        if (!list.IsSequence())
            refuse(list, "a list is expected here; correct it");
        if (list.size() > items_left_)
            refuse(list, "its aliases expand to more items than it has bytes; write them out");
        items_left_ -= list.size();
        return {list.begin(), list.end()};
    }

    double number(const YAML::Node& node, double otherwise) const {
        if (node.IsNull())
            return otherwise;
        if (const std::optional<double> value = parseNumber(trimmed(node.Scalar())))
            return *value;
        refuse(node, inQuotes(node.Scalar()) + " is not a number; correct it");
    }

    double runtimeOf(const YAML::Node& node, double otherwise) const {
        return number(under(node, {"profiles", "pegasus", "runtime"}), otherwise);
    }

    static std::string transformationOf(const YAML::Node& node) {
        const std::string version = textUnder(node, "version");
        return fmt::format("{}::{}:{}", textUnder(node, "namespace"), textUnder(node, "name"),
                           version.empty() ? "1.0" : version);
    }

    void readCatalogues(const YAML::Node& root) {
        for (const YAML::Node& program :
             itemsOf(under(root, {"transformationCatalog", "transformations"}))) {
            double seconds = runtimeOf(program, absent);
            for (const YAML::Node& site : itemsOf(under(program, {"sites"})))
                seconds = std::isnan(seconds) ? runtimeOf(site, absent) : seconds;
            runtimes_s_[transformationOf(program)] = seconds;
        }
        for (const YAML::Node& replica : itemsOf(under(root, {"replicaCatalog", "replicas"})))
            sizes_[textUnder(replica, "lfn")] =
                number(under(replica, {"metadata", "size"}), absent);
    }

    void readJob(const YAML::Node& job) {
        if (const std::string type = textUnder(job, "type"); !type.empty() && type != "job")
            refuse(job, "sub-workflows are not supported; flatten the workflow");
        const double usual_s = runtimes_s_.try_emplace(transformationOf(job), absent).first->second;
        TaskEntry entry{.id = textUnder(job, "id"),
                        .type = textUnder(job, "name"),
                        .runtime_s = runtimeOf(job, usual_s),
                        .line = job.Mark().line + 1};
        if (entry.id.empty())
            refuse(job, "the job has no id; give it one");
        for (const YAML::Node& use : itemsOf(under(job, {"uses"})))
            readUse(use, entry);
        numbers_.emplace(entry.id, entries_.size());
        entries_.push_back(std::move(entry));
    }

    void readUse(const YAML::Node& use, TaskEntry& entry) {
        const std::string name = textUnder(use, "lfn");
        double& known = sizes_.try_emplace(name, absent).first->second;
        known = number(under(use, {"size"}), number(under(use, {"metadata", "size"}), known));
        const TaskEntry::File used{name, std::isnan(known) ? 0 : known};
        const std::string link = lowercase(textUnder(use, "type"));
        if (link == "input" || link == "inout")
            entry.inputs.push_back(used);
        if (link == "output" || link == "inout") {
            entry.outputs.push_back(used);
            unsized_files += std::isnan(known) ? 1 : 0;
        }
    }

    void readChildren(const YAML::Node& dependency) {
        for (const YAML::Node& child : itemsOf(under(dependency, {"children"}))) {
            const auto found = numbers_.find(child.Scalar());
            if (found == numbers_.end())
                refuse(child,
                       fmt::format(
                           "the child {} is missing from the jobs; add it or remove the dependency",
                           inQuotes(child.Scalar())));
            entries_[found->second].parents.push_back(textUnder(dependency, "id"));
        }
    }

    const Input& input_;
    StopPoll poll_;
    std::size_t items_left_;
    std::unordered_map<std::string, double> runtimes_s_, sizes_;
    std::vector<TaskEntry> entries_;
    std::unordered_map<std::string, std::size_t> numbers_;
};

} // namespace

Trace readPegasus(const Input& input) {
    Trace trace;
    PegasusReader reader(input);
    try {
        std::vector<TaskEntry> entries = reader.read();
        addParentsByFiles(entries, input.file, trace.notes);
        trace.workflow =
            std::make_shared<Workflow>(buildWorkflow(std::move(entries), input.file, trace.notes));
    } catch (const YAML::Exception& error) {
        throw InputError({input.file, std::max(error.mark.line, 0) + 1, error.mark.column + 1},
                         "the YAML is truncated or malformed (" + error.msg + "); correct it");
    }
    if (reader.unsized_files > 0)
        trace.notes.push_back(warningAbout(input.file, "counted no data for " +
                                                           counted(reader.unsized_files, "output") +
                                                           " without a size"));
    return trace;
}

} // namespace lotka
