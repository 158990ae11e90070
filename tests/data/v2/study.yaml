# Four cloudlets of 1 s arrive together, and one VM has 2.5 s for them, or two have.
replications: 2
duration_s: 2.5
sample_s: 1
vms: [{name: v, mips: 1, sharing: space, price_per_hour: 3600}]
workload: [{name: w, count: 4, length_mi: 1}]
variants: [{name: two, set: {vms.v.count: 2}}, {name: one}]
figures: [{name: cost, kind: bars, y: cost}]
