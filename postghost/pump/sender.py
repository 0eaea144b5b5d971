"""One attempt at one delivery, on a worker's thread."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress

from msgspec.structs import replace

from postghost.domain.accounts import Json
from postghost.domain.errors import SecretsUnavailable, StoreUnavailable, StoreUnusable
from postghost.domain.faults import Fault, FaultKind, unclear
from postghost.domain.messages import joined, words_of
from postghost.domain.notices import Notice, NoticeKind, quoted
from postghost.domain.outcomes import CannotTell, Doubt, NotLive, Rules, Step, Verdict
from postghost.domain.posts import Content, Delivery, Receipt, State
from postghost.domain.settings import Settings
from postghost.domain.times import MINUTE, SECOND, roughly
from postghost.networks import registry
from postghost.networks.base import Job, Sent
from postghost.networks.parts import Publisher, refuse_problems
from postghost.networks.shared.session import Interrupted, Session
from postghost.pump.duties.ahead.handover import take_over
from postghost.pump.duties.cleanup import empty_bucket
from postghost.pump.faults import as_fault, shown_reason
from postghost.services import Services
from postghost.store import accounts, claims, deliveries, notices, prepared
from postghost.store.claims import Checkpoint, Claim
from postghost.store.database import Tx
from postghost.store.prepared import Record
from postghost.store.shared_commits import SharedCommits

log = logging.getLogger(__name__)

_HELD_BACK = "Held back just before sending: paused, too late, not approved, asleep or quitting."
# sqlite3 lets go of the GIL for each column, so workers that read at once spend their time waking each other.
_LOADING = threading.Lock()


def _publisher(session: Session, content: Content) -> Publisher:
    network = registry.network(session.account.network)
    if content.answers and (cause := network.cannot_answer(content.answers, session.destination)):
        raise Fault(FaultKind.REJECTED, cause)
    publisher = network.inbox.replier if content.answers and network.inbox else network.publisher
    assert publisher, "only a network with a publisher is claimed"
    return publisher


class Sender:
    """Takes one claimed delivery through one attempt: prepares, sends and settles."""

    def __init__(
        self,
        services: Services,
        settings: Settings,
        claim: Claim,
        *,
        commits: SharedCommits,
        generation: int,
        uploads: Sequence[Future[None]],
        quitting: threading.Event,
        is_awake: Callable[[], bool],
        report_trouble: Callable[[str], None],
        back_at: int | None,
    ) -> None:
        self._services, self._settings, self._claim = services, settings, claim
        self._commits = commits
        self.generation, self.attempt_id = generation, claim.attempt_id
        self._quitting, self._is_awake, self._report_trouble = quitting, is_awake, report_trouble
        self._back_at = back_at  # What was due before this waited while PostGhost was off or asleep.
        self._delivery: Delivery | None = None  # as it was claimed
        self._session: Session | None = None
        self._publisher: Publisher  # once it is loaded, as the session is
        self._checkpoint: Checkpoint | None = None
        self._was_unclear = False
        self._uploads = uploads  # begun ahead of time, and still under way
        self._taken_over: Record | None = None
        self._uploading_since: float | None = None

    @property
    def is_slow_upload(self) -> bool:
        """May be asked from any thread."""
        since = self._uploading_since
        return since is not None and time.monotonic() - since > self._settings.beat / SECOND

    def run(self) -> None:
        """If this raises, the claim stays open and the pump recovers it as after a crash."""
        step = self._settle(self._claim.doubt) if self._claim.doubt else self._publish()
        if step.reason:
            step = replace(step, reason=shown_reason(self._services, step.reason))
        if self._record(step) and step.state in (State.PUBLISHED, State.FAILED):
            self._tidy()

    @property
    def _rules(self) -> Rules:
        return Rules(self._settings, self._claim.failed_attempts, self._services.clock())

    @property
    def _is_orphaned(self) -> bool:
        """Another database has taken the place of the one that holds the claim."""
        return self._services.db.generation != self.generation

    def _publish(self) -> Step:
        try:
            session, job = self._load()
            if job.content.media:
                self._uploading_since = time.monotonic()
            job, checkpoint = self._prepare(session, job)
            if not self._commit(checkpoint, job.content):
                return self._rules.released(_HELD_BACK)
        except Interrupted:
            return self._rules.released("Held back before sending, because PostGhost was quitting.")
        except (StoreUnavailable, StoreUnusable) as error:
            self._report_trouble(str(error))
            return self._rules.released(joined("Held back before sending.", words_of(error)))
        except Exception as error:
            return self._rules.not_live(as_fault(error))
        try:
            return self._rules.published(self._publisher.send(session, job, checkpoint))
        except Fault as error:
            fault = error
        except Exception as error:
            log.exception("A publisher failed while sending")
            fault = unclear(f"The send ended in an error inside PostGhost ({type(error).__name__}).")
        if not fault.unclear:
            return self._rules.not_live(fault)
        self._was_unclear = True
        return self._settle(replace(self._rules.doubt(fault), reason=shown_reason(self._services, fault.words)))

    def _load(self) -> tuple[Session, Job]:
        with _LOADING, self._services.db.read() as tx:
            delivery = self._delivery = deliveries.get(tx, self._claim.delivery_id)
            if not self._claim.doubt and (twin := claims.sent_by_twin(tx, self._claim)):
                raise Fault(
                    FaultKind.REJECTED, f"It has gone to this profile already, which is also connected as {twin}."
                )
            if delivery.answers and not self._claim.doubt and claims.is_said_already(tx, self._claim):
                raise Fault(FaultKind.REJECTED, "The same reply has been sent to this comment already.")
            account = accounts.get(tx, delivery.account_id)
            content = deliveries.content(tx, delivery)
            parent = deliveries.receipt(tx, delivery.follows) if delivery.follows else None
            parent_at = deliveries.get(tx, delivery.follows).published_at if delivery.follows else None
            last = self._checkpoint = claims.last_checkpoint(tx, delivery.id)
        session = Session(self._services, registry.network(account.network), account, self._settings, delivery.id)
        self._publisher, self._session = _publisher(session, content), session
        if comment := content.answers:
            parent, parent_at = Receipt(comment.remote_id, data=comment.data), comment.created_at
        if last and last.content_digest == content.digest():
            return session, Job(content, parent, last.data, last.was_unclear, parent_at=parent_at)
        return session, Job(content, parent, parent_at=parent_at)

    def _prepare(self, session: Session, job: Job) -> tuple[Job, Json]:
        refuse_problems(registry.network(session.account.network).rules, job.content, session.destination)
        session.interrupt = self._quitting
        try:
            if job.content.media:
                record = take_over(self._services, session, self._claim.delivery_id, job.content, self._uploads)
                if record and not self._checkpoint:
                    self._taken_over, job = record, replace(job, uploaded=record.upload)
            session.check_token()
            return job, self._publisher.prepare(session, job)
        finally:
            session.interrupt = threading.Event()  # Nothing may cut the send short.

    def _commit(self, checkpoint: Json, content: Content) -> bool:
        digest = content.digest()

        def commit(tx: Tx) -> bool:
            now = self._services.clock()
            if self._quitting.is_set() or not self._is_awake() or self._is_orphaned:
                return False
            self._checkpoint = Checkpoint(checkpoint, now, digest, was_unclear=False)
            if not claims.commit_checkpoint(tx, self._claim, checkpoint, digest, now, self._settings.late_limit):
                return False
            if self._taken_over:
                prepared.remove(tx, [self._taken_over.id])
            elif content.media:
                prepared.void_for(tx, self._claim.delivery_id)
            return True

        return self._commits.write(commit)

    def _settle(self, doubt: Doubt) -> Step:
        asked_at = self._services.clock()
        answer: Verdict | Fault
        try:
            session, job = self._load()
            assert self._checkpoint, "an unclear send always has its checkpoint"
            session.check_token()
            sent = Sent(job.content, self._checkpoint.data, self._checkpoint.at, doubt.quiet_until, doubt.answered)
            if sent.start > doubt.since:
                answer = self._ask_across_clock_change(session, sent, doubt)
            else:
                answer = self._publisher.settle(session, sent)
            if isinstance(answer, Receipt) and answer.remote_id and session.is_taken(answer.remote_id):
                answer = CannotTell("The only match on the network belongs to another post.")
        except Exception as error:
            answer = as_fault(error)
        return self._rules.settled(doubt, answer, asked_at)

    def _ask_across_clock_change(self, session: Session, sent: Sent, doubt: Doubt) -> Verdict:
        """When it was sent is not known. A match must be recent, but "not live" must hold for much longer."""
        publisher, settings = self._publisher, self._settings
        answer = publisher.settle(session, replace(sent, start=doubt.since - settings.settle_window))
        if not isinstance(answer, NotLive):
            return answer
        answer = publisher.settle(session, replace(sent, start=doubt.since - settings.settle_limit))
        if isinstance(answer, Receipt):
            return CannotTell("The computer's clock was changed, so a post that looks like it may be an older one.")
        return answer

    def _record(self, step: Step) -> bool:
        """Keeps the claim for as long as the database refuses: only we know what the network said."""
        while True:
            try:
                delivery = self._commits.write(lambda tx: self._write(tx, step))
                break
            except (StoreUnavailable, StoreUnusable) as error:
                self._report_trouble(str(error))
                if self._quitting.wait(self._settings.beat / SECOND):
                    return False
        if delivery:
            detail = step.reason or (step.receipt and step.receipt.url) or ""
            log.info("%s: %s is %s. %s", delivery.account, quoted(delivery, 40), step.state, detail)
        return delivery is not None

    def _write(self, tx: Tx, step: Step) -> Delivery | None:
        """The delivery as it was claimed, or None when the claim is lost."""
        now, account_id = self._services.clock(), self._claim.account_id
        if self._is_orphaned or not claims.finish(tx, self._claim, step, now, was_unclear=self._was_unclear):
            return None
        delivery = self._delivery or deliveries.get(tx, self._claim.delivery_id)
        if step.hold_until:
            accounts.hold(tx, account_id, step.hold_until, step.reason if step.doubt is None else "Rate limit.", now)
        if step.state is State.PUBLISHED:
            accounts.clear_trouble(tx, account_id)
            self._tell_if_caught_up(tx, delivery, now)
        elif step.fault is FaultKind.TOKEN and self._session:
            accounts.mark_trouble(tx, self._session.account, step.reason or "", now)
        elif step.fault is FaultKind.BLOCKED:
            accounts.change(tx, account_id, paused_at=now)
        return delivery

    def _tell_if_caught_up(self, tx: Tx, delivery: Delivery, now: int) -> None:
        first_try, due_at = not (self._claim.failed_attempts or self._claim.doubt), delivery.due_at
        if first_try and due_at and self._back_at and due_at < self._back_at - MINUTE:
            reason = f"It went out {roughly(now - due_at)} late, because PostGhost was off or asleep."
            notices.add(tx, Notice.about(delivery, NoticeKind.CAUGHT_UP, reason), now)

    def _tidy(self) -> None:
        """Best effort. Housekeeping empties the bucket of whatever is left."""
        if self._session is None:
            return
        with suppress(Fault, StoreUnavailable, SecretsUnavailable):
            if self._checkpoint:
                self._publisher.tidy(self._session, self._checkpoint.data)
        with suppress(Fault, StoreUnavailable, SecretsUnavailable):
            if self._session.network.spec.hosts_media:
                empty_bucket(self._services, self._settings)
