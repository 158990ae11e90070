#include "app/pages/design/palette.hpp"

#include "app/document/structure.hpp"
#include "app/panels/add_menu.hpp"
#include "widgets/controls.hpp"
#include "widgets/icons.hpp"

#include <QApplication>
#include <QDrag>
#include <QDropEvent>
#include <QMimeData>

namespace lotka {

Palette::Palette(Workbench& bench) : bench_(bench) {
    setObjectName("palette");
    QLabel* lead = hintLabel(tr("Add"));
    lead->setWordWrap(false);
    QBoxLayout* layout = row({lead}, this);
    layout->setSpacing(5);
    for (const auto& [list, title] : {std::pair<std::string, QString>{"workload", tr("Workload")},
                                      {"policies", tr("Policy")},
                                      {"vms", tr("VMs")},
                                      {"services", tr("Service")},
                                      {"datacenters", tr("Datacenter")},
                                      {"hosts", tr("Hosts")},
                                      {"network", tr("Regions")}}) {
        auto* part = new QPushButton(iconNamed(iconOfList(list), true), title);
        part->setObjectName(QString::fromStdString("add " + list));
        part->setProperty("list", QByteArray::fromStdString(list));
        part->setAccessibleName(tr("Add: %1").arg(title));
        part->setToolTip(tr("Click, or drag it to where it belongs."));
        part->installEventFilter(this);
        layout->addWidget(part);
        connect(part, &QPushButton::clicked, this, [this, part, list = list] {
            offer(list, {list == "datacenters" ? Path() : datacenterOf(selection_)},
                  part->mapToGlobal(part->rect().bottomLeft()));
        });
        if (list == "network")
            connect(&bench.session, &Session::caseChanged, part,
                    [part, &bench] { part->setVisible(!bench.session.caseTree().has("network")); });
    }
    layout->addStretch(1);
    connect(&bench, &Workbench::partSelected, this,
            [this](const Path& path) { selection_ = path; });
}

void Palette::offer(const std::string& list, const Site& site, QPoint position) {
    auto* menu = new QMenu(this);
    menu->setObjectName("additions");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    offerAdditions(*menu, bench_, list, [site] { return site; });
    menu->popup(position);
}

bool Palette::eventFilter(QObject* watched, QEvent* event) {
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    if (event->type() == QEvent::MouseButtonPress)
        pressed_at_ = mouse->pos();
    if (event->type() != QEvent::MouseMove || !mouse->buttons().testFlag(Qt::LeftButton) ||
        (mouse->pos() - pressed_at_).manhattanLength() < QApplication::startDragDistance())
        return false;
    auto* part = static_cast<QPushButton*>(watched);
    part->setDown(false);
    auto* data = new QMimeData;
    data->setData(mime_type, part->property("list").toByteArray());
    auto* drag = new QDrag(part);
    drag->setMimeData(data);
    drag->setPixmap(part->grab());
    drag->setHotSpot(pressed_at_);
    drag->exec(Qt::CopyAction);
    return true;
}

std::string listDraggedIn(const QDropEvent& event) {
    return event.mimeData()->data(Palette::mime_type).toStdString();
}

} // namespace lotka
