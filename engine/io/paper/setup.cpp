#include "engine/io/paper/setup.hpp"

#include "engine/core/settings/validate.hpp"
#include "engine/figures/dimensions.hpp"
#include "engine/io/paper/latex_text.hpp"
#include "engine/scenario/edits.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/scenario/schema.hpp"
#include "engine/study/notes.hpp"
#include "engine/workload/source.hpp"

#include <fmt/format.h>
#include <set>

namespace lotka {
namespace {

using Type = Parameter::Type;

/// A key as words, for what is not declared.
std::string wordsOf(std::string key) {
    std::ranges::replace(key, '_', ' ');
    return key;
}

std::string plainText(const Node& value) {
    if (const auto number = parseNumber(value.value))
        return *number == std::round(*number) && std::abs(*number) >= 10'000 ? roundedText(*number)
                                                                             : value.value;
    std::vector<std::string> parts;
    for (const Node& child : value.children)
        parts.push_back((value.isMap() && child.key != "kind" ? wordsOf(child.key) + " " : "") +
                        plainText(child));
    return value.children.empty() ? value.value
           : value.isMap()        ? "(" + joined(parts) + ")"
                                  : joined(parts);
}

class SetupWriter {
public:
    SetupWriter(const Node& tree, const Origin& origin, const Style& style)
        : tree_(tree), origin_(origin), style_(style) {
        Problems ignored; // The scenario has been checked.
        design_ = designOf(tree, "", ignored);
        dimensions_ = dimensionsOf(tree, design_);
        settings_ = variantSettings(tree, design_, origin);
        // The rows of the sweep give these values. A kind stays, as it decides the other settings.
        for (Node& settings : settings_)
            for (const Axis& axis : design_.axes)
                if (const std::optional<Path> path = tryPath(settings, axis.path);
                    path && path->back() != "kind" && !namesPolicy(*path))
                    settings.set(*path, {});
    }

    TextRows rows() {
        std::vector<std::string> general;
        for (const Parameter& field : origin_.schema->scenario.fields) {
            const Node& value = settings_[0][field.key];
            if (field.key == "policies")
                addPolicies(field, value);
            else if (field.key == "variants")
                addVariants();
            else if (field.type == Type::List)
                addItems(field.fields[0], value);
            else if (field.key == "functions" && !value.isEmpty())
                addRow("Functions", phrasesOf(field, value, false, "; "));
            else if (const std::set<std::string> skipped{"version", "name", "description",
                                                         "manifest", "sample_s", "accounts"};
                     !skipped.contains(field.key) && !value.isEmpty() &&
                     (value != field.fallback || field.key == "seed" ||
                      field.key == "replications"))
                general.push_back(phraseOf(field, value, false));
        }
        addSweep();
        addPresentData();
        addRow("Runs", joined(general, "; "));
        setup_.caption = "Simulation settings.";
        addSentence(setup_.caption, settingsNote(settings_));
        return std::move(setup_);
    }

private:
    void addRow(const std::string& what, const std::string& text) {
        setup_.rows.push_back({what, text, std::exchange(starts_group_, false)});
    }

    void addSweep() {
        for (std::size_t i = 1; i <= design_.axes.size(); ++i) {
            const Dimension& axis = dimensions_[i];
            const auto [label, unit] =
                splitTitle(style_.titleOf(axis.key, style_.titleOf(axis.name, axis.title)));
            std::vector<std::string> values;
            for (std::size_t level = 0; level < axis.levels.size(); ++level)
                values.push_back(axis.labelOf(level, style_));
            addRow("Sweep", fmt::format("{} {}{}", inSentence(label), joined(values),
                                        unit.empty() ? "" : " " + unit));
        }
    }

    /// What workflows read from files that no task writes, if that takes no time. A file that is
    /// not at hand is passed over.
    void addPresentData() {
        constexpr std::size_t most_files = 20;
        std::set<std::string> seen;
        std::vector<std::string> amounts;
        for (std::size_t point = 0; point < std::min<std::size_t>(design_.points(), 200); ++point) {
            Problems ignored;
            const Node of_case = treeOfCase(tree_, design_, point, origin_, ignored);
            std::vector<std::string> files;
            for (const Node& source : of_case["workload"].children)
                if (source.has("file") && mayNameWorkflow(source))
                    files.push_back(std::filesystem::path(source.text("file")).stem().string());
            if (files.empty() || isTrue(of_case["stage_in"]) || seen.size() == most_files ||
                !seen.insert(joined(files)).second)
                continue;
            if (const double bytes = unwrittenBytesOf(resolve(of_case, origin_, ignored));
                bytes > 0)
                amounts.push_back(
                    fmt::format("{} GB for {}", briefText(bytes / 1e9), enumerated(files)));
        }
        if (!amounts.empty())
            addRow("Input files", "taken to be on every VM, if no task writes them; tasks read " +
                                      joined(amounts));
    }

