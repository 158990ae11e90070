#include "engine/core/cancel.hpp"
#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/readers/workflows/line_finder.hpp"
#include "engine/workload/readers/workflows/xml.hpp"
#include "engine/workload/workflow_builder.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

/// What tells a job's executable from the others.
std::string programOf(pugi::xml_node node) {
    return fmt::format("{}::{}:{}", node.attribute("namespace").value(),
                       node.attribute("name").value(), node.attribute("version").as_string("1.0"));
}

class DaxReader {
public:
    explicit DaxReader(const Input& input) : lines_(input.text, input.file), poll_(input.stop) {}

    std::vector<TaskEntry> read(std::string_view text) {
        pugi::xml_document document;
        if (const auto result = document.load_buffer(text.data(), text.size(), pugi::parse_default,
                                                     pugi::encoding_utf8);
            !result)
            throw InputError(lines_.at(result.offset),
                             fmt::format("the XML is truncated or malformed ({}); get a whole copy",
                                         lowercase(result.description())));
        const pugi::xml_node root = document.document_element();
        if (localName(root) != "adag")
            refuse(root, "this is not a DAX file, whose root element is <adag>; check the file and "
                         "its format");
        for (const pugi::xml_node node : root.children()) {
            if (localName(node) == "file")
                files_[node.attribute("name").value()].push_back(node);
            else if (localName(node) == "executable")
                executables_[programOf(node)].push_back(node);
            else if (localName(node) == "dax" || localName(node) == "dag")
                refuse(node, "sub-workflows are not supported; flatten the workflow");
        }
        for (const pugi::xml_node node : root.children())
            if (localName(node) == "job")
                readJob(node);
        for (const pugi::xml_node node : root.children())
            if (localName(node) == "child")
                readParents(node);
        return std::move(entries_);
    }

    /// Uses of a file that state no size or no direction, and so move no data.
    std::size_t vague_uses = 0;

private:
    using Catalogue = std::unordered_map<std::string, std::vector<pugi::xml_node>>;

    [[noreturn]] void refuse(pugi::xml_node node, const std::string& message) {
        throw InputError(lines_.at(node.offset_debug()), message);
    }

    double number(pugi::xml_node node, std::string_view text, double otherwise) {
        if (text.empty())
            return otherwise;
        if (const std::optional<double> value = parseNumber(trimmed(text)))
            return *value;
        refuse(node, inQuotes(text) + " is not a number; correct it");
    }

    /// The number for `key` in an attribute of `node` or an `element` within it, or else in the
    /// first of its entries in a catalogue that has one.
    double stated(pugi::xml_node node, const char* key, std::string_view element,
                  const std::vector<pugi::xml_node>& entries = {}) {
        double value = number(node, node.attribute(key).value(), absent);
        for (const pugi::xml_node part : node.children())
            if (localName(part) == element &&
                std::string_view(part.attribute("key").value()) == key &&
                lowercase(part.attribute("namespace").as_string("pegasus")) == "pegasus")
                value = number(part, part.child_value(), value);
        for (std::size_t i = 0; i < entries.size() && std::isnan(value); ++i)
            value = stated(entries[i], key, element);
        return value;
    }

    void readJob(pugi::xml_node job) {
        poll_();
        TaskEntry entry{.id = job.attribute("id").value(),
                        .type = job.attribute("name").value(),
                        .runtime_s =
                            stated(job, "runtime", "profile", executables_[programOf(job)]),
                        .line = lines_.at(job.offset_debug()).line};
        if (entry.id.empty())
            refuse(job, "the job has no id; give it one");
        for (const pugi::xml_node part : job.children())
            if (localName(part) == "uses")
                readUse(part, entry);
        numbers_.emplace(entry.id, entries_.size());
        entries_.push_back(std::move(entry));
    }

    void readUse(pugi::xml_node use, TaskEntry& entry) {
        // DAX 2 names a file with `file`, and DAX 3 with `name`.
        const std::string name = use.attribute("file").as_string(use.attribute("name").value());
        const double bytes = stated(use, "size", "metadata", files_[name]);
        const TaskEntry::File used{name, std::isnan(bytes) ? 0 : bytes};
        const std::string link = lowercase(use.attribute("link").value());
        if (link == "input" || link == "inout")
            entry.inputs.push_back(used);
        if (link == "output" || link == "inout")
            entry.outputs.push_back(used);
        vague_uses += link.empty() || std::isnan(bytes) ? 1 : 0;
    }

    void readParents(pugi::xml_node child) {
        const std::string id = child.attribute("ref").value();
        const auto found = numbers_.find(id);
        if (found == numbers_.end())
            refuse(child,
                   fmt::format(
                       "the child {} is missing from the jobs; add it or remove the dependency",
                       inQuotes(id)));
        for (const pugi::xml_node parent : child.children())
            if (localName(parent) == "parent")
                entries_[found->second].parents.emplace_back(parent.attribute("ref").value());
    }

    LineFinder lines_;
    StopPoll poll_;
    Catalogue files_, executables_;
    std::vector<TaskEntry> entries_;
    std::unordered_map<std::string, std::size_t> numbers_;
};

} // namespace

Trace readDax(const Input& input) {
    Trace trace;
    DaxReader reader(input);
    std::vector<TaskEntry> entries = reader.read(input.text);
    addParentsByFiles(entries, input.file, trace.notes);
    trace.workflow =
        std::make_shared<Workflow>(buildWorkflow(std::move(entries), input.file, trace.notes));
    if (reader.vague_uses > 0)
        trace.notes.push_back(warningAbout(input.file, "counted no data for " +
                                                           counted(reader.vague_uses, "file use") +
                                                           " without a size or a link"));
    return trace;
}

} // namespace lotka
