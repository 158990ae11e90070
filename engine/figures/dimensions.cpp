#include "engine/figures/dimensions.hpp"

#include "engine/scenario/edits.hpp"
#include "engine/scenario/file_names.hpp"
#include "engine/workload/readers/formats.hpp"

#include <fmt/format.h>
#include <numeric>

namespace lotka {
namespace {

bool isSameLevel(const std::string& level, const std::string& name) {
    return level == name || (parseNumber(name) && parseNumber(name) == parseNumber(level));
}

/// Gives an axis the label and the unit that its setting is declared with, and the level that is
/// the setting's own value, in the first variant that has it.
void describeAxis(const Node& tree, const Design& design, Dimension& dimension) {
    const Origin origin;
    Design unswept = design;
    unswept.axes.clear();
    for (std::size_t variant = 0; variant < std::min<std::size_t>(design.variants.size(), 20);
         ++variant) {
        try {
            Problems ignored;
            const Node of_case =
                treeOfCase(tree, design, design.caseOf(variant, 0), origin, ignored);
            const Path path = parsePath(of_case, dimension.key);
            const auto parameter = parameterAt(of_case, path, origin);
            if (!parameter)
                continue;
            const Node stated = treeOfCase(tree, unswept, variant, origin, ignored).at(path);
            const std::string& own = (stated.isEmpty() ? parameter->fallback : stated).value;
            const auto level = std::ranges::find_if(
                dimension.levels, [&](const std::string& each) { return isSameLevel(each, own); });
            if (level != dimension.levels.end())
                dimension.own_level = static_cast<std::size_t>(level - dimension.levels.begin());
            if (path.back() == "count" && dimension.name != "count")
                dimension.title = path[0] == "vms"        ? "VMs"
                                  : path[0] == "workload" ? "Cloudlets"
                                                          : "Hosts";
            else if (dimension.name.find('.') == std::string::npos)
                dimension.title = titleOf(*parameter);
            return;
        } catch (const InputError&) { // `check` reports it.
        }
    }
}

void nameFilesByStem(Dimension& axis) {
    if (!axis.key.ends_with(".file"))
        return;
    std::vector<std::string> names;
    for (const std::string& level : axis.levels) {
        std::filesystem::path file = names.emplace_back(shortestName(level, axis.levels));
        if (file.extension() == ".gz")
            file.replace_extension();
        axis.stems.push_back(file.replace_extension().generic_string());
    }
    if (std::set(axis.stems.begin(), axis.stems.end()).size() < axis.stems.size())
        axis.stems = std::move(names);
    if (std::ranges::all_of(axis.levels, [](const std::string& level) {
            return std::ranges::count(std::array{".xml", ".dax", ".dot"}, extensionOf(level)) > 0;
        }))
        axis.title = "Workflow";
}

/// Stored results spell their files from another folder, so a name stands for the one file whose
/// path ends most like it.
std::optional<std::size_t> fileNamed(const Dimension& axis, const std::string& name) {
    if (const auto stem = std::ranges::find(axis.stems, name); stem != axis.stems.end())
        return stem - axis.stems.begin();
    std::vector<std::size_t> shared(axis.stems.size());
    for (std::size_t i = 0; i < shared.size(); ++i)
        shared[i] = sharedEndOf(name, axis.levels[i]);
    const auto most = std::ranges::max_element(shared);
    if (most == shared.end() || *most == 0 || std::ranges::count(shared, *most) > 1)
        return std::nullopt;
    return most - shared.begin();
}

void addLevel(Dimension& dimension, const std::string& name) {
    if (std::ranges::count(dimension.levels, name) == 0)
        dimension.levels.push_back(name);
}

} // namespace

Dimensions dimensionsOf(const Node& tree, const Design& design) {
    Dimensions dimensions;
    dimensions.push_back({"variant", "variant", "Variant", design.variants});
    for (std::size_t axis = 0; axis < design.axes.size(); ++axis) {
        dimensions.push_back({design.axes[axis].path, design.shortName(axis),
                              design.shortName(axis), design.axes[axis].labels});
        describeAxis(tree, design, dimensions.back());
        nameFilesByStem(dimensions.back());
        dimensions.back().is_numeric = areNumbers(design.axes[axis].labels);
    }
    for (Dimension& axis : dimensions) // Two axes must not look alike.
        if (std::ranges::count(dimensions, axis.title, &Dimension::title) > 1)
            axis.title = axis.name;
    for (const Part& part : run_parts)
        dimensions.push_back({part.name, part.name, part.label, {}, &part});
    return dimensions;
}

std::string Dimension::labelOf(std::size_t level, const Style& style) const {
    const std::string& name = stems.empty() ? levels[level] : stems[level];
    return style.labelOf(levels[level], style.labelOf(name, name.empty() ? "(none)" : name));
}

const Metric* Dimensions::yetToBeRecorded(std::string_view name) const {
    static const Metric stand_in = ownOrRecordedMetric("recorded");
    return may_record && faultInRecordedName(name).empty() ? &stand_in : nullptr;
}

Dimensions dimensionsOf(const Node& tree, const Analysis& analysis) {
    Dimensions dimensions = dimensionsOf(tree, analysis.design());
    dimensions.recorded_metrics = analysis.recorded();
    for (Dimension& dimension : dimensions)
        for (std::size_t i = 0; dimension.part && i < analysis.design().cases(); ++i)
            for (const Run* run : analysis.runsOf(i))
                for (const NamedMetrics& item : run->results.*dimension.part->items)
                    addLevel(dimension, item.name);
    return dimensions;
}

Dimensions dimensionsOf(const Study& study) {
    Dimensions dimensions = dimensionsOf(study.tree, study.design);
    const auto fill = [&](const char* key, const auto items) {
        Dimension& dimension = *std::ranges::find(dimensions, key, &Dimension::key);
        for (const Scenario& scenario : study.cases)
            for (const auto& item : scenario.*items)
                addLevel(dimension, item.name);
    };
    fill("source", &Scenario::workload);
    fill("datacenter", &Scenario::datacenters);
    fill("group", &Scenario::vms);
    fill("service", &Scenario::services);
    std::ranges::find(dimensions, "category", &Dimension::key)->is_open = true;
    dimensions.may_record = std::ranges::any_of(study.cases, [](const Scenario& scenario) {
        return anyPolicy(scenario, &PolicyChoice::mayRecord);
    });
    return dimensions;
}

CellIndex Selection::first() const {
    CellIndex cell;
    for (const std::vector<std::size_t>& chosen : levels)
        cell.push_back(chosen.empty() ? any_level : chosen[0]);
    return cell;
}

std::vector<CellIndex> Selection::cells(const std::vector<std::size_t>& varied,
                                        const CellIndex& base) const {
    std::vector<CellIndex> all{base};
    for (const std::size_t dimension : varied) {
        std::vector<CellIndex> longer;
        for (CellIndex& cell : all) {
            for (const std::size_t level : levels[dimension]) {
                cell[dimension] = level;
                longer.push_back(cell);
            }
        }
        all = std::move(longer);
    }
    return all;
}

double Selection::count(const std::vector<std::size_t>& varied) const {
    double product = 1;
    for (const std::size_t dimension : varied)
        product *= static_cast<double>(levels[dimension].size());
    return product;
}

void NameReader::error(const Path& at, const std::string& message) {
    Path path = path_;
    path.insert(path.end(), at.begin(), at.end());
    reporter_.error(path, message);
}

std::optional<std::size_t> NameReader::dimension(const Path& at, const std::string& name) {
    std::vector<std::string> known;
    for (std::size_t i = 0; i < dimensions_.size(); ++i) {
        const Dimension& each = dimensions_[i];
        if (name == each.key || name == each.name || (name == "vm_group" && each.key == "group"))
            return i;
        known.push_back(each.key);
        if (each.name != each.key)
            known.push_back(each.name);
    }
    error(at, fmt::format("{} is neither the variant, an axis of the sweep nor a part of a run; {}",
                          inQuotes(name), suggestion(name, known)));
    return std::nullopt;
}

std::optional<std::size_t> NameReader::level(const Path& at, std::size_t dimension,
                                             const std::string& name) {
    const Dimension& of = dimensions_[dimension];
    const auto found = std::ranges::find_if(
        of.levels, [&](const std::string& level) { return isSameLevel(level, name); });
    if (found != of.levels.end())
        return found - of.levels.begin();
    if (const std::optional<std::size_t> file = fileNamed(of, name))
        return file;
    const auto is_disabled = [&](const Node& variant) { return variant.text("name") == name; };
    if (!of.is_open &&
        !(dimension == 0 && std::ranges::any_of(tree_["variants"].children, is_disabled)))
        error(at, fmt::format("there is no {} {}; {}", of.name, inQuotes(name),
                              suggestion(name, of.levels)));
    return std::nullopt;
}

const Metric* NameReader::metric(const Path& at, const std::string& name) {
    std::vector<std::string> known;
    for (const std::span<const Metric> some :
         {allMetrics(), dimensions_.recorded(), std::span(&wallTime(), 1)})
        for (const Metric& each : some)
            if (known.emplace_back(each.name) == name)
                return &each;
    if (const Metric* stand_in = dimensions_.yetToBeRecorded(name))
        return stand_in;
    error(at, fmt::format("unknown metric {}; {}", inQuotes(name), suggestion(name, known)));
    return nullptr;
}

Selection NameReader::select(const Node& where, const std::vector<std::size_t>& used,
                             const Style& style) {
    Selection selection;
    for (std::size_t i = 0; i < dimensions_.size(); ++i) {
        std::vector<std::size_t>& levels =
            selection.levels.emplace_back(dimensions_[i].levels.size());
        std::iota(levels.begin(), levels.end(), 0);
        style.sort(levels, dimensions_[i].levels);
        if (dimensions_[i].part && std::ranges::count(used, i) == 0)
            levels = {any_level};
    }
    for (const Node& entry : where.children) {
        const Path at{"where", entry.key};
        if (entry.key == "replication") {
            const double number = parseNumber(entry.value).value_or(-1);
            if (number >= 0 && number < tree_.numberOr("replications", 1) &&
                number == std::floor(number))
                selection.replication = static_cast<std::size_t>(number);
            else
                error(at, "there is no such replication; they count from 0");
        } else if (const std::optional<std::size_t> named = dimension(at, entry.key)) {
            selection.levels[*named].clear();
            for (const Node& value : entry.isList() ? entry.children : std::vector{entry})
                if (const auto found = level(at, *named, value.value);
                    found && std::ranges::count(selection.levels[*named], *found) == 0)
                    selection.levels[*named].push_back(*found);
        }
    }
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < dimensions_.size(); ++i)
        if (dimensions_[i].part && selection.levels[i] != std::vector{any_level})
            parts.push_back(dimensions_[i].key);
    if (parts.size() > 1)
        error({}, "results are not kept by " + joined(parts, " and ") + " together; use one");
    return selection;
}

