version: 1
name: Tune an autoscaler
description: The cheapest settings under an SLA limit. Put in your own VMs and load, start the search on the Tune page, and apply what it finds.
replications: 10
warmup_s: 300
elasticity: {window_s: 60}
vms:
  - {name: web, count: 10, pool: 90, mips: 1000, boot_s: 45, price_per_hour: 0.1, billing_min_s: 60}
workload:
  - name: visitors
    arrival: {kind: wave, min_rate_per_s: 0.1, max_rate_per_s: 0.6, period_s: 3600, to_s: 3600}
    length_mi: {kind: lognormal, mean: 60000, stddev: 15000}
    deadline_s: 120
policies:
  scheduler: fcfs
  scaler: {kind: alvec, pick: mean, interval_s: 60}
variants:
  - name: ALVEC
  - {name: Kubernetes, set: {policies.scaler: hpa}}
tune:
  minimize: cost
  at_most: {sla_violation_rate: 0.03}
figures:
  - {name: supply, kind: timeline, y: [supply_vms, demand_vms], facet: variant}
  - {name: cost-and-sla, kind: scatter, x: cost, y: sla_violation_rate, names: true}
