"""Draws a trace of requests, and plays it to a real port or to Lotka."""

import asyncio
import csv
import json
import random
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

Scenario = dict[str, Any]
# For each request of a trace, its response time in seconds, or None if it failed.
Responses = list[float | None]


class Request(NamedTuple):
    """A size is milliseconds of work at speed 1. Lotka takes it as MI."""

    arrival_s: float
    size: float


def draw(mean_size: float, rates: list[tuple[float, float]], seed: int) -> list[Request]:
    """Poisson arrivals with exponential sizes. A rate is (until when, how many a second)."""
    stream = random.Random(seed)
    trace = []
    from_s = 0.0
    for until_s, rate in rates:
        while (from_s := from_s + stream.expovariate(rate)) < until_s:
            trace.append(Request(from_s, stream.expovariate(1 / mean_size)))
        from_s = until_s
    return trace


async def ask(port: int, size: float) -> float | None:
    """Send one request. Returns the CPU seconds that the server has used, or None on a failure."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(f"GET /{size} HTTP/1.0\r\n\r\n".encode())
    head, _, body = (await reader.read()).partition(b"\r\n\r\n")
    writer.close()
    return float(body) if head.split()[1] == b"200" else None


async def send(port: int, trace: list[Request]) -> tuple[Responses, float]:
    """Send each request at its time, whether or not the earlier ones have been answered.

    Also returns the most by which a request left late, which shows if the machine stalled.
    """

    async def timed(size: float) -> float | None:
        sent = time.monotonic()
        return None if await ask(port, size) is None else time.monotonic() - sent

    start = time.monotonic()
    under_way = []
    most_late_s = 0.0
    for request in trace:
        await asyncio.sleep(start + request.arrival_s - time.monotonic())
        most_late_s = max(most_late_s, time.monotonic() - start - request.arrival_s)
        under_way.append(asyncio.create_task(timed(request.size)))
    return list(await asyncio.gather(*under_way)), most_late_s


@dataclass(frozen=True)
class LowLoad:
    """What a server takes for one request when it has no other."""

    response_s: float
    cpu_s: float


async def at_low_load(port: int, size: float) -> LowLoad:
    """Send requests of one size, each after a pause, and take the medians."""
    responses_s, cpus_s = [], []
    used_s = await ask(port, size)
    for _ in range(25):
        await asyncio.sleep(random.uniform(0.02, 0.1))  # Out of step with other systems.
        before_s, sent = used_s, time.monotonic()
        used_s = await ask(port, size)
        responses_s.append(time.monotonic() - sent)
        if used_s is None or before_s is None:
            raise RuntimeError(f"The server on port {port} fails even at low load.")
        cpus_s.append(used_s - before_s)
    return LowLoad(statistics.median(responses_s), statistics.median(cpus_s))


def simulate(cli: Path, scenario: Scenario, trace: list[Request]) -> Responses:
    """Run the trace as the scenario's one source."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = "".join(f"{request.arrival_s},{request.size}\n" for request in trace)
        (folder / "trace.csv").write_text("arrival_s,length_mi\n" + rows)
        source = scenario["workload"][0] | {"file": "trace.csv"}
        (folder / "scenario.yaml").write_text(json.dumps(scenario | {"workload": [source]}))
        command = [cli, "run", folder / "scenario.yaml", "--cloudlets", "--out", folder / "out"]
        subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)
        with (folder / "out" / "requests.csv").open() as file:
            return [
                float(row["answered_s"]) - float(row["arrival_s"])
                if row["status"] == "completed"
                else None
                for row in csv.DictReader(file)
            ]
