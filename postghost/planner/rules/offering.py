"""Which posts a client's link offers, and what of them the client may see."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date, datetime, time

from postghost.domain import times
from postghost.domain.accounts import Account, of_same_client
from postghost.domain.approvals import Approval, ApprovalState
from postghost.domain.posts import Delivery, State
from postghost.domain.query import Query
from postghost.domain.sharing import OfferedPost, OfferedVariant
from postghost.planner.rules import writing
from postghost.planner.rules.writing import Thread
from postghost.store import accounts, approvals, deliveries
from postghost.store.database import Tx
from postghost.store.review_links import Grant

_PLANNED = frozenset({State.DRAFT, State.SCHEDULED})
_ANY_ZONE = times.DAY  # No zone is further from UTC.
_NO_TIME = 2**63


def planned(tx: Tx, theirs: Sequence[Account], month: date | None, now: int) -> list[Delivery]:
    """In due order. A draft without a time is an idea, and is not offered. The month is each post's own."""
    query = Query(_PLANNED, frozenset(account.id for account in theirs), start=now, heads_only=True)
    if month is None:
        return deliveries.matching(tx, query)
    start = times.from_wall(datetime.combine(month, time()), "UTC")
    near = replace(query, start=max(now, start - _ANY_ZONE), end=start + 32 * times.DAY + _ANY_ZONE)
    return [head for head in deliveries.matching(tx, near) if _month_of(head) == month]


def _month_of(head: Delivery) -> date:
    return times.to_wall(head.due_at or 0, head.zone).date().replace(day=1)


def offered(tx: Tx, grant: Grant, numbers: Collection[int] | None = None) -> list[OfferedPost]:
    """As they are now, in due order; with `numbers`, only those."""
    account_ids = _still_the_clients(tx, grant)
    wanted: Collection[int] = grant.deliveries
    if numbers is not None:
        wanted = [key for number in numbers for key in approvals.with_number(tx, number, account_ids)]
    ids = [key for key, uid in approvals.delivery_uids(tx, wanted).items() if grant.deliveries.get(key) == uid]
    threads = sorted(deliveries.threads(tx, ids), key=lambda thread: (thread[0].due_at or _NO_TIME, thread[0].id))
    by_number = defaultdict[int, list[Thread]](list)
    for thread in threads:
        head = thread[0]
        if head.account_id in account_ids and head.approval and head.approval.number and not head.taken_down_at:
            by_number[head.approval.number].append(thread)
    contents = approvals.contents(tx, ids)
    return [
        OfferedPost(number, _version(same_post, contents), [_variant(tx, thread) for thread in same_post])
        for number, same_post in by_number.items()
    ]


def _still_the_clients(tx: Tx, grant: Grant) -> set[int]:
    """A link outlasts a change of the client's name, but lets go of an account that passes to another client."""
    every, uids = accounts.every(tx), approvals.account_uids(tx)
    bound = [account for account in every if grant.accounts.get(account.id) == uids[account.id]]
    if under_the_same_name := of_same_client(bound, grant.link.client):
        return {account.id for account in under_the_same_name}
    was_renamed = bool(bound) and of_same_client(every, bound[0].client) == bound
    return {account.id for account in bound} if was_renamed else set()


def _version(threads: Sequence[Thread], contents: dict[int, str]) -> str:
    spelled = "".join(f"{key}{contents[key]}" for key in sorted(thread[0].id for thread in threads))
    return hashlib.sha256(spelled.encode()).hexdigest()[:20]


def _variant(tx: Tx, thread: Thread) -> OfferedVariant:
    head = thread[0]
    variant = replace(writing.variant_of_thread(tx, thread), tags=())
    mark = head.approval or Approval(ApprovalState.UNASKED, is_held=False)
    if not mark.by_client:
        mark = replace(mark, note="")  # What the user noted by hand is private.
    return OfferedVariant(head.id, head.account_id, head.state, head.due_at, head.zone, head.url, variant, mark)
