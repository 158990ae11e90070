#pragma once

#include "app/document/document.hpp"
#include "app/figures/live_run.hpp"
#include "engine/study/design.hpp"
#include "widgets/latest_job.hpp"

namespace lotka {

/// The one run that the window shows: a case and a replication of the document. It runs again on
/// every edit.
class Session : public QObject {
    Q_OBJECT

public:
    explicit Session(Document& document);

    Document& document() const { return document_; }
    const Design& design() const { return design_; }
    std::size_t caseIndex() const { return case_index_; }
    std::size_t replication() const { return replication_; }
    /// The document as the chosen case sees it.
    const Node& caseTree() const { return case_tree_; }
    const Problems& problems() const { return problems_; }
    /// Null while there is none.
    const std::shared_ptr<const LiveRun>& run() const { return run_; }
    /// The run from before the latest step to undo, or null.
    const std::shared_ptr<const LiveRun>& previous() const { return previous_; }
    /// Whether `run` is whole, and of the document as it stands.
    bool isCurrent() const { return is_current_; }
    bool isBusy() const { return job_.isBusy(); }

    void choose(std::size_t case_index, std::size_t replication);
    /// Changes a setting of the chosen case, in the layer that supplies it.
    void editCase(const Path& path, Node value, int gesture = 0);
    void rerun();
    void stop() { job_.cancel(); }

signals:
    void caseChanged();
    void problemsChanged();
    void runChanged();
    void busyChanged();

private:
    struct Request;
    void compute(const Request& request, const std::stop_token& stop, const LatestJob::Post& post);
    void setCaseTree(Node tree);
    void setProblems(Problems problems);
    void setRun(std::shared_ptr<const LiveRun> run);

    Document& document_;
    Design design_;
    std::size_t case_index_ = 0;
    std::size_t replication_ = 0;
    Node case_tree_;
    Problems problems_;
    std::shared_ptr<const LiveRun> run_, previous_;
    bool is_current_ = false;
    std::tuple<int, std::size_t, std::size_t>
        step_; ///< The undo step, case and replication of the last run.
    LatestJob job_;
};

} // namespace lotka
