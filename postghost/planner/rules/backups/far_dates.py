"""The dates of a backup's repeats that the plan it replaces has no posts for yet, and which of them are to go out."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from postghost.domain import repeats
from postghost.domain.events import no_progress
from postghost.domain.repeats import Stretch
from postghost.planner.rules.backups.counterparts import Counterparts
from postghost.planner.rules.change import Change
from postghost.planner.rules.repeats.occurrences import horizon, lay_out
from postghost.store import series
from postghost.store.database import Tx

Lane = tuple[str | None, int | None]  # a repeat's uid, and an account of the backup
_SOON = timedelta(weeks=5)  # far enough for any rule to have a date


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
        if uid in our_ids and (reached := series.last_laid_out(ours, our_ids[uid], horizon(now))):
            lay_out(change, series_id, through=reached)


def compare(
    ours: Tx, theirs: Tx, both: Counterparts, their_accounts: Mapping[int, int], now: int
) -> dict[Lane, ToCome]:
    """For the repeats that will schedule more here. `their_accounts` has their ids by ours."""
    their_repeats, moved, to_come = series.ids_by_uid(theirs), set(_moved(both)), dict[Lane, ToCome]()
    for uid, our_id in series.ids_by_uid(ours).items():
        stretches = series.stretches(ours, our_id)
        for one in stretches:
            account_id = their_accounts.get(one.account_id)
            if one.made_through and not one.template.draft and uid in their_repeats and account_id:
                here = [other for other in stretches if other.account_id == one.account_id]
                lane, after = (theirs, their_repeats[uid], account_id), min(one.made_through, horizon(now))
                dropped = _dropped(here, series.stretches(*lane), after, has_moved=(uid, account_id) in moved)
                to_come[uid, account_id] = ToCome(one.made_through, frozenset(dropped - series.skipped(*lane)))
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


def _moved(both: Counterparts) -> Iterator[Lane]:
    for uid in both.ours.keys() & both.theirs.keys():
        here, there = both.ours[uid][0], both.theirs[uid][0]
        if here.occurrence and there.occurrence and here.occurrence != there.occurrence:
            yield there.repeat_uid, there.account_id


def _dropped(here: Sequence[Stretch], there: Sequence[Stretch], after: date, *, has_moved: bool) -> set[date]:
    """A move gives a repeat other dates, but stops none. If it also has fewer, nobody can say which have gone."""
    if not has_moved:
        return _soon_after(there, after) - _soon_after(here, after)
    return _soon_after(there, after) if there and _has_fewer(here, there) else set()


def _has_fewer(here: Sequence[Stretch], there: Sequence[Stretch]) -> bool:
    ours, theirs = (repeats.by_end(stretches)[-1] for stretches in (here, there))
    return ours.rule.dates_a_day < theirs.rule.dates_a_day or bool(ours.last_day() and not theirs.last_day())


def _soon_after(stretches: Sequence[Stretch], day: date) -> set[date]:
    return set(takewhile(lambda one: one <= day + _SOON, repeats.dates_of(stretches, day + timedelta(days=1))))


def _change(theirs: Tx, now: int) -> Change:
    return Change(theirs, now, lambda file: True, no_progress)
