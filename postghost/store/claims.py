"""The pump's hold on a delivery, from the claim to the result."""

import json
import sqlite3

from msgspec import Struct

from postghost.domain.accounts import Json
from postghost.domain.notices import Notice, NoticeKind
from postghost.domain.outcomes import Doubt, Step
from postghost.domain.posts import NEEDS_USER, Receipt, State
from postghost.store import codec, deliveries, notices
from postghost.store.approval_sql import HELD
from postghost.store.database import Tx
from postghost.store.retirement import DRAINING_UNTIL, LONGEST_DRAIN

# These read a delivery as `d` and its account as `a`.
UNPAUSED = "(a.paused_at IS NULL AND NOT EXISTS (SELECT 1 FROM memo WHERE key = 'paused_at'))"
TOO_LATE = "(coalesce(d.late_limit, :late_limit) > 0 AND d.due_at + coalesce(d.late_limit, :late_limit) < :now)"
HAS_PUBLISHER = "a.network IN (SELECT value FROM json_each(:networks))"
# The plan has not moved away, and is not about to.
IS_ACTIVE = f"""NOT EXISTS (SELECT 1 FROM memo WHERE key = 'retired'
    OR (key = '{DRAINING_UNTIL}' AND value - :now BETWEEN 1 AND {LONGEST_DRAIN}))"""

# One attempt for each account. While an unclear request may still arrive its account sends nothing
# else, so that whatever turns up on the network can be told apart. A pause does not stop asking.
CLAIMABLE = f"""
    {IS_ACTIVE} AND d.next_attempt_at <= :now AND coalesce(a.held_until, 0) <= :now
    AND (+d.state = 'checking' OR NOT {deliveries.BY_HAND})
    AND d.account_id NOT IN (SELECT account_id FROM delivery WHERE state = 'publishing')
    AND (+d.state = 'checking' OR ({UNPAUSED} AND NOT {TOO_LATE} AND NOT {HELD} AND d.account_id NOT IN (
        SELECT account_id FROM delivery WHERE state = 'checking' AND json_extract(doubt, '$.quiet_until') > :now)))
"""


class Claim(Struct, frozen=True):
    attempt_id: int
    delivery_id: int
    account_id: int
    failed_attempts: int
    doubt: Doubt | None  # set when it is claimed only to ask
    checkpointed: bool = False


class Checkpoint(Struct, frozen=True):
    data: Json
    at: int
    content_digest: str
    was_unclear: bool  # this send, or an earlier one of the same content


def next_due(tx: Tx, networks: list[str], now: int, late_limit: int, horizon: int, most: int = 1) -> list[int]:
    """One for each account on those networks. Asking comes first, then threads that have begun, then due order.

    Of what came due after `horizon`, only first tries count.
    """
    sql = f"""SELECT d.id, d.account_id FROM delivery d CROSS JOIN account a ON a.id = d.account_id
              WHERE {CLAIMABLE} AND (+d.next_attempt_at <= :horizon OR +d.next_attempt_at = +d.due_at)
                AND {HAS_PUBLISHER} AND d.account_id NOT IN (SELECT value FROM json_each(:taken))
              ORDER BY d.doubt IS NULL, d.part = 0, d.due_at, d.id LIMIT :most"""
    first: dict[int, int] = {}
    while room := most - len(first):
        values = {"now": now, "late_limit": late_limit, "horizon": horizon, "taken": json.dumps([*first]), "most": room}
        rows = tx.execute(sql, values | {"networks": json.dumps(networks)}).fetchall()
        for delivery_id, account_id in rows:
            first.setdefault(account_id, delivery_id)
        if len(rows) < room:
            break
    return list(first.values())


def next_wake(tx: Tx, now: int) -> int | None:
    row = tx.execute(
        """SELECT min(at) FROM (SELECT min(next_attempt_at) AS at FROM delivery WHERE next_attempt_at > :now
                                UNION ALL SELECT min(held_until) FROM account WHERE held_until > :now)""",
        {"now": now},
    ).fetchone()
    return None if row[0] is None else int(row[0])


