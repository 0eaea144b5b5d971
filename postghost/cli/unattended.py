"""postghost autostart, service, alert and api: posting when nobody is looking."""

import click

from postghost.cli.context import Context, json_option, read_secret, secret_option
from postghost.cli.output import print_json, print_table, say
from postghost.cli.running import api_option
from postghost.domain.addresses import parse_listen_address
from postghost.domain.errors import BadInput, PostGhostError
from postghost.planner.commands.alerts import AddAlert, RemoveAlert, TryAlert
from postghost.planner.commands.settings import EnsureApiToken
from postghost.planner.public_json import alert_record
from postghost.system import ourselves
from postghost.system.service import user_service


@click.command()
@click.argument("switch", type=click.Choice(["on", "off", "status"]), default="status")
@click.pass_obj
def autostart(context: Context, switch: str) -> None:
    """Start at login, hidden in the tray.

    It prints what the system has set.
    """
    device = context.planner.device
    if switch != "status":
        device.start_at_login(on=switch == "on")
    say(f"Start at login is {'on' if device.starts_at_login() else 'off'}.")


@click.group()
def service() -> None:
    """Run the pump as a service of this user.

    It uses systemd or launchd. Windows has no such service.
    """


@service.command()
@api_option
@click.option("--print", "only_print", is_flag=True, help="Print the service's file, and install nothing.")
@click.pass_obj
def install(context: Context, api: str | None, only_print: bool) -> None:
    """Install the service for this data folder, and start it."""
    listen = ["--api", "{}:{}".format(*parse_listen_address(api))] if api else []
    found, command = user_service(), ourselves.command("--home", str(context.home.root), "run", *listen)
    if only_print:
        return click.echo(found.text(command), nl=False)
    if linked := context.app.linked:
        raise BadInput(f"This computer is linked to {linked.bond.name}, which does the posting. It needs no service.")
    in_keyring = context.planner.settings.current().secrets == "keyring"
    found.install(command)
    say(f"Installed {found.path} and started it.\n{found.advice}")
    if in_keyring:
        say("The keyring opens only when you log in. On a server: postghost config set secrets file")
    return None


@service.command("status")
@json_option
def service_status(as_json: bool) -> int:
    """Say whether the service is installed and running.

    Exits with 1 unless it runs.
    """
    found = user_service()
    installed, running = found.path.exists(), found.is_running()
    if as_json:
        print_json({"installed": installed, "running": running, "file": str(found.path)})
    elif installed:
        say(f"The service is installed as {found.path}, and is {'running' if running else 'not running'}.")
    else:
        say("The service is not installed. `postghost service install` does that.")
    return int(not running)


@service.command()
def uninstall() -> None:
    """Stop the service and remove it.

    Your data stays.
    """
    user_service().uninstall()
    say("The service is removed. Nothing is posted until PostGhost runs again.")


@click.group()
def alert() -> None:
    """Send notices on to your phone or mailbox.

    E-mail, Telegram, ntfy and the rest are reached through Apprise addresses.
    """


@alert.command()
@secret_option
@json_option
@click.pass_obj
def add(context: Context, secret_stdin: bool, as_json: bool) -> None:
    """Add an Apprise address, to which notices then go too.

    It is a secret, so it is prompted for.
    """
    added = context.planner.run(AddAlert(read_secret("Apprise address", from_stdin=secret_stdin)))
    if as_json:
        print_json(alert_record(added))
    else:
        say(f"Notices now go to {added.service} too. Try it: postghost alert test {added.id}")


@alert.command("list")
@json_option
@click.pass_obj
def list_(context: Context, as_json: bool) -> None:
    """List where notices go."""
    every = context.planner.settings.alerts()
    if as_json:
        print_json([alert_record(one) for one in every])
    elif every:
        print_table([("ID", "SERVICE", ""), *((one.id, one.service, one.trouble or "") for one in every)])
    else:
        say("No alerts. `postghost alert add` adds one.")


@alert.command()
@click.argument("alert_id", metavar="[ID]", type=int, required=False)
@click.pass_obj
def test(context: Context, alert_id: int | None) -> None:
    """Send a test message; to every address by default."""
    planner, faults = context.planner, []
    chosen = [one.id for one in planner.settings.alerts()] if alert_id is None else [alert_id]
    if not chosen:
        raise BadInput("There is no alert to test. `postghost alert add` adds one.")
    for number in chosen:
        try:
            planner.run(TryAlert(number))
            say(f"Alert {number}: sent.")
        except BadInput:
            raise
        except PostGhostError as error:
            faults.append(f"Alert {number}: {error}")
    if faults:
        raise PostGhostError("\n".join(faults))


@alert.command()
@click.argument("alert_id", metavar="ID", type=int)
@click.pass_obj
def remove(context: Context, alert_id: int) -> None:
    """Stop sending to one address, and forget it."""
    context.planner.run(RemoveAlert(alert_id))


@click.group()
def api() -> None:
    """Manage the HTTP API's token.

    `postghost run --api PORT` serves the API.
    """


@api.command()
@click.option("--new", is_flag=True, help="Make a new one. The old one stops working at once.")
@click.pass_obj
def token(context: Context, new: bool) -> None:
    """Print the API's bearer token, making one if there is none."""
    click.echo(context.planner.run(EnsureApiToken(new=new)))
