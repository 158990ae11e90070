version: 1
seed: 1
replications: 1
warmup_s: 0
sample_s: 2
transfers: between-vms
vms:
  - name: front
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
  - name: back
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
services:
  - name: front
    length_mi: 1
    calls:
      - to: [back]
        share: 1
        times: 1
    latency_ms: 0
  - {name: back, length_mi: 2, latency_ms: 0}
workload:
  - name: w
    service: front
    count: 2
    arrival: {kind: at, time_s: 0}
policies:
  admission: {kind: none}
  router: {kind: none}
  scheduler: {kind: round-robin}
  balancer: {kind: none}
  scaler: {kind: none}
  placement: {kind: most-free}
  consolidator: {kind: none}
manifest: {lotka: 0.2.1, inputs: [], fingerprint: fnv1a64:c082d7812d91cfb1}
