"""What a restore carries from the replaced plan ("ours") into the backup ("theirs"), beside the sends."""

from collections.abc import Mapping

from postghost.domain.accounts import Account
from postghost.store import accounts, clients
from postghost.store.approval_sql import CONTENT
from postghost.store.database import Tx

_OF_A_SIGN_IN = ("secret_ref", "url", "config", "handle", "token_expires_at", "token_renews", "trouble")


def accounts_on(theirs: Tx, ours_by_their_id: Mapping[int, Account]) -> None:
    """Sign-ins, since a renewal discards the one before it; and pauses."""
    for key, ours in ours_by_their_id.items():
        was = accounts.get(theirs, key)
        sign_in = {name: getattr(ours, name) for name in _OF_A_SIGN_IN}
        version = max(ours.secret_version, was.secret_version)
        accounts.change(theirs, key, **sign_in, secret_version=version, paused_at=ours.paused_at or was.paused_at)


def approvals(ours: Tx, theirs: Tx, their_heads: Mapping[int, int]) -> None:
    """Holds, used numbers, and the later word on each post. `their_heads` has their id for each of ours."""
    their_clients = _clients(ours, theirs)
    _deleted_refusals(ours, theirs, set(their_heads.values()))
    theirs.executemany(
        """UPDATE approval SET released = NULL, released_at = NULL, decision = nullif(decision, 'approved'),
               content = iif(decision = 'changes', content, NULL),
               decided_at = iif(decision = 'changes', decided_at, NULL)
           WHERE head_id = ?""",
        ((head_id,) for head_id in their_heads.values()),
    )
    for row in ours.execute("SELECT * FROM approval ORDER BY id").fetchall():
        if (head_id := their_heads.get(row["head_id"])) is None:
            continue
        place = {"id": None, "head_id": head_id, "client_id": their_clients.get(row["client_id"]), "is_untold": False}
        names = list(values := dict(row) | place)
        theirs.execute(  # A refusal that came back with its deleted post has no time, and counts as the earliest word.
            f"""REPLACE INTO approval ({", ".join(names)}) SELECT {", ".join(f":{name}" for name in names)}
                WHERE NOT EXISTS (SELECT 1 FROM approval WHERE (head_id, client_id) = (:head_id, :client_id)
                    AND decision = 'changes'
                    AND coalesce(decided_at, 1) > coalesce(:decided_at, :decision IS NOT NULL))""",
            values,
        )


def _clients(ours: Tx, theirs: Tx) -> dict[int, int]:
    """Returns their id for each of ours that they have."""
    ids: dict[int, int] = {}
    for key, last in ours.execute("SELECT substr(key, 13), value FROM memo WHERE key GLOB 'last_number:*'").fetchall():
        _count_on(theirs, key, last)
    for client in clients.every(ours):
        last = clients.last_number(ours, client.id)
        if twin := clients.with_uid(theirs, client.uid) or clients.named(theirs, client.name):
            ids[client.id] = twin.id
            clients.change(theirs, twin.id, needs_approval=twin.needs_approval or client.needs_approval)
        _count_on(theirs, twin.name if twin else client.name, last)
    return ids


def _count_on(tx: Tx, name: str, last: int) -> None:
    if client := clients.named(tx, name):
        clients.change(tx, client.id, last_number=max(last, clients.last_number(tx, client.id)))
    else:
        clients.keep_numbers_used(tx, name, last)


def _deleted_refusals(ours: Tx, theirs: Tx, still_here: set[int]) -> None:
    """A post that was refused and then deleted comes back refused."""
    sql = f"""SELECT uid, likeness FROM deleted_refusal WHERE uid NOT IN (SELECT uid FROM delivery) UNION
              SELECT uid, {_likeness("content")} FROM approval JOIN delivery d ON d.id = head_id
              WHERE decision = 'changes' AND released IS NULL"""
    refused: dict[str, str | None] = dict(map(tuple, ours.execute(sql)))
    # If the backup has the post, or saw it deleted, another that is like it is really another.
    known = {row[0] for row in theirs.execute("SELECT uid FROM delivery UNION SELECT uid FROM deleted_refusal")}
    theirs.executemany("REPLACE INTO deleted_refusal VALUES (?, ?)", refused.items())
    made_anew = {refused[uid] for uid in refused.keys() - known}
    sql = f"SELECT id, uid, {_likeness(CONTENT)} FROM delivery d WHERE part = 0 AND state != 'published'"
    coming_back = [key for key, uid, likeness in theirs.execute(sql) if uid in refused or likeness in made_anew]
    theirs.executemany(
        f"""INSERT INTO approval (head_id, client_id, decision, content)
            SELECT d.id, a.client_id, 'changes', {CONTENT} FROM delivery d JOIN account a ON a.id = d.account_id
            WHERE d.id = ? ON CONFLICT DO UPDATE
            SET decision = 'changes', content = excluded.content, released = NULL, released_at = NULL""",
        [(key,) for key in coming_back if key not in still_here],
    )


def _likeness(content: str) -> str:
    """What a post shares with itself under another uid. The trigger `refusal_deleted` spells it the same way."""
    repeat_day = "(SELECT uid FROM series WHERE id = d.series_id) || ' ' || d.occurrence"
    return f"d.account_id || ' ' || coalesce({repeat_day}, {content})"


def bucket_key(ours: Tx, theirs: Tx) -> None:
    """With the rest of the bucket's settings, which it belongs to."""
    if ours.execute("SELECT 1 FROM setting WHERE key = 'media.s3.secret_key' AND value != ''").fetchone():
        theirs.execute("DELETE FROM setting WHERE key GLOB 'media.s3.*'")
        theirs.executemany(
            "INSERT INTO setting VALUES (?, ?)", ours.execute("SELECT * FROM setting WHERE key GLOB 'media.s3.*'")
        )
