#pragma once

#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QGridLayout>

namespace lotka {

/// A few buttons that come and go, such as the answers to a question. It hides when it has none.
class ButtonRow : public QWidget {
public:
    struct Choice {
        QString text, tip;
        std::function<void()> pressed;
    };

    /// Its buttons are named "NAME 1" and so on.
    explicit ButtonRow(const char* name) : grid_(new QGridLayout(this)) {
        setObjectName(name);
        grid_->setContentsMargins({});
        grid_->setColumnStretch(across, 1);
        hide();
    }

    void offer(const std::vector<Choice>& choices) {
        constexpr int most = 9, widest = 330;
        for (QPushButton* old : findChildren<QPushButton*>()) { // One may be handling its click.
            grid_->removeWidget(old);
            old->hide();
            old->deleteLater();
        }
        const bool are_long = std::ranges::any_of(choices, [&](const Choice& choice) {
            return fontMetrics().horizontalAdvance(choice.text) > widest / 2;
        });
        const int in_row = are_long ? across - 1 : across;
        for (int i = 0; i < std::min(most, static_cast<int>(choices.size())); ++i) {
            const Choice& choice = choices[static_cast<std::size_t>(i)];
            QPushButton* made =
                button(asMenuText(fontMetrics().elidedText(choice.text, Qt::ElideMiddle, widest)),
                       qPrintable(objectName() + " " + QString::number(i + 1)), choice.pressed);
            made->setToolTip("<p>" + choice.tip.toHtmlEscaped() + "</p>");
            made->setAutoDefault(false);
            grid_->addWidget(made, i / in_row, i % in_row);
            made->show();
        }
        setVisible(!choices.empty());
        chainTabs(window());
    }

private:
    static constexpr int across = 3;
    QGridLayout* grid_;
};

} // namespace lotka
