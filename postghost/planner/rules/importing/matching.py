"""Which earlier post each row of a sheet stands for. It only reads.

Each pass goes over all the rows that are left, the surest pass first, and a post is claimed by one row at most.
"""

import unicodedata
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from datetime import date
from enum import Enum, auto

from msgspec import Struct
from msgspec.structs import replace

from postghost.domain import times
from postghost.domain.importing.fingerprints import (
    ExportId,
    Fingerprints,
    day_as_written,
    format1_key,
    plain,
    time_as_exported,
)
from postghost.domain.importing.rows import Existing, Imported, Sheet, SheetRow
from postghost.domain.importing.similarity import NEARLY_SAME, SIMILAR, SimilarTexts, likeness
from postghost.planner.rules import post_rows
from postghost.sheets.cells import words
from postghost.store import deliveries, imports
from postghost.store.database import Tx


class Kinship(Enum):
    SAME_ROW = auto()  # it is the row that the post came from, or was exported as; it may have been corrected
    TWIN = auto()  # the post has its time and text, but did not come from it
    LOOKALIKE = auto()  # it could be a correction, or a new post
    NAMESAKE = auto()  # it has such a text on another day, in a sheet that shares no row with the post's
    RIVAL = auto()  # it says something else at the post's time


class Earlier(Struct, frozen=True):
    """A post, and what a row said of it before. It has no `post` once deleted, and no `entry` if never imported."""

    delivery_id: int
    account_id: int
    post: Existing | None
    entry: Imported | None = None
    said: Fingerprints | None = None

    @property
    def waits(self) -> bool:
        return self.post is not None and self.post.waits

    @property
    def was_imported(self) -> bool:
        return self.entry is not None and self.entry.made_it


class Match(Struct, frozen=True):
    kinship: Kinship
    earlier: Earlier
    namesake: Earlier | None = None  # another post whose row is missing, and had this row's text


_Key = Callable[[SheetRow, Fingerprints], Hashable]
_Test = Callable[[SheetRow, Earlier], Kinship | None]
_TRIED_FOR_EACH_KEY = 8