    /// With `whole`, defaults are listed too.
    std::string phrasesOf(const Parameter& declaration, const Node& value, bool whole,
                          const char* separator) const {
        std::vector<std::string> phrases;
        const OwnParameters own = [&](const Node& settings) {
            return origin_.ownParameters(settings);
        };
        for (const Parameter& field : fieldsOf(declaration, value, own).value_or(Parameters())) {
            const Node& given = value[field.key];
            const bool is_telling = (whole && !field.is_rare) || given != field.fallback ||
                                    field.key == "count" || field.key == "pes" ||
                                    field.key == "sharing";
            if (!given.isEmpty() && is_telling && (field.key != "name" || declaration.kinds) &&
                field.key != "hosts")
                phrases.push_back(phraseOf(field, given, whole));
        }
        return joined(phrases, separator);
    }

    std::string phraseOf(const Parameter& field, const Node& value, bool whole) const {
        const auto [label, unit] = splitTitle(titleOf(field));
        std::string text = field.type == Type::File
                               ? std::filesystem::path(value.value).filename().string()
                               : plainText(value);
        if (field.key == "arrival" && value.text("kind") == "at")
            return "all arrive at " + plainText(Node::scalar(value.numberOr("time_s", 0))) + " s";
        if (value.isMap() && (field.type == Type::Group || field.type == Type::Kinded)) {
            const std::string inner = phrasesOf(field, value, whole, ", ");
            text = trimmed(value.text("kind") + (inner.empty() ? "" : " (" + inner + ")"));
            text = text.empty() ? "on" : text;
        } else if (field.key == "calls" || field.key == "operations") {
            std::vector<std::string> items;
            for (const Node& item : value.children)
                items.push_back(field.key == "calls" ? phrasesOf(field.fields[0], item, false, ", ")
                                                     : itemPhrase(field.fields[0], item));
            text = joined(items, field.key == "calls" ? ", then " : ", ");
        } else if (field.type == Type::Flag) {
            text = isTrue(value) ? "on" : "off";
        }
        const std::string& own_unit =
            unit.empty() && field.type == Type::Kinded && !field.fields.empty()
                ? field.fields[0].unit
                : unit;
        return inSentence(label) + " " + text +
               (own_unit.empty() || value.isMap() ? "" : " " + own_unit);
    }

    void addItems(const Parameter& item, const Node& items, const std::string& place = {}) {
        static const std::map<std::string, std::string> titles{
            {"datacenter", "Datacenter"}, {"host", "Hosts"}, {"vm", "VMs"}, {"service", "Service"}};
        for (const Node& each : items.children) {
            const std::string title = titles.contains(item.key) ? titles.at(item.key) : "Workload";
            const std::string name =
                items.children.size() > 1 && each.has("name")
                    ? " " + style_.labelOf(each.text("name"), each.text("name"))
                    : "";
            if (const std::string text = phrasesOf(item, each, false, "; "); !text.empty())
                addRow(fmt::format("{}{}{}", title, name, place), text);
            if (const Parameter* hosts = findParameter(item.fields, "hosts"))
                addItems(hosts->fields[0], each["hosts"], name.empty() ? "" : " in" + name);
        }
    }

    void addPolicies(const Parameter& policies, const Node& chosen) {
        for (const Parameter& role : policies.fields) {
            const Node& policy = chosen[role.key];
            const std::string parameters = phrasesOf(role, policy, true, "; ");
            const std::string& kind = policy.text("kind");
            if (isSwept(tree_, role.key)) {
                if (!parameters.empty())
                    addRow(titleOf(role), fmt::format("with {}: {}", kind, parameters));
            } else if (!kind.empty() && kind != "none") {
                addRow(titleOf(role),
                       parameters.empty() ? kind : fmt::format("{}: {}", kind, parameters));
            }
        }
    }

