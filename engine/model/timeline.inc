// Every column of the timeline after time_s, in order; a new one goes last. A meter samples it.
// COLUMN(name, value until set, label, unit, help)
// clang-format off
COLUMN(vms, 0, "VMs", "", "VMs that are leased, the booting and draining included.")
COLUMN(booting, 0, "Booting VMs", "", "VMs that are leased and not yet ready.")
COLUMN(draining, 0, "Draining VMs", "", "VMs that take no more work, and are released once idle.")
COLUMN(running, 0, "Running cloudlets", "", "Cloudlets that are executing on a VM.")
COLUMN(waiting, 0, "Waiting cloudlets", "", "Cloudlets that are present and not running.")
COLUMN(utilization, absent, "Utilization", "", "Used over leased MIPS.")
COLUMN(power_w, absent, "Power", "W", "What all hosts draw.")
COLUMN(demand_vms, absent, "Demand", "VMs", "With `elasticity`: the VMs that the work in this window needs, in VMs of the first group that takes cloudlets.")
COLUMN(arrivals_per_s, absent, "Arrivals", "1/s", "With `elasticity`: the rate of arrivals in this window.")
COLUMN(supply_vms, absent, "Supply", "VMs", "With `elasticity`: the ready MIPS, in the same VMs as the demand.")
COLUMN(active_hosts, absent, "Active hosts", "", "Hosts with a VM, or with one on its way.")
COLUMN(hosts_down, absent, "Hosts down", "", "With failures: the hosts that have failed or are in an outage.")
// clang-format on
