#include "engine/policies/planners/search.hpp"

#include <cmath>
#include <numeric>

// For any machine prices w that sum to 1, the makespan is at least the sum over tasks of the least
// w * seconds. Prices near the best such bound tell what each machine's time is worth. The search
// minimises priced work plus a penalty on uneven loads, and proposes only placements whose priced
// cost is close to the task's least. The constants of its schedule were tuned on Braun's instances.

namespace lotka::policies {
namespace {

constexpr double moves_per_evaluation = 500;
constexpr std::size_t stages = 100;

class LoadAnnealer {
public:
    explicit LoadAnnealer(Search& search)
        : search_(search), evaluator_(search.evaluator()), random_(search.random()),
          schedule_(search.best()), machines_(evaluator_.machines().size()),
          prices_(machines_, 1 / static_cast<double>(machines_)), urgency_(prices_),
          members_(machines_), seats_(evaluator_.tasks()), least_costs_(evaluator_.tasks()) {
        loads_s_ = startingLoads();
        for (std::uint32_t task = 0; task < evaluator_.tasks(); ++task)
            put(task, schedule_.machine[task]);
        best_s_ = std::ranges::max(loads_s_);
    }

    void run() {
        if (best_s_ <= 0)
            return;
        findPrices();
        const double typical_cost = std::accumulate(least_costs_.begin(), least_costs_.end(), 0.0) /
                                    static_cast<double>(least_costs_.size());
        if (typical_cost <= 0)
            return;
        const double typical_s = typical_cost * static_cast<double>(machines_);
        for (std::size_t stage = 0; stage < stages && search_.left() >= 2; ++stage) {
            const double progress = static_cast<double>(stage) / (stages - 1);
            const double temperature = typical_cost * 0.02 * std::pow(0.02, progress);
            stiffness_ = 0.8 * std::pow(60, progress) / typical_s;
            listMoves(10 * temperature);
            runStage((search_.left() - 1) / static_cast<double>(stages - stage), temperature);
        }
    }

private:
    double seconds(std::size_t task, std::size_t machine) const {
        return evaluator_.seconds(task, machine);
    }

    std::vector<double> startingLoads() const {
        std::vector<double> loads_s;
        for (const Evaluator::Machine& machine : evaluator_.machines())
            loads_s.push_back(machine.free_s - evaluator_.cloud().now());
        return loads_s;
    }

    /// Gives each task to its cheapest machine, and raises the price of machines that overflow.
    void findPrices() {
        const auto rounds = static_cast<std::size_t>(
            std::clamp(search_.left() / 10 / static_cast<double>(machines_), 1.0, 600.0));
        std::vector<double> best_prices = prices_;
        double best_bound_s = 0;
        for (std::size_t round = 0; round < rounds; ++round) {
            search_.spend(std::min(static_cast<double>(machines_), search_.left()));
            const std::vector<double> loads_s = cheapestLoads();
            const double bound_s =
                std::inner_product(prices_.begin(), prices_.end(), loads_s.begin(), 0.0);
            if (bound_s > best_bound_s) {
                best_bound_s = bound_s;
                best_prices = prices_;
            }
            const double step =
                0.3 * std::pow(0.002, static_cast<double>(round) / static_cast<double>(rounds));
            for (std::size_t machine = 0; machine < machines_ && bound_s > 0; ++machine)
                prices_[machine] *= std::exp(step * std::min(loads_s[machine] / bound_s - 1, 2.0));
            const double total = std::accumulate(prices_.begin(), prices_.end(), 0.0);
            for (double& price : prices_)
                price = std::max(price / total, 1e-9);
        }
        prices_ = best_prices;
        cheapestLoads();
    }

    std::vector<double> cheapestLoads() {
        std::vector<double> loads_s = startingLoads();
        for (std::size_t task = 0; task < evaluator_.tasks(); ++task) {
            const std::uint32_t cheapest =
                leastBy(evaluator_.choices(task), [&](std::uint32_t machine) {
                    return prices_[machine] * seconds(task, machine);
                });
            loads_s[cheapest] += seconds(task, cheapest);
            least_costs_[task] = prices_[cheapest] * seconds(task, cheapest);
        }
        return loads_s;
    }

