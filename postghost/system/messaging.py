"""Sending a message to an Apprise address: e-mail, Telegram, ntfy and the rest.

Apprise's own errors quote the address, which is a secret, so none is passed on.
"""

import base64
import re
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any, cast

from postghost.domain.alerts import NtfyTopic
from postghost.domain.errors import BadInput, PostGhostError
from postghost.system.threads import in_background

if TYPE_CHECKING:
    from apprise import AppriseAsset, NotifyBase

DEADLINE_SECONDS = 15

# Apprise sends these plain text, and they read markdown or mentions in it all the same.
_RENDER_MARKDOWN = (
    "Discord", "Fluxer", "Guilded", "HumHub", "Mattermost", "Misskey", "NextcloudTalk", "Revolt", "Ryver", "Zulip",
)  # fmt: skip
_RENDER_MENTIONS = ("BlueSky", "Feishu", "Flock", "Lark", "Mastodon", "Matrix", "Synology", "Telegram", "Twitter")
_MARKDOWN = re.compile(r"[\\`*_~|#\[\]()<>]|:(?=//)|&(?=\w+;)")
_MENTION = re.compile("[@<]")  # as in @channel and <!channel>, which no backslash stops


def _service(address: str) -> "NotifyBase":
    from apprise import Apprise, AppriseAsset

    asset = AppriseAsset(
        app_id="PostGhost",
        app_desc="PostGhost",
        image_url_mask="",
        image_url_logo="",
        async_mode=False,
        service_timeout=0,  # It is kept by a thread that the process must wait for at its end. `send` has its own.
    )
    instantiate = _ntfy if address.startswith(("ntfy://", "ntfys://")) else Apprise.instantiate
    service = instantiate(address, asset=asset) if len(address.split()) == 1 else None
    if service is None or not service.enabled:
        raise BadInput("That is not one Apprise address, such as mailtos://user:password@example.com or ntfy://topic.")
    return service


def _ntfy(address: str, asset: "AppriseAsset") -> "NotifyBase | None":
    """Apprise would load all of its services to find this one, which every server uses: 11 MB more, for good."""
    from apprise.plugins.ntfy import NotifyNtfy

    ntfy: Any = NotifyNtfy
    with suppress(Exception):  # What it raises for a bad address differs between its versions.
        return cast("NotifyBase", ntfy(**ntfy.parse_url(address), asset=asset))
    return None


def service_name(address: str) -> str:
    """Raises BadInput for an address that cannot be used."""
    return str(_service(address).service_name)


@lru_cache(maxsize=16)
def ntfy_topics(address: str) -> tuple[NtfyTopic, ...]:
    """Where an ntfy address leads, as Apprise reads it. Apprise itself cannot replace a message."""
    ntfy: Any = _service(address)
    own_server = f"{'https' if ntfy.secure else 'http'}://{ntfy.host}{f':{ntfy.port}' if ntfy.port else ''}"
    login = base64.b64encode(f"{ntfy.user}:{ntfy.password or ''}".encode()).decode()
    authorization = f"Bearer {ntfy.token}" if ntfy.auth == "token" else f"Basic {login}" if ntfy.user else ""
    server = ntfy.cloud_notify_url if ntfy.mode == "cloud" else own_server
    return tuple(NtfyTopic(server, str(name), authorization) for name in sorted(ntfy.topics))


def send(address: str, title: str, body: str, link: str = "", *, is_quiet: bool = False) -> None:
    """The title and the body arrive as the text that they are, whoever wrote them. `link` is ours."""
    from apprise import Apprise, NotifyFormat, OverflowMode

    service = _service(address)
    name, formats = type(service).__name__.removeprefix("Notify"), service.notify_format
    if is_quiet and name == "Ntfy":
        cast("Any", service).priority = "low"  # no sound
    takes_markdown = (formats[0] if isinstance(formats, tuple) else formats) == NotifyFormat.MARKDOWN
    if takes_markdown or name in _RENDER_MARKDOWN:
        title, body = (_MARKDOWN.sub(r"\\\g<0>", text) for text in (title, body))
    if takes_markdown or name in (*_RENDER_MARKDOWN, *_RENDER_MENTIONS):
        title, body = (_MENTION.sub("\\g<0>\N{ZERO WIDTH SPACE}", text) for text in (title, body))
    written_as = NotifyFormat.MARKDOWN if takes_markdown else NotifyFormat.TEXT
    message = f"{body}\n{link}" if link else body
    if len(message) > service.body_maxlen:  # A service that refuses it would hear nothing more.
        service.overflow_mode = OverflowMode.SPLIT
    # Apprise's limits are for each read, so a server that answers byte by byte could hold it for ever.
    sending = in_background(lambda: Apprise(service).notify(message, title, body_format=written_as), "apprise")
    try:
        has_arrived = sending.result(DEADLINE_SECONDS)
    except TimeoutError:
        raise PostGhostError(f"{service.service_name} did not answer within {DEADLINE_SECONDS} seconds.") from None
    if not has_arrived:
        raise PostGhostError(
            f"{service.service_name} did not take the message: it is unreachable, or the address is wrong."
        )
