"""Repeats: their stretches, the dates that were skipped, and which deliveries are their occurrences."""

import sqlite3
from collections.abc import Collection, Iterable, Sequence
from datetime import date

from msgspec import Struct

from postghost.domain import times
from postghost.domain.posts import State, Variant
from postghost.domain.repeats import Rule, Stretch
from postghost.store import codec
from postghost.store.database import Tx


class Occurrence(Struct, frozen=True):
    """The first part of one account's post in a repeat."""

    id: int
    post_id: int
    account_id: int
    state: State
    due_at: int
    day: date  # the repeat's date that it stands for, wherever it was moved to
    holds_day: bool  # False for a second post on that date


def add(tx: Tx, key: str | None) -> int:
    return tx.execute("INSERT INTO series (key) VALUES (?)", (key,)).lastrowid or 0


def stretches(tx: Tx, series_id: int, account_id: int | None = None) -> list[Stretch]:
    """In order of their starts."""
    rows = tx.execute(
        f"SELECT * FROM stretch WHERE series_id = ? {'AND account_id = ?' if account_id else ''} ORDER BY start, id",
        (series_id, account_id) if account_id else (series_id,),
    )
    return [_stretch(row) for row in rows]


def _stretch(row: sqlite3.Row) -> Stretch:
    return Stretch(
        account_id=row["account_id"],
        start=date.fromisoformat(row["start"]),
        rule=codec.decode(row["rule"], Rule),
        zone=row["zone"],
        seconds=row["seconds"],
        template=codec.decode(row["template"], Variant),
        made_through=row["made_through"] and date.fromisoformat(row["made_through"]),
        has_own_content=bool(row["has_own_content"]),
        id=row["id"],
    )


def save(tx: Tx, series_id: int, changed: Iterable[Stretch]) -> None:
    """One without an id is added."""
    tx.executemany(
        """INSERT INTO stretch VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT (id) DO UPDATE
           SET (start, rule, zone, seconds, template, made_through) = (?4, ?5, ?6, ?7, ?8, ?9)""",
        [
            (
                one.id,
                series_id,
                one.account_id,
                str(one.start),
                codec.encode(one.rule),
                one.zone,
                one.seconds,
                codec.encode(one.template),
                one.made_through and str(one.made_through),
                one.has_own_content,
            )
            for one in changed
        ],
    )


def replace_stretches(tx: Tx, series_id: int, account_id: int, new: Iterable[Stretch]) -> None:
    tx.execute("DELETE FROM stretch WHERE series_id = ? AND account_id = ?", (series_id, account_id))
    save(tx, series_id, new)


def not_made_through(tx: Tx, day: date) -> list[int]:
    sql = "SELECT DISTINCT series_id FROM stretch WHERE made_through < ? ORDER BY series_id"
    return [row[0] for row in tx.execute(sql, (str(day),))]


def last_laid_out(tx: Tx, series_id: int, limit: date) -> date | None:
    """The latest of its dates up to `limit` that has a post, or has had one."""
    sql = """SELECT max(day) FROM (SELECT occurrence AS day FROM delivery WHERE series_id = ?1
             UNION ALL SELECT day FROM skip WHERE series_id = ?1) WHERE day <= ?2"""
    day = tx.execute(sql, (series_id, str(limit))).fetchone()[0]
    return date.fromisoformat(day) if day else None


def going_on(tx: Tx, account_ids: Collection[int], before: date) -> list[Stretch]:
    """Of each repeat that is not laid out as far as that day, the stretch that stops first."""
    sql = """SELECT *, min(made_through) AS least FROM stretch
             WHERE made_through < ? AND account_id IN (SELECT value FROM json_each(?))
             GROUP BY series_id ORDER BY least"""
    return [_stretch(row) for row in tx.execute(sql, (str(before), codec.encode(list(account_ids))))]


def every_id(tx: Tx) -> list[int]:
    return [row[0] for row in tx.execute("SELECT id FROM series")]


def ids_by_uid(tx: Tx) -> dict[str, int]:
    return dict(map(tuple, tx.execute("SELECT uid, id FROM series")))


def account_ids(tx: Tx, series_id: int) -> list[int]:
    sql = (
        "SELECT account_id FROM stretch WHERE series_id = ?1 UNION SELECT account_id FROM delivery WHERE series_id = ?1"
    )
    return [row[0] for row in tx.execute(sql, (series_id,))]


