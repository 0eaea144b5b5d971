"""A restore never sends what the user has since stopped, or a client has since refused."""

from collections.abc import Collection, Mapping
from datetime import date

from msgspec.structs import replace

from postghost.domain import times
from postghost.domain.events import no_progress
from postghost.domain.posts import State
from postghost.planner.rules import post_rows
from postghost.planner.rules.backups.counterparts import Counterparts
from postghost.planner.rules.change import Change
from postghost.planner.rules.repeats.occurrences import AHEAD, lay_out
from postghost.store import accounts, carrying, deliveries, delivery_writes, residence, series, settings
from postghost.store.database import Tx
from postghost.store.inbox import forgetting

Lane = tuple[str | None, int | None]  # a repeat's uid, and an account of the backup

_COULD_GO_OUT = (State.SCHEDULED, State.FAILED, State.MISSED)


def lay_out_repeats(ours: Tx, theirs: Tx, now: int) -> None:
    """So that each date can be compared. Ours may reach further, as when one of its accounts has left."""
    our_ids, in_a_year = series.ids_by_uid(ours), times.to_datetime(now).date() + AHEAD
    for uid, series_id in series.ids_by_uid(theirs).items():
        while True:
            lay_out(change := Change(theirs, now, lambda file: True, no_progress), series_id)
            if not change.unfinished_series:
                break
        if uid in our_ids and (reached := series.last_laid_out(ours, our_ids[uid], in_a_year)):
            lay_out(change, series_id, through=reached)


def carry_over(ours: Tx, theirs: Tx, now: int) -> list[int]:
    """Returns the posts that have become drafts, less those whose words have gone out on their account since."""
    both = Counterparts(ours, theirs)
    present = {uid: thread for uid, thread in both.ours.items() if not thread[0].is_deleted}
    ours_for = {twin[0].uid: present[uid] for uid, twin in both.twins(present).items()}
    shared = {key: one for one in accounts.every(ours) if (key := both.account_id(one.uid, one.profile))}
    carrying.accounts_on(theirs, shared)
    heads = ((thread[0], both.theirs[uid][0]) for uid, thread in ours_for.items())
    carrying.approvals(ours, theirs, {here.id: there.id for here, there in heads if not there.is_deleted})
    going_on = _going_on(ours, {account.id: key for key, account in shared.items()})
    _stop_ended_repeats(theirs, going_on)
    is_same_plan = settings.recall(ours, residence.PLAN) == settings.recall(theirs, residence.PLAN)
    sent = {(head.profile, head.text) for head, *_ in present.values() if head.state == State.PUBLISHED}
    drafted = []
    for uid, thread in both.theirs.items():
        waiting = next((part for part in thread if part.state != State.PUBLISHED), None)
        if waiting is None or waiting.state not in _COULD_GO_OUT or waiting.is_deleted:
            continue
        state_here = next((part.state for part in ours_for.get(uid, ()) if part.part == waiting.part), None)
        made_through = going_on.get((waiting.repeat_uid, waiting.account_id), date.max)
        is_yet_to_come = state_here is None and (waiting.occurrence or "") > str(made_through)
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
    forgetting.carry_over(ours, theirs, {account.id: key for key, account in shared.items()})
    return drafted


def _going_on(ours: Tx, their_account_ids: Mapping[int, int]) -> dict[Lane, date]:
    """The repeats that will schedule more, each with the last date that is laid out."""
    return {
        (uid, their_account_ids.get(one.account_id)): one.made_through
        for uid, series_id in series.ids_by_uid(ours).items()
        for one in series.stretches(ours, series_id)
        if one.made_through and not one.template.draft
    }


def _stop_ended_repeats(theirs: Tx, going_on: Collection[Lane]) -> None:
    """For the dates that neither plan has laid out yet."""
    for uid, series_id in series.ids_by_uid(theirs).items():
        ended = [one for one in series.stretches(theirs, series_id) if (uid, one.account_id) not in going_on]
        series.save(
            theirs,
            series_id,
            [replace(one, template=replace(one.template, draft=True)) for one in ended if one.is_open],
        )
