"""postghost queue"""

from collections.abc import Sequence

import click

from postghost.cli.arguments import ids_argument, named_or_all, names_argument
from postghost.cli.context import Context, json_option
from postghost.cli.listing import print_deliveries
from postghost.cli.output import say
from postghost.cli.posts import all_option, chosen, report
from postghost.domain.compositions import Saved
from postghost.planner.commands.queue import CloseGaps, MoveToTop, SwapTimes


@click.group()
def queue() -> None:
    """List and reorder the queue.

    An account's queue is the posts that stand on its slots.
    """


@queue.command("list")
@names_argument
@json_option
@click.pass_obj
def list_(context: Context, names: Sequence[str], as_json: bool) -> None:
    """List queued posts in order; of all accounts by default."""
    planner = context.planner
    accounts = named_or_all(planner, names)
    print_deliveries([post for account in accounts for post in planner.posts.queued(account.id)], as_json=as_json)


@queue.command()
@click.argument("one", metavar="ID", type=int)
@click.argument("other", metavar="ID", type=int)
@all_option
@json_option
@click.pass_obj
def swap(context: Context, one: int, other: int, whole: bool, as_json: bool) -> None:
    """Give two planned posts each other's times."""
    planner = context.planner
    report(context, planner.run(SwapTimes(chosen(planner, one, whole), chosen(planner, other, whole))), as_json)


@queue.command()
@ids_argument
@all_option
@json_option
@click.pass_obj
def top(context: Context, ids: Sequence[int], whole: bool, as_json: bool) -> None:
    """Give posts their accounts' first slots.

    Queued posts move down to make room.
    """
    planner = context.planner
    saved = planner.run(MoveToTop([one for given in ids for one in chosen(planner, given, whole)]))
    _report(context, saved, as_json, "That is at the top already.")


@queue.command("close-gaps")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@json_option
@click.pass_obj
def close_gaps(context: Context, names: Sequence[str], as_json: bool) -> None:
    """Move queued posts up into the free slots, in their order."""
    saved = context.planner.run(CloseGaps([context.planner.accounts.named(name).id for name in names]))
    _report(context, saved, as_json, "There are no gaps.")


def _report(context: Context, saved: Saved, as_json: bool, if_nothing_moved: str) -> None:
    if saved.deliveries or as_json:
        report(context, saved, as_json)
    else:
        say(if_nothing_moved)
