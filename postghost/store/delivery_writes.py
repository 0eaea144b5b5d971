"""The changes that a user makes to deliveries.

Each names the states that it expects. One that returns False has changed nothing.
"""

from collections.abc import Mapping, Sequence
from datetime import date

from msgspec import Struct

from postghost.domain.media import Attachment
from postghost.domain.posts import CommentRef
from postghost.domain.times import utc_offset
from postghost.store import claims, codec
from postghost.store.database import Tx

_EDITABLE = "state IN ('draft', 'scheduled', 'failed', 'missed')"
_LISTED = "id IN (SELECT value FROM json_each(?))"
_OWN = "text, media, tags, options, late_limit"
_FRESH = "failed_attempts = 0, fault = NULL, reason = NULL, told_overdue = 0"
_LATER_PARTS = "(post_id, account_id) = (SELECT post_id, account_id FROM delivery WHERE id = :id) AND part > 0"


class Own(Struct, frozen=True):
    """What a delivery holds itself. What is None, it takes from its post."""

    text: str | None
    media: tuple[Attachment, ...] | None
    tags: tuple[str, ...] | None
    options: Mapping[str, str]
    late_limit: int | None

    def columns(self) -> tuple[object, ...]:
        media, tags = (None if listed is None else codec.encode(listed) for listed in (self.media, self.tags))
        return self.text, media, tags, codec.encode(self.options), self.late_limit


