#include "engine/figures/why/parts.hpp"

namespace lotka {

/// Work is blue in each account, and waste is amber or red.
Colour colourOfPart(AccountOf of, std::size_t part) {
    constexpr std::array of_time{3, 5, 1, 4, 0, 2, 6};
    constexpr std::array of_cost{0, 4, 1, 3, 6, 2, 5, 7};
    constexpr std::array of_energy{4, 0};
    return of == AccountOf::Cost     ? of_cost.at(part)
           : of == AccountOf::Energy ? of_energy.at(part)
                                     : of_time.at(part);
}

Figure::Axis axisOfAccount(AccountOf of) {
    const AccountKind& kind = kindOf(of);
    const Metric& metric = metricNamed(kind.metric);
    return {.title = withUnit(kind.title, metric.unit),
            .key = kind.title == metric.label ? kind.metric : kind.name,
            .measure = metric.measure};
}

std::vector<double> valuesOfPart(std::span<const std::vector<Account>> runs, AccountOf of,
                                 std::size_t part, std::string_view service) {
    std::vector<double> values;
    for (const std::vector<Account>& accounts : runs)
        if (const Account* account = findAccount(accounts, of, service))
            values.push_back(account->parts[part]);
    return values;
}

std::vector<double> sumsOfAccount(std::span<const std::vector<Account>> runs, AccountOf of,
                                  std::string_view service) {
    std::vector<double> sums;
    for (const std::vector<Account>& accounts : runs)
        if (const Account* account = findAccount(accounts, of, service))
            sums.push_back(std::accumulate(account->parts.begin(), account->parts.end(), 0.0));
    return sums;
}

Figure::Line uprightGuide(std::string name, double x) {
    return {.name = std::move(name),
            .points = {{x, -infinity}, {x, infinity}},
            .colour = ink,
            .style = Figure::Line::Style::Guide,
            .dash = 1,
            .is_data = false};
}

} // namespace lotka
