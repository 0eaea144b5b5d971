"""A restore never sends what the user has since stopped, or a client has since refused."""

from datetime import date

from postghost.domain.posts import State
from postghost.planner.rules import post_rows
from postghost.planner.rules.backups import far_dates
from postghost.planner.rules.backups.counterparts import Counterparts
from postghost.store import accounts, carrying, deliveries, delivery_writes, residence, settings
from postghost.store.database import Tx
from postghost.store.inbox import forgetting

_COULD_GO_OUT = (State.SCHEDULED, State.FAILED, State.MISSED)


def carry_over(ours: Tx, theirs: Tx, now: int) -> list[int]:
    """Returns the posts that have become drafts, less those whose words have gone out on their account since."""
    far_dates.lay_out_repeats(ours, theirs, now)
    both = Counterparts(ours, theirs)
    shared = {key: one for one in accounts.every(ours) if (key := both.account_id(one.uid, one.profile))}
    their_accounts = {account.id: key for key, account in shared.items()}
    to_come = far_dates.compare(ours, theirs, both, their_accounts, now)
    far_dates.stop_the_rest(theirs, to_come, now)
    if any(one.dropped for one in to_come.values()):
        both = Counterparts(ours, theirs)  # Theirs has been laid out further.
    present = {uid: thread for uid, thread in both.ours.items() if not thread[0].is_deleted}
    ours_for = {twin[0].uid: present[uid] for uid, twin in both.twins(present).items()}
    carrying.accounts_on(theirs, shared)
    heads = ((thread[0], both.theirs[uid][0]) for uid, thread in ours_for.items())
    carrying.approvals(ours, theirs, {here.id: there.id for here, there in heads if not there.is_deleted})
    is_same_plan = settings.recall(ours, residence.PLAN) == settings.recall(theirs, residence.PLAN)
    sent = {(head.profile, head.text) for head, *_ in present.values() if head.state == State.PUBLISHED}
    drafted = []
    for uid, thread in both.theirs.items():
        waiting = next((part for part in thread if part.state != State.PUBLISHED), None)
        if waiting is None or waiting.state not in _COULD_GO_OUT or waiting.is_deleted:
            continue
        state_here = next((part.state for part in ours_for.get(uid, ()) if part.part == waiting.part), None)
        coming, day = to_come.get((waiting.repeat_uid, waiting.account_id)), waiting.occurrence
        is_yet_to_come = state_here is None and coming and day and coming.has(date.fromisoformat(day))
        if state_here == State.SCHEDULED or is_yet_to_come:
            continue
        post = deliveries.get(theirs, waiting.id)
        was_stopped = state_here in (None, State.DRAFT) and (is_same_plan or waiting.account_id in shared)
        if post.answers:  # It cannot be a draft. One that stays is made unknown.
            post_rows.remove(theirs, [post] if was_stopped else [])
        elif was_stopped or (post.due_at or now + 1) > now:  # Of the rest, the user is asked whether it went out.
            delivery_writes.make_draft(theirs, post.id, post.due_at, post.zone)
            is_rewritten = not waiting.repeat_uid and (waiting.profile, waiting.text) in sent
            drafted += [post.id] if post.state is State.SCHEDULED and not (post.part or is_rewritten) else []
    forgetting.carry_over(ours, theirs, their_accounts)
    return drafted
