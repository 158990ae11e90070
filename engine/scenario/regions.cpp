#include "engine/scenario/sections.hpp"
#include "engine/workload/source.hpp"
#include "engine/workload/source_parameters.hpp"
#include "engine/workload/table_settings.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

/// Whether it has a row and a column for each region.
bool checkLatencies(const Node& matrix, const std::vector<std::string>& regions,
                    Reporter& reporter) {
    const Path path{"network", "latency_ms"};
    const std::string of_regions = counted(regions.size(), "region");
    if (matrix.children.size() != regions.size()) {
        reporter.error(path, fmt::format("it has {} for {}; give a row for each",
                                         counted(matrix.children.size(), "row"), of_regions));
        return false;
    }
    bool is_square = true;
    for (std::size_t row = 0; row < regions.size(); ++row) {
        if (const std::size_t width = matrix.children[row].children.size();
            width != regions.size()) {
            reporter.error(path + row, fmt::format("the row of {} has {} for {}; give one for each",
                                                   inQuotes(regions[row]), counted(width, "value"),
                                                   of_regions));
            is_square = false;
        }
    }
    return is_square;
}

class SiteReader {
public:
    SiteReader(const Node& settings, const Origin& origin, Scenario& scenario, Reporter& reporter)
        : settings_(settings), origin_(origin), scenario_(scenario), reporter_(reporter) {}

    void read() {
        for (std::size_t i = 0; i < scenario_.datacenters.size(); ++i)
            readDatacenter(scenario_.datacenters[i], Path{"datacenters"} + i);
        bool moves_data = false;
        // The scenario lacks the sources that are at fault, so regions are checked in the tree.
        for (std::size_t i = 0; i < settings_["workload"].children.size(); ++i) {
            const Path path = Path{"workload"} + i;
            const std::size_t region = regionAt(path);
            if (scenario_.workload.size() == settings_["workload"].children.size()) {
                scenario_.workload[i].region = region;
                moves_data = checkSizes(scenario_.workload[i], path) || moves_data;
            }
        }
        if (!moves_data)
            warnOfIdleLinks();
        if (!scenario_.network.regions.empty() && !reporter_.isStated({"datacenters"}))
            reporter_.error({"network"}, "there is no datacenter for cloudlets to travel to; add "
                                         "one with a region, or remove the network");
    }

private:
    std::size_t regionAt(const Path& path) {
        const std::vector<std::string>& regions = scenario_.network.regions;
        const std::string& name = settings_.at(path).text("region");
        if (regions.empty()) {
            if (!name.empty() && !reporter_.isStated({"network"}))
                reporter_.warn(path + "region", "there is no network, so it has no effect; add "
                                                "one, such as network: world");
            return 0;
        }
        if (const auto found = std::ranges::find(regions, lowercase(name), lowercase);
            found != regions.end())
            return found - regions.begin();
        if (!name.empty())
            reporter_.error(path + "region",
                            fmt::format("there is no region {}; {}", inQuotes(name),
                                        suggestion(name, regions)));
        else if (regions.size() > 1)
            reporter_.warn(path + "region",
                           fmt::format("it is missing, so {} is taken; give one of {}",
                                       inQuotes(regions[0]), joined(regions)));
        return 0;
    }

    void readDatacenter(Datacenter& datacenter, const Path& path) {
        const Node& item = settings_.at(path);
        datacenter.region = regionAt(path);
        datacenter.link_mbps = item.numberOr("link_mbps", infinity);
        datacenter.pue = item.numberOr("pue", 1);
        const Path carbon = path + "carbon_g_per_kwh";
        const Path price = path + "prices" + "kwh";
        datacenter.carbon_g_per_kwh = readSeries(settings_, carbon, "carbon", origin_, reporter_);
        datacenter.price_per_kwh = readSeries(settings_, price, "prices", origin_, reporter_);
        if (datacenter.carbon_g_per_kwh &&
            std::ranges::min(datacenter.carbon_g_per_kwh->steps().values) < 0)
            reporter_.error(carbon, "the series has a value below 0; check its column");
        if (std::ranges::none_of(datacenter.hosts,
                                 [](const HostGroup& hosts) { return hosts.power.has_value(); }))
            for (const Path& needs_power : {carbon, price, path + "pue"})
                if (reporter_.isStated(needs_power))
                    reporter_.warn(needs_power, "no host here has a power model, so there is no "
                                                "energy to apply it to; give them one");
    }

