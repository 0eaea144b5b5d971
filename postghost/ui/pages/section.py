"""What each part of Settings is built on."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from postghost.planner.commands.base import Command
from postghost.ui.workspace import Workspace


class Section(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.planner = workspace, workspace.planner

    def refresh(self) -> None:
        raise NotImplementedError

    def do(self, command: Command[Any], said: str, then: Callable[[], object] = lambda: None) -> None:
        self.workspace.run(command, said, then=lambda _: then(), owner=self, failed=self.show_failure)

    def show_failure(self, error: Exception) -> None:
        self.workspace.failed.emit(error)
        self.refresh()
