"""Serving an ASGI app on a thread of its own. uvicorn is loaded only when one starts."""

import errno
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from postghost.domain.addresses import parse_listen_address
from postghost.domain.errors import PostGhostError

Build = Callable[[str, threading.Event], Any]  # is given the address, and what is set when the app is to close
_CAUSES: dict[int | None, str] = {errno.EADDRINUSE: "address already in use", errno.EACCES: "permission denied"}


class WebServer:
    def __init__(self, name: str, build: Build, identity: Callable[[], Path] | None = None) -> None:
        """`identity` gives a file with a key and its certificate, for TLS."""
        self._name, self._build, self._identity = name, build, identity
        self._turn = threading.Lock()
        self._stop: Callable[[], None] | None = None

    def serve(self, address: str) -> None:
        """In place of any address before it; "" stops. Raises PostGhostError, with nothing started."""
        with self._turn:
            if self._stop:
                self._stop()
                self._stop = None
            if address:
                self._stop = self._start(*parse_listen_address(address))

    def _start(self, host: str, port: int) -> Callable[[], None]:
        listener, closing = self._listen(host, port), threading.Event()
        try:
            identity = self._identity() if self._identity else None
            server = _server(self._build(f"{host}:{port}", closing), identity)
        except BaseException:
            listener.close()
            raise
        thread = threading.Thread(target=server.run, args=([listener],), name=self._name, daemon=True)
        thread.start()

        def stop() -> None:
            closing.set()
            server.end()
            thread.join(3)

        return stop

    def _listen(self, host: str, port: int) -> socket.socket:
        family = socket.AF_INET6 if host.startswith("[") else socket.AF_INET
        try:
            listener = socket.create_server((host.strip("[]"), port), family=family)
        except OSError as error:
            cause = _CAUSES.get(error.errno, "no such address on this computer")
            message = f"{self._name} cannot listen on {host}:{port}: {cause}. Choose another port."
            raise PostGhostError(message) from error
        # Connections inherit it. Without it, a reply's body waits 40 ms for the caller to acknowledge its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener


def _server(app: Any, identity: Path | None) -> Any:
    import asyncio

    import uvicorn

    class Restful(uvicorn.Server):
        """uvicorn looks ten times a second whether it is to stop, which is most of an idle server's work."""

        _wake: Callable[[], object] | None = None

        def end(self) -> None:
            self.should_exit = True
            if self._wake:
                with suppress(RuntimeError):  # Its loop has ended already.
                    self._wake()

        async def main_loop(self) -> None:
            woken, loop = asyncio.Event(), asyncio.get_running_loop()
            self._wake = lambda: loop.call_soon_threadsafe(woken.set)
            while not await self.on_tick(0):  # It also renews the Date header.
                with suppress(TimeoutError):
                    await asyncio.wait_for(woken.wait(), 5)

    config = uvicorn.Config(
        app,
        loop="asyncio",
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=identity is None,
        timeout_graceful_shutdown=1,
        timeout_keep_alive=75 if identity else 5,  # A new TLS connection costs two more round trips.
        ssl_certfile=identity,
    )
    return Restful(config)
