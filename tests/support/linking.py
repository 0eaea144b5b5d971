"""A laptop beside a `World`, which is then the always-on machine. They speak real TLS on loopback."""

import sqlite3
from contextlib import closing

from postghost.store import feed
from postghost.store.stub import is_stub
from tests.support.ports import free_port
from tests.support.world import World


def serve_link(world):
    """As its pump would. Returns the address."""
    address = world.planner.settings.current().link_listen or f"127.0.0.1:{free_port()}"
    if not world.app.services.db.retirement():
        world.configure({"link.listen": address})
    world.app.link.serve(address)
    return address


def code_of(world, address=None):
    return world.app.linking.invite(address).spelled()


def rows(world):
    with world.app.services.db.read() as tx:
        tables = {name: set(map(tuple, tx.execute(f"SELECT * FROM {name}"))) for name in feed.FED}
    return {name: found for name, found in tables.items() if name not in ("setting", "memo")}


def holds_live_plan(home):
    """Whether a pump on that folder would have something to post from."""
    if is_stub(home.database):
        return False
    with closing(sqlite3.connect(home.database, timeout=10)) as db:
        sql = "SELECT EXISTS (SELECT 1 FROM account) AND NOT EXISTS (SELECT 1 FROM memo WHERE key = 'retired')"
        try:
            return bool(db.execute(sql).fetchone()[0])
        except sqlite3.OperationalError:
            if is_stub(home.database):  # A move has ended since the first look.
                return False
            raise


def secrets_in(home, secrets):
    """The folder's files that hold one. Reading a database or a lock here would drop this process's locks on it."""
    files = [p for p in home.root.rglob("*") if p.is_file() and ".db" not in p.name and p.parent != home.locks]
    return [path.name for path in files if any(secret.encode() in _content(path) for secret in secrets)]


def _content(path):
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


class Laptop(World):
    """It shares the server's clock and stand-ins, so that all of `World`'s helpers work on it."""

    def __init__(self, server, name="laptop"):
        (folder := server.folder / name).mkdir()
        super().__init__(folder, clock=server.clock)
        self.server, self.nets = server, server.nets

    def __exit__(self, *error):
        self.app.close()

    def host_media(self, clock=None):
        if self.bucket is None:
            self.bucket = self.server.bucket = self.server.bucket or super().host_media(clock)
        return self.bucket

    def link(self, *, move=False, address=None):
        self.app.linking.link(code_of(self.server, address), move=move)
        self.restart()
        return self

    def catch_up(self):
        return self.app.linked.catch_up()
