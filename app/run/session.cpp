#include "app/run/session.hpp"

#include "engine/core/parallel.hpp"
#include "engine/figures/draw.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/scenario/file_names.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/study/shared_edits.hpp"

#include <QElapsedTimer>

#include <future>

namespace lotka {

/// The longest that a drag's next run waits for the one before.
constexpr double longest_awaited_s = 0.4;

struct Session::Request {
    Node tree;
    Origin origin;
    Design design;
    std::size_t case_index, replication;
    Others wanted;
    Detail detail;
    std::vector<Other> known; ///< Those that an edit has left as they were need not run again.
};

Session::Session(Document& document) : document_(document) {
    connect(&document, &Document::replaced, this, [this] {
        run_ = previous_ = nullptr;
        case_index_ = replication_ = 0;
        simulated_ = {};
        design_ = {};
        others_.clear();
        dimensions_.reset();
        emit runChanged();
    });
    connect(&document, &Document::changed, this, &Session::followDocument);
    connect(&document, &Document::inputsChanged, this, [this] {
        step_ = {-1, 0, 0};
        others_.clear();
        rerun();
    });
    patience_.setSingleShot(true);
    connect(&patience_, &QTimer::timeout, this, &Session::startJob);
    connect(&job_, &LatestJob::busyChanged, this, [this] {
        if (patience_.isActive()) // The run that was waited for has failed.
            startJob();
        emit busyChanged();
    });
    connect(&job_, &LatestJob::failed, this, [this](const QString& message) {
        of_simulation_ = {{{}, message.toStdString()}};
        showProblems();
    });
}

std::vector<NamedRun> Session::others() const {
    std::vector<NamedRun> named;
    for (const Other& other : others_)
        named.push_back(other.named);
    return named;
}

void Session::followDocument() {
    if (simulatedPart(document_.tree()) != simulated_)
        update(true);
    else
        showProblems();
}

void Session::choose(std::size_t case_index, std::size_t replication) {
    if (replication != replication_)
        others_.clear();
    case_index_ = case_index;
    replication_ = replication;
    design_.variants.clear(); // so that the case is taken as given
    rerun();
}

void Session::showOthers(Others others) {
    if (std::exchange(wanted_, others) == others)
        return;
    others_.clear();
    rerun();
}

void Session::keepAccounts(bool keeps) {
    const Detail before = std::exchange(detail_, keeps ? Detail::Accounts : Detail::Records);
    if (detail_ > before && run_ && (isBusy() || run_->results.times.empty()))
        rerun();
}

void Session::setEditsOneVariant(bool one) {
    if (one == editsOneVariant() || design_.variants.size() < 2)
        return;
    document_.setViewpoint({design_.itemOf(variant()), one});
    emit caseChanged();
}

std::vector<std::string> Session::reachOf(const Path& path) const {
    if (path.empty() || design_.items.empty() || axisOver(caseTree(), design_, path))
        return design_.variants;
    const Node& shown = variant_trees_[design_.itemOf(variant())];
    std::vector<std::string> reached;
    for (std::size_t i = 0; i < design_.items.size(); ++i)
        if (i == variant() ||
            sharedSetting(shown, path, variant_trees_[design_.items[i]], document_.origin()))
            reached.push_back(design_.variants[i]);
    return reached;
}

void Session::edit(const Path& path, const Node& value, int gesture) {
    if (Node tree = document_.tree();
        editSwept(tree, design_, case_index_, path, value, document_.origin()))
        document_.replace(std::move(tree), tr("Change the sweep"), gesture);
    else
        document_.edit(path, value, gesture);
}

void Session::update(bool follows_edit) {
    const Node& tree = document_.tree();
    Problems ignored; // The worker reports them.
    const Design before = std::exchange(design_, designOf(tree, "", ignored));
    if (!before.variants.empty()) { // The same variant stays chosen as others come and go.
        const auto same =
            std::ranges::find(design_.variants, before.variants[before.variantOf(case_index_)]);
        case_index_ = design_.caseOf(
            same != design_.variants.end()
                ? static_cast<std::size_t>(same - design_.variants.begin())
                : std::min(before.variantOf(case_index_), design_.variants.size() - 1),
            std::min(before.pointOf(case_index_), design_.points() - 1));
    }
    case_index_ = std::min(case_index_, design_.cases() - 1);
    replication_ = std::min(replication_, design_.replications - 1);
    simulated_ = simulatedPart(tree);
    variant_trees_ = treesOfVariants(tree, document_.origin());
    const std::size_t item = design_.itemOf(variant());
    const bool stays_alone =
        document_.viewpoint() == Document::Viewpoint{item, true} && design_.variants.size() > 1;
    document_.setViewpoint({item, stays_alone});
    const std::tuple step{document_.step(), case_index_, replication_};
    const bool is_same_gesture = std::exchange(step_, step) == step;
    if (!is_same_gesture && run_ && !run_->isPartial())
        previous_ = run_;
    const bool is_running = isBusy() && !is_current_;
    is_current_ = false;
    if (!follows_edit || !is_same_gesture || !is_running || !run_ || seconds_ > longest_awaited_s)
        startJob();
    else if (!patience_.isActive())
        patience_.start(qRound(1000 * longest_awaited_s));
    setCaseTree(treeOfCase(tree, design_, case_index_, document_.origin(), ignored));
}

void Session::startJob() {
    patience_.stop();
    job_.start([this, request = Request{simulated_, document_.origin(), design_, case_index_,
                                        replication_, wanted_, detail_, others_}](
                   const std::stop_token& stop, const LatestJob::Post& post) {
        compute(request, stop, post);
    });
}

void Session::stop() {
    patience_.stop();
    job_.cancel();
}

void Session::setCaseTree(Node tree) {
    case_tree_ = std::make_shared<const Node>(std::move(tree));
    emit caseChanged();
}

/// On the worker thread. The other cases are checked once the chosen one is drawn.
void Session::compute(const Request& request, const std::stop_token& stop,
                      const LatestJob::Post& post) {
    Problems problems;
    const auto report = [&](const Problems& found) {
        post([this, found] {
            of_simulation_ = found;
            showProblems();
        });
    };
    const auto runFirst = [&](const Node& case_tree, const Scenario& scenario,
                              const Problems& own) {
        // A slow script's parameters are known only now.
        if (!filesNamedIn(Node::list({case_tree["policies"], case_tree["services"]})).empty())
            post([this, case_tree] {
                if (!patience_.isActive())
                    setCaseTree(case_tree);
            });
        if (hasErrors(own))
            report(own);
        else
            problems = runCase(request, scenario, stop, post);
    };
    try {
        const Study study = prepareStudy(
            request.tree, request.origin.forWorker(stop),
            {.skips_faulty_points = true, .first_case = request.case_index, .on_first = runFirst});
        std::ranges::copy(study.warnings, std::back_inserter(problems));
        std::ranges::copy(changesSinceManifest(study), std::back_inserter(problems));
        post([this, dimensions = std::make_shared<const Dimensions>(dimensionsOf(study))] {
            dimensions_ = dimensions;
        });
    } catch (const InputError& error) {
        std::ranges::copy(error.problems(), std::back_inserter(problems));
    }
    report(problems);
}

/// Returns what went wrong in the run, or what it warns of.
Problems Session::runCase(const Request& request, const Scenario& scenario,
                          const std::stop_token& stop, const LatestJob::Post& post) {
    const auto shared = std::make_shared<const Scenario>(scenario);
    QElapsedTimer since_start, since_drawn;
    since_start.start();
    since_drawn.start();
    const auto observer = [&](const Results& so_far, double done) {
        if (since_drawn.elapsed() < 200 || so_far.timeline.empty())
            return;
        since_drawn.restart();
        post([this, run = partialRun(shared, so_far, done)] {
            run_ = run;
            emit runChanged();
        });
    };
    auto others =
        std::async(request.wanted == Others::None ? std::launch::deferred : std::launch::async,
                   [&] { return runOthers(request, stop); });
    try {
        const std::shared_ptr<const LiveRun> run =
            liveRun(shared, request.replication, stop, observer, request.detail);
        post([this, run, seconds = 1e-9 * static_cast<double>(since_start.nsecsElapsed()),
              beside = others.get()] {
            run_ = run;
            seconds_ = seconds;
            others_ = beside;
            is_current_ = !patience_.isActive();
            if (!is_current_)
                startJob();
            emit runChanged();
        });
        Problems warnings;
        for (const std::string& warning : run->results.warnings)
            warnings.push_back(warningAbout(scenario.file, warning));
        return warnings;
    } catch (const InputError& error) {
        return error.problems();
    }
}

/// One that cannot run is left out; the check of the whole study says why.
std::vector<Session::Other> Session::runOthers(const Request& request,
                                               const std::stop_token& stop) {
    const Design& design = request.design;
    const Origin origin = request.origin.forWorker(stop);
    std::vector<std::size_t> variants;
    for (std::size_t variant = 0; variant < design.variants.size() &&
                                  request.wanted != Others::None && variants.size() < most_others;
         ++variant)
        if (variant != design.variantOf(request.case_index))
            variants.push_back(variant);
    std::vector<Other> others(variants.size());
    parallelFor(variants.size(), coreCount(), [&](std::size_t i) {
        Problems problems;
        Other& other = others[i];
        other = {treeOfCase(request.tree, design,
                            design.caseOf(variants[i], design.pointOf(request.case_index)), origin,
                            problems),
                 {design.variants[variants[i]], static_cast<Colour>(design.itemOf(variants[i]))}};
        if (const auto known = std::ranges::find(request.known, other.tree, &Other::tree);
            known != request.known.end()) {
            other.named.run = known->named.run;
            return;
        }
        try {
            if (auto scenario =
                    std::make_shared<const Scenario>(resolve(other.tree, origin, problems));
                !hasErrors(problems))
                other.named.run =
                    liveRun(std::move(scenario), request.replication, stop, {},
                            request.wanted == Others::Curves ? Detail::Curves : Detail::Records);
        } catch (const InputError&) {
        }
    });
    std::erase_if(others, [](const Other& other) { return !other.named.run; });
    return others;
}

void Session::showProblems() {
    Problems problems = of_simulation_;
    if (dimensions_ && !hasErrors(problems))
        std::ranges::copy(
            checkPresentation(document_.tree(), document_.origin().file.string(), *dimensions_),
            std::back_inserter(problems));
    if (problems != problems_) {
        problems_ = std::move(problems);
        emit problemsChanged();
    }
}

} // namespace lotka
