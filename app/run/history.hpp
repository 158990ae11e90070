#pragma once

#include "app/run/session.hpp"

namespace lotka {

/// The settings that have been tried, each with its run's curves. They are stored, and come back
/// when the scenario's file is opened again.
class History : public QObject {
    Q_OBJECT

public:
    struct Entry {
        int number;
        std::string variant;
        Node tree;                          ///< As its case saw the scenario.
        QString change;                     ///< From the one before: "γ 100 → 120".
        std::shared_ptr<const LiveRun> run; ///< One from an earlier day may have no scenario yet.
        bool is_pinned = false;
    };

    explicit History(Session& session);
    ~History() override;

    /// The oldest first.
    const std::vector<Entry>& entries() const { return entries_; }
    /// The one that the session shows.
    std::optional<std::size_t> current() const { return current_; }
    std::vector<NamedRun> pinned() const;
    bool isBusy() const { return redrawing_.isBusy(); }

    /// Gives those settings again to its variant and those that share them, as one step to undo.
    void returnTo(std::size_t entry);
    void togglePin(std::size_t entry);
    /// Adds a variant with those settings, and returns its path.
    Path keepAsVariant(std::size_t entry);

signals:
    void changed();
    void pinsChanged();
    void variantKept();
    void failed(const QString& message);

private:
    void record();
    void load();
    void store();
    /// Runs the pinned entries again that have no curves.
    void redrawPins();

    Session& session_;
    std::vector<Entry> entries_;
    std::optional<std::size_t> current_;
    /// The undo step, case and replication whose gesture the last entry follows.
    std::optional<std::tuple<int, std::size_t, std::size_t>> open_step_;
    /// The variant and the settings that are shown, and those that the gesture started from.
    std::pair<std::string, Node> shown_{"", Node()}, origin_{"", Node()};
    std::filesystem::path file_; ///< Of the scenario that the entries are of; empty if it has none.
    LatestJob redrawing_;
};

} // namespace lotka
