#include "app/pages/design/system_panel.hpp"

#include "app/document/service_edits.hpp"
#include "app/pages/design/canvas.hpp"
#include "app/pages/design/palette.hpp"
#include "engine/figures/suggestions.hpp"
#include "engine/figures/system/service_facts.hpp"
#include "engine/figures/system/service_sketch.hpp"
#include "engine/figures/system/system_diagram.hpp"
#include "engine/scenario/sections.hpp"
#include "engine/study/shared_edits.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"
#include "widgets/transport.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QToolButton>

namespace lotka {
namespace {

/// What a system that has only been begun lacks.
QString nextStepFor(const Node& tree) {
    const bool has_work = tree.has("workload") || tree.has("functions") ||
                          std::ranges::any_of(tree["vms"].children, areTenants);
    if (!has_work && !tree.has("vms") && !tree.has("datacenters"))
        return SystemPanel::tr(
            "Drag a Workload and VMs here from the buttons above, or click those.\n\n"
            "A Datacenter adds hosts, energy and prices. Regions put users and "
            "datacenters on a map of the world.");
    const std::vector<Node>& services = tree["services"].children;
    const bool lacks_calls =
        services.size() > 1 && std::ranges::all_of(services, [](const Node& service) {
            return calleesOf(service).empty();
        });
    return !has_work          ? SystemPanel::tr("Add a Workload, and it will run.")
           : !tree.has("vms") ? SystemPanel::tr("Add VMs, and it will run.")
           : lacks_calls
               ? SystemPanel::tr("Select a service, and drag its dot to one that it calls.")
               : QString();
}

} // namespace

SystemPanel::SystemPanel(Workbench& bench, Palette& palette)
    : bench_(bench), document_(bench.document), canvas_(new Canvas) {
    column({canvas_}, this);
    addCommands();
    addTools();
    canvas_->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(canvas_, &QWidget::customContextMenuRequested, this, [this](QPoint position) {
        auto* menu = new QMenu(this);
        menu->setObjectName("canvas menu");
        menu->setAttribute(Qt::WA_DeleteOnClose);
        fillMenu(menu);
        menu->popup(canvas_->mapToGlobal(position));
    });
    connect(canvas_, &Canvas::chosen, &bench, &Workbench::partWanted);
    connect(canvas_, &Canvas::placed, this, &SystemPanel::place);
    connect(canvas_, &Canvas::connected, this, [this](const Path& part, const Path& datacenter) {
        emit bench_.partWanted(moveInto(document_, part, datacenter));
        refresh();
    });
    connect(canvas_, &Canvas::called, this, &SystemPanel::call);
    connect(canvas_, &Canvas::renamed, this, [this](const Path& part, const QString& name) {
        bench_.rename(part, name.toStdString());
    });
    connect(canvas_, &Canvas::counted, this, [this](const Path& setting, const QString& count) {
        bench_.session.edit(setting, count.isEmpty() ? Node() : Node::scalar(count.toStdString()));
        if (axisOver(bench_.session.caseTree(), bench_.session.design(), setting))
            emit bench_.succeeded(
                tr("The sweep sets this count, so its value at this point has changed."));
    });
    connect(canvas_, &Canvas::dropped, this,
            [this, &palette](const std::string& list, QPoint position) {
                palette.offer(list,
                              {list == "datacenters" ? Path() : canvas_->datacenterAt(position)},
                              canvas_->mapToGlobal(position));
            });
    connect(&bench, &Workbench::partSelected, canvas_, &Canvas::select);
    connect(&document_, &Document::replaced, canvas_, &Canvas::fit);
}

void SystemPanel::present(std::shared_ptr<const SystemFacts> facts,
                          std::shared_ptr<const LiveRun> run) {
    facts_ = std::move(facts);
    played_ = run && !run->scenario->statedServices().empty() ? std::move(run) : nullptr;
    if (played_ && !transport_) {
        layout()->addWidget(transport_ = new Transport);
        connect(transport_, &Transport::timeChanged, this, &SystemPanel::refresh);
    }
    if (transport_) {
        transport_->setHorizon(played_ ? played_->results.horizon_s : 0);
        transport_->setVisible(bench_.session.caseTree().has("services"));
    }
    refresh();
}

void SystemPanel::refresh() {
    const Node& tree = bench_.session.caseTree();
    const bool is_midway = played_ && transport_->time() < infinity;
    canvas_->present(
        systemDiagram(tree, is_midway ? serviceFactsAt(*played_, transport_->time()) : *facts_,
                      document_.tree()["canvas"], bench_.session.problems()),
        nextStepFor(tree));
}

std::optional<Path> SystemPanel::item() const {
    const Diagram::Card* card = canvas_->selected();
    return card && isItem(bench_.session.caseTree(), card->path) ? std::optional(card->path)
                                                                 : std::nullopt;
}

QAction* SystemPanel::command(const QString& text, const QList<QKeySequence>& keys,
                              const std::function<void()>& action) {
    QAction* made = canvas_->addAction(text, this, action);
    made->setObjectName("canvas: " + QString(text).remove("…"));
    made->setShortcuts(keys);
    made->setShortcutContext(Qt::WidgetShortcut);
    return made;
}

void SystemPanel::addCommands() {
    const auto onItem = [this](const std::function<void(const Path&)>& action) {
        return [this, action] {
            if (const std::optional<Path> part = item())
                action(*part);
        };
    };
    of_item_ = {command(tr("Change the count"), {Qt::Key_Return, Qt::Key_Enter},
                        [this] { canvas_->editCount(); }),
                command(tr("Rename"), {Qt::Key_F2}, [this] { canvas_->editName(); }),
                command(tr("Duplicate"), {Qt::CTRL | Qt::Key_D}, onItem([this](const Path& part) {
                            emit bench_.partWanted(duplicatePart(document_, part));
                        })),
                command(tr("Copy"), {QKeySequence::Copy}, onItem([this](const Path& part) {
                            QGuiApplication::clipboard()->setText(qs(textOfPart(document_, part)));
                        }))};
    delete_ = command(tr("Delete"), {QKeySequence::Delete, Qt::Key_Backspace}, [this] {
        if (const Diagram::Card* card = canvas_->selected())
            bench_.remove(Path(card->path));
    });
    tidy_ = command(tr("Lay out afresh"), {}, [this] {
        Node tree = document_.tree();
        tree.set({"canvas"}, {});
        document_.replace(std::move(tree), tr("Lay out afresh"));
        canvas_->fit();
    });
    of_all_ = {command(tr("Paste"), {QKeySequence::Paste}, [this] { paste(); }), tidy_,
               command(tr("Keep as a figure"), {}, [this] { keep(); }),
               command(tr("Export…"), {}, [this] { openExportDialog(); })};
}

void SystemPanel::addTools() {
    QBoxLayout* layout = row({}, tools_);
    layout->setSpacing(0);
    const auto addTool = [&](const char* icon, const QString& text, const QList<QKeySequence>& keys,
                             const std::function<void()>& action) {
        command(text, keys, action);
        QToolButton* tool = iconButton(
            icon, text + " (" + keys[0].toString(QKeySequence::NativeText) + ")", qPrintable(text));
        connect(tool, &QToolButton::clicked, this, action);
        layout->addWidget(tool);
    };
    addTool("minus", tr("Zoom out"), {Qt::Key_Minus, QKeySequence::ZoomOut},
            [this] { canvas_->zoomBy(0.8); });
    addTool("fit", tr("Show the whole"), {Qt::Key_0}, [this] { canvas_->fit(); });
    addTool("add", tr("Zoom in"), {Qt::Key_Plus, Qt::Key_Equal, QKeySequence::ZoomIn},
            [this] { canvas_->zoomBy(1.25); });
    QToolButton* more = iconButton("more", tr("Copy, delete, keep or export"), "canvas commands");
    auto* menu = new QMenu(more);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillMenu(menu); });
    more->setMenu(menu);
    more->setPopupMode(QToolButton::InstantPopup);
    layout->addWidget(more);
}

