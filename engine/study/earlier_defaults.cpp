#include "engine/study/earlier_defaults.hpp"

#include <map>

namespace lotka {

std::string earlierDefaultsOf(const Node& manifest) {
    const Node& record = manifest["manifest"];
    const std::string& version = record.text(record.has("defaults") ? "defaults" : "lotka");
    return version.starts_with("0.1.") || version == "0.2.0" ? version : "";
}

void restoreEarlierDefaults(Node& tree, const Node& manifest) {
    if (earlierDefaultsOf(manifest).empty())
        return;
    using Settings = std::map<std::string, std::string>;
    static const Settings swarm{
        {"inertia", "1.2"}, {"cognitive", "2"}, {"social", "2"}, {"max_velocity", "0.1"}};
    static const std::map<std::string, Settings> by_kind{
        {"least-connections", {{"ties", "first"}}},
        {"bands", {{"warmup_s", "0"}}},
        {"ga", {{"crossover", "0.8"}, {"mutation", "0.2"}}},
        {"abc", {{"population", "50"}}},
        {"pso", swarm},
        {"fimpso", swarm},
        {"queue-pso", swarm}};
    for (const std::string role : {"scheduler", "scaler"}) {
        Node policy = tree["policies"][role];
        if (policy.isScalar())
            policy = Node::map({{"kind", Node::scalar(policy.value)}});
        const auto changed = by_kind.find(policy.text("kind"));
        if (changed == by_kind.end())
            continue;
        for (const auto& [key, value] : changed->second)
            if (!policy.has(key))
                policy.set({key}, Node::scalar(value));
        tree.set({"policies", role}, policy);
    }
}

} // namespace lotka
