#pragma once

#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// What sharing hosts and moving between them costs the VMs, and an account of each host.
class ContentionMeter : public Meter {
public:
    explicit ContentionMeter(const MeterContext& context);

    bool isOn() const { return state_->shares_hosts; }

    void on(const change::HostShared& shared) { post(shared.host); }
    void on(const change::HostToggled& toggled) { post(toggled.host); }
    void on(const change::Reserved& reserved);
    void on(const change::Receiving& receiving) {
        post(receiving.host);
        accounts_[receiving.host].incoming += receiving.more;
    }
    void on(const change::MoveBegan& began);
    void on(const change::MoveEnded& ended);

    void measure(Results& results);

private:
    /// A host as it has been since `since_s`, and its sums until then.
    struct Account {
        double since_s = 0;
        HostUse use;
        double granted_mips = 0;
        double watts = 0; ///< Kept only for the records.
        bool is_active = false;
        int incoming = 0;
        HostRecord sums;
    };

    /// Adds the time since the last call to the sums, and takes the host's new state.
    void post(std::uint32_t host);
    HostRecord recordOf(std::uint32_t number) const;

    bool keeps_records_;
    ById<std::size_t> move_of_; ///< By VM: its latest move in `Results::vm_migrations`.
    std::vector<Account> accounts_;
    double asked_mi_ = 0;
    double denied_mi_ = 0;
    double short_or_receiving_s_ = 0;
};

} // namespace lotka
