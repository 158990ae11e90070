#include "engine/scenario/sections.hpp"
#include "engine/sim/estimates/run_length.hpp"
#include "engine/workload/readers/tables/time_column.hpp"
#include "engine/workload/source.hpp"

#include <fmt/format.h>

#include <map>

namespace lotka {
namespace {

const Trace* fileOf(const Source& source) {
    return (source.rates ? source.rates : source.trace).get();
}

/// Returns the date of time 0, in Unix time; absent unless all dated sources agree on it.
double alignSources(Scenario& scenario) {
    struct Placing {
        double skipped_s, time_scale;
        auto operator<=>(const Placing&) const = default;
    };
    std::map<Placing, std::multimap<double, Source*>> alike; // Each by its first date.
    for (Source& source : scenario.workload) {
        const Node& settings = source.rates ? source.settings["arrival"] : source.settings;
        if (const Trace* file = fileOf(source); file && file->origin_s >= least_unix_time_s)
            alike[{settings.numberOr("cut_from_s", 0) - settings.numberOr("from_s", 0),
                   settings.numberOr("time_scale", 1)}]
                .emplace(file->origin_s, &source);
    }
    std::vector<double> dates_s;
    for (const auto& [placing, sources] : alike) {
        double first_s = 0;
        double end_s = -infinity;
        for (const auto& [origin_s, source] : sources) {
            if (origin_s > end_s) {
                first_s = origin_s;
                dates_s.push_back(placing.time_scale == 1 ? first_s + placing.skipped_s : absent);
            }
            end_s = std::max(end_s, origin_s + placing.skipped_s +
                                        lastArrivalOf(*source) / placing.time_scale);
            for (const auto& [other_s, other] : sources) // Parts of one file keep its clock.
                end_s = fileOf(*other)->hash == fileOf(*source)->hash ? std::max(end_s, other_s)
                                                                      : end_s;
            source->delay_s = (origin_s - first_s) * placing.time_scale;
        }
    }
    return dates_s.size() == 1 ? dates_s[0] : absent;
}

struct StatedSeries {
    Series* series;
    Path path;

    double origin() const { return series->origin(); }
    bool covers(double time_s) const {
        return origin() <= time_s && time_s < series->steps().origin_s + series->steps().end_s;
    }
};

void alignSeries(const std::vector<StatedSeries>& all, bool is_cut, double workload_date_s,
                 Reporter& reporter) {
    const auto allCover = [&](double time_s) {
        return std::ranges::all_of(all, [&](const auto& each) { return each.covers(time_s); });
    };
    const StatedSeries latest = std::ranges::max(all, {}, &StatedSeries::origin);
    const double start_s = !is_cut && allCover(workload_date_s) ? workload_date_s : latest.origin();
    if (allCover(start_s)) {
        for (const StatedSeries& each : all)
            each.series->skip(start_s - each.origin());
        return;
    }
    for (const StatedSeries& each : all)
        if (!is_cut && !each.covers(start_s))
            reporter.error(each.path + "file",
                           fmt::format("its times end before those of {} begin; use series of the "
                                       "same days, or start this one with the run by cut_from_s: 0",
                                       inQuotes(latest.series->file())));
}

} // namespace

void alignClocks(const Node& settings, Scenario& scenario, Reporter& reporter) {
    const double workload_date_s = alignSources(scenario);
    // By whether they are dated, and by their cut_from_s as it is written.
    std::map<std::pair<bool, std::string>, std::vector<StatedSeries>> alike;
    const auto add = [&](std::optional<Series>& series, const Path& path) {
        if (series && !series->file().empty())
            alike[{series->steps().origin_s >= least_unix_time_s,
                   settings.at(path).text("cut_from_s")}]
                .push_back({&*series, path});
    };
    if (scenario.workload.size() == settings["workload"].children.size())
        for (std::size_t i = 0; i < scenario.workload.size(); ++i)
            add(scenario.workload[i].users, Path{"workload"} + i + "users");
    for (std::size_t i = 0; i < scenario.datacenters.size(); ++i) {
        add(scenario.datacenters[i].carbon_g_per_kwh, Path{"datacenters"} + i + "carbon_g_per_kwh");
        add(scenario.datacenters[i].price_per_kwh, Path{"datacenters"} + i + "prices" + "kwh");
    }
    for (const auto& [key, all] : alike) {
        alignSeries(all, !key.second.empty(), workload_date_s, reporter);
        for (const auto& [series, path] : all)
            if (!scenario.vms.empty() && series->endsBefore(sureEnd(scenario)))
                reporter.warn(path + "file", series->whyShort());
    }
}

} // namespace lotka