class Matcher:
    def __init__(self, tx: Tx, now: int, sheet: Sheet) -> None:
        self._tx, self._now = tx, now
        self._left = dict(enumerate(sheet.rows))
        self.marks = [row.marks() for row in sheet.rows]
        account_ids = {row.account_id for row in sheet.rows}
        self._posts = imports.existing(tx, account_ids)
        self._ledger = imports.ledger(tx, account_ids)
        self._found: dict[int, Match] = {}
        self._claimed: set[int] = set()
        self._related_imports: set[tuple[str, int]] = set()  # those that some row surely came from
        self._related_names = {sheet.name}

    def matches(self) -> dict[int, Match]:
        """By the row's index."""
        imported = [self._earlier(entry, entry.marks) for entry in self._ledger if entry.marks]
        imported.sort(key=lambda one: one.post is None)
        self._by_export_id(imported)
        self._pair(((one.said, one) for one in imported), lambda _, marks: marks)
        imported += self._by_format1_key()
        self._pair(_keyed(imported, _text_and_time), lambda _, marks: _text_and_time(marks))
        self._by_an_earlier_form(imported)
        self._note_related()
        others = [Earlier(post.id, post.account_id, post) for post in self._posts.values()]
        twins = (((_minute(one.post), plain(one.post.text)), one) for one in (*imported, *others) if one.post)
        self._pair(twins, lambda row, _: (_minute(row), plain(row.text)), self._as_twin)
        if any(row.day for row in self._left.values()):
            days = (((_day(one.post), plain(one.post.text)), one) for one in (*imported, *others) if one.post)
            self._pair(days, lambda row, _: row.day and (row.day, plain(row.text)), self._as_twin)
        self._note_related()
        self._set_aside(lambda row: row.says_sent)
        self._by_time(imported, others)
        self._set_aside(self._is_past)
        self._by_text([one for one in imported if one.waits or (one.post and self._may_be_related(one))])
        return self._found

    def _earlier(self, entry: Imported, said: Fingerprints | None) -> Earlier:
        return Earlier(entry.delivery_id, entry.account_id, self._posts.get(entry.delivery_id), entry, said)

    def _set_aside(self, is_out: Callable[[SheetRow], bool]) -> None:
        """A row that cannot come in must not claim the post that another row corrects."""
        self._left = {index: row for index, row in self._left.items() if not is_out(row)}

    def _is_past(self, row: SheetRow) -> bool:
        return row.latest is not None and row.latest <= self._now - times.MINUTE and not row.says_draft

    def _is_claimed(self, earlier: Earlier) -> bool:
        return earlier.delivery_id in self._claimed

    def _claim(self, index: int, kinship: Kinship, earlier: Earlier) -> None:
        self._found[index] = Match(kinship, earlier)
        self._claimed.add(earlier.delivery_id)
        del self._left[index]

    def _pair(
        self, candidates: Iterable[tuple[Hashable, Earlier]], key: _Key, test: _Test = lambda *_: Kinship.SAME_ROW
    ) -> None:
        """Gives each row the first free candidate of its account that has its key and passes the test."""
        if not self._left:
            return
        shelves = defaultdict[Hashable, list[Earlier]](list)
        for its_key, earlier in reversed([pair for pair in candidates if not self._is_claimed(pair[1])]):
            shelves[earlier.account_id, its_key].append(earlier)
        for index, row in list(self._left.items()) if shelves else ():
            shelf = shelves.get((row.account_id, key(row, self.marks[index])), [])
            while shelf and self._is_claimed(shelf[-1]):
                shelf.pop()
            for earlier in reversed(shelf[-_TRIED_FOR_EACH_KEY:]):
                if not self._is_claimed(earlier) and (kinship := test(row, earlier)):
                    self._claim(index, kinship, earlier)
                    break

    def _by_export_id(self, imported: list[Earlier]) -> None:
        """Of the rows that share an id, the least changed stands for the post. The rest are copies: new posts."""
        seen = [(one.entry.export_id, one) for one in imported if one.entry and one.entry.export_id]
        since = {(cell, one.delivery_id): one for cell, one in seen}
        named = []
        for cell in dict.fromkeys(row.export_id for row in self._left.values() if row.export_id):
            name = ExportId.parse(cell)
            if name and (post := self._posts.get(name.delivery_id)) and post.created_at == name.created_at:
                as_exported = Earlier(post.id, post.account_id, post, said=name.marks)
                named.append((cell, since.get((cell, post.id), as_exported)))

        def pair(candidates: list[tuple[str, Earlier]], part: Callable[[Fingerprints], Hashable]) -> None:
            keyed = (((cell, part(one.said)), one) for cell, one in candidates if one.said)
            self._pair(keyed, lambda row, marks: (row.export_id, part(marks)))

        pair(named + seen, lambda marks: marks)
        pair(named + seen, _text_and_time)
        pair(named, lambda marks: marks.time)
        pair(named, lambda marks: marks.text)
        pair(named, lambda _: None)

    def _by_an_earlier_form(self, imported: list[Earlier]) -> None:
        """A row is still the same once it has got hashtags in their own column, a time of day, or an unseen change."""

        def pair(form: Callable[[SheetRow], tuple[str, str]]) -> None:
            self._pair(_keyed(imported, _text_and_time), lambda row, marks: _text_and_time(marks.saying(*form(row))))

        pair(lambda row: (row.text, day_as_written(row.written_time)))
        if any(row.bare_text for row in self._left.values()):
            pair(lambda row: (row.bare_text or row.text, row.written_time))
        if not all(row.text.isascii() for row in self._left.values()):
            pair(lambda row: (unicodedata.normalize("NFC", row.text).replace("\N{NBSP}", " "), row.written_time))
            pair(lambda row: (unicodedata.normalize("NFD", row.text), row.written_time))

    def _by_format1_key(self) -> list[Earlier]:
        """That key holds the instant, so each zone of those days is tried. Returns the entries that no row has."""
        old = [entry for entry in self._ledger if entry.old_key]
        keyed = [((entry.old_key or "").partition("-")[0], self._earlier(entry, None)) for entry in old]

        def pair(zone: str | None) -> None:
            self._pair(keyed, lambda row, _: format1_key(row.account_id, _due_in(row, zone), row.variant()))

        for zone in (None, *sorted({entry.old_zone for entry in old if entry.old_zone})):
            pair(zone)
        return [guess for key, one in keyed if not self._is_claimed(one) for guess in self._as_it_said(key, one)]

    def _as_it_said(self, key: str, earlier: Earlier) -> Iterator[Earlier]:
        """The post stands in for its row. Unless it has changed since, its key tells whether that row had a time."""
        if post := earlier.post:
            variant = post_rows.variant_of(self._tx, deliveries.get(self._tx, post.id))
            possible = list(dict.fromkeys([post.due_at, None]))
            proven = [due_at for due_at in possible if format1_key(post.account_id, due_at, variant) == key]
            for due_at in proven or possible:
                time = time_as_exported(due_at, post.zone).removesuffix(f" {post.zone}")
                yield replace(earlier, said=Fingerprints.of(variant, time))

    def _note_related(self) -> None:
        for match in self._found.values():
            if match.kinship is Kinship.SAME_ROW and (entry := match.earlier.entry):
                self._related_imports.add((entry.sheet, entry.imported_at))
        self._related_names |= {name for name, _ in self._related_imports if name}

    def _is_related(self, earlier: Earlier) -> bool:
        entry = earlier.entry
        return entry is not None and (entry.sheet, entry.imported_at) in self._related_imports

    def _may_be_related(self, earlier: Earlier) -> bool:
        """A file's name alone proves little: many are called export.csv."""
        return self._is_related(earlier) or (earlier.entry is not None and earlier.entry.sheet in self._related_names)

    def _as_twin(self, row: SheetRow, earlier: Earlier) -> Kinship | None:
        if not row.text and (row.due_at is None or row.day):
            media = deliveries.media(self._tx, deliveries.get(self._tx, earlier.delivery_id))
            if [item.file for item in media] != [item.file for item in row.media]:
                return None
        return Kinship.SAME_ROW if self._may_be_related(earlier) else Kinship.TWIN

    def _by_time(self, imported: list[Earlier], others: list[Earlier]) -> None:
        """The time as the earlier row wrote it, or as the post has it now."""
        as_written = [(one.said.time, one) for one in imported if one.said and one.said.time]
        as_it_is = [(_minute(one.post), one) for one in (*imported, *others) if one.post and one.post.due_at]
        free = (one for one in imported if not self._is_claimed(one) and (one.waits or self._may_be_related(one)))
        by_wording = {(one.account_id, _wording(one.said)): one for one in free if one.said and one.post}

        def pair(test: _Test) -> dict[int, SheetRow]:
            rows = dict(self._left)
            self._pair(as_written, lambda _, marks: marks.time, test)
            self._pair(as_it_is, lambda row, _: _minute(row), test)
            return {index: row for index, row in rows.items() if index not in self._left}

        correcting, replacing = pair(self._as_correction), pair(self._as_replacement)
        for index, row in (correcting | replacing).items():
            if namesake := by_wording.get((row.account_id, _wording(self.marks[index]))):
                self._found[index] = _with_namesake(self._found[index], namesake)
        self._give_back(replacing)

    def _give_back(self, replacing: dict[int, SheetRow]) -> None:
        """A post whose own row has only made way belongs to that row, which would otherwise come in as its double."""
        taken = ((index, self._found[index].earlier) for index in replacing)
        takers = {
            (one.account_id, _wording(one.said)): index
            for index, one in taken
            if one.said and one.post and self._may_be_related(one)
        }
        without_post = deque(index for index, row in self._left.items() if not self._is_past(row))
        while without_post:
            index = without_post.popleft()
            if (taker := takers.pop((self._left[index].account_id, _wording(self.marks[index])), None)) is not None:
                self._claim(index, Kinship.LOOKALIKE, self._found.pop(taker).earlier)
                self._left[taker] = replacing[taker]
                without_post.append(taker)

    def _as_correction(self, row: SheetRow, earlier: Earlier) -> Kinship | None:
        score = likeness(row.text, earlier.post.text) if earlier.post and row.text else 0
        if score < SIMILAR and not (score and earlier.post and words(row.text) == words(earlier.post.text)):
            return None
        is_sure = earlier.entry and (score >= NEARLY_SAME or self._may_be_related(earlier))
        return Kinship.SAME_ROW if is_sure else Kinship.LOOKALIKE

    def _as_replacement(self, row: SheetRow, earlier: Earlier) -> Kinship | None:
        """For a text that is nothing like the post's."""
        if not earlier.was_imported:
            return None
        if earlier.waits and self._is_related(earlier):
            return Kinship.SAME_ROW
        if earlier.waits and earlier.post and _minute(earlier.post) == _minute(row):
            return Kinship.RIVAL
        is_worth_asking = self._may_be_related(earlier) if earlier.post else self._is_related(earlier)
        return Kinship.LOOKALIKE if is_worth_asking else None

    def _by_text(self, candidates: list[Earlier]) -> None:
        candidates = sorted((one for one in candidates if not self._is_claimed(one)), key=lambda one: not one.waits)
        on_its_day = (((_wording(one.said), _day(one.post)), one) for one in candidates if one.said and one.post)
        self._pair(on_its_day, lambda row, marks: (_wording(marks), _day(row)), self._as_moved)
        self._pair(_keyed(candidates, _wording), lambda _, marks: _wording(marks), self._as_moved)
        texts = defaultdict[int, list[tuple[str, Earlier]]](list)
        for one in candidates:
            if one.post and one.post.text:
                texts[one.account_id].append((one.post.text, one))
        searches = {account_id: SimilarTexts(its, self._is_claimed) for account_id, its in texts.items()}
        for index, row in list(self._left.items()):
            if row.account_id in searches and (closest := searches[row.account_id].closest(row.text)):
                self._claim(index, self._as_moved(row, closest), closest)

    def _as_moved(self, row: SheetRow, earlier: Earlier) -> Kinship:
        """For a text like the post's, at another time."""
        post = earlier.post
        if (
            not (post and post.due_at and row.latest)
            or _day(row) == times.to_wall(post.due_at, row.zone).date()
            or self._is_related(earlier)
        ):
            return Kinship.LOOKALIKE
        return Kinship.NAMESAKE