def is_under_way(tx: Tx, networks: list[str], now: int, late_limit: int) -> bool:
    """Whether anything is being sent, or is about to be."""
    sending = tx.execute("SELECT 1 FROM delivery WHERE state = 'publishing'").fetchone()
    return bool(sending or next_due(tx, networks, now, late_limit, horizon=now))


def is_any_waiting(tx: Tx) -> bool:
    return tx.execute("SELECT 1 FROM delivery WHERE next_attempt_at IS NOT NULL LIMIT 1").fetchone() is not None


def is_due_by(tx: Tx, instant: int) -> bool:
    """Leaving out what has been stuck for so long that the user was told."""
    sql = f"""SELECT 1 FROM delivery d CROSS JOIN account a ON a.id = d.account_id
              WHERE d.next_attempt_at <= ? AND NOT d.told_overdue AND {UNPAUSED} LIMIT 1"""
    return tx.execute(sql, (instant,)).fetchone() is not None


def claim(tx: Tx, delivery_id: int, now: int, late_limit: int) -> Claim | None:
    """None when it is no longer due: the user may just have moved or paused it."""
    rows = tx.execute(
        f"""UPDATE delivery AS d SET state = 'publishing', next_attempt_at = NULL
            FROM account a WHERE d.id = :id AND a.id = d.account_id AND {CLAIMABLE}
            RETURNING id, account_id, failed_attempts, doubt""",
        {"id": delivery_id, "now": now, "late_limit": late_limit},
    ).fetchall()
    if not rows:
        return None
    attempt = tx.execute(
        "INSERT INTO attempt (delivery_id, asks, started_at) VALUES (?, ?, ?) RETURNING id",
        (delivery_id, rows[0]["doubt"] is not None, now),
    )
    return _claim(rows[0], attempt.fetchall()[0][0], checkpointed=False)


def open_claims(tx: Tx) -> list[Claim]:
    rows = tx.execute(
        """SELECT d.id, d.account_id, d.failed_attempts, d.doubt, t.id AS attempt_id, t.checkpoint_at
           FROM delivery d JOIN attempt t ON t.delivery_id = d.id AND t.finished_at IS NULL
           WHERE d.state = 'publishing'"""
    )
    return [_claim(row, row["attempt_id"], checkpointed=row["checkpoint_at"] is not None) for row in rows]


def _claim(row: sqlite3.Row, attempt_id: int, *, checkpointed: bool) -> Claim:
    doubt = row["doubt"] and codec.decode(row["doubt"], Doubt)
    return Claim(attempt_id, row["id"], row["account_id"], row["failed_attempts"], doubt, checkpointed)


def sent_by_twin(tx: Tx, claim: Claim) -> str | None:
    """Earlier releases let one profile be connected twice. The other account, if it has taken the same words there."""
    row = tx.execute(
        """SELECT twin.name FROM delivery d CROSS JOIN delivery e ON e.post_id = d.post_id AND e.id != d.id
           CROSS JOIN account twin ON twin.id = e.account_id CROSS JOIN account a ON a.id = d.account_id
           WHERE d.id = ? AND d.part = 0 AND +e.part = 0 AND e.text IS d.text
             AND (twin.network, rtrim(lower(twin.url), '/'), twin.identity)
               = (a.network, rtrim(lower(a.url), '/'), a.identity)
             AND (+e.state IN ('published', 'checking', 'unknown') OR EXISTS (
                 SELECT 1 FROM attempt WHERE delivery_id = e.id AND finished_at IS NULL AND (asks OR id < ?)))""",
        (claim.delivery_id, claim.attempt_id),
    ).fetchone()
    return str(row[0]) if row else None


def is_said_already(tx: Tx, claim: Claim) -> bool:
    """Whether another reply may have taken the same words to the same comment. An undo or a restore can leave two."""
    sql = """SELECT 1 FROM delivery d CROSS JOIN delivery e USING (account_id, answers_id)
             WHERE d.id = ? AND e.answers_id IS NOT NULL AND +e.state IN ('published', 'checking', 'unknown')
               AND e.taken_down_at IS NULL
               AND (SELECT text FROM post WHERE id = e.post_id) = (SELECT text FROM post WHERE id = d.post_id)"""
    return tx.execute(sql, (claim.delivery_id,)).fetchone() is not None


