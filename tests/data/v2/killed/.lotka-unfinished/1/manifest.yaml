version: 1
seed: 1
replications: 1000
warmup_s: 0
sample_s: 1000000
transfers: between-vms
vms:
  - count: 1
    pool: 0
    mips: 1
    pes: 1
    ram_mb: 0
    bandwidth_mbps: 1000
    storage_mb: 0
    sharing: time
    start_s: 0
    boot_s: 0
    billing_s: 0
    billing_min_s: 0
    billed: leased
    wait_for_host: false
workload:
  - count: 300000
    arrival: {kind: poisson, rate_per_s: 0.5, from_s: 0}
    length_mi: 1
policies:
  admission: {kind: none}
  router: {kind: none}
  scheduler: {kind: round-robin}
  balancer: {kind: none}
  scaler: {kind: none}
  placement: {kind: most-free}
  consolidator: {kind: none}
manifest:
  lotka: 0.2.0
  inputs: []
  fingerprint: fnv1a64:19fe6c871cba424b
  columns: 97403813
  cloudlets: false
