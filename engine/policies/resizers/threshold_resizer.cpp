#include "engine/policies/declared.hpp"

#include <fmt/format.h>

namespace lotka::policies {
namespace {

/// CloudSim Plus's VerticalVmScalingSimple for PEs, with its gradual scaling.
class ThresholdResizer : public Resizer {
public:
    explicit ThresholdResizer(const PolicyContext& context)
        : Resizer(context), upper_(context.settings.number("upper")),
          lower_(context.settings.number("lower")), factor_(context.settings.number("factor")),
          min_pes_(context.settings.number("min_pes")),
          max_pes_(context.settings.numberOr("max_pes", limits::pes)) {}

    std::optional<Resize> resize(const Cloud& cloud, const VmReading& reading) override {
        const Vm& vm = cloud.vm(reading.vm);
        // Rounded so that a load exactly at a threshold does not cross it.
        const double utilization = std::round(1e9 * reading.used_mips / vm.capacityMips()) / 1e9;
        const double step = std::ceil(factor_ * vm.pes * (1 - 1e-9));
        const double pes = std::clamp(vm.pes + (utilization > upper_   ? step
                                                : utilization < lower_ ? -step
                                                                       : 0),
                                      min_pes_, max_pes_);
        if (pes == vm.pes)
            return std::nullopt;
        return Resize{.pes = pes, .reason = "its utilization is " + roundedText(utilization)};
    }

private:
    double upper_, lower_, factor_, min_pes_, max_pes_;
};

} // namespace

Declared<Resizer> thresholdResizer() {
    using namespace declare;
    const auto pes = [](const char* key, const char* label, const char* help) {
        return integer(key, help).labelled(label).atLeast(1).atMost(limits::pes);
    };
    return {{"threshold",
             "Gives a busy VM more PEs and an idle one fewer, as CloudSim Plus does.",
             {share("upper", "A VM grows above this utilization of its PEs.").byDefault(0.8),
              share("lower", "It shrinks below this one.").byDefault(0.4).notAbove("upper"),
              number("factor", "The share of its PEs that it gains or loses, rounded up.")
                  .above(0)
                  .byDefault(0.1)
                  .slider(0.05, 1),
              pes("min_pes", "Fewest PEs", "No VM has fewer.").byDefault(1).notAbove("max_pes"),
              pes("max_pes", "Most PEs", "No VM has more.").ifUnset("what its host has room for"),
              interval(60)}},
            make<Resizer, ThresholdResizer>};
}

} // namespace lotka::policies
