"""The dates of a backup's repeats that the plan it replaces has no posts for yet, and which of them are to go out."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from postghost.domain import repeats, times
from postghost.domain.events import no_progress
from postghost.domain.repeats import Stretch
from postghost.planner.rules.backups.counterparts import Counterparts
from postghost.planner.rules.change import Change
from postghost.planner.rules.repeats.occurrences import AHEAD, LEAST_AHEAD, lay_out
from postghost.store import series
from postghost.store.database import Tx

Lane = tuple[str | None, int | None]  # a repeat's uid, and an account of the backup


class ToCome(Struct, frozen=True):
    """What one account's repeat is still going to schedule here."""

    after: date
    only: frozenset[date] | None = None  # where its rule has dropped dates that the backup's has

    def has(self, day: date) -> bool:
        return day > self.after and (self.only is None or day in self.only)


def lay_out_repeats(ours: Tx, theirs: Tx, now: int) -> None:
    """So that each date can be compared. Ours may reach further, as when one of its accounts has left."""
    our_ids = series.ids_by_uid(ours)
    for uid, series_id in series.ids_by_uid(theirs).items():
        while True:
            lay_out(change := _change(theirs, now), series_id)
            if not change.unfinished_series:
                break
        if uid in our_ids and (reached := series.last_laid_out(ours, our_ids[uid], _in_a_year(now))):
            lay_out(change, series_id, through=reached)


def compare(ours: Tx, theirs: Tx, both: Counterparts, account_ids: Mapping[int, int], now: int) -> dict[Lane, ToCome]:
    """For the repeats that will schedule more. The rest of theirs go on as drafts, as do those that have lost dates.

    `account_ids` has theirs by ours.
    """
    their_ids, moved, to_come = series.ids_by_uid(theirs), set(_moved(both)), dict[Lane, ToCome]()
    for uid, our_id in series.ids_by_uid(ours).items():
        for one in series.stretches(ours, our_id):
            account_id = account_ids.get(one.account_id)
            if one.made_through and not one.template.draft and uid in their_ids and account_id:
                after, only = min(one.made_through, _in_a_year(now)), None
                if (uid, account_id) not in moved:  # A move gives it other dates, but stops none.
                    our_days = _soon_after(series.stretches(ours, our_id, one.account_id), after)
                    only = _narrow(_change(theirs, now), their_ids[uid], account_id, after, our_days)
                to_come[uid, account_id] = ToCome(one.made_through, only)
    going_on = {lane for lane, one in to_come.items() if one.only is None}
    for uid, series_id in their_ids.items():
        ended = [one for one in series.stretches(theirs, series_id) if (uid, one.account_id) not in going_on]
        drafts = [replace(one, template=replace(one.template, draft=True)) for one in ended if one.is_open]
        series.save(theirs, series_id, drafts)
    return to_come


def _narrow(
    change: Change, series_id: int, account_id: int, after: date, our_days: set[date]
) -> frozenset[date] | None:
    """The dates that stay scheduled, or None if ours lacks none of theirs.

    Theirs is laid out to a dropped date, so that its last post becomes a draft. Scheduling that starts the rest again.
    """
    lane = (change.tx, series_id, account_id)
    dropped = _soon_after(series.stretches(*lane), after) - our_days - series.skipped(*lane)
    if not dropped:
        return None
    lay_out(change, series_id, through=(last := max(dropped)))
    return frozenset(day for day in our_days if day < last)


def _moved(both: Counterparts) -> Iterator[Lane]:
    for uid in both.ours.keys() & both.theirs.keys():
        here, there = both.ours[uid][0], both.theirs[uid][0]
        if here.occurrence and there.occurrence and here.occurrence != there.occurrence:
            yield there.repeat_uid, there.account_id


def _soon_after(stretches: Sequence[Stretch], day: date) -> set[date]:
    """Far enough for any rule to have a date."""
    return set(takewhile(lambda one: one <= day + LEAST_AHEAD, repeats.dates_of(stretches, day + timedelta(days=1))))


def _in_a_year(now: int) -> date:
    return times.to_datetime(now).date() + AHEAD


def _change(theirs: Tx, now: int) -> Change:
    return Change(theirs, now, lambda file: True, no_progress)
