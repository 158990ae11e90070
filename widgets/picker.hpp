#pragma once

#include <QComboBox>
#include <QFrame>

#include <functional>

class QLineEdit;
class QListWidget;
class QListWidgetItem;

namespace lotka {

/// Something to pick: the key that the program knows it by, and what people read.
struct Choice {
    std::string key;
    QString title;
    QString help;
    bool is_ticked = false;
};

/// The key itself, if no choice has it.
QString titleAmong(const std::vector<Choice>& choices, const std::string& key);

/// A list that pops up under a field for searching it. It deletes itself when closed.
class Picker : public QFrame {
    Q_OBJECT

public:
    enum class Mode : std::uint8_t {
        One,
        OneOrTyped, ///< Return also takes text that matches no choice.
        Several,    ///< It stays open, and each pick ticks or unticks a choice.
    };
    using Picked = std::function<void(const std::string& key)>;

    /// It closes if `anchor` is deleted.
    static void open(QWidget* anchor, const std::vector<Choice>& choices, Mode mode, Picked picked);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    Picker(QWidget* anchor, const std::vector<Choice>& choices, Mode mode, Picked picked);

    void search(const QString& text);
    void pick(QListWidgetItem* item);

    Mode mode_;
    Picked picked_;
    QLineEdit* search_;
    QListWidget* list_;
};

/// Looks like a combo box, and calls `opened` in place of showing a list.
class PickerBox : public QComboBox {
public:
    explicit PickerBox(std::function<void()> opened);

    void showTitle(const QString& title);
    void showPopup() override { opened_(); }

private:
    std::function<void()> opened_;
};

} // namespace lotka
