"""The types of the engine's module. `help` on any field, or the manual's reference, explains it."""

from collections.abc import Callable, Iterable
from typing import Any, Final, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from lotka.errors import Problem
from lotka.policy import Evaluation
from lotka.scenario import Plain, Request, StrPath

version: str

class Cloudlet:
    """A piece of work."""

    number: Final[int]
    length_mi: Final[float]
    pes: Final[int]
    arrival_s: Final[float]
    ram_mb: Final[float]
    source: Final[str]
    deadline_s: Final[float | None]
    category: Final[str | None]
    region: Final[str | None]
    input_mb: Final[float | None]
    output_mb: Final[float | None]
    operation: Final[str | None]
    request: Final[int | None]
    tries: Final[int | None]
    vm: Final[int | None]
    level: Final[int | None]
    start_s: Final[float]
    finish_s: Final[float]
    response_s: Final[float]
    late: Final[bool | None]
    runtime_s: Final[dict[int, float] | None]
    parents: Final[list[int]]
    parent_bytes: Final[list[float]]

class Vm:
    """A VM. It is always the same object."""

    number: Final[int]
    id: Final[int]
    group: Final[str]
    mips: Final[float]
    pes: Final[int]
    ram_mb: Final[float]
    bandwidth_mbps: Final[float]
    datacenter: Final[str]
    price_per_s: Final[float]
    free_at_s: Final[float]
    cloudlets: Final[int]
    running: Final[int]
    calling: Final[int]
    free_pes: Final[int]
    backlog_mi: Final[float]
    request_mips: Final[float]
    used_mips: Final[float]
    utilization: Final[float]
    load_mips: Final[float]
    history: Final[list[float]]
    moving: Final[bool]

class Group:
    """A VM group, in `scale`."""

    vms: Final[int]
    spare: Final[int]
    mips: Final[float]
    pes: Final[int]
    price_per_s: Final[float]

class Cloud:
    """The VMs and cloudlets of a policy: all, or those of one service or datacenter."""

    service: Final[str | None]

    time_s: Final[float]
    vms: Final[int]
    pending: Final[int]
    booting: Final[int]
    draining: Final[int]
    spare: Final[int]
    busy: Final[int]
    cloudlets: Final[int]
    running: Final[int]
    waiting: Final[int]
    completed: Final[int]
    workload_size: Final[int]
    utilization: Final[float]
    occupancy: Final[float]
    backlog: Final[float]
    response: Final[float]
    demand: Final[float]
    fewest_vms: Final[int]
    most_vms: Final[int]
    ready: Final[list[Vm]]
    groups: Final[dict[str, Group]]
    search: Final[Search]
    def cloudlet(self, position: int) -> Cloudlet: ...

class Datacenter:
    """A datacenter, in `route`."""

    number: Final[int]
    name: Final[str]
    region: Final[str | None]
    latency_ms: Final[float]
    time_s: Final[float]
    vms: Final[int]
    pes: Final[int]
    cloudlets: Final[int]
    running: Final[int]
    load: Final[float]
    pue: Final[float]
    price_per_s: Final[float]
    price_per_gb: Final[float]
    price_per_kwh: Final[float | None]
    carbon_g_per_kwh: Final[float | None]

class Host:
    """A host, for one decision."""

    number: Final[int]
    group: Final[str]
    datacenter: Final[str]
    mips: Final[float]
    pes: Final[int]
    capacity_mips: Final[float]
    ram_mb: Final[float]
    state: Final[str]
    vms: Final[int]
    free_mips: Final[float]
    free_ram_mb: Final[float]
    free_bandwidth_mbps: Final[float]
    free_storage_mb: Final[float]
    down: Final[bool]
    power_w: Final[float]
    residents: Final[list[Vm]]
    load_mips: Final[float]
    def fits(self, vm: Vm) -> bool: ...
    def reserve(self, vm: Vm) -> bool: ...

class VmRequest:
    """The VM that `place` finds a host for, or one that waits in `scale_hosts`."""

    group: Final[str]
    mips: Final[float]
    pes: Final[int]
    ram_mb: Final[float]
    bandwidth_mbps: Final[float]
    storage_mb: Final[float]
    request_mips: Final[float]

class Search:
    """The evaluator and the budget of one batch.

    A plan is a VM for each cloudlet, or a position: a number for each, within `bounds`.
    """

    budget: Final[int]
    bounds: Final[list[tuple[float, float]]]
    def score(
        self,
        plan: Iterable[Vm] | Iterable[SupportsFloat],
        order: Iterable[SupportsIndex] | None = None,
    ) -> float: ...
    def evaluate(
        self,
        plan: Iterable[Vm] | Iterable[SupportsFloat],
        order: Iterable[SupportsIndex] | None = None,
    ) -> Evaluation: ...
    def heft_plan(self) -> tuple[list[Vm], list[int]]: ...

