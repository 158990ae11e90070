"""The speed and memory of the Python package, beside what it is held to."""

import json
import subprocess
import tempfile
import time
from pathlib import Path

import gymnasium
import numpy as np

import lotka
from lotka.gym import ScalingEnv, SchedulingEnv

CLI = Path(lotka.__file__).parents[2] / "bin/lotka-cli"


def stream(cloudlets, vms=10):
    arrival = {"kind": "poisson", "rate_per_s": 0.7 * vms}
    length = {"kind": "exponential", "mean": 1000}
    return {
        "vms": [{"count": vms, "mips": 1000}],
        "workload": [
            {"count": cloudlets, "arrival": arrival, "length_mi": length, "deadline_s": 5}
        ],
    }


def best_seconds(work, times=5):
    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(times))


def steps_per_second(env, count=100_000):
    actions = np.random.default_rng(0).integers(env.action_space.n, size=count).tolist()

    def play():
        env.reset(seed=0)
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    return count / best_seconds(play)


def resident_mb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def report_steps():
    pooled = stream(100_000)
    pooled["vms"][0]["pool"] = 20
    for name, env in {
        "CartPole, without wrappers": gymnasium.make("CartPole-v1").unwrapped,
        "SchedulingEnv, 10 VMs": SchedulingEnv(stream(10_000)),
        "SchedulingEnv, 100 VMs": SchedulingEnv(stream(10_000, 100)),
        "ScalingEnv, 70 cloudlets a step": ScalingEnv(pooled, interval_s=10, changes=[0]),
    }.items():
        print(f"{name}: {steps_per_second(env):,.0f} steps a second")


def report_resets():
    for cloudlets in (100, 10_000, 1_000_000):
        env = SchedulingEnv(stream(cloudlets))
        count = max(5, 200_000 // cloudlets // 2)
        draw = best_seconds(lambda env=env, n=count: [env._case.draw_workload(i) for i in range(n)])
        reset = best_seconds(lambda env=env, n=count: [env.reset() for _ in range(n)])
        print(
            f"{cloudlets:,} cloudlets: a reset takes {reset / count * 1e6:,.0f} us, "
            f"and drawing them {draw / count * 1e6:,.0f} us"
        )
    env = SchedulingEnv(stream(10))
    for reset in range(1_010_000):
        if reset == 10_000:
            before = resident_mb()
        env.reset()
        env.step(0)
    print(f"A million resets in mid-episode add {resident_mb() - before:.2f} MB")


def report_studies():
    class Shortest:
        def schedule(self, cloudlet, vms, cloud):
            return min(vms, key=lambda vm: vm.free_at_s)

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "study.yaml")
        file.write_text(json.dumps(stream(1_000_000) | {"replications": 20}))
        for out in (None, Path(folder, "out")):
            command = [CLI, "run", file, *(["--out", out] if out else [])]
            in_cli = best_seconds(
                lambda c=command: subprocess.run(c, check=True, capture_output=True)
            )
            here = best_seconds(lambda out=out: lotka.run(file, out=out).summary)
            print(
                f"20 million cloudlets, {'with' if out else 'without'} files: "
                f"lotka.run {here:.2f} s, lotka-cli {in_cli:.2f} s"
            )
    seconds = best_seconds(lambda: lotka.run(stream(100_000), set={"policies.scheduler": Shortest}))
    print(f"A policy that looks at 10 VMs: {100_000 / seconds:,.0f} decisions a second")


if __name__ == "__main__":
    report_steps()
    report_resets()
    report_studies()
