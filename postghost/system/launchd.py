"""Agents of macOS's launchd, which serve both start at login and the service."""

import os
import plistlib
import re
import subprocess
import sys
from pathlib import Path
from typing import Any


def _user_id() -> int:
    if sys.platform == "win32":
        raise NotImplementedError
    return os.getuid()


class Agent:
    def __init__(self, label: str) -> None:
        self.label = label
        self.path = Path.home() / "Library/LaunchAgents" / f"{label}.plist"
        self.domain = f"gui/{_user_id()}"
        self.target = f"{self.domain}/{label}"

    def text(self, command: list[str], **keys: Any) -> str:
        return plistlib.dumps({"Label": self.label, "ProgramArguments": command, "RunAtLoad": True, **keys}).decode()

    def is_disabled(self) -> bool:
        """launchd keeps this switch apart from the file."""
        listed = subprocess.run(["launchctl", "print-disabled", self.domain], capture_output=True, text=True)
        return bool(re.search(rf'"{re.escape(self.label)}" => (disabled|true)', listed.stdout))
