"""Installs Wine's prefix with Windows' Python in the server cache, and runs programs there."""

import os
import shutil
import subprocess
import sys
import tomllib
from contextlib import suppress
from pathlib import Path

from tests.servers import cache

ROOT = Path(__file__).parents[2]
FOLDER = cache.CACHE / "wine"
PYTHON, SOURCE = FOLDER / "python", FOLDER / "source"
_SYSTEM = FOLDER / "prefix/drive_c/windows/system32"
_NEEDS = ("micromamba", "wine", "x86_64-w64-mingw32-gcc")
_UI_SETTINGS = r"HKLM\Software\Microsoft\WindowsRuntime\ActivatableClassId\Windows.UI.ViewManagement.UISettings"
_DEBUGGER = r"HKLM\Software\Microsoft\Windows NT\CurrentVersion\AeDebug"
# pip reads markers for this machine, so what only Windows needs is named. Later Qts need a DLL that Wine 8 lacks.
_FOR_WINDOWS = ("colorama", "pefile", "pyinstaller", "pywin32", "pywin32-ctypes", "PySide6-Essentials==6.8.*")
_ONLY_HERE = ("import-linter", "jeepney", "mypy", "pyobjc", "ruff", "types-")


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def environment(base=None):
    return dict(os.environ if base is None else base) | {
        "WINEPREFIX": str(FOLDER / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
        "WINEPATH": ";".join(map(windows_path, (PYTHON, PYTHON / "Library/bin"))),
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": windows_path(FOLDER / "compiled"),
        "LC_ALL": "C.UTF-8",  # Wine reads file names and arguments by it.
    }


def python(*arguments):
    return ["wine", PYTHON / "python.exe", *arguments]


def run(*command, env=None):
    """Through a pipe, since Windows' Python cannot start on a handle that Wine takes for a broken console."""
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=SOURCE if SOURCE.exists() else None, env=environment(env), **options) as child:
        relay = subprocess.Popen(["cat"], stdin=child.stdout)
        child.wait()
        with suppress(subprocess.TimeoutExpired):  # Wine's own services keep the pipe open.
            relay.wait(0.5)
        relay.kill()
    if child.returncode:
        sys.exit(child.returncode)


def install():
    cache.install_once(FOLDER, _NEEDS, _build)
    _install_libraries()
    copy_checkout()


def copy_checkout():
    """Laid out as a wheel would be, and with compiled files of its own."""
    for name, place in {"postghost": "", "resources": "postghost", "tests": "", "docs": "", "packaging": ""}.items():
        shutil.rmtree(SOURCE / place / name, ignore_errors=True)
        shutil.copytree(ROOT / name, SOURCE / place / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "dev.py"):
        shutil.copy(ROOT / name, SOURCE)
    (PYTHON / "Lib/site-packages/postghost.pth").write_text(windows_path(SOURCE))


def _build(scratch):
    conda = ("-qy", "-r", scratch, "-p", PYTHON, "--platform", "win-64", "--override-channels", "-c", "conda-forge")
    subprocess.run(["micromamba", "create", *conda, "python=3.11"], check=True)
    shutil.copy(PYTHON / "LICENSE_PYTHON.txt", PYTHON / "LICENSE.txt")  # where python.org's build has it
    for command in (
        ("wineboot", "-i"),
        ("wine", "winecfg", "-v", "win10"),
        ("wine", "reg", "add", _DEBUGGER, "/v", "Debugger", "/d", "", "/f"),  # A crash must not wait for one.
        ("wine", "reg", "add", _UI_SETTINGS, "/v", "DllPath", "/d", r"C:\windows\system32\uisettings.dll", "/f"),
        ("wineserver", "-w"),
    ):
        subprocess.run(command, env=environment(), check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    # Libraries written in Rust import ProcessPrng, which Wine 8 lacks too.
    (exports := scratch / "random.def").write_text(
        "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
    )
    for command in (
        ("x86_64-w64-mingw32-ld", "--shared", "-e", "0", exports, "-o", _SYSTEM / "bcryptprimitives.dll"),
        (
            "x86_64-w64-mingw32-gcc",
            "-shared",
            Path(__file__).with_name("uisettings.c"),
            "-o",
            _SYSTEM / "uisettings.dll",
        ),
    ):
        subprocess.run(command, check=True)


def _install_libraries():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    named = [*project["dependencies"], *project["optional-dependencies"]["dev"]]
    wanted = [*(name for name in named if not name.startswith(_ONLY_HERE)), *_FOR_WINDOWS]
    stamp, target = FOLDER / "libraries", PYTHON / "Lib/site-packages"
    if stamp.exists() and stamp.read_text().splitlines() == wanted:
        return
    print("Installing the libraries' wheels for Windows", flush=True)
    shutil.rmtree(target)
    options = ("--target", target, "--platform", "win_amd64", "--python-version", "3.11", "--only-binary", ":all:")
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--disable-pip-version-check", *options, *wanted], check=True
    )
    stamp.write_text("\n".join(wanted))
