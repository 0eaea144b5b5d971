"""The process in which PostGhost reads a workbook. It is no command for users."""

from pathlib import Path

import click

from postghost.sheets.workbooks import answer_for


@click.command(hidden=True)
@click.argument("book", type=Path)
@click.argument("answer", type=Path)
@click.argument("most_rows", type=int)
@click.argument("tab")
def read_workbook(book: Path, answer: Path, most_rows: int, tab: str) -> None:
    answer_for(book, answer, most_rows, tab)