void SystemPanel::fillMenu(QMenu* menu) {
    menu->clear();
    qDeleteAll(menu->findChildren<QMenu*>());
    const Diagram::Card* card = canvas_->selected();
    const std::optional<Path> part = item();
    for (QAction* action : part ? of_item_ : std::vector<QAction*>())
        if (action != of_item_[0] || !card->count_path.empty())
            menu->addAction(action);
    if (part &&
        (card->kind == Diagram::Card::Kind::Vms || card->kind == Diagram::Card::Kind::Hosts)) {
        QMenu* places = menu->addMenu(tr("Put in"));
        const auto offer = [&](const QString& name, const Path& datacenter) {
            places
                ->addAction(asMenuText(name), this,
                            [this, moved = *part, datacenter] {
                                emit canvas_->connected(moved, datacenter);
                            })
                ->setObjectName("put in " + name);
        };
        for (const Diagram::Card& other : canvas_->diagram().cards)
            if (other.kind == Diagram::Card::Kind::Datacenter)
                offer(qs(other.title), other.path);
        if (card->kind == Diagram::Card::Kind::Vms)
            offer(tr("Any datacenter"), {});
    }
    if (part &&
        (card->kind == Diagram::Card::Kind::Source || card->kind == Diagram::Card::Kind::Service))
        offerChangesOfCalls(*menu, *part);
    if (part ||
        (card && (card->kind == Diagram::Card::Kind::Policy || card->path == Path{"functions"})))
        menu->addAction(delete_);
    menu->addSeparator();
    for (QAction* action : of_all_)
        if (action != tidy_ || document_.tree().has("canvas"))
            menu->addAction(action);
}

