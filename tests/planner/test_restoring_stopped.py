"""A restore never sends what the user has since stopped, or a client has since refused."""

from datetime import date, timedelta
from itertools import islice

import pytest
from msgspec.structs import replace

from postghost.domain.approvals import Decision
from postghost.domain.errors import Refused
from postghost.domain.repeats import Rule
from postghost.domain.times import to_datetime
from postghost.planner.commands.accounts import RemoveAccount
from postghost.planner.commands.approvals import MarkPosts, SetApprovalRules
from postghost.planner.commands.pausing import Pause, Resume
from postghost.planner.commands.posts import DeletePosts, EditPost
from postghost.planner.commands.timing import MakeDrafts, Reschedule, ScheduleDrafts
from postghost.planner.commands.undoing import Undo
from postghost.planner.rules.repeats import occurrences
from tests.support.client import Client
from tests.support.world import World

pytestmark = pytest.mark.slow


@pytest.fixture
def shop(world):
    world.configure({"public_url": "https://posts.example"})
    return world.connect("iris", "shop", client="Bakery")


def back_up(world):
    """Returns what restores it and resumes."""
    world.planner.device.backups.write(file := world.folder / "plan.zip")

    def restore(into=world):
        restored = into.planner.device.backups.restore(file)
        into.planner.run(Resume())
        return restored

    return restore


def live(world):
    return world.net("iris").texts


def test_what_was_stopped_comes_back_as_drafts_which_one_step_schedules(world, shop):
    deleted, drafted, _ = (world.post(shop, text, when="in 1h", follow_ups=["+"]) for text in "ABC")
    restore, times = back_up(world), world.times()
    world.planner.run(DeletePosts([deleted]))
    world.planner.run(MakeDrafts([drafted]))

    assert restore().drafts == 2
    assert (world.states(), world.times()) == (["draft"] * 4 + ["scheduled"] * 2, times)

    world.planner.run(ScheduleDrafts(world.planner.posts.restored_drafts()))
    world.run("1h")
    assert (sorted(live(world)), world.planner.posts.restored_drafts()) == ([*"+++ABC"], [])


def test_a_stopped_post_whose_time_has_passed_is_a_draft_too(world, shop):
    post = world.post(shop, when="in 1h")
    restore = back_up(world)
    world.planner.run(DeletePosts([post]))
    world.clock.advance("2h")

    restore()

    assert world.states() == ["draft"]


def test_with_no_plan_here_all_stays_scheduled(world, shop, tmp_path_factory):
    world.post(shop, when="in 1h")
    with World(tmp_path_factory.mktemp("new"), clock=world.clock) as new:
        assert (back_up(world)(new).drafts, new.states()) == (0, ["scheduled"])


def test_a_deleted_repeat_lays_out_only_drafts(world, shop):
    first = world.post(shop, when="in 1h", repeat=Rule("weekly"))
    restore = back_up(world)
    world.planner.run(DeletePosts([first], onwards=True))
    world.clock.advance("30d")

    restore()
    world.run("200d")

    assert (set(world.states()), len(world.states()) > 80) == ({"draft"}, True)


@pytest.mark.parametrize("is_ended_at_the_last", [True, False])
def test_an_ended_repeat_stays_so_whatever_its_last_posts_are(world, shop, is_ended_at_the_last):
    world.post(shop, when="in 1h", repeat=Rule("weekly"))
    restore, ids = back_up(world), [one.id for one in world.all()]
    kept = ids if is_ended_at_the_last else ids[:3]
    opened = world.planner.posts.open(kept[-1:], onwards=True)
    world.planner.run(EditPost(opened, replace(opened.composition, repeat=None)))

    restore()
    world.planner.run(DeletePosts(world.planner.posts.restored_drafts()))
    world.run("30d")

    assert [one.id for one in world.all() if one.state != "draft"] == kept


