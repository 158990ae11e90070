version: 1
name: A gallery of figures
description: Three scalers under two hours of waves, with a figure of each kind to copy from.
replications: 10
vms:
  - {name: web, count: 10, pool: 110, mips: 1000, boot_s: 60}
workload:
  - name: visitors
    arrival: {kind: wave, min_rate_per_s: 0.1, max_rate_per_s: 0.8, period_s: 3600, to_s: 7200}
    length_mi: {kind: exponential, mean: 60000}
    deadline_s: 300
policies:
  scheduler: fcfs
  scaler: {kind: target, target: 0.7, interval_s: 120}
variants:
  - name: target 70%
  - {name: target 50%, set: {policies.scaler.target: 0.5}}
  - {name: target 90%, set: {policies.scaler.target: 0.9}}
sweep:
  vms.web.boot_s: [30, 120, 300]
style: {labels: {boot_s: Boot time (s)}}
figures:
  - {name: bars, kind: bars, y: vm_seconds, x: boot_s, y_axis: {unit: h}, significance: true}
  - {name: boxes, kind: boxes, y: response_p95_s, where: {boot_s: 120}}
  - {name: lines, kind: lines, y: response_mean_s, relative_to: target 70%}
  - {name: scatter, kind: scatter, x: vm_seconds, y: sla_violation_rate, front: true, names: true, where: {boot_s: 300}}
  - {name: heatmap, kind: heatmap, y: response_mean_s, values: true}
  - {name: cdf, kind: cdf, where: {boot_s: 120}}
  - {name: over-time, kind: timeline, y: vms, band: true, where: {boot_s: 120}}
  - {name: fleet, kind: fleet, where: {boot_s: 120, variant: target 70%}}
  - {name: account, kind: account, where: {boot_s: 120}}
  - name: panels
    width: two-columns
    panels:
      - {kind: lines, y: sla_violation_rate, guides: [{y: 0.05, label: limit}]}
      - {kind: lines, y: vm_seconds, y_axis: {unit: h}}
tables:
  - {name: main, metrics: [response_mean_s, sla_violation_rate, vm_seconds], units: {vm_seconds: h}}
