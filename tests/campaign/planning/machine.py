"""The steps. Each asks something of PostGhost, and notes in the model what that means."""

import random
from collections import Counter
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from itertools import count
from pathlib import Path
from string import ascii_lowercase
from zoneinfo import ZoneInfo

from dateutil.tz import datetime_exists

from postghost.domain.compositions import Target
from postghost.domain.edits import Opened
from postghost.domain.errors import BadInput, Refused
from postghost.domain.importing.rows import Answer
from postghost.domain.posts import FollowUp
from postghost.domain.repeats import Rule
from postghost.planner.commands.pausing import Resume
from postghost.planner.commands.posts import AddFromFields, DeletePosts, EditPost, PatchPost
from postghost.planner.commands.timing import MakeDrafts, Reschedule, Resolve
from postghost.planner.commands.undoing import ForgetHistory, Redo, Undo
from postghost.planner.device.importing import SheetOptions
from postghost.planner.rules.post_fields import PostFields
from tests.campaign.planning.by_hand import ByHandSteps
from tests.campaign.planning.clients import ClientSteps
from tests.campaign.planning.desk import Breach, Change
from tests.campaign.planning.inbox import InboxSteps
from tests.campaign.planning.invitations import InvitationSteps
from tests.campaign.planning.model import DAY, LATE_LIMIT, ZONES, Plan, Post, Remainder, hour_of
from tests.campaign.planning.notes import NoteSteps
from tests.campaign.planning.steps import STEPS, NotNow, need, step
from tests.campaign.planning.stories import StorySteps
from tests.support.values import replace

_GAPS = {"daily": DAY, "weekly": 7 * DAY}
_IN_VIEW = 9 * DAY  # Authors choose among the posts that are so near.


@dataclass(frozen=True)
class Choice:
    """Posts that an author has chosen, by their numbers in the model, and how far a change to them reaches."""

    numbers: list[int]
    onwards: bool
    every_account: bool


@dataclass(frozen=True)
class Composer:
    choice: Choice
    opened: Opened
    seen: dict[int, Post]


@dataclass(frozen=True)
class Backup:
    file: Path
    plan: Plan
    sent: set[int]
    ids: dict[int, int]
    uids: dict[int, str]


