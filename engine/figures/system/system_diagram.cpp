#include "engine/figures/system/system_diagram.hpp"

#include "engine/figures/run/catalogue.hpp"
#include "engine/figures/system/arrows.hpp"
#include "engine/figures/system/service_sketch.hpp"
#include "engine/model/shown_unit.hpp"
#include "engine/scenario/schema.hpp"
#include "engine/scenario/sections.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

using Card = Diagram::Card;

constexpr std::size_t most_cards = 60; // Of one list. The rest share a card.
constexpr std::size_t most_stacked = 8;

enum Stage : std::uint8_t { SourceStage, PolicyStage, FreeVmStage, DatacenterStage };

/// Until `withCalls` puts them in their places, the columns of services come after all stages.
constexpr int first_service_column = 10;

std::string sizeText(const Node& item) {
    const double pes = item.numberOr("pes", 1);
    return fmt::format("{} PE{} at {} MIPS", roundedText(pes), pes == 1 ? "" : "s",
                       roundedText(item.numberOr("mips", absent)));
}

std::string sourceText(const Node& source) {
    const Node& arrival = source["arrival"];
    const std::string file = source.has("file") ? source.text("file") : arrival.text("file");
    const std::string kind = lowercase(arrival.isScalar() ? arrival.value : arrival.text("kind"));
    if (source.has("users"))
        return "users who wait";
    if (!file.empty())
        return std::filesystem::path(file).filename().string();
    if (source.has("workflow"))
        return source.text("workflow") + " workflow";
    if (kind == "daily")
        return fmt::format("peak {}–{} h", arrival.text("peak_from_h"), arrival.text("peak_to_h"));
    return kind.empty() || kind == "at" ? "all at once" : kind + " arrivals";
}

class Sketcher {
public:
    Sketcher(const Node& tree, const SystemFacts& facts) : tree_(tree), facts_(facts) {}

    Diagram sketch() && {
        addList({"workload"}, {}, [this](const Path& path) { addSource(path); });
        if (tree_.has("functions"))
            add({.kind = Card::Kind::Source,
                 .path = {"functions"},
                 .key = "functions",
                 .title = "functions",
                 .detail = std::filesystem::path(tree_["functions"].text("invocations"))
                               .filename()
                               .string(),
                 .column = SourceStage});
        if (!services_.empty())
            addServices();
        addPolicies();
        for (std::size_t i = 0; i < tree_["vms"].children.size(); ++i)
            if (!groups_in_services_.contains(i) || tree_.has("datacenters"))
                groups_in_[homeOf(tree_["vms"].children[i])].push_back(Path{"vms"} + i);
        addCapped(groups_in_[std::nullopt], {}, [this](const Path& path) { addVms(path, {}); });
        addList({"datacenters"}, {}, [this](const Path& path) { addDatacenter(path); });
        gather(SourceStage, "workload", "Workload");
        gather(FreeVmStage, "vms", "VMs");
        gather(DatacenterStage, "datacenters", "Datacenters");
        if (!services_.empty())
            return std::move(*this).withCalls();
        addFlowArrows(diagram_, policies_, tree_, facts_);
        // In a column of their own, groups that are tied to no datacenter would hide others'
        // arrows.
        if (groups_in_[std::nullopt].size() < tree_["vms"].children.size())
            for (Card& card : diagram_.cards)
                card.column = card.column == FreeVmStage ? DatacenterStage : card.column;
        return std::move(diagram_);
    }

    Diagram sketchCalls() && {
        addList({"workload"}, {}, [this](const Path& path) { addSource(path); });
        addServices();
        gather(SourceStage, "workload", "Workload");
        return std::move(*this).withCalls();
    }

private:
    using Adder = std::function<void(const Path&)>;

