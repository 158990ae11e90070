#include "app/document/examples.hpp"
#include "app/pages/page.hpp"
#include "engine/io/scenario_file.hpp"
#include "widgets/controls.hpp"
#include "widgets/detail_delegate.hpp"
#include "widgets/figure/figure_view.hpp"
#include "widgets/icons.hpp"
#include "widgets/qt_text.hpp"

#include <QListWidget>

namespace lotka {
namespace {

constexpr QSize picture_size(88, 60);
constexpr int card_width = 420;
constexpr int file_role = Qt::UserRole + 20;

/// A picture beside a name and a question, on a card. An item without a file is a heading, and
/// takes a whole row.
class CardDelegate : public QStyledItemDelegate {
public:
    explicit CardDelegate(QListView* view) : QStyledItemDelegate(view), view_(view) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const int room = view_->maximumViewportSize().width() - 2 * view_->spacing() - 16;
        if (!index.data(file_role).isValid())
            return {room, option.fontMetrics.height() + 12};
        const int across = std::max(1, room / card_width);
        return {room / across - view_->spacing(), picture_size.height() + 10};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        painter->setPen(option.palette.color(QPalette::Active, QPalette::Text));
        painter->setFont(scaledFont(option.font, index.data(file_role).isValid() ? 1 : 1.08, true));
        if (!index.data(file_role).isValid())
            return painter->drawText(option.rect.adjusted(4, 0, 0, -1), Qt::AlignBottom,
                                     index.data().toString());
        const bool is_marked =
            option.state.testAnyFlags(QStyle::State_MouseOver | QStyle::State_HasFocus);
        paintRounded(*painter, option.rect, shade(0),
                     is_marked ? option.palette.color(QPalette::Link) : shade(0.13), 6);
        painter->drawImage(option.rect.topLeft() + QPoint(6, 5),
                           index.data(Qt::DecorationRole).value<QImage>());
        const QRect text = option.rect.adjusted(picture_size.width() + 14, 9, -8, -4);
        painter->drawText(text, Qt::TextSingleLine, index.data().toString());
        painter->setFont(option.font);
        painter->setPen(shade(0.68));
        painter->drawText(text.adjusted(0, option.fontMetrics.height() + 2, 0, 0), Qt::TextWordWrap,
                          index.data(DetailDelegate::Details).toStringList().value(0));
    }

private:
    QListView* view_;
};

/// Replication 0 of the example's first case.
Figure pictureOf(const std::filesystem::path& file, const std::stop_token& stop) {
    const Study study = loadStudy(file);
    const auto run = liveRun(std::make_shared<const Scenario>(study.cases[0]), 0, stop);
    const char* kind =
        findRunFigure("workflow")->is_shown(*run->scenario, run->results) ? "workflow"
        : run->results.metrics.timeouts > 0 && run->results.metrics.scaling_actions == 0 ? "goodput"
        : !run->scenario->services.empty() ? "service-vms"
        : run->results.metrics.scaling_actions > 0 || run->results.cloudlets.size() > 2000 ? "fleet"
        : run->results.cloudlets.empty()                                                   ? "power"
                                         : "gantt";
    return findRunFigure(kind)->make(*run, {.stop = stop});
}

/// Templates by task, recent files, and the examples by task, with their pictures.
class StartPage : public Page {
public:
    explicit StartPage(Workbench& bench)
        : Page(bench, {tr("Start"), "home", "getting-started.md"}) {
        auto* tasks = addList("templates", tr("Start a study"));
        new DetailDelegate(tasks, 2);
        new DetailDelegate(recent_, 2);
        tasks->setIconSize({20, 20});
        for (const Example& task : examples("templates"))
            add(tasks, task.name, task.description, task.file)->setIcon(iconNamed("add", true));
        for (const ExampleGroup& group : exampleGroups()) {
            (new QListWidgetItem(group.task, examples_))->setFlags(Qt::NoItemFlags);
            for (const auto& [example, question] : group.examples)
                add(examples_, example.name, example.description, example.file)
                    ->setData(DetailDelegate::Details, QStringList{question});
        }
        examples_->setItemDelegate(new CardDelegate(examples_));
        examples_->setViewMode(QListView::IconMode);
        examples_->setResizeMode(QListView::Adjust);
        examples_->setMovement(QListView::Static);
        examples_->setSpacing(5);
        examples_->setFrameShape(QFrame::NoFrame);
        examples_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
        examples_->viewport()->setAttribute(Qt::WA_Hover);
        examples_->viewport()->setBackgroundRole(QPalette::Window);

        const auto heading = [](const QListWidget* list) {
            QLabel* label = headingLabel(list->accessibleName());
            label->setContentsMargins(10, 12, 10, 0);
            return label;
        };
        auto* side = new QWidget;
        side->setBackgroundRole(QPalette::Base);
        side->setAutoFillBackground(true);
        side->setFixedWidth(390);
        tasks->setFixedHeight(tasks->count() * tasks->sizeHintForRow(0) + 4);
        column({heading(tasks), tasks, recent_heading_ = heading(recent_), recent_}, side)
            ->setContentsMargins(6, 0, 6, 0);
        QBoxLayout* gallery = column({examples_});
        gallery->setContentsMargins(6, 0, 0, 0);
        row({side}, this)->addLayout(gallery, 1);
    }

