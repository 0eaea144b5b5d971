"""An unclear send is never repeated, failed or missed until it is settled."""

import pytest

from postghost.domain.errors import Refused
from postghost.planner.commands.accounts import RemoveAccount
from postghost.planner.commands.pausing import Pause
from postghost.planner.commands.posts import DeletePosts
from postghost.planner.commands.timing import Reschedule, Resolve
from postghost.planner.commands.undoing import Undo
from postghost.planner.commands.upkeep import FollowZoneRules


def test_a_late_arrival_with_a_token_that_expires_meanwhile(world, iris):
    account = world.connect("iris", token_expires="2027-03-10T09:05:30Z")
    post = world.post(account)
    iris.fail("late")
    world.run()
    world.clock.advance("60s")
    iris.catch_up()
    world.run("60s", "1h", "4h")
    assert world.get(post).state == "checking"
    world.reconnect(account)
    world.run()
    assert (world.get(post).state, iris.texts) == ("published", ["Open at nine"])


def test_after_a_day_without_an_answer_it_is_unknown(world, bluesky):
    post = world.post(world.connect("bluesky"))
    bluesky.fail("drop")
    bluesky.fail("error", stage="settle", times=999)
    world.run("0s", "2m", "23h57m")
    assert world.get(post).state == "checking"
    world.run("1m")
    assert (world.get(post).state, bluesky.count("send")) == ("unknown", 1)
    assert world.shown[-1].title == "Did the post to bluesky go out?"


def test_its_account_sends_nothing_else_for_two_minutes(world, iris):
    one, other = world.connect("iris", "one"), world.connect("iris", "other")
    iris.fail("drop")
    world.post(one, "Lost")
    world.run()
    world.post(one, "Held back")
    world.post(other, "Not held back")
    world.run("119s")
    assert iris.texts == ["Not held back"]
    world.run("1s")
    assert iris.texts == ["Not held back", "Held back"]


def test_a_pause_does_not_stop_settling(world, iris):
    post = world.post(world.connect("iris"))
    iris.fail("late")
    world.run()
    iris.catch_up()
    world.planner.run(Pause())
    world.run("2m")
    assert world.get(post).state == "published"


@pytest.mark.parametrize("arrives", [True, False])
def test_it_is_not_takes_effect_when_the_request_can_no_longer_arrive(world, iris, arrives):
    post = world.post(world.connect("iris"))
    iris.fail("late")
    world.run()
    world.planner.run(Resolve(post, live=False))
    world.run("60s")
    assert iris.count("send") == 1
    if arrives:
        iris.catch_up()
    world.run("60s", "0s")
    assert (world.get(post).state, iris.texts) == ("published", ["Open at nine"])


@pytest.mark.parametrize("live", [True, False])
def test_the_users_verdict(world, iris, live):
    post = world.post(world.connect("iris"))
    iris.fail("drop")
    world.run("0s", "2m", "2d")
    assert (world.get(post).state, len(world.shown)) == ("unknown", 1)
    world.planner.run(Resolve(post, live=live))
    world.run()
    assert (world.get(post).state, len(iris.texts)) == ("published", 0 if live else 1)
    with pytest.raises(Refused, match="already published"):
        world.planner.run(Resolve(post, live=False))


@pytest.mark.parametrize("waits", [("0s",), ("0s", "2m", "2d")], ids=["while checking", "once unknown"])
def test_a_post_that_is_due_again_in_summer_time_is_not_taken_for_a_change_of_rules(world, iris, waits):
    world.clock.set("2027-03-28T00:59:30Z")  # Berlin's clocks change in half a minute.
    post = world.post(world.connect("iris", zone="Europe/Berlin"))
    iris.fail("drop")
    world.run(*waits)
    world.planner.run(Resolve(post, live=False))
    iris.fail("rate-limit")
    world.run("2m", "0s")
    assert world.get(post).state == "scheduled"
    world.clock.set("2027-03-27T00:00Z")
    assert world.planner.run(FollowZoneRules()) == 0


def test_nothing_in_doubt_can_be_changed(world, iris):
    account = world.connect("iris")
    post = world.post(account)
    iris.fail("drop")
    world.run()
    planner = world.planner
    for change in (
        lambda: planner.run(DeletePosts([post])),
        lambda: planner.run(world.rewriting(post, world.composition(account, "Other"))),
        lambda: planner.run(Reschedule([post], "now")),
        lambda: planner.run(RemoveAccount(account.id)),
        lambda: planner.run(Undo()),
    ):
        with pytest.raises(Refused, match="check"):
            change()


def test_a_failed_comment_neither_fails_nor_repeats_its_post(world, bluesky):
    world.post(world.connect("bluesky"), "One", follow_ups=("Two", "Three"))
    bluesky.chaos = lambda stage, request: "rejected" if b'"Two"' in request.body else None
    world.run()
    assert world.states() == ["published", "failed", "scheduled"]
    assert "(failed)" in world.all()[2].reason
    bluesky.chaos = lambda stage, request: None
    world.planner.run(Reschedule([world.all()[1].id], "now"))
    world.run()
    assert bluesky.texts == ["One", "Two", "Three"]
    assert [post.parent for post in bluesky.published] == [None, *(post.remote_id for post in bluesky.published[:2])]


def test_a_follow_up_that_needs_an_id_never_learnt_fails(world, bluesky):
    post = world.post(world.connect("bluesky"), follow_ups=("Two",))
    bluesky.fail("drop")
    world.run()
    world.planner.run(Resolve(post, live=True))
    world.run()
    assert world.states() == ["published", "failed"]
    assert "Copy this text" in world.all()[1].reason
