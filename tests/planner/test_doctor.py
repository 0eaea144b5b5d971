import sys

from postghost.planner.device.doctor import examine_tray
from postghost.system import notifications, ourselves


def test_the_doctor_quotes_why_the_window_cannot_start_in_whatever_encoding_that_is_said(monkeypatch):
    script = r"import sys; sys.stderr.buffer.write(b'No plugin in \x81'); sys.exit(1)"
    monkeypatch.setattr(notifications, "has_desktop", lambda: True)
    monkeypatch.setattr(ourselves, "command", lambda *_: [sys.executable, "-c", script])
    assert examine_tray().detail.startswith("The window cannot start: No plugin in ")
