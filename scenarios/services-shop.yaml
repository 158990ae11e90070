version: 1
name: A shop of six services
description: A day in a shop, whose five scaled services share a database and one deadline. The load is thinned and the work slowed, so that the day runs in a moment. Each scaler has the settings that the tuner found cheapest for at most 3% late, on the same budget.
replications: 20
duration_s: 86400
warmup_s: 1800
vms:
  - {name: front, count: 2, pool: 38, mips: 1000, boot_s: 120, price_per_hour: 0.1, billing_min_s: 60}
  - {name: catalog, count: 2, pool: 38, mips: 1000, boot_s: 120, price_per_hour: 0.1, billing_min_s: 60}
  - {name: advice, count: 2, pool: 38, mips: 1000, boot_s: 120, price_per_hour: 0.1, billing_min_s: 60}
  - {name: cart, count: 1, pool: 39, mips: 1000, boot_s: 120, price_per_hour: 0.1, billing_min_s: 60}
  - {name: payment, count: 1, pool: 39, mips: 1000, boot_s: 120, price_per_hour: 0.1, billing_min_s: 60}
  - {name: db, pes: 2, mips: 2000, sharing: space, price_per_hour: 0.4}
services:
  - name: front
    length_mi: {kind: lognormal, mean: 6000, stddev: 2000}
    calls: [{to: [catalog, advice], share: 0.7}, {to: cart, share: 0.4}]
  - name: catalog
    length_mi: {kind: lognormal, mean: 8000, stddev: 3000}
    calls: [{to: db/read}]
  - name: advice
    length_mi: {kind: lognormal, mean: 12000, stddev: 4000}
  - name: cart
    length_mi: {kind: lognormal, mean: 7000, stddev: 2000}
    calls: [{to: db/write}, {to: payment, share: 0.4}]
  - name: payment
    length_mi: {kind: lognormal, mean: 12000, stddev: 3000}
  - name: db
    operations:
      - {name: read, length_mi: {kind: exponential, mean: 1000}}
      - {name: write, length_mi: {kind: exponential, mean: 2000}}
    policies: {scaler: none}
workload:
  - name: shoppers
    service: front
    arrival: {kind: wave, min_rate_per_s: 0.15, max_rate_per_s: 1, period_s: 86400}
    deadline_s: 75
policies:
  scheduler: fcfs
  scaler: alvec
variants:
  - name: ALVEC
    set:
      policies.scaler: {kind: alvec, pick: first, alpha: 2.24, gamma: 126.1, epsilon: 0.497, upper: 0.9768, lower: 0.4039, cooldown_s: 314.4, interval_s: 245.7}
  - name: Kubernetes
    set:
      policies.scaler: {kind: hpa, target: 0.9564, tolerance: 0.0353, stabilization_s: 596.5, interval_s: 168.9}
  - name: target
    set:
      policies.scaler: {kind: target, target: 0.9234, tolerance: 0.0746, stabilization_s: 532.3, interval_s: 216.8}
tune:
  minimize: cost
  at_most: {sla_violation_rate: 0.03}
  runs: 1500
  vary:
    policies.scaler.pick: [first, extreme, mean]
    policies.scaler.alpha: {min: 1, max: 300, log: true}
    policies.scaler.gamma: {min: 1, max: 300, log: true}
    policies.scaler.epsilon: {}
    policies.scaler.upper: {min: 0.5, max: 1}
    policies.scaler.lower: {min: 0.2, max: 1}
    policies.scaler.target: {min: 0.5, max: 1}
    policies.scaler.tolerance: {}
    policies.scaler.cooldown_s: {}
    policies.scaler.stabilization_s: {}
    policies.scaler.interval_s: {min: 15, max: 300, log: true}
figures:
  - name: calls
    kind: call-graph
    where: {variant: ALVEC}
  - name: vms-of-each-service
    kind: timeline
    y: vms
    series: variant
    facet: service
    x_axis: {unit: h}
    width: two-columns
    columns: 3
  - name: phase-planes
    kind: phase-plane
    x_axis: {from: 0, to: 12}
    y_axis: {from: 0, to: 40}
    where: {variant: ALVEC}
    width: two-columns
    columns: 3
  - name: cost-by-service
    kind: bars
    y: cost
    x: service
    series: variant
    width: two-columns
  - name: cost-and-sla
    kind: scatter
    x: cost
    y: sla_violation_rate
    y_axis: {unit: percent, from: 0}
    names: true
    guides: [{y: 0.03, label: limit}]
tables:
  - name: scalers
    metrics: [cost, sla_violation_rate, response_mean_s, response_p95_s, scaling_actions]
    rows: variant
    units: {sla_violation_rate: percent}