@pytest.mark.parametrize("count", [None, 70])
def test_dates_that_were_laid_out_further_here_stay_as_they_were(world, shop, monkeypatch, count):
    monkeypatch.setattr(occurrences, "ROWS_AHEAD", 80)
    cafe = world.connect("iris", "cafe")
    world.post([shop, cafe], when="in 1h", repeat=Rule("daily", count=count))
    restore = back_up(world)
    world.planner.run(RemoveAccount(cafe.id))  # The repeat is now half as large, and reaches twice as far.
    world.run()
    world.planner.run(DeletePosts([world.all()[60].id]))
    planned = [post.due_at for post in world.all()]

    restore()

    assert [post.due_at for post in world.all() if post.state == "scheduled"] == planned


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (Rule("daily"), Rule("weekly")),
        (Rule("daily", count=80), Rule("weekly")),
        (Rule("weekly", (0, 1, 2)), Rule("weekly", (1, 2))),
        (Rule("weekly"), Rule("monthly")),
        (Rule("daily"), Rule("daily", until=date(2027, 4, 30))),
    ],
    ids=str,
)
@pytest.mark.parametrize("is_scheduled_again", [False, True])
def test_dates_that_a_new_rule_dropped_stay_stopped_past_those_laid_out(
    world, shop, monkeypatch, old, new, is_scheduled_again
):
    monkeypatch.setattr(occurrences, "AHEAD", timedelta(weeks=5))
    first = world.post(shop, when="2027-03-16 09:00", repeat=old)
    restore = back_up(world)
    world.edit([first], repeat=new, onwards=True)

    restore()
    if is_scheduled_again:
        world.planner.run(ScheduleDrafts(world.planner.posts.restored_drafts()))
    monkeypatch.setattr(occurrences, "AHEAD", timedelta(weeks=20))
    world.run("1d")

    days = {to_datetime(post.due_at).date(): post.state for post in world.all()}
    start = date(2027, 3, 16)
    going_out = {day for day, state in days.items() if state != "draft"}
    assert max(days) > date(2027, 6, 1)
    if is_scheduled_again:
        assert going_out == days.keys()
    else:
        shared = days.keys() & set(islice(new.anchored(start).dates(start), 200))
        assert {day for day in shared if day < date(2027, 5, 15)} <= going_out <= shared


@pytest.mark.parametrize("to", ["2027-03-17", "2027-03-19", "2027-03-31", "2027-04-02"])
@pytest.mark.parametrize("rule", [Rule("weekly"), Rule("weekly", (3, 4)), Rule("monthly")], ids=str)
def test_a_repeat_that_was_only_moved_goes_on_past_the_dates_laid_out(world, shop, rule, to):
    first = world.post(shop, when="2027-03-18 09:00", repeat=rule)
    restore, before = back_up(world), len(world.all())
    world.planner.run(Reschedule([first], f"{to} 09:00", onwards=True))

    assert restore().drafts == 0
    world.run("40d")

    assert len(world.all()) > before
    assert "draft" not in world.states()


@pytest.mark.parametrize("days", [-1, 1, 10])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (Rule("daily"), Rule("weekly")),
        (Rule("weekly", (3, 4)), Rule("weekly")),
        (Rule("weekly"), Rule("weekly", until=date(2027, 5, 20))),
    ],
    ids=str,
)
def test_dates_that_a_new_rule_dropped_stay_stopped_when_the_rest_has_moved(world, shop, monkeypatch, old, new, days):
    monkeypatch.setattr(occurrences, "AHEAD", timedelta(weeks=5))
    start = date(2027, 3, 18)
    first = world.post(shop, when=f"{start} 09:00", repeat=old)
    restore = back_up(world)
    world.edit([first], repeat=new, onwards=True)
    world.planner.run(Reschedule([first], f"{start + timedelta(days)} 09:00", onwards=True))

    restore()
    monkeypatch.setattr(occurrences, "AHEAD", timedelta(weeks=20))
    world.run("1d")

    states = {to_datetime(post.due_at).date(): post.state for post in world.all()}
    assert max(states) > date(2027, 6, 1)
    going_out = {day for day, state in states.items() if state != "draft"}
    assert start in going_out <= set(islice(new.anchored(start).dates(start), 200))


