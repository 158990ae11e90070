#include "app/run/session.hpp"

#include "engine/io/manifest.hpp"
#include "engine/scenario/edits.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/study/study.hpp"

#include <QElapsedTimer>

#include <utility>

namespace lotka {

struct Session::Request {
    Node tree;
    Origin origin;
    Design design;
    Problems problems;
    std::size_t case_index, replication;
};

Session::Session(Document& document) : document_(document) {
    connect(&document, &Document::replaced, this, [this] {
        run_ = previous_ = nullptr;
        case_index_ = replication_ = 0;
        emit runChanged();
    });
    connect(&document, &Document::changed, this, &Session::rerun);
    connect(&document, &Document::inputsChanged, this, [this] {
        step_ = {-1, 0, 0};
        rerun();
    });
    connect(&job_, &LatestJob::busyChanged, this, &Session::busyChanged);
    connect(&job_, &LatestJob::failed, this, [this](const QString& message) {
        setProblems({{{}, message.toStdString()}});
    });
}

void Session::choose(std::size_t case_index, std::size_t replication) {
    case_index_ = case_index;
    replication_ = replication;
    rerun();
}

void Session::editCase(const Path& path, Node value, int gesture) {
    document_.edit(supplierOf(document_.tree(), design_, case_index_, path, document_.origin()),
                   std::move(value), gesture);
}

void Session::rerun() {
    Request request{.tree = document_.tree(), .origin = document_.origin()};
    design_ = designOf(request.tree, request.origin.file.string(), request.problems);
    case_index_ = std::min(case_index_, design_.cases() - 1);
    replication_ = std::min(replication_, design_.replications - 1);
    request.design = design_;
    request.case_index = case_index_;
    request.replication = replication_;

    if (const std::tuple step{document_.step(), case_index_, replication_};
        std::exchange(step_, step) != step && run_ && !run_->isPartial())
        previous_ = run_;
    is_current_ = false;
    job_.start([this, request = std::move(request)](const std::stop_token& stop,
                                                    const LatestJob::Post& post) {
        compute(request, stop, post);
    });
    Problems ignored; // The worker reports them.
    setCaseTree(treeOfCase(document_.tree(), design_, case_index_, document_.origin(), ignored));
}

void Session::setCaseTree(Node tree) {
    case_tree_ = std::move(tree);
    emit caseChanged();
}

/// On the worker thread.
void Session::compute(const Request& request, const std::stop_token& stop,
                      const LatestJob::Post& post) {
    const Origin origin = request.origin.forWorker(stop);
    Problems problems = request.problems;
    const Node case_tree =
        treeOfCase(request.tree, request.design, request.case_index, origin, problems);
    const auto scenario = std::make_shared<const Scenario>(resolve(case_tree, origin, problems));
    if (!filesNamedIn(case_tree["policies"])
             .empty()) // The parameters of a slow script are known only now.
        post([this, case_tree] { setCaseTree(case_tree); });
    post([this, problems] { setProblems(problems); });

    Problems failure;
    if (!hasErrors(problems)) {
        QElapsedTimer since_drawn;
        since_drawn.start();
        const auto observer = [&](const Results& so_far, double done) {
            if (since_drawn.elapsed() < 200 || so_far.timeline.empty())
                return;
            since_drawn.restart();
            post([this, run = partialRun(scenario, so_far, done)] { setRun(run); });
        };
        try {
            post([this, run = liveRun(scenario, request.replication, stop, observer)] {
                setRun(run);
            });
        } catch (const InputError& error) {
            failure = error.problems();
            post([this, failure] { setProblems(failure); });
        }
    }
    // The other cases are checked once the run is drawn.
    try {
        const Study study = prepareStudy(request.tree, origin);
        problems = study.warnings;
        std::ranges::copy(changesSinceManifest(study), std::back_inserter(problems));
    } catch (const InputError& error) {
        problems = error.problems();
    }
    problems.insert(problems.begin(), failure.begin(), failure.end());
    post([this, problems] { setProblems(problems); });
}

void Session::setProblems(Problems problems) {
    if (problems != problems_) {
        problems_ = std::move(problems);
        emit problemsChanged();
    }
}

void Session::setRun(std::shared_ptr<const LiveRun> run) {
    run_ = std::move(run);
    is_current_ = !run_->isPartial();
    emit runChanged();
}

} // namespace lotka
