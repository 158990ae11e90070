#include "engine/tune/offers.hpp"

#include "engine/scenario/edits.hpp"
#include "engine/scenario/resolve.hpp"

namespace lotka::tune {
namespace {

class OfferFinder {
public:
    OfferFinder(const Node& vary, const Origin& origin) : vary_(vary), origin_(origin) {}

    void addVariant(const Node& own) {
        Problems ignored;
        complete_ = validated(own, origin_, ignored);
        usual_ = policyKnobs(own, origin_);
        // Each service can be tuned by itself, also where it has the scenario's scaler.
        for (std::size_t i = 0; i < complete_["services"].children.size(); ++i)
            if (const Path scaler = Path{"services"} + i + "policies" + "scaler";
                complete_.at(scaler).isEmpty())
                complete_.set(scaler, Node(complete_["policies"]["scaler"]));
        for (const char* part : {"policies", "vms", "datacenters", "workload", "services"})
            addWithin({part});
    }

    std::vector<Offer> take() && {
        for (const Node& entry : vary_.children)
            if (!places_.contains(entry.key))
                offers_.push_back({.knob = {entry.key},
                                   .owner = "Others",
                                   .title = entry.key.substr(entry.key.rfind('.') + 1)});
        std::vector<std::string> owners;
        for (Offer& offer : offers_) {
            if (const auto kinds = kinds_.find(offer.knob.path); kinds != kinds_.end())
                offer.owner += ": " + joined(kinds->second);
            owners.push_back(offer.owner);
        }
        std::ranges::stable_sort(offers_, {}, [&](const Offer& offer) {
            return std::pair(!offer.knob.path.starts_with("policies."),
                             std::ranges::find(owners, offer.owner));
        });
        return std::move(offers_);
    }

private:
    static constexpr std::size_t most_offers = 2000;

    void addWithin(const Path& path) {
        const Node& node = complete_.at(path);
        if (node.isScalar())
            add(path);
        for (std::size_t i = 0; i < node.children.size() && offers_.size() < most_offers; ++i)
            if (node.isMap() || node.children[i].isMap())
                addWithin(node.isList() ? path + i : path + node.children[i].key);
    }

    void add(const Path& path) {
        std::optional<Parameter> found = parameterAt(complete_, path, origin_);
        if (found && found->type == Parameter::Type::Kinded && !found->fields.empty())
            found = Parameter(
                found->fields[0]); // A quantity that may be drawn varies as its plain number.
        const bool is_of_policy = !policyPathIn(path).empty();
        const std::string dotted = spellPath(complete_, path);
        if (!found || !(found->isNumeric() || vary_.has(dotted) ||
                        (is_of_policy && found->type == Parameter::Type::Choice)))
            return;
        const Offer offer = offerOf(path, dotted, *found);
        const auto [place, is_new] = places_.try_emplace(dotted, offers_.size());
        if (is_new)
            offers_.push_back(offer);
        Offer& made = offers_[place->second];
        made.knob.min = std::min(made.knob.min, offer.knob.min);
        made.knob.max = std::max(made.knob.max, offer.knob.max);
        made.by_default = made.by_default || offer.by_default;
        made.is_listed = made.is_listed || offer.is_listed;
        made.has_range = made.has_range && offer.has_range;
        if (const std::string& kind = complete_.at(policyPathIn(path)).text("kind");
            is_of_policy && std::ranges::count(kinds_[dotted], kind) == 0)
            kinds_[dotted].push_back(kind);
    }

    Offer offerOf(const Path& path, const std::string& dotted, const Parameter& parameter) const {
        const bool has_slider = parameter.slider_max > parameter.slider_min;
        const bool is_usual = path[0] == "policies"
                                  ? !parameter.is_rare && (has_slider || !parameter.isNumeric())
                                  : path.size() == 3 && path[0] == "vms" && path[2] == "count";
        const Path policy = policyPathIn(path);
        const std::string owner =
            titleOfSetting(complete_, policy.empty() ? Path{path[0], path[1]} : policy, origin_);
        const std::string title = titleOfSetting(complete_, path, origin_);
        Offer offer{knobOver(dotted, parameter, complete_.at(path)),
                    owner,
                    title.substr(std::min(owner.size() + 2, title.size())),
                    parameter.help,
                    parameter.isNumeric(),
                    std::ranges::count(usual_, dotted, &Knob::path) > 0,
                    is_usual || vary_.has(dotted) ||
                        std::ranges::count(usual_, dotted, &Knob::path) > 0,
                    has_slider || !parameter.isNumeric()};
        if (!offer.has_range) { // From half its value to twice that.
            const double value = parseNumber(complete_.at(path).value).value_or(0);
            offer.knob.min =
                std::max(parameter.min, offer.knob.is_whole ? std::floor(value / 2) : value / 2);
            offer.knob.max = std::min(parameter.max, value > 0 ? 2 * value : 1);
            offer.knob.is_log = false;
        }
        return offer;
    }

    const Node& vary_;
    const Origin& origin_;
    Node complete_; ///< The variant at hand, with its defaults.
    std::vector<Knob> usual_;
    std::vector<Offer> offers_;
    std::map<std::string, std::size_t> places_;
    std::map<std::string, std::vector<std::string>> kinds_; ///< The policies that have each path.
};

} // namespace

std::vector<Offer> offersFor(const Node& tree, const Node& vary, const Origin& origin) {
    Problems ignored;
    const Variants plan = variantsOf(tree, origin, ignored);
    OfferFinder finder(vary, origin);
    for (std::size_t variant = 0; variant < plan.design.variants.size(); ++variant) {
        Setting none;
        finder.addVariant(treeWith(plan, variant, {}, none, ignored));
    }
    return std::move(finder).take();
}

} // namespace lotka::tune
