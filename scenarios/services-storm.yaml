version: 1
name: A retry storm, and its cures
description: A backend that serves 10 calls a second gets 7, and 20 for ten seconds. Its caller waits 3 s and retries four times, which keeps it overloaded for good. Each other variant changes one thing.
replications: 20
duration_s: 600
vms:
  - {name: gateway, mips: 1000}
  - {name: backend, mips: 1000, sharing: space}
  - {name: spare, count: 0, mips: 1000, sharing: space, boot_s: 30}
services:
  - name: gateway
    length_mi: 1
    calls: [{to: backend, client: {timeout_s: 3, retries: 4}}]
  - {name: backend, vms: [backend, spare], length_mi: 100}
workload:
  - {name: steady, service: gateway, deadline_s: 3, arrival: {kind: poisson, rate_per_s: 7}}
  - {name: spike, service: gateway, deadline_s: 3, arrival: {kind: poisson, rate_per_s: 13, from_s: 100, to_s: 110}}
policies:
  scheduler: fcfs
variants:
  - name: four retries
  - name: one retry
    set: {services.gateway.calls.0.client.retries: 1}
  - name: no retries
    set: {services.gateway.calls.0.client.retries: 0}
  - name: retry budget
    set: {services.gateway.calls.0.client.retry_budget: 0.1}
  - name: bounded queue
    set: {services.backend.policies.admission: {kind: bounded, capacity: 25}}
  - name: cancelling
    set: {services.gateway.calls.0.client.cancels: true}
  - name: scaler
    set: {vms.spare.pool: 9, services.backend.policies.scaler: hpa}
figures:
  - name: tries-and-goodput
    kind: goodput
    facet: variant
    where: {service: backend}
    width: two-columns
    columns: 4
  - name: late
    kind: bars
    y: sla_violation_rate
    y_axis: {unit: percent}
    width: two-columns
tables:
  - name: cures
    metrics: [sla_violation_rate, served_share, timeouts, wasted_work_mi, vm_seconds]
    rows: variant
    units: {sla_violation_rate: percent}