    /// Returns whether the source's cloudlets carry data.
    bool checkSizes(const Source& source, const Path& path) {
        const bool is_counted = std::ranges::any_of(scenario_.datacenters, &Datacenter::metersData);
        bool carries = (source.trace &&
                        !(source.trace->input_mb.empty() && source.trace->output_mb.empty())) ||
                       (isWorkflow(source) && scenario_.datacenters.size() > 1);
        for (const char* key : {"input_mb", "output_mb"}) {
            Distribution::check(source.settings[key], path + key, reporter_);
            carries = carries || source.settings.has(key);
            if (source.settings.has(key) && !is_counted && !scenario_.vms.empty() &&
                !isUsersCode(scenario_.router.kind()))
                reporter_.warn(path + key, "no datacenter has link_mbps or a price for transfers, "
                                           "so it has no effect; give one");
        }
        return carries;
    }

    void warnOfIdleLinks() {
        for (std::size_t i = 0; i < scenario_.datacenters.size(); ++i)
            if (const Datacenter& datacenter = scenario_.datacenters[i];
                !scenario_.workload.empty() &&
                (datacenter.link_mbps < infinity ||
                 settings_.at(Path{"datacenters"} + i + "prices").numberOr("transfer_gb", 0) > 0))
                reporter_.warn(Path{"datacenters"} + i +
                                   (datacenter.link_mbps < infinity ? "link_mbps" : "prices"),
                               "no cloudlet carries data, so links and transfer prices have no "
                               "effect; give a source input_mb or output_mb");
    }

    const Node& settings_;
    const Origin& origin_;
    Scenario& scenario_;
    Reporter& reporter_;
};

} // namespace

Parameter networkParameter() {
    using namespace declare;
    const auto latencies = [](const char* help) {
        return list("latency_ms", help, list("", "", number("", "").atLeast(0)))
            .labelled("Latency")
            .in("ms");
    };
    Parameter network = kinded(
        "network", "Regions, and the latencies between them. Without it, nothing is far away.",
        {{"world",
          "CloudAnalyst's six regions: " + joined(worldNetwork().regions) + ".",
          {latencies("In place of CloudAnalyst's: one way, from row to column.")}},
         {"custom",
          "Your own regions. A map needs no kind.",
          {list("regions", "Their names.", text("", "")).required(),
           latencies("One way, from row to column.").required()}}});
    network.implied_kind = "custom";
    return std::move(network).rare();
}

Parameters siteParameters() {
    using namespace declare;
    return {regionParameter("Where it is, among the network's regions."),
            number("link_mbps", "Transfers in each direction share it equally. Without it, they "
                                "take no time.")
                .in("Mbit/s")
                .atLeast(1e-6)
                .rare(),
            numberOrSeries(number("carbon_g_per_kwh", "The carbon intensity of its electricity.")
                               .labelled("Carbon")
                               .in("g/kWh")
                               .atLeast(0)),
            number("pue", "Power usage effectiveness, which multiplies the hosts' power; 1 if left "
                          "out.")
                .labelled("PUE")
                .atLeast(1)
                .rare()};
}

Parameters sitePriceParameters() {
    using namespace declare;
    return {
        number(
            "transfer_gb",
            "For the input and output of cloudlets, and for workflows' data that enters or leaves.")
            .labelled("Per GB transferred")
            .atLeast(0)
            .rare(),
        numberOrSeries(
            number("kwh", "The price of electricity. It makes energy_cost, a part of cost.")
                .labelled("Per kWh"))};
}

std::optional<Series> readSeries(const Node& settings, const Path& path, const std::string& format,
                                 const Origin& origin, Reporter& reporter) {
    const Node& setting = settings.at(path);
    if (setting.isEmpty())
        return std::nullopt;
    if (setting.isScalar())
        return Series(parseNumber(setting.value).value_or(0));
    const std::shared_ptr<const Trace> file =
        origin.read(setting.text("file"), tableOptionsOf(setting, format), path + "file", reporter);
    if (!file)
        return std::nullopt;
    return Series({file, &file->steps}, setting.text("file"), setting.numberOr("cut_from_s", 0));
}

Network readNetwork(const Node& settings, Reporter& reporter) {
    Network network = settings.text("kind") == "world" ? worldNetwork() : Network();
    for (const Node& name : settings["regions"].children) {
        if (name.value.empty() ||
            std::ranges::count(network.regions, lowercase(name.value), lowercase) > 0)
            reporter.error(Path{"network", "regions"} + network.regions.size(),
                           "each region needs a name of its own; rename this one");
        network.regions.push_back(name.value);
    }
    if (!settings.has("latency_ms"))
        return network;
    const Node& matrix = settings["latency_ms"];
    if (!checkLatencies(matrix, network.regions, reporter))
        return {};
    network.latency_ms.clear();
    for (std::size_t row = 0; row < matrix.children.size(); ++row)
        network.latency_ms.push_back(matrix.numbers(std::to_string(row)));
    return network;
}

void readSites(const Node& settings, const Origin& origin, Scenario& scenario, Reporter& reporter) {
    SiteReader(settings, origin, scenario, reporter).read();
}

} // namespace lotka
