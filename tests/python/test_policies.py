import ast
import dataclasses
import functools
import traceback
from pathlib import Path

import numpy as np
import pytest

import lotka
from conftest import cli, files_of, python, same_runs


class Mct:
    def schedule(self, cloudlet, vms, cloud):
        return min(vms, key=lambda vm: vm.free_at_s + cloudlet.length_mi / vm.mips)


class Step:
    def scale(self, cloud):
        return cloud.vms + (cloud.utilization > 0.6) - (cloud.utilization < 0.2)


class FirstFit:
    def place(self, vm, hosts):
        return hosts[0]


def policy_of(**hooks):
    return type("Mine", (), {name: staticmethod(hook) for name, hook in hooks.items()})


def run_with(scenario, role, policy, settings=None, **options):
    edits = {f"policies.{role}": python(**settings or {})}
    return lotka.run(scenario, set=edits, policies={"mine": policy}, cloudlets=True, **options)


@pytest.mark.parametrize(
    ("role", "policy", "settings", "built_in"),
    [
        ("scheduler", Mct, {}, "mct"),
        (
            "scaler",
            Step,
            {"interval_s": 5},
            {"kind": "step", "interval_s": 5, "upper": 0.6, "lower": 0.2},
        ),
        ("placement", FirstFit, {}, "first-fit"),
    ],
)
def test_a_policy_that_acts_as_a_built_in_one_gives_its_bytes(
    web, role, policy, settings, built_in
):
    expected = lotka.run(web, set={f"policies.{role}": built_in}, cloudlets=True)
    same_runs(run_with(web, role, policy, settings), expected)


def test_admission_gives_its_reason(three):
    results = run_with(
        three, "admission", policy_of(admit=lambda c, _: (np.bool_(c.length_mi < 5), "long"))
    )
    cloudlets = results.table("cloudlets")
    assert list(cloudlets.status) == ["completed", "completed", "rejected"]
    assert cloudlets.reason[2] == "long"


def test_a_scaler_sizes_each_group(web):
    results = run_with(web, "scaler", policy_of(scale=lambda cloud: ({"small": 5}, "five")))
    decisions = results.table("decisions")
    assert (decisions.reason[0], decisions.vms_after[0]) == ("five", 7)


def test_finished_and_record_by_hand(three):
    told = []

    class Watcher(Mct):
        def finished(self, cloudlet, cloud):
            told.append(
                (cloudlet.number, cloudlet.vm, cloudlet.start_s, cloudlet.finish_s, cloudlet.late)
            )
            lotka.record("slowness", cloudlet.response_s)
            lotka.log(cloud.cloudlets, "left")

    # The first takes 2 s on the fast VM. The second ties, and goes to the slow one, from 1 to 3 s.
    results = run_with(three | {"sample_s": 1}, "scheduler", Watcher)
    assert told == [(0, 1, 0, 2, False), (1, 0, 1, 3, True), (2, 1, 2, 5, True)]
    assert results.runs.slowness[0] == pytest.approx(7 / 3)
    assert results.table("timeline").slowness.fillna(-1).tolist() == [-1, -1, 2, 2, 2, 3]
    assert list(results.table("decisions").reason) == ["1 left", "1 left", "0 left"]
    assert results.summary.set_index("metric").loc["slowness", "mean"] == pytest.approx(7 / 3)


@dataclasses.dataclass
class Picky:
    pick: int = 0
    weight: float = 1
    loud: bool = False
    word: str = "a"

    def schedule(self, cloudlet, vms, cloud):
        assert (type(self.pick), type(self.weight), type(self.loud)) == (int, float, bool)
        lotka.record("weight", self.weight)
        return vms[self.pick]


def test_parameters_are_checked_and_swept(three):
    three["sweep"] = {"policies.scheduler.pick": [0, 1]}
    results = run_with(three, "scheduler", Picky, {"weight": 0.5, "loud": True})
    assert list(results.runs.makespan_s) == [12, 6]
    assert list(results.runs.weight) == [0.5, 0.5]
    with pytest.raises(lotka.InputError, match="did you mean 'weight'"):
        run_with(three, "scheduler", Picky, {"wieght": 2})


def test_a_class_may_stand_for_its_policy(three):
    edits = {"policies.scheduler": functools.partial(Picky, pick=1)}
    assert lotka.run(three, set=edits).runs.makespan_s[0] == 6


