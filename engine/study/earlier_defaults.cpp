#include "engine/study/earlier_defaults.hpp"

#include <map>

namespace lotka {
namespace {

using Settings = std::map<std::string, std::string>;

/// The settings that a kind of policy had by default in `version`, where today's differ.
Settings earlierSettingsOf(const std::string& kind, const std::string& version) {
    if (kind == "pack")
        return {{"headroom", "2.5"}};
    if (version == "0.2.1")
        return {};
    if (kind == "least-connections")
        return {{"ties", "first"}};
    if (kind == "bands")
        return {{"warmup_s", "0"}};
    if (kind == "ga")
        return {{"crossover", "0.8"}, {"mutation", "0.2"}};
    if (kind == "abc")
        return {{"population", "50"}};
    if (kind == "pso" || kind == "fimpso" || kind == "queue-pso")
        return {{"inertia", "1.2"}, {"cognitive", "2"}, {"social", "2"}, {"max_velocity", "0.1"}};
    return {};
}

} // namespace

std::string earlierDefaultsOf(const Node& manifest) {
    const Node& record = manifest["manifest"];
    const std::string& version = record.text(record.has("defaults") ? "defaults" : "lotka");
    return version.starts_with("0.1.") || version.starts_with("0.2.") ? version : "";
}

void restoreEarlierDefaults(Node& tree, const Node& manifest) {
    const std::string version = earlierDefaultsOf(manifest);
    if (version.empty())
        return;
    for (const std::string role : {"scheduler", "scaler", "consolidator"}) {
        Node policy = tree["policies"][role];
        if (policy.isScalar())
            policy = Node::map({{"kind", Node::scalar(policy.value)}});
        const Settings earlier = earlierSettingsOf(policy.text("kind"), version);
        // Whoever sets `slatah` wants the headroom to follow it.
        if (earlier.empty() || policy.has("slatah"))
            continue;
        for (const auto& [key, value] : earlier)
            if (!policy.has(key))
                policy.set({key}, Node::scalar(value));
        tree.set({"policies", role}, policy);
    }
}

} // namespace lotka
