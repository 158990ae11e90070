import itertools
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest

import lotka
from conftest import SOURCE, cli, files_of, python, same_runs

TWO = [{"name": "rr"}, {"name": "mct", "set": {"policies.scheduler": "mct"}}]


def test_a_run_writes_the_files_of_the_command_line(tmp_path):
    scenario = SOURCE / "scenarios/templates/compare-schedulers.yaml"
    printed = cli("run", scenario, "--set", "replications=3", "--out", tmp_path / "cli").stdout
    results = lotka.run(scenario, set={"replications": 3}, out=tmp_path / "py")
    assert files_of(tmp_path / "py") == files_of(tmp_path / "cli")
    assert str(results) == printed


@pytest.mark.parametrize("name", ["runs", "summary", "comparison", "timeline", "cloudlets"])
def test_frames_equal_the_files_however_they_are_got(web, tmp_path, name):
    written = lotka.run(web, set={"variants": TWO}, out=tmp_path, cloudlets=True)
    names = {"service": str, "operation": str}
    expected = pd.read_csv(tmp_path / f"{name}.csv", float_precision="round_trip", dtype=names)
    in_memory = lotka.run(web, set={"variants": TWO}, cloudlets=True)
    for results in (written, in_memory, lotka.open(tmp_path)):
        pd.testing.assert_frame_equal(results.table(name), expected, check_exact=True)


def test_names_stay_as_they_were_given(web):
    names = ["=1+1", "NA", "007", "'tis"]
    results = lotka.run(
        web, set={"replications": 1, "variants": [{"name": name} for name in names]}
    )
    assert list(results.runs.variant) == names


def test_results_outlive_their_folders_replacement(web, tmp_path):
    first = lotka.run(web, out=tmp_path, cloudlets=True)
    with pytest.warns(lotka.LotkaWarning, match="replaced the study"):
        lotka.run(web, set={"replications": 3}, out=tmp_path, cloudlets=True)
    assert len(first.runs) == 2
    with pytest.raises(lotka.StaleError, match="was replaced"):
        first.table("cloudlets")


def test_results_of_earlier_versions_open():
    for version in ("v1", "v2"):
        assert len(lotka.open(SOURCE / "tests/data" / version / "results").runs) == 4


def test_problems_have_their_place_cause_and_fix(web, tmp_path):
    file = tmp_path / "bad.yaml"
    file.write_text("vms: [{mips: 1}]\nworkload: [{count: 1, lenght_mi: 4}]\n")
    with pytest.raises(lotka.InputError) as raised:
        lotka.run(file)
    assert str(raised.value) + "\n" == cli("check", file).stderr
    assert raised.value.problems[0].line == 2
    with pytest.raises(lotka.InputError, match=r"^set: policies.scheduler: .*did you mean 'mct'"):
        lotka.run(web, set={"policies.scheduler": "mctt"})
    with pytest.raises(lotka.InputError, match=r"^<scenario>: seed: "):
        lotka.check(web | {"seed": float("nan")})
    with pytest.raises(lotka.InputError, match="did you mean 'timeline'"):
        lotka.run(web).table("timelines")
    with pytest.raises(lotka.InputError, match="cloudlets=True"):
        lotka.run(web).table("cloudlets")
    web["loop"] = web
    with pytest.raises(lotka.InputError, match="32 levels"):
        lotka.run(web)


def test_warnings_that_are_not_listed_are_counted(web):
    class Wary:
        def schedule(self, cloudlet, vms, cloud):
            lotka._core.warn(f"has doubt {next(doubts) % 7}")
            return vms[0]

    doubts = itertools.count()
    scheduler = {"kind": "python", "name": "Wary"}
    with pytest.warns(lotka.LotkaWarning) as caught:
        results = lotka.run(web, set={"policies.scheduler": scheduler}, policies={"Wary": Wary})
    assert str(caught[-1].message).startswith("and 2 more;")
    assert results.table("warnings").warning.nunique() == 7


def test_warnings_point_at_the_callers_line(web):
    del web["policies"]
    with pytest.warns(lotka.LotkaWarning, match="no policy leases from it") as caught:
        lotka.run(web)
    assert caught[0].filename == __file__
    assert lotka.check(web)[0].path == ("vms", "0", "pool")


def test_another_study_is_not_replaced_unasked(web, tmp_path):
    lotka.run(web | {"name": "one"}, out=tmp_path)
    other = web | {"name": "other", "seed": 5}
    with pytest.raises(lotka.InputError, match="replace=True"):
        lotka.run(other, out=tmp_path)
    with pytest.raises(lotka.InputError, match="replace=True"):
        lotka.run(other).save(tmp_path)


def test_numpy_values_are_settings(web):
    edits = {"replications": np.int64(1), "sweep": {"vms.small.mips": np.linspace(2, 3, 3)}}
    assert list(lotka.run(web, set=edits).runs["vms.small.mips"]) == [2, 2.5, 3]


