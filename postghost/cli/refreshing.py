"""postghost stats refresh"""

from collections.abc import Sequence

import click

from postghost.cli.context import Context
from postghost.cli.output import note, say
from postghost.domain.errors import PostGhostError
from postghost.domain.reading import Refreshed
from postghost.domain.text import counted
from postghost.planner.commands.numbers import RefreshNumbers


@click.command()
@click.option("--account", "names", metavar="NAME", multiple=True, help="Only this account.")
@click.pass_obj
def refresh(context: Context, names: Sequence[str]) -> None:
    """Read the numbers from the networks now.

    It says why an account gives none, and exits with 1 if one could not be read at all.
    """
    planner = context.planner
    results = planner.run(RefreshNumbers([planner.accounts.named(name).id for name in names]))
    if not results:
        say("No accounts.")
    for one in results:
        if words := _outcome(one):
            say(f"{one.account}: {words}")
        if one.trouble and one.has_any:
            note(f"{one.account}: Not all was read. {one.trouble}")
    if unread := [f"{one.account}: Not read. {one.trouble}" for one in results if one.trouble and not one.has_any]:
        raise PostGhostError("\n".join(unread))


def _outcome(one: Refreshed) -> str:
    parts = [counted(one.posts, "post")] if one.posts else []
    parts += [] if one.followers is None else [counted(one.followers, "follower")]
    sentences = [f"{', '.join(parts)}."] if parts else []
    sentences += [one.lack.reason] if one.lack else []
    return " ".join(sentences) or ("" if one.trouble else "No numbers yet.")
