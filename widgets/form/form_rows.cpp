#include "widgets/form/form_rows.hpp"

#include "engine/core/text.hpp"
#include "widgets/qt_text.hpp"

#include <ranges>

namespace lotka {
namespace {

using Type = Parameter::Type;

/// The settings with a place of their own in the outline, or on a page, are not part of a form.
bool belongsInForm(const Parameter& field, const Path& path) {
    static const std::set<std::string> elsewhere{
        "version",  "datacenters", "vms",      "services", "workload", "policies",
        "variants", "sweep",       "figures",  "tables",   "style",    "canvas",
        "tune",     "sensitivity", "manifest", "network",  "functions"};
    return path.empty() ? !elsewhere.contains(field.key)
                        : field.key != "hosts" || field.type != Type::List;
}

bool isUsual(const Parameter& field) {
    return field.is_required ||
           (!field.is_rare && (!field.fallback.isEmpty() || !field.unset_text.empty()));
}

/// Whether the kind's settings fit on the line of its shape.
bool fitsOneLine(const Parameters& fields) {
    return fields.size() <= 2 && std::ranges::count(fields, Type::File, &Parameter::type) == 0;
}

/// "Uniform: min 10, max 50".
QString drawnText(const Kind& kind, const Node& value) {
    std::vector<std::string> parts;
    for (const Parameter& field : kind.parameters) {
        const std::optional<double> number = parseNumber(value.text(field.key));
        parts.push_back(lowercase(titleOf(Parameter(field).in(""))) +
                        (number ? " " + roundedText(*number) : ""));
    }
    QString text = qs(kind.name + ": " + joined(parts));
    return text.replace(0, 1, text[0].toUpper());
}

class Collector {
public:
    Collector(const OwnParameters& own, const std::function<bool(const Path&)>& wanted)
        : own_(own), wanted_(wanted) {}

    FormRows found;

    void collect(const Parameter& declaration, const Node& value, const Path& path, int depth,
                 bool is_item = false) {
        const bool is_whole_form = depth < 0;
        if (declaration.type == Type::Group && (is_whole_form || declaration.is_required))
            return collectFields(declaration.fields, value, path, std::max(depth, 0), {});
        found.rows.push_back({path, declaration, value, std::max(depth, 0), {}, is_item});
        if (declaration.type == Type::Kinded) {
            collectKind(declaration, value, path, depth);
        } else if (declaration.type == Type::Group && !value.isEmpty()) {
            collectFields(declaration.fields, value, path, is_item ? depth : depth + 1,
                          titleOf(declaration));
        } else if (declaration.type == Type::List && declaration.fields[0].type == Type::Group) {
            for (std::size_t i = 0; value.isList() && i < value.children.size(); ++i) {
                Parameter item = declaration.fields[0];
                item.label = titleOf(item) + " " + std::to_string(i + 1);
                collect(item, value.children[i], path + i, depth + 1, true);
            }
        }
    }

private:
    void collectKind(const Parameter& declaration, const Node& value, const Path& path, int depth) {
        std::vector<FormRow>& rows = found.rows;
        const Kind* kind = declaration.findKind(lowercase(declaration.kindOf(value)));
        const bool is_drawn = !declaration.fields.empty();
        if (!kind) {
            if (is_drawn && !value.isMap())
                rows.push_back({path, declaration.fields[0], value, depth, {}, false, true});
        } else if (is_drawn && fitsOneLine(kind->parameters)) {
            rows.back().about = drawnText(*kind, value);
            for (const Parameter& field : kind->parameters)
                rows.push_back({path + field.key, field, value[field.key], depth, {}, false, true});
            collectUnknown(kind->parameters, value, path, depth + 1);
        } else {
            if (depth < 0 || is_drawn)
                rows.back().about = qs(kind->help.substr(0, kind->help.find(". ")));
            collectFields(fieldsOf(declaration, value, own_).value_or(kind->parameters), value,
                          path, depth + 1, depth < 0 ? "" : titleOf(Parameter(declaration).in("")));
        }
    }

    /// `owner` names what the fields belong to, where they are offered out of their place.
    void collectFields(const Parameters& fields, const Node& value, const Path& path, int depth,
                       const std::string& owner) {
        const Node complete = withDefaults(fields, value);
        for (const Parameter& field : fields) {
            const Node& given = value[field.key];
            if (!belongsInForm(field, path) || (given.isEmpty() && !field.appliesTo(complete)))
                continue;
            if ((!given.isEmpty() && given != field.fallback) || isUsual(field) ||
                wanted_(path + field.key))
                collect(field, given, path + field.key, depth);
            else
                found.absent.push_back({path + field.key, field, {}, depth, qs(owner)});
        }
        collectUnknown(fields, value, path, depth);
    }

    /// A key that is not declared is shown too, so that it can be cleared.
    void collectUnknown(const Parameters& fields, const Node& value, const Path& path, int depth) {
        for (const Node& entry : value.children)
            if (value.isMap() && entry.isScalar() && entry.key != "kind" &&
                !findParameter(fields, entry.key))
                found.rows.push_back(
                    {path + entry.key,
                     declare::text(entry.key, "This setting is unknown.").labelled(entry.key),
                     entry, depth});
    }

    const OwnParameters& own_;
    const std::function<bool(const Path&)>& wanted_;
};

} // namespace

bool FormRow::looksLike(const FormRow& other) const {
    const auto parts = [](const FormRow& row) {
        const Parameter& p = row.parameter;
        return std::tie(row.path, row.is_inline, p.type, p.help, p.label, p.unit, p.fallback,
                        p.unset_text, p.min, p.max, p.slider_min, p.slider_max, p.choices,
                        p.captions);
    };
    return parts(*this) == parts(other);
}

FormRows rowsOf(const Parameter& declaration, const Node& value, const Path& path,
                const OwnParameters& own, const std::function<bool(const Path&)>& wanted) {
    const OwnParameters given = own ? own : [](const Node&) { return Parameters(); };
    Collector collector(given, wanted);
    collector.collect(declaration, value, path, -1);
    return std::move(collector.found);
}

std::set<Path> pathsPast(const std::vector<FormRow>& rows, std::size_t most) {
    const auto rankOf = [](const FormRow& row) {
        const Parameter& setting = row.parameter;
        const bool is_idle = row.value.isEmpty() && !setting.is_required &&
                             (setting.type != Type::Kinded || !setting.fields.empty());
        return !is_idle ? 2 : setting.slider_max > setting.slider_min ? 1 : 0;
    };
    std::vector<const FormRow*> lines;
    for (const FormRow& row : rows | std::views::reverse)
        if (!row.is_inline)
            lines.push_back(&row);
    std::ranges::stable_sort(lines, {}, [&](const FormRow* row) { return rankOf(*row); });
    std::set<Path> paths;
    for (std::size_t i = 0; i + most < lines.size(); ++i)
        paths.insert(lines[i]->path);
    return paths;
}

} // namespace lotka