def test_a_loaded_scenario_runs_from_any_folder(tmp_path, monkeypatch):
    file = SOURCE / "scenarios/acs3o-example.yaml"
    monkeypatch.chdir(tmp_path)
    assert lotka.run(lotka.load(file)).runs.equals(lotka.run(file).runs)


def finishes(table):
    scenario = {"vms": [{"mips": 1000, "sharing": "space"}], "workload": [{"file": table}]}
    return list(lotka.run(scenario, cloudlets=True).table("cloudlets").finish_s)


@pytest.mark.filterwarnings("ignore:.*read '")
def test_a_frame_stands_for_a_file_however_it_holds_its_times():
    at = pd.to_timedelta([0, 1.5, 10], unit="s")
    lengths = {"length_mi": [2000, 1000, 500]}
    day = pd.Timestamp("2024-05-01 08:00")
    padded = pd.DataFrame({"arrival_s": [0, 1, 1.5, 10], "length_mi": [2000, 9, 1000, 500]})
    for table in (
        pd.DataFrame({"arrival_s": [0, 1.5, 10], **lengths}),
        padded[padded.length_mi > 9],
        pd.DataFrame({"arrival": at, **lengths}),
        pd.DataFrame({"arrival_s": [0, 1.5, 10], **lengths}).set_index("arrival_s"),
        pd.DataFrame(lengths, index=day + at),
        pd.DataFrame(lengths, index=(day + at).tz_localize("Asia/Kolkata")),
        pd.DataFrame(
            {"arrival_s": [0, 1.5, 10], "runtime": pd.to_timedelta([2, 1, 0.5], unit="s")}
        ),
    ):
        assert finishes(table) == [2, 3, 10.5]


def test_a_frame_of_tasks_a_series_of_rates_and_a_matrix(tmp_path):
    tasks = pd.DataFrame({"id": ["a", "b"], "length_mi": [1000, 2000], "parents": [["b"], []]})
    assert finishes(tasks) == [3, 2]
    hits = pd.Series(
        [6, 0, 12], pd.date_range("2024-05-01", periods=3, freq="min"), name="requests"
    )
    (tmp_path / "hits.csv").write_text("time,requests\n0,6\n60,0\n120,12\n")
    sources = [
        {"length_mi": 1, "arrival": {"kind": "rates", "file": file}}
        for file in (hits, tmp_path / "hits.csv")
    ]
    same_runs(
        *(lotka.run({"vms": [{"mips": 1}], "workload": [one]}, cloudlets=True) for one in sources)
    )
    matrix = {"file": np.array([[3.0, 5], [7, 2]]), "format": "etc"}
    scenario = {
        "vms": [{"count": 2, "mips": 1}],
        "workload": [matrix],
        "policies": {"scheduler": "met"},
    }
    assert lotka.run(scenario).runs.makespan_s[0] == 3


def test_each_level_of_an_index_is_judged_alone():
    jobs = pd.DataFrame({"arrival_s": [0, 100, 200], "length_mi": 1000})
    doubled = jobs.set_index("length_mi", drop=False).set_index("arrival_s", append=True)
    assert finishes(doubled) == [1, 101, 201]
    assert finishes(pd.concat([jobs[:1], jobs[1:]], keys=[5, 9])) == [1, 101, 201]
    with pytest.warns(lotka.LotkaWarning, match="index has no name, so it is left out"):
        assert finishes(jobs.set_index("arrival_s").rename_axis(None)) == [1, 2, 3]


def test_a_fault_in_a_frame_names_its_setting_and_row():
    with pytest.raises(
        lotka.InputError, match=r"the DataFrame of workload.0.file, row 1 from 0: column"
    ):
        finishes(pd.DataFrame({"arrival_s": [0, 1, 2], "length_mi": [4, -2, 1]}))


def test_results_keep_their_frames_and_can_be_moved(three, tmp_path):
    table = three["workload"][0]["file"]
    three["sweep"] = {"workload.0.file": [table, table[:2]]}
    lotka.run(three, out=tmp_path / "direct")
    lotka.run(three).save(tmp_path / "saved")
    lotka.run(three, out=tmp_path / "gone/whole").save(tmp_path / "copied")
    lotka.run(tmp_path / "gone/whole", out=tmp_path / "rerun")
    for shard in range(2):
        lotka.run(three, out=tmp_path / f"gone/{shard}", shard=f"{shard}/2")
    cli("merge", tmp_path / "gone/0", tmp_path / "gone/1", "--out", tmp_path / "merged")
    shutil.rmtree(tmp_path / "gone")
    for name in ("direct", "saved", "copied", "rerun", "merged"):
        moved = (tmp_path / name).rename(tmp_path / f"{name} moved")
        again = cli("run", moved / "manifest.yaml", "--out", tmp_path / f"{name} again")
        assert (again.returncode, again.stderr) == (0, "")
        assert files_of(tmp_path / f"{name} again") == files_of(moved)


