"""Checking, running, tuning and opening whole studies."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from lotka import _core
from lotka.errors import InputError, Problem, RunError, in_python_terms, warn
from lotka.policy import PolicyMaker
from lotka.progress import Progress, reporter
from lotka.results import Results, Sensitivity, Tuning
from lotka.scenario import Request, Scenario, StrPath, typed

_MOST_LISTED = 5
_MOST_JOBS = 1024


def check(
    scenario: Scenario,
    *,
    set: Mapping[str, Any] | None = None,
    policies: Mapping[str, PolicyMaker] | None = None,
) -> list[Problem]:
    """Check a scenario without running it, and return its warnings.

    It raises InputError with every fault. The arguments are those of `run`.
    """
    request = Request(scenario, set, policies)
    with request.staged():
        study = _core.Study(request, _jobs_for(request, None), False)
        return request.explained(study.warnings + study.check_plans())


def run(
    scenario: Scenario,
    *,
    set: Mapping[str, Any] | None = None,
    policies: Mapping[str, PolicyMaker] | None = None,
    out: StrPath | None = None,
    cloudlets: bool = False,
    jobs: int | None = None,
    progress: Progress = None,
    resume: bool = False,
    replace: bool = False,
    shard: str = "0/1",
) -> Results:
    """Run every variant, point of the sweep and replication of a scenario.

    Args:
        scenario: The path of a YAML file, or a dict with the same keys. A DataFrame can
            stand wherever a table's `file` does.
        set: Dotted paths and their new values, as with `--set`. None removes a setting.
        policies: The class behind each `{"kind": "python", "name": NAME}`.
        out: A folder for the files, which the window and `lotka figures` open.
        cloudlets: Also keep a row for each cloudlet.
        jobs: Threads. By default there is one for each core; with `policies`, there is
            only the caller's.
        progress: Whether to show a line on standard error, or a function of the runs that
            are done and the runs in all. By default a terminal or a notebook shows it.
        resume: Go on with the runs that `out` already holds.
        replace: Replace what `out` holds, even if that is another study.
        shard: "I/N" runs part I of N, counting from 0, for `lotka-cli merge`.

    Raises:
        InputError: The scenario or one of its files is at fault.
        RunError: Some runs failed. It has the results of the others.
        KeyboardInterrupt: At Ctrl+C. Like an exception in a policy, that stops the study,
            and leaves the finished runs in `out`.
    """
    request = Request(scenario, set, policies)
    _require_folder(out, resume, replace)
    with request.staged(out), reporter(progress) as show:
        study = _core.Study(request, _jobs_for(request, jobs), True)
        for problem in request.explained(study.warnings):
            warn(problem)
        outcome = study.run(out, cloudlets, str(shard), resume, replace, show)
    results = Results(outcome, out, request)
    if outcome.replaced:
        warn(in_python_terms(outcome.replaced))
    first_of_each = {message: (case, number) for message, case, number in outcome.warnings[::-1]}
    for message, (case, number) in list(first_of_each.items())[:_MOST_LISTED]:
        warn(f"{message} [{case}, replication {number}]")
    if (rest := len(first_of_each) - _MOST_LISTED) > 0:
        warn(f"and {rest:,} more; results.table('warnings') has them all")
    if failures := outcome.failures:
        problems = [
            Problem(f"{in_python_terms(message)} [{case}, replication {number}]")
            for message, case, number in failures[:_MOST_LISTED]
        ]
        kept = f" {out} keeps its more complete results." if out and not results.folder else ""
        count = (
            f"{len(failures):,} of {outcome.runs:,} runs failed; this error's results has the rest."
        )
        error = RunError([*request.explained(problems), Problem(count + kept)])
        error.results = results
        raise error
    return results


def tune(
    scenario: Scenario,
    *,
    set: Mapping[str, Any] | None = None,
    policies: Mapping[str, PolicyMaker] | None = None,
    out: StrPath | None = None,
    jobs: int | None = None,
    progress: Progress = None,
    resume: bool = False,
    replace: bool = False,
) -> Tuning:
    """Search for each variant's best settings, as the scenario's `tune` says.

    The arguments are those of `run`. The sweep is left aside.
    """
    request = Request(scenario, set, policies)
    _require_folder(out, resume, replace)
    with request.staged(out), reporter(progress) as show:
        tuned, tables, report, replaced = _planned(request, jobs).tune(out, resume, replace, show)
    if replaced:
        warn(in_python_terms(replaced))
    return Tuning(request.restored(typed(tuned)), tables, report)


def sensitivity(
    scenario: Scenario,
    *,
    set: Mapping[str, Any] | None = None,
    policies: Mapping[str, PolicyMaker] | None = None,
    out: StrPath | None = None,
    jobs: int | None = None,
    progress: Progress = None,
    resume: bool = False,
    replace: bool = False,
) -> Sensitivity:
    """Run every variant in the same sampled worlds, as the scenario's `sensitivity` says.

    The arguments are those of `run`. The sweep is left aside.
    """
    request = Request(scenario, set, policies)
    _require_folder(out, resume, replace)
    with request.staged(out), reporter(progress) as show:
        tables, report, replaced = _planned(request, jobs).survey(out, resume, replace, show)
    if replaced:
        warn(in_python_terms(replaced))
    return Sensitivity(tables, report)


def open(folder: StrPath) -> Results:
    """Open a folder of results, whichever of Lotka's programs wrote it."""
    outcome = _core.open_results(folder)
    if outcome.stopped:
        warn(f"{folder}: this study was stopped, with {outcome.runs:,} of its runs finished")
    return Results(outcome, folder)


def _planned(request: Request, jobs: int | None) -> _core.Study:
    study = _core.Study(request, _jobs_for(request, jobs), False)
    for problem in request.explained(study.warnings + study.check_plans()):
        warn(problem)
    return study


def _jobs_for(request: Request, jobs: int | None) -> int:
    if jobs is None:  # Threads that take turns in Python are slower than one.
        return 1 if request.policies else _core.core_count()
    if not 1 <= jobs <= _MOST_JOBS:
        raise InputError(f"jobs is {jobs}; give a number from 1 to the limit of {_MOST_JOBS:,}")
    return jobs


def _require_folder(out: StrPath | None, resume: bool, replace: bool) -> None:
    if out is None and (resume or replace):
        raise InputError("resume and replace are about the runs in a folder; add out")