def last_checkpoint(tx: Tx, delivery_id: int) -> Checkpoint | None:
    row = tx.execute(
        """SELECT checkpoint, checkpoint_at, content_digest,
                  max(was_unclear) OVER (PARTITION BY content_digest) AS was_unclear
           FROM attempt WHERE delivery_id = ? AND checkpoint IS NOT NULL ORDER BY id DESC LIMIT 1""",
        (delivery_id,),
    ).fetchone()
    return Checkpoint(json.loads(row[0]), row[1], row[2], bool(row[3])) if row else None


def commit_checkpoint(tx: Tx, claim: Claim, data: Json, digest: str, now: int, late_limit: int) -> bool:
    """The last gate before the send. False when the claim is lost, or it is paused, too late or not approved."""
    sql = f"""UPDATE attempt SET checkpoint = :data, checkpoint_at = :now, content_digest = :digest
              WHERE id = :attempt AND finished_at IS NULL AND EXISTS (
                  SELECT 1 FROM delivery d JOIN account a ON a.id = d.account_id
                  WHERE d.id = attempt.delivery_id AND d.state = 'publishing'
                    AND {UNPAUSED} AND NOT {TOO_LATE} AND NOT {HELD})"""
    values = {"attempt": claim.attempt_id, "data": json.dumps(dict(data)), "digest": digest}
    return bool(tx.execute(sql, values | {"now": now, "late_limit": late_limit}).rowcount)


def finish(tx: Tx, claim: Claim, step: Step, now: int, *, was_unclear: bool) -> bool:
    """Closes the attempt, moves the delivery, and raises its notice. False when the claim is lost."""
    reason, message = codec.words_to_columns(step.reason)
    closed = tx.execute(
        """UPDATE attempt SET finished_at = ?, outcome = ?, reason = ?, message = ?, was_unclear = ?
           WHERE id = ? AND finished_at IS NULL""",
        (now, step.outcome, reason, message, was_unclear, claim.attempt_id),
    ).rowcount
    receipt = step.receipt or Receipt()
    values = {
        "id": claim.delivery_id,
        "state": step.state,
        "next": step.next_attempt_at,
        "failed": step.failed_attempts,
        "fault": step.fault,
        "reason": reason,
        "message": message,
        "doubt": step.doubt and codec.encode(step.doubt),
        "due_at": step.due_at,
        "remote_id": receipt.remote_id,
        "url": receipt.url,
        "data": json.dumps(dict(receipt.data)) if receipt.data else None,
        "published_at": now if step.state is State.PUBLISHED else None,
    }
    sql = """UPDATE delivery SET state = :state, next_attempt_at = :next, failed_attempts = :failed,
                 fault = :fault, reason = :reason, message = :message, doubt = :doubt,
                 due_at = coalesce(:due_at, due_at), told_overdue = told_overdue AND :due_at IS NULL,
                 utc_offset = iif(:due_at IS NULL, utc_offset, NULL),
                 remote_id = :remote_id, url = :url, remote_data = :data, published_at = :published_at
             WHERE id = :id AND state = 'publishing'"""
    if not (closed and tx.execute(sql, values).rowcount):
        return False
    if step.state is State.PUBLISHED:
        release_follow_up(tx, claim.delivery_id, now)
    elif step.state in NEEDS_USER:
        notices.add(tx, Notice.about(deliveries.get(tx, claim.delivery_id), NoticeKind(step.state)), now)
    return True


def release_follow_up(tx: Tx, delivery_id: int, now: int) -> None:
    tx.execute(
        """UPDATE delivery SET due_at = :now, next_attempt_at = :now, utc_offset = NULL
           WHERE follows = :id AND +state = 'scheduled'""",
        {"id": delivery_id, "now": now},
    )
