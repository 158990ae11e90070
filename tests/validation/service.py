"""The web application that Gunicorn serves in every experiment.

`GET /SIZE` does SIZE milliseconds of work, calls the next service if there is one, and answers
with the CPU seconds that this server has used since it started.
"""

import hashlib
import http.client
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any

StartResponse = Callable[[str, list[tuple[str, str]]], object]
Application = Callable[[dict[str, Any], StartResponse], Iterable[bytes]]


def compute(seconds: float) -> None:
    """Hash a password until this thread has had that much of a core.

    A fixed number of rounds would measure the drift of the machine's speed, and not the model.
    Hashing releases the GIL, so it is the kernel that shares the core among the threads.
    """
    fewest_rounds_per_s = 500_000
    end = time.thread_time() + seconds
    while (left := end - time.thread_time()) > 0:
        hashlib.pbkdf2_hmac("sha256", b"password", b"salt", 50 + int(left * fewest_rounds_per_s))


def application(speed: float | None, own_size: float | None, next_port: int | None) -> Application:
    """Make one server's application.

    Args:
        speed: The server sleeps for size / speed, for one request at a time, and so needs no core
            of its own. With None it computes.
        own_size: The size of this server's work, in place of the request's.
        next_port: Where the request goes next.
    """
    turn = threading.Lock()

    def work(size_ms: float) -> None:
        if speed is None:
            compute(size_ms / 1000)
        else:
            with turn:
                time.sleep(size_ms / 1000 / speed)

    def is_answered(port: int, path: str) -> bool:
        connection = http.client.HTTPConnection("127.0.0.1", port)
        connection.request("GET", path, headers={"Connection": "close"})
        with connection.getresponse() as response:
            return response.status == 200

    def answer(environ: dict[str, Any], start_response: StartResponse) -> Iterable[bytes]:
        path = environ["PATH_INFO"]
        work(float(path[1:]) if own_size is None else own_size)
        is_well = next_port is None or is_answered(next_port, path)
        body = str(time.process_time()).encode()
        status = "200 OK" if is_well else "503 Service Unavailable"
        start_response(status, [("Content-Length", str(len(body)))])
        return [body]

    return answer
