"""A large file goes to the disk in steps, since a post's own commits wait behind each one."""

import os

import pytest

from postghost.domain.posts import Query
from tests.support import clips
from tests.support.by_hand import by_hand

SIZE = 14_000_000


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return clips.write_video(tmp_path_factory.mktemp("large") / "clip.mp4", size=SIZE)


@pytest.fixture
def steps(monkeypatch):
    """How many bytes each wait for the disk was for."""
    found, flushed, flush = [], {}, os.fsync

    def note(handle):
        file = os.fstat(handle)
        found.append(file.st_size - flushed.get(file.st_ino, 0))
        flushed[file.st_ino] = file.st_size
        flush(handle)

    monkeypatch.setattr(os, "fsync", note)
    return found


def are_small(steps, copies=1):
    return max(steps) < SIZE / 3 and sum(steps) == pytest.approx(copies * SIZE, rel=0.1)


def test_an_attached_one(world, clip, steps):
    world.planner.device.media.attach(clip)
    assert are_small(steps)


def test_one_from_the_api_which_is_written_once(world, clip, steps):
    with clip.open("rb") as stream:
        item = world.planner.device.media.attach_stream(stream, "clip.mp4")
    assert are_small(steps)
    assert world.app.services.library.path(item.file).read_bytes() == clip.read_bytes()


def test_one_from_a_linked_computer(server, laptop, clip, steps):
    item = laptop.planner.device.media.attach(clip)
    assert are_small(steps, copies=2)
    assert server.app.services.library.is_whole(item.file)


def test_a_backup_and_its_restore(world, shop, clip, steps):
    item = world.planner.device.media.attach(clip)
    world.post(world.connect("telegram"), media=(item,))
    world.planner.device.backups.write(backup := world.folder / "backup.zip")
    world.app.services.library.path(item.file).unlink()
    world.planner.device.backups.restore(backup)
    assert max(steps) < SIZE / 3
    assert world.app.services.library.is_whole(item.file)


@pytest.mark.parametrize("way", ["export", "by hand"])
def test_a_copy_that_leaves_the_plan(world, clip, steps, way):
    device = world.planner.device
    post = world.post(by_hand(world), media=(device.media.attach(clip),))
    world.run("1m")

    def copy_to(folder):
        folder.mkdir()
        if way == "export":
            device.exporter.csv(Query(), folder / "posts.csv")
        else:
            device.media.save_to_post_by_hand(world.planner.posts.reminder(post), folder)

    copy_to(world.folder / "first")  # The clean copy is made once, by another process.
    steps.clear()
    copy_to(world.folder / "second")
    assert are_small(steps)