def add(
    tx: Tx,
    post_id: int,
    account_id: int,
    own: Own,
    due_at: int | None,
    zone: str,
    draft: bool,
    occurrence: tuple[int, date] | None,
) -> int:
    state, next_attempt_at = ("draft", None) if draft else ("scheduled", due_at)
    repeat = (occurrence[0], str(occurrence[1])) if occurrence else (None, None)
    added = tx.execute(
        f"""INSERT INTO delivery (post_id, account_id, part, state, due_at, next_attempt_at, zone, utc_offset,
                series_id, occurrence, {_OWN})
            VALUES (?, ?, 0, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        (post_id, account_id, state, due_at, next_attempt_at, zone, _offset(due_at, zone), *repeat, *own.columns()),
    )
    return added.lastrowid or 0


def add_follow_up(tx: Tx, follows: int, own: Own) -> int:
    added = tx.execute(
        f"""INSERT INTO delivery (post_id, account_id, follows, part, state, zone, {_OWN})
            SELECT post_id, account_id, id, part + 1, iif(state = 'draft', 'draft', 'scheduled'), zone, ?, ?, ?, ?, ?
            FROM delivery WHERE id = ?""",
        (*own.columns(), follows),
    )
    return added.lastrowid or 0


def add_reply(tx: Tx, post_id: int, account_id: int, answers: CommentRef, now: int, zone: str) -> int:
    added = tx.execute(
        """INSERT INTO delivery (post_id, account_id, part, state, due_at, next_attempt_at, zone, options,
               answers_id, answers)
           VALUES (?1, ?2, 0, 'scheduled', ?3, ?3, ?4, '{}', ?5, ?6)""",
        (post_id, account_id, now, zone, answers.remote_id, codec.encode(answers)),
    )
    return added.lastrowid or 0


def rewrite(tx: Tx, ids: Sequence[int], own: Own) -> None:
    tx.execute(
        f"""UPDATE delivery SET ({_OWN}) = (?1, ?2, ?3, ?4, ?5)
            WHERE {_LISTED} AND +{_EDITABLE} AND ({_OWN}) IS NOT (?1, ?2, ?3, ?4, ?5)""",
        (*own.columns(), codec.encode(ids)),
    )


def move_occurrences(tx: Tx, places: Mapping[int, tuple[date, int]], zone: str) -> None:
    """Each id takes that date of its repeat and that time, with a fresh retry budget. Drafts stay drafts."""
    rows = [(key, day, due_at, _offset(due_at, zone)) for key, (day, due_at) in places.items()]
    tx.execute(
        f"""WITH place (key, day, at, ahead) AS MATERIALIZED (
                SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]'), json_extract(value, '$[2]'),
                       json_extract(value, '$[3]') FROM json_each(?1))
            UPDATE delivery SET occurrence = day, due_at = at, zone = ?2, utc_offset = ahead, {_FRESH},
                state = iif(state = 'draft', state, 'scheduled'), next_attempt_at = iif(state = 'draft', NULL, at)
            FROM place WHERE id = key AND +{_EDITABLE}""",
        (codec.encode(rows), zone),
    )


def follow_zone(tx: Tx, chosen: tuple[int, str, int], due_at: int) -> int:
    """Moves what waits for that instant, zone and offset. Returns how many."""
    return tx.execute(
        """UPDATE delivery SET due_at = ?4, next_attempt_at = iif(state = 'draft', NULL, ?4), utc_offset = ?5
           WHERE due_at = ?1 AND zone = ?2 AND utc_offset = ?3 AND +state IN ('draft', 'scheduled')""",
        (*chosen, due_at, _offset(due_at, chosen[1])),
    ).rowcount


def _offset(due_at: int | None, zone: str) -> int | None:
    return None if due_at is None else utc_offset(due_at, zone)


def schedule(tx: Tx, delivery_id: int, due_at: int, zone: str) -> bool:
    return _place(tx, delivery_id, due_at, zone, "state = 'scheduled', next_attempt_at = :at")


def make_draft(tx: Tx, delivery_id: int, due_at: int | None, zone: str) -> bool:
    return _place(tx, delivery_id, due_at, zone, "state = 'draft', next_attempt_at = NULL")


def _place(tx: Tx, delivery_id: int, due_at: int | None, zone: str, assignments: str) -> bool:
    """With a fresh retry budget. Follow-ups that have no time yet are drafted and scheduled with what they follow."""
    sql = f"""UPDATE delivery SET {assignments}, due_at = :at, zone = :zone, utc_offset = :offset, {_FRESH}
              WHERE id = :id AND ({_EDITABLE} OR state = 'reminded')"""
    if not tx.execute(sql, {"id": delivery_id, "at": due_at, "zone": zone, "offset": _offset(due_at, zone)}).rowcount:
        return False
    tx.execute(
        f"""UPDATE delivery
            SET state = (SELECT iif(state = 'draft', 'draft', 'scheduled') FROM delivery WHERE id = :id)
            WHERE {_LATER_PARTS} AND +due_at IS NULL""",
        {"id": delivery_id},
    )
    return True


def first_in_flight(tx: Tx, ids: Sequence[int]) -> int | None:
    """Of these and all that follow them."""
    row = tx.execute(
        f"""SELECT e.id FROM delivery e CROSS JOIN delivery d USING (post_id, account_id)
            WHERE e.state IN ('publishing', 'checking') AND e.part >= d.part AND +d.{_LISTED}""",
        (codec.encode(ids),),
    ).fetchone()
    return None if row is None else int(row[0])


def remove(tx: Tx, ids: Sequence[int]) -> None:
    """With all that follow them, of which none may be in flight."""
    tx.execute(f"DELETE FROM delivery WHERE {_LISTED}", (codec.encode(ids),))


def say_live(tx: Tx, delivery_id: int, now: int, reason: str) -> None:
    """Also of a post by hand."""
    changed = tx.execute(
        """UPDATE delivery SET state = 'published', published_at = ?, next_attempt_at = NULL, doubt = NULL,
               fault = NULL, reason = ?
           WHERE id = ? AND state IN ('checking', 'unknown', 'reminded', 'missed')""",
        (now, reason, delivery_id),
    ).rowcount
    if changed:
        claims.release_follow_up(tx, delivery_id, now)


def say_not_live(tx: Tx, delivery_id: int, now: int, reason: str) -> None:
    """Due now with a fresh budget; but while the request may still be on its way, only noted, with `reason`."""
    values = {"id": delivery_id, "now": now, "reason": reason}
    noted = tx.execute(
        """UPDATE delivery SET doubt = json_set(doubt, '$.user_says_not_live', json('true')), reason = :reason
           WHERE id = :id AND state = 'checking' AND json_extract(doubt, '$.quiet_until') > :now""",
        values,
    ).rowcount
    # After a restore, a follow-up can be in doubt while its post is not out.
    at = "iif((SELECT state FROM delivery WHERE id = d.follows) != 'published', NULL, :now)"
    sql = f"""UPDATE delivery AS d SET state = 'scheduled', due_at = {at}, next_attempt_at = {at}, doubt = NULL,
                  utc_offset = NULL, {_FRESH}
              WHERE id = :id AND state IN ('checking', 'unknown')"""
    if not noted:
        tx.execute(sql, values)


def hurry_after_reconnect(tx: Tx, account_id: int, now: int) -> None:
    """What only waited for a working token need wait no longer."""
    tx.execute(
        """UPDATE delivery SET next_attempt_at = :now
           WHERE next_attempt_at > :now AND +account_id = :account AND fault = 'token'""",
        {"account": account_id, "now": now},
    )


def hurry(tx: Tx, delivery_id: int, now: int, *, is_free: bool) -> None:
    """Brings its next try forward. With `is_free`, that is one more than its budget would allow."""
    tx.execute(
        """UPDATE delivery SET next_attempt_at = :now, failed_attempts = max(0, failed_attempts - :free)
           WHERE id = :id AND state = 'scheduled' AND next_attempt_at > :now""",
        {"id": delivery_id, "now": now, "free": is_free},
    )
