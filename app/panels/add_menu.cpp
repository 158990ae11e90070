#include "app/panels/add_menu.hpp"

#include "app/document/network_edits.hpp"
#include "app/document/structure.hpp"
#include "engine/scenario/schema.hpp"
#include "engine/study/variant_edits.hpp"
#include "widgets/form/form.hpp"
#include "widgets/qt_text.hpp"

namespace lotka {
namespace {

void offerPolicies(QMenu& menu, Workbench& bench) {
    for (const Parameter& role : builtInSchema().policies().fields) {
        QMenu* kinds = menu.addMenu(labelOf(role));
        kinds->setToolTipsVisible(true);
        kinds->addAction(qs(role.help))->setEnabled(false);
        for (const Kind& kind : *role.kinds) {
            if (kind.name == "none" || isUsersCode(kind.name))
                continue;
            QAction* action = kinds->addAction(qs(kind.name), &bench, [&bench, &role, &kind] {
                bench.session.edit({"policies", role.key, "kind"}, Node::scalar(kind.name));
                emit bench.partWanted({"policies", role.key});
            });
            action->setObjectName(labelOf(role) + ": " + qs(kind.name));
            action->setToolTip(plainAsRich(qs(kind.help)));
        }
    }
}

void offerNetworks(QMenu& menu, Document& document) {
    const auto offer = [&](const QString& text, const char* name, const Network& network) {
        menu.addAction(text, &document,
                       [&document, network] {
                           document.change(
                               [&](Node& tree) {
                                   if (!tree.has("network"))
                                       tree = withNetwork(tree, network);
                               },
                               QObject::tr("Add a network"));
                       })
            ->setObjectName(name);
    };
    offer(QObject::tr("The world, in CloudAnalyst's six regions"), "add the world", worldNetwork());
    offer(QObject::tr("Regions of your own"), "add own regions",
          {{"region-1", "region-2"}, {{25, 150}, {150, 25}}});
}

} // namespace

std::vector<std::string> kindsInUse(const Document& document, const std::string& role) {
    const Node& tree = document.tree();
    std::vector<std::string> kinds;
    for (std::size_t item = 0; item < std::max<std::size_t>(tree["variants"].children.size(), 1);
         ++item)
        kinds.push_back(lowercase(
            findParameter(builtInSchema().policies().fields, role)
                ->kindOf(treeOfVariant(tree, item, document.origin())["policies"][role])));
    return kinds;
}

void addVariantsWith(Document& document, const std::string& role,
                     const std::vector<std::string>& kinds) {
    const std::vector<std::string> used = kindsInUse(document, role);
    const std::filesystem::path script = document.tree()["policies"][role].text("file");
    document.undoStack().beginMacro(QObject::tr("Compare with %1").arg(qs(joined(kinds))));
    for (const std::string& kind : kinds)
        if (std::ranges::count(used, kind) == 0)
            addVariant(
                document,
                Node::map(
                    {{"name", Node::scalar(kind)},
                     {"set", Node::map({{"policies." + role + ".kind", Node::scalar(kind)}})}}),
                script.empty() ? used[0] : script.stem().string());
    document.undoStack().endMacro();
}

void offerLoadBalancers(QMenu& menu, Workbench& bench) {
    if (!bench.document.tree().has("network") || isSwept(bench.document.tree(), "scheduler"))
        return;
    QAction* action =
        menu.addAction(QObject::tr("Compare CloudAnalyst's load balancers"), &bench, [&bench] {
            addVariantsWith(bench.document, "scheduler",
                            {"round-robin", "throttled", "least-connections"});
            emit bench.pageWanted(QObject::tr("Compare"));
        });
    action->setObjectName("load balancers");
    action->setToolTip(QObject::tr("Adds a variant for each: round robin, throttled, and equally "
                                   "spread (least-connections)."));
}

void offerAdditions(QMenu& menu, Workbench& bench, const std::string& list,
                    const std::function<Site()>& site) {
    menu.setToolTipsVisible(true);
    if (list == "policies") {
        offerLoadBalancers(menu, bench);
        return offerPolicies(menu, bench);
    }
    if (list == "network")
        return offerNetworks(menu, bench.document);
    for (const Preset& preset : presets()) {
        if (preset.list != list)
            continue;
        QAction* action = menu.addAction(preset.title, &bench, [&bench, &preset, site] {
            emit bench.partWanted(addPreset(bench.document, preset, site()));
        });
        action->setObjectName(preset.title);
        action->setToolTip(plainAsRich(preset.source + '.'));
    }
    if (list == "workload")
        menu.addAction(QObject::tr("Workload: a trace from a file…"), &bench,
                       [&bench] { emit bench.importWanted({}, {}); })
            ->setObjectName("import a trace");
}

} // namespace lotka
