"""Sends traces through real programs on loopback and through Lotka, and prints both results.

docs/validation.md has the method and the figures.
"""

import argparse
import asyncio
import gc
import resource
import statistics
import tempfile
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import systems
from programs import Client, Programs
from traces import Request, Responses, draw, send, simulate

LOADS = (0.4, 0.6, 0.8)


@dataclass(frozen=True)
class Experiment:
    """One trace for one system."""

    name: str
    start: Callable[[Programs], Awaitable[systems.System]]
    trace: list[Request]


def balancers(seed: int) -> list[list[Experiment]]:
    """The load is a share of the most that the balancer can carry."""
    size = 100
    experiments = []
    for scheduler in systems.BALANCES:
        speeds = systems.SPEEDS
        speed = len(speeds) * min(speeds) if scheduler == "round-robin" else sum(speeds)
        start = partial(systems.balanced, scheduler=scheduler, mean_size=size)
        for load in LOADS:
            trace = draw(size, [(150, load * speed * 1000 / size)], seed)
            experiments.append(Experiment(f"{scheduler}, {load:.0%}", start, trace))
    return [experiments]


def cores(seed: int) -> list[list[Experiment]]:
    """Each of these needs the core to itself."""
    size = 25
    return [
        [
            Experiment(
                f"{name}, {load:.0%}",
                partial(systems.on_one_core, servers=servers, threads=threads, mean_size=size),
                draw(size, [(45, load * 1000 / size)], seed),
            )
        ]
        for name, servers, threads in (("64 threads", 1, 64), ("3 servers", 3, 1))
        for load in LOADS
    ]


def chains(seed: int) -> list[list[Experiment]]:
    """The load is that of the last service, which can take 25 calls a second."""
    size, back_size = 10, 40

    def chain(retries: int) -> Callable[[Programs], Awaitable[systems.System]]:
        outer, inner = Client(2.5, retries), Client(1, retries)
        return partial(systems.chain, outer=outer, inner=inner, sizes=[size, 4, back_size])

    steady = [
        Experiment(
            f"chain, {load:.0%}", chain(1), draw(size, [(150, load * 1000 / back_size)], seed)
        )
        for load in LOADS
    ]
    storm = draw(size, [(20, 10), (24, 50), (45, 10), (130, 1), (150, 10)], seed)
    stormy = [Experiment(f"storm, {retries} retries", chain(retries), storm) for retries in (0, 1)]
    return [steady + stormy]


# Each gives batches of experiments, and those of one batch run at the same time.
PARTS = {"balancers": balancers, "cores": cores, "chains": chains}


def figures(trace: list[Request], responses: Responses) -> tuple[float, float, float, float]:
    """The mean and p95 in ms, the number of failures, and when the last of them was sent."""
    answered = [1000 * seconds for seconds in responses if seconds is not None]
    failed = [r.arrival_s for r, seconds in zip(trace, responses, strict=True) if seconds is None]
    p95 = statistics.quantiles(answered, n=20)[-1]
    return statistics.mean(answered), p95, len(failed), max(failed, default=0)


def beside(real: float, predicted: float) -> str:
    """A measured figure, Lotka's, and Lotka's error."""
    if real == predicted == 0:
        return ""
    error = f"{predicted / real - 1:+.1%}" if real else ""
    return f"{real:8.1f}{predicted:8.1f}{error:>8}"


async def compare(cli: Path, batch: list[Experiment]) -> None:
    """Print a row for each experiment."""
    with tempfile.TemporaryDirectory() as folder, Programs(Path(folder)) as programs:
        started = await asyncio.gather(*(experiment.start(programs) for experiment in batch))
        pairs = list(zip(batch, started, strict=True))
        measured = await asyncio.gather(*(send(system.port, e.trace) for e, system in pairs))
    for (experiment, system), (responses, _) in zip(pairs, measured, strict=True):
        trace = experiment.trace
        real, predicted = (
            figures(trace, r) for r in (responses, simulate(cli, system.scenario, trace))
        )
        cells = "  ".join(map(beside, real, predicted))
        print(f"{experiment.name:26}{len(trace):8}  {cells}".rstrip(), flush=True)
    if (stall_s := max(late_s for _, late_s in measured)) > 0.02:
        print(
            f"The machine stalled for {1000 * stall_s:.0f} ms, which adds to the real times above."
        )


def main() -> None:
    """Run the parts that the command line names."""
    parser = argparse.ArgumentParser(prog="./dev validate", description=__doc__)
    parser.add_argument("--cli", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("part", nargs="?", choices=list(PARTS), help="all of them by default")
    parser.add_argument("--seed", type=int, default=1, help="draws other traces")
    arguments = parser.parse_args()

    # In a storm, every call that waits holds a socket.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    gc.disable()  # A collection would hold up the requests.

    headings = ("Mean (ms)", "p95 (ms)", "Failed requests", "Last failure (s)")
    print(" " * 34 + "".join(f"{heading:>26}" for heading in headings))
    print(f"{'Requests':>34}" + f"{'Real':>10}{'Lotka':>8}{'Error':>8}" * len(headings))
    for part in [arguments.part] if arguments.part else PARTS:
        for batch in PARTS[part](arguments.seed):
            asyncio.run(compare(arguments.cli, batch))


if __name__ == "__main__":
    main()
