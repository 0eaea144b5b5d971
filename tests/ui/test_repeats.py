"""Later repeats are edited, moved and ended from an occurrence in any state, and from a follow-up."""

import pytest

from postghost.domain.compositions import Target
from postghost.domain.repeats import Rule
from postghost.planner.commands.posts import AddPost, DeletePosts
from tests.support.values import replace

pytestmark = pytest.mark.slow

FOR_ALL = "for all 2 accounts"


@pytest.fixture(params=["published", "unknown"])
def begun(request, world, user, shop):
    """Three days on two accounts. The first, which has gone out, is open."""
    account = shop if request.param == "published" else world.connect("telegram")
    cafe = world.connect("bluesky", "cafe")
    first = world.post([account, cafe], "A", when="2027-03-10 10:00", repeat=Rule("daily", count=3))
    if request.param == "unknown":
        world.net("telegram").fail("drop-after")
    world.run("1h", "1h")
    assert world.get(first).state == request.param
    user.settle()
    user.click_at(user.place("2027-03-10"))


def test_later_repeats_are_edited_from_a_post_that_has_gone_out(world, user, begun):
    user.from_menu("More", "Edit later repeats")
    user.click(f"Later repeats, {FOR_ALL}")
    user.type("Post text", "B")
    user.click("Save")
    assert "".join(d.text for d in world.all()) == "AABBBB"
    assert user.toast.endswith("4 later posts changed.")


def test_an_account_whose_post_has_gone_out_keeps_its_own_text_in_later_repeats(world, user, shop):
    post = world.composition(shop, "A", when="2027-03-10 10:00", repeat=Rule("daily", count=2))
    world.planner.run(AddPost(replace(post, targets=(*post.targets, Target(world.connect("bluesky").id, "Own")))))
    world.run("1h")
    user.settle()
    user.click_at(user.place("2027-03-10"))
    user.from_menu("More", "Edit later repeats")
    user.click(f"Later repeats, {FOR_ALL}")
    user.type("Post text", "B")
    user.click("Save")
    assert [d.text for d in world.all()] == ["A", "Own", "B", "Own"]


@pytest.mark.parametrize(("way", "button"), [("Move later repeats", "Move"), ("Edit later repeats", "Save")])
def test_later_repeats_are_moved_from_a_post_that_has_gone_out(world, user, begun, way, button):
    user.from_menu("More", way)
    user.click(f"Later repeats, {FOR_ALL}")
    user.type("When", "08:00")
    user.click(button)
    assert world.times()[::2] == world.times()[1::2] == ["03-10 10:00", "03-11 08:00", "03-12 08:00"]
    assert "4 later posts" in user.toast


def test_a_repeat_is_ended_from_a_post_that_has_gone_out(world, user, begun):
    user.from_menu("More", "End repeat")
    user.click(f"Later repeats, {FOR_ALL}")
    assert (world.times(), user.toast) == (["03-10 10:00"] * 2, "The repeat has ended. 4 later posts deleted.")
    user.click_at(user.place("2027-03-10"))
    assert not any(label.startswith("End repeat") for label in user.offered("More"))


@pytest.mark.parametrize(("change", "left"), [("Skip", []), ("drag", ["03-15", "03-16", "03-16"])])
def test_all_accounts_includes_one_that_skipped_the_day(world, user, shop, change, left):
    world.post([shop, world.connect("bluesky")], when="2027-03-12 09:00", repeat=Rule("daily", count=2))
    world.planner.run(DeletePosts([world.all()[1].id]))
    user.settle()
    if change == "drag":
        user.drag(user.place("2027-03-12"), user.empty_place("2027-03-15"))
    else:
        user.click_at(user.place("2027-03-12"))
        user.from_menu("More", change)
    user.click(f"This and later repeats, {FOR_ALL}")
    assert ([at[:5] for at in world.times()], "2 later posts" in user.toast) == (left, True)


@pytest.mark.parametrize("has_gone_out", [False, True])
def test_later_repeats_are_changed_from_a_follow_up(world, user, shop, has_gone_out):
    world.post(shop, "A", when="2027-03-10 10:00", repeat=Rule("daily", count=3), follow_ups=("x",))
    follow_up = world.all()[1].id
    if has_gone_out:
        world.run("1h")

    def choose(label, *buttons):
        user.open_post(follow_up)
        user.from_menu("More for shop, follow-up 1", label)
        user.click(*buttons)

    choose(*["Edit later repeats"] if has_gone_out else ["Edit", "This and later repeats"])
    user.type("Post text", "y")
    user.click("Save")
    assert "".join(d.text for d in world.all()) == ("AxAyAy" if has_gone_out else "AyAyAy")
    choose(*["Move later repeats"] if has_gone_out else ["Reschedule its post", "This and later repeats"])
    user.type("When", "15:00")
    user.click("Move" if has_gone_out else "Reschedule")
    assert world.times()[1:] == ["03-11 15:00", "03-12 15:00"]
    choose("End repeat")
    assert len(world.all()) == 2


def test_an_edit_onwards_that_the_pump_overtook_says_what_it_changed(world, user, shop):
    world.post(shop, "A", when="2027-03-10 10:00", repeat=Rule("daily", count=2))
    user.settle()
    user.click_at(user.place("2027-03-10"))
    user.click("Edit", "This and later repeats")
    user.type("Post text", "B")
    world.run("1h")
    user.click("Save")
    assert [d.text for d in world.all()] == ["A", "B"]
    assert user.toast == "This one stays as it was, because it is already published. 1 later post changed."


def test_a_repeat_is_ended_for_all_from_an_account_that_has_left_it(world, user, shop):
    first = world.post([shop, world.connect("bluesky")], when="2027-03-10 10:00", repeat=Rule("daily", count=4))
    world.run("1h", "1d")
    world.planner.run(DeletePosts([first], onwards=True))
    user.open_post(next(d.id for d in world.all() if d.account == "shop"))
    user.from_menu("More", "End repeat")
    user.click(f"Later repeats, {FOR_ALL}")
    assert set(world.states()) == {"published"}