def _with_namesake(match: Match, namesake: Earlier) -> Match:
    """Texts that slid from one time to another are no corrections: one of them may have gone out already."""
    if namesake.delivery_id == match.earlier.delivery_id:
        return match
    return Match(Kinship.LOOKALIKE if match.kinship is Kinship.SAME_ROW else match.kinship, match.earlier, namesake)


def _keyed(
    candidates: Iterable[Earlier], part: Callable[[Fingerprints], Hashable]
) -> Iterator[tuple[Hashable, Earlier]]:
    return ((part(one.said), one) for one in candidates if one.said)


def _wording(marks: Fingerprints) -> str:
    """Only its pictures tell one post without words from another."""
    return marks.text or marks.media


def _text_and_time(marks: Fingerprints) -> Hashable:
    return _wording(marks), marks.time


def _minute(timed: SheetRow | Existing) -> int | None:
    return timed.due_at and timed.due_at // times.MINUTE


def _day(timed: SheetRow | Existing) -> date | None:
    if timed.due_at:
        return times.to_wall(timed.due_at, timed.zone).date()
    return timed.day if isinstance(timed, SheetRow) else None


def _due_in(row: SheetRow, zone: str | None) -> int | None:
    """Its time, had its account been in that zone."""
    if zone is None or row.due_at is None:
        return row.due_at
    return times.from_wall(times.to_wall(row.due_at, row.zone), zone)