def test_results_of_a_sweep_over_files_open_in_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder, length in (("x", 1), ("y", 2)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.csv").write_text(f"length_mi\n{length}\n")
    sweep = {"workload.0.file": ["x/a.csv", "y/a.csv"]}
    lotka.run({"vms": [{"mips": 1}], "workload": [{"file": "x/a.csv"}], "sweep": sweep}, out="x")
    lotka.open("x").save("deep/copy")
    runs = lotka.open("deep/copy").runs
    assert runs.set_index("workload.0.file").makespan_s.to_dict() == {"x/a.csv": 1, "y/a.csv": 2}


def test_results_can_pass_between_processes(web, tmp_path):
    for results in (lotka.run(web), lotka.run(web, out=tmp_path)):
        copy = pickle.loads(pickle.dumps(results))
        assert str(copy) == str(results)
        same_runs(copy, results, ("runs", "summary", "timeline"))


@pytest.mark.parametrize("scheduler", ['"mct"', "Mine"])
def test_a_program_may_end_while_a_daemon_thread_runs_a_study(web, scheduler):
    code = f"""
import threading, time, lotka
class Mine:
    def schedule(self, cloudlet, vms, cloud): return vms[0]
edits = {{"replications": 900_000, "policies.scheduler": {scheduler}}}
threading.Thread(target=lambda: lotka.run({web}, set=edits), daemon=True).start()
time.sleep(0.7)
"""
    ended = subprocess.run([sys.executable, "-B", "-c", code], capture_output=True)
    assert (ended.returncode, ended.stderr) == (0, b"")


class Fixed:
    def __init__(self, size=4):
        self.size = size

    def scale(self, cloud):
        lotka.record("miss", abs(self.size - 7))
        return self.size


def test_a_policys_setting_is_tuned_for_what_it_records(web):
    aim = {"minimize": "miss", "runs": 200, "vary": {"policies.scaler.size": {"min": 4, "max": 10}}}
    edits = {"policies.scaler": python(interval_s=5), "tune": aim}
    tuning = lotka.tune(web, set=edits, policies={"mine": Fixed})
    assert lotka.run(tuning.scenario, policies={"mine": Fixed}).runs.miss.tolist() == [0, 0]
    assert len(tuning.trials) > 1
    # A class that was given in place of a name comes back as it was given.
    tuning = lotka.tune(web, set=edits | {"policies.scaler": {"kind": Fixed, "interval_s": 5}})
    assert lotka.run(tuning.scenario).runs.miss.tolist() == [0, 0]


def test_tuning_gives_the_files_of_the_command_line(tmp_path):
    scenario = SOURCE / "scenarios/templates/tune-an-autoscaler.yaml"
    cli("tune", scenario, "--set", "tune.runs=60", "--out", tmp_path / "cli")
    tuning = lotka.tune(scenario, set={"tune.runs": 60}, out=tmp_path / "py")
    assert files_of(tmp_path / "py") == files_of(tmp_path / "cli") != {}
    again = lotka.tune(scenario, set={"tune.runs": 60}, out=tmp_path / "py", resume=True)
    assert again.tuned.equals(tuning.tuned)
    assert again.scenario == tuning.scenario


# One search of this takes many minutes, and reports nothing meanwhile.
ENDLESS = {
    "vms": [{"count": 200, "mips": 1}],
    "workload": [{"count": 5000, "length_mi": {"kind": "exponential", "mean": 9}}],
    "policies": {"scheduler": {"kind": "ga", "evaluations": 1e9}},
}


def test_ctrl_c_stops_a_run_while_other_threads_go_on():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    # This thread can run only if the study has released the GIL.
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        lotka.run(ENDLESS)
    signal.signal(signal.SIGINT, before)


def test_progress_is_reported_and_can_stop_a_study(web, tmp_path, capsys):
    def give_up(done, total):
        assert total == 100_000
        raise TimeoutError(done)

    with pytest.raises(TimeoutError):
        lotka.run(web, set={"replications": 100_000}, progress=give_up, out=tmp_path)
    with pytest.warns(lotka.LotkaWarning, match="was stopped"):
        assert 0 < len(lotka.open(tmp_path).runs) < 100_000


def test_the_package_needs_neither_qt_nor_gymnasium():
    code = """
import sys, lotka
print("gymnasium" in sys.modules, "libQt" in open("/proc/self/maps").read())
"""
    assert subprocess.check_output([sys.executable, "-B", "-c", code], text=True) == "False False\n"


def test_the_package_has_the_engines_version():
    assert f'\nversion = "{lotka.__version__}"' in (SOURCE / "pyproject.toml").read_text()


def test_the_learner_in_numpy_learns(monkeypatch):
    monkeypatch.syspath_prepend(SOURCE / "scenarios/python")
    import learn_scheduler

    def response(weights):
        runs = learn_scheduler.compare(weights).runs
        return runs.groupby("variant").response_mean_s.mean()

    learned = response(learn_scheduler.train())
    assert learned["learned"] < learned["least-connections"] < learned["round-robin"]
    # Weights that add the wait to the run time are mct, which checks the features.
    assert response(np.array([1.0, 1, 0, 0]))["learned"] == pytest.approx(learned["mct"])