def test_a_repeat_that_was_moved_by_decades_is_restored_for_a_year(world, shop):
    first = world.post(shop, when="in 1h", repeat=Rule("weekly"))
    restore, times = back_up(world), world.times()
    world.planner.run(Reschedule([first], "2072-03-15 09:00", onwards=True))

    restore()

    assert world.times() == times


def test_an_account_that_was_paused_since_stays_paused(world, shop):
    world.post(shop, when="in 1h")
    restore = back_up(world)
    world.planner.run(Pause([shop.id]))

    restore()
    world.run("1h")

    assert live(world) == []


@pytest.mark.parametrize(("mark", "is_deleted"), [(Decision.CHANGES, False), (None, False), (Decision.CHANGES, True)])
def test_an_approval_that_was_withdrawn_stays_so(world, shop, mark, is_deleted):
    world.planner.run(SetApprovalRules("Bakery", needs_approval=True))
    post, kept = (world.post(shop, text, when="in 1h") for text in ("Withdrawn", "Kept"))
    world.planner.run(MarkPosts([post, kept], Decision.APPROVED))
    restore = back_up(world)
    world.planner.run(MarkPosts([post], mark))
    world.planner.run(DeletePosts([post] if is_deleted else []))

    restore()
    world.planner.run(ScheduleDrafts(world.planner.posts.restored_drafts()))
    world.run("1h")

    assert (live(world), world.get(post).is_held) == (["Kept"], True)


@pytest.mark.parametrize("restores", [1, 2])
@pytest.mark.parametrize("is_undone", [False, True])
def test_a_refused_date_that_the_backup_had_not_laid_out_comes_back_refused(world, shop, restores, is_undone):
    cafe = world.connect("iris", "cafe", client="Bakery")
    world.post([shop, cafe], when="in 1h", repeat=Rule("weekly"))
    restore, known = back_up(world), {post.id for post in world.all()}
    world.run("14d")
    refused = next(post for post in world.all() if post.id not in known and post.account == "shop")
    world.planner.run(MarkPosts([refused.id], Decision.CHANGES))
    world.planner.run(DeletePosts([refused.id]))
    if is_undone:
        world.planner.run(Undo())
        world.planner.run(Undo())

    for _ in range(restores):
        restore()

    held = [(post.account, post.due_at) for post in world.all() if post.is_held]
    assert held == ([] if is_undone else [("shop", refused.due_at)])


def test_refused_words_come_back_refused_though_their_post_was_made_anew(world, shop):
    old = [world.post(shop, text, when="in 1h") for text in ("Refused", "Other")]
    restore = back_up(world)
    world.planner.run(DeletePosts(old))
    world.planner.run(MarkPosts([anew := world.post(shop, "Refused", when="in 2h")], Decision.CHANGES))
    world.planner.run(DeletePosts([anew]))

    restore()

    assert [(post.text, post.is_held) for post in world.all()] == [("Refused", True), ("Other", False)]


@pytest.mark.parametrize("repeat", [None, Rule("daily", count=2)], ids=str)
def test_a_refusal_that_was_deleted_before_the_backup_holds_no_other_post(world, shop, repeat):
    world.post(shop, "Words", when="2027-03-16 09:00", repeat=repeat)
    refused = world.all()[-1].id
    world.planner.run(MarkPosts([refused], Decision.CHANGES))
    world.planner.run(DeletePosts([refused], onwards=True))
    other = world.all()[0].id if repeat else world.post(shop, "Words", when="2027-03-16 09:00")
    world.planner.run(Reschedule([other], "2027-03-17 09:00", onwards=True))
    restore = back_up(world)
    world.planner.run(DeletePosts([other]))

    restore()

    assert [(post.state, post.is_held) for post in world.all()] == [("draft", False)]


def test_a_refusal_that_was_undone_after_its_deletion_does_not_come_back(world, shop):
    post = world.post(shop, when="in 1h")
    restore = back_up(world)
    for command in (MarkPosts([post], Decision.CHANGES), DeletePosts([post]), Undo(), Undo(), DeletePosts([post])):
        world.planner.run(command)

    restore()

    assert not world.get(post).is_held


