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

    bool watchesFinishes() const override { return true; }
    void finished(const Cloud& cloud, const Finish& finish) override {
        const double response_s = cloud.now() - cloud.workload().arrival_s[finish.cloudlet];
        const double round_trip_s = cloud.latencyOut(finish.cloudlet, finish.datacenter) +
                                    cloud.latencyBack(finish.cloudlet, finish.datacenter);
        latest_[finish.datacenter] = {cloud.now(), std::max(0.0, response_s - round_trip_s)};
    }

private:
    struct Answer {
        double time_s = 0;
        double service_s = 0; ///< Its response, less the latencies.
    };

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