def skipped(tx: Tx, series_id: int, account_id: int) -> set[date]:
    rows = tx.execute("SELECT day FROM skip WHERE series_id = ? AND account_id = ?", (series_id, account_id))
    return {date.fromisoformat(row[0]) for row in rows}


def skip(tx: Tx, series_id: int, account_id: int, day: date) -> None:
    tx.execute("INSERT OR IGNORE INTO skip VALUES (NULL, ?, ?, ?)", (series_id, account_id, str(day)))


def unskip(tx: Tx, series_id: int, account_id: int, day: date) -> None:
    tx.execute("DELETE FROM skip WHERE (series_id, account_id, day) = (?, ?, ?)", (series_id, account_id, str(day)))


_OCCURRENCES = "SELECT id, post_id, account_id, state, due_at, zone, occurrence FROM delivery"


def occurrence(tx: Tx, delivery_id: int) -> Occurrence:
    return _occurrence(tx.execute(f"{_OCCURRENCES} WHERE id = ?", (delivery_id,)).fetchone())


def occurrences(tx: Tx, series_id: int, account_id: int, first: date) -> list[Occurrence]:
    """From that date on, in order."""
    rows = tx.execute(
        f"""{_OCCURRENCES} WHERE series_id = ?1 AND account_id = ?2 AND occurrence >= ?3
            UNION ALL {_OCCURRENCES} WHERE series_id = ?1 AND account_id = ?2 AND occurrence IS NULL""",
        (series_id, account_id, str(first)),
    )
    found = (one for one in map(_occurrence, rows) if one.day >= first)
    return sorted(found, key=_in_order)


def last_before(tx: Tx, series_id: int, account_id: int, day: date) -> Occurrence | None:
    own = f"{_OCCURRENCES} WHERE series_id = ?1 AND account_id = ?2"
    rows = tx.execute(
        f"""SELECT * FROM ({own} AND occurrence < ?3 ORDER BY occurrence DESC LIMIT 1)
            UNION ALL {own} AND occurrence IS NULL""",
        (series_id, account_id, str(day)),
    )
    return max((one for one in map(_occurrence, rows) if one.day < day), key=_in_order, default=None)


def _in_order(one: Occurrence) -> tuple[date, int, int]:
    return one.day, one.due_at, one.id


def _occurrence(row: sqlite3.Row) -> Occurrence:
    number, post_id, account_id, state, due_at, zone, label = row
    day = date.fromisoformat(label) if label else times.to_wall(due_at, zone).date()
    return Occurrence(number, post_id, account_id, State(state), due_at, day, holds_day=bool(label))


def held_days(tx: Tx, series_id: int, account_id: int, first: date) -> set[date]:
    sql = "SELECT occurrence FROM delivery WHERE series_id = ? AND account_id = ? AND occurrence >= ?"
    return {date.fromisoformat(row[0]) for row in tx.execute(sql, (series_id, account_id, str(first)))}


def last_are_drafts(tx: Tx, series_id: int, account_id: int, number: int) -> dict[int, bool]:
    """Of that many occurrences, by their ids."""
    sql = "SELECT id, state FROM delivery WHERE series_id = ? AND account_id = ? ORDER BY occurrence DESC LIMIT ?"
    return {key: state == State.DRAFT for key, state in tx.execute(sql, (series_id, account_id, number))}


def posts_by_day(tx: Tx, series_id: int, first: date) -> dict[date, int]:
    sql = "SELECT occurrence, min(post_id) FROM delivery WHERE series_id = ? AND occurrence >= ? GROUP BY occurrence"
    return {date.fromisoformat(day): post_id for day, post_id in tx.execute(sql, (series_id, str(first)))}


def has_post_at(tx: Tx, series_id: int, account_id: int, instant: int) -> bool:
    sql = "SELECT 1 FROM delivery INDEXED BY delivery_by_time WHERE due_at = ? AND account_id = ? AND series_id = ?"
    return tx.execute(sql, (instant, account_id, series_id)).fetchone() is not None


def link(tx: Tx, delivery_id: int, series_id: int, day: date) -> None:
    sql = "UPDATE delivery SET series_id = ?, occurrence = ? WHERE id = ?"
    tx.execute(sql, (series_id, str(day), delivery_id))


def free_days(tx: Tx, ids: Sequence[int]) -> None:
    """These stay in their repeat, but hold no date of it."""
    sql = "UPDATE delivery SET occurrence = NULL WHERE id IN (SELECT value FROM json_each(?))"
    tx.execute(sql, (codec.encode(ids),))
