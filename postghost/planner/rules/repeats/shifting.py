"""Moving the later posts of a repeat along with one of them."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import chain, islice

from msgspec import Struct
from msgspec.structs import replace

from postghost.domain import repeats, times
from postghost.domain.posts import EDITABLE
from postghost.domain.repeats import Stretch
from postghost.planner.rules.change import Change
from postghost.planner.rules.repeats.onwards import Remainder
from postghost.store import delivery_writes, series
from postghost.store.database import Tx

_DAY = timedelta(days=1)
# Dates are counted one by one under the write lock, so an end that is further off just moves along.
_COUNTED_AHEAD = timedelta(days=3 * 366)


class _Shift(Struct, frozen=True):
    days: timedelta
    zone: str
    seconds: int  # the new time of day
    by_seconds: int  # how far that is from the old one


def move(change: Change, remainders: Sequence[Remainder], new_times: dict[int, tuple[int, str]]) -> set[int]:
    """The later posts follow their head to its new time, given by its id. Returns their ids."""
    led = {remainder.head.id: remainder for remainder in remainders if remainder.head}
    # In the order of choosing, since an account that only goes along follows the first.
    shifts = {led[key]: _shift_of(change.tx, led[key], *new_time) for key, new_time in new_times.items() if key in led}
    moved: set[int] = set()
    for remainder in remainders:
        if remainder.head:
            moved |= _move_remainder(change, remainder, shifts[remainder])
        else:
            lead = next(shift for one, shift in shifts.items() if one.series_id == remainder.series_id)
            moved |= _move_remainder(change, remainder, _shift_along(change.tx, remainder, lead))
    return moved


def _shift_of(tx: Tx, remainder: Remainder, due_at: int, zone: str) -> _Shift:
    old = remainder.in_force(tx)
    # Where the accounts of a repeat are in far zones, one's post can fall on the day before or after its date.
    overhang = timedelta(days=timedelta(seconds=old.seconds).days if old else 0)
    day = times.to_wall(due_at, zone).date() - overhang
    seconds = Stretch.seconds_of(due_at, zone, day)
    return _Shift(day - remainder.day, zone, seconds, seconds - old.seconds if old else 0)


def _shift_along(tx: Tx, remainder: Remainder, lead: _Shift) -> _Shift:
    old = remainder.in_force(tx)
    return replace(lead, zone=old.zone, seconds=old.seconds + lead.by_seconds) if old else lead


def _move_remainder(change: Change, remainder: Remainder, shift: _Shift) -> set[int]:
    """The later posts keep their order and content, and take the moved rule's free dates. None is added or lost."""
    tx, later, old = change.tx, remainder.touch(change), remainder.stretches(change.tx)
    ahead = repeats.by_end(
        one.moved(shift.days, shift.zone, shift.seconds) for one in repeats.from_day(old, remainder.day)
    )
    moving = [occurrence.id for occurrence in later] if ahead else []
    is_counted = bool(ahead) and _keeps_its_number(ahead[-1])
    to_lay_out = _count_dates_to_lay_out(tx, remainder, old) if is_counted else 0
    series.free_days(tx, moving)
    new_day = remainder.day + shift.days
    held = _seat_head(tx, remainder, new_day)
    if not ahead:
        return set()
    # An account that only goes along may have sent its post of that date already.
    first = new_day + _DAY if remainder.head or remainder.day in held else new_day
    passed_over = held | _carry_skips(tx, remainder, ahead, first, shift.days)
    timed = ((day, ahead[0].due_on(day)) for day in _free_dates(ahead, first, passed_over))
    places = dict(zip(moving, (place for place in timed if place[1] > change.now), strict=False))
    delivery_writes.move_occurrences(tx, places, shift.zone)
    last = places[moving[-1]][0] if moving else first - _DAY
    ahead = [replace(one, made_through=last) if one.is_open else one for one in ahead]
    if is_counted or not ahead[-1].is_open:
        end = max(islice(_free_dates(ahead, last + _DAY, passed_over), to_lay_out), default=last)
        ahead = [*repeats.before_day(ahead[:-1], end + _DAY), ahead[-1].ending_on(end)]
    series.replace_stretches(
        tx, remainder.series_id, remainder.account_id, [*repeats.before_day(old, remainder.day), *ahead]
    )
    return set(moving)


def _keeps_its_number(stretch: Stretch) -> bool:
    rule = stretch.rule
    return bool(rule.count or (rule.until and rule.until - stretch.start <= _COUNTED_AHEAD))


def _count_dates_to_lay_out(tx: Tx, remainder: Remainder, stretches: Sequence[Stretch]) -> int:
    """A large or long repeat has posts that are no rows yet. They count too."""
    lane = (tx, remainder.series_id, remainder.account_id)
    days = {day for one in stretches if one.made_through for day in one.dates(one.made_through + _DAY)}
    free = days and days - series.held_days(*lane, remainder.day) - series.skipped(*lane)
    return sum(day >= remainder.day for day in free)


def _seat_head(tx: Tx, remainder: Remainder, new_day: date) -> set[date]:
    """It takes its new date, unless a post that stays has that. Returns the dates that such posts hold."""
    moved = [remainder.head.id] if remainder.head and remainder.head.state in EDITABLE else []
    series.free_days(tx, moved)
    held = series.held_days(tx, remainder.series_id, remainder.account_id, min(remainder.day, new_day))
    if moved and new_day not in held:
        series.link(tx, moved[0], remainder.series_id, new_day)
        series.unskip(tx, remainder.series_id, remainder.account_id, new_day)
    return held


def _carry_skips(tx: Tx, remainder: Remainder, ahead: Sequence[Stretch], first: date, moved_by: timedelta) -> set[date]:
    """A skip stays on its date. If this move takes the repeat off that date, its nearest date takes it over."""
    old, since = remainder.stretches(tx), remainder.day + _DAY if remainder.head else remainder.day
    for day in sorted(series.skipped(tx, remainder.series_id, remainder.account_id)):
        was_its_date = day >= since and next(repeats.dates_of(old, day), None) == day
        nearest = repeats.nearest_date(ahead, day, moved_by) if was_its_date else None
        if nearest and nearest != day and nearest >= first:
            series.unskip(tx, remainder.series_id, remainder.account_id, day)
            series.skip(tx, remainder.series_id, remainder.account_id, nearest)
    return series.skipped(tx, remainder.series_id, remainder.account_id)


def _free_dates(ahead: Sequence[Stretch], first: date, passed_over: set[date]) -> Iterator[date]:
    """They go on past the repeat's end, for the posts that a skip has pushed over it."""
    last = first - _DAY
    for day in chain(repeats.dates_of(ahead, first), ahead[-1].without_end().dates(first)):
        if day > last and day not in passed_over:
            yield (last := day)
