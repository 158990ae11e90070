-- Each parameter becomes a slider and can be swept. Read it as params.NAME.
parameters = {
  patience = { default = 1, min = 0, max = 2, help = "The weight of a VM's queue." },
}

-- Called as each cloudlet arrives. Return one of `vms`: the ready VMs with enough PEs.
--   cloudlet: number, length_mi, pes, arrival_s, deadline_s, category, source
--   vm:       number, mips, pes, free_at_s, cloudlets, free_pes, datacenter, price_per_s
-- log(...) writes to Decisions, and math.random draws from the scenario's seed.
function schedule(cloudlet, vms, cloud)
  local best, least = nil, math.huge
  for _, vm in ipairs(vms) do
    local wait_s = vm.free_at_s - cloud.time_s
    local cost = params.patience * wait_s + cloudlet.length_mi / vm.mips
    if cost < least then best, least = vm, cost end
  end
  return best
end
