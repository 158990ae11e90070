version: 1
seed: 1
replications: 2
warmup_s: 0
duration_s: 2.5
sample_s: 1
transfers: between-vms
vms:
  - name: v
    count: 1
    pool: 0
    mips: 1
    pes: 1
    ram_mb: 0
    bandwidth_mbps: 1000
    storage_mb: 0
    sharing: space
    start_s: 0
    boot_s: 0
    price_per_hour: 3600
    billing_s: 0
    billing_min_s: 0
    billed: leased
    wait_for_host: false
workload:
  - name: w
    count: 4
    arrival: {kind: at, time_s: 0}
    length_mi: 1
policies:
  admission: {kind: none}
  router: {kind: none}
  scheduler: {kind: round-robin}
  balancer: {kind: none}
  scaler: {kind: none}
  placement: {kind: most-free}
  consolidator: {kind: none}
variants:
  - name: two
    enabled: true
    set: {vms.v.count: 2}
  - {name: one, enabled: true}
figures:
  - {name: cost, kind: bars, y: cost}
manifest:
  lotka: 0.2.0
  inputs: []
  fingerprint: fnv1a64:3e8e058948dc798e
  shard: 1/2