    std::optional<QWidget*> leftPanel() override { return nullptr; }
    std::optional<QWidget*> rightPanel() override { return nullptr; }
    bool isBusy() const override { return job_.isBusy(); }

protected:
    void showEvent(QShowEvent* /*event*/) override {
        recent_->clear();
        for (const QString& file : recentFiles())
            add(recent_, QFileInfo(file).fileName(), QFileInfo(file).path(), file.toStdString())
                ->setIcon(iconNamed("yaml"));
        recent_heading_->setVisible(recent_->count() > 0);
        recent_->setEnabled(recent_->count() > 0);
        drawPictures();
    }

    void hideEvent(QHideEvent* /*event*/) override { job_.cancel(); }

    void changeEvent(QEvent* event) override {
        if (event->type() != QEvent::PaletteChange)
            return;
        for (int i = 0; i < examples_->count(); ++i)
            examples_->item(i)->setData(Qt::DecorationRole, {});
        if (isVisible())
            drawPictures();
    }

private:
    QListWidget* addList(const char* name, const QString& title) {
        auto* list = new QListWidget;
        list->setObjectName(name);
        list->setAccessibleName(title);
        list->setSelectionMode(QAbstractItemView::NoSelection);
        const auto open = [this, list](const QListWidgetItem* item) {
            if (isVisible() && item->data(file_role).isValid())
                emit bench().fileWanted(item->data(file_role).toString().toStdString(),
                                        list == recent_);
        };
        connect(list, &QListWidget::itemClicked, this, open);
        connect(list, &QListWidget::itemActivated, this, open);
        return list;
    }

    static QListWidgetItem* add(QListWidget* list, const QString& name, const QString& about,
                                const std::filesystem::path& file) {
        auto* item = new QListWidgetItem(name, list);
        item->setData(DetailDelegate::Details, QStringList{about.section(". ", 0, 0)});
        item->setData(file_role, qs(file.string()));
        item->setToolTip(plainAsRich(about));
        return item;
    }

    void drawPictures() {
        std::vector<std::pair<QListWidgetItem*, std::filesystem::path>> missing;
        for (int i = 0; i < examples_->count(); ++i)
            if (QListWidgetItem* item = examples_->item(i);
                item->data(file_role).isValid() && item->data(Qt::DecorationRole).isNull())
                missing.emplace_back(item, item->data(file_role).toString().toStdString());
        job_.start([this, missing](const std::stop_token& stop, const LatestJob::Post& post) {
            for (const auto& example : missing) {
                try {
                    post([this, item = example.first, figure = pictureOf(example.second, stop)] {
                        item->setData(
                            Qt::DecorationRole,
                            thumbnailOf(figure, Look::onScreen(palette(), scaledFont(font(), 0.3)),
                                        picture_size, devicePixelRatioF()));
                    });
                } catch (const InputError&) { // Opening it says why.
                }
            }
        });
    }

    QListWidget* recent_ = addList("recent", tr("Recent"));
    QListWidget* examples_ = addList("examples", tr("Examples"));
    QLabel* recent_heading_;
    LatestJob job_;
};

} // namespace

namespace pages {
Page* startPage(Workbench& bench) {
    return new StartPage(bench);
}
} // namespace pages
} // namespace lotka