void SystemPanel::offerCalls(QMenu& menu, const Path& caller,
                             const std::vector<std::string>& operations) {
    for (const std::string& operation : operations)
        menu.addAction(asMenuText(qs(operation)), this,
                       [this, caller, operation] { connectCall(document_, caller, operation); })
            ->setObjectName("call " + qs(operation));
}

void SystemPanel::offerChangesOfCalls(QMenu& menu, const Path& caller) {
    const Node& tree = bench_.session.caseTree();
    const bool is_service = caller[0] == "services";
    std::vector<std::string> operations = operationsIn(tree);
    std::erase_if(operations, [&](const std::string& operation) {
        return is_service && serviceIn(operation) == tree.at(caller).text("name");
    });
    if (!operations.empty())
        offerCalls(*menu.addMenu(is_service ? tr("Call") : tr("Send to")), caller, operations);
    const std::set<std::string> callees = calleesOf(tree.at(caller));
    if (!is_service || callees.empty())
        return;
    QMenu* called = menu.addMenu(tr("Stop calling"));
    for (const std::string& callee : callees)
        called
            ->addAction(asMenuText(qs(callee)), this,
                        [this, caller, callee] {
                            bench_.noteDropped(disconnectCalls(document_, caller, callee));
                        })
            ->setObjectName("stop calling " + qs(callee));
}

/// If the service has several operations, a menu asks which is meant.
void SystemPanel::call(const Path& caller, const Path& service, QPoint position) {
    const std::vector<std::string> operations = operationsOf(bench_.session.caseTree().at(service));
    if (operations.size() == 1)
        return connectCall(document_, caller, operations[0]);
    auto* menu = new QMenu(this);
    menu->setObjectName("operations");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    offerCalls(*menu, caller, operations);
    menu->popup(canvas_->mapToGlobal(position));
}

void SystemPanel::place(const Path& part, QPointF corner, int gesture) {
    const std::string key = spellPath(bench_.session.caseTree(), part);
    Node tree = document_.tree();
    if (!tree["canvas"].isMap())
        tree.set({"canvas"}, {});
    tree.set({"canvas", key}, Node::list({Node::scalar(corner.x()), Node::scalar(corner.y())}));
    document_.replace(std::move(tree), tr("Move %1").arg(qs(key)), gesture);
}

/// Into the selected datacenter, if there is one.
void SystemPanel::paste() {
    const Site site{datacenterOf(item().value_or(Path()))};
    if (const std::optional<Path> added =
            pasteParts(document_, QGuiApplication::clipboard()->text().toStdString(), site))
        emit bench_.partWanted(*added);
    else
        emit bench_.noticed(tr("The clipboard holds no part of a scenario. Copy one first."));
}

void SystemPanel::keep() {
    const Session& session = bench_.session;
    Node where = whereOf(session.design(), session.caseIndex());
    if (session.replication() > 0)
        where.set({"replication"}, Node::scalar(static_cast<double>(session.replication())));
    bench_.keepFigure(Node::map({{"kind", Node::scalar("system")}, {"where", where}}));
}

QString SystemPanel::exportTitle() const {
    return canvas_->diagram().cards.empty() ? QString() : tr("The system");
}

void SystemPanel::openExportDialog() {
    if (!canvas_->diagram().cards.empty())
        (new ExportDialog(
             [figure = systemFigure(canvas_->diagram())](const Paper&) { return figure; }, this))
            ->open();
}

} // namespace lotka
