#include "app/panels/inspector.hpp"

#include "app/document/structure.hpp"
#include "engine/scenario/edits.hpp"
#include "engine/scenario/resolve.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <fmt/format.h>

#include <utility>

namespace lotka {
namespace {

/// Says where tuning or the pool took over from α or γ.
void noteOverrides(const Results& results, const Node& policy, const Path& path,
                   std::map<Path, QString>& notes) {
    for (const auto& [key, used] :
         {std::pair{"alpha", &LvChoice::alpha}, {"gamma", &LvChoice::gamma}}) {
        std::size_t decisions = 0, tuned = 0, capped = 0;
        Range range{infinity, 0};
        const std::string& kind = policy.text("kind");
        const double given = policy.numberOr(key, absent);
        for (const Decision& decision : results.decisions) {
            if (!decision.lv || decision.policy != kind)
                continue;
            ++decisions;
            capped += decision.lv->unclamped > decision.vms_after &&
                              decision.vms_after > decision.vms_before
                          ? 1
                          : 0;
            if (const double value = (*decision.lv).*used; value != given) {
                ++tuned;
                range = {std::min(range.from, value), std::max(range.to, value)};
            }
        }
        std::string text =
            tuned == 0 ? "Used as given"
                       : fmt::format("Tuned to {:.3g}{} in {} of {}", range.from,
                                     range.size() > 0 ? fmt::format("–{:.3g}", range.to) : "",
                                     tuned, decisions);
        if (capped > 0 && used == &LvChoice::gamma)
            text += fmt::format("; pool capped {}", capped);
        if (decisions > 0) // Always one line, so that the sliders below hold still during a drag.
            notes[path + key] = qs(text);
    }
}

void noteUnusedArrivals(const Scenario& scenario, std::map<Path, QString>& notes) {
    for (std::size_t i = 0; i < scenario.workload.size(); ++i)
        if (const auto& trace = scenario.workload[i].trace; trace && !trace->arrival_s.empty())
            notes[Path{"workload"} + i + "arrival"] =
                Inspector::tr("Not used: the file has its own times.");
}

void listPaths(const Node& root, const Path& path, QStringList& paths) {
    const Node& node = root.at(path);
    if (!path.empty() && path.back() != "name" && (node.isScalar() || node.has("kind")))
        paths << qs(spellPath(root, path));
    for (std::size_t i = 0; i < node.children.size() && paths.size() < 2000; ++i)
        if (const Node& child = node.children[i]; node.isMap() || child.isMap())
            listPaths(root, node.isList() ? path + i : path + child.key, paths);
}

} // namespace

Inspector::Inspector(Session& session)
    : session_(session), title_(plainLabel()), hint_(hintLabel()) {
    QFont bold = font();
    bold.setBold(true);
    title_->setFont(bold);
    for (QLabel* label : {title_, hint_})
        label->setContentsMargins(9, label == title_ ? 8 : 0, 9, 0);
    form_->setObjectName("form");
    column({title_, hint_, form_}, this)->setSpacing(2);
    connect(form_, &Form::edited, this, &Inspector::apply);
    connect(&session, &Session::caseChanged, this, &Inspector::refresh);
    connect(&session, &Session::problemsChanged, this, &Inspector::annotate);
    connect(&session, &Session::runChanged, this, &Inspector::annotate);
}

void Inspector::inspect(const Path& path) {
    if (path != std::exchange(path_, path))
        refresh();
}

void Inspector::followCase(bool follows) {
    follows_case_ = follows;
    refresh();
}

bool Inspector::showsCase() const {
    return follows_case_ && session_.design().cases() > 1 &&
           (path_.empty() || (path_[0] != "variants" && path_[0] != "sweep"));
}

const Node& Inspector::shownTree() const {
    return showsCase() ? session_.caseTree() : session_.document().tree();
}

void Inspector::refresh() {
    const Document& document = session_.document();
    const Node& tree = shownTree();
    const std::optional<Parameter> declaration = parameterAt(tree, path_, document.origin());
    if (!declaration)
        return;
    const bool is_list = declaration->type == Parameter::Type::List;
    title_->setText(path_.empty() ? tr("Scenario")
                    : path_[0] == "policies" || path_.size() == 1
                        ? (path_[0] == "vms" ? tr("VMs") : labelOf(*declaration))
                        : qs(spellPath(tree, path_)));
    showText(hint_, is_list ? qs(declaration->help) + tr(" Use Add, under the outline.")
                    : showsCase()
                        ? tr("As in %1").arg(qs(session_.design().titleOf(session_.caseIndex())))
                        : "");
    form_->show(
        is_list ? declare::group("", "", {}) : *declaration, is_list ? Node() : tree.at(path_),
        path_, [&](const Node& settings) { return document.origin().ownParameters(settings); },
        {qs(document.origin().file.parent_path().string()), [this] { return settablePaths(); }});
    annotate();
}

void Inspector::annotate() {
    std::map<Path, QString> notes;
    if (session_.run())
        noteUnusedArrivals(*session_.run()->scenario, notes);
    if (shownTree()["policies"]["scheduler"].text("kind") == "script")
        notes[{"policies", "scheduler", "window_s"}] =
            tr("This and the rest apply to plan() only.");
    if (const auto& run = session_.run(); run && follows_case_) {
        noteOverrides(run->results, run->scenario->scaler.settings, {"policies", "scaler"}, notes);
        noteOverrides(run->results, run->scenario->admission.settings, {"policies", "admission"},
                      notes);
    }
    form_->annotate(session_.problems(), notes);
}

void Inspector::apply(const Path& path, const Node& value, int gesture) {
    Document& document = session_.document();
    const bool renames = path.size() > 2 && path.back() == "name" &&
                         document.tree().at(parentOf(parentOf(path))).isList();
    if (renames && !renameItem(document, parentOf(path), value.value)) {
        emit noticed(tr("Another item is already named %1. Choose a different name.")
                         .arg(qs(inQuotes(value.value))));
        refresh();
    } else if (!renames && showsCase()) {
        session_.editCase(path, value, gesture);
    } else if (!renames) {
        document.edit(path, value, gesture);
    }
}

QStringList Inspector::settablePaths() const {
    Problems ignored;
    Node complete = validated(session_.caseTree(), session_.document().origin(), ignored);
    for (const char* fixed : {"version", "replications", "description", "manifest"})
        complete.set({fixed}, {});
    QStringList paths;
    listPaths(complete, {}, paths);
    return paths;
}

} // namespace lotka
