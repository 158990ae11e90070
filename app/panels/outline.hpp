#pragma once

#include "app/run/workbench.hpp"

#include <QTreeWidget>

namespace lotka {

/// The parts of the scenario as a tree under headings, with the commands that add, copy, delete and
/// reorder them.
class Outline : public QWidget {
    Q_OBJECT

public:
    explicit Outline(Workbench& bench);

    const Path& selection() const { return selection_; }
    /// Selects the part that holds the setting at `path`.
    void select(const Path& path);

signals:
    void selectionChanged();
    /// By the user.
    void chosen();

private:
    /// It lies under the last entry before it that is less deep.
    struct Entry {
        Path path;
        QString text;
        int depth;
        QString icon, summary, tip;
        bool is_quiet = false;
        bool is_item = false; ///< Of a list.

        bool operator==(const Entry&) const = default;
    };

    QWidget* makeButtons();
    void choose(const QTreeWidgetItem* item);
    void addItems(const Path& list, int depth, std::vector<Entry>& all) const;
    void addPolicies(std::vector<Entry>& all) const;
    void addPoliciesOf(const Path& service, std::vector<Entry>& all) const;
    std::vector<Entry> entries() const;
    void refresh();
    void rebuild();
    void markProblems();
    std::size_t holderOf(const Path& path) const;

    Workbench& bench_;
    Document& document_;
    QTreeWidget* tree_ = new QTreeWidget;
    std::vector<QAction*> item_actions_;
    std::vector<Entry> entries_;
    std::vector<QTreeWidgetItem*> items_;
    std::map<Path, bool> unfolded_; ///< What the user has folded or unfolded.
    Path selection_;
};

} // namespace lotka
