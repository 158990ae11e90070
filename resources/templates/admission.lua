-- Each parameter becomes a slider and can be swept. Read it as params.NAME.
parameters = {
  per_vm = { default = 5, min = 1, max = 20, help = "Cloudlets allowed for each VM." },
}

-- Called as each cloudlet arrives. Return true to let it in, or false and a reason.
--   cloud: time_s, vms, cloudlets, running, waiting
function admit(cloudlet, cloud)
  if cloudlet.category == "high" then return true end
  return cloud.cloudlets < params.per_vm * cloud.vms, "too many cloudlets for the VMs"
end
