version: 1
name: PPO against tuned autoscalers
description: Four hours of a wave with bursts. ppo_scaler.py adds an agent from Stable-Baselines3, tunes every variant for the same aim, and compares them on another seed. All decide once a minute.
replications: 30
warmup_s: 600
elasticity: {window_s: 60}
vms:
  - {name: web, count: 10, pool: 70, mips: 1000, boot_s: 45, price_per_hour: 0.1, billing_min_s: 60}
workload:
  - name: visitors
    arrival: {kind: wave, min_rate_per_s: 0.1, max_rate_per_s: 0.5, period_s: 7200, to_s: 14400}
    length_mi: {kind: lognormal, mean: 60000, stddev: 15000}
    deadline_s: 120
  - name: bursts
    arrival: {kind: bursts, calm_rate_per_s: 0, burst_rate_per_s: 0.15, calm_mean_s: 2400, burst_mean_s: 400, to_s: 14400}
    length_mi: {kind: lognormal, mean: 60000, stddev: 15000}
    deadline_s: 120
policies:
  scheduler: fcfs
  scaler: {kind: alvec, interval_s: 60}
variants:
  - name: ALVEC
  - {name: Kubernetes, set: {policies.scaler.kind: hpa}}
  - {name: predictive, set: {policies.scaler.kind: predictive}}
tune:
  minimize: cost
  at_most: {sla_violation_rate: 0.03}
  vary:
    policies.scaler.pick: [first, extreme, mean]
    policies.scaler.alpha: {min: 1, max: 300, log: true}
    policies.scaler.gamma: {min: 1, max: 300, log: true}
    policies.scaler.epsilon: {}
    policies.scaler.upper: {min: 0.5, max: 1}
    policies.scaler.lower: {min: 0.2, max: 1}
    policies.scaler.target: {min: 0.4, max: 1.2}
    policies.scaler.tolerance: {}
    policies.scaler.cooldown_s: {}
    policies.scaler.stabilization_s: {}
    policies.scaler.level_weight: {}
    policies.scaler.trend_weight: {}
figures:
  - name: cost-and-sla
    kind: scatter
    x: cost
    y: sla_violation_rate
    names: true
    guides: [{y: 0.03, label: limit}]
  - {name: supply, kind: timeline, y: [supply_vms, demand_vms], facet: variant, width: two-columns}
tables:
  - {name: scalers, metrics: [cost, sla_violation_rate, response_p95_s, scaling_actions]}
