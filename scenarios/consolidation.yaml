version: 1
name: Consolidating a day of servers
description: 120 VMs whose loads fall at night, on 30 hosts of two generations. A consolidator moves VMs so that hosts can sleep. Play it in Live's Datacenter view, and compare energy against SLATAH.
replications: 5
duration_s: 86400
datacenters:
  - name: site
    hosts:
      - name: old
        count: 15
        pes: 2
        mips: 1860
        ram_mb: 32768
        bandwidth_mbps: 1000
        sleep_when_empty: true
        power: {table_w: [86, 89.4, 92.6, 96, 99.5, 102, 106, 108, 112, 114, 117]}
        overcommit: {cpu: 10, bandwidth: 4}
      - name: new
        count: 15
        pes: 2
        mips: 2660
        ram_mb: 32768
        bandwidth_mbps: 1000
        sleep_when_empty: true
        power: {table_w: [93.7, 97, 101, 105, 110, 116, 121, 125, 129, 133, 135]}
        overcommit: {cpu: 7, bandwidth: 4}
vms:
  - {name: web, count: 70, mips: 1800, ram_mb: 1740, bandwidth_mbps: 100, load: {kind: wander, mean: 0.3, amplitude: 0.7, stddev: 0.06}}
  - {name: batch, count: 50, mips: 1000, ram_mb: 870, bandwidth_mbps: 100, load: {kind: wander, mean: 0.3, stddev: 0.12}}
policies:
  consolidator: {kind: threshold, upper: 0.8}
variants:
  - name: threshold
  - {name: mad, set: {policies.consolidator: mad}}
  - {name: iqr, set: {policies.consolidator: iqr}}
  - {name: lr, set: {policies.consolidator: lr}}
  - {name: pack, set: {policies.consolidator: pack}}
  - {name: no migration, set: {policies.consolidator: none}}
figures:
  - name: trade-off
    width: two-columns
    columns: 2
    panels:
      - {kind: scatter, x: energy_kwh, y: slatah, y_axis: {unit: percent}, names: true}
      - {kind: bars, y: vm_migrations}
  - name: active-hosts
    kind: timeline
    y: active_hosts
    where: {variant: [threshold, pack, no migration]}
    x_axis: {unit: h}
  - name: hosts-under-pack
    kind: host-load
    where: {variant: pack}
    x_axis: {unit: h}
tables:
  - name: consolidators
    metrics: [energy_kwh, vm_migrations, slatah, pdm, slav, slav_cloudsim]
    units: {slatah: percent, pdm: percent, slav: millionths, slav_cloudsim: millionths}
