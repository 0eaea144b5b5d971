"""The dates of a backup's repeats that the plan it replaces has no posts for yet, and which of them are to go out."""

from collections.abc import Mapping, Sequence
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
_MONTHS_DIFFER_BY = timedelta(days=3)


class ToCome(Struct, frozen=True):
    """What one account's repeat is still going to schedule here."""

    after: date
    dropped: frozenset[date]  # the next few that only the backup's rule has. From the last of them on, all are drafts

    def has(self, day: date) -> bool:
        return self.after < day < max(self.dropped, default=date.max) and day not in self.dropped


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


def compare(
    ours: Tx, theirs: Tx, both: Counterparts, their_accounts: Mapping[int, int], now: int
) -> dict[Lane, ToCome]:
    """For the repeats that will schedule more here. `their_accounts` has their ids by ours."""
    their_repeats, moves, to_come = series.ids_by_uid(theirs), _moves(both), dict[Lane, ToCome]()
    for uid, our_id in series.ids_by_uid(ours).items():
        stretches = series.stretches(ours, our_id)
        for one in stretches:
            account_id = their_accounts.get(one.account_id)
            if one.made_through and not one.template.draft and uid in their_repeats and account_id:
                here = [other for other in stretches if other.account_id == one.account_id]
                days = _soon_after(theirs, their_repeats[uid], account_id, min(one.made_through, _in_a_year(now)))
                dropped = frozenset(day for day in days if not _has(here, day, moves.get((uid, account_id))))
                to_come[uid, account_id] = ToCome(one.made_through, dropped)
    return to_come


def stop_the_rest(theirs: Tx, to_come: Mapping[Lane, ToCome], now: int) -> None:
    """Their repeats that have ended here, or have lost dates, go on as drafts.

    The latter are laid out to a lost date, so that the last post is a draft. Scheduling that starts the rest again.
    """
    their_repeats = series.ids_by_uid(theirs)
    for (uid, _), one in to_come.items():
        if uid and one.dropped:
            lay_out(_change(theirs, now), their_repeats[uid], through=max(one.dropped))
    going_on = {lane for lane, one in to_come.items() if not one.dropped}
    for uid, series_id in their_repeats.items():
        ended = [one for one in series.stretches(theirs, series_id) if (uid, one.account_id) not in going_on]
        drafts = [replace(one, template=replace(one.template, draft=True)) for one in ended if one.is_open]
        series.save(theirs, series_id, drafts)


def _moves(both: Counterparts) -> dict[Lane, timedelta]:
    """How far the last post that has another date here was moved."""
    pairs = ((both.ours[uid][0], both.theirs[uid][0]) for uid in both.ours.keys() & both.theirs.keys())
    return {
        (there.repeat_uid, there.account_id): date.fromisoformat(here.occurrence) - date.fromisoformat(there.occurrence)
        for here, there in sorted(pairs, key=lambda pair: pair[1].occurrence or "")
        if here.occurrence and there.occurrence and here.occurrence != there.occurrence
    }


def _has(ours: Sequence[Stretch], their_day: date, moved_by: timedelta | None) -> bool:
    """A move gives a repeat other dates, but stops none."""
    day = their_day + (moved_by or timedelta())
    for one in ours:
        slack = _MONTHS_DIFFER_BY if moved_by and one.rule.every == "monthly" else timedelta()
        if next(one.dates(day - slack), date.max) <= day + slack:
            return True
    return False


def _soon_after(tx: Tx, series_id: int, account_id: int, day: date) -> set[date]:
    """Far enough for any rule to have a date."""
    days = repeats.dates_of(series.stretches(tx, series_id, account_id), day + timedelta(days=1))
    return set(takewhile(lambda one: one <= day + LEAST_AHEAD, days)) - series.skipped(tx, series_id, account_id)


def _in_a_year(now: int) -> date:
    return times.to_datetime(now).date() + AHEAD


def _change(theirs: Tx, now: int) -> Change:
    return Change(theirs, now, lambda file: True, no_progress)
