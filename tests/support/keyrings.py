import threading

from keyring.backend import KeyringBackend

from postghost.system.secrets import KeyringStore


class Ring(KeyringBackend):
    """Holds as little in an entry as Windows does, and waits while it is locked."""

    priority = -1

    def __init__(self):
        self.entries, self.unlocked = {}, threading.Event()
        self.unlocked.set()

    def get_password(self, service, name):
        self.unlocked.wait()
        return self.entries.get(name)

    def set_password(self, service, name, secret):
        assert len(secret) <= 1280
        self.entries[name] = secret

    def delete_password(self, service, name):
        del self.entries[name]


def keyring_store(world, backend, **options):
    return KeyringStore(world.home.locks / "keyring.lock", backend, **options)