    std::size_t add(Card card) {
        card.facts = facts_.of(card.key);
        if (!card.facts.count.empty())
            card.count = card.facts.count;
        else if (!card.facts.detail.empty())
            card.detail =
                card.detail.substr(card.detail.rfind(' ') + 1) + " · " + card.facts.detail;
        diagram_.cards.push_back(std::move(card));
        return diagram_.cards.size() - 1;
    }

    Card cardOf(Card::Kind kind, const Path& path, std::string detail, int column) const {
        const std::string key = keyOfPart(tree_, path);
        const std::size_t list = keyOfPart(tree_, parentOf(path)).size();
        return {.kind = kind,
                .path = path,
                .key = key,
                .title = key.substr(list + 1),
                .detail = std::move(detail),
                .column = column};
    }

    void addList(const Path& list, std::optional<std::size_t> parent, const Adder& addItem) {
        std::vector<Path> items;
        for (std::size_t i = 0; tree_.at(list).isList() && i < tree_.at(list).children.size(); ++i)
            items.push_back(list + i);
        addCapped(items, parent, addItem);
    }

    /// The first few and the bottleneck have cards of their own.
    void addCapped(const std::vector<Path>& items, std::optional<std::size_t> parent,
                   const Adder& addItem) {
        const std::size_t most =
            parent ? std::max(most_stacked, most_cards / tree_["datacenters"].children.size())
                   : most_cards;
        std::size_t rest = 0;
        double cloudlets = absent;
        int column = 0;
        for (std::size_t i = 0; i < items.size(); ++i) {
            const PartFacts& facts = facts_.of(keyOfPart(tree_, items[i]));
            if (i < most || !facts.bottleneck.empty()) {
                const std::size_t card = diagram_.cards.size();
                addItem(items[i]);
                column = diagram_.cards[card].column;
            } else {
                ++rest;
                if (!std::isnan(facts.cloudlets))
                    cloudlets = std::fmax(cloudlets, 0) + facts.cloudlets;
            }
        }
        if (rest > 0)
            diagram_.cards.push_back(
                {.kind = Card::Kind::Rest,
                 .path = parentOf(items[0]),
                 .title = "and " + roundedText(static_cast<double>(rest)) + " more",
                 .facts = {.cloudlets = cloudlets},
                 .column = column,
                 .parent = parent});
    }

    void addSource(const Path& path) {
        const Node& source = tree_.at(path);
        Card card = cardOf(Card::Kind::Source, path, sourceText(source), SourceStage);
        if (source.has("region"))
            card.detail += ", " + source.text("region");
        if (source["users"].isScalar())
            card.count_path = path + "users";
        else if (source["arrival"].has("peak_users"))
            card.count_path = path + "arrival" + "peak_users";
        else if (source.has("count"))
            card.count_path = path + "count";
        if (!card.count_path.empty())
            card.count =
                "× " + roundedText(parseNumber(tree_.at(card.count_path).value).value_or(absent));
        add(std::move(card));
    }

    /// A service with one VM group shows and edits that group's count.
    void addServices() {
        addList({"services"}, {}, [this](const Path& path) {
            const ServiceSketch& service = services_[std::stoul(path.back())];
            Card card = cardOf(Card::Kind::Service, path, service.detail,
                               first_service_column + service.depth);
            double count = 0;
            for (const std::size_t group : service.groups)
                count += tree_["vms"].children[group].numberOr("count", 1);
            card.count = "× " + roundedText(count);
            if (service.groups.size() == 1)
                card.count_path = Path{"vms"} + service.groups[0] + "count";
            add(std::move(card));
        });
        for (const ServiceSketch& service : services_)
            if (service.groups.size() == 1)
                groups_in_services_.insert(service.groups[0]);
    }

