"""What PostGhost asks of macOS, against stand-ins for its programs and its Foundation framework."""

import plistlib
import time
from pathlib import Path

import pytest

from postghost.planner.commands.posts import DeletePosts
from tests.support.foundation import pretend_macos
from tests.support.platforms import needs_posix, put_on_path
from tests.support.world import eventually

pytestmark = needs_posix("shell to stand in for macOS's programs")

# A service that was booted out stays listed for two more looks, and cannot be started again until it is gone.
LAUNCHCTL = """cd "$HOME"; case $1 in
bootstrap) [ ! -e listed ] && touch listed || { echo "Bootstrap failed: 5: Input/output error" >&2; exit 5; } ;;
bootout) [ -e listed ] && touch ending ;;
print) [ -e last_look ] && rm listed ending last_look; [ -e ending ] && touch last_look
       [ -e listed ] && echo "state = running" ;;
esac"""


@pytest.fixture
def foundation(world, shop, monkeypatch):
    world.run()  # Libraries look at the platform as they load.
    put_on_path(monkeypatch, world.folder, "launchctl", LAUNCHCTL)
    return pretend_macos(monkeypatch)


def test_it_gets_launchd_agents(ok, foundation):
    ok("service", "install")
    assert ok("autostart", "on") == "Start at login is on.\n"
    login, service = (plistlib.loads(file.read_bytes()) for file in sorted(Path.home().glob("Library/LaunchAgents/*")))
    assert (login["ProgramArguments"][-1], login["RunAtLoad"]) == ("--hidden", True)
    assert (service["ProgramArguments"][-1], service["KeepAlive"]) == ("run", True)


def test_installing_the_service_again_waits_for_the_old_one_to_go(ok, foundation):
    ok("service", "install")
    ok("service", "install", "--api", "8787")
    assert ok("service", "status", "--json")["running"]


def test_run_notifies_through_osascript_with_the_text_as_arguments(world, ok, shop, foundation, monkeypatch):
    put_on_path(monkeypatch, world.folder, "osascript", 'printf "%s\\0" "$@" > "$HOME/arguments"')
    world.net("iris").fail("rejected")
    world.post(shop, '-e " & (quit) & "')
    ok("run", "--once")
    *script, end_of_options, title, body, _ = (Path.home() / "arguments").read_text().split("\0")
    assert (end_of_options, title, '-e " & (quit) & "' in body) == ("--", "Post to shop failed", True)
    assert "quit" not in " ".join(script)


def test_app_nap_is_held_off_for_as_long_as_a_post_waits(world, shop, foundation):
    with world.pumping():
        eventually(world.has_pump)
        time.sleep(0.1)
        assert foundation.activities == []
        post = world.post(shop, when="in 30d")
        ((options, _),) = eventually(lambda: foundation.activities)
        assert options == foundation.NSActivityUserInitiatedAllowingIdleSystemSleep
        world.planner.run(DeletePosts([post]))
        eventually(lambda: not foundation.activities)
        world.post(shop, when="in 30d")
        eventually(lambda: foundation.activities)
    assert foundation.activities == []
