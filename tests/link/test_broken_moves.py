"""A move that is cut short goes on later, and meanwhile at most one machine can post.

tests/campaign/link does this with real processes and SIGKILL. The rarer cases here run with the tests on real servers,
since each starts one or two.
"""

import errno
import shutil
import threading
from contextlib import suppress
from unittest import mock

import pytest

from postghost.domain.errors import PostGhostError, Refused, SecretsUnavailable
from postghost.domain.linking import LinkDown, PlanMoved
from postghost.link.messages import Handover, Move
from postghost.link.moving import leaving, send
from postghost.networks.registry import KEYS
from postghost.system.locks import locked
from postghost.system.secrets import FileStore
from postghost.system.threads import in_background
from tests.support import samples
from tests.support.linking import Laptop, code_of, holds_live_plan, secrets_in, serve_link
from tests.support.proxy import ALWAYS
from tests.support.world import eventually

pytestmark = pytest.mark.slow

OUT = ("/pair", "/move/check", "/move/announce", "/staged", "/move/adopt", "/snapshot")
BACK = ("/return/offer", "/return/retire", "/staged", "/return/done")
DATABASE = "postghost.store.database.Database"
NO_SPACE = OSError(errno.ENOSPC, "No space left on device")


@pytest.fixture
def planned(unlinked):
    unlinked.post(unlinked.connect("iris", "shop"), "At night", when="in 2h")
    return unlinked


def live(server, laptop):
    return [name for name, one in (("server", server), ("laptop", laptop)) if holds_live_plan(one.home)]


def resume(laptop):
    laptop.restart()
    laptop.app.resume_move()
    laptop.restart()


def cut_move(laptop, proxy, lose):
    lose("/move/adopt", then=proxy.go_down)
    with pytest.raises(PlanMoved, match="has stopped posting"):
        laptop.link(move=True, address=proxy.address)


@pytest.mark.parametrize("lost", [pytest.param("lose_request", marks=pytest.mark.real), "lose_reply"])
def test_each_message_of_a_move_may_be_lost(server, planned, proxy, lost):
    """All in one move each way, which is tried again until it ends."""
    before, secrets = planned.all(), planned.known_secrets()

    def insist(move, paths, is_done):
        faults = [getattr(proxy, lost)(path) for path in paths]
        for _ in range(len(paths) + 1):
            with suppress(LinkDown, PlanMoved):
                move()
            assert len(live(server, planned)) <= 1
            planned.restart()
            if is_done():
                return [fault.path for fault in faults if not fault.caught]
        pytest.fail("It never ended.")

    code, linking = code_of(server, proxy.address), lambda: planned.app.linking
    assert insist(lambda: linking().link(code, move=True), OUT, lambda: planned.app.linked) == []
    assert (live(server, planned), server.all(), secrets_in(planned.home, secrets)) == (["server"], before, [])
    assert insist(lambda: linking().take_back(), BACK, lambda: not (planned.app.linked or linking().loose_ends())) == []
    assert (live(server, planned), planned.all(), secrets_in(server.home, secrets)) == (["laptop"], before, [])
    planned.run("2h")
    assert planned.net("iris").texts == ["At night"]


def test_a_move_that_goes_on_sends_no_media_twice_and_a_standby_never_posts(server, planned, proxy):
    planned.post(planned.connect("bluesky"), media=(planned.attach(samples.jpeg()),))
    standby = planned.pump()
    cut_move(planned, proxy, proxy.lose_request)
    for _ in range(2):
        standby.tick()
    assert ("on its way" in standby.trouble, live(server, planned)) == (True, [])
    proxy.heal()
    eventually(lambda: planned.app.resume_move() or planned.app.is_outdated)
    standby.tick()
    assert (proxy.round_trips("/media"), planned.net("bluesky").texts, standby.is_sending) == (1, [], False)


@pytest.mark.real
def test_a_move_waits_for_a_send_under_way(server, planned):
    planned.post(planned.planner.accounts.named("shop"), "Now")
    gate = planned.net("iris").hold()
    with planned.pumping():
        assert gate.reached.wait(10)
        with mock.patch.object(send, "DRAIN_SECONDS", 0.01), pytest.raises(PostGhostError, match="being sent"):
            planned.link(move=True)
        threading.Timer(0.3, gate.open).start()
        planned.app.linking.link(code_of(server), move=True)
    assert server.states() == ["published", "scheduled"]


