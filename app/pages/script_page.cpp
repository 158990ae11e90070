#include "app/pages/script_page.hpp"

#include "app/document/structure.hpp"
#include "engine/core/files/files.hpp"
#include "engine/scenario/file_names.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QFileDialog>
#include <QMenu>
#include <QResource>

#include <QDialog>
#include <QDir>
#include <utility>

namespace lotka {
namespace fs = std::filesystem;

ScriptPage::ScriptPage(Workbench& bench)
    : Page(bench, {tr("Script"), "script", "scripting.md"}), session_(bench.session),
      scripts_(comboBox("scripts", tr("The script to edit"), 24)),
      save_(primaryButton(tr("Save and run"), "save script", [this] { saveTyping(); })),
      error_(errorLabel()), result_(hintLabel()) {
    auto* templates = new QMenu(this);
    for (const auto& [name, title] : {std::pair{"scheduler", tr("Scheduler, on arrival…")},
                                      {"planner", tr("Scheduler, over a batch or workflow…")},
                                      {"router", tr("Router…")},
                                      {"scaler", tr("Scaler…")},
                                      {"admission", tr("Admission…")},
                                      {"placement", tr("Placement…")},
                                      {"consolidator", tr("Consolidator…")},
                                      {"resizer", tr("Resizer…")},
                                      {"host_scaler", tr("Host scaler…")}}) {
        templates->addAction(title, this, [this, name = QString(name)] { chooseFile(name); })
            ->setObjectName(title);
    }
    new_->setMenu(templates);
    new_->setObjectName("new script");
    result_->setObjectName("script result");
    error_->setObjectName("script error");
    editor_->setPlaceholderText(
        tr("Write a policy of your own in Lua: New script starts one from a template."));
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(row({new_, scripts_, nullptr, save_}));
    layout->addWidget(editor_, 1);
    layout->addWidget(error_);
    layout->addWidget(result_);
    layout->setContentsMargins(10, 8, 10, 8);

    connect(scripts_, &QComboBox::activated, this, [this](int index) {
        file_ = files_[static_cast<std::size_t>(index)];
        load();
    });
    connect(editor_, &QPlainTextEdit::modificationChanged, this, &ScriptPage::showModified);
    connect(editor_, &QPlainTextEdit::textChanged, this, &ScriptPage::typed);
    connect(&session_, &Session::runChanged, this, &ScriptPage::showResult);
    connect(&session_, &Session::caseChanged, this, &ScriptPage::showResult);
    connect(&bench.document, &Document::replaced, this, &ScriptPage::load);
    connect(&bench.document, &Document::changed, this, &ScriptPage::listScripts);
    connect(&bench.document, &Document::inputsChanged, this, &ScriptPage::followDisk);
    connect(&session_, &Session::problemsChanged, this, &ScriptPage::showProblem);
    load();
}

void ScriptPage::showModified() {
    save_->setEnabled(hasUnsavedText());
    for (QWidget* way_out : std::initializer_list<QWidget*>{scripts_, new_})
        way_out->setEnabled(!hasUnsavedText()); // Unsaved text is never swapped for another file's.
    emit typed();
}

void ScriptPage::showResult() {
    const LiveRun* run = session_.isCurrent() ? session_.run().get() : nullptr;
    bool has_run = false;
    if (run && !file_.empty())
        forEachPolicy(*run->scenario, [&](const Path& /*path*/, const PolicyChoice& choice) {
            has_run = has_run || choice.script_file == file_;
        });
    if (!has_run)
        return result_->clear();
    const Metrics& metrics = run->results.metrics;
    if (run->scenario->consolidator.script_file == file_)
        return result_->setText(
            tr("The saved script ran: %1, with %2 hosts active on average. Live has the figures.")
                .arg(qs(counted(static_cast<std::size_t>(metrics.vm_migrations), "migration")),
                     qs(roundedText(metrics.active_hosts_mean))));
    result_->setText(tr("The saved script ran: %1 of %2 cloudlets completed, with a mean response "
                        "of %3 s. Live has the figures.")
                         .arg(qs(roundedText(metrics.completed)), qs(roundedText(metrics.arrived)),
                              qs(roundedText(metrics.response_mean_s))));
}

Node ScriptPage::unsaved() const {
    return hasUnsavedText()
               ? Node::map({{"file", Node::scalar(file_.string())},
                            {"loaded", Node::scalar(loaded_)},
                            {"text", Node::scalar(editor_->toPlainText().toStdString())}})
               : Node();
}

void ScriptPage::resume(const Node& typing) {
    file_ = typing.text("file");
    load();
    loaded_ = typing.text("loaded");
    editor_->setPlainText(qs(typing.text("text")));
    editor_->document()->setModified(true);
    showModified();
    showProblem();
    listScripts();
}

void ScriptPage::listScripts() {
    const Document& document = session_.document();
    files_.clear();
    std::vector<std::string> names;
    for (const std::string& name : filesNamedIn(document.tree()))
        if (lowercase(name).ends_with(".lua"))
            files_.push_back(document.origin().locate(names.emplace_back(name)));
    for (std::string& name : names)
        if (fs::path(name).is_absolute())
            name = fs::path(name).filename().string();
    if (std::ranges::count(files_, file_) == 0 && !hasUnsavedText()) {
        if (const fs::path first = files_.empty() ? fs::path() : files_[0];
            std::exchange(file_, first) != first)
            load();
    }
    setItems(scripts_, names, std::ranges::find(files_, file_) - files_.begin());
    scripts_->setVisible(!names.empty());
}

void ScriptPage::load() {
    loaded_.clear();
    try {
        loaded_ = file_.empty() ? "" : readText(file_, limits::scenario_bytes);
        editor_->setReadOnly(file_.empty());
    } catch (const InputError&) { // It is among the problems. What could not be read must not be
                                  // written over.
        editor_->setReadOnly(fs::exists(file_));
    }
    if (qs(loaded_) != editor_->toPlainText())
        editor_->setPlainText(qs(loaded_));
    editor_->document()->setModified(false);
    showModified();
    showProblem();
    showResult();
}

void ScriptPage::followDisk() {
    if (hasUnsavedText())
        showProblem();
    else
        load();
}

bool ScriptPage::conflictsWithDisk() const {
    try {
        return hasUnsavedText() && readText(file_, limits::scenario_bytes) != loaded_;
    } catch (const InputError&) {
        return fs::exists(file_);
    }
}

bool ScriptPage::run() {
    saveTyping();
    session_.rerun();
    return true;
}

bool ScriptPage::saveTyping() {
    if (!hasUnsavedText())
        return true;
    if (conflictsWithDisk() &&
        !confirm(this,
                 tr("%1 has changed on disk since it was opened here. Write over that change?")
                     .arg(qs(file_.filename().string())),
                 tr("Overwrite")))
        return false;
    try {
        writeFile(file_, editor_->toPlainText().toStdString());
        loaded_ = editor_->toPlainText().toStdString();
    } catch (const std::exception& error) {
        showText(
            error_,
            tr("%1. Copy the text into a new script in a folder of your own.").arg(error.what()));
        return false;
    }
    editor_->document()->setModified(false);
    showProblem();
    session_.document().lookAtDisk();
    chooseItsCase();
    return true;
}

void ScriptPage::chooseItsCase() {
    const Document& document = session_.document();
    const Design& design = session_.design();
    const auto uses_it = [&](const Node& tree) {
        return std::ranges::any_of(filesNamedIn(tree), [&](const std::string& name) {
            return document.origin().locate(name) == file_;
        });
    };
    Problems ignored; // The session reports them.
    for (std::size_t variant = 0; variant < design.variants.size() && !uses_it(session_.caseTree());
         ++variant)
        if (const std::size_t i = design.caseOf(variant, design.pointOf(session_.caseIndex()));
            uses_it(treeOfCase(document.tree(), design, i, document.origin(), ignored)))
            session_.choose(i, session_.replication());
}

void ScriptPage::chooseFile(const QString& name) {
    const Document& document = session_.document();
    const QDir folder(document.hasOwnFile() ? qs(document.origin().file.parent_path().string())
                                            : QDir::currentPath());
    QFileDialog dialog(this, tr("New script"), folder.filePath("my-" + name + ".lua"),
                       tr("Lua (*.lua)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("lua");
    if (dialog.exec() == QDialog::Accepted)
        create(name, dialog.selectedFiles().value(0));
}

void ScriptPage::create(const QString& name, const QString& file) {
    if (!file.endsWith(".lua", Qt::CaseInsensitive))
        return showText(error_, tr("No script was made. End its name with .lua."));
    const QResource source(":/templates/" + name + ".lua");
    try {
        writeFile(file.toStdString(), source.uncompressedData().toStdString());
    } catch (const std::exception& error) {
        return showText(error_, error.what());
    }
    use(name == "planner" ? "scheduler" : name.toStdString(), file.toStdString());
    load();
}

void ScriptPage::use(const std::string& role, const fs::path& file) {
    Document& document = session_.document();
    document.lookAtDisk(); // It may have replaced a script that is in use.
    file_ = document.origin().locate(document.nameFor(file));
    const std::string at = "policies." + role;
    // The file goes first, so that the new kind keeps the settings which the script shares.
    const Node edits = Node::map({{at + ".file", Node::scalar(document.nameFor(file))},
                                  {at + ".kind", Node::scalar("script")}});
    if (document.tree()["variants"].children.empty() || isSwept(document.tree(), role))
        return session_.edit({"policies", role},
                             Node::map({{"kind", edits.children[1]}, {"file", edits.children[0]}}));
    addItem(document, {"variants"},
            Node::map({{"name", Node::scalar(file.stem().string())}, {"set", edits}}));
    chooseItsCase();
}

void ScriptPage::showProblem() {
    if (conflictsWithDisk())
        return showText(
            error_,
            tr("This script has changed on disk. Saving asks before it replaces that change."));
    const Problems& problems = session_.problems();
    const auto own = std::ranges::find_if(problems, [&](const Problem& problem) {
        return !file_.empty() && problem.place.file == file_.string();
    });
    editor_->markLine(own == problems.end() ? 0 : own->place.line);
    showText(error_, own == problems.end()
                         ? ""
                         : tr("Line %1: %2").arg(own->place.line).arg(qs(own->message)));
}

bool ScriptPage::reveal(const Problem& problem) {
    const Place& place = problem.place;
    if (std::ranges::count(files_, fs::path(place.file)) == 0 ||
        (hasUnsavedText() && file_ != place.file))
        return false;
    if (std::exchange(file_, place.file) != place.file)
        load();
    listScripts();
    emit bench().pageWanted(traits().title);
    editor_->goToLine(place.line);
    return true;
}

namespace pages {
Page* scriptPage(Workbench& bench) {
    return new ScriptPage(bench);
}
} // namespace pages
} // namespace lotka
