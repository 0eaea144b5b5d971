import sqlite3

import psutil
import pytest

from postghost.domain.errors import PostGhostError, StoreUnusable
from postghost.store import backups
from postghost.store.database import Database
from postghost.system.paths import Home
from tests.support.platforms import wine_lacks


@pytest.fixture
def home(tmp_path):
    (home := Home(tmp_path)).create()
    return home


def test_an_sqlite_that_is_too_old_is_named(home, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    with pytest.raises(PostGhostError, match=r"needs SQLite 3\.37"):
        Database(home)
    assert not home.database.exists()


@wine_lacks("a list of a process's open files")
def test_a_damaged_database_is_not_left_open(home):
    home.database.write_bytes(b"not a database" * 100)
    with pytest.raises(StoreUnusable) as raised:
        Database(home)
    assert [file.path for file in psutil.Process().open_files() if str(home.root) in file.path] == [], raised


def test_commits_reach_the_disk_on_macos_too(world):
    with world.app.services.db.write() as plan, backups.opened(world.folder / "copy.db") as copy:
        assert [tx.execute("PRAGMA fullfsync").fetchone()[0] for tx in (plan, copy)] == [1, 1]
