"""The systems that are compared. Each is started for real, and described to Lotka.

A description takes its speeds and latencies from requests that were sent one at a time.
"""

import os
from dataclasses import asdict, dataclass

from programs import Client, Programs
from traces import Scenario, at_low_load


@dataclass(frozen=True)
class System:
    """Where the real system listens, and its scenario."""

    port: int
    scenario: Scenario


async def delay_s(port: int) -> float:
    """The part of an empty request's response that is not the server's CPU time."""
    empty = await at_low_load(port, 0)
    return empty.response_s - empty.cpu_s


async def mips_of(port: int, size: float) -> float:
    """The speed at which a request of this size takes the time that it takes the server."""
    delay = await delay_s(port)
    return size / ((await at_low_load(port, size)).response_s - delay)


def service(name: str, round_trip_s: float, **keys: object) -> Scenario:
    """A service of a scenario, whose latency is paid in both directions."""
    return {"name": name, "latency_ms": 1000 * max(0, round_trip_s) / 2, **keys}


SPEEDS = (1, 1, 2, 4)
BALANCES = {
    "round-robin": ("roundrobin", ""),
    "weighted-round-robin": ("roundrobin", "weight {speed}"),
    "least-connections": ("leastconn", ""),
    "throttled": ("first", "maxconn 1"),
}


async def balanced(programs: Programs, scheduler: str, mean_size: float) -> System:
    """HAProxy before four servers of unequal speeds, each of which takes one request at a time."""
    balance, options = BALANCES[scheduler]
    servers = {programs.server(speed=speed): options.format(speed=speed) for speed in SPEEDS}
    port = programs.proxy(servers, Client(), balance)
    await programs.ready()
    vms = [
        {"name": f"s{server}", "mips": await mips_of(server, mean_size), "sharing": "space"}
        for server in servers
    ]
    # A proxy of its own times the way to one server, and leaves the balancer's turns untouched.
    way_s = await delay_s(programs.proxy({next(iter(servers)): ""}, Client()))
    web = service("web", way_s, vms=[vm["name"] for vm in vms])
    return System(
        port,
        {
            "vms": vms,
            "services": [web],
            "workload": [{"service": "web"}],
            "policies": {"scheduler": scheduler},
        },
    )


async def on_one_core(programs: Programs, servers: int, threads: int, mean_size: float) -> System:
    """HAProxy's round robin before servers that compute, and all share one core."""
    core = max(os.sched_getaffinity(0))
    ports = [programs.server(speed=None, threads=threads, core=core) for _ in range(servers)]
    port = programs.proxy(dict.fromkeys(ports, ""), Client())
    await programs.ready()
    mips = await mips_of(ports[0], mean_size)
    way_s = await delay_s(programs.proxy({ports[0]: ""}, Client()))
    host = {"pes": 1, "mips": mips, "overcommit": {"cpu": servers}}
    return System(
        port,
        {
            "datacenters": [{"hosts": [host]}],
            "vms": [{"name": "web", "count": servers, "mips": mips, "concurrency": threads}],
            "services": [service("web", way_s)],
            "workload": [{"service": "web"}],
            "policies": {"scheduler": "round-robin"},
        },
    )


async def chain(programs: Programs, outer: Client, inner: Client, sizes: list[float]) -> System:
    """Three services, each behind an HAProxy that keeps its caller's timeout and retries.

    `front` calls `middle` as the `outer` client, and `middle` calls `back` as the `inner` one. The
    two callers have 32 threads each. `sizes` is the work of each; `front`'s is a mean, as it does
    the request's work.
    """
    front_size, middle_size, back_size = sizes
    threads = 32
    back = programs.server(speed=1, own_size=back_size)
    to_back = programs.proxy({back: ""}, inner)
    middle = programs.server(speed=1, threads=threads, own_size=middle_size, next_port=to_back)
    to_middle = programs.proxy({middle: ""}, outer)
    front = programs.server(speed=1, threads=threads, next_port=to_middle)
    port = programs.proxy({front: ""}, Client())

    # `back` has no work that could be left out, so a twin of it tells its work from its delay.
    twin = programs.server(speed=1)
    await programs.ready()
    mips = await mips_of(twin, back_size)
    back_s, middle_s, front_s = [
        (await at_low_load(way, front_size)).response_s for way in (to_back, to_middle, port)
    ]
    vm = {"mips": mips, "sharing": "space"}

    def call(callee: str, client: Client) -> list[Scenario]:
        return [{"to": callee, "client": asdict(client)}]

    # What a service adds to its callee's response, beyond its own work, is its latency.
    return System(
        port,
        {
            "vms": [
                {"name": "front", "concurrency": threads, **vm},
                {"name": "middle", "concurrency": threads, **vm},
                {"name": "back", **vm},
            ],
            "services": [
                service(
                    "front", front_s - middle_s - front_size / mips, calls=call("middle", outer)
                ),
                service(
                    "middle",
                    middle_s - back_s - middle_size / mips,
                    calls=call("back", inner),
                    length_mi=middle_size,
                ),
                service("back", back_s - back_size / mips, length_mi=back_size),
            ],
            "workload": [{"service": "front"}],
        },
    )