class Machine(ByHandSteps, ClientSteps, InboxSteps, InvitationSteps, NoteSteps, StorySteps):
    def __init__(self, desk, seed, kinds=None):
        """`kinds` names the steps to choose from, if not all."""
        self._steps = {method: weight for method, weight in STEPS.items() if not kinds or method.__name__ in kinds}
        self.desk, self.dice, self.story, self.taken = desk, random.Random(seed), [], Counter()
        self._words, self._keyed, self._backups, self._last_chosen = count(1), [], [], []
        self._sheet: dict[int, Post] = {}  # its rows, by the numbers of their posts
        # What the model cannot hold: two hours on one date of a repeat, and the says on two posts from one row.
        self._moved_back: set[tuple[int, str]] = set()
        self._refused_in_backups: set[str] = set()  # by uid, once their rows have been imported anew

    @property
    def plan(self):
        return self.desk.plan

    def take_step(self):
        while True:
            (method,) = self.dice.choices(list(self._steps), list(self._steps.values()))
            self.author, before = self.dice.choice(self.desk.authors), self.plan.copy()
            try:
                method(self, before)
            except NotNow:
                self.desk.plan = before
                continue
            self.taken[method.__name__] += 1
            return self.desk.compare()

    # Adding

    @step(5)
    def add(self, before):
        need(len(self.desk.ids) < 150)
        accounts, wall = self.dice.sample(list(ZONES), self.dice.randint(1, 3)), self._wall(1, 4)
        content, draft = self._content("text", *self._some("tags", "then")), self._chance(0.15)
        first = Post("", wall, state="draft" if draft else "scheduled", **content)
        if self._chance(0.3):
            rule, numbers = None, [self.plan.add(replace(first, account=account)) for account in accounts]
        else:
            rule, first = self._rule(), replace(first, repeat=next(self._words))
            lanes = (self.plan.add_repeat(replace(first, account=a), _GAPS[rule.every], rule.count) for a in accounts)
            numbers = [number for lane in lanes for number in lane]
        command = AddFromFields(_fields(content, to=accounts, at=str(wall), repeat=rule, draft=draft), first.text)
        self._ask(f"adds {content} to {accounts} at {wall}, {rule}, draft={draft}", command, before)
        self._keyed.append((command, numbers))

    @step(1)
    def add_with_a_known_key(self, before):
        need(self._keyed)
        command, numbers = self.dice.choice(self._keyed)
        is_there = any(number in self.desk.ids for number in numbers)
        need(is_there or (self.desk.sent.keys() & numbers and not self.plan.posts.keys() & numbers))
        self._tell(f"adds {command.key} again")
        is_spent = (self.desk.sent.keys() & numbers) - self.plan.posts.keys()  # One was sent, and then deleted.
        with nullcontext() if is_there and not is_spent else suppress(BadInput):
            self.author.planner.run(command)

    @step(5)
    def import_the_sheet(self, before):
        """With rows added, corrected or neither. Whatever it asks is answered truly."""
        self._work_on_the_sheet()
        need(self._sheet)
        for number, row in self._sheet.items():
            self.plan.take_row(number, row, self.desk.now)
        self._need_distinct_times()
        file, importer = self.desk.world.folder / "plan.csv", self.author.planner.device.importer
        lines = [f"{row.account},{row.wall},{row.text},{''.join(row.tags)}" for row in self._sheet.values()]
        file.write_text("\n".join(["account,time,text,tags", *lines]))
        self.desk.tick()
        preview = importer.preview(file, SheetOptions())
        numbers = dict(zip((item.key for item in preview.items), self._sheet, strict=True))
        answers = {item.key: self._answer(item.question, numbers[item.key], before) for item in preview.undecided}
        self._tell(f"imports {lines}, and answers {answers}")
        importer.commit(importer.answer(preview, answers))
        for key in before.says.keys() - self.plan.says.keys():
            if before.says[key].decision == "changes":
                self._refused_in_backups |= {backup.uids.get(key[0]) for backup in self._backups}
        self._note_change("imports", before)

    def _work_on_the_sheet(self):
        posts, said = self.plan.posts, self.plan.rows
        for number, row in list(self._sheet.items()):
            if number in said and number not in posts and row != said[number]:
                del self._sheet[number]  # Nothing can tell the corrected row of a deleted post from a new one.
            elif number in said and number in posts and row == said[number] and self._chance(0.3):
                corrections = {"text": row.text + "!", "wall": self._wall(1, 6), **self._content("tags")}
                self._sheet[number] = replace(row, **dict([self.dice.choice(list(corrections.items()))]))
        for number in self._sheet.keys() & said.keys() & posts.keys():
            if posts[number].text != said[number].text:  # Rewritten on both sides, it would be another post.
                self._sheet[number] = replace(self._sheet[number], text=said[number].text)
        for _ in range(self.dice.randint(0, 2)):
            text = " ".join("".join(self.dice.choices(ascii_lowercase, k=6)) for _ in range(4))
            self._sheet[next(self.plan.numbers)] = Post(self.dice.choice(list(ZONES)), self._wall(1, 6), text)

    def _answer(self, question, number, before):
        if number not in before.rows:
            return Answer.ADD
        return Answer.UPDATE if question.post and question.post.id == self.desk.ids.get(number) else Answer.SKIP

    # Editing

    @step(5)
    def edit(self, before):
        choice, content = self._choose(), self._content(*self._some("text", "tags", "then", least=1))
        draft = self._chance(0.1) or None
        self._rewrite(choice, content | ({"state": "draft"} if draft else {}))
        fields = self._edited_fields(choice, content, draft=draft)
        command = PatchPost(self._ids(choice), fields, choice.onwards, choice.every_account)
        self._ask(f"edits {self._said(choice, before)}: {content}, draft={draft}", command, before)

    @step(4)
    def open_the_composer(self, before):
        need(not self.author.composer)
        choice = self._choose()
        opened = self.author.planner.posts.open(
            self._ids(choice), onwards=choice.onwards, every_account=choice.every_account
        )
        self.author.composer = Composer(choice, opened, {n: self.plan.posts[n] for n in choice.numbers})
        self._tell(f"opens {self._said(choice, before)}")

    @step(4)
    def save_the_composer(self, before):
        """Only what was typed is written. It is refused if that has changed meanwhile, or if the post is gone."""
        need(composer := self.author.composer)
        self.author.composer, choice, began = None, composer.choice, composer.opened.composition
        content = self._content(*self._some("text", "tags", "then", least=1))
        own = {"text": "text", "then": "follow_ups"}
        targets = tuple(replace(t, **{own[name]: None for name in content if name in own}) for t in began.targets)
        typed = {own.get(name, name): _parts(value) if name == "then" else value for name, value in content.items()}
        command = EditPost(composer.opened, replace(began, targets=targets, **typed))
        words = f"saves {content} on {', '.join(map(str, composer.seen.values()))}"
        if [self.desk.ids.get(number) for number in choice.numbers] != composer.opened.ids:
            return self._ask(words, command, before, is_refused=True)
        now = {number: self.plan.posts[number] for number in choice.numbers}
        waiting = [number for number in now if not now[number].is_sent]
        clashes = any(getattr(now[n], name) != getattr(composer.seen[n], name) for n in waiting for name in content)
        if clashes or not self._can_change(choice):
            return self._ask(words, command, before, is_refused=True)
        need("text" not in content or all(remainder.head for remainder in self._remainders(choice)))
        self._rewrite(choice, content)
        return self._ask(words, command, before)

    @step(1)
    def give_a_post_another_account(self, before):
        need(single := [number for number in self.desk.ids if not self.plan.posts[number].repeat])
        number, account = self.dice.choice(single), self.dice.choice(list(ZONES))
        post, details = self.plan.posts[number], self.author.planner.posts.details(self.desk.ids[number])
        need(post.state == "scheduled" and account != post.account)
        opened = self.author.planner.posts.open([details.delivery.id])
        targets = (*opened.composition.targets, Target(self.desk.accounts[account].id))
        command = EditPost(opened, replace(opened.composition, targets=targets, when=str(wall := self._wall(1, 4))))
        if not (has_it := any(other.account == account for other in details.others)):
            self.plan.change(number, wall=wall)
            self._pass_on_objection(number, self.plan.add(replace(post, wall=wall, account=account, by_hand=False)))
        self._ask(f"adds {account} to {post}, at {wall}", command, before, is_refused=has_it)

    @step(2)
    def give_a_repeat_another_account(self, before):
        number, account = self._choose(onwards=True).numbers[0], self.dice.choice(list(ZONES))
        post, remainder = self.plan.posts[number], self.plan.remainder(number)
        need(post.state == "scheduled" and post.day in self.plan.beats_from(remainder) and post.day > self.desk.today())
        others = self.author.planner.posts.details(self.desk.ids[number]).others
        need((post.repeat, account) not in self.plan.beats and all(other.account != account for other in others))
        wall = datetime.combine(post.day, self._wall(0, 0).time())
        self._move_onwards([remainder], wall)
        self._pass_on_objection(number, self.plan.admit(remainder, account))
        opened = self.author.planner.posts.open([self.desk.ids[number]], onwards=True)
        targets = (*opened.composition.targets, Target(self.desk.accounts[account].id))
        command = EditPost(opened, replace(opened.composition, targets=targets, when=str(wall)))
        self._ask(f"adds {account} to {post} onwards, at {wall}", command, before)

    @step(2)
    def stop_repeating(self, before):
        choice = self._choose(onwards=True)
        remainders = self._remainders(choice)
        need(
            self.plan.beats_from(remainders[0])
            and all(remainder.head for remainder in remainders)
            and self.plan.later(remainders[0])
        )
        for remainder in remainders:
            self.plan.stop_after(remainder)
        opened = self.author.planner.posts.open(self._ids(choice), onwards=True, every_account=choice.every_account)
        command = EditPost(opened, replace(opened.composition, repeat=None))
        self._ask(f"stops repeating {self._said(choice, before)}", command, before)

    @step(2)
    def change_the_rule(self, before):
        choice, rule, content = self._choose(onwards=True), self._rule(), self._content("text", "tags", "then")
        choice, remainders = (
            replace(choice, every_account=False),
            [self.plan.remainder(number) for number in choice.numbers],
        )
        posts = [self.plan.posts[n] for remainder in remainders for n in (remainder.head, *self.plan.later(remainder))]
        need(all(post.state == "scheduled" for post in posts) and len({remainder.day for remainder in remainders}) == 1)
        need(
            all(
                remainder.day in self.plan.beats_from(remainder) and remainder.day > self.desk.today()
                for remainder in remainders
            )
        )
        for remainder in remainders:  # Among several hours, the manual does not say which a new date gets.
            beats, soon = (
                self.plan.beats_from(remainder),
                {remainder.day + n * _GAPS[rule.every] for n in range(rule.count or 20)},
            )
            are_all_posts = soon <= beats.keys() and not self.plan.all_are_large  # Past a horizon they are new dates.
            has_one_hour = len({beat.hour for beat in beats.values()}) == 1 and remainder.lane not in self._moved_back
            need(has_one_hour or are_all_posts)
        self._rewrite(choice, content)
        for remainder in remainders:
            self.plan.change_rule(remainder, _GAPS[rule.every], rule.count)
        command = PatchPost(self._ids(choice), self._edited_fields(choice, content, repeat=rule), onwards=True)
        self._ask(f"makes {self._said(choice, before)} {rule}: {content}", command, before)

    # Moving and deleting

    @step(6)
    def move(self, before):
        choice = self._choose()
        first = self.plan.posts[choice.numbers[0]]
        day = max(first.wall.date() + self.dice.choice((-2, -1, 0, 1, 2, 3, 7)) * DAY, self.desk.today() + DAY)
        wall = datetime.combine(day, (first.wall if self._chance(0.4) else self._wall(0, 0)).time())
        need(replace(first, wall=wall).due > self.desk.now)
        need(all(datetime_exists(wall, ZoneInfo(ZONES[self.plan.posts[n].account])) for n in choice.numbers))
        remainders = self._remainders(choice)
        if remainders:
            need(
                all(
                    self.plan.beats_from(remainder) or not (remainder.head or self.plan.later(remainder))
                    for remainder in remainders
                )
            )
            self._move_onwards([remainder for remainder in remainders if self.plan.beats_from(remainder)], wall)
        if all(before.posts[number].state == "draft" for number in choice.numbers):
            for number in (number for remainder in remainders for number in before.later(remainder)):
                self.plan.change(number, state="scheduled")
        for number in (number for number in choice.numbers if not self.plan.posts[number].is_sent):
            self.plan.change(number, wall=wall, state="scheduled")
        need(self.plan != before)
        command = Reschedule(self._ids(choice), str(wall), None, choice.onwards, choice.every_account)
        self._ask(f"moves {self._said(choice, before)} to {wall}", command, before)

    def _move_onwards(self, remainders, wall):
        """An account that has no post among the chosen goes as far as the first."""
        hours = {remainder: next(iter(self.plan.beats_from(remainder).values())).hour for remainder in remainders}
        for remainder in remainders:
            lead = remainder if remainder.head else remainders[0]
            hour = hours[remainder] + hour_of(wall) - hours[lead]
            need(timedelta(hours=4) < hour < DAY)  # Clock changes have their own tests.
            self.plan.move(remainder, wall.date() - lead.day, hour, self.desk.now)
            if wall.date() < lead.day:
                self._moved_back.add(remainder.lane)

    @step(2)
    def send_now(self, before):
        (number,) = (choice := self._choose(singly=True)).numbers
        self.plan.change(number, wall=self.desk.wall_now(self.plan.posts[number].account), state="scheduled")
        self._ask(f"sends {before.posts[number]} now", Reschedule(self._ids(choice), "now"), before)
        self.desk.pump_at(self.desk.now)
        self.desk.wait(timedelta(minutes=2))

    @step(1)
    def make_a_draft(self, before):
        (number,) = (choice := self._choose(singly=True)).numbers
        need(self.plan.posts[number].state != "draft")
        self.plan.change(number, state="draft")
        self._ask(f"makes a draft of {before.posts[number]}", MakeDrafts(self._ids(choice)), before)

    @step(4)
    def delete(self, before):
        choice = self._choose(onwards=self._chance(0.3), any_state=True)
        for remainder in self._remainders(choice):
            self.plan.end(remainder)
        for number in () if choice.onwards else choice.numbers:
            self.plan.delete(number)
        command = DeletePosts(self._ids(choice), choice.onwards, choice.every_account)
        self._ask(f"deletes {self._said(choice, before)}", command, before)

    @step(1)
    def delete_a_sent_post(self, before):
        need(sent := [number for number in self.desk.ids if self.plan.posts[number].is_sent])
        self.plan.delete(number := self.dice.choice(sent))
        self._ask(f"deletes {before.posts[number]}", DeletePosts([self.desk.ids[number]]), before)

    # Undo, backups and time

    @step(4)
    def undo(self, before):
        self._revert(Undo(), self.author.done, self.author.undone, before)

    @step(3)
    def redo(self, before):
        self._revert(Redo(), self.author.undone, self.author.done, before)

    def _revert(self, command, source, destination, present):
        """It may be refused once anything else has happened, and must be if its own posts have changed."""
        need(source)
        change = source[-1]
        self.plan.take_back(change.before, change.after, self.desk.now)
        self._need_distinct_times()
        source.pop()
        self.desk.tick()
        self._tell(f"{type(command).__name__}: {change.words}")
        try:
            self.author.planner.run(command)
        except Refused as refusal:
            self.desk.plan = present
            self._tell(f"is refused: {refusal}")
            if "nothing to" in str(refusal):  # It is more than a week old.
                source.clear()
                self.author.planner.run(ForgetHistory())
                destination.clear()
            if change.line == len(self.story) - 2 and not present.has_changed_since(change.before, change.after):
                raise Breach("refused without a cause", str(refusal)) from None
            return
        if present.has_changed_since(change.before, change.after):
            self.desk.plan = present
            raise Breach("newer work overwritten", change.words)
        destination.append(Change(change.words, len(self.story), present, self.plan.copy()))

    @step(2)
    def back_up(self, before):
        file = self.desk.world.folder / f"backup-{len(self._backups)}.zip"
        self._tell(f"writes {file.name}")
        self.author.planner.device.backups.write(file)
        self.desk.pieces.backed_up()
        self._backups.append(Backup(file, before, set(self.desk.sent), dict(self.desk.ids), dict(self.desk.uids)))

    @step(2)
    def restore(self, before):
        """Then the author resumes, and says of each post that the restore asks about that it is not live."""
        need(self._backups)
        backup = self.dice.choice(self._backups[-2:])
        need(self._refused_in_backups.isdisjoint(backup.uids.values()))
        sent_since = {number: post for number, post in self.desk.sent.items() if number not in backup.sent}
        for number in sent_since.keys() & backup.plan.rows.keys():  # Imported anew and corrected, it is another post.
            is_same_post = backup.ids.get(number) == self.desk.ids.get(number)
            need(is_same_post or backup.plan.rows[number] == self.plan.rows.get(number))
        same = {n for n, uid in backup.uids.items() if self.desk.uids.get(n) == uid}
        if self.plan.all_are_large:  # A post past the horizon is known only by its date, and the model's by its number.
            laid_out_anew = (backup.plan.posts.keys() & before.posts.keys()) - same
            need(all(backup.plan.posts[n].day == before.posts[n].day for n in laid_out_anew))
        reminded = {n: post for n, post in before.posts.items() if post.state == "reminded"}  # It may have been posted.
        known = {n for n, post in backup.plan.posts.items() if post.is_closed}
        carried = {n: post for n, post in reminded.items() if n not in known}
        self.desk.plan = self.plan.restored(backup.plan, sent_since | carried, backup.uids.keys())
        stopped = self.plan.keep_stopped(before, same, self.desk.now)
        need(self.plan.is_settled_from(self.desk.today() + 14 * DAY))
        overdue = [
            n
            for n, p in self.plan.posts.items()
            if p.state in ("scheduled", "missed", "reminded") and p.due <= self.desk.now
        ]
        for number in overdue:
            self.plan.change(number, state="unknown")
        self._need_distinct_times()
        self._tell(f"restores {backup.file.name}")
        self.author.planner.device.backups.restore(backup.file)
        self.desk.look_up_accounts()
        self.desk.stopped |= {(post.account, post.text) for post in stopped}
        self.author.done.clear()
        self.author.undone.clear()
        self.author.planner.run(Resume())
        self.desk.comments.restored(self._backups.index(backup))
        self.desk.pieces.restored(self._backups.index(backup))
        self.desk.compare()
        self._look_at_every_page()
        for number in overdue:
            self.desk.tick()
            for part in self.author.planner.posts.details(self.desk.ids[number]).thread:
                self.author.planner.run(Resolve(part.id, live=False))
            self.plan.change(number, state="scheduled", wall=self.desk.wall_now(self.plan.posts[number].account))
        self.desk.pump_at(self.desk.now)

    @step(1)
    def copy_the_folder(self, before):
        """The copy runs when the next post is due, as the original will."""
        due = min((post.due for post in self.plan.posts.values() if post.state == "scheduled"), default=None)
        need(due)
        self._tell("copies the folder, and runs the copy")
        self.desk.run_a_copy(due)

    @step(4)
    def wait(self, before):
        self._tell(f"waits {(hours := self.dice.choice((3, 11, 24, 40)))} hours")
        self.desk.wait(timedelta(hours=hours))

    @step(1)
    def switch_off(self, before):
        self._tell(f"switches off for {(hours := self.dice.choice((5, 30)))} hours")
        self.desk.pump_at(self.desk.now + timedelta(hours=hours))

    @step(2)
    def have_a_wrong_clock(self, before):
        now, by = self.desk.now, timedelta(hours=self.dice.choice((-24 * 400, -50, -2, 2, 50, 24 * 12)))
        # The model does not know when a post was written, which decides whether a clock behind brings it back.
        missed = (post.due for post in self.plan.posts.values() if post.state in ("missed", "reminded"))
        need(not any(now + by < due and now - due <= LATE_LIMIT for due in missed))
        self._tell(f"has a clock that is off by {by}, and puts it right")
        self.desk.pump_at(now + by)
        self.desk.pump_at(now + by)  # Past a large repeat's horizon, the first pass only lays its posts out.
        self.desk.pump_at(now)

    # What the steps share

    def _ask(self, words, command, before, *, is_refused=False):
        self._need_distinct_times()
        self._tell(words + (", which is to be refused" if is_refused else ""))
        try:
            self.author.planner.run(command)
        except (Refused, BadInput) as refusal:
            self.desk.plan = before
            if not is_refused:
                raise Breach("refused without a cause", str(refusal)) from None
            return
        if is_refused:
            raise Breach("newer work overwritten", words)
        self._note_change(words, before)

    def _note_change(self, words, before):
        if self.plan != before:
            self.author.done.append(Change(words, len(self.story), before, self.plan.copy()))
            self.author.undone.clear()

    def _need_distinct_times(self):
        """Only then can each post in the calendar be told from the others."""
        places = [(post.account, post.wall, post.repeat or post.text) for post in self.plan.posts.values()]
        need(len(set(places)) == len(places))

    def _choose(self, *, onwards=None, singly=False, any_state=False):
        """As from the calendar. Which accounts "all" stands for is what the window offers."""
        posts, now = self.plan.posts, self.desk.now
        near = [n for n in self.desk.ids if now - 3 * DAY < posts[n].due < now + _IN_VIEW]
        if self._chance(0.5):  # Faults lie where two changes meet.
            opened = [n for author in self.desk.authors if author.composer for n in author.composer.seen]
            near = [n for n in near if n in (*opened, *self._last_chosen[-3:])]
        need(near)
        number, every_account = self.dice.choice(near), not singly and self._chance(0.5)
        need(posts[number].repeat or not onwards)
        if onwards is None:
            onwards = bool(posts[number].repeat) and not singly and self._chance(0.6)
        numbers = {delivery_id: n for n, delivery_id in self.desk.ids.items()}
        ids = self.author.planner.posts.with_its_others(self.desk.ids[number])
        choice = Choice([numbers[one] for one in ids] if every_account else [number], onwards, every_account)
        need(any_state or self._can_change(choice))
        self._last_chosen += choice.numbers
        return choice

    def _can_change(self, choice):
        has_later = any(self.plan.later(remainder) for remainder in self._remainders(choice))
        return has_later or not any(self.plan.posts[number].is_closed for number in choice.numbers)

    def _remainders(self, choice):
        """With every account, the others go along from their part of this post, or else from its day."""
        remainders = [self.plan.remainder(n) for n in choice.numbers if choice.onwards and self.plan.posts[n].repeat]
        if not (remainders and choice.every_account):
            return remainders
        lead, others = remainders[0], {d.id for d in self.author.planner.posts.details(self._ids(choice)[0]).others}
        siblings = [self.plan.posts[n] for n, one in self.desk.ids.items() if one in others]
        days = {post.account: post.stands_for for post in siblings if post.repeat == lead.repeat}
        along = [
            a for repeat, a in self.plan.beats if repeat == lead.repeat and all(t.account != a for t in remainders)
        ]
        return [*remainders, *(Remainder(lead.repeat, account, days.get(account, lead.day), None) for account in along)]

    def _rewrite(self, choice, fields):
        later = [number for remainder in self._remainders(choice) for number in self.plan.later(remainder)]
        for number in (*choice.numbers, *later):
            if not self.plan.posts[number].is_sent:
                self.plan.change(number, **fields)

    def _edited_fields(self, choice, content, **more):
        """An account keeps a text of its own unless it is named, and only those of the chosen posts can be."""
        if "text" not in content:
            return _fields(content, **more)
        need(all(remainder.head for remainder in self._remainders(choice)))
        return _fields(content, text_for={self.plan.posts[n].account: content["text"] for n in choice.numbers}, **more)

    def _ids(self, choice):
        return [self.desk.ids[number] for number in choice.numbers]

    def _said(self, choice, plan):
        reach = " onwards" * choice.onwards + " for all" * choice.every_account
        return f"[{'; '.join(str(plan.posts[number]) for number in choice.numbers)}]{reach}"

    def _tell(self, words):
        self.story.append(f"{self.desk.now:%d %b %H:%M} {self.author.name} {words}")

    def _chance(self, share):
        return self.dice.random() < share

    def _some(self, *names, least=0):
        return self.dice.sample(names, self.dice.randint(least, max(least, len(names) - 1)))

    def _content(self, *names):
        """Words that were never used before."""
        word = next(self._words)
        fresh = {"text": f"text{word}", "tags": (f"tag{word}",), "then": (f"more{word}",)}
        return {name: fresh[name] for name in names}

    def _wall(self, least_days, most_days):
        day = self.desk.today() + self.dice.randint(least_days, most_days) * DAY
        return datetime.combine(day, time(self.dice.randint(9, 15), self.dice.randrange(60)))

    def _rule(self):
        return Rule(self.dice.choice(("daily", "daily", "weekly")), count=self.dice.choice((None, None, 3, 8)))


def _parts(texts):
    return tuple(map(FollowUp, texts))


def _fields(content, **more):
    then = _parts(content["then"]) if "then" in content else None
    return PostFields(text=content.get("text"), tags=content.get("tags"), then=then, **more)
