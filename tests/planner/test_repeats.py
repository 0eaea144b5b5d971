from datetime import date
from unittest.mock import Mock

import pytest

from postghost.domain.compositions import Target
from postghost.domain.errors import BadInput, Refused
from postghost.domain.repeats import Rule
from postghost.domain.times import to_datetime
from postghost.planner.commands import history
from postghost.planner.commands.posts import DeletePosts, PatchPost
from postghost.planner.commands.timing import MakeDrafts, Reschedule, ScheduleDrafts
from postghost.planner.commands.undoing import Undo
from postghost.planner.rules.post_fields import PostFields
from postghost.planner.rules.repeats import occurrences


@pytest.mark.parametrize(
    ("zone", "first", "every", "utc"),
    [
        ("Europe/Berlin", "03-22 09:00", "weekly", ["03-22 08:00", "03-29 07:00", "04-05 07:00"]),
        ("Europe/Berlin", "03-27 02:30", "daily", ["03-27 01:30", "03-28 01:30", "03-29 00:30"]),
        ("America/New_York", "11-06 01:30", "daily", ["11-06 05:30", "11-07 05:30", "11-08 06:30"]),
        ("UTC", "03-31 09:00", "monthly", ["03-31 09:00", "04-30 09:00", "05-31 09:00"]),
    ],
)
def test_repeats_keep_their_local_time(world, shop, zone, first, every, utc):
    world.post(shop, when=f"2027-{first}", zone=zone, repeat=Rule(every, count=3))
    assert world.times() == utc


def test_repeats_made_in_one_minute_each_keep_their_day_and_hour(world, shop):
    for first in ("15 09:00", "17 12:00", "19 18:00"):
        world.post(shop, when=f"2027-03-{first}Z", repeat=Rule("weekly", until=date(2027, 3, 26)))
    assert world.times() == [f"03-{at}:00" for at in ("15 09", "17 12", "19 18", "22 09", "24 12", "26 18")]


def test_an_endless_repeat_is_extended_once_whatever_restarts(world, shop):
    world.post(shop, when="2027-03-15 09:00", repeat=Rule("weekly"))
    skipped = world.all()[-1]
    world.planner.run(DeletePosts([skipped.id]))
    for step in ("0s", "30d", "0s", "1d"):
        world.restart()
        world.run(step)
    due = [delivery.due_at for delivery in world.all()]
    assert len(due) == len(set(due)) == 56
    assert skipped.due_at not in due


@pytest.mark.parametrize(("late_limit", "sent"), [(None, 0), (0, 1)])
def test_a_week_off_gives_one_notice_and_no_burst(world, shop, late_limit, sent):
    world.post(shop, when="2027-03-11 09:00", repeat=Rule("daily"), late_limit=late_limit)
    world.clock.set("2027-03-17T15:00Z")
    world.run()
    assert (len(world.net("iris").published), world.states().count("missed"), len(world.shown)) == (sent, 7 - sent, 1)


@pytest.fixture
def mondays(world, shop):
    world.post(shop, "Old", when="2027-03-15 09:00", repeat=Rule("weekly", count=4))
    return [delivery.id for delivery in world.all()]


@pytest.mark.parametrize(("onwards", "texts"), [(False, "Old New Old Old"), (True, "Old New New New")])
def test_editing_one_or_onwards(world, mondays, onwards, texts):
    before = world.all()
    world.edit([mondays[1]], text="New", onwards=onwards)
    assert [(d.text, d.due_at) for d in world.all()] == [
        (t, d.due_at) for t, d in zip(texts.split(), before, strict=True)
    ]
    world.planner.run(Undo())
    assert world.all() == before


def test_moving_onwards_keeps_what_was_skipped(world, mondays):
    world.planner.run(DeletePosts([mondays[2]]))
    world.planner.run(Reschedule([mondays[1]], "2027-03-23 12:00", onwards=True))
    assert world.times() == ["03-15 08:00", "03-23 11:00", "04-06 10:00"]


