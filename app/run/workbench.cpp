#include "app/run/workbench.hpp"

#include "app/document/parts.hpp"
#include "app/document/structure.hpp"
#include "engine/core/parallel.hpp"
#include "engine/figures/kinds/figure_kind.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/study/shared_edits.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QApplication>
#include <QDir>
#include <QFileDialog>

namespace lotka {

Workbench::Workbench() {
    connect(&document, &Document::replaced, &runner, &StudyRunner::clear);
    connect(&document, &Document::replaced, this, [this] { side_work_ = {}; });
    connect(&runner, &StudyRunner::noticed, this, &Workbench::noticed);
    connect(&history, &History::failed, this, &Workbench::noticed);
    connect(&runner, &StudyRunner::succeeded, this, &Workbench::succeeded);
    connect(&runner, &StudyRunner::progressed, this, [this](const Progress& progress) {
        emit progressed(qs(progress.text()),
                        static_cast<double>(progress.done) /
                            static_cast<double>(std::max<std::size_t>(progress.total, 1)));
    });
    connect(&runner, &StudyRunner::busyChanged, this,
            [this] { emit progressed(runner.isBusy() ? tr("working…") : "", 0); });
}

void Workbench::setTuning(std::shared_ptr<const tune::Tuning> tuning) {
    side_work_.tuning = std::move(tuning);
    side_work_.tuning_folder.clear();
    emit tuningChanged();
}

void Workbench::openSideWork(tune::SideWork work) {
    side_work_ = std::move(work);
    if (side_work_.tuning)
        emit tuningOpened();
    emit tuningChanged();
}

void Workbench::runAll() {
    if (runner.secondsAtStake() > runner.patience_s && !runner.isCurrent(document) &&
        !confirm(QApplication::activeWindow(),
                 tr("This replaces results that took %1 s and have not been exported.")
                     .arg(qRound(runner.secondsAtStake())),
                 tr("Run all")))
        return;
    emit aboutToRun();
    document.lookAtDisk();
    runner.run(document);
}

void Workbench::runAllIfQuick() {
    if (session.isCurrent() && !runner.isBusy() && !runner.isCurrent(document) &&
        runner.secondsAtStake() <= runner.patience_s &&
        (!runner.data() || runner.data()->study()) &&
        std::ranges::none_of(session.problems(),
                             [](const Problem& problem) {
                                 return problem.severity == Severity::Error &&
                                        !isPresentation(problem.path);
                             }) &&
        session.seconds() * static_cast<double>(session.design().runs()) <
            runner.quick_s * static_cast<double>(coreCount()))
        runner.run(document);
}

void Workbench::keepFigure(const Node& declaration) {
    Node named = Node::map(
        {{"name",
          Node::scalar(declaration.text(declaration.has("name") ? "name" : "kind") + "-figure")}});
    for (const Node& entry : declaration.children)
        if (entry.key != "name")
            named.set({entry.key}, entry);
    if (figureKind(named.text("kind")).hasRuns()) {
        Node dimensions = Node::list({Node::scalar("variant")});
        for (const Axis& axis : session.design().axes)
            dimensions.children.push_back(Node::scalar(axis.path));
        named.set({"split_by"}, std::move(dimensions));
    }
    emit partWanted(addItem(document, {"figures"}, std::move(named)));
    emit achieved("figure");
}

void Workbench::remove(const Path& part) {
    if (namesPolicy(part) || part == Path{"functions"})
        return session.edit(part, {});
    if (!isItem(isStudyWide(part) ? document.tree() : session.caseTree(), part))
        return;
    noteDropped(removePart(document, part));
}

void Workbench::noteDropped(const std::vector<std::string>& dropped) {
    if (!dropped.empty())
        emit noticed(tr("The variants and the sweep no longer set %1. Undo brings it all back.")
                         .arg(qs(joined(dropped))));
}

void Workbench::rename(const Path& item, const std::string& name) {
    session.setEditsOneVariant(false); // In all variants, as a source's name seeds its draws.
    if (!renamePart(document, item, name))
        emit noticed(tr("Another item is already named %1. Choose a different name.")
                         .arg(qs(inQuotes(name))));
}

void Workbench::chooseExport(QWidget* anchor) {
    auto* formats = new QMenu(anchor);
    formats->setObjectName("formats");
    formats->setAttribute(Qt::WA_DeleteOnClose);
    for (const std::string format : {"pdf", "svg", "png"}) {
        formats->addAction(
            tr("With %1 figures").arg(qs(format).toUpper()), this, [this, anchor, format] {
                const QString folder = QFileDialog::getExistingDirectory(
                    anchor, tr("Export the results, figures and tables to"));
                if (!folder.isEmpty() && runner.data() &&
                    (!QDir(folder).exists(manifest_name) ||
                     confirm(anchor, tr("This folder already holds results. Replace them?"),
                             tr("Replace"))))
                    runner.exportAll(folder.toStdString(), format, document, side_work_.front());
            });
    }
    formats->popup(anchor->mapToGlobal(anchor->rect().bottomLeft()));
}

} // namespace lotka
