"""Watches the plan for the window. SQLite is the truth; a signal only says to look again."""

from collections.abc import Callable
from typing import Protocol, runtime_checkable

from PySide6.QtCore import QObject, QTimer, Signal

from postghost.domain.accounts import Account
from postghost.domain.errors import PostGhostError
from postghost.domain.events import Topic
from postghost.domain.status import PumpState, Status
from postghost.planner import Planner
from postghost.planner.commands.status import ReadStatus
from postghost.ui.gui_thread import from_any_thread
from postghost.ui.tasks import Tasks

_WATCH_MS = 500
_QUIET_LOOKS = 10  # After so many that found nothing, it looks half as often: waking is most of an idle window's work.
_STATUS_MS = 20_000  # for what no write tells of, such as a pump that has stalled


@runtime_checkable
class Following(Protocol):
    """What keeps a linked computer's copy of the plan. It knows the status without asking the server."""

    on_news: Callable[[], object]

    def status(self) -> Status: ...


class Watcher(QObject):
    changed = Signal(object)  # a set of topics
    looked = Signal()
    status_changed = Signal()

    def __init__(self, planner: Planner, tasks: Tasks, parent: QObject, follower: Following | None = None) -> None:
        super().__init__(parent)
        self._planner, self._tasks = planner, tasks
        self._follower = follower
        if follower:
            follower.on_news = from_any_thread(self, self._take_news)
        self.accounts: dict[int, Account] = {}
        self.status: Status | None = None
        self._version: int | None = None
        self._quiet_looks = 0
        self._revisions: dict[Topic, int] = {}
        self._asking_status = self._status_is_stale = False
        self._timers = [QTimer(self, interval=_WATCH_MS), QTimer(self, interval=_STATUS_MS)]
        for timer, look in zip(self._timers, (self.look, self.ask_status), strict=True):
            timer.timeout.connect(look)
            timer.start()
        self.look()

    def close(self) -> None:
        for timer in self._timers:
            timer.stop()
        if self._follower:
            self._follower.on_news = lambda: None

    def look(self) -> None:
        """Catches every write: the window's own, the pump's and those of other processes."""
        self.looked.emit()
        try:
            version = self._planner.activity.version()
            self._pace(has_changed=version != self._version)
            if version == self._version:
                return
            revisions = self._planner.activity.revisions()
            topics = {topic for topic, mark in revisions.items() if mark != self._revisions.get(topic)}
            if Topic.ACCOUNTS in topics:
                self.accounts = {account.id: account for account in self._planner.accounts.list()}
        except PostGhostError:
            return  # The status says why.
        self._version, self._revisions = version, revisions
        if topics:
            self.changed.emit(topics)
        self.ask_status()

    def ask_status(self) -> None:
        self._status_is_stale = self._asking_status
        if not self._asking_status:
            self._asking_status = True
            read = self._follower.status if self._follower else lambda: self._planner.run(ReadStatus())
            self._tasks.run(self, read, self._got_status, self._got_status)

    def _pace(self, *, has_changed: bool) -> None:
        self._quiet_looks = 0 if has_changed else self._quiet_looks + 1
        interval = _WATCH_MS * (1 if self._quiet_looks < _QUIET_LOOKS else 2)
        if interval != self._timers[0].interval():
            self._timers[0].setInterval(interval)

    def _take_news(self) -> None:
        if self._timers[0].isActive():
            self.look()
            self.ask_status()

    def _got_status(self, status: Status | Exception) -> None:
        if isinstance(status, Exception):
            state = PumpState.UNREACHABLE if self._follower else PumpState.BLOCKED  # A bad copy stops no post.
            link = self.status.link if self.status else None
            status = Status(state, str(status), False, self._planner.now(), None, 0, [], [], [], link)
        self.status, self._asking_status = status, False
        self.status_changed.emit()
        if self._status_is_stale:
            self.ask_status()