def test_only_a_recorded_refusal_revives_the_source_and_a_late_copy_is_not_adopted(server, planned, proxy):
    late = proxy.lose_request("/move/adopt", then=proxy.go_down)
    with pytest.raises(PlanMoved):
        planned.link(move=True, address=proxy.address)
    proxy.heal()
    server.post(other := server.connect("bluesky"), draft=True)
    proxy.lose_reply("/move/adopt")
    with pytest.raises(PlanMoved):
        planned.app.resume_move()
    assert live(server, planned) == ["server"]
    with server.database() as db:
        db.executescript(f"DELETE FROM delivery; DELETE FROM account WHERE id = {other.id}")
    with planned.pumping():
        eventually(lambda: planned.shown)
    proxy.deliver_late(late.caught[0])
    assert (planned.shown[0].title, live(server, planned)) == ("The plan was not moved", ["laptop"])


@pytest.mark.real
def test_a_take_back_does_not_restart_a_move_that_the_server_once_tried(server, laptop, shop):
    with Laptop(server, "third") as third:
        serve_link(third)
        third.connect("bluesky")
        with pytest.raises(Refused):
            server.app.linking.link(code_of(third), move=True)
        third.app.link.serve("")
    laptop.app.linked.client.call("/return/retire", Move("0" * 32), Handover)
    assert not server.app.linking.is_moving()


def test_a_disk_without_room_is_found_while_the_source_still_posts(server, planned, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path, real=shutil.disk_usage: real(path)._replace(free=200_000))
    with pytest.raises(Refused, match="too full, so nothing was moved"):
        planned.link(move=True)


@pytest.mark.real
def test_a_disk_that_fills_during_a_move_leaves_the_plan_and_its_secrets_at_the_source(server, planned):
    secrets = planned.known_secrets()
    for name in (f"{DATABASE}.copy_to", f"{DATABASE}.replace_with"):  # the laptop's, and the server's
        with mock.patch(name, side_effect=NO_SPACE), pytest.raises(Refused, match=r"goes on posting.*No space"):
            planned.link(move=True)
        assert (live(server, planned), secrets_in(server.home, secrets)) == (["laptop"], [])
    planned.link(move=True)
    for name in (f"{DATABASE}.copy_to", "postghost.link.moving.leaving._install"):
        with mock.patch(name, side_effect=NO_SPACE), pytest.raises(Refused, match=r"goes on posting.*No space"):
            planned.app.linking.take_back()
        assert (live(server, planned), secrets_in(planned.home, secrets)) == (["server"], [])
        assert not planned.app.linking.is_moving()


@pytest.mark.real
def test_secrets_that_cannot_be_deleted_at_first_are_deleted_later(server, planned, monkeypatch):
    secrets, delete = planned.known_secrets(), FileStore.delete

    def locked_at(home):
        def refuse(store, ref):
            if store._path == home.secrets:
                raise SecretsUnavailable("It is locked.")
            delete(store, ref)

        monkeypatch.setattr(FileStore, "delete", refuse)

    locked_at(planned.home)
    planned.link(move=True)
    locked_at(server.home)
    resume(planned)
    assert secrets_in(planned.home, secrets) == []
    planned.app.linking.take_back()
    assert "may still hold the sign-ins" in planned.app.linking.loose_ends()[0]
    monkeypatch.setattr(FileStore, "delete", delete)
    planned.restart()
    planned.run()
    assert (secrets_in(server.home, secrets), planned.app.linking.loose_ends()) == ([], [])


def test_taking_back_waits_for_a_pump_that_is_telling_the_server(server, planned):
    """A server is removed right afterwards, which it refuses while it has the plan."""
    planned.link(move=True)
    with locked(planned.home.locks / "farewell.lock", 0):
        taking_back = in_background(planned.app.linking.take_back, "take-back")
        eventually(planned.app.linking.loose_ends)
        with pytest.raises(TimeoutError):
            taking_back.result(0.3)
    taking_back.result(30)
    assert (planned.app.linking.loose_ends(), server.planner.accounts.list()) == ([], [])