    /// A policy, less the terms of the contest that it has in common with the first variant's.
    Node withoutShared(Node policy, const Path& path) const {
        const Node& first = settings_[0].at(path);
        std::erase_if(policy.children, [&](const Node& setting) {
            return first[setting.key] == setting &&
                   (setting.key == "window_s" || setting.key == "start" ||
                    std::ranges::count(terms_of_contest, setting.key) > 0);
        });
        return policy;
    }

    /// The variant's own value of a setting in which it differs from the first variant.
    std::string ownPhrase(const Difference& difference, std::size_t variant) const {
        const Node& settings = settings_[variant];
        const std::string dotted = joined(difference.path, ".");
        const std::optional<Path> path = tryPath(settings, dotted);
        const std::optional<Parameter> field =
            path ? parameterAt(settings, *path, origin_) : std::nullopt;
        if (!field || settings.at(*path).isEmpty())
            return settingInWords(settings_, difference.path) + " " + difference.values.back().text;
        const Node& value = settings.at(*path);
        const Path holder = parentOf(difference.path);
        const std::string owner = holder.empty() || holder == Path{"policies"}
                                      ? ""
                                      : settingInWords(settings_, holder) + ": ";
        if (field->type != Type::List || field->fields[0].type != Type::Group)
            return owner + phraseOf(*field,
                                    difference.isPolicy() ? withoutShared(value, *path) : value,
                                    difference.isPolicy());
        std::vector<std::string> items;
        for (const Node& item : value.children) {
            const std::string& name = item.text("name");
            // What changes in an item that the first variant has too is a difference of its own.
            const bool is_known =
                !name.empty() && tryPath(settings_[0], fmt::format("{}.{}", dotted, name));
            items.push_back(is_known ? name : itemPhrase(field->fields[0], item));
        }
        return owner + inSentence(splitTitle(titleOf(*field)).first) + " " + joined(items);
    }

    /// "web (count 4, PEs 1)", with the hosts of a datacenter.
    std::string itemPhrase(const Parameter& declaration, const Node& item) const {
        std::vector<std::string> phrases{phrasesOf(declaration, item, false, ", ")};
        if (const Parameter* hosts = findParameter(declaration.fields, "hosts"))
            for (const Node& group : item["hosts"].children)
                phrases.push_back("hosts " + itemPhrase(hosts->fields[0], group));
        std::erase(phrases, "");
        return std::string(trimmed(item.text("name") + " (" + joined(phrases) + ")"));
    }

    void addVariants() {
        if (tree_["variants"].children.empty())
            return;
        starts_group_ = true;
        for (std::size_t variant = 0; variant < settings_.size(); ++variant) {
            std::vector<std::string> phrases;
            for (const Difference& difference : differencesAmong(settings_, {0, variant}))
                if (!difference.spans_kinds && difference.values.back().variants.back() == variant)
                    phrases.push_back(ownPhrase(difference, variant));
            const std::string& name = design_.variants[variant];
            addRow(style_.labelOf(name, name),
                   phrases.empty() ? "as above" : joined(phrases, "; "));
        }
        starts_group_ = true;
    }

    const Node& tree_;
    const Origin& origin_;
    const Style& style_;
    Design design_;
    std::vector<Node> settings_; ///< Of each variant, without what is swept.
    Dimensions dimensions_;
    TextRows setup_;
    bool starts_group_ = false;
};

} // namespace

TextRows setupOf(const Node& tree, const Origin& origin, const Style& style) {
    return SetupWriter(tree, origin, style).rows();
}

std::string setupLatex(const Node& tree, const Origin& origin, const Style& style) {
    const TextRows setup = setupOf(tree, origin, style);
    std::string body;
    for (const TextRows::Row& row : setup.rows)
        body += fmt::format("{}\\raggedright {} & \\raggedright {}\\tabularnewline\n",
                            row.starts_group ? "\\midrule\n" : "", latexText(row.what),
                            latexText(row.text));
    return "% Needs \\usepackage{booktabs}.\n\\begin{table}\n\\centering\n\\caption{" +
           latexText(setup.caption) +
           "}\n\\label{tab:setup}\n\\footnotesize\\setlength{\\tabcolsep}{4pt}\n"
           "\\begin{tabular}{@{}p{0.25\\linewidth}p{\\dimexpr0.75\\linewidth-8pt}@{}}"
           "\n\\toprule\n" +
           body + "\\bottomrule\n\\end{tabular}\n\\end{table}\n";
}

} // namespace lotka
