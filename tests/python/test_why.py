import math

import pytest

import lotka

PARTS = ["held_s", "network_s", "no_vm_s", "queued_s", "work_s", "slowed_s", "lost_s"]
LATE_VM = {
    "vms": [{"name": "v", "mips": 1, "start_s": 10}],
    "workload": [{"name": "w", "count": 2, "length_mi": 5}],
}


def test_accounts_come_as_tables():
    results = lotka.run(LATE_VM, set={"accounts": True}, cloudlets=True)
    assert results.table("cloudlets")[PARTS].values.tolist() == [[0, 0, 10, 0, 5, 5, 0]] * 2
    assert results.table("accounts").set_index("part").value["no_vm_s"] == 10
    assert lotka.run(LATE_VM).table("accounts").empty


def test_sensitivity_takes_a_policy_in_python(tmp_path):
    class Wave:
        def __init__(self, x=0.0, y=0.0):
            self.height = math.sin(x) + 2 * math.sin(y)

        def schedule(self, cloudlet, vms, cloud):
            lotka.record("height", self.height)
            return vms[0]

    turn = {"min": -math.pi, "max": math.pi}
    scenario = LATE_VM | {
        "policies": {"scheduler": {"kind": "python", "name": "wave"}},
        "sensitivity": {
            "vary": {"policies.scheduler.x": turn, "policies.scheduler.y": turn},
            "metrics": ["height"],
            "runs": 640,
        },
    }
    found = lotka.sensitivity(scenario, policies={"wave": Wave}, out=tmp_path)
    assert found.indices["total"].tolist() == pytest.approx([0.2, 0.8], abs=0.01)
    assert len(found.worlds) == 640
    assert found.wins.empty
    again = lotka.sensitivity(scenario, policies={"wave": Wave}, out=tmp_path, resume=True)
    assert str(again) == str(found)
