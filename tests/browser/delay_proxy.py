"""A loopback proxy that adds network delay and counts bytes, for HTTP and WebSocket alike."""

import queue
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit


class DelayProxy:
    """Adds `round_trip` seconds, half in each direction. `sent` counts bytes to the browser."""

    def __init__(self, url: str, round_trip: float) -> None:
        self._server_port = urlsplit(url).port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://localhost:{self._listener.getsockname()[1]}"
        self.round_trip = round_trip
        self.sent = 0
        _in_background(self._accept)

    def close(self) -> None:
        self._listener.close()

    def _accept(self) -> None:
        while True:
            browser, _ = self._listener.accept()
            server = socket.create_connection(("localhost", self._server_port))
            self._relay(browser, server, counted=False)
            self._relay(server, browser, counted=True)

    def _relay(self, source: socket.socket, target: socket.socket, *, counted: bool) -> None:
        in_flight: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
        target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

        def receive() -> None:
            with suppress(OSError):
                while chunk := source.recv(1 << 20):
                    self.sent += len(chunk) * counted
                    in_flight.put((time.monotonic() + self.round_trip / 2, chunk))
            in_flight.put((0, b""))

        def deliver() -> None:
            for due, chunk in iter(in_flight.get, (0, b"")):
                time.sleep(max(0, due - time.monotonic()))
                target.sendall(chunk)
            target.shutdown(socket.SHUT_RDWR)

        _in_background(receive)
        _in_background(deliver)


def _in_background(work: Callable[[], None]) -> None:
    def run() -> None:
        with suppress(OSError):  # either end may hang up at any time
            work()

    threading.Thread(target=run, daemon=True).start()
