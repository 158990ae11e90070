#include "engine/policies/routers/site_router.hpp"

namespace lotka::policies {
namespace {

class Fastest : public SiteRouter {
public:
    explicit Fastest(const PolicyContext& context)
        : SiteRouter(context), forget_s_(context.settings.number("forget_s")),
          nearest_share_(context.settings.number("nearest_share")), random_(context.random()),
          latest_(context.scenario.datacenters.size()) {}

    std::size_t route(std::span<const Cloud> datacenters, std::span<const std::size_t> able,
                      CloudletId cloudlet) override {
        return random_.uniform() < nearest_share_ ? nearest(datacenters, able, cloudlet)
                                                  : SiteRouter::route(datacenters, able, cloudlet);
    }

    bool watchesAnswers() const override { return true; }
    void answered(const Cloud& datacenter, CloudletId cloudlet) override {
        const double response_s = datacenter.now() - datacenter.workload().arrival_s[cloudlet];
        latest_[*datacenter.datacenter()] = {
            datacenter.now(), std::max(0.0, response_s - roundTrip(datacenter, cloudlet))};
    }

private:
    struct Answer {
        double time_s = 0;
        double service_s = 0; ///< Its response, less the latencies.
    };

    static double roundTrip(const Cloud& datacenter, CloudletId cloudlet) {
        return latencyTo(datacenter, cloudlet) +
               datacenter.scenario().latencyBack(datacenter.workload().source[cloudlet],
                                                 *datacenter.datacenter());
    }

    double score(const Cloud& datacenter, CloudletId cloudlet) override {
        const Answer& latest = latest_[*datacenter.datacenter()];
        return latencyTo(datacenter, cloudlet) +
               (datacenter.now() - latest.time_s > forget_s_ ? 0 : latest.service_s);
    }

    double forget_s_, nearest_share_;
    Random random_;
    std::vector<Answer> latest_; ///< By datacenter.
};

} // namespace

Declared<Router> fastest() {
    using namespace declare;
    return {{"fastest",
             "CloudAnalyst's optimise response time: the least latency, one way, plus the time "
             "that the datacenter took over its latest answer. A share stays with the nearest.",
             {number("nearest_share", "The share of cloudlets that go to the nearest all the same.")
                  .atLeast(0)
                  .atMost(1)
                  .byDefault(0.5)
                  .slider(0, 1),
              seconds("forget_s", "A datacenter that has not answered for so long counts as idle.")
                  .byDefault(600)
                  .slider(0, 1200),
              SiteRouter::maxLatency()}},
            make<Router, Fastest>,
            checkMaxLatency};
}

} // namespace lotka::policies