    void addPolicies() {
        if (!tree_.has("vms") && !tree_.has("workload") && !tree_.has("datacenters"))
            return;
        policies_ = add({.kind = Card::Kind::Group,
                         .path = {"policies"},
                         .key = "policies",
                         .title = "Policies",
                         .column = PolicyStage});
        for (const Parameter& role : builtInSchema().policies().fields) {
            const Node& policy = tree_["policies"][role.key];
            const std::string kind = lowercase(role.kindOf(policy));
            const bool is_idle = (role.key == "placement" && !tree_.has("datacenters")) ||
                                 (role.key == "scheduler" && !usesScheduler(tree_));
            if (kind != "none" && !is_idle)
                add({.kind = Card::Kind::Policy,
                     .path = {"policies", role.key},
                     .key = "policies." + role.key,
                     .title = titleOf(role),
                     .detail = kind == "script" && policy.has("file")
                                   ? std::filesystem::path(policy.text("file")).filename().string()
                               : kind == "python" && policy.has("name")
                                   ? policy.text("name") + ", in Python"
                                   : kind,
                     .column = PolicyStage,
                     .parent = policies_});
        }
    }

    /// The datacenter that a VM group is tied to, or the only one.
    std::optional<std::size_t> homeOf(const Node& group) const {
        const std::vector<Node>& datacenters = tree_["datacenters"].children;
        for (std::size_t i = 0; i < std::min(datacenters.size(), most_cards); ++i)
            if (datacenters.size() == 1 ||
                group.text("datacenter") == nameOfItem(datacenters[i], "datacenter", i))
                return i;
        return std::nullopt;
    }

    void addCounted(Card::Kind kind, const Path& path, std::optional<std::size_t> parent) {
        const Node& item = tree_.at(path);
        Card card = cardOf(kind, path, sizeText(item), parent ? DatacenterStage : FreeVmStage);
        if (item.numberOr("pool", 0) > 0)
            card.detail += ", +" + roundedText(item.numberOr("pool", 0)) + " spare";
        if (isStream(item)) {
            card.detail = sourceText(item);
        } else {
            card.count = "× " + roundedText(item.numberOr("count", 1));
            card.count_path = path + "count";
        }
        card.parent = parent;
        add(std::move(card));
    }

    void addVms(const Path& path, std::optional<std::size_t> datacenter) {
        addCounted(Card::Kind::Vms, path, datacenter);
    }

    void addDatacenter(const Path& path) {
        const std::size_t card = add(
            cardOf(Card::Kind::Datacenter, path, tree_.at(path).text("region"), DatacenterStage));
        addCapped(groups_in_[std::stoul(path.back())], card,
                  [&](const Path& vms) { addVms(vms, card); });
        addList(path + "hosts", card,
                [&](const Path& hosts) { addCounted(Card::Kind::Hosts, hosts, card); });
        diagram_.cards[card].across = columnsFor(diagram_.childrenOf(card).size());
    }

    /// The number of columns in which so many cards fill a screen, and do not run far below it.
    static std::size_t columnsFor(std::size_t cards) {
        return cards <= most_stacked ? 1
                                     : static_cast<std::size_t>(
                                           std::ceil(std::sqrt(static_cast<double>(cards) / 4.5)));
    }

    /// A column that would be too tall becomes a frame with several.
    void gather(Stage stage, const std::string& list, const std::string& title) {
        std::vector<std::size_t> members = diagram_.childrenOf({});
        std::erase_if(members,
                      [&](std::size_t card) { return diagram_.cards[card].column != stage; });
        const auto cards =
            static_cast<std::size_t>(std::ranges::count(diagram_.cards, int{stage}, &Card::column));
        if (members.size() < 3 || cards <= (stage == DatacenterStage ? 10 : most_stacked))
            return;
        const std::size_t frame = add({.kind = Card::Kind::Group,
                                       .path = {list},
                                       .key = list,
                                       .title = title,
                                       .column = stage,
                                       .across = std::min(columnsFor(cards), members.size())});
        for (const std::size_t member : members)
            diagram_.cards[member].parent = frame;
    }

