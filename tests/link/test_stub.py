"""The file that stands where a linked computer's database was."""

import subprocess
import sys

from postghost.store import stub


def test_asking_whether_a_folder_is_linked_keeps_the_databases_locks(world):
    """Closing any handle on a file drops all of a process's locks on it. Another would then delete the log in use."""
    shop = world.connect("iris")
    assert not stub.is_stub(world.home.database)
    count = "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); "
    count += "print(db.execute('SELECT count(*) FROM delivery').fetchone()[0]); db.close()"
    seen = []
    for _ in range(2):
        seen.append(int(subprocess.check_output([sys.executable, "-c", count, world.home.database])))
        world.post(shop)
    assert seen == [0, 1]
