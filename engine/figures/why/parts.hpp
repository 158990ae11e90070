#pragma once

#include "engine/figures/figure.hpp"
#include "engine/study/statistics.hpp"

/// What the figures and sentences about accounts share.
namespace lotka {

/// A part has one colour in every figure.
Colour colourOfPart(AccountOf of, std::size_t part);
/// With the title and the unit of the account.
Figure::Axis axisOfAccount(AccountOf of);

/// One part's value in each of the runs that have the account.
std::vector<double> valuesOfPart(std::span<const std::vector<Account>> runs, AccountOf of,
                                 std::size_t part, std::string_view service = {});
/// The sum of the parts in each of those runs.
std::vector<double> sumsOfAccount(std::span<const std::vector<Account>> runs, AccountOf of,
                                  std::string_view service = {});

/// A dashed line across a figure at `x`.
Figure::Line uprightGuide(std::string name, double x);

} // namespace lotka