def test_a_class_as_the_kind_keeps_the_other_settings(web):
    web["policies"] = {"scaler": {"kind": "step", "interval_s": 5, "upper": 0.6, "lower": 0.2}}
    same_runs(lotka.run(web, set={"policies.scaler.kind": Step}), lotka.run(web), ["runs"])


def test_a_scheduler_without_plan_has_no_settings_of_a_search(three, tmp_path):
    class Thrifty(Mct):
        def __init__(self, budget=0):
            assert budget == 0

    for number, policy in enumerate((Thrifty, lambda: Thrifty())):
        run_with(three, "scheduler", policy, out=tmp_path / str(number))
        assert "evaluations" not in (tmp_path / str(number) / "manifest.yaml").read_text()
    with pytest.warns(lotka.LotkaWarning, match="only to a policy with plan"):
        run_with(three, "scheduler", Thrifty, {"window_s": 5})


def test_policies_that_nothing_names_are_refused(web):
    with pytest.raises(lotka.InputError, match="'scheduler' would not run; give it a role"):
        lotka.run(web, policies={"scheduler": Mct})
    with pytest.raises(lotka.InputError, match="each run needs its own"):
        lotka.run(web, set={"policies.scheduler": Mct()})


@pytest.mark.parametrize(
    ("role", "hook"),
    [("scaler", "keep_alive"), ("resizer", "resize"), ("host_scaler", "scale_hosts")],
)
def test_an_object_is_known_for_a_policy_by_any_hook(web, role, hook):
    with pytest.raises(lotka.InputError, match="each run needs its own"):
        lotka.run(web, set={f"policies.{role}": policy_of(**{hook: lambda *_: None})()})


def test_each_run_has_its_own_object_and_draws(web):
    made = []

    class Dice:
        def __init__(self):
            made.append(lotka.rng().random())

        def schedule(self, cloudlet, vms, cloud):
            return vms[lotka.rng().integers(len(vms))]

    web["replications"] = 4
    alone = run_with(web, "scheduler", Dice)
    assert len(set(made)) == len(made) == 4
    same_runs(run_with(web, "scheduler", Dice, jobs=3), alone)


