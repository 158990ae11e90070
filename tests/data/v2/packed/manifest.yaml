version: 1
seed: 1
replications: 1
warmup_s: 0
duration_s: 3600
sample_s: 1800
transfers: between-vms
datacenters:
  - hosts:
      - count: 3
        pes: 1
        mips: 1000
        ram_mb: 4000
        bandwidth_mbps: 1000
        sleep_when_empty: false
        overcommit: {cpu: 4, ram: 1, bandwidth: 1}
vms:
  - name: t
    count: 3
    pool: 0
    mips: 500
    pes: 1
    ram_mb: 1000
    bandwidth_mbps: 100
    storage_mb: 0
    sharing: time
    start_s: 0
    boot_s: 0
    billing_s: 0
    billing_min_s: 0
    billed: leased
    load:
      kind: wander
      mean: 0.3
      spread: 0.5
      amplitude: 0
      period_s: 86400
      stddev: 0.06
      memory: 0.8
      interval_s: 300
    wait_for_host: false
policies:
  admission: {kind: none}
  router: {kind: none}
  scheduler: {kind: round-robin}
  balancer: {kind: none}
  scaler: {kind: none}
  placement: {kind: most-free}
  consolidator:
    kind: threshold
    upper: 0.8
    select: mmt
    interval_s: 300
    count_waking: false
manifest: {lotka: 0.2.0, inputs: [], fingerprint: fnv1a64:36760cb12274e53f}
