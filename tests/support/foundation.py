"""Stands in for the few members of macOS's Foundation that PostGhost calls through PyObjC."""

import sys
from types import SimpleNamespace


class Foundation:
    NSActivityUserInitiatedAllowingIdleSystemSleep = 0x00EFFFFF

    def __init__(self):
        self.activities, self.quit_event = [], None
        self.NSProcessInfo = SimpleNamespace(processInfo=lambda: self)
        self.NSAppleEventManager = SimpleNamespace(sharedAppleEventManager=lambda: self)

    def beginActivityWithOptions_reason_(self, options, reason):
        self.activities.append((options, reason))
        return self.activities[-1]

    def endActivity_(self, activity):
        self.activities.remove(activity)

    def currentAppleEvent(self):
        return self.quit_event

    def send_quit(self, reason):
        """The Dock gives no reason. A logout gives one under the keyword 'why?'."""
        attributes = {0x7768793F: reason}
        self.quit_event = SimpleNamespace(attributeDescriptorForKeyword_=attributes.get)


def pretend_macos(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setitem(sys.modules, "Foundation", foundation := Foundation())
    return foundation
