#include "widgets/picker.hpp"

#include "widgets/controls.hpp"
#include "widgets/detail_delegate.hpp"
#include "widgets/icons.hpp"
#include "widgets/qt_text.hpp"

#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QScreen>

namespace lotka {
namespace {

constexpr int key_role = Qt::UserRole;
constexpr int ticked_role = Qt::UserRole + 10;

void showTick(QListWidgetItem* item, bool is_ticked) {
    item->setData(ticked_role, is_ticked);
    item->setIcon(iconNamed(is_ticked ? "check" : "blank", true));
}

} // namespace

QString titleAmong(const std::vector<Choice>& choices, const std::string& key) {
    const auto found = std::ranges::find(choices, key, &Choice::key);
    return found == choices.end() ? qs(key) : found->title;
}

void Picker::open(QWidget* anchor, const std::vector<Choice>& choices, Mode mode, Picked picked) {
    auto* picker = new Picker(anchor, choices, mode, std::move(picked));
    const QRect room = anchor->screen()->availableGeometry();
    const int rows = std::clamp(picker->list_->count(), 3, 40);
    QRect box(anchor->mapToGlobal(anchor->rect().bottomLeft()),
              QSize(std::max(anchor->width(), 340),
                    std::min(380, 52 + rows * std::max(24, picker->list_->sizeHintForRow(0)))));
    if (box.bottom() > room.bottom())
        box.moveBottom(anchor->mapToGlobal(QPoint()).y());
    box.moveRight(std::min(box.right(), room.right() - 4));
    box.moveTop(std::max(box.top(), room.top()));
    picker->setGeometry(box);
    picker->show();
    picker->search_->setFocus();
}

Picker::Picker(QWidget* anchor, const std::vector<Choice>& choices, Mode mode, Picked picked)
    : QFrame(anchor, Qt::Popup), mode_(mode), picked_(std::move(picked)), search_(new QLineEdit),
      list_(new QListWidget) {
    setAttribute(Qt::WA_DeleteOnClose);
    setFrameShape(StyledPanel);
    setBackgroundRole(QPalette::Base);
    setFont(QApplication::font());
    search_->setObjectName("picker search");
    search_->setPlaceholderText(tr("Search"));
    search_->setAccessibleName(search_->placeholderText());
    search_->installEventFilter(this);
    list_->setObjectName("picker list");
    list_->setAccessibleName(tr("Choices"));
    list_->setFocusPolicy(Qt::NoFocus);
    new DetailDelegate(list_, 2);
    for (const Choice& choice : choices) {
        auto* item = new QListWidgetItem(choice.title, list_);
        item->setData(key_role, qs(choice.key));
        if (!choice.help.isEmpty()) {
            item->setData(DetailDelegate::Details, QStringList{choice.help});
            item->setToolTip(plainAsRich(choice.help));
        }
        if (mode == Mode::Several)
            showTick(item, choice.is_ticked);
    }
    list_->setCurrentRow(0);
    column({search_, list_}, this)->setContentsMargins(6, 6, 6, 6);
    connect(search_, &QLineEdit::textChanged, this, &Picker::search);
    connect(list_, &QListWidget::itemClicked, this, &Picker::pick);
}

/// Every word must occur. The best match is the one whose key is the text, or else whose title has
/// it.
void Picker::search(const QString& text) {
    QListWidgetItem* best = nullptr;
    int best_rank = 0;
    for (int i = 0; i < list_->count(); ++i) {
        QListWidgetItem* item = list_->item(i);
        const QString key = item->data(key_role).toString();
        const QString all = item->text() + ' ' + key + ' ' +
                            item->data(DetailDelegate::Details).toStringList().join(' ');
        item->setHidden(!std::ranges::all_of(text.split(' '), [&](const QString& word) {
            return all.contains(word, Qt::CaseInsensitive);
        }));
        const int rank = item->isHidden()                                     ? 0
                         : key == text                                        ? 4
                         : item->text().startsWith(text, Qt::CaseInsensitive) ? 3
                         : item->text().contains(text, Qt::CaseInsensitive)   ? 2
                                                                              : 1;
        best = rank > best_rank ? item : best;
        best_rank = std::max(rank, best_rank);
    }
    list_->setCurrentItem(best);
}

void Picker::pick(QListWidgetItem* item) {
    const QString key = item ? item->data(key_role).toString() : search_->text().trimmed();
    if (!item && (mode_ != Mode::OneOrTyped || key.isEmpty()))
        return;
    if (mode_ == Mode::Several)
        showTick(item, !item->data(ticked_role).toBool());
    else
        close();
    picked_(key.toStdString());
}

bool Picker::eventFilter(QObject* /*watched*/, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key == Qt::Key_Return || key == Qt::Key_Enter)
        pick(list_->currentItem());
    else if (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp ||
             key == Qt::Key_PageDown)
        QApplication::sendEvent(list_, event);
    else
        return false;
    return true;
}

PickerBox::PickerBox(std::function<void()> opened) : opened_(std::move(opened)) {
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setMinimumContentsLength(6);
    setIconSize({0, 0});
    setFocusPolicy(Qt::StrongFocus);
    addItem({});
}

void PickerBox::showTitle(const QString& title) {
    setItemText(0, title);
    setToolTip(plainAsRich(title));
}

} // namespace lotka
