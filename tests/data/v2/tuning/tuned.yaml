vms:
  - {name: v, mips: 1, sharing: space, count: 2}
workload:
  - {name: w, count: 4, length_mi: 1}
