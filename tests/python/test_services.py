"""Policies, stepping and environments for one service among several."""

import math

import pytest

import lotka
from conftest import cli, files_of, same_runs

pytestmark = pytest.mark.filterwarnings("ignore::lotka.LotkaWarning")


class ByDemand:
    def scale(self, cloud):
        return math.ceil(cloud.demand - 1e-9)


def peaks(results):
    return dict(results.table("services")[["service", "peak_vms"]].values)


def test_a_policy_scales_its_own_service_and_is_replayed(chain, tmp_path):
    out, again = tmp_path / "out", tmp_path / "again"
    results = lotka.run(chain, set={"services.cart.policies.scaler": ByDemand}, out=out)
    assert peaks(results) == {"1": 1, "cart": 4}
    assert cli("run", out / "manifest.yaml", "--out", again).returncode == 0
    assert files_of(again) == files_of(out)


def test_stepping_one_service_leaves_the_others_their_policies(chain):
    edits = {"policies.scaler": {"kind": "scheduled", "sizes": [{"at_s": 5, "vms": 2}]}}
    run = lotka.Run(chain, service="cart", set=edits, settings={"interval_s": 30})
    for decision in run:
        assert decision.cloud.service == "cart"
        run.step(ByDemand().scale(decision.cloud))
    assert peaks(run) == {"1": 2, "cart": 4}
    own = {"kind": "python", "name": "mine", "interval_s": 30}
    edits["services.cart.policies.scaler"] = own
    same_runs(run, lotka.run(chain, set=edits, policies={"mine": ByDemand}), ["runs", "services"])


def test_a_stepper_takes_over_the_services_own_interval(chain):
    edits = {"policies.scaler": "hpa", "services.cart.policies.scaler.interval_s": 7}
    assert lotka.Run(chain, service="cart", set=edits).decision.time_s == 7


def test_calls_say_what_they_are(chain):
    run = lotka.Run(chain, "admission", service="cart")
    call = run.decision.arguments[0]
    assert (call.operation, call.request, call.tries) == ("cart", 0, 1)


def test_requests_are_kept_only_when_asked_for(chain):
    with pytest.raises(lotka.InputError, match="cloudlets=True"):
        lotka.run(chain).table("requests")
    assert len(lotka.run(chain, cloudlets=True).table("requests")) == 400


@pytest.mark.parametrize(
    ("control", "service", "message"),
    [("scaler", "crat", "did you mean 'cart'"), ("router", "cart", "set for all services")],
)
def test_a_wrong_service_is_named(chain, control, service, message):
    with pytest.raises(lotka.InputError, match=message):
        lotka.Run(chain, control, service=service)
