"""What macOS asks of the application itself, and not of a window: to quit, and to show itself again."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from postghost.system import macos
from postghost.ui.desktop import Desktop


class Application(QApplication):
    def __init__(self) -> None:
        self._desktop: Desktop | None = None
        self._was_active = False
        super().__init__(["postghost"])

    def answer_for(self, desktop: Desktop) -> None:
        if macos.is_here():
            self._desktop = desktop
            self.applicationStateChanged.connect(self._state_changed)

    def event(self, event: QEvent) -> bool:
        desktop = self._desktop
        if desktop and event.type() is QEvent.Type.Quit and not macos.is_logging_out() and desktop.warns_of_quitting():
            event.ignore()
            return True
        return super().event(event)

    def _state_changed(self, state: Qt.ApplicationState) -> None:
        """Qt tells of a click on the Dock's icon as "active" once more, when it already is."""
        is_active = state is Qt.ApplicationState.ApplicationActive
        if self._desktop and is_active and self._was_active:
            self._desktop.window.bring_up()
        self._was_active = is_active
