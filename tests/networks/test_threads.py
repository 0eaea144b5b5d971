"""What is particular to Threads."""

import pytest

from postghost.domain.times import HOUR
from tests.support import samples

UNTIL_SETTLED = ("0s", "2m", "5m", "2m", "30m")


@pytest.fixture
def net(world):
    return world.net("threads")


@pytest.fixture
def account(world):
    return world.connect("threads", "shop")


def test_text_that_is_too_long_in_bytes_gets_a_warning_and_is_not_retried(world, net, account):
    net.counts_bytes, text = True, "é" * 300
    assert [problem.warning for problem in world.problems(account, text)] == [True]
    post = world.post(account, text)
    world.run(*UNTIL_SETTLED)
    assert world.outcomes(post) == ["rejected"]


@pytest.mark.parametrize(("error", "state"), [("INVALID_BIT_RATE", "failed"), ("UNKNOWN", "scheduled")])
def test_a_file_that_is_not_processed_fails_only_if_it_is_at_fault(world, net, account, error, state):
    net.processing_errors = [error] * 5
    post = world.post(account, media=(world.attach(samples.jpeg()),))
    world.run()
    assert world.get(post).state == state


def test_a_lost_post_is_found_in_the_list_without_the_sign_of_its_topic(world, net, account):
    net.status_lags = True
    net.fail("drop-after")
    post = world.post(account, "Open at nine #rye")
    world.run(*UNTIL_SETTLED)
    assert (world.get(post).state, net.count("send")) == ("published", 1)


@pytest.mark.parametrize("second_publish", ["same-id", "error"])
def test_a_request_that_lands_during_the_retry_gives_one_copy(world, net, account, second_publish):
    net.second_publish = second_publish
    net.fail("late")
    post = world.post(account)
    world.run("0s", "2m")
    net.chaos = lambda stage, request: net.catch_up() if stage == "send" else None
    world.run(*UNTIL_SETTLED)
    assert (world.get(post).state, net.count("send"), len(net.published)) == ("published", 2, 1)


def test_a_full_quota_is_a_wait_and_no_failed_try(world, net, account):
    net.quota = 0
    post = world.post(account)
    world.run("0s", "2m")
    assert (world.get(post).next_attempt_at, world.get(post).failed_attempts) == (world.clock() + HOUR, 0)
