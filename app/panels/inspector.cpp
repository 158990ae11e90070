#include "app/panels/inspector.hpp"

#include "app/document/structure.hpp"
#include "app/panels/part_form.hpp"
#include "app/panels/reach_box.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/policies/lv_choice.hpp"
#include "engine/scenario/schema.hpp"
#include "engine/study/shared_edits.hpp"
#include "engine/study/variant_edits.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

/// Says how often the policy had to put a rate of its own in place of α or γ.
void noteRates(const LiveRun& run, const Path& path, std::map<Path, QString>& notes) {
    const Scenario& scenario = *run.scenario;
    const auto own =
        path[0] == "services" ? static_cast<std::uint32_t>(std::stoul(path[1])) : no_service;
    const PolicySet& policies = scenario.policiesOf(own);
    const Node& policy = (path.back() == "scaler" ? policies.scaler : policies.admission).settings;
    const auto isBehind = [&](const Decision& decision) {
        return decision.policy == policy.text("kind") &&
               (decision.service == own ||
                (own == no_service &&
                 !scenario.services[decision.service].own_roles.contains(path.back())));
    };
    for (const auto& [key, used] :
         {std::pair{"alpha", &LvChoice::alpha}, {"gamma", &LvChoice::gamma}}) {
        int decisions = 0, replaced = 0;
        for (const Decision& decision : run.results.decisions) {
            if (lvOf(decision) && isBehind(decision)) {
                ++decisions;
                replaced += (*lvOf(decision)).*used != policy.numberOr(key, absent) ? 1 : 0;
            }
        }
        // The note always has the same words, so that the sliders below it hold still.
        if (policy.has(key))
            notes[path + key] = Inspector::tr("Used as set in %1 of %2 decisions. A decision "
                                              "changes it only to scale the right way.")
                                    .arg(decisions - replaced)
                                    .arg(decisions);
    }
}

void noteUnusedArrivals(const Scenario& scenario, std::map<Path, QString>& notes) {
    for (std::size_t i = 0; i < scenario.workload.size(); ++i)
        if (const auto& trace = scenario.workload[i].trace; trace && !trace->arrival_s.empty())
            notes[Path{"workload"} + i + "arrival"] =
                Inspector::tr("Not used: the file has its own times.");
}

} // namespace

Inspector::Inspector(Workbench& bench)
    : bench_(bench), session_(bench.session), title_(headingLabel()), hint_(hintLabel()),
      reach_(new ReachBox(bench.session)) {
    title_->setContentsMargins(12, 10, 12, 0);
    hint_->setContentsMargins(12, 0, 12, 0);
    form_->setObjectName("form");
    column({title_, hint_, reach_, form_}, this)->setSpacing(2);
    connect(form_, &Form::edited, this, &Inspector::apply);
    connect(form_, &Form::resetWanted, &bench.document, &Document::reset);
    connect(form_, &Form::sweepWanted, this, &Inspector::sweep);
    connect(&session_, &Session::caseChanged, this, &Inspector::refresh);
    connect(&session_, &Session::problemsChanged, this, &Inspector::annotate);
    connect(&session_, &Session::runChanged, this, &Inspector::annotate);
    // A variant that was just kept shares the policy, so the next edit would change it too.
    connect(&bench.history, &History::variantKept, this, [this] {
        if (namesPolicy(path_))
            session_.setEditsOneVariant(true);
    });
}

void Inspector::inspect(const Path& path) {
    if (path == std::exchange(path_, path))
        return;
    session_.setEditsOneVariant(false);
    refresh();
}

bool Inspector::canVary() const {
    return !isStudyWide(path_);
}

Path Inspector::partKey() const {
    return namesPolicy(path_) ? path_ + "kind" : path_;
}

const Node& Inspector::shownTree() const {
    return canVary() ? session_.caseTree() : session_.document().tree();
}

void Inspector::refresh() {
    const Document& document = session_.document();
    const Node& tree = shownTree();
    const std::optional<PartForm> part = partForm(tree, path_, document.origin());
    if (!part)
        return;
    const Parameter* declaration = &part->declaration;
    part_notes_ = part->notes;
    const bool is_list = declaration->type == Parameter::Type::List;
    const bool is_role = namesPolicy(path_);
    const bool is_of_service = is_role && path_[0] == "services";
    const bool is_item = path_.size() > 1 && tree.at(parentOf(path_)).isList();
    const bool is_missing = is_item ? tree.at(path_).isEmpty() : path_.size() > 1 && !is_role;
    title_->setText(
        path_.empty() ? tr("Scenario")
        : is_item     ? qs(spellPath(tree, path_)).section('.', static_cast<int>(path_.size()) - 1)
        : is_of_service
            ? tr("%1 of %2").arg(labelOf(*declaration), qs(tree["services"][path_[1]].text("name")))
        : path_[0] == "vms" ? tr("VMs")
                            : labelOf(*declaration));
    showText(hint_, is_missing ? tr("This variant does not have it.")
                    : is_of_service && adjustsPolicy(tree, path_)
                        ? tr("It follows the scenario's, except in what you change here.")
                    : is_role ? qs(declaration->help)
                    : is_list ? qs(declaration->help) + tr(" Use Add, under the outline.")
                    : path_ == Path{"sweep"}
                        ? tr("Every combination of these values runs, for every variant. The "
                             "arrows beside any slider add it here.")
                        : "");
    const bool is_blank = is_list || is_missing;
    reach_->present(canVary() && !is_blank ? std::optional(partKey()) : std::nullopt);
    form_->show(
        is_blank ? declare::group("", "", {}) : *declaration, is_blank ? Node() : part->value,
        path_,
        [&document](const Node& settings) { return document.origin().ownParameters(settings); },
        {qs(document.origin().file.parent_path().string()),
         [&document](const QString& file) { return qs(document.nameFor(file.toStdString())); },
         [this, &document] { return settablePaths(session_.caseTree(), document.origin()); },
         [this](const std::string& dotted) { return titleOfEdit(dotted); },
         [this, &document](const std::string& dotted) {
             return valuesOfPath(session_.caseTree(), dotted, document.origin());
         },
         true, true});
    annotate();
}

