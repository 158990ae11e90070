version: 1
name: "CloudAnalyst: six user bases"
description: A day of a social network, after CloudAnalyst's classic study. Each region's users peak for two evening hours at ten times their usual rate, and three datacenters serve them. The numbers are invented, and a cloudlet stands for a batch of requests. As in CloudAnalyst, least-connections gives a tie to the first VM.
replications: 5
network: world
datacenters:
  - {name: virginia, region: north-america, link_mbps: 1000, prices: {transfer_gb: 0.1}, hosts: [{name: rack, count: 2, pes: 4, mips: 1000}]}
  - {name: dublin, region: europe, link_mbps: 1000, prices: {transfer_gb: 0.1}, hosts: [{name: rack, count: 2, pes: 4, mips: 1000}]}
  - {name: singapore, region: asia, link_mbps: 1000, prices: {transfer_gb: 0.1}, hosts: [{name: rack, count: 2, pes: 4, mips: 1000}]}
vms:
  - {name: virginia, count: 5, mips: 1000, price_per_hour: 0.1, datacenter: virginia}
  - {name: dublin, count: 5, mips: 1000, price_per_hour: 0.1, datacenter: dublin}
  - {name: singapore, count: 5, mips: 1000, price_per_hour: 0.1, datacenter: singapore}
workload:
  - name: north-america
    region: north-america
    arrival: {kind: daily, peak_users: 1200, off_peak_users: 120, per_user_per_hour: 12, peak_from_h: 13, peak_to_h: 15}
    length_mi: {kind: exponential, mean: 1000}
    input_mb: 0.1
    output_mb: 1
  - name: south-america
    region: south-america
    arrival: {kind: daily, peak_users: 300, off_peak_users: 30, per_user_per_hour: 12, peak_from_h: 15, peak_to_h: 17}
    length_mi: {kind: exponential, mean: 1000}
    input_mb: 0.1
    output_mb: 1
  - name: europe
    region: europe
    arrival: {kind: daily, peak_users: 900, off_peak_users: 90, per_user_per_hour: 12, peak_from_h: 20, peak_to_h: 22}
    length_mi: {kind: exponential, mean: 1000}
    input_mb: 0.1
    output_mb: 1
  - name: asia
    region: asia
    arrival: {kind: daily, peak_users: 450, off_peak_users: 45, per_user_per_hour: 12, peak_from_h: 1, peak_to_h: 3}
    length_mi: {kind: exponential, mean: 1000}
    input_mb: 0.1
    output_mb: 1
  - name: africa
    region: africa
    arrival: {kind: daily, peak_users: 150, off_peak_users: 15, per_user_per_hour: 12, peak_from_h: 21, peak_to_h: 23}
    length_mi: {kind: exponential, mean: 1000}
    input_mb: 0.1
    output_mb: 1
  - name: oceania
    region: oceania
    arrival: {kind: daily, peak_users: 240, off_peak_users: 24, per_user_per_hour: 12, peak_from_h: 9, peak_to_h: 11}
    length_mi: {kind: exponential, mean: 1000}
    input_mb: 0.1
    output_mb: 1
policies:
  router: nearest
  scheduler: round-robin
variants:
  - name: round-robin
  - {name: throttled, set: {policies.scheduler: throttled}}
  - {name: least-connections, set: {policies.scheduler: {kind: least-connections, ties: first}}}
sweep:
  policies.router: [nearest, fastest]
figures:
  - {name: system, kind: system, where: {variant: throttled, policies.router: nearest}}
  - {name: response, kind: bars, y: response_mean_s, x: policies.router, series: variant, values: true}
  - {name: by-region, kind: bars, y: response_mean_s, x: source, series: policies.router, where: {variant: throttled}}
  - {name: by-datacenter, kind: bars, y: completed, x: datacenter, series: policies.router, where: {variant: throttled}}
  - {name: day, kind: timeline, y: running, series: policies.router, where: {variant: throttled}, x_axis: {unit: h}}
  - {name: flows, kind: flows, where: {variant: throttled, policies.router: fastest}}
tables:
  - {name: main, metrics: [response_mean_s, response_p95_s, network_mean_s, cost]}
