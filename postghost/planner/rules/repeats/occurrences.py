"""Turning the dates of a repeat into ordinary posts."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from heapq import merge
from itertools import groupby, takewhile

from msgspec.structs import replace

from postghost.domain import times
from postghost.domain.posts import Post, State, Variant
from postghost.domain.repeats import Stretch
from postghost.planner.rules import post_rows
from postghost.planner.rules.change import Change
from postghost.store import posts, series
from postghost.store.database import Tx

# So many deliveries are written in a fraction of a second. The rest wait for the next transaction.
ROWS_AT_ONCE = 1000
# A change onwards rewrites all that is laid out in one transaction, which the pump has to wait for.
ROWS_AHEAD = 10_000
AHEAD, LEAST_AHEAD = timedelta(days=366), timedelta(weeks=5)


def horizon(now: int) -> date:
    return times.to_datetime(now).date() + AHEAD


def behind(tx: Tx, now: int) -> list[int]:
    """The repeats that are not laid out as far as they should be."""

    def is_behind(series_id: int) -> bool:
        stretches = [one for one in series.stretches(tx, series_id) if one.is_open]
        reach = _reach(stretches)
        return any(one.made_through and one.made_through < _last_day(one, now, reach) for one in stretches)

    return list(filter(is_behind, series.not_made_through(tx, horizon(now))))


def lay_out(change: Change, series_id: int, through: date | None = None) -> None:
    """A year ahead or all of a counted repeat, and less of a large one; or exactly `through`, whatever its size.

    A date gets no post if it was skipped or has one already, so laying out again can never double one.
    """
    change.touch(series=[series_id])
    stretches = [one for one in series.stretches(change.tx, series_id) if one.is_open]
    if not stretches:
        return
    reach = _reach(stretches)
    waiting = [_Cursor(change, series_id, one, through or _last_day(one, change.now, reach)) for one in stretches]
    earlier_posts = series.posts_by_day(change.tx, series_id, min(cursor.first for cursor in waiting))
    written, stopped_before = 0, None
    for day, due in groupby(merge(*waiting, key=lambda due: due[0]), key=lambda due: due[0]):
        if written >= ROWS_AT_ONCE and through is None:
            change.unfinished_series.add(series_id)
            stopped_before = day
            break
        written += _write_day(change, series_id, day, [cursor for _, cursor in due], earlier_posts.get(day))
    advanced = {cursor: cursor.advanced(stopped_before) for cursor in waiting}
    series.save(change.tx, series_id, [new for cursor, new in advanced.items() if new != cursor.stretch])


def follow_last_posts(change: Change) -> None:
    """Whoever schedules a whole repeat in bulk, or makes drafts of it, means what comes after the last one too.

    Only a post that has just been switched counts: deleting drafts must not start a repeat that was stopped.
    """
    before = change.before["delivery"]
    for series_id, account_id in {(row["series_id"], row["account_id"]) for row in before.values() if row["series_id"]}:
        last = series.last_are_drafts(change.tx, series_id, account_id, 2)
        switched = [now for key, now in last.items() if key in before and now != (before[key]["state"] == State.DRAFT)]
        if switched and list(last.values()) == [draft := switched[0]] * 2:
            change.touch(series=[series_id])
            going_on = (one for one in series.stretches(change.tx, series_id, account_id) if one.is_open)
            series.save(
                change.tx, series_id, [replace(one, template=replace(one.template, draft=draft)) for one in going_on]
            )


def _reach(stretches: Sequence[Stretch]) -> timedelta:
    rows_a_day = sum(one.rule.dates_a_day * (1 + len(one.template.follow_ups)) for one in stretches)
    return max(timedelta(days=int(ROWS_AHEAD / rows_a_day)), LEAST_AHEAD)


def _last_day(stretch: Stretch, now: int, reach: timedelta) -> date:
    return max(times.to_datetime(now).date(), stretch.start) + (reach if stretch.rule.count else min(reach, AHEAD))


class _Cursor:
    """The dates that one stretch has yet to lay out."""

    def __init__(self, change: Change, series_id: int, stretch: Stretch, last: date) -> None:
        tx, account_id = change.tx, stretch.account_id
        self.stretch, self.first = stretch, (stretch.made_through or date.min) + timedelta(days=1)
        self._last = last
        held = series.held_days(tx, series_id, account_id, self.first)
        self._passed_over = {*held, *series.skipped(tx, series_id, account_id)}

    def __iter__(self) -> Iterator[tuple[date, "_Cursor"]]:
        days = takewhile(lambda day: day <= self._last, self.stretch.dates(self.first))
        return ((day, self) for day in days if day not in self._passed_over)

    def advanced(self, stopped_before: date | None) -> Stretch:
        reached = min(self._last, stopped_before - timedelta(days=1)) if stopped_before else self._last
        through = max(reached, self.first - timedelta(days=1))
        goes_on = any(self.stretch.dates(through + timedelta(days=1)))
        return replace(self.stretch, made_through=through if goes_on else None)


def _write_day(change: Change, series_id: int, day: date, due: list[_Cursor], post_id: int | None) -> int:
    """The accounts of one date share one post. Returns how many rows it took."""
    tx, post, rows = change.tx, None, 0
    shared = min(due, key=lambda cursor: cursor.stretch.has_own_content).stretch.template
    for cursor in {cursor.stretch.account_id: cursor for cursor in due}.values():
        stretch, template = cursor.stretch, cursor.stretch.template
        due_at = stretch.due_on(day)
        if series.has_post_at(tx, series_id, stretch.account_id, due_at):
            continue  # Another occurrence was moved onto this very minute.
        if post_id and not posts.goes_to(tx, post_id, stretch.account_id):
            change.touch(post_id)
            home = posts.get(tx, post_id)
        else:
            home = post = post or _new_post(change, shared)
        post_rows.add_thread(tx, home, stretch.account_id, template, due_at, stretch.zone, (series_id, day))
        rows += 1 + len(template.follow_ups)
    return rows


def _new_post(change: Change, shared: Variant) -> Post:
    post = post_rows.add_post(change.tx, shared, change.now)
    change.created(post.id)
    return post
