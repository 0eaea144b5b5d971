"""Amending a published post, and taking it down. Each asks first, and says so where the network does not allow it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QWidget

from postghost.domain.amendments import Afterwards, Amendment, AmendmentState
from postghost.domain.text import first_words
from postghost.planner.commands.amending import AmendPost, TakeDown
from postghost.planner.commands.base import Command
from postghost.ui import formats
from postghost.ui import widgets as w
from postghost.ui.inputs import TextBox
from postghost.ui.workspace import Workspace


def amend(workspace: Workspace, parent: QWidget, delivery_id: int) -> None:
    this = workspace.planner.amendments.of(delivery_id)
    if this.cannot_amend:
        return _say_why_not(parent, "It cannot be amended from here", this.cannot_amend, this)
    text = TextBox("New text")
    text.setPlainText(this.delivery.text)
    words = f"This changes the live post on {this.network} at once. Readers may see that it was edited."
    dialog = _ChangeDialog(workspace, parent, "Amend the post", this, lambda other: other.cannot_amend_like(this))
    dialog.ask([w.label(words, "muted", wrap=True), text], "Amend", lambda ids: AmendPost(ids, text.text()))
    return text.setFocus()


def take_down(workspace: Workspace, parent: QWidget, delivery_id: int) -> None:
    this = workspace.planner.amendments.of(delivery_id)
    if this.cannot_take_down:
        return _say_why_not(parent, "It cannot be taken down from here", this.cannot_take_down, this)
    quoted = w.card(w.label(first_words(this.delivery.text, 160) or "No text", wrap=True))
    words = (
        f"This removes it from {this.delivery.account} on {this.network}, with its follow-ups, likes and replies. "
        "That cannot be undone. PostGhost keeps its own record of the post."
    )
    dialog = _ChangeDialog(workspace, parent, "Take the post down?", this, lambda other: other.cannot_take_down)
    return dialog.ask([quoted, w.label(words, "muted", wrap=True)], "Take down", TakeDown)


class _ChangeDialog(w.Dialog):
    """It stays open until the network has answered, so that a refusal loses nothing that was typed."""

    def __init__(
        self,
        workspace: Workspace,
        parent: QWidget,
        title: str,
        this: Afterwards,
        why_not: Callable[[Afterwards], str | None],
    ) -> None:
        super().__init__(parent, title, 520)
        self._workspace, self._ids = workspace, {this.delivery.id: None}
        self._others: dict[int, QCheckBox] = {}
        self._lines: list[w.Part] = []
        for other in workspace.planner.amendments.of_its_others(this.delivery.id):
            if cause := why_not(other):
                self._lines.append(w.label(f"{other.delivery.account} stays as it is. {cause}", "muted", wrap=True))
            else:
                box = self._others[other.delivery.id] = QCheckBox(formats.literal(f"Also on {other.delivery.account}"))
                self._lines.insert(len(self._others) - 1, box)

    def ask(self, parts: Sequence[w.Part], verb: str, command: Callable[[list[int]], Command[list[Amendment]]]) -> None:
        def run() -> None:
            self._confirm.setEnabled(False)
            ids = [*self._ids, *(key for key, box in self._others.items() if box.isChecked())]
            self._workspace.run(command(ids), then=self._answered, owner=self, failed=self._refused)

        self._confirm, cancel = w.button(verb, run, "primary"), w.button("Cancel", self.reject)
        self.lay_out(*parts, *self._lines, buttons=[w.STRETCH, cancel, self._confirm])
        self.open()
        cancel.setFocus()

    def _answered(self, results: Sequence[Amendment]) -> None:
        failed = [one for one in results if one.state is AmendmentState.FAILED]
        for one in (one for one in results if one not in failed):  # A second try is only for those that failed.
            self._ids.pop(one.delivery_id, None)
            if box := self._others.pop(one.delivery_id, None):
                box.setEnabled(False)
        words = " ".join(f"{one.account}: {one.outcome}" for one in results)
        if failed:
            return self._refused(words)
        self._workspace.told.emit(words, False)
        return self.accept()

    def _refused(self, error: Exception | str) -> None:
        self._confirm.setEnabled(True)
        self.show_problem(error)


def _say_why_not(parent: QWidget, title: str, cause: str, this: Afterwards) -> None:
    url = this.delivery.url or ""
    if url.startswith(("https://", "http://")):
        w.ask(parent, title, cause, (f"Open it on {this.network}", partial(QDesktopServices.openUrl, QUrl(url))))
    else:
        w.inform(parent, title, cause).open()
