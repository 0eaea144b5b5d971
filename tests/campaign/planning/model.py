"""What the authors asked for, by the manual's rules. It imports nothing from PostGhost, and has no database.

A repeat is simply all of its posts, written out at once. One without end is a long one.
"""

from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import chain, count
from typing import NamedTuple
from zoneinfo import ZoneInfo

DAY = timedelta(days=1)
NEVER = datetime.min.replace(tzinfo=UTC)
LATE_LIMIT = timedelta(hours=3)
ENDLESS = 200 * DAY  # further than any run goes
ZONES = {"shop": "Europe/Berlin", "cafe": "America/New_York", "studio": "UTC"}
CLIENTS = ("bakery", "clinic", "agency")  # as the model knows them, whatever they are called


@dataclass(frozen=True)
class Post:
    account: str
    wall: datetime  # in its account's zone
    text: str
    tags: tuple[str, ...] = ()
    then: tuple[str, ...] = ()
    state: str = "scheduled"
    repeat: int | None = None
    day: date | None = None  # the repeat's date that it holds, wherever it was moved to
    is_endless: bool = False
    by_hand: bool = False

    @property
    def due(self):
        return self.wall.replace(tzinfo=ZoneInfo(ZONES[self.account])).astimezone(UTC)

    @property
    def stands_for(self):
        return self.day or self.wall.date()

    @property
    def words(self):
        return self.text, self.then

    @property
    def is_sent(self):
        return self.state == "published"

    @property
    def is_closed(self):
        """To edits and marks."""
        return self.is_sent or self.state == "reminded"

    def __str__(self):
        return f"{self.account} {self.wall:%d %b %H:%M} {self.state} {' '.join((self.text, *self.then, *self.tags))}"


@dataclass(frozen=True)
class Say:
    """One client's answer to one post, and the user's release of it. Each has the words that it was for."""

    decision: str | None = None
    words: tuple | None = None
    note: str = ""
    at: datetime = NEVER
    released: tuple | None = None


class Note(NamedTuple):
    """The authors' own, which nobody else may see."""

    text: str
    client: str
    day: date | None


class Beat(NamedTuple):
    """One date of a repeat: its time of day, and how far it is to the next."""

    hour: timedelta
    gap: timedelta

    def on(self, day):
        return datetime.combine(day, time()) + self.hour


class Remainder(NamedTuple):
    """One account's part of a repeat from a day on. `head` is the post that the author chose, if it has one."""

    repeat: int
    account: str
    day: date
    head: int | None

    @property
    def lane(self):
        return self.repeat, self.account


def hour_of(wall):
    return wall - datetime.combine(wall, time())


