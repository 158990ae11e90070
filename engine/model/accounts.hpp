#pragma once

#include "engine/model/metrics.hpp"

#include <array>
#include <numeric>
#include <vector>

/// Accounts split a response, a cost or an energy into parts that add up to it.
namespace lotka {

enum class TimePart : std::uint8_t { Held, Network, NoVm, Queued, Work, Slowed, Lost, Count };
enum class CostPart : std::uint8_t {
    Busy,
    Idle,
    Booting,
    Rounding,
    Hosts,
    Resources,
    Transfer,
    Electricity,
    Count,
};

/// An amount for each value of the enum `Part`.
template <class Part>
struct Amounts {
    std::array<double, static_cast<std::size_t>(Part::Count)> all{};

    double& operator[](Part part) { return all[static_cast<std::size_t>(part)]; }
    double operator[](Part part) const { return all[static_cast<std::size_t>(part)]; }
    Amounts& operator+=(const Amounts& more) {
        for (std::size_t i = 0; i < all.size(); ++i)
            all[i] += more.all[i];
        return *this;
    }
    double sum() const { return std::accumulate(all.begin(), all.end(), 0.0); }
    std::vector<double> dividedBy(double count) const {
        std::vector<double> values(all.begin(), all.end());
        for (double& value : values)
            value /= count;
        return values;
    }
};

using TimeParts = Amounts<TimePart>;
using CostParts = Amounts<CostPart>;

struct AccountPart {
    const char* name;
    const char* label;
    const char* help;
};

/// In the order of TimePart.
std::span<const AccountPart> timeParts();

enum class AccountOf : std::uint8_t { Time, Late, Workflows, Cost, Energy };

struct AccountKind {
    AccountOf of;
    const char* name;   ///< As a figure's `of` has it.
    const char* column; ///< Under `account` in the tables.
    const char* title;
    const char* metric; ///< Its parts have this metric's unit.
    const char* needs;  ///< What a run must have for it.
    std::span<const AccountPart> parts;
};

/// In the order of AccountOf.
std::span<const AccountKind> accountKinds();
inline const AccountKind& kindOf(AccountOf of) {
    return accountKinds()[static_cast<std::size_t>(of)];
}

/// One account of one run.
struct Account {
    AccountOf of;
    std::string service;       ///< Empty for the whole run.
    std::vector<double> parts; ///< In the order of its kind's.
};

/// Null if the run has no such account.
const Account* findAccount(std::span<const Account> accounts, AccountOf of,
                           std::string_view service = {});

} // namespace lotka
