#include "engine/io/results/account_tables.hpp"

namespace lotka {
namespace {

/// Which accounts a file holds.
struct AccountFile {
    const char* name;
    AccountOf of_time; ///< What `time` stands for there.
    bool has_services = false;

    bool holds(const Account& account) const {
        return account.service.empty() != has_services &&
               (account.of == of_time ||
                (account.of >= AccountOf::Cost && of_time == AccountOf::Time));
    }
};

constexpr auto account_files =
    std::to_array<AccountFile>({{"accounts.csv", AccountOf::Time},
                                {"service_accounts.csv", AccountOf::Time, true},
                                {"late_accounts.csv", AccountOf::Late},
                                {"workflow_accounts.csv", AccountOf::Workflows}});

void writeAccounts(const AccountFile& file, const Run& run, const RunTable::Row& row,
                   const std::function<void()>& end) {
    for (const Account& account : run.results.accounts) {
        const AccountKind& kind = kindOf(account.of);
        for (std::size_t i = 0; file.holds(account) && i < account.parts.size(); ++i) {
            CsvWriter& out = row();
            if (file.has_services)
                out << account.service;
            out << std::string_view(kind.column) << std::string_view(kind.parts[i].name)
                << account.parts[i];
            end();
        }
    }
}

/// A row with an account or a part that this version does not know is passed over.
void readAccountRow(const AccountFile& file, Run& run, const RunTable::Cells& cells) {
    const std::string_view service = file.has_services ? cells.texts.front() : "";
    const std::string_view name = cells.texts[cells.texts.size() - 2];
    const auto named = std::ranges::find(accountKinds(), name, &AccountKind::column);
    if (named == accountKinds().end())
        return;
    const AccountKind& kind = named->of == AccountOf::Time ? kindOf(file.of_time) : *named;
    const auto part = std::ranges::find(kind.parts, cells.texts.back(), &AccountPart::name);
    if (part == kind.parts.end())
        return;
    std::vector<Account>& accounts = run.results.accounts;
    if (accounts.empty() || accounts.back().of != kind.of || accounts.back().service != service)
        accounts.push_back({kind.of, std::string(service), std::vector<double>(kind.parts.size())});
    accounts.back().parts[part - kind.parts.begin()] = cells.numbers[0];
}

template <std::size_t index>
RunTable accountTable() {
    static constexpr AccountFile file = account_files[index];
    std::vector<std::string> columns{"account", "part", "value"};
    if (file.has_services)
        columns.insert(columns.begin(), "service");
    return {file.name,
            columns,
            [](const Run& run, const RunTable::Row& row, const std::function<void()>& end) {
                writeAccounts(file, run, row, end);
            },
            [](Run& run, const RunTable::Cells& cells) { readAccountRow(file, run, cells); },
            true,
            columns.size() - 1};
}

} // namespace

std::vector<RunTable> accountTables() {
    return {accountTable<0>(), accountTable<1>(), accountTable<2>(), accountTable<3>()};
}

} // namespace lotka
