"""--help is complete, and true to the commands."""

import subprocess
import sys

import click

from docs.reference import commands
from postghost.cli import SUMMARIES, cli

COMMANDS = dict(commands())


def summary(command):
    return command.help.partition("\n")[0]


def test_the_summaries_are_the_commands_own():
    assert {words: summary(command) for words, command in COMMANDS.items() if " " not in words} == SUMMARIES


def test_no_summary_is_cut_short_in_its_groups_list():
    groups = {words: group for words, group in COMMANDS.items() if isinstance(group, click.Group)}
    for words, group in groups.items():
        shown = group.get_help(click.Context(group, terminal_width=78))
        assert [name for name, command in group.commands.items() if summary(command) not in shown] == [], words


def test_every_flag_has_its_help():
    flags = [(words, one) for words, command in {"": cli, **COMMANDS}.items() for one in command.params]
    assert [(words, one.opts) for words, one in flags if isinstance(one, click.Option) and not one.help] == []


def test_the_list_of_commands_loads_none_of_them():
    script = (
        "import atexit, sys; from postghost.cli import main; "
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main(['--help'])"
    )
    shown = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8", check=True)
    loaded = {name.split(".")[2] for name in shown.stderr.split() if name.startswith("postghost.cli.")}
    assert (SUMMARIES["post"] in shown.stdout, loaded) == (True, {"arguments", "context", "output"})
    assert "postghost.planner" not in shown.stderr.split()
