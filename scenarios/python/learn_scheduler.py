"""Learn a scheduler with NumPy alone, and compare it with the built-in ones.

The scheduler gives each VM a weighted sum of four features, and takes the least. The
cross-entropy method learns the weights: it tries a population of them, and moves towards
the best.

    python learn_scheduler.py [FOLDER]
"""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

import lotka

Weights = NDArray[np.float64]

SCENARIO: dict[str, Any] = {
    "name": "A scheduler that was learned",
    "replications": 20,
    "vms": [
        {"name": "slow", "count": 4, "mips": 500, "sharing": "space"},
        {"name": "fast", "count": 2, "mips": 2000, "sharing": "space"},
    ],
    "workload": [
        {
            "count": 400,
            "arrival": {"kind": "poisson", "rate_per_s": 4.5},
            "length_mi": {"kind": "exponential", "mean": 1000},
        }
    ],
}
# Studies count their replications from 0, so they never meet these.
FIRST_TRAINING_REPLICATION = 1_000_000


def choose(weights: Weights, cloudlet: lotka.Cloudlet, vms: list[lotka.Vm]) -> lotka.Vm:
    """Find the VM whose features have the least weighted sum."""
    features = [
        (vm.backlog_mi / vm.mips, cloudlet.length_mi / vm.mips, vm.cloudlets, vm.mips / 1000)
        for vm in vms
    ]
    return vms[int(np.argmin(np.array(features) @ weights))]


def mean_response(run: lotka.Run, weights: Weights, replication: int) -> float:
    """Play one episode."""
    run.reset(replication)
    for decision in run:
        run.step(choose(weights, decision.cloudlet, decision.vms))
    return run.metrics["response_mean_s"]


def train(generations: int = 15, population: int = 16, kept: int = 4) -> Weights:
    """Learn the weights. Within a generation, all candidates meet the same workload."""
    rng = np.random.default_rng(1)
    mean, spread = np.zeros(4), np.ones(4)
    with lotka.Run(SCENARIO, control="scheduler") as run:
        for generation in range(generations):
            candidates = rng.normal(mean, spread, (population, len(mean)))
            replication = FIRST_TRAINING_REPLICATION + generation
            responses = [mean_response(run, weights, replication) for weights in candidates]
            best = candidates[np.argsort(responses)[:kept]]
            mean, spread = best.mean(axis=0), best.std(axis=0) + 0.05
            print(f"generation {generation:2}: median response {np.median(responses):.2f} s")
    return mean


def compare(weights: Weights, out: str | None = None) -> lotka.Results:
    """Run the learned scheduler beside three built-in ones, on workloads that it never saw."""

    class Learned:
        def schedule(
            self, cloudlet: lotka.Cloudlet, vms: list[lotka.Vm], cloud: lotka.Cloud
        ) -> lotka.Vm:
            return choose(weights, cloudlet, vms)

    schedulers = {"learned": Learned} | {
        name: name for name in ("round-robin", "least-connections", "mct")
    }
    variants = [
        {"name": name, "set": {"policies.scheduler": kind}} for name, kind in schedulers.items()
    ]
    return lotka.run(SCENARIO, set={"variants": variants}, out=out)


if __name__ == "__main__":
    print(compare(train(), sys.argv[1] if len(sys.argv) > 1 else None))