Form::Standing Inspector::standingOf(const Path& path) const {
    const Node& tree = session_.document().tree();
    const Node& shown = shownTree();
    const Design& design = session_.design();
    if (path.back() == PartForm::nature_key || path_ == Path{"policies"})
        return {};
    if (isStudyWide(path) || path.back() == "name")
        return {session_.editsOneVariant() ? tr("The same in every variant.") : ""};
    if (const std::optional<std::size_t> axis = axisOver(shown, design, path))
        return {tr("The sweep sets this, for every variant."),
                {},
                !tree["sweep"][design.axes[*axis].path].isList()};
    if (design.variants.size() < 2)
        return {};
    // That a variant has another kind is said once, under the kind.
    const bool is_of_kind = path.back() != "kind" && shown.at(parentOf(path)).has("kind");
    Form::Standing standing{
        ReachBox::noteOn(session_, path, is_of_kind ? parentOf(path) + "kind" : partKey())};
    if (const std::optional<Path> shared = counterpartOf(shown, path, tree);
        shared && overrides(tree, design.itemOf(session_.variant()), path) &&
        tree.at(*shared) != shown.at(path))
        standing.override_tip = tr("This variant sets its own value. Reset it to %1.")
                                    .arg(tree.at(*shared).isScalar() ? qs(tree.at(*shared).value)
                                                                     : tr("the scenario's"));
    return standing;
}

void Inspector::annotate() {
    std::map<Path, QString> notes = part_notes_;
    if (const auto& run = session_.run()) {
        noteUnusedArrivals(*run->scenario, notes);
        if (namesPolicy(path_) && (path_.back() == "scaler" || path_.back() == "admission"))
            noteRates(*run, path_, notes);
    }
    if (namesPolicy(path_) && path_.back() == "scheduler" &&
        policyAt(shownTree(), path_, builtInSchema()).text("kind") == "script")
        notes[path_ + "window_s"] = tr("This and the rest apply to plan() only.");
    Problems problems = session_.problems();
    std::erase_if(problems, isNotBegun);
    form_->annotate(problems, notes, [this](const Path& path) { return standingOf(path); });
}

void Inspector::apply(const Path& path, const Node& value, int gesture) {
    const bool renames = path.size() > 2 && path.back() == "name" &&
                         shownTree().at(parentOf(path)).isMap() &&
                         shownTree().at(parentOf(parentOf(path))).isList();
    if (path.back() == PartForm::nature_key)
        changeNature(static_cast<Nature>(std::stoi(value.value)));
    else if (renames)
        bench_.rename(parentOf(path), value.value);
    else
        return session_.edit(path, value, gesture);
    refresh(); // Either may have changed nothing.
}

void Inspector::changeNature(Nature nature) {
    if (nature != Nature::Generated && nature != Nature::Workflow)
        return emit bench_.importWanted(nature == Nature::Series  ? "rates"
                                        : nature == Nature::Table ? "csv"
                                                                  : "",
                                        Path(path_));
    const Node& before = shownTree().at(path_);
    Node fresh = parseYaml(
        nature == Nature::Workflow
            ? "{name: _, workflow: montage}"
            : "{name: _, count: 500, arrival: {kind: poisson, rate_per_s: 0.5}, length_mi: 15000}",
        "");
    if (fresh.has("length_mi") && before.has("length_mi"))
        fresh.set({"length_mi"}, before["length_mi"]);
    session_.edit(path_, withTraitsOf(before, std::move(fresh)));
}

/// Five values, from half the present one to half as much again.
void Inspector::sweep(const Path& path, const Parameter& parameter) {
    Document& document = session_.document();
    const double now = parseNumber(settingAt(shownTree(), path, builtInSchema()).value)
                           .value_or(parseNumber(parameter.fallback.value).value_or(0));
    const double from = std::max(now > 0 ? now / 2 : parameter.slider_min, parameter.min);
    const double to = std::min(
        now > 0 ? std::max(1.5 * now, parameter.type == Parameter::Type::Integer ? now + 2 : 0)
                : parameter.slider_max,
        now < parameter.slider_max ? parameter.slider_max : parameter.max);
    const auto text = [&](double value) {
        return Node::scalar(parameter.type == Parameter::Type::Integer
                                ? std::round(value)
                                : *parseNumber(fmt::format("{:.3g}", value)));
    };
    if (!axisOver(shownTree(), session_.design(), path))
        document.edit(
            {"sweep", spellPath(shownTree(), path)},
            Node::map({{"from", text(from)}, {"to", text(to)}, {"count", Node::scalar(5)}}));
    emit bench_.partWanted({"sweep"});
}

QString Inspector::titleOfEdit(const std::string& dotted) const {
    const Document& document = session_.document();
    const Design& design = session_.design();
    QString title = titleOfPath(session_.caseTree(), dotted, document.origin());
    // Only another variant's policy may have the setting.
    for (std::size_t i = 0; i < design.items.size() && title == qs(dotted); ++i)
        title = titleOfPath(treeOfVariant(document.tree(), design.items[i], document.origin()),
                            dotted, document.origin());
    return title;
}

} // namespace lotka