def test_ending_an_endless_repeat_is_for_good(world, shop):
    world.post(shop, when="2027-03-15 09:00", repeat=Rule("daily"))
    world.planner.run(DeletePosts([world.all()[2].id], onwards=True))
    world.run("400d")
    assert world.times() == ["03-15 08:00", "03-16 08:00"]


@pytest.mark.parametrize("rule", [Rule("daily", count=0), Rule("daily", (1,)), Rule("daily", until=date(2027, 3, 1))])
def test_a_repeat_that_cannot_work_is_refused(world, shop, rule):
    with pytest.raises(BadInput, match="repeat"):
        world.post(shop, when="2027-03-15 09:00", repeat=rule)


def test_an_account_that_joins_takes_no_skip_from_before_it(world, shop):
    world.post(shop, when="2027-03-15 09:00", zone="UTC", repeat=Rule("daily", count=4))
    first, second, third, _ = (post.id for post in world.all())
    world.planner.run(DeletePosts([second]))
    cafe = world.connect("iris", "cafe")
    world.edit([third], onwards=True, targets=(Target(shop.id), Target(cafe.id)))
    world.planner.run(Reschedule([first], "2027-03-18 09:00", "UTC", onwards=True, every_account=True))
    assert [f"{to_datetime(post.due_at):%d}" for post in world.all() if post.account == "cafe"] == ["20", "21"]


@pytest.mark.parametrize("how", ["sent early", "skipped"])
@pytest.mark.parametrize(("to", "days"), [("13", ["20", "27"]), ("15", ["22", "29"]), ("17", ["24", "31"])])
def test_an_account_that_is_done_with_a_date_gets_no_post_when_that_date_moves(world, shop, how, to, days):
    cafe = world.connect("iris", "cafe")
    world.post([shop, cafe], when="2027-03-15 09:00", zone="UTC", repeat=Rule("weekly", count=3))
    first = {post.account: post.id for post in reversed(world.all())}
    world.planner.run(DeletePosts([first["cafe"]]) if how == "skipped" else Reschedule([first["cafe"]], "in 1 hour"))
    world.run("1h")
    moved = f"2027-03-{to} 10:00"
    world.planner.run(Reschedule([first["shop"]], moved, "UTC", onwards=True, every_account=True))
    waiting = [(post.account, f"{to_datetime(post.due_at):%d}") for post in world.all() if post.state == "scheduled"]
    assert sorted(waiting) == [("cafe", day) for day in days] + [("shop", day) for day in (to, *days)]


@pytest.fixture
def small_horizon(monkeypatch):
    monkeypatch.setattr(occurrences, "ROWS_AHEAD", 200)


@pytest.mark.parametrize(
    ("accounts", "follow_ups", "rule", "dates"),
    [
        (1, 0, Rule("weekly"), 53),
        (2, 0, Rule("daily"), 101),
        (2, 1, Rule("daily"), 51),
        (2, 0, Rule("daily", count=300), 101),
        (1, 0, Rule("weekly", count=150), 150),
        (8, 0, Rule("daily"), 36),
    ],
)
def test_a_large_repeat_is_laid_out_less_far_but_five_weeks(world, small_horizon, accounts, follow_ups, rule, dates):
    chosen = [world.connect("mastodon", f"shop{number}") for number in range(accounts)]
    world.post(chosen, when="2027-03-15 09:00", repeat=rule, follow_ups=("More",) * follow_ups)
    assert len(world.all()) == dates * accounts * (1 + follow_ups)


def test_housekeeping_takes_no_write_lock_while_a_large_repeat_is_far_enough(world, shop, monkeypatch):
    monkeypatch.setattr(occurrences, "ROWS_AHEAD", 1)
    world.post(shop, when="2027-03-15 09:00", repeat=Rule("daily"))
    world.run()
    db = world.app.services.db
    monkeypatch.setattr(db, "write", write := Mock(wraps=db.write))
    world.run("15m")
    assert (write.call_count, len(world.all())) == (0, 36)
    world.run("6d")
    assert len(world.all()) == 37


