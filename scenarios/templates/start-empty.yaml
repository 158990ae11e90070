version: 1
name: Start from nothing
description: Drag users, VMs and datacenters onto the canvas or a map.
replications: 5
