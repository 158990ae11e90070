#include "app/panels/part_form.hpp"

#include "app/document/network_edits.hpp"
#include "app/document/service_edits.hpp"
#include "engine/scenario/edits.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/scenario/schema.hpp"
#include "engine/scenario/sections.hpp"
#include "engine/study/design.hpp"
#include "widgets/qt_text.hpp"

#include <set>

namespace lotka {
namespace {

/// Changes the fields of a part's declaration. What is set keeps its field, so that it can be seen
/// and cleared.
class Tailor {
public:
    explicit Tailor(PartForm& form) : fields_(form.declaration.fields), value_(form.value) {}

    Parameter& operator[](std::string_view key) {
        return *std::ranges::find(fields_, key, &Parameter::key);
    }

    void drop(const std::set<std::string>& keys) {
        std::erase_if(fields_, [&](const Parameter& field) {
            return keys.contains(field.key) && !value_.has(field.key);
        });
    }

    /// Marks the settings as rare, so that they have no row until the user adds them.
    void holdBack(const std::vector<std::string>& keys) {
        for (const std::string& key : keys)
            (*this)[key].is_rare = true;
    }

    /// Turns the setting `key` into a choice among `names`, and makes it the second field.
    void offer(const std::string& key, const std::vector<std::string>& names, bool is_usual,
               std::string unset_text) {
        if (names.empty())
            return drop({key});
        Parameter& field = (*this)[key];
        field.choices = field.captions = names;
        field.is_rare = !is_usual;
        field.unset_text = std::move(unset_text);
        const auto place = std::ranges::find(fields_, key, &Parameter::key);
        std::rotate(fields_.begin() + 1, place, place + 1);
    }

private:
    Parameters& fields_;
    const Node& value_;
};

Parameter natureParameter() {
    Parameter nature =
        declare::choice(PartForm::nature_key, {"0", "1", "2", "3", "4"},
                        "Where its cloudlets come from. Those from a file ask for it.")
            .labelled("It is");
    nature.captions = {"generated", "a table or log of jobs", "a series of request rates",
                       "a generated workflow", "a workflow file"};
    return nature;
}

void tailorSource(PartForm& form) {
    const Nature nature = natureOf(form.value);
    Tailor fields(form);
    Parameter& arrival = fields["arrival"];
    if (nature == Nature::Series) {
        arrival = declare::group("arrival", arrival.help, arrival.findKind("rates")->parameters)
                      .required();
    } else if (arrival.kindOf(form.value["arrival"]) != "rates") {
        std::vector<Kind> kinds = *arrival.kinds;
        std::erase_if(kinds, [](const Kind& kind) { return kind.name == "rates"; });
        arrival.kinds = std::make_shared<const std::vector<Kind>>(std::move(kinds));
    }
    const bool has_file = nature == Nature::Table || nature == Nature::WorkflowFile;
    if (form.value.has("users"))
        fields.holdBack({"arrival"});
    if (form.value.has("service"))
        fields.holdBack({"length_mi"});
    if (has_file)
        fields.holdBack({"count", "arrival", "length_mi"});
    else if (nature == Nature::Series || form.value["arrival"].text("kind") == "daily")
        fields.holdBack({"count"});
    else if (nature == Nature::Workflow)
        fields["count"].unset_text = "1";
    fields.drop({"file", "workflow"});
    Parameters& all = form.declaration.fields;
    all.insert(all.begin() + 1, natureParameter());
    form.value.set({PartForm::nature_key}, Node::scalar(static_cast<double>(nature)));
}

/// Only the VMs of a stream can draw their sizes, and they have no use for a worker's settings.
void tailorVms(PartForm& form) {
    Tailor fields(form);
    if (isStream(form.value)) {
        fields["count"].fallback = {};
        fields["count"].unset_text = "no cap";
        fields["count"].help = "The most VMs that arrive.";
        fields["lifetime_s"].is_rare = form.value.has("file");
        fields["lifetime_s"].unset_text = fields["lifetime_s"].fields[0].unset_text = "for ever";
        fields.drop(
            {"pool", "sharing", "concurrency", "slots", "price_per_call", "free_if_taken_s"});
        if (form.value.has("file"))
            fields.holdBack({"pes", "ram_mb"});
        return;
    }
    for (const char* key : {"pes", "ram_mb"})
        if (!form.value[key].isMap())
            fields[key] = Parameter(fields[key].fields[0]);
}

/// Its policies have rows of their own in the outline.
void tailorService(PartForm& form, const std::vector<std::string>& operations) {
    std::erase_if(form.declaration.fields,
                  [](const Parameter& field) { return field.key == "policies"; });
    Tailor fields(form);
    for (Parameter* calls :
         {&fields["calls"],
          &*std::ranges::find(fields["operations"].fields[0].fields, "calls", &Parameter::key)})
        std::ranges::find(calls->fields[0].fields, "to", &Parameter::key)->choices = operations;
}

/// A row for each role, which chooses its policy and says what it decides.
void tailorPolicies(PartForm& form) {
    Node kinds = Node::map();
    for (Parameter& role : form.declaration.fields) {
        kinds.set({role.key}, Node::scalar(role.kindOf(form.value[role.key])));
        form.notes[{"policies", role.key}] = qs(role.help);
        std::vector<Kind> bare = *role.kinds;
        for (Kind& kind : bare)
            kind.parameters.clear();
        role.kinds = std::make_shared<const std::vector<Kind>>(std::move(bare));
    }
    form.value = std::move(kinds);
}

void listPaths(const Node& root, const Path& path, std::vector<Path>& paths) {
    const Node& node = root.at(path);
    if (!path.empty() && path.back() != "name" && node.isScalar())
        paths.push_back(path);
    for (std::size_t i = 0; i < node.children.size() && paths.size() < 2000; ++i)
        if (const Node& child = node.children[i]; node.isMap() || child.isMap())
            listPaths(root, node.isList() ? path + i : path + child.key, paths);
}

} // namespace

std::optional<PartForm> partForm(const Node& tree, const Path& path, const Origin& origin) {
    const bool is_policy = namesPolicy(path);
    std::optional<Parameter> declaration =
        parameterAt(tree, is_policy ? Path{"policies", path.back()} : path, origin);
    if (!declaration)
        return std::nullopt;
    PartForm form{std::move(*declaration), settingAt(tree, path, *origin.schema)};
    if (path == Path{"policies"})
        tailorPolicies(form);
    if (path.size() != 2 || !form.value.isMap())
        return form;
    if (path[0] == "workload" || path[0] == "datacenters") {
        const std::vector<std::string> regions = networkIn(tree["network"]).regions;
        Tailor(form).offer("region", regions, true, "the first");
    }
    if (path[0] == "vms") {
        std::vector<std::string> names;
        for (const Node& datacenter : tree["datacenters"].children)
            names.push_back(nameOfItem(datacenter, "datacenter", names.size()));
        Tailor(form).offer("datacenter", names, names.size() > 1, "any");
        tailorVms(form);
    }
    if (path[0] == "workload") {
        Tailor(form).offer("service", operationsIn(tree), true, "choose one");
        tailorSource(form);
    }
    if (path[0] == "services")
        tailorService(form, operationsIn(tree));
    return form;
}

std::vector<Choice> settablePaths(const Node& tree, const Origin& origin) {
    Problems ignored;
    Node complete = validated(tree, origin, ignored);
    for (const char* fixed : {"version", "replications", "description", "manifest"})
        complete.set({fixed}, {});
    std::vector<Path> paths;
    listPaths(complete, {}, paths);
    std::vector<Choice> choices;
    for (const Path& path : paths) {
        const std::optional<Parameter> declared =
            parameterAt(complete, path.back() == "kind" ? parentOf(path) : path, origin);
        choices.push_back(
            {spellPath(complete, path), qs(titleOfSetting(complete, path, origin)),
             QObject::tr("Now %1. %2")
                 .arg(qs(complete.at(path).value), qs(declared ? declared->help : ""))});
    }
    return choices;
}

QStringList valuesOfPath(const Node& tree, const std::string& dotted, const Origin& origin) {
    const Path path = tryPath(tree, dotted).value_or(Path{""});
    const std::optional<Parameter> declared =
        parameterAt(tree, path.back() == "kind" ? parentOf(path) : path, origin);
    if (!declared)
        return {};
    if (declared->type == Parameter::Type::Flag)
        return {"true", "false"};
    QStringList names = qs(declared->choices);
    if (declared->kinds && (path.back() == "kind" || declared->fields.empty()))
        for (const Kind& kind : *declared->kinds)
            if (kind.is_offered)
                names << qs(kind.name);
    return names;
}

QString titleOfPath(const Node& tree, const std::string& dotted, const Origin& origin) {
    const std::optional<Path> path = tryPath(tree, dotted);
    return qs(path ? titleOfSetting(tree, *path, origin) : dotted);
}

} // namespace lotka
