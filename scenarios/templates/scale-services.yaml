version: 1
name: Scale services that call each other
description: Three tiers under one deadline, each scaled by itself. Add services on the Design page, and drag a service's dot to one that it calls.
replications: 5
duration_s: 1800
warmup_s: 120
vms:
  - {name: front, count: 2, pool: 28, mips: 1000, boot_s: 20, price_per_hour: 0.1}
  - {name: cart, count: 2, pool: 28, mips: 1000, boot_s: 20, price_per_hour: 0.1}
  - {name: db, pes: 4, mips: 1000, sharing: space, price_per_hour: 0.4}
services:
  - name: front
    length_mi: {kind: exponential, mean: 200}
    calls: [{to: cart, share: 0.6}]
  - name: cart
    length_mi: {kind: exponential, mean: 500}
    calls: [{to: db, times: 2}]
  - name: db
    length_mi: {kind: exponential, mean: 50}
    latency_ms: 1
    policies: {scaler: none}
workload:
  - name: shoppers
    service: front
    arrival: {kind: wave, min_rate_per_s: 4, max_rate_per_s: 24, period_s: 1800, from_s: 20} # Once the VMs have booted.
    deadline_s: 4
    client: {timeout_s: 10, retries: 1}
policies:
  scheduler: fcfs
  scaler: {kind: alvec, pick: mean, interval_s: 15, lower: 0.4}
variants:
  - name: ALVEC
  - {name: Kubernetes, set: {policies.scaler: hpa}}
tune:
  minimize: cost
  at_most: {sla_violation_rate: 0.03}
figures:
  - {name: vms, kind: timeline, y: vms, series: variant, facet: service, width: two-columns}
  - {name: cost-by-service, kind: bars, y: cost, x: service, series: variant}
