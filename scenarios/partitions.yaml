version: 1
name: A partitioned cloud with ants
description: Three partitions behind a router, with and without ants that move waiting cloudlets to underloaded VMs. The paper used CloudAnalyst, so least-connections gives a tie to the first VM, as that does.
replications: 30
datacenters:
  - {name: america, hosts: [{name: rack, count: 2, pes: 8, mips: 2000}]}
  - {name: europe, hosts: [{name: rack, count: 2, pes: 8, mips: 2000}]}
  - {name: asia, hosts: [{name: rack, count: 2, pes: 8, mips: 2000}]}
vms:
  - {name: america, count: 12, mips: 1000, sharing: space, datacenter: america}
  - {name: europe, count: 8, mips: 1500, sharing: space, datacenter: europe}
  - {name: asia, count: 6, mips: 2000, sharing: space, datacenter: asia}
workload:
  - name: requests
    count: 3000
    arrival: {kind: bursts, calm_rate_per_s: 0.6, burst_rate_per_s: 2, calm_mean_s: 300, burst_mean_s: 100}
    length_mi: {kind: lognormal, mean: 30000, stddev: 45000}
    deadline_s: 120
policies:
  admission: {kind: bounded, capacity: 500}
  router: best-partition
  scheduler: round-robin
  balancer: ant-colony
variants:
  - {name: no ants, set: {policies.balancer: none}}
  - name: ants
  - {name: honeybee, set: {policies.balancer: honeybee}}
  - {name: biased-sampling, set: {policies.balancer: none, policies.scheduler: biased-sampling}}
  - {name: least-connections, set: {policies.balancer: none, policies.scheduler: {kind: least-connections, ties: first}}}
  - {name: mct, set: {policies.balancer: none, policies.scheduler: mct}}
figures:
  - {name: response-times, kind: cdf}
  - {name: partitions, kind: partition-load, where: {variant: ants}}
tables:
  - {name: table-1, metrics: [response_mean_s, throughput_per_s, utilization, migrations], units: {utilization: percent}}
