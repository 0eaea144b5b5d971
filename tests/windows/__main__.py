"""Runs the tests on Windows' Python under Wine. Then it builds the installer, and tries that from outside."""

import argparse
import subprocess
import sys
import tempfile

from postghost import __version__
from tests.windows import wine

# Where Windows differs most: open files, processes, locks, the keyring and the registry.
SHORT = (
    "tests/cli/test_windows.py",
    "tests/cli/test_linking.py",
    "tests/cli/test_restoring.py",
    "tests/link/test_moving.py",
    "tests/store/test_format1.py",
    "tests/system",
    "tests/ui/test_launch.py",
)


def run_tests(selection):
    wine.run_python("-m", "pytest", "--quiet", "--numprocesses", "2", "--timeout", "400", *selection)


def build_installer():
    with tempfile.TemporaryDirectory() as scratch:
        places = ("--distpath", wine.windows_path(scratch), "--workpath", wine.windows_path(f"{scratch}/work"))
        wine.run_python("-m", "PyInstaller", "--log-level", "ERROR", *places, "packaging/postghost.spec")
        subprocess.run([sys.executable, "packaging/installer.py", f"{scratch}/postghost", __version__], check=True)


def try_installer():
    if status := subprocess.call([sys.executable, "-m", "pytest", "-m", "wine", "--timeout", "600", "tests/windows"]):
        sys.exit(status)


def main():
    parser = argparse.ArgumentParser(prog="dev.py test --windows", description=__doc__)
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--short", action="store_true", help="only the tests of what differs most on Windows")
    only.add_argument("--installer", action="store_true", help="only build the installer, and try it")
    options, selection = parser.parse_known_args()
    wine.install()
    try:
        if not options.installer:
            run_tests(selection or (SHORT if options.short else ()))
        if not (options.short or selection):
            build_installer()
            try_installer()
    finally:
        wine.shut_down()


if __name__ == "__main__":
    main()
