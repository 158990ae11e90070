vms: [{name: v, mips: 1, sharing: space}]
workload: [{name: w, count: 4, length_mi: 1}]
tune: {minimize: peak_vms, at_most: {makespan_s: 2}, runs: 20, vary: {vms.v.count: {min: 1, max: 4}}}
