"""Threads that write at the same moment share one transaction, and so one wait for the disk."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from postghost.domain.errors import StoreUnavailable, StoreUnusable
from postghost.store.database import Database, Tx

T = TypeVar("T")
_Batch = dict[Future[Any], Callable[[Tx], Any]]


class SharedCommits:
    """Whoever finds no commit under way writes for all who have been waiting. Listeners are not told."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._changed = threading.Condition()
        self._waiting: _Batch = {}
        self._is_committing = False

    def write(self, work: Callable[[Tx], T]) -> T:
        """Returns once it is durable. `work` may run on another thread, and again if another's has failed."""
        outcome: Future[T] = Future()
        with self._changed:
            self._waiting[outcome] = work
            self._changed.wait_for(lambda: outcome.done() or not self._is_committing)
            if outcome.done():
                return outcome.result()
            batch, self._waiting, self._is_committing = self._waiting, {}, True
        try:
            self._commit(batch)
        finally:
            with self._changed:
                self._is_committing = False
                self._changed.notify_all()
        return outcome.result()

    def _commit(self, batch: _Batch) -> None:
        try:
            with self._db.write(quietly=True) as tx:
                results = {outcome: work(tx) for outcome, work in batch.items()}
        except Exception as error:
            is_everyones = len(batch) == 1 or isinstance(error, StoreUnavailable | StoreUnusable)
            for outcome, work in batch.items():
                if is_everyones:
                    outcome.set_exception(error)
                else:
                    self._commit({outcome: work})
        else:
            for outcome, result in results.items():
                outcome.set_result(result)
