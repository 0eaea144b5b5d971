"""The process in which the doctor starts Qt. It is no command for users."""

import click

from postghost.planner.device.doctor import NO_TRAY
from postghost.ui.tray import desktop_has_tray


@click.command("probe-tray", hidden=True)
def probe_tray() -> int:
    return 0 if desktop_has_tray() else NO_TRAY
