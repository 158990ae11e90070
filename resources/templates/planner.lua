-- Called with every waiting cloudlet, and whole workflows, parents first.
-- Return a list with one of `vms` for each of `cloudlets`.
--   evaluate(list) gives a score (lower is better; HEFT's plan has 1), the makespan, energy,
--     load spread and cost, and the share by which the plan passes its limits.
--   heft_plan() gives HEFT's list and its order, to start from.
--   budget() gives the evaluations left. The built-in searches have the same budget.
function plan(cloudlets, vms)
  local function any_vm(cloudlet)
    local vm
    repeat vm = vms[math.random(#vms)] until vm.pes >= cloudlet.pes
    return vm
  end

  local chosen = {}
  for i, cloudlet in ipairs(cloudlets) do chosen[i] = any_vm(cloudlet) end
  local best = math.huge
  -- Move one cloudlet at a time, and keep each move that does no harm.
  while budget() > 0 do
    local i = math.random(#cloudlets)
    local before = chosen[i]
    chosen[i] = any_vm(cloudlets[i])
    local score = evaluate(chosen)
    if score <= best then best = score else chosen[i] = before end
  end
  return chosen
end
