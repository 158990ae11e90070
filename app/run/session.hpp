#pragma once

#include "app/document/document.hpp"
#include "engine/figures/run/catalogue.hpp"
#include "engine/study/design.hpp"
#include "widgets/latest_job.hpp"

#include <QTimer>

namespace lotka {

/// The one run that the window shows: a case and a replication of the document. It runs again on
/// every edit that could change it. An edit stops the run before it, unless both belong to one drag
/// and runs are quick: a drag that stopped each would show none.
class Session : public QObject {
    Q_OBJECT

public:
    /// What is wanted of the other variants, at the same point and replication.
    enum class Others : std::uint8_t { None, Curves, Everything };
    static constexpr std::size_t most_others = 7;

    explicit Session(Document& document);

    Document& document() const { return document_; }
    const Design& design() const { return design_; }
    std::size_t caseIndex() const { return case_index_; }
    std::size_t variant() const { return design_.variantOf(case_index_); }
    std::size_t replication() const { return replication_; }
    /// The document as the chosen case sees it.
    const Node& caseTree() const { return *case_tree_; }
    /// The same tree, for a caller that keeps it past the next edit.
    const std::shared_ptr<const Node>& sharedCaseTree() const { return case_tree_; }
    const Problems& problems() const { return problems_; }
    /// What figures can be split by. Null until the scenario has been checked.
    const std::shared_ptr<const struct Dimensions>& dimensions() const { return dimensions_; }
    /// Null while there is none.
    const std::shared_ptr<const LiveRun>& run() const { return run_; }
    /// The run from before the latest step to undo, or null.
    const std::shared_ptr<const LiveRun>& previous() const { return previous_; }
    std::vector<NamedRun> others() const;
    /// How long `run` took to compute.
    double seconds() const { return seconds_; }
    /// Whether `run` is whole, and of the document as it stands.
    bool isCurrent() const { return is_current_; }
    bool isBusy() const { return job_.isBusy(); }

    void choose(std::size_t case_index, std::size_t replication);
    void chooseVariant(std::size_t variant) {
        choose(design_.caseOf(variant, design_.pointOf(case_index_)), replication_);
    }
    void showOthers(Others others);
    /// Whether the runs from now on keep their accounts. One that lacks them is made again.
    void keepAccounts(bool keeps);

    /// True if the user has chosen that edits reach the shown variant alone. That choice ends when
    /// another variant is shown.
    bool editsOneVariant() const { return document_.viewpoint().is_alone; }
    void setEditsOneVariant(bool one);
    /// The running variants that an edit at `path` reaches without that choice. The path of an item
    /// gives those that have it, and the empty path all.
    std::vector<std::string> reachOf(const Path& path) const;
    /// As Document::edit, but a setting that the sweep decides is changed there.
    void edit(const Path& path, const Node& value, int gesture = 0);
    void rerun() { update(false); }
    void stop();

signals:
    void caseChanged();
    void problemsChanged();
    void runChanged();
    void busyChanged();

private:
    struct Request;
    struct Other {
        Node tree;
        NamedRun named;
    };

    void followDocument();
    void update(bool follows_edit);
    void startJob();
    void compute(const Request& request, const std::stop_token& stop, const LatestJob::Post& post);
    Problems runCase(const Request& request, const Scenario& scenario, const std::stop_token& stop,
                     const LatestJob::Post& post);
    static std::vector<Other> runOthers(const Request& request, const std::stop_token& stop);
    void setCaseTree(Node tree);
    void showProblems();

    Document& document_;
    Design design_;
    Node simulated_; ///< Of the document, when it was last run.
    std::size_t case_index_ = 0;
    std::size_t replication_ = 0;
    std::shared_ptr<const Node> case_tree_ = std::make_shared<const Node>();
    std::vector<Node> variant_trees_;
    Problems problems_, of_simulation_;
    std::shared_ptr<const struct Dimensions> dimensions_;
    std::shared_ptr<const LiveRun> run_, previous_;
    Others wanted_ = Others::None;
    Detail detail_ = Detail::Records;
    std::vector<Other> others_;
    double seconds_ = 0;
    bool is_current_ = false;
    /// The undo step, case and replication of the last run.
    std::tuple<int, std::size_t, std::size_t> step_;
    /// Runs while an edit waits for the run before it. If it times out, the next run starts anyway.
    QTimer patience_;
    LatestJob job_;
};

} // namespace lotka