def test_a_second_try_at_removing_a_server_waits_for_such_a_pump_too(server, planned, monkeypatch):
    planned.link(move=True)
    with monkeypatch.context() as patch:
        patch.setattr(leaving, "tell_old_server", lambda *_, **__: None)  # The first try ended before this.
        planned.app.linking.take_back()
    with locked(planned.home.locks / "farewell.lock", 0):
        planned.app.linking.resume()  # At a start, nothing waits.
        resuming = in_background(lambda: planned.app.linking.resume(wait=True), "resume")
        with pytest.raises(TimeoutError):
            resuming.result(0.3)
        assert planned.app.linking.loose_ends()
    resuming.result(30)
    assert (planned.app.linking.loose_ends(), server.planner.accounts.list()) == ([], [])


def test_the_check_reaches_every_network_and_refreshes_no_token(server, unlinked):
    for key in KEYS:
        unlinked.connect(key)
    server.clock.advance("3h")  # past the life of a Bluesky token
    for net in server.nets.values():
        net.requests.clear()
    unlinked.link(move=True)
    assert {key: (bool(net.requests), net.count("refresh")) for key, net in server.nets.items()} == dict.fromkeys(
        KEYS, (True, 0)
    )


def test_another_service_on_the_targets_loopback_is_not_taken_for_the_laptops_iris(server, planned):
    planned.net("iris").revoke("shop")
    with pytest.raises(Refused, match="cannot reach shop"):
        planned.link(move=True)


@pytest.mark.real
def test_a_draft_written_during_a_move_back_is_kept(server, planned, proxy):
    planned.link(move=True, address=proxy.address)
    proxy.lose_reply("/return/retire", then=proxy.go_down)
    with pytest.raises(PlanMoved):
        planned.app.linking.take_back()
    planned.post(planned.planner.accounts.named("shop"), "Idea", when=None, draft=True)
    proxy.heal()
    resume(planned)
    assert [d.text for d in planned.all()] == ["At night", "Idea"]


@pytest.mark.parametrize(("lost", "is_retired"), [("lose_request", False), ("lose_reply", True)])
@pytest.mark.real
def test_a_move_to_a_server_that_dies_can_be_given_up(server, planned, proxy, lost, is_retired):
    cut_move(planned, proxy, getattr(proxy, lost))
    server.clock.advance("3h")
    planned.app.linking.recover()
    assert (planned.states(), planned.planner.activity.is_paused()) == (["unknown"], True)
    proxy.heal()
    resume(planned)
    assert (live(server, planned), bool(server.app.services.db.retirement())) == (["laptop"], is_retired)


@pytest.mark.real
def test_a_dead_server_is_retired_also_once_the_plan_has_gone_to_a_new_one(server, planned, proxy):
    planned.link(move=True, address=proxy.address)
    proxy.go_down()
    planned.app.linking.recover()
    proxy.heal()
    proxy.lose_request("/return", times=ALWAYS)
    planned.restart()
    with Laptop(server, "new") as planned.server:
        serve_link(planned.server)
        planned.link(move=True)
        proxy.heal()
        planned.app.resume_move()
        eventually(lambda: not planned.app.linking.loose_ends())
        assert (holds_live_plan(server.home), holds_live_plan(planned.server.home)) == (False, True)
        planned.server.app.link.serve("")


@pytest.mark.parametrize("step", ["_install", "settle_in"])
@pytest.mark.real
def test_a_recovery_that_was_cut_short_goes_on_with_its_drafts(server, planned, proxy, step):
    planned.link(move=True, address=proxy.address)
    proxy.go_down()
    planned.post(planned.planner.accounts.named("shop"), "Idea", when=None, draft=True)
    with (
        mock.patch(f"postghost.link.moving.leaving.{step}", side_effect=NO_SPACE),
        pytest.raises(OSError, match="space"),
    ):
        planned.app.linking.recover()
    proxy.heal()
    resume(planned)
    assert ([d.text for d in planned.all()], live(server, planned)) == (["At night", "Idea"], ["laptop"])


@pytest.mark.real
def test_a_draft_that_waits_for_one_server_never_goes_to_another(server, laptop, shop):
    server.app.link.serve("")
    laptop.post(shop, "Idea", when=None, draft=True)
    laptop.app.linking.unlink()
    laptop.restart()
    with Laptop(server, "other") as laptop.server:
        serve_link(laptop.server)
        assert laptop.server.connect("iris", "stranger").id == shop.id
        laptop.link().catch_up()
        laptop.server.app.link.serve("")
        assert laptop.server.all() == []
