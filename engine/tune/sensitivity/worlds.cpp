#include "engine/tune/sensitivity/worlds.hpp"

#include "engine/core/random.hpp"

#include <boost/random/sobol.hpp>

namespace lotka::sensitivity {
namespace {

/// Owen's scrambling: whether a bit is flipped depends on the bits before it. The points stay as
/// even as they were, and each becomes uniform.
double scrambledShare(std::uint64_t point, std::uint64_t key) {
    constexpr int bits = 32;
    std::uint64_t flipped = 0, before = 1;
    for (int bit = 0; bit < bits; ++bit) {
        const std::uint64_t digit = point >> (63 - bit) & 1;
        flipped = flipped << 1 | (digit ^ (subKey(key, before) & 1));
        before = before << 1 | digit;
    }
    return (static_cast<double>(flipped) + 0.5) * 0x1p-32;
}

} // namespace

std::vector<World> worldsOf(const Plan& plan) {
    const std::size_t knobs = plan.knobs.size();
    const std::uint64_t key =
        streamKey(static_cast<std::uint64_t>(plan.tree.numberOr("seed", 1)), 0, "sensitivity");
    boost::random::sobol points(2 * knobs);
    std::vector<World> worlds;
    for (std::size_t sample = 0; sample < plan.samples; ++sample) {
        World first{{}, 2 * sample}, second{{}, 2 * sample + 1};
        // Boost leaves out the sequence's first point, which is 0.
        for (std::size_t i = 0; i < 2 * knobs; ++i)
            (i % 2 == 0 ? first : second)
                .position.push_back(scrambledShare(sample == 0 ? 0 : points(), subKey(key, i)));
        worlds.insert(worlds.end(), {first, second});
        for (std::size_t knob = 0; knob < knobs; ++knob)
            worlds.emplace_back(first).position[knob] = second.position[knob];
        worlds.push_back({first.position, second.replication});
    }
    return worlds;
}

tune::Setting settingOf(const Plan& plan, const World& world) {
    tune::Setting setting;
    for (std::size_t knob = 0; knob < plan.knobs.size(); ++knob)
        setting.push_back(plan.knobs[knob].valueAt(world.position[knob]));
    return setting;
}

} // namespace lotka::sensitivity
