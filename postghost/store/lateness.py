"""Deliveries whose time has passed: missed ones, overdue ones, and a pump that has stalled."""

import json

from postghost.domain.messages import Words
from postghost.domain.notices import Notice, NoticeKind
from postghost.domain.settings import Settings
from postghost.store import codec, deliveries, notices, reminders
from postghost.store.approval_sql import HELD
from postghost.store.claims import CLAIMABLE, HAS_PUBLISHER, TOO_LATE, UNPAUSED
from postghost.store.database import Tx

# Between retries the user is not told, unless the retry itself is overdue.
_OVERDUE = f"""
    d.state IN ('scheduled', 'publishing', 'checking') AND d.due_at <= :now AND NOT d.told_overdue
    AND (+d.due_at <= :overdue OR NOT ({HAS_PUBLISHER} OR {deliveries.BY_HAND}))
    AND {UNPAUSED} AND NOT (d.state = 'scheduled' AND {HELD}) AND NOT (
        coalesce(d.fault, '') IN ('temporary', 'token', 'abandoned') AND d.doubt IS NULL
        AND coalesce(d.next_attempt_at, (SELECT max(started_at) FROM attempt WHERE delivery_id = d.id)) > :overdue)
"""
# Even with no late limit, a repeat sends only the latest of the occurrences that it has fallen behind on.
_OVERTAKEN = """d.series_id IS NOT NULL AND EXISTS (
    SELECT 1 FROM delivery later WHERE later.series_id = d.series_id AND later.account_id = d.account_id
      AND +later.state != 'draft' AND +later.due_at BETWEEN d.due_at + 12 * 3600 * 1000 AND :now)"""


def too_late(tx: Tx, now: int, late_limit: int) -> dict[int, bool]:
    """Their ids, and whether each is paused. One that is held is too late when due, unless it was being tried."""
    sql = f"""SELECT d.id, {UNPAUSED} FROM delivery d CROSS JOIN account a ON a.id = d.account_id
              WHERE d.state IN ('scheduled', 'reminded') AND d.due_at <= :now
                AND ({TOO_LATE} OR {_OVERTAKEN} OR (+d.state = 'scheduled' AND d.fault IS NULL AND {HELD}))
              ORDER BY d.due_at"""
    return {row[0]: not row[1] for row in tx.execute(sql, {"now": now, "late_limit": late_limit})}


def due_since(tx: Tx, account_id: int | None, since: int, now: int) -> list[int]:
    """Less the replies, which have no time of their own: they are for as soon as they may go."""
    rows = tx.execute(
        """SELECT id FROM delivery WHERE state = 'scheduled' AND due_at > :since AND due_at <= :now AND answers IS NULL
             AND +next_attempt_at <= :now AND (:account IS NULL OR account_id = :account) ORDER BY due_at""",
        {"since": since, "now": now, "account": account_id},
    )
    return [row[0] for row in rows]


def miss(tx: Tx, delivery_id: int, reason: Words, now: int) -> None:
    sql = """UPDATE delivery SET state = 'missed', next_attempt_at = NULL, reason = ?, message = ?
             WHERE id = ? AND state IN ('scheduled', 'reminded')"""
    if tx.execute(sql, (*codec.words_to_columns(reason), delivery_id)).rowcount:
        notices.add(tx, Notice.about(deliveries.get(tx, delivery_id), NoticeKind.MISSED), now)


def overdue(tx: Tx, networks: list[str], now: int, settings: Settings) -> list[int]:
    """On a network that is not among those that publish, a post is overdue as soon as it is due."""
    sql = f"SELECT d.id FROM delivery d CROSS JOIN account a ON a.id = d.account_id WHERE {_OVERDUE}"
    values = {"now": now, "overdue": now - settings.overdue_after, "networks": json.dumps(networks)}
    return [row[0] for row in tx.execute(sql, values)]


def mark_told_overdue(tx: Tx, delivery_id: int) -> None:
    tx.execute("UPDATE delivery SET told_overdue = 1 WHERE id = ?", (delivery_id,))


def is_stalled(tx: Tx, networks: list[str], now: int, settings: Settings) -> bool:
    """Whether work has lain ready for longer than a live pump would leave it."""
    since = now - settings.poll_interval - settings.wake_grace
    if reminders.due(tx, now, settings.late_limit, for_at_least=now - since):
        return True
    sql = f"""SELECT 1 FROM delivery d CROSS JOIN account a ON a.id = d.account_id
              WHERE {CLAIMABLE} AND {HAS_PUBLISHER} AND d.next_attempt_at < :since
                AND (SELECT count(*) FROM delivery WHERE state = 'publishing') < :concurrency
                AND coalesce((SELECT started_at FROM attempt ORDER BY id DESC LIMIT 1), 0) < :since LIMIT 1"""
    values = {
        "now": now,
        "networks": json.dumps(networks),
        "since": since,
        "late_limit": settings.late_limit,
        "concurrency": settings.concurrency,
    }
    return tx.execute(sql, values).fetchone() is not None
