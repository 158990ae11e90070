#include "engine/core/containers/min_tree.hpp"
#include "engine/policies/balancers/load_board.hpp"

namespace lotka::policies {
namespace {

class Honeybee : public Balancer {
public:
    explicit Honeybee(const PolicyContext& context)
        : Balancer(context), threshold_(context.settings.number("threshold")) {}

    std::vector<Move> balance(const Cloud& cloud) override {
        LoadBoard board(cloud, threshold_);
        if (!board.anyWaiting())
            return {};
        MinTree adverts;
        for (std::size_t node = 0; node < board.size(); ++node)
            adverts.set(node, board.excess(node));
        for (std::size_t node = 0; node < board.size(); ++node) {
            for (std::size_t best = adverts.leastIndex();
                 board.isOverloaded(node) && board.isUnderloaded(best) && board.shift(node, best);
                 best = adverts.leastIndex()) {
                adverts.set(best, board.excess(best));
                adverts.set(node, board.excess(node));
            }
        }
        return board.takeMoves();
    }

private:
    double threshold_;
};

} // namespace

Declared<Balancer> honeybee() {
    return {{"honeybee",
             "Waiting cloudlets leave each overloaded VM for the one that advertises the most "
             "room, while that shortens their wait.",
             LoadBoard::parameters()},
            make<Balancer, Honeybee>};
}

} // namespace lotka::policies
