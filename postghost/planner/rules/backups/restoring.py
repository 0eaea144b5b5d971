"""What a backup must pass, and what is done to it, before it replaces the plan."""

import re
from pathlib import Path

from postghost.domain.errors import BadInput, PostGhostError, Refused, StoreUnusable
from postghost.domain.media import EXTENSIONS
from postghost.domain.posts import IN_FLIGHT, Query
from postghost.domain.times import parse_zone
from postghost.planner.rules.backups import already_sent, backup_file, since_stopped
from postghost.store import (
    accounts,
    amendments,
    apps,
    backups,
    carrying,
    codec,
    deliveries,
    disarming,
    notes,
    posts,
    residence,
    schema,
    search,
    series,
    settings,
    unseen,
)
from postghost.store.database import Tx
from postghost.store.upgrades import way_back


def unpack_and_check(source: Path, name: str, folder: Path) -> Path:
    """Returns its database in `folder`, in today's format. Raises BadInput for one that cannot be used."""
    backup_file.unpack(source, name, folder)
    path = folder / backup_file.DATABASE
    try:
        check(path)
    except PostGhostError as error:
        cause = error.message.values.get("why") or str(error).rstrip(".")
        raise BadInput(f"The backup cannot be used, and nothing was changed: {cause}.") from error
    return path


def check(path: Path) -> None:
    """Brings a database from elsewhere to today's format. Raises PostGhostError for one that cannot be used."""
    try:
        with backups.opened(path) as tx:
            if not backups.has_our_tables(tx, schema.version_of(tx, path)):
                raise ValueError("its tables are not PostGhost's")
            if not backups.is_sound(tx):
                raise ValueError("its database is damaged")
            way_back.put_back(tx)
            schema.migrate(tx)
            search.rebuild(tx)  # The check above does not look inside it.
            _read_everything(tx)
    except (ValueError, TypeError, LookupError) as error:
        raise StoreUnusable(str(error)) from error


def _read_everything(tx: Tx) -> None:
    """Once, which proves that the program will be able to."""
    settings.load(tx)
    if not all(app.client_id for app in apps.every(tx)):
        raise ValueError("it has a developer app without an ID")
    for zone in {
        row.zone for rows in (accounts.every(tx), deliveries.matching(tx, Query(with_replies=True))) for row in rows
    }:
        parse_zone(zone)
    notes.dated(tx)
    for series_id in series.every_id(tx):
        for stretch in series.stretches(tx, series_id):
            parse_zone(stretch.zone)
    for file in posts.media_in_use(tx):
        if not (re.fullmatch("[0-9a-f]{64}", file.sha256) and file.mime in EXTENSIONS):
            raise ValueError("it names a media file outside the library")


def require_nothing_in_flight(ours: Tx) -> None:
    if deliveries.count(ours, Query(IN_FLIGHT, with_replies=True)):
        raise Refused("A post is being sent or checked right now. Restore when that has ended.")
    for waiting in amendments.waiting(ours):
        raise Refused(f"A post to {waiting.account} is waiting to be {waiting.verb}. Restore when that has ended.")


def hand_over(ours: Tx, theirs: Tx, now: int) -> int:
    """Makes `theirs` safe to take the place of `ours`: paused, with nothing due. Returns how many became drafts."""
    has_plan = accounts.ever_had_any(ours)
    backups.continue_ids(ours, theirs)  # A running pump must never meet an id twice.
    already_sent.carry_over(ours, theirs)
    amendments.carry_over(ours, theirs)
    drafted: list[int] = []
    if has_plan:
        drafted = since_stopped.carry_over(ours, theirs, now)
        carrying.bucket_key(ours, theirs)
        settings.remember(theirs, residence.PLAN, settings.recall(ours, residence.PLAN))
    settings.remember(theirs, settings.RESTORED_DRAFTS, codec.encode(drafted))
    disarming.disarm(theirs, now)
    backups.copy_settings_of_machine(ours, theirs)
    backups.copy_alerts(ours, theirs)
    apps.carry_over(ours, theirs, has_plan=has_plan)
    backups.copy_hosted(ours, theirs)
    unseen.carry_over(ours, theirs)
    backups.break_event_stream(theirs)
    return len(drafted)
