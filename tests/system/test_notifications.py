import os
import subprocess
import sys

import pytest

NOTIFY = "from postghost.system.notifications import notify; print(notify('Failed', 'Why'))"


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a notification service.")
def test_a_desktop_that_cannot_notify_gets_no_advice_to_install_a_library(tmp_path):
    bare = {"DISPLAY": "none", "DBUS_SESSION_BUS_ADDRESS": "", "PATH": str(tmp_path)}
    result = subprocess.run([sys.executable, "-c", NOTIFY], env=os.environ | bare, capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("False\n", "")
