"""Which numbers each account gives."""

from postghost.domain.accounts import Account
from postghost.domain.numbers import Coverage
from postghost.networks import registry
from postghost.networks.base import Destination
from postghost.store import accounts, reading
from postghost.store.database import Database, Tx


def coverage_of(tx: Tx, account: Account) -> Coverage:
    offer = registry.network(account.network).numbers_offer(Destination(account.config))
    return reading.state(tx, account.id).coverage(account, offer)


class NumberQueries:
    def __init__(self, db: Database) -> None:
        self._db = db

    def coverage(self) -> dict[int, Coverage]:
        """By account id."""
        with self._db.read() as tx:
            return {account.id: coverage_of(tx, account) for account in accounts.every(tx)}
