-- Each parameter becomes a slider and can be swept. Read it as params.NAME.
parameters = {
  upper = { default = 0.8, min = 0, max = 1, help = "Grows above this utilization." },
  lower = { default = 0.2, min = 0, max = 1, help = "Shrinks below this utilization." },
}

-- Called every interval_s. Return the number of VMs wanted, and a reason for Decisions.
--   cloud: time_s, vms, spare, cloudlets, waiting,
--          utilization, occupancy, backlog, response
-- lv.orbit{alpha = 30, gamma = 50, p = cloud.vms, q = 40} gives
--   p_min, p_max, q_min, q_max and period.
function scale(cloud)
  if cloud.utilization > params.upper then return cloud.vms + 1, "busy" end
  if cloud.utilization < params.lower then return cloud.vms - 1, "idle" end
  return cloud.vms
end