    void listMoves(double most_extra_cost) {
        moves_.clear();
        for (std::uint32_t task = 0; task < evaluator_.tasks(); ++task) {
            const std::size_t first = moves_.size();
            for (const std::uint32_t machine : evaluator_.choices(task))
                if (machine == schedule_.machine[task] ||
                    prices_[machine] * seconds(task, machine) - least_costs_[task] <=
                        most_extra_cost + 0.01 * least_costs_[task])
                    moves_.emplace_back(task, machine);
            if (moves_.size() == first + 1)
                moves_.pop_back();
        }
    }

    double penalty(std::size_t machine, double load_s) const {
        const double over_s = std::max(0.0, load_s - level_s_);
        return prices_[machine] * load_s + stiffness_ * urgency_[machine] * over_s * over_s;
    }

    void runStage(double evaluations, double temperature) {
        std::vector<std::uint32_t> improved;
        level_s_ = std::inner_product(prices_.begin(), prices_.end(), loads_s_.begin(), 0.0) -
                   0.055 / stiffness_;
        const auto count = static_cast<std::size_t>(evaluations * moves_per_evaluation);
        for (std::size_t i = 0; i < count && !moves_.empty(); ++i) {
            if (i % 65536 == 0)
                throwIfStopped(search_.stop());
            if (!tryMove(temperature))
                continue;
            if (std::ranges::all_of(
                    loads_s_, [&](double load_s) { return load_s < best_s_ * (1 - 1e-12); })) {
                best_s_ = std::ranges::max(loads_s_);
                improved = schedule_.machine;
            }
        }
        // A machine that ends stage after stage as the last to finish is pressed harder.
        urgency_[std::ranges::max_element(loads_s_) - loads_s_.begin()] *= 1.25;
        search_.spend(evaluations);
        if (!improved.empty() && !search_.isOver())
            search_.score({improved, schedule_.order});
    }

    /// Moves a task, and mostly swaps it with one on its new machine.
    bool tryMove(double temperature) {
        const auto [task, to] = random_.pick(moves_);
        const std::uint32_t from = schedule_.machine[task];
        if (from == to)
            return false;
        const std::size_t seat = random_.below(members_[to].size() * 5 / 4 + 1);
        const bool swaps = seat < members_[to].size();
        const std::uint32_t other = swaps ? members_[to][seat] : task;
        const double from_s =
            loads_s_[from] - seconds(task, from) + (swaps ? seconds(other, from) : 0);
        const double to_s = loads_s_[to] + seconds(task, to) - (swaps ? seconds(other, to) : 0);
        const double change = penalty(from, from_s) + penalty(to, to_s) -
                              penalty(from, loads_s_[from]) - penalty(to, loads_s_[to]);
        if (!(change < 15 * temperature) ||
            (change > 0 && change > random_.exponential(temperature)))
            return false;
        relocate(task, to);
        if (swaps)
            relocate(other, from);
        return true;
    }

    void put(std::uint32_t task, std::uint32_t machine) {
        schedule_.machine[task] = machine;
        seats_[task] = members_[machine].size();
        members_[machine].push_back(task);
        loads_s_[machine] += seconds(task, machine);
    }

    void relocate(std::uint32_t task, std::uint32_t machine) {
        const std::uint32_t from = schedule_.machine[task];
        const std::uint32_t last = members_[from].back();
        members_[from][seats_[task]] = last;
        seats_[last] = seats_[task];
        members_[from].pop_back();
        loads_s_[from] -= seconds(task, from);
        put(task, machine);
    }

    Search& search_;
    const Evaluator& evaluator_;
    Random& random_;
    Schedule schedule_;
    std::size_t machines_;
    std::vector<double> prices_, urgency_, loads_s_;
    std::vector<std::vector<std::uint32_t>> members_;
    std::vector<std::size_t> seats_; ///< Each task's place among its machine's members.
    std::vector<double> least_costs_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> moves_;
    double best_s_ = 0;
    double level_s_ = 0; ///< Load above this is penalised.
    double stiffness_ = 0;
};

} // namespace

void annealLoads(Search& search) {
    LoadAnnealer(search).run();
}

} // namespace lotka::policies
