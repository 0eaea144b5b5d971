"""The sender's name and logo. The logo is a memo, since the settings are read whole on every hot path."""

import base64

from postghost.domain.letterhead import Letterhead
from postghost.store import events, settings
from postghost.store.database import Tx

_LOGO = "report.logo"


def load(tx: Tx) -> Letterhead:
    return Letterhead(settings.load(tx).report_name, base64.b64decode(settings.recall(tx, _LOGO) or ""))


def put_logo(tx: Tx, logo: bytes) -> None:
    settings.remember(tx, _LOGO, base64.b64encode(logo).decode("ascii") or None)
    events.revise_settings(tx)
