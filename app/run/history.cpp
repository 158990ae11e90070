#include "app/run/history.hpp"

#include "app/document/structure.hpp"
#include "app/run/stored_history.hpp"
#include "engine/figures/style.hpp"
#include "engine/scenario/edits.hpp"
#include "engine/scenario/file_names.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/study/variant_edits.hpp"
#include "widgets/qt_text.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

constexpr std::size_t most_entries = 300;
constexpr std::array lists_of_parts{"datacenters", "hosts", "vms", "workload"};

/// Without what changes no run.
Node settingsOf(Node tree) {
    for (const char* key : {"name", "description", "replications", "version", "manifest"})
        tree.set({key}, {});
    return tree;
}

std::shared_ptr<const LiveRun> curvesOf(const LiveRun& run) {
    const Results& all = run.results;
    auto kept = std::make_shared<LiveRun>(LiveRun{run.scenario});
    kept->replication = run.replication;
    kept->results.metrics = all.metrics;
    kept->results.horizon_s = all.horizon_s;
    kept->results.last_sample = all.last_sample;
    kept->results.search = all.search;
    for (std::size_t i = 0; i < all.timeline.size(); i += all.timeline.size() / 2000 + 1)
        kept->results.timeline.push_back(all.timeline[i]);
    return kept;
}

QString describeChange(Node before, const Node& after, const Origin& origin) {
    QStringList parts;
    // A policy that was only a name becomes a map with its first setting.
    for (const auto& [path, value] : editsBetween(before, after))
        if (before.at(path).isScalar() && before.at(path).value == value.text("kind"))
            before.set(path, Node::map({{"kind", value["kind"]}}));
    for (const auto& [path, value] : editsBetween(before, after)) {
        const std::optional<Parameter> parameter = parameterAt(after, path, origin);
        const auto textOf = [&](const Node& node) {
            const Node& shown = node.isEmpty() && parameter ? parameter->fallback : node;
            return shown.isScalar() ? shown.value : shown.isEmpty() ? "none" : shown.text("kind");
        };
        std::string text = parameter ? splitTitle(titleOf(*parameter)).first : path.back();
        if (path.back() == "count" && path.size() > 1)
            text = spellPath(after, parentOf(path)).substr(path[0].size() + 1);
        if (path[0] == "services" && path.size() > 2)
            text.insert(0, after["services"][path[1]].text("name") + ": ");
        const Node inherited = path[0] == "services" && !policyPathIn(path).empty()
                                   ? before.at(Path(path.begin() + 2, path.end()))
                                   : Node();
        const std::string was = textOf(before.at(path).isEmpty() ? inherited : before.at(path));
        parts << qs(textOf(value).empty() || was.empty()
                        ? text + " changed"
                        : fmt::format("{} {} → {}", text, was,
                                      textOf(value.isEmpty() ? inherited : value)));
    }
    return parts.join(", ");
}

} // namespace

History::History(Session& session) : session_(session) {
    connect(&session, &Session::runChanged, this, &History::record);
    connect(&session.document(), &Document::movedFrom, this,
            [this](const std::filesystem::path& folder) {
                const Document& document = session_.document();
                const auto follow = [&](Node& tree) {
                    renameFiles(tree, [&](const std::string& name) {
                        const bool is_kept =
                            std::ranges::count(filesNamedIn(document.tree()), name) > 0 &&
                            std::filesystem::path(name).is_absolute();
                        return is_kept ? name : document.nameFor(folder / name);
                    });
                };
                for (Entry& entry : entries_)
                    follow(entry.tree);
                follow(shown_.second);
                follow(origin_.second);
                file_ = document.origin().file;
                store();
            });
    connect(&session.document(), &Document::replaced, this, [this] {
        store();
        load();
    });
}

History::~History() {
    store();
}

void History::load() {
    const Document& document = session_.document();
    file_ = document.hasOwnFile() ? document.origin().file : "";
    entries_ = file_.empty() ? std::vector<Entry>() : loadHistory(file_);
    current_.reset();
    open_step_.reset();
    shown_ = {"", Node()};
    redrawPins();
    emit changed();
}

void History::store() {
    if (!file_.empty() && entries_.size() > 1 && !storeHistory(file_, entries_))
        emit failed(tr("History could not be saved, so it will not return with this scenario."));
}

void History::redrawPins() {
    std::vector<Entry> wanted;
    std::ranges::copy_if(entries_, std::back_inserter(wanted), [](const Entry& entry) {
        return entry.is_pinned && !entry.run->scenario;
    });
    if (wanted.empty())
        return redrawing_.cancel();
    redrawing_.start([this, wanted, origin = session_.document().origin()](
                         const std::stop_token& stop, const LatestJob::Post& post) {
        for (const Entry& entry : wanted) {
            Problems problems;
            auto scenario = std::make_shared<const Scenario>(
                resolve(entry.tree, origin.forWorker(stop), problems));
            if (hasErrors(problems)) // Returning to it shows why.
                continue;
            post([this, number = entry.number,
                  run = curvesOf(
                      *liveRun(scenario, entry.run->replication, stop, {}, Detail::Curves))] {
                if (const auto own = std::ranges::find(entries_, number, &Entry::number);
                    own != entries_.end())
                    own->run = run;
                emit changed();
                emit pinsChanged();
            });
        }
    });
}