def test_a_refusal_that_came_back_outlasts_a_plan_that_has_only_shared_the_post(world, shop):
    post = world.post(shop, when="in 1h")
    world.planner.device.backups.write(plain := world.folder / "plain.zip")
    world.planner.run(MarkPosts([post], Decision.CHANGES))
    world.planner.run(DeletePosts([post]))
    world.planner.device.backups.restore(plain)
    restore_refused = back_up(world)
    world.planner.run(MarkPosts([post], Decision.APPROVED))
    world.planner.run(DeletePosts([post]))
    world.planner.device.backups.restore(plain)
    Client(world.planner, "Bakery").look()
    assert not world.get(post).is_held

    restore_refused()

    assert world.get(post).is_held


def test_a_backup_restores_though_a_marked_post_here_was_sent_and_deleted_there(world, shop):
    post = world.post(shop, "Sent")
    world.planner.run(MarkPosts([post], Decision.APPROVED))
    world.run()
    world.planner.device.backups.write(with_it := world.folder / "with it.zip")
    world.planner.run(DeletePosts([post]))
    restore_without_it = back_up(world)
    world.planner.device.backups.restore(with_it)

    restore_without_it()
    world.run()

    assert (world.all(), live(world)) == ([], ["Sent"])


def test_a_rule_that_was_set_since_still_holds(world, shop):
    world.post(shop, when="in 1h")
    restore = back_up(world)
    world.planner.run(SetApprovalRules("Bakery", needs_approval=True))

    restore()
    world.run("1h")

    assert live(world) == []


def test_a_number_is_never_used_again(world, shop):
    world.post(shop, "First", when="in 1h")
    client = Client(world.planner, "Bakery")
    restore = back_up(world)
    world.post(shop, "Second", when="in 1h")
    Client(world.planner, "Bakery")

    restore()
    world.post(shop, "Third", when="in 1h")
    Client(world.planner, "Bakery")

    assert client.look() == {1: "First", 3: "Third"}


@pytest.mark.parametrize("how", ["reconnected", "connected again"])
def test_a_renewed_sign_in_is_kept(world, how):
    cafe = world.connect("mastodon", "cafe")
    restore = back_up(world)
    if how == "reconnected":
        world.reconnect(cafe)
    else:
        world.planner.run(RemoveAccount(cafe.id))
        world.connect("mastodon", "cafe")

    restore()
    world.post(cafe)
    world.run()

    assert world.states() == ["published"]


@pytest.mark.parametrize("is_deleted", [False, True])
def test_what_went_out_on_an_account_that_was_connected_again_is_known(world, shop, is_deleted):
    world.post(shop, when="in 1h", key="k")
    restore = back_up(world)
    world.planner.run(RemoveAccount(shop.id))
    sent = world.post(world.connect("iris", "shop"), key="k")
    world.run()
    world.planner.run(DeletePosts([sent] if is_deleted else []))

    restore()
    world.run("1h")

    assert (world.states(), len(live(world))) == (["published"], 1)


def test_a_post_that_was_written_again_and_sent_is_not_among_those_to_schedule(world, shop):
    post = world.post(shop, when="in 1h")
    restore = back_up(world)
    world.planner.run(DeletePosts([post]))
    world.post(shop)
    world.run()

    restore()

    assert (world.states(), world.planner.posts.restored_drafts()) == (["published", "draft"], [])


@pytest.mark.parametrize("repeat", [None, Rule("daily", count=2)])
@pytest.mark.parametrize("how", ["deleted", "account removed"])
def test_the_key_of_a_sent_post_stays_taken(world, shop, repeat, how):
    post = world.post(shop, when="in 1m", key="k", repeat=repeat)
    world.run("1m")
    if how == "deleted":
        world.planner.run(DeletePosts([post], onwards=True))
    else:
        world.planner.run(RemoveAccount(shop.id))
        shop = world.connect("iris", "shop")

    with pytest.raises(Refused, match="that key has gone out"):
        world.post(shop, when="in 1m", key="k", repeat=repeat)
