version: 1
name: From Python
seed: 1
replications: 1
warmup_s: 0
sample_s: 1
transfers: between-vms
vms:
  - name: slow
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
    billing_s: 0
    billing_min_s: 0
    billed: leased
    wait_for_host: false
  - name: fast
    count: 1
    pool: 0
    mips: 2
    pes: 1
    ram_mb: 0
    bandwidth_mbps: 1000
    storage_mb: 0
    sharing: space
    start_s: 0
    boot_s: 0
    billing_s: 0
    billing_min_s: 0
    billed: leased
    wait_for_host: false
workload:
  - file: inputs/table-112215b12996b587.csv
    format: auto
    arrival: {kind: at, time_s: 0}
    reference_mips: 1000
    separator: auto
    decimal: auto
    date_order: auto
    time_unit: auto
policies:
  admission: {kind: none}
  router: {kind: none}
  balancer: {kind: none}
  scaler: {kind: none}
  placement: {kind: most-free}
  consolidator: {kind: none}
variants:
  - name: mine
    enabled: true
    set:
      policies.scheduler: {kind: python, name: Fastest}
  - {name: round-robin, enabled: true}
figures:
  - {name: gantt, kind: gantt}
  - {name: took, kind: bars, y: took_s}
  - {name: over-time, kind: timeline, y: took_s}
manifest:
  lotka: 0.2.1
  inputs:
    - {file: inputs/table-112215b12996b587.csv, hash: fnv1a64:e24d7802c2f9ba82}
  python:
    Fastest:
      defaults: {weight: 1.0}
  fingerprint: fnv1a64:4c93f3aace04b040
