#include "engine/policies/planners/continuous/plan_landscape.hpp"

#include <numeric>

namespace lotka::policies {
namespace {

/// The artificial bee colony of Karaboga and Basturk (2007). Half of the bees are employed, one at
/// each food source, and half are onlookers.
class Hive {
public:
    Hive(Landscape& landscape, std::size_t sources)
        : landscape_(landscape), random_(landscape.random()), sources_(landscape.populate(sources)),
          failures_(sources) {}

    void cycle(double limit) {
        for (std::size_t source = 0; source < sources_.size(); ++source)
            visit(source);

        // An onlooker picks a source in proportion to its nectar, 1 / (1 + score).
        std::vector<double> nectar_up_to;
        double total = 0;
        for (const Landscape::Agent& source : sources_)
            nectar_up_to.push_back(total += 1 / (1 + source.score));
        for (std::size_t onlooker = 0; onlooker < sources_.size(); ++onlooker)
            visit(static_cast<std::size_t>(
                std::ranges::lower_bound(nectar_up_to, random_.uniform() * total) -
                nectar_up_to.begin()));

        // At most one bee gives up its source and scouts for a new one.
        if (const auto worn = std::ranges::max_element(failures_);
            *worn > limit && !landscape_.isOver()) {
            sources_[worn - failures_.begin()] = landscape_.evaluate(landscape_.randomPosition());
            *worn = 0;
        }
    }

private:
    /// Tries x + φ (x - another source) in one coordinate, with φ in [-1, 1].
    void visit(std::size_t source) {
        if (landscape_.isOver())
            return;
        const std::size_t other =
            (source + 1 + random_.below(sources_.size() - 1)) % sources_.size();
        Position near = sources_[source].position;
        const std::size_t i = random_.below(near.size());
        near[i] += random_.uniform(-1, 1) * (near[i] - sources_[other].position[i]);
        Landscape::Agent tried = landscape_.evaluate(std::move(near));
        failures_[source] = tried.score < sources_[source].score ? 0 : failures_[source] + 1;
        if (tried.score <= sources_[source].score)
            sources_[source] = std::move(tried);
    }

    Landscape& landscape_;
    Random& random_;
    std::vector<Landscape::Agent> sources_;
    std::vector<double> failures_; ///< Visits since each source last improved.
};

void runAbc(Landscape& landscape, const Node& settings) {
    const double usual_limit =
        settings.number("population") / 2 * static_cast<double>(landscape.box().size());
    forageAsBees(landscape, settings.count("population"), settings.numberOr("limit", usual_limit));
}

} // namespace

void forageAsBees(Landscape& landscape, std::size_t colony, double limit) {
    for (Hive hive(landscape, colony / 2); !landscape.isOver();)
        hive.cycle(limit);
}

Declared<Scheduler> abc() {
    return declareSearch<LandscapePlanner<runAbc>>(
        "abc", "An artificial bee colony over each task's VM, with tasks in order of level.",
        {populationParameter("Bees in the colony. Half as many plans are kept.", 20)
             .atLeast(4)
             .slider(4, 200),
         declare::integer("limit", "Visits without gain after which a plan is abandoned; by "
                                   "default the plans times the tasks.")
             .atLeast(1)});
}

} // namespace lotka::policies
