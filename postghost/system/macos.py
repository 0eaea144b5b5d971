"""What only macOS's Foundation framework can do or say. PyObjC is installed there alone."""

import sys
from importlib import import_module
from typing import Any

_QUIT_REASON = int.from_bytes(b"why?")  # kAEQuitReason


def is_here() -> bool:
    return sys.platform == "darwin"


def is_logging_out() -> bool:
    """Whether the request to quit that is being handled comes from a logout, a restart or a shutdown."""
    event = _foundation().NSAppleEventManager.sharedAppleEventManager().currentAppleEvent()
    return event is not None and event.attributeDescriptorForKeyword_(_QUIT_REASON) is not None


class NapHold:
    """Keeps App Nap from delaying our timers while no window shows. The Mac may still sleep."""

    def __init__(self) -> None:
        self._activity: Any = None

    def set(self, wanted: bool) -> None:
        if wanted == (self._activity is not None):
            return
        process = _foundation().NSProcessInfo.processInfo()
        if wanted:
            options = _foundation().NSActivityUserInitiatedAllowingIdleSystemSleep
            self._activity = process.beginActivityWithOptions_reason_(options, "Posts are scheduled")
        else:
            process.endActivity_(self._activity)
            self._activity = None


def _foundation() -> Any:
    return import_module("Foundation")