@pytest.mark.parametrize(
    ("role", "policy", "message"),
    [
        ("scheduler", Step, r"give it either schedule\(self, cloudlet, vms, cloud\) or plan"),
        ("scheduler", lambda: Step(), "cannot be a scheduler"),
        ("scheduler", Mct(), "each run needs its own"),
        ("scheduler", lambda weights: Mct(), "needs the argument 'weights'"),
        (
            "scheduler",
            policy_of(schedule=lambda *_: 0),
            r"test_policies.py:\d+:1: schedule returned 0;",
        ),
        ("scheduler", policy_of(plan=lambda *_: []), "the plan is for 0 cloudlets"),
        ("scheduler", policy_of(plan=lambda *_: None), "evaluate some"),
        ("scheduler", policy_of(plan=lambda cs, *_: [np.nan] * len(cs)), "has nan at position 0"),
        (
            "scheduler",
            policy_of(plan=lambda cs, vms, _: (vms[:1] * len(cs), [7])),
            "the order must list",
        ),
        ("scaler", policy_of(scale=lambda _: float("nan")), "scale returned nan; return a number"),
        ("scaler", policy_of(scale=lambda _: True), "scale returned True"),
        ("scaler", policy_of(scale=lambda _: {"smal": 1}), "did you mean 'small'"),
        ("admission", policy_of(admit=lambda *_: 1), "return True, or False"),
        ("placement", policy_of(place=lambda *_: None), "one of this call's hosts"),
        ("consolidator", policy_of(consolidate=lambda hosts, _: [hosts[0]]), r"\[\(vm, host\)\]"),
        ("consolidator", policy_of(consolidate=lambda *_: [(999, 0)]), "moved VM 999"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*here it is free")
def test_wrong_policies_and_answers_are_refused(web, role, policy, message):
    settings = {"interval_s": 5} if role == "consolidator" else {}
    with pytest.raises(lotka.InputError, match=message):
        run_with(web, role, policy, settings)


def test_a_missing_policy_is_named(web, tmp_path):
    with pytest.raises(lotka.InputError, match="did you mean 'mine'"):
        lotka.run(web, set={"policies.scheduler": python("mien")}, policies={"mine": Mct})
    file = tmp_path / "s.yaml"
    file.write_text(
        "vms: [{mips: 1}]\nworkload: [{count: 1, length_mi: 1}]\n"
        "policies: {scheduler: {kind: python, name: a, b: 1}}"
    )
    assert "only Python can run 'a'" in cli("check", file).stderr


def test_a_failed_run_loses_no_others(web):
    wrong = policy_of(schedule=lambda *_: None)
    variants = [{"name": "sound"}, {"name": "wrong", "set": {"policies.scheduler": wrong}}]
    with pytest.raises(lotka.RunError, match="2 of 4 runs failed") as raised:
        lotka.run(web, set={"variants": variants})
    assert list(raised.value.results.runs.variant) == ["sound", "sound"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_exception_comes_back_with_its_traceback(web, jobs):
    def faulty(cloudlet, vms, cloud):
        return vms[0] if cloudlet.number < 3 else {}["nothing"]

    with pytest.raises(KeyError, match="nothing") as raised:
        run_with(web, "scheduler", policy_of(schedule=faulty), jobs=jobs)
    assert traceback.extract_tb(raised.tb)[-1].name == "faulty"
    assert raised.value.__notes__[0].endswith("s, for cloudlet 3.")


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [("cost", 1, "Lotka's own"), ("a b", 1, "cannot name a column"), ("x", np.inf, "finite")],
)
def test_what_cannot_be_recorded(three, name, value, message):
    with pytest.raises(ValueError, match=message):
        run_with(three, "admission", policy_of(admit=lambda *_: lotka.record(name, value)))
    with pytest.raises(lotka.StaleError, match="call it from a hook"):
        lotka.record("x", 1)


def test_whatever_is_kept_past_its_run_raises(web):
    kept = []

    class Hoarder:
        def plan(self, cloudlets, vms, cloud):
            kept.extend([cloudlets[0], vms[0], cloud, cloud.search])
            return [vms[0]] * len(cloudlets)

        def scale(self, cloud):
            kept.append(cloud.groups["big"])
            return cloud.vms

        def place(self, vm, hosts):
            kept.extend([vm, hosts[0]])
            return hosts[0]

    lotka.run(
        web, set={f"policies.{role}": Hoarder for role in ("scheduler", "scaler", "placement")}
    )
    assert len({type(item) for item in kept}) == 7
    for item in {type(item): item for item in kept}.values():
        assert repr(item).startswith("<stale")
        for field in (
            name for name in dir(item) if isinstance(getattr(type(item), name, 0), property)
        ):
            with pytest.raises(lotka.StaleError):
                getattr(item, field)


def test_the_stub_has_every_field_and_each_has_help():
    stub = ast.parse((Path(lotka.__file__).parent / "_core.pyi").read_text())
    for node in (node for node in stub.body if isinstance(node, ast.ClassDef)):
        real = getattr(lotka._core, node.name)
        declared = {item.target.id for item in node.body if isinstance(item, ast.AnnAssign)}
        declared |= {item.name for item in node.body if isinstance(item, ast.FunctionDef)}
        names = {name for name in vars(real) if not name.startswith("_")}
        assert declared - {"__init__"} == names
        assert node.name not in lotka.__all__ or all(getattr(real, name).__doc__ for name in names)


BATCH = {
    "vms": [{"mips": 1, "sharing": "space"}, {"mips": 2, "sharing": "space"}],
    "workload": [{"count": 6, "length_mi": 4}],
}


def test_a_search_has_the_shared_evaluator_and_budget():
    class Sampler:
        def plan(self, cloudlets, vms, cloud):
            search = cloud.search
            assert (search.budget, search.bounds) == (200, [(0, 2)] * 6)
            assert search.evaluate([vms[0]] * 6).makespan_s == 24
            assert search.score(np.array([0.5, 0.5, 1, 1.9, 2, 7])) == 1  # As good as HEFT's.
            while True:
                search.score(lotka.rng().uniform(0, 2, 6))

    results = run_with(BATCH, "scheduler", Sampler, {"evaluations": 200})
    assert results.runs.makespan_s[0] == 8
    assert results.table("convergence")[["evaluations", "makespan_s"]].values.tolist() == [
        [1, 24],
        [2, 8],
        [200, 8],
    ]


def test_a_search_starts_from_hefts_plan_and_sees_how_far_a_limit_is_passed():
    def plan(cloudlets, vms, cloud):
        slow = cloud.search.evaluate([vms[0]] * 6)
        assert (slow.makespan_s, slow.excess) == (24, 24 / 16 - 1)
        assert cloud.search.evaluate(*cloud.search.heft_plan()).excess == 0

    results = run_with(BATCH, "scheduler", policy_of(plan=plan), {"deadline_s": 16})
    assert (results.runs.makespan_s[0], results.runs.score[0]) == (8, 1)


@pytest.mark.parametrize("settings", [{}, {"evaluations": 5, "balance_weight": 1}])
def test_a_search_gets_as_many_evaluations_as_a_built_in_one(settings):
    def plan(cloudlets, vms, cloud):
        while True:
            cloud.search.score([vms[0]] * len(cloudlets))

    built_in = lotka.run(BATCH, set={"policies.scheduler": {"kind": "gwo", **settings}})
    own = run_with(BATCH, "scheduler", policy_of(plan=plan), settings)
    spent = [results.table("convergence").evaluations.max() for results in (own, built_in)]
    assert spent == [settings.get("evaluations", 100 * 6 * 2)] * 2


def test_a_plan_gives_the_order_of_tasks():
    import pandas as pd

    def plan(cloudlets, vms, cloud):
        assert [cloudlet.parents for cloudlet in cloudlets] == [[], [], [0]]
        return [vms[0]] * 3, [0, 2, 1]

    tasks = pd.DataFrame({"id": list("cab"), "length_mi": [1, 2, 4], "parents": ["a", "", ""]})
    results = run_with(BATCH | {"workload": [{"file": tasks}]}, "scheduler", policy_of(plan=plan))
    assert results.table("cloudlets").set_index("id").finish_s.to_dict() == {"a": 2, "c": 3, "b": 7}


def test_stored_decisions_serve_only_their_own_case(three, tmp_path):
    run_with(three, "scheduler", Mct, out=tmp_path)
    manifest = tmp_path / "manifest.yaml"
    assert cli("run", manifest).returncode == 0
    assert "vms.1.mips was '2'; undo that" in cli("run", manifest, "--set", "vms.1.mips=3").stderr
    assert (
        "no decisions of 'mine' for replication 1"
        in cli("run", manifest, "--set", "replications=2").stderr
    )
    answers = (tmp_path / "answers.csv").read_text()
    (tmp_path / "answers.csv").write_text(answers.rstrip()[:-2])
    assert "do not fit the run at t = 2 s" in cli("run", manifest).stderr
    table = next((tmp_path / "inputs").iterdir())
    table.write_text(table.read_text().replace("6", "7"))
    assert "has changed since 'mine' decided" in cli("run", manifest).stderr


def test_a_retrained_policy_leaves_no_table_of_the_old_one(three, tmp_path):
    edits = {"policies.scheduler": python()}
    lotka.run(three, set=edits, policies={"mine": Mct}, out=tmp_path, cloudlets=True)
    lotka.run(
        three,
        set=edits,
        policies={"mine": policy_of(schedule=lambda _, vms, __: vms[0])},
        out=tmp_path,
    )
    assert not (tmp_path / "cloudlets.csv").exists()


def test_shards_and_a_resumed_study_give_the_bytes_of_a_whole_one(web, tmp_path):
    patience = [10**9]

    class Moody(Mct):
        def __init__(self):
            patience[0] -= 1
            if patience[0] < 0:
                raise KeyboardInterrupt
            # Each run records under names of its own.
            lotka.record(f"mood{lotka.rng().integers(5)}", 1.5)

    web["replications"] = 6
    run = functools.partial(run_with, web, "scheduler", Moody)
    run(out=tmp_path / "whole")
    for shard in range(2):
        run(out=tmp_path / f"shard{shard}", shard=f"{shard}/2")
    cli("merge", tmp_path / "shard0", tmp_path / "shard1", "--out", tmp_path / "merged")
    patience[0] = 3
    with pytest.raises(KeyboardInterrupt):
        run(out=tmp_path / "resumed")
    patience[0] = 3
    assert run(out=tmp_path / "resumed", resume=True).runs.filter(like="mood").shape[1] > 1
    assert (
        files_of(tmp_path / "merged")
        == files_of(tmp_path / "resumed")
        == files_of(tmp_path / "whole")
    )