void NameReader::requireScope(const Path& at, const Metric& metric, const Selection& selection) {
    for (std::size_t i = 0; i < dimensions_.size(); ++i) {
        const Part* part = dimensions_[i].part;
        if (!part || selection.levels[i] == std::vector{any_level} || metric.existsFor(part->scope))
            continue;
        std::vector<std::string> known;
        for (const Metric& each : part->metrics())
            known.emplace_back(each.name);
        error(at, fmt::format("{} is not measured for each {}; use one of {}", metric.name,
                              part->name, joined(known)));
    }
}

std::size_t CellReader::caseOf(const CellIndex& cell) const {
    const Design& design = analysis_.design();
    std::size_t point = 0;
    for (std::size_t axis = 0; axis < design.axes.size(); ++axis)
        point += cell[axis + 1] * design.strideOf(axis);
    if (cell[0] != any_level)
        return design.caseOf(cell[0], point);
    for (const std::size_t variant : selection_.levels[0])
        if (!analysis_
                 .values(design.caseOf(variant, point), readingOf(cell, metricNamed("arrived")))
                 .empty())
            return design.caseOf(variant, point);
    return design.caseOf(selection_.levels[0].at(0), point);
}

const std::string* CellReader::serviceOf(const CellIndex& cell) const {
    const std::size_t dimension = dimensions_.ofServices();
    return cell[dimension] == any_level ? nullptr : &dimensions_[dimension].levels[cell[dimension]];
}