class Decision:
    """A question that a run puts to its policy. It has the hook's arguments as attributes."""

    hook: Final[str]
    time_s: Final[float]
    arguments: Final[tuple[Any, ...]]
    cloudlet: Final[Cloudlet]
    cloudlets: Final[list[Cloudlet]]
    vms: Final[list[Vm]]
    cloud: Final[Cloud]
    datacenters: Final[list[Datacenter]]
    #: A `VmRequest` in `place`, and otherwise a `Vm`.
    vm: Final[Any]
    waiting: Final[list[VmRequest]]
    hosts: Final[list[Host]]

def record(name: str, value: SupportsFloat) -> None:
    """Record a number from within a policy, for a timeline column and a metric of this name."""

def log(*values: object) -> None:
    """Write the values to the run's decisions, as print would, from within a policy."""

def rng() -> np.random.Generator:
    """Get the policy's own generator, which the scenario's seed and the replication decide."""

# The rest serves the package alone.

seen_workload_warning: str

def current_workload() -> int: ...
def warn(text: str, /) -> None: ...
def current_draws() -> tuple[int, int]: ...
def current_decision() -> Decision: ...

_Show = Callable[[int, int, str], object] | None

class Outcome:
    text: Final[str]
    replaced: Final[str]
    runs: Final[int]
    stopped: Final[bool]
    in_memory: Final[bool]
    # Each is a message, with the title of its case and its replication.
    failures: Final[list[tuple[str, str, int]]]
    warnings: Final[list[tuple[str, str, int]]]
    def table(self, file: str, /) -> bytes: ...
    def save(self, folder: StrPath, replace: bool, /) -> None: ...

class Study:
    warnings: Final[list[Problem]]
    def __init__(self, request: Request, jobs: int, skips_faulty_points: bool, /) -> None: ...
    def check_plans(self) -> list[Problem]: ...
    def run(
        self,
        out: StrPath | None,
        cloudlets: bool,
        shard: str,
        resume: bool,
        replace: bool,
        show: _Show,
        /,
    ) -> Outcome: ...
    def tune(
        self, out: StrPath | None, resume: bool, replace: bool, show: _Show, /
    ) -> tuple[Plain, dict[str, bytes], str, str]: ...
    def survey(
        self, out: StrPath | None, resume: bool, replace: bool, show: _Show, /
    ) -> tuple[dict[str, bytes], str, str]: ...

def load(file: StrPath, /) -> Plain: ...
def open_results(folder: StrPath, /) -> Outcome: ...
def copy_results(source: StrPath, target: StrPath, replace: bool, /) -> None: ...
def table_files() -> list[str]: ...
def holds_table(folder: StrPath, file: str, /) -> bool: ...
def core_count() -> int: ...

class Case:
    warnings: Final[list[Problem]]
    settings: Final[Plain]
    seed: Final[int]
    duration_s: Final[float | None]
    # How many there can be, and the most MIPS and the most limited RAM that one can reserve.
    hosts: Final[tuple[int, float, float]]
    has_deadlines: Final[bool]
    services: Final[list[str]]
    most_vms: Final[int]
    vm_price_per_s: Final[float | None]
    def __init__(
        self,
        request: Request,
        variant: str | None,
        control: str,
        service: str | None,
        settings: Plain,
        /,
    ) -> None: ...
    def fingerprint(self, replication: int, /) -> int: ...
    def draw_workload(self, replication: int, /) -> int: ...

class SteppedRun:
    def __init__(self, case: Case, replication: int, samples: int, cloudlets: bool, /) -> None: ...
    def decision(self) -> Decision | None: ...
    def step(self, answer: object, /) -> Decision | None: ...
    def now(self) -> float: ...
    def is_midway(self) -> bool: ...
    def accrued(self) -> tuple[float, float, float, int, int, float, int]: ...
    def metrics(self) -> dict[str, float]: ...
    def table(self, file: str, /) -> bytes: ...
    def close(self) -> None: ...

class VmSlots:
    def __init__(self, count: int, /) -> None: ...
    def names(self) -> list[str]: ...
    def observe(self, decision: Decision, out: NDArray[np.float32], /) -> None: ...
    def masks(self, decision: Decision, /) -> list[bool]: ...
    def choose(self, decision: Decision, slot: int, /) -> tuple[Vm, int]: ...