    /// Puts the services between the sources and the machines, and joins their callers to them.
    Diagram withCalls() && {
        int last_column = 0;
        for (const Card& card : diagram_.cards)
            last_column = std::max(last_column, card.column - first_service_column + 1);
        for (Card& card : diagram_.cards)
            card.column = card.column >= first_service_column
                              ? card.column - first_service_column + 1
                          : card.column <= PolicyStage ? 0
                                                       : last_column + 1;
        addCallArrows(diagram_, tree_, facts_);
        return std::move(diagram_);
    }

    const Node& tree_;
    const SystemFacts& facts_;
    std::vector<ServiceSketch> services_ = sketchServices(tree_);
    std::set<std::size_t> groups_in_services_; ///< Those that a service's card stands for.
    Diagram diagram_;
    std::size_t policies_ = 0;
    std::map<std::optional<std::size_t>, std::vector<Path>> groups_in_; ///< By datacenter.
};

/// Each error goes to the innermost card that holds its setting.
void markProblems(Diagram& diagram, const Problems& problems) {
    for (const Problem& problem : problems) {
        Card* holder = nullptr;
        for (Card& card : diagram.cards)
            if (card.kind != Card::Kind::Rest && startsWith(problem.path, card.path) &&
                (!holder || card.path.size() > holder->path.size()))
                holder = &card;
        if (holder && holder->problem.empty() && problem.severity == Severity::Error) {
            const std::size_t colon = problem.message.find(": ");
            const std::size_t own =
                problem.message.starts_with(holder->key) ? holder->key.size() + 1 : 0;
            holder->problem = trimmed(problem.message.substr(std::min(own, colon + 1)));
        }
    }
}

} // namespace

std::string keyOfPart(const Node& tree, const Path& path) {
    Path named = path;
    const Node* node = &tree;
    for (std::size_t i = 0; i < path.size(); ++i) {
        const bool is_item = node->isList() && i > 0;
        node = &(*node)[path[i]];
        if (is_item)
            named[i] = nameOfItem(*node, stemOfList(path[i - 1]), std::stoul(path[i]));
    }
    return joined(named, ".");
}

Diagram systemDiagram(const Node& tree, const SystemFacts& facts, const Node& places,
                      const Problems& problems) {
    Diagram diagram = Sketcher(tree, facts).sketch();
    markProblems(diagram, problems);
    Node by_key = Node::map();
    for (const Card& card : diagram.cards)
        if (const Node& place = places[spellPath(tree, card.path)];
            place.isList() && !card.key.empty())
            by_key.set({card.key}, place);
    layOut(diagram, by_key);
    return diagram;
}

Diagram callDiagram(const Node& tree, const SystemFacts& facts) {
    Diagram diagram = Sketcher(tree, facts).sketchCalls();
    layOut(diagram, {});
    return diagram;
}

Figure systemFigure(Diagram diagram) {
    Figure figure{
        .name = "system", .title = "The system", .x = {.hidden = true}, .y = {.hidden = true}};
    if (std::ranges::any_of(diagram.arrows,
                            [](const Diagram::Arrow& arrow) { return !arrow.label.empty(); }))
        figure.caption =
            diagram.arrows[0].is_call
                ? "Arrows give the rate of calls, retries included. A service's card gives "
                  "its utilization and its mean response, with the calls that it makes."
                : "Arrows give the cloudlets that each source offered and each VM group "
                  "finished, over the time in which they arrived.";
    figure.paper.width_in = Paper::two_columns_in;
    if (!diagram.cards.empty())
        figure.diagram = std::make_shared<const Diagram>(std::move(diagram));
    return figure;
}

namespace figures {

RunFigure systemPicture() {
    return {"system", "The system", [](const LiveRun& run, const RunView& view) {
                const Node tree = view.tree ? *view.tree : Node();
                return systemFigure(systemDiagram(
                    tree, systemFacts(*run.scenario, &run, currencyOf(tree), view.stop),
                    tree["canvas"]));
            }};
}

} // namespace figures
} // namespace lotka
