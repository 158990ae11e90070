#include "engine/lv/authors_rule.hpp"
#include "engine/policies/lv_choice.hpp"
#include "engine/policies/scalers/threshold_scaler.hpp"

namespace lotka::policies {
namespace {

/// ALVEC's Algorithm 2. P is the fleet, and Q the cloudlets present.
class Alvec : public ThresholdScaler {
public:
    explicit Alvec(const PolicyContext& context)
        : ThresholdScaler(context), advisor_(context.settings, context.stop) {}

private:
    Scaling choose(const Cloud& cloud, std::int64_t least, std::int64_t most) override {
        const lv::State state{static_cast<double>(cloud.fleetSize()),
                              static_cast<double>(cloud.totals().present)};
        const auto direction =
            least > cloud.fleetSize() ? lv::Direction::Grow : lv::Direction::Shrink;
        const lv::Advice advice =
            advisor_.vms(state, direction, static_cast<double>(least), static_cast<double>(most));
        std::string reason = "; the orbit gives " + roundedText(advice.unclamped);
        if (advice.count != advice.unclamped)
            reason += (advice.count == static_cast<double>(most) && least > 1
                           ? ", and the pool allows "
                           : ", and the nearest allowed is ") +
                      roundedText(advice.count);
        return {.vms = static_cast<std::int64_t>(advice.count),
                .reason = std::move(reason),
                .detail = recordOf(advice)};
    }

    lv::Advisor advisor_;
};

/// The rule of the authors' code. P is the fleet, and Q every cloudlet that has arrived.
class AuthorsAlvec : public ThresholdScaler {
public:
    explicit AuthorsAlvec(const PolicyContext& context)
        : ThresholdScaler(context), stop_(context.stop) {}

private:
    Scaling choose(const Cloud& cloud, std::int64_t least, std::int64_t most) override {
        constexpr std::int64_t shrinks_above = 10;
        const std::int64_t size = cloud.fleetSize();
        const bool grows = least > size;
        if (!grows && size <= shrinks_above)
            return {size};

        const lv::State state{std::max(static_cast<double>(size), 1.0),
                              std::max(static_cast<double>(cloud.arrived().cloudlets), 1.0)};
        const lv::System system =
            lv::authorsSystem(state, grows ? lv::Direction::Grow : lv::Direction::Shrink);
        const std::optional<double> count =
            grows
                ? lv::authorsCount(system, state, state.p + 1, static_cast<double>(most - 1), stop_)
                : lv::authorsCount(system, state, 0, state.p - 1, stop_);
        if (!count)
            return {size};

        // Growing adds the count to the fleet. Shrinking heads for it, but spares the busy VMs.
        const auto whole = static_cast<std::int64_t>(*count);
        const std::int64_t wanted = grows ? size + whole : whole;
        const std::int64_t vms =
            grows ? std::min(wanted, most) : std::max({wanted, cloud.totals().busy, least});
        std::string reason = "; the orbit gives " + roundedText(*count) + (grows ? " to add" : "");
        if (vms != wanted)
            reason += grows ? ", and the pool allows " + std::to_string(vms - size)
                            : ", and " + std::to_string(vms) + " must stay";
        return {.vms = vms,
                .reason = std::move(reason),
                .detail = recordOf(
                    {system, state, static_cast<double>(wanted), static_cast<double>(vms)})};
    }

    std::stop_token stop_;
};

bool picksAsAuthors(const Node& settings) {
    return settings.text("pick") == "authors";
}

/// `pick` comes first, as it decides which of the model's settings apply. Then come α and γ, the
/// thresholds, and the rest of the model.
Parameters alvecParameters() {
    Parameters model = lv::Advisor::parameters();
    Parameter pick = *findParameter(model, "pick");
    pick.choices.emplace_back("authors");
    pick.help += " authors: the rule of the authors' code, which sets its own α and γ.";
    std::erase_if(model, [](const Parameter& parameter) { return parameter.key == "pick"; });
    for (Parameter& parameter : model)
        if (!parameter.condition)
            parameter = Parameter(parameter).when("with pick: first, extreme or mean",
                                                  std::not_fn(picksAsAuthors));
    const Parameters thresholds = ThresholdScaler::parameters();
    model.insert(model.begin() + 2, thresholds.begin(), thresholds.end());
    return Parameters{pick} + model;
}

std::unique_ptr<Scaler> makeAlvec(const PolicyContext& context) {
    return picksAsAuthors(context.settings) ? make<Scaler, AuthorsAlvec>(context)
                                            : make<Scaler, Alvec>(context);
}

} // namespace

Declared<Scaler> alvec() {
    return {{"alvec",
             "At a threshold, takes the number of VMs from the Lotka-Volterra orbit through the "
             "present VMs and cloudlets (ALVEC's Algorithms 1 and 2).",
             alvecParameters()},
            makeAlvec,
            checkPool};
}

} // namespace lotka::policies