void History::record() {
    if (!session_.isCurrent() || !session_.run())
        return;
    const std::string& variant = session_.design().variants[session_.variant()];
    Node tree = settingsOf(session_.caseTree());
    const std::tuple step{session_.document().step(), session_.caseIndex(), session_.replication()};
    if (step == open_step_ && !entries_.empty() && entries_.back().variant == variant &&
        !entries_.back().is_pinned && entries_.back().tree != tree)
        entries_.pop_back();
    const auto has_settings = [&](const Entry& entry) {
        return entry.variant == variant && editsBetween(entry.tree, tree).empty();
    };
    const auto same = std::ranges::find_if(entries_, [&](const Entry& entry) {
        return has_settings(entry) &&
               entry.run->results.horizon_s == session_.run()->results.horizon_s;
    });
    if (same != entries_.end()) {
        if (!same->run->scenario)
            same->run = curvesOf(*session_.run());
        current_ = same - entries_.begin();
        open_step_ = current_ == entries_.size() - 1 ? open_step_ : std::nullopt;
    } else {
        // The change is described against the settings that its gesture started from.
        if (step != open_step_)
            origin_ = shown_;
        QString change = entries_.empty() || origin_.second.isEmpty() ? tr("As opened")
                         : origin_.first == variant
                             ? describeChange(origin_.second, tree, session_.document().origin())
                             : qs(variant);
        if (origin_.second.isEmpty() && std::ranges::any_of(entries_, has_settings))
            change = tr("As opened, with other results");
        if (change.isEmpty())
            change = tr("Run again");
        const int number = entries_.empty() ? 1 : entries_.back().number + 1;
        if (entries_.size() == most_entries)
            entries_.erase(
                std::ranges::find(entries_.begin(), entries_.end() - 1, false, &Entry::is_pinned));
        entries_.push_back({number, variant, std::move(tree), change, curvesOf(*session_.run())});
        current_ = entries_.size() - 1;
        open_step_ = step;
    }
    shown_ = {variant, entries_[*current_].tree};
    emit changed();
}

std::vector<NamedRun> History::pinned() const {
    std::vector<NamedRun> runs;
    // Their colours follow the variants'.
    auto colour = static_cast<Colour>(
        std::max<std::size_t>(session_.document().tree()["variants"].children.size(), 1));
    for (std::size_t i = 0; i < entries_.size(); ++i)
        if (entries_[i].is_pinned && i != current_ && entries_[i].run->scenario)
            runs.push_back({"#" + std::to_string(entries_[i].number), colour++, entries_[i].run});
    return runs;
}

void History::returnTo(std::size_t entry) {
    const Entry wanted = entries_.at(entry);
    Document& document = session_.document();
    const Design& design = session_.design();
    if (const auto variant = std::ranges::find(design.variants, wanted.variant);
        variant != design.variants.end() && design.variants[session_.variant()] != wanted.variant)
        session_.chooseVariant(static_cast<std::size_t>(variant - design.variants.begin()));
    const auto differences = [&] {
        return editsBetween(settingsOf(session_.caseTree()), wanted.tree);
    };
    if (differences().empty())
        return;
    document.undoStack().beginMacro(tr("Return to #%1").arg(wanted.number));
    // Items come and go first, so that what other variants set within the rest is kept.
    for (const auto& [path, value] : differences())
        if (std::ranges::count(lists_of_parts, path.back()) > 0)
            restoreItems(document, path, value);
    for (const auto& [path, value] : differences())
        session_.edit(path, value);
    document.undoStack().endMacro();
}

void History::togglePin(std::size_t entry) {
    entries_.at(entry).is_pinned = !entries_[entry].is_pinned;
    store();
    emit changed();
    emit pinsChanged();
}

Path History::keepAsVariant(std::size_t entry) {
    const Entry& kept = entries_.at(entry);
    Document& document = session_.document();
    const Node base = settingsOf(treeOfVariant(
        document.tree(), document.tree()["variants"].children.size(), document.origin()));
    Node variant =
        Node::map({{"name", Node::scalar((kept.variant == "default" ? "try " : kept.variant + " ") +
                                         std::to_string(kept.number))}});
    for (const auto& [path, value] : editsBetween(base, kept.tree)) {
        if (axisOver(document.tree(), session_.design(), path))
            continue;
        const std::string key = spellPath(base, path);
        Node& edit = variant.child("set").child(key);
        edit = value;
        edit.key = key;
    }
    Path path = addVariant(document, std::move(variant), "as it is");
    emit variantKept();
    return path;
}

} // namespace lotka
