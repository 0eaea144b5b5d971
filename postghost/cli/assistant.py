"""postghost mcp"""

from contextlib import suppress

import click

from postghost.assistant import server
from postghost.assistant.tools import Tools
from postghost.cli.context import Context
from postghost.domain.linking import LinkDown, PlanMoved


@click.command()
@click.option("--allow-scheduling", is_flag=True, help="Let it schedule drafts too, which are then published.")
@click.pass_obj
def mcp(context: Context, allow_scheduling: bool) -> None:
    """Let an assistant read the plan and write drafts.

    It speaks the Model Context Protocol on standard input and output.
    """
    app = context.app

    def catch_up() -> None:
        if app.is_outdated:
            raise PlanMoved("This computer has been linked or unlinked. Start the assistant's connection again.")
        if app.linked:
            with suppress(LinkDown):  # Reading goes on from the copy.
                app.linked.catch_up()

    server.build(Tools(app.planner), catch_up, allow_scheduling=allow_scheduling).run()
