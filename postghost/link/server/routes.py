"""The link's routes. All but pairing need a device's token."""

import asyncio
import gzip
import re
import shutil
import threading
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from postghost.domain.errors import BadInput, NotFound, PostGhostError
from postghost.domain.media import EXTENSIONS, MediaFile, megabytes
from postghost.domain.times import SECOND
from postghost.link import messages
from postghost.link.files import is_hash, media_in
from postghost.link.messages import Arrival, CommandRequest, Handover, Inquiry, Move, News, Offer, Paired, Pairing, Poll
from postghost.link.pairing import machine_name
from postghost.link.server.commands import Commands, failure_of
from postghost.link.server.moves import Moves
from postghost.media.probe import MAX_BYTES
from postghost.media.thumbnails import ThumbnailRecipe
from postghost.services import Services
from postghost.store import codec, feed, replica, settings
from postghost.store.devices import Devices
from postghost.system import staging
from postghost.system.files import LargeFile

Handler = Callable[[Request, str], Awaitable[Response]]  # It is told the device's name.

_LOOK_SECONDS = 0.5  # Waking for it is most of an idle server's work.
_WORTH_PACKING = 1000


class _Turned(Exception):
    """A request is turned away with this status."""


def build(services: Services, closing: threading.Event) -> Starlette:
    link, commands, moves = _Link(services, closing), Commands(services), Moves(services)

    def checked(offer: Offer) -> list[MediaFile]:
        media_in(offer)
        return moves.check(offer)

    def thumbnail(recipe: ThumbnailRecipe) -> bytes:
        media_in(recipe)
        return services.library.kept_thumbnail(recipe)

    handlers: dict[str, Handler] = {
        "POST /changes": link.changes,
        "GET /snapshot": link.snapshot,
        "POST /commands": _json(CommandRequest, lambda order, device: commands.carry_out(device, order)),
        "POST /receipts": _json(Inquiry, lambda inquiry, _: commands.inquire(inquiry)),
        "POST /media/thumbnail": _json(ThumbnailRecipe, lambda recipe, _: thumbnail(recipe)),
        "GET /media/{name}": link.send_media,
        "PUT /media/{name}": link.take_media,
        "GET /staged/{name}": link.send_staged,
        "PUT /staged/{name}": link.take_staged,
        "DELETE /staged/{name}": link.drop_staged,
        "POST /move/check": _json(Offer, lambda offer, _: checked(offer)),
        "POST /move/announce": _json(Arrival, lambda arrival, _: moves.expect(arrival)),
        "POST /move/adopt": _json(Handover, lambda handover, _: moves.adopt(handover)),
        "POST /move/refuse": _json(Move, lambda move, _: moves.refuse(move)),
        "POST /return/offer": _json(type(None), lambda nothing, _: moves.offer()),
        "POST /return/retire": _json(Move, moves.give_back),
        "POST /return/keep": _json(Move, lambda move, _: moves.keep(move)),
        "POST /return/done": _json(Move, lambda move, _: moves.let_go(move)),
        "POST /return/abandon": _json(Move, moves.abandon),
    }
    routes = [
        Route(path, link.answering(partial(link.admitted, handler)), methods=[method])
        for (method, path), handler in ((key.split(), handler) for key, handler in handlers.items())
    ]
    return Starlette(routes=[Route("/pair", link.answering(link.pair), methods=["POST"]), *routes])


