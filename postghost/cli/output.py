"""Printing for people and for programs."""

import io
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from postghost.domain.progress import Progress
from postghost.domain.text import first_words, readable

if TYPE_CHECKING:
    from postghost.domain.posts import Delivery


def prepare_streams() -> None:
    """Windows gives a pipe its old code page, which has no emoji, and a windowless program no streams at all."""
    for name, mode in {"stdin": "r", "stdout": "w", "stderr": "w"}.items():
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def plain(text: str) -> str:
    """Without control characters, which a terminal would obey."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", readable(text))


def say(text: str) -> None:
    click.echo(plain(text))


def note(text: str) -> None:
    click.echo(plain(text), err=True)


def warn(*warnings: str) -> None:
    for warning in warnings:
        note(f"Warning: {warning}")


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    with click.progressbar(length=100, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield lambda done, total: bar.update(max(0, 100 * (done + 1) // total - bar.pos) if total else 0)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, ensure_ascii=False).encode(errors="replace"))


def print_table(rows: Iterable[Sequence[object]]) -> None:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    say("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells))


def print_deliveries(deliveries: Sequence["Delivery"], *, as_json: bool) -> None:
    from postghost.domain.times import describe
    from postghost.planner.public_json import delivery_record

    if as_json:
        print_json([delivery_record(delivery) for delivery in deliveries])
    elif not deliveries:
        say("No posts.")
    else:
        rows = [
            (
                d.id or "-",
                f"{describe(d.due_at, d.zone)} {d.zone}" if d.due_at else "  after that" if d.part else "no time yet",
                d.account,
                "taken down" if d.taken_down_at else d.state,
                first_words(d.text),
                d.url or d.reason or d.preparation or "",
                d.approval or "",
            )
            for d in deliveries
        ]
        print_table([("ID", "WHEN", "ACCOUNT", "STATE", "TEXT", "", ""), *rows])