Reading CellReader::readingOf(const CellIndex& cell, const Metric& metric) const {
    for (std::size_t i = 0; i < dimensions_.size(); ++i)
        if (dimensions_[i].part && cell[i] != any_level)
            return {metric, dimensions_[i].part, dimensions_[i].levels[cell[i]]};
    return metric;
}

std::vector<double> CellReader::values(const CellIndex& cell, const Metric& metric,
                                       std::optional<std::size_t> baseline) const {
    const Reading reading = readingOf(cell, metric);
    return baseline ? analysis_.percents(caseOf(inVariant(cell, *baseline)), caseOf(cell), reading)
                    : analysis_.values(caseOf(cell), reading);
}

Score CellReader::scoreOf(const CellIndex& cell, const Metric& metric, const Shares& rivals) const {
    return analysis_.scoreOf(caseOf(cell), readingOf(cell, metric), rivals);
}

Estimate CellReader::changeOf(const CellIndex& cell, const Metric& metric,
                              std::size_t baseline) const {
    return analysis_
        .compareCases(caseOf(inVariant(cell, baseline)), caseOf(cell), readingOf(cell, metric))
        .inPercent();
}

bool CellReader::differs(const CellIndex& cell, const Metric& metric, std::size_t baseline) const {
    const Design& design = analysis_.design();
    const std::size_t i = caseOf(cell);
    return analysis_
        .compare(design.pointOf(i), readingOf(cell, metric), baseline)[design.variantOf(i)]
        .isSignificant();
}

bool CellReader::breaks(const CellIndex& cell, const std::vector<Limit>& limits) const {
    return std::ranges::any_of(limits, [&](const Limit& limit) {
        return !limit.isMetBy(
            analysis_.estimateOf(caseOf(cell), analysis_.metric(limit.metric)).mean);
    });
}

std::string levelTitle(const Dimension& dimension, std::size_t level, const Style& style) {
    const std::string& name = dimension.levels[level];
    if (!dimension.is_numeric)
        return dimension.labelOf(level, style);
    const auto [label, unit] =
        splitTitle(style.titleOf(dimension.key, style.titleOf(dimension.name, dimension.title)));
    return style.labelOf(name, label + " = " + name + (unit.empty() ? "" : " " + unit));
}

} // namespace lotka
