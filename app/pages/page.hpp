#pragma once

#include "app/document/draft.hpp"
#include "app/run/workbench.hpp"

#include <QWidget>

namespace lotka {

/// One of the window's pages. It is one file, and one line in pages.inc.
class Page : public QWidget, public Draft {
    Q_OBJECT

public:
    struct Traits {
        QString title;
        QString icon;
        QString manual; ///< The file of its page in the manual.
        bool shows_history = false;
    };

    Page(Workbench& bench, Traits traits) : bench_(bench), traits_(std::move(traits)) {}

    const Traits& traits() const { return traits_; }
    /// What stands at its left and right in place of the outline and the form, if anything. The
    /// window takes it. An empty panel leaves no room at all.
    virtual std::optional<QWidget*> leftPanel() { return std::nullopt; }
    virtual std::optional<QWidget*> rightPanel() { return std::nullopt; }
    /// Does what Run means on this page. False leaves it to the window, which runs the chosen case
    /// and shows it.
    virtual bool run() { return false; }
    virtual void stop() {}
    virtual bool isBusy() const { return false; }
    /// Names work that closing the scenario would drop, if that is worth a question.
    virtual QString workAtStake() const { return {}; }
    /// Goes to the place of a problem, if that is on this page.
    virtual bool reveal(const Problem& /*problem*/) { return false; }

signals:
    /// What `unsaved` gives may have changed.
    void typed();

protected:
    Workbench& bench() const { return bench_; }

private:
    Workbench& bench_;
    Traits traits_;
};

/// In the order of the window.
std::vector<Page*> makePages(Workbench& bench);

} // namespace lotka
