"""Setting up, updating and removing, step by step. Each looks at what is there, so that a second try goes on."""

import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial

from postghost.domain.errors import PostGhostError, Refused
from postghost.domain.https import AGREEMENT_URL
from postghost.domain.times import SECOND, roughly
from postghost.link.client import CONNECT_SECONDS
from postghost.link.code import Code, fingerprint
from postghost.link.folder import Linking
from postghost.link.linked import Linked
from postghost.link.messages import VERSION
from postghost.server import checks, web_address
from postghost.server.checks import Facts
from postghost.server.login import Login, parse_domain
from postghost.server.remote import Remote, signed_in
from postghost.server.saved import Memory
from postghost.server.troubles import trouble
from postghost.server.values import Need, Needs, Outcome, Progress, Request, Step, Stopped, Tell
from postghost.services import Services
from postghost.system import payload


class Work:
    """One try."""

    def __init__(
        self,
        services: Services,
        linking: Linking,
        linked: Linked | None,
        request: Request,
        tell: Tell,
        cancel: threading.Event,
    ) -> None:
        self._services, self._linking, self._linked = services, linking, linked
        self._request, self._tell, self._cancel = request.trimmed(), tell, cancel
        self._memory = Memory(services)

    def set_up(self) -> Outcome:
        request, login, domain = self._request, self._login(), parse_domain(self._request.domain)
        if not self._memory.load().is_installed:
            self._memory.change(login=login, domain=domain)
        with self._signed_in(login) as (remote, facts):
            if self._linked and not self._has_our_plan(facts):
                raise Refused(trouble("other_machine", name=self._linked.server.name, host=login.host))
            checks.require_fit(facts, payload.build())
            swap = checks.wants_swap(facts, request.swap)
            if not (request.agreed or request.without_pages or web_address.obstacle(facts, remote.ip, domain)):
                raise Needs(Need.AGREED, trouble("agreement", url=AGREEMENT_URL))
            if login != self._memory.load().login:
                self._memory.change(login=login, build="", identity="")
            self._memory.change(domain=domain, is_installed=True)
            began = time.monotonic()
            self._build(remote, swap=swap)
            self._switch(remote, Step.INSTALL)
            if self._linked:
                self._memory.change(identity=facts.identity)
            else:
                _require_open(remote.ip, facts.link_port)
            self._tell(Progress(Step.INSTALL, roughly(round((time.monotonic() - began) * SECOND)), "done"))
            address = self._give_address(remote, facts, domain)
            name = self._move(remote, facts)
            return Outcome(name, address, remote.warnings)

    def update(self) -> Outcome:
        with self._signed_in(login := self._login()) as (remote, facts):
            if not facts.build:
                raise Refused(trouble("not_installed"))
            changed = self._update(remote, facts)
            return Outcome(self._name(login), warnings=remote.warnings, changed=changed)

    def remove(self) -> Outcome:
        name = self._name(login := self._login())
        with self._signed_in(login) as (remote, facts):
            if self._has_our_plan(facts) and facts.build:
                if facts.version != VERSION:  # A plan moves only between equals.
                    self._update(remote, facts)
                self._begin(Step.TAKE_BACK)
                remote.warnings += self._linking.losses_of_taking_back()
                self._linking.take_back(partial(self._moving, Step.TAKE_BACK))
                self._tell(Progress(Step.TAKE_BACK, state="done"))
            else:
                self._linking.resume(wait=True)  # An earlier try may have yet to tell the server that the plan is here.
                self._tell(Progress(Step.TAKE_BACK, state="skipped"))
            with remote.uncancellable():
                self._tell(Progress(Step.UNINSTALL))
                remote.job("uninstall", note=self._noting(Step.UNINSTALL))
                remote.ask("unauthorize", root=False)
            self._memory.forget()
            self._tell(Progress(Step.UNINSTALL, state="done"))
            return Outcome(name, warnings=remote.warnings)

    def _login(self) -> Login:
        if self._request.address.strip() or not (saved := self._memory.load().login):
            return Login.parse(self._request.address)
        return saved

    def _name(self, login: Login) -> str:
        return self._linked.server.name if self._linked else login.host

    @contextmanager
    def _signed_in(self, login: Login) -> Iterator[tuple[Remote, Facts]]:
        self._begin(Step.SIGN_IN)
        with signed_in(login, self._request, self._memory, self._cancel) as remote:
            facts = Facts.read(remote.ask("facts"))
            self._tell(Progress(Step.SIGN_IN, facts.system, "done"))
            yield remote, facts

    def _has_our_plan(self, facts: Facts) -> bool:
        return self._linked is not None and fingerprint(self._linked.server.certificate).hex() == facts.identity

    def _update(self, remote: Remote, facts: Facts) -> bool:
        checks.require_fit(facts, payload.build())
        self._build(remote, swap=False)
        self._tell(Progress(Step.INSTALL, state="done"))
        self._begin(Step.SWITCH)
        changed = self._switch(remote, Step.SWITCH)
        self._tell(Progress(Step.SWITCH, state="done" if changed else "skipped"))
        return changed

    def _build(self, remote: Remote, *, swap: bool) -> None:
        self._begin(Step.INSTALL)
        remote.ask("authorize", root=False)
        remote.upload({payload.WHEEL_NAME: payload.wheel(), "requirements.txt": payload.requirements()})
        remote.job("build", payload.build(), VERSION, "swap" if swap else "no-swap", note=self._noting(Step.INSTALL))

    def _switch(self, remote: Remote, step: Step) -> bool:
        """Where it stops the machine that posts, the user must hear how it ended."""
        self._look_for_cancel()
        with remote.uncancellable() if self._linked else nullcontext():
            printed = remote.job("switch", note=self._noting(step))
        self._memory.change(build=payload.build())
        return "unchanged" not in printed

    def _give_address(self, remote: Remote, facts: Facts, domain: str) -> str:
        self._begin(Step.ADDRESS)
        helper = web_address.WebAddress(self._services, remote, facts, self._noting(Step.ADDRESS))
        address = helper.arrange(self._request, domain)
        self._tell(Progress(Step.ADDRESS, "HTTPS", "done") if address else Progress(Step.ADDRESS, state="skipped"))
        return address

    def _move(self, remote: Remote, facts: Facts) -> str:
        if self._linked:
            self._tell(Progress(Step.MOVE, state="skipped"))
            return self._linked.server.name
        self._begin(Step.MOVE)
        printed = remote.ask("pair", f"{remote.login.host}:{facts.link_port}")
        self._memory.change(identity=Code.parse(printed["code"]).fingerprint.hex())
        is_joining = "has_plan" in printed and not self._linking.belongings().accounts  # as a second computer does
        name = self._linking.link(printed["code"], move=not is_joining, tell=partial(self._moving, Step.MOVE))
        self._tell(Progress(Step.MOVE, state="done"))
        return name

    def _moving(self, step: Step, doing: str, done: int, total: int) -> None:
        self._tell(Progress(step, f"{done} of {total} files", done=done, total=total) if total > 1 else Progress(step))
        self._look_for_cancel()

    def _begin(self, step: Step) -> None:
        self._look_for_cancel()
        self._tell(Progress(step))

    def _noting(self, step: Step) -> Callable[[str], None]:
        return lambda note: self._tell(Progress(step, note))

    def _look_for_cancel(self) -> None:
        if self._cancel.is_set():
            raise Stopped


def _require_open(ip: str, port: int) -> None:
    try:
        socket.create_connection((ip, port), CONNECT_SECONDS).close()
    except OSError:
        raise PostGhostError(trouble("link_port_closed", port=port)) from None
