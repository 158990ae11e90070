#pragma once

#include "app/document/document.hpp"

#include <QComboBox>
#include <QListWidget>

namespace lotka {

/// The policies of one role, each ticked if a variant uses it. Ticking one adds a variant, and
/// unticking it removes those that use it.
class PolicyPicker : public QWidget {
    Q_OBJECT

public:
    explicit PolicyPicker(Document& document);

signals:
    void noticed(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// The kind that each variant has for `role`.
    std::vector<std::string> kindsInUse(const std::string& role) const;
    void refresh();
    void toggle(const std::string& kind, bool wanted);

    Document& document_;
    QComboBox* role_;
    QListWidget* list_ = new QListWidget;
};

} // namespace lotka