@dataclass
class Plan:
    """Every value in it is frozen, so two plans can be compared entry by entry."""

    posts: dict[int, Post] = field(default_factory=dict)
    beats: dict[tuple[int, str], dict[date, Beat]] = field(default_factory=dict)  # by repeat and account
    skips: dict[tuple[int, str, date], bool] = field(default_factory=dict)
    rows: dict[int, Post] = field(default_factory=dict)  # what the sheet said of a post when it was last imported
    says: dict[tuple[int, str], Say] = field(default_factory=dict)  # by post and client
    notes: dict[int, Note] = field(default_factory=dict)
    client_of: dict[str, str] = field(default_factory=lambda: {"shop": "bakery", "cafe": "bakery", "studio": "clinic"})
    names: dict[str, str] = field(default_factory=lambda: {client: client.title() for client in CLIENTS})
    holding: set[str] = field(default_factory=set)  # the clients whose posts need approval
    all_are_large: bool = False  # so that even a counted repeat is not laid out whole
    numbers: count = field(default_factory=lambda: count(1), compare=False)

    def copy(self):
        return Plan(**{name: part.copy() if hasattr(part, "copy") else part for name, part in vars(self).items()})

    def client_for(self, number):
        return self.client_of[self.posts[number].account]

    def is_held(self, number):
        post, client = self.posts[number], self.client_for(number)
        say = self.says.get((number, client), Say())
        if post.is_sent or say.released == post.words:
            return False
        if say.decision:
            return (say.decision, say.words) != ("approved", post.words)
        former = (self.says.get((number, other), Say()) for other in CLIENTS)
        return client in self.holding or any(one.decision == "changes" and one.released != post.words for one in former)

    def answer(self, number, decision, note, now):
        old, new = (
            self.says.get(key := (number, self.client_for(number))),
            Say(decision, self.posts[number].words, note),
        )
        if old is None or replace(old, at=new.at) != new:
            self.says[key] = replace(new, at=now)

    def release(self, number):
        key = number, self.client_for(number)
        self.says[key] = replace(self.says.get(key, Say()), released=self.posts[number].words)

    def remove_account(self, account):
        for part in ("posts", "rows"):
            setattr(self, part, {n: post for n, post in getattr(self, part).items() if post.account != account})
        for part in ("beats", "skips"):
            setattr(self, part, {key: value for key, value in getattr(self, part).items() if key[1] != account})

    def change(self, number, **fields):
        self.posts[number] = replace(self.posts[number], **fields)

    def add(self, post):
        self.posts[number := next(self.numbers)] = post
        return number

    def add_repeat(self, first, gap, times):
        """`times` is None for one without end."""
        days = _days(first.wall.date(), gap, times)
        self.beats[first.repeat, first.account] = dict.fromkeys(days, beat := Beat(hour_of(first.wall), gap))
        return [self.add(replace(first, wall=beat.on(day), day=day, is_endless=not times)) for day in days]

    def remainder(self, number):
        post = self.posts[number]
        return Remainder(post.repeat, post.account, post.stands_for, number)

    def of_lane(self, lane):
        return {number: post for number, post in self.posts.items() if (post.repeat, post.account) == lane}

    def later(self, remainder):
        """The posts after its head that have not gone out, in order."""
        start = (remainder.day, self.posts[remainder.head].wall) if remainder.head else (remainder.day, datetime.min)
        places = {n: (p.stands_for, p.wall) for n, p in self.of_lane(remainder.lane).items() if not p.is_sent}
        return sorted((n for n in places if places[n] > start), key=places.get)

    def beats_from(self, remainder):
        return {day: beat for day, beat in sorted(self.beats.get(remainder.lane, {}).items()) if day >= remainder.day}

    def delete(self, number):
        post = self.posts.pop(number)
        if post.day:
            self.skips[post.repeat, post.account, post.day] = True

    def end(self, remainder):
        for number in (*self.later(remainder), *filter(None, [remainder.head])):
            del self.posts[number]
        self._set_beats_from(remainder, {})

    def move(self, remainder, by, hour, now):
        """The later posts keep their order, and take the free dates of the moved repeat. None is added or lost."""
        later, new_day = self.later(remainder), remainder.day + by
        beats = {day + by: beat._replace(hour=hour) for day, beat in self.beats_from(remainder).items()}
        head = remainder.head if remainder.head and not self.posts[remainder.head].is_sent else None
        taken = {post.day for n, post in self.of_lane(remainder.lane).items() if n != head and n not in later}
        if head:
            self.change(head, wall=Beat(hour, DAY).on(new_day), day=None if new_day in taken else new_day)
            if new_day not in taken:
                self.skips.pop((*remainder.lane, new_day), None)
        first = new_day + DAY if remainder.head or remainder.day in taken else new_day
        self._carry_skips(remainder, beats, first, by)
        last, last_beat = max(beats.items())
        beyond = ((last + n * last_beat.gap, last_beat) for n in count(1))
        kept = {day: beat for day, beat in beats.items() if day < first}
        for day, beat in chain(beats.items(), beyond):
            if not later:
                break
            kept[day] = beat
            is_free = day >= first and day not in taken and (*remainder.lane, day) not in self.skips
            if is_free and replace(self.posts[later[0]], wall=beat.on(day)).due > now:
                post = self.posts[later[0]]
                state = "draft" if post.state == "draft" else "scheduled"
                self.change(later.pop(0), wall=beat.on(day), day=day, state=state)
        self._set_beats_from(remainder, kept)

    def _carry_skips(self, remainder, beats, first, by):
        """A skip stays on its date. If the move takes the repeat off that, its nearest date is skipped."""
        for day in self._skipped_after(remainder if remainder.head else remainder._replace(day=remainder.day - DAY)):
            if day not in self.beats[remainder.lane]:
                continue
            nearest = min(beats, key=lambda other: (abs(other - day), (other > day) != (by.days > 0)))
            if nearest >= first and abs(nearest - day) <= 16 * DAY:
                del self.skips[*remainder.lane, day]
                self.skips[*remainder.lane, nearest] = True

    def _skipped_after(self, remainder):
        return sorted(day for *lane, day in self.skips if tuple(lane) == remainder.lane and day > remainder.day)

    def change_rule(self, remainder, gap, times):
        """Later posts on its dates stay, the rest go, and its other dates copy the head unless they were skipped."""
        days, beat = _days(remainder.day, gap, times), Beat(next(iter(self.beats_from(remainder).values())).hour, gap)
        for number in self.later(remainder):
            if self.posts[number].stands_for not in days:
                del self.posts[number]
        taken = {post.day for post in self.of_lane(remainder.lane).values()}
        for day in days[1:]:
            if day not in taken and (*remainder.lane, day) not in self.skips:
                self.add(replace(self.posts[remainder.head], wall=beat.on(day), day=day, is_endless=not times))
        self._set_beats_from(remainder, dict.fromkeys(days, beat))

    def stop_after(self, remainder):
        for number in self.later(remainder):
            del self.posts[number]
        self._set_beats_from(remainder._replace(day=remainder.day + DAY), {})

    def admit(self, remainder, account):
        """It gets the head's post on each date from there on that the head's account has not skipped."""
        head, beats = replace(self.posts[remainder.head], account=account), self.beats_from(remainder)
        self.beats[remainder.repeat, account], added = beats, []
        self.skips |= {(remainder.repeat, account, day): True for day in self._skipped_after(remainder)}
        for day, beat in beats.items():
            if (*remainder.lane, day) not in self.skips:
                is_endless = max(beats) - remainder.day > ENDLESS / 2
                added.append(self.add(replace(head, wall=beat.on(day), day=day, is_endless=is_endless)))
        return added[0]

    def _set_beats_from(self, remainder, beats):
        earlier = {day: beat for day, beat in self.beats.get(remainder.lane, {}).items() if day < remainder.day}
        self.beats[remainder.lane] = beats | earlier

    def take_row(self, number, row, now):
        """A row makes its post once. After that it changes what was corrected in it, while the post waits."""
        said, post = self.rows.get(number), self.posts.get(number)
        if not said and row.due > now:
            self.posts[number] = self.rows[number] = row
            self.says = {key: say for key, say in self.says.items() if key[0] != number}
        elif said and post and not post.is_sent and (row.wall == said.wall or row.due > now):
            corrected = {name: value for name, value in vars(row).items() if value != getattr(said, name)}
            self.change(number, **corrected)
            if self.posts[number].wall != post.wall and post.state == "missed":
                self.change(number, state="scheduled")
            self.rows[number] = row

    def pump(self, now):
        """Returns the posts that go out, by number."""
        sent = {}
        for number, post in self.posts.items():
            leeway = timedelta(hours=post.state == "reminded")
            if post.state in ("missed", "reminded") and post.due > now + leeway:  # The clock was wrong.
                self.change(number, state="scheduled")
            elif post.state == "reminded" and now - post.due > LATE_LIMIT:
                self.change(number, state="missed")
            elif post.state == "scheduled" and post.due <= now:
                is_missed = now - post.due > LATE_LIMIT or self.is_held(number)
                self.change(number, state="missed" if is_missed else "reminded" if post.by_hand else "published")
                sent |= {number: self.posts[number]} if self.posts[number].is_sent else {}
        return sent

    def has_changed_since(self, before, after):
        """Whether anything in which those two plans differ is no longer as `after` has it."""
        beats = (self.beats.get(key) != after.beats.get(key) for key in _differences(before.beats, after.beats))
        posts = (
            self.posts.get(key) != self._with_newer_words(after.posts.get(key), key, before, after)
            for key in _differences(before.posts, after.posts)
        )
        # What is remembered of an earlier post from the same row is nothing that an import has changed.
        gone = {key for key in before.says.keys() - after.says.keys() if key[0] not in before.posts}
        says = (self.says.get(key) != after.says.get(key) for key in {*_differences(before.says, after.says)} - gone)
        notes = (self.notes.get(key) != after.notes.get(key) for key in _differences(before.notes, after.notes))
        return any(beats) or any(posts) or any(says) or any(notes)

    def _with_newer_words(self, post, key, before, after):
        """An undo may pass by a later edit of another field, which then stays."""
        if not all(key in plan.posts for plan in (self, before, after)):
            return post
        now, old, new = (vars(plan.posts[key]) for plan in (self, before, after))
        return replace(post, **{name: now[name] for name in ("text", "tags", "then") if old[name] == new[name]})

    def take_back(self, before, after, now):
        posts = {key: self._with_newer_words(post, key, before, after) for key, post in before.posts.items()}
        for part in ("posts", "beats", "skips", "rows", "says", "notes"):
            ours, old = getattr(self, part), posts if part == "posts" else getattr(before, part)
            for key in _differences(getattr(before, part), getattr(after, part)):
                ours.pop(key, None)
                ours |= {key: old[key]} if key in old else {}
        for number in before.posts.keys() - after.posts.keys():
            if self.posts[number].state == "scheduled" and self.posts[number].due <= now - timedelta(minutes=1):
                self.change(number, state="draft")  # Nothing goes out late unasked.

    def restored(self, backup, sent, laid_out):
        """The backup, in which what has gone out stays so. `sent` is what has since, even if it was deleted then.

        A deleted one comes back only if the backup had it `laid_out`.
        """
        plan = backup.copy()
        for number, post in sent.items():
            same_day = (
                n for n, p in plan.of_lane((post.repeat, post.account)).items() if p.day == post.day and not p.is_sent
            )
            others = [n for n in same_day if post.day and n not in sent]
            place = number if number in plan.posts else next(iter(others), None)
            twin = plan.posts.pop(place, None)
            if number in self.rows and (number in self.posts or not twin):
                plan.rows[number] = self.rows[number]
            if number in self.posts:
                home = twin or (post if (post.repeat, post.account) in plan.beats else Post("", post.wall, ""))
                plan.posts[number] = replace(self.posts[number], repeat=home.repeat, day=home.day)
            elif twin and place in laid_out:
                plan.posts[number] = replace(twin, state="published", wall=post.wall)
            elif post.day:
                plan.skips[post.repeat, post.account, post.day] = True
        return plan

    def keep_stopped(self, replaced, same, now):
        """In a restored plan: what the replaced one had stopped, or heard from a client, stays so.

        `same` has the posts that are the very same in both. Returns those that become drafts.
        """
        others = {n: post for n, post in replaced.posts.items() if n not in same and not post.is_sent}
        by_day = {(post.repeat, post.account, post.day): n for n, post in others.items() if post.day}
        self.holding |= replaced.holding
        stopped = []
        for number, post in list(self.posts.items()):
            is_same_row = number in others and number in self.rows and self.rows[number] == replaced.rows.get(number)
            is_same = number in same or is_same_row or (post.is_closed and number in replaced.posts)
            twin = number if is_same else by_day.get((post.repeat, post.account, post.day))
            self._take_says(number, replaced, twin)
            state = replaced.posts[twin].state if twin else "deleted"
            was_due = state in ("missed", "reminded")
            if post.state in ("scheduled", "missed") and state != "scheduled" and (not was_due or post.due > now):
                self.change(number, state="draft")
                stopped.append(post)
        self.says |= {key: say for key, say in replaced.says.items() if key[0] not in self.posts}
        return stopped

    def _take_says(self, number, replaced, twin):
        for client in CLIENTS:
            old, later = self.says.get((number, client), Say()), replaced.says.get((twin or number, client), Say())
            if twin:
                is_last_word = old.decision == "changes" and old.at > later.at
                self.says[number, client] = replace(old, released=None) if is_last_word else later
            elif number in replaced.posts and later.words != self.posts[number].words:
                continue  # Imported anew and corrected, it is another post.
            elif later.decision == "changes" and not later.released:  # It was refused, and then deleted.
                key = number, self.client_for(number)
                at = max(self.says.get(key, Say()).at, NEVER + DAY)
                self.says[key] = Say("changes", self.posts[number].words, at=at)

    def can_wait(self, post):
        """Whether PostGhost need not show it long before its time."""
        return post.is_endless or (self.all_are_large and bool(post.repeat))

    def is_settled_from(self, day):
        """Whether each endless repeat is all scheduled or all drafts from then on, so that its far end is known."""
        far = {(p.repeat, p.account, p.state) for p in self.posts.values() if self.can_wait(p) and p.stands_for >= day}
        return len(far) == len({lane[:2] for lane in far})


def _days(first, gap, times):
    return [first + n * gap for n in range(times or ENDLESS // gap)]


def _differences(one, other):
    return [key for key in one.keys() | other.keys() if one.get(key) != other.get(key)]
