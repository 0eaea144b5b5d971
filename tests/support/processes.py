"""The real `postghost` command, in processes of its own."""

import os
import subprocess
import sys
from contextlib import contextmanager

# Long enough to be told apart, and short enough to wait for.
QUICK = {"retry.waits": "100ms", "timing.settle_window": "1s", "timing.wait_interval": "100ms"}


def command(home, *words):
    return [sys.executable, "-m", "postghost", "--home", str(home.root), *map(str, words)]


def postghost(home, *words, stdin="", **options):
    return subprocess.run(
        command(home, *words), input=stdin, capture_output=True, encoding="utf-8", timeout=90, **options
    )


@contextmanager
def running(home, *words, **options):
    with subprocess.Popen(command(home, *words), stdin=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def secrets_withheld(world):
    """Reading the secrets then hangs, which holds an attempt between its claim and its first request."""
    kept = world.home.secrets.rename(world.folder / "secrets.kept")
    os.mkfifo(world.home.secrets)
    try:
        yield
    finally:
        kept.replace(world.home.secrets)