def test_a_large_counted_repeat_still_has_its_count_after_an_edit_and_a_move(world, shop, monkeypatch):
    monkeypatch.setattr(occurrences, "ROWS_AHEAD", 1)
    first = world.post(shop, "Old", when="2027-03-15 09:00", repeat=Rule("daily", count=45))
    assert world.planner.posts.repeats_going_on([shop.id], date(2027, 5, 1)) == [("Old", date(2027, 4, 20))]
    assert world.planner.posts.repeats_going_on([shop.id], date(2027, 4, 19)) == []
    world.planner.run(PatchPost([first], PostFields(text="New"), onwards=True))
    world.planner.run(Reschedule([first], "2027-03-17 10:00", onwards=True))
    world.run("20d")
    assert {post.text for post in world.all()} == {"New"}
    assert (len(world.all()), world.times()[-1]) == (45, "04-30 08:00")  # 10:00 in a summer in Berlin
    assert world.planner.posts.repeats_going_on([shop.id], date(2028, 1, 1)) == []


@pytest.mark.parametrize("to", ["13", "17", "22"])
@pytest.mark.parametrize("gone", ["sent early", "skipped"])
@pytest.mark.parametrize("end", [{"count": 45}, {"until": date(2027, 4, 28)}], ids=["counted", "until"])
def test_a_move_adds_no_post_to_a_large_repeat_and_loses_none(world, shop, monkeypatch, end, gone, to):
    monkeypatch.setattr(occurrences, "ROWS_AHEAD", 1)
    first = world.post(shop, when="2027-03-15 09:00", repeat=Rule("daily", **end))
    second = world.all()[1].id
    world.planner.run(DeletePosts([second]) if gone == "skipped" else Reschedule([second], "now"))
    world.run()
    world.planner.run(Reschedule([first], f"2027-03-{to} 09:00", onwards=True))
    world.run("40d")
    assert len(world.all()) == (44 if gone == "skipped" else 45)


@pytest.mark.parametrize(("until", "then"), [("2028-05-29", "2028-06-05"), ("2099-06-01", "2099-06-15")])
def test_a_move_past_a_skip_keeps_the_number_of_posts_unless_the_end_is_years_away(world, shop, until, then):
    first = world.post(shop, when="2027-03-15 09:00", repeat=Rule("weekly", until=date.fromisoformat(until)))
    world.planner.run(DeletePosts([world.all()[1].id]))
    world.planner.run(Reschedule([first], "2027-03-29 09:00", onwards=True))
    assert world.planner.posts.details(first).repeat.until == date.fromisoformat(then)


def test_posts_that_are_laid_out_stay_when_the_horizon_is_shorter(world, shop, monkeypatch):
    world.post(shop, when="2027-03-15 09:00", repeat=Rule("daily"))
    before = world.times()
    monkeypatch.setattr(occurrences, "ROWS_AHEAD", 1)
    world.run("2d")
    assert (len(before), world.times()) == (367, before)


def test_undo_forgets_the_oldest_changes_when_they_hold_too_many_rows(world, shop, monkeypatch):
    monkeypatch.setattr(history, "_MOST_ROWS", 30)
    world.post(shop, "Kept")
    world.post(shop, when="2027-03-15 09:00", repeat=Rule("daily", count=20))
    world.planner.run(Undo())
    with pytest.raises(Refused, match="nothing to undo"):
        world.planner.run(Undo())
    assert [post.text for post in world.all()] == ["Kept"]


@pytest.mark.parametrize("is_undone", [False, True])
@pytest.mark.parametrize(("was_draft", "switch"), [(True, ScheduleDrafts), (False, MakeDrafts)])
def test_switching_a_whole_repeat_reaches_the_posts_to_come(world, shop, was_draft, switch, is_undone):
    world.post(shop, when="in 60d", repeat=Rule("monthly"), draft=was_draft)
    world.planner.run(switch(laid_out := [one.id for one in world.all()]))
    if is_undone:
        world.planner.run(Undo())
    world.run("130d")
    later = {one.state == "draft" for one in world.all() if one.id not in laid_out}
    assert later == {was_draft if is_undone else not was_draft}
