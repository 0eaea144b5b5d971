"""What is particular to Facebook."""

import pytest

from postghost.domain.errors import BadInput
from postghost.domain.times import MINUTE
from tests.support import samples

UNTIL_SETTLED = ("0s", "2m", "5m", "2m", "30m")


@pytest.fixture
def net(world):
    return world.net("facebook")


@pytest.fixture
def account(world):
    return world.connect("facebook", "page")


@pytest.fixture
def photo(world):
    return world.attach(samples.jpeg())


@pytest.fixture
def clip(world):
    return world.planner.device.media.attach(samples.write_video(world.folder / "clip.mp4"))


def test_a_page_that_the_person_may_not_post_to_is_refused(world, net):
    net.tasks = ["ANALYZE"]
    with pytest.raises(BadInput, match="may not post"):
        world.connect("facebook", "page")


@pytest.mark.parametrize("names_posts", [True, False])
def test_pictures_are_found_after_a_lost_reply(world, net, account, photo, names_posts):
    net.names_posts_of_photos = names_posts
    net.fail("drop-after")
    post = world.post(account, media=(photo,))
    world.run(*UNTIL_SETTLED)
    assert (world.get(post).state, len(net.published)) == ("published", 1)


@pytest.mark.parametrize(("archives", "state"), [(True, "published"), (False, "unknown")])
def test_a_lost_story_is_found_only_in_the_archive(world, net, account, photo, archives, state):
    net.archives_stories = archives
    net.fail("drop-after")
    post = world.post(account, "", media=(photo,), options={"post_as": "story"})
    world.run(*UNTIL_SETTLED)
    assert (world.get(post).state, len(net.published)) == (state, 1)


@pytest.mark.parametrize("tells_status", [True, False])
def test_a_video_goes_up_in_parts_and_is_checked_until_it_is_processed(world, net, account, clip, tells_status):
    net.chunk_size, net.processing_time, net.tells_publish_status = clip.file.size // 3, 4 * MINUTE, tells_status
    post = world.post(account, media=(clip,))
    world.run()
    assert world.get(post).state == "checking"
    world.run(*UNTIL_SETTLED)
    assert (world.get(post).state, len(net.published)) == ("published", 1)


def test_a_video_that_cannot_be_processed_fails(world, net, account, clip):
    net.processing_errors = ["The file is damaged"]
    post = world.post(account, media=(clip,))
    world.run()
    assert (world.get(post).state, net.published) == ("failed", [])
    assert "The file is damaged" in world.get(post).reason


def test_a_broken_upload_of_a_reel_goes_on_where_it_stopped(world, net, account):
    path = samples.write_video(world.folder / "reel.mp4", seconds=4, width=540, height=960)
    net.upload_breaks_at = 1000
    post = world.post(account, media=(world.planner.device.media.attach(path),), options={"post_as": "reel"})
    world.run()
    assert (world.outcomes(post), len(net.videos)) == (["published"], 1)
