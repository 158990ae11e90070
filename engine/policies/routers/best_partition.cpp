#include "engine/policies/declared.hpp"

namespace lotka::policies {
namespace {

class BestPartition : public Router {
public:
    explicit BestPartition(const PolicyContext& context)
        : idle_below_(context.settings.number("idle_below")),
          overloaded_from_(context.settings.number("overloaded_from")) {}

    std::size_t route(std::span<const Cloud> datacenters, std::span<const std::size_t> able,
                      CloudletId /*cloudlet*/) override {
        return leastBy(able, [&](std::size_t i) {
            const double load = static_cast<double>(datacenters[i].totals().claimed_pes) /
                                static_cast<double>(datacenters[i].readyPes());
            return load < idle_below_ ? -2 : load < overloaded_from_ ? -1 : load;
        });
    }

private:
    double idle_below_, overloaded_from_;
};

} // namespace

Declared<Router> bestPartition() {
    using declare::number;
    return {{"best-partition",
             "The partition paper's main controller: the first idle datacenter, else the first "
             "normal one, else the least overloaded. Load is the PEs that its cloudlets ask for "
             "over its ready PEs.",
             {number("idle_below", "A partition is idle below this load.")
                  .atLeast(0)
                  .byDefault(0.25)
                  .notAbove("overloaded_from")
                  .slider(0, 2),
              number("overloaded_from", "A partition is overloaded from this load.")
                  .atLeast(0)
                  .byDefault(1)
                  .slider(0, 5)}},
            make<Router, BestPartition>};
}

} // namespace lotka::policies
