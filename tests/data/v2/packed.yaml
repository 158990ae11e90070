duration_s: 3600
sample_s: 1800
datacenters: [{hosts: [{count: 3, pes: 1, mips: 1000, ram_mb: 4000, bandwidth_mbps: 1000, overcommit: {cpu: 4}}]}]
vms: [{name: t, count: 3, mips: 500, ram_mb: 1000, bandwidth_mbps: 100, load: {kind: wander, mean: 0.3, stddev: 0.06}}]
policies: {consolidator: threshold}
