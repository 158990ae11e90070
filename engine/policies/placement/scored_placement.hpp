#pragma once

#include "engine/core/containers/min_tree.hpp"
#include "engine/policies/declared.hpp"

#include <utility>

namespace lotka::policies {

/// Places a VM on the fitting host with the least score. VMs come in runs of one group, so the
/// scores for the latest request are kept in an index, and a placement costs O(log hosts).
class ScoredPlacement : public Placement {
public:
    using Score = double (*)(const Host& host, const VmSpec& vm);

    explicit ScoredPlacement(Score score) : score_(score) {}

    template <Score score>
    static std::unique_ptr<Placement> by(const PolicyContext& /*context*/) {
        return std::make_unique<ScoredPlacement>(score);
    }

    std::uint32_t place(std::span<const Host> hosts, const VmRequest& vm) override {
        if (std::exchange(latest_, vm) != vm) {
            std::vector<double> scores(hosts.size());
            std::ranges::transform(hosts, scores.begin(),
                                   [&](const Host& host) { return scoreOf(host); });
            index_ = MinTree(scores);
        }
        return index_.least() < infinity ? static_cast<std::uint32_t>(index_.leastIndex())
                                         : no_host;
    }

    void hostChanged(std::span<const Host> hosts, std::uint32_t host) override {
        // A host can fail and be repaired before any VM is placed.
        if (latest_)
            index_.set(host, scoreOf(hosts[host]));
    }

private:
    double scoreOf(const Host& host) const {
        return host.fits(*latest_) ? score_(host, *latest_) : infinity;
    }

    Score score_;
    std::optional<VmRequest> latest_;
    MinTree index_;
};

} // namespace lotka::policies
