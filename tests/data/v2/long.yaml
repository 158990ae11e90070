replications: 1000
sample_s: 1000000
vms: [{mips: 1}]
workload: [{count: 300000, arrival: {kind: poisson, rate_per_s: 0.5}, length_mi: 1}]
