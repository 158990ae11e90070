"""Starts Gunicorn and HAProxy on loopback, and stops them again."""

import asyncio
import contextlib
import socket
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from traces import ask

BACKLOG = 4096


@dataclass(frozen=True)
class Client:
    """A caller's timeout, and its further tries after a timeout or a failure."""

    timeout_s: float = 60
    retries: int = 0


class Programs(contextlib.ExitStack):
    """Each method starts one program and returns its port. All end with the `with` block."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self._servers: list[int] = []

    async def ready(self) -> None:
        """Wait until every server answers, as one that is starting would slow the others."""
        await asyncio.sleep(0)  # The other systems of the batch start theirs.
        for port in list(self._servers):
            await ask(port, 0)

    def server(
        self,
        *,
        speed: float | None,
        threads: int = 1,
        own_size: float | None = None,
        next_port: int | None = None,
        core: int | None = None,
    ) -> int:
        """Start Gunicorn with `service.application`, on that core alone if one is given."""
        with self._listen() as listener:
            pinned = [] if core is None else ["taskset", "--cpu-list", str(core)]
            gunicorn = [
                *(sys.executable, "-B", "-m", "gunicorn", "--log-level=error", "--keep-alive=0"),
                *(f"--bind=fd://{listener.fileno()}", f"--pythonpath={Path(__file__).parent}"),
                *("--worker-class=gthread", f"--threads={threads}", "--graceful-timeout=0"),
                *(f"--backlog={BACKLOG}", f"--worker-connections={BACKLOG}"),
                "--worker-tmp-dir=/dev/shm",  # Its heartbeat would wait for a busy disk.
                f"service:application({speed}, {own_size}, {next_port})",
            ]
            self._servers.append(self._start(pinned + gunicorn, listener))
            return self._servers[-1]

    def proxy(self, servers: dict[int, str], client: Client, balance: str = "roundrobin") -> int:
        """Start HAProxy before `servers`, which gives each port its options."""
        with self._listen() as listener:
            lines = [
                "global",
                "nbthread 1",
                f"maxconn {BACKLOG}",
                "listen web",
                f"bind fd@{listener.fileno()}",
                "mode http",
                "option httpclose",
                *(f"timeout {stage} 60s" for stage in ("connect", "client", "queue")),
                f"timeout server {round(client.timeout_s * 1000)}ms",
                f"retries {client.retries}",
                "retry-on response-timeout 503",
                f"balance {balance}",
                *(f"server s{port} 127.0.0.1:{port} {rest}" for port, rest in servers.items()),
            ]
            configuration = self.folder / f"haproxy-{listener.getsockname()[1]}.cfg"
            configuration.write_text("\n".join(lines) + "\n")
            return self._start(["/usr/sbin/haproxy", "-db", "-f", str(configuration)], listener)

    @staticmethod
    def _listen() -> socket.socket:
        """A socket that the program inherits, so that no other can take its port first."""
        return socket.create_server(("127.0.0.1", 0), backlog=BACKLOG)

    def _start(self, command: list[str], listener: socket.socket) -> int:
        process = self.enter_context(subprocess.Popen(command, pass_fds=[listener.fileno()]))
        self.callback(process.terminate)
        return int(listener.getsockname()[1])
