#pragma once

#include "app/document/document.hpp"

#include <QTreeWidget>

namespace lotka {

/// The parts of the scenario as a tree, with the commands that add, copy, delete and reorder them.
class Outline : public QWidget {
    Q_OBJECT

public:
    explicit Outline(Document& document);

    const Path& selection() const { return selection_; }
    /// Selects the part that holds the setting at `path`.
    void select(const Path& path);
    void markProblems(const Problems& problems);

signals:
    void selectionChanged();
    void importWanted();
    void noticed(const QString& message);

private:
    struct Entry {
        Path path;
        QString text;
        int depth;
        bool is_item = false; ///< Of a list.

        bool operator==(const Entry&) const = default;
    };

    std::vector<Entry> entries() const;
    void refresh();
    void add(const struct Preset& preset);
    void remove();
    std::size_t holderOf(const Path& path) const;

    Document& document_;
    QTreeWidget* tree_ = new QTreeWidget;
    std::vector<QAction*> item_actions_;
    std::vector<Entry> entries_;
    std::vector<QTreeWidgetItem*> items_;
    Path selection_;
    Problems problems_;
};

} // namespace lotka
