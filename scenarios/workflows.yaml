version: 1
name: Scientific workflows
description: The workflow paper's ten VMs and three datacenters, on five generated workflows of 100 tasks, with HEFT and annealing beside its swarm. The swarms and the GA have the paper's constants, which are weaker than Lotka's defaults, and a particle may cross all the VMs in one step. The paper has 20 replications.
replications: 5
transfers: between-datacenters
datacenters:
  - name: one
    prices: &prices {vm_s: 0.017, ram_mb: 0.05, storage_mb: 0.01, bandwidth_mbps: 0.01}
    hosts: &hosts
      - {name: server, pes: 4, mips: 3000, ram_mb: 8192, power: {idle_w: 86, max_w: 117}}
  - {name: two, prices: *prices, hosts: *hosts}
  - {name: three, prices: *prices, hosts: *hosts}
vms:
  - {name: v1500, count: 3, mips: 1500, ram_mb: 1000, sharing: space}
  - {name: v2000, count: 2, mips: 2000, ram_mb: 1000, sharing: space}
  - {name: v2500, count: 2, mips: 2500, ram_mb: 1000, sharing: space}
  - {name: v3000, count: 3, mips: 3000, ram_mb: 1000, sharing: space}
workload:
  - {name: science, workflow: montage, tasks: 100}
policies:
  scheduler: {kind: queue-pso, makespan_weight: 1, energy_weight: 1, balance_weight: 1, inertia: 1.2, cognitive: 2, social: 2, max_velocity: 1}
variants:
  - name: queue-pso
  - {name: pso, set: {policies.scheduler.kind: pso}}
  - {name: ga, set: {policies.scheduler.kind: ga, policies.scheduler.crossover: 0.8, policies.scheduler.mutation: 0.2}}
  - {name: fimpso, set: {policies.scheduler.kind: fimpso}}
  - {name: eres, set: {policies.scheduler: eres}}
  - {name: random start, set: {policies.scheduler.start: random}}
  - {name: heft, set: {policies.scheduler.kind: heft}}
  - {name: anneal, set: {policies.scheduler: {kind: anneal, evaluations: 10000}}}
sweep:
  workload.science.workflow: [montage, sipht, ligo, cybershake, epigenomics]
style:
  labels: {montage: Montage, sipht: Sipht, ligo: LIGO, cybershake: CyberShake, epigenomics: Epigenomics}
figures:
  - {name: figure-1, kind: workflow, facet: workflow, where: {variant: heft}, width: two-columns}
  # The paper's gains, with their sign turned: below 0, queue-pso is better.
  - name: figures-2-to-6
    width: two-columns
    columns: 1
    panels:
      - {kind: bars, x: workflow, y: &three [makespan_s, energy_kwh, load_stddev_s], relative_to: pso, where: {variant: queue-pso}}
      - {kind: bars, x: workflow, y: *three, relative_to: ga, where: {variant: queue-pso}}
      - {kind: bars, x: workflow, y: *three, relative_to: fimpso, where: {variant: queue-pso}}
  - {name: makespans, kind: bars, x: workflow, y: makespan_s, width: two-columns}
tables:
  - {name: table-2, metrics: [makespan_s, energy_kwh, load_stddev_s]}
