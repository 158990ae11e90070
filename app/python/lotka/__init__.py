"""Lotka simulates clouds: scheduling, autoscaling, consolidation and energy.

`run` and `tune` do what `lotka-cli` does, and give DataFrames. A policy can be a Python
class. `Run` steps through the decisions of one role, and `lotka.gym` has Gymnasium
environments.

    results = lotka.run("web.yaml", set={"replications": 20})
    results.summary
"""

from lotka._core import (
    Cloud,
    Cloudlet,
    Datacenter,
    Decision,
    Group,
    Host,
    Search,
    Vm,
    VmRequest,
    log,
    record,
    rng,
)
from lotka._core import version as __version__
from lotka.errors import (
    BudgetSpent,
    Error,
    InputError,
    LotkaWarning,
    Problem,
    RunError,
    StaleError,
)
from lotka.policy import Evaluation
from lotka.results import Results, Sensitivity, Tuning
from lotka.scenario import load
from lotka.stepping import Run, Totals
from lotka.studies import check, open, run, sensitivity, tune

__all__ = [
    "BudgetSpent",
    "Cloud",
    "Cloudlet",
    "Datacenter",
    "Decision",
    "Error",
    "Evaluation",
    "Group",
    "Host",
    "InputError",
    "LotkaWarning",
    "Problem",
    "Results",
    "Run",
    "RunError",
    "Search",
    "Sensitivity",
    "StaleError",
    "Totals",
    "Tuning",
    "Vm",
    "VmRequest",
    "__version__",
    "check",
    "load",
    "log",
    "open",
    "record",
    "rng",
    "run",
    "sensitivity",
    "tune",
]