class _Link:
    def __init__(self, services: Services, closing: threading.Event) -> None:
        self._services, self._db, self._home, self._closing = services, services.db, services.home, closing
        self._devices = Devices(services.home)
        self._one_guess_at_a_time = asyncio.Lock()

    def answering(self, handle: Callable[[Request], Awaitable[Response]]) -> Callable[[Request], Awaitable[Response]]:
        async def answer(request: Request) -> Response:
            try:
                return await handle(request)
            except _Turned as turned:
                headers = {messages.VERSION_HEADER: messages.VERSION} if turned.args[0] == 426 else {}
                return Response(status_code=turned.args[0], headers=headers | {"Connection": "close"})
            except ClientDisconnect:
                return Response(status_code=400)
            except Exception as error:
                return _reply(failure_of(error, self._services), 409)

        return answer

    async def admitted(self, handler: Handler, request: Request) -> Response:
        """The token is checked before anything is read, and before the version is told."""
        device = self._device_of(request) or await self._turn_away()
        _require_same_version(request)
        return await handler(request, device)

    async def pair(self, request: Request) -> Response:
        try:
            pairing: Pairing = await _read(request, Pairing, messages.MAX_SMALL)
        except BadInput:
            await self._turn_away()
        async with self._one_guess_at_a_time:  # Not even a right guess is told before its turn.
            pass
        now, name = self._services.clock(), self._devices.name_of(pairing.token)
        if name is None:
            if len(pairing.token) < 32 or not self._devices.is_invited(pairing.secret, now):
                await self._turn_away()
            _require_same_version(request)
            wanted = re.sub(r"[^\w.-]+", "-", pairing.name)[:40] or "computer"
            admitted = await run_in_threadpool(self._devices.admit, pairing.secret, pairing.token, wanted, now)
            name = admitted or await self._turn_away()
        return _reply(Paired(machine_name(), name))

    async def changes(self, request: Request, device: str) -> Response:
        poll: Poll = await _read(request, Poll, messages.MAX_SMALL)
        deadline = time.monotonic() + (messages.POLL_SECONDS if poll.wait else 0)
        while True:
            version, news = await run_in_threadpool(self._news, poll)
            while self._db.version() == version and time.monotonic() < deadline and not self._closing.is_set():
                if news.batch is None or news.batch.through > poll.since.seq:
                    break
                await asyncio.sleep(_LOOK_SECONDS)
            if self._device_of(request) is None:  # It was removed while it waited.
                raise _Turned(401)
            is_empty = news.batch is not None and news.batch.through == poll.since.seq
            if not is_empty or time.monotonic() >= deadline or self._closing.is_set():
                return _reply(news)

    async def snapshot(self, request: Request, device: str) -> Response:
        name = staging.keep_folder(self._home)
        try:
            packed = await run_in_threadpool(self._pack_snapshot, staging.file_in(self._home, name))
        except BaseException:
            staging.remove(self._home, name)
            raise
        cleanup = BackgroundTask(staging.remove, self._home, name)
        return FileResponse(packed, headers={"Content-Encoding": "gzip"}, background=cleanup)

    async def send_media(self, request: Request, device: str) -> Response:
        path = self._services.library.path(_named_file(request))
        if not path.is_file():
            raise NotFound("The file is missing from the server's media folder.")
        return FileResponse(path)

    async def take_media(self, request: Request, device: str) -> Response:
        file = _named_file(request)
        with staging.new_folder(self._home) as folder:
            await _receive(request, folder / "file", MAX_BYTES)
            await run_in_threadpool(self._services.library.receive, folder / "file", file)
        return _reply(None)

    async def send_staged(self, request: Request, device: str) -> Response:
        path = staging.file_in(self._home, request.path_params["name"])
        if not path.is_file():
            raise NotFound("The file has not been written.")
        return FileResponse(path)

    async def take_staged(self, request: Request, device: str) -> Response:
        name = staging.keep_folder(self._home, request.path_params["name"])
        try:
            await _receive(request, staging.file_in(self._home, name), messages.MAX_FILE)
        except BaseException:
            staging.remove(self._home, name)
            raise
        return _reply(None)

    async def drop_staged(self, request: Request, device: str) -> Response:
        staging.remove(self._home, request.path_params["name"])
        return _reply(None)

    def _device_of(self, request: Request) -> str | None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        return self._devices.name_of(token) if scheme == "Bearer" else None

    async def _turn_away(self) -> Any:
        """All wrong guesses together get one answer a beat. A right token never waits behind them."""
        with self._db.read() as tx:
            beat = settings.load(tx).beat
        async with self._one_guess_at_a_time:
            await asyncio.sleep(beat / SECOND)
        raise _Turned(401)

    def _news(self, poll: Poll) -> tuple[int, News]:
        version = self._db.version()
        with self._db.read() as tx:
            return version, News.since(tx, poll.since)

    def _pack_snapshot(self, copy: Path) -> Path:
        with self._db.write(even_retired=True) as tx:
            feed.begin(tx)
        self._db.copy_to(copy)
        replica.prepare_snapshot(copy)
        with copy.open("rb") as plain, gzip.open(packed := copy.with_suffix(".gz"), "wb", compresslevel=1) as file:
            shutil.copyfileobj(plain, file)
        copy.unlink()
        return packed


def _json(kind: type[Any], work: Callable[[Any, str], object]) -> Handler:
    async def handle(request: Request, device: str) -> Response:
        return _reply(await run_in_threadpool(work, await _read(request, kind, messages.MAX_JSON), device))

    return handle


def _reply(value: object, status: int = 200) -> Response:
    body = msgspec.json.encode(value)
    if len(body) < _WORTH_PACKING:
        return Response(body, status, media_type="application/json")
    return Response(gzip.compress(body, 1), status, {"Content-Encoding": "gzip"}, "application/json")


def _require_same_version(request: Request) -> None:
    if request.headers.get(messages.VERSION_HEADER) != messages.VERSION:
        raise _Turned(426)


def _require_within(request: Request, most: int) -> int:
    """Every body names its length, and the server reads no more than that."""
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or "transfer-encoding" in request.headers:
        raise _Turned(411)
    if int(length) > most:
        raise _Turned(413)
    return int(length)


async def _read(request: Request, kind: type[Any], most: int) -> Any:
    _require_within(request, most)
    try:
        return codec.decode(await request.body(), kind)
    except codec.Unreadable as error:
        raise BadInput(f"The request cannot be read: {error}.") from None


async def _receive(request: Request, target: Path, most: int) -> None:
    length, free = _require_within(request, most), shutil.disk_usage(target.parent).free
    failure = PostGhostError(f"{machine_name()}'s disk is full: {megabytes(length)} do not fit.")
    if length > free:
        async for _ in request.stream():  # A caller that is still sending would not hear the answer.
            pass
        raise failure
    with LargeFile(target) as file:
        async for chunk in request.stream():
            await run_in_threadpool(file.write, chunk)


def _named_file(request: Request) -> MediaFile:
    name, mime = request.path_params["name"], request.query_params.get("type")
    if not is_hash(name) or mime not in EXTENSIONS:
        raise BadInput("A media file is named by its hash, and nothing else.")
    return MediaFile(name, mime, 0)
