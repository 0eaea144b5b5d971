"""The first release's manual of the command line and the API still holds.

The names and examples here are copied from it, and scripts rely on them: change the program, and not this file.
What that release stored is in tests/store/test_format1.py.
"""

import json
import shlex
from functools import partialmethod
from pathlib import Path

import click
import pytest

from postghost.app import App
from postghost.cli import cli
from tests.api.conftest import api  # noqa: F401
from tests.api.test_events import listening
from tests.support import samples
from tests.support.world import World

# A flag with = takes a value, and one with =... can be repeated.
FORM = "--set=... --url= --browser --secret-stdin"
CONTENT = (
    "--at= --zone= --queue --draft --text-for=... --media=... --alt=... --fit= --then=... --tag=... --option=... "
    "--late-limit= --repeat= --on= --until= --count= --json"
)
FILTERS = "--state=... --account=... --client= --tag= --search="
COMMANDS = {
    "": "--home= --hidden --version",
    "run": "--api= --once",
    "status": "--strict --json",
    "pause": "--client=",
    "resume": "--client=",
    "doctor": "--json",
    "demo": "--headless",
    "account networks": "",
    "account add": f"--name= --zone= --client= --json {FORM}",
    "account reconnect": f"--resend {FORM}",
    "account list": "--json",
    "account check": "--json",
    "account edit": "--name= --zone= --client= --colour=",
    "account pause": "",
    "account resume": "",
    "account remove": "",
    "slot add": "",
    "slot remove": "",
    "slot list": "--json",
    "post add": f"--to=... --key= {CONTENT}",
    "post list": f"--limit= --json {FILTERS}",
    "post show": "--json",
    "post edit": f"--text= --no-media --all --onwards {CONTENT}",
    "post duplicate": f"--all {CONTENT}",
    "post reschedule": "--at= --zone= --all --onwards --json",
    "post schedule": "--json",
    "post queue": "--json",
    "post shift": "--by= --json",
    "post resolve": "--live --not-live --json",
    "post delete": "--all --onwards",
    "import": (
        "--json --to=... --zone= --date-order= --encoding= --map=... --draft --skip-bad --keep-existing --dry-run"
    ),
    "export": f"--format= --month= {FILTERS}",
    "backup": "",
    "restore": "",
    "autostart": "",
    "service install": "--api= --print",
    "service status": "--json",
    "service uninstall": "",
    "alert add": "--secret-stdin --json",
    "alert list": "--json",
    "alert test": "",
    "alert remove": "",
    "api token": "--new",
    "config list": "--json",
    "config get": "",
    "config set": "--secret-stdin",
    "config reset": "",
    "config test-hosting": "",
}
CHOICES = {
    "post add": {"fit": "crop pad", "repeat": "daily weekly monthly"},
    "import": {"date_order": "dmy mdy"},
    "export": {"kind": "csv ics pdf"},
    "autostart": {"switch": "on off status"},
}
DEFAULTS = {
    "secrets": "keyring",
    "retry.max_attempts": "3",
    "retry.waits": "5m,30m,2h",
    "late_limit": "3h",
    "concurrency": "8",
    "request_rate": "20",
    "request_timeout": "30s",
    "poll_interval": "1m",
    "keep_awake": "5m",
    "off_hours": "",
    "heartbeat.url": "",
    "heartbeat.interval": "5m",
    "api.listen": "",
    "api.token": "",
    "media.s3.endpoint": "",
    "media.s3.region": "",
    "media.s3.bucket": "",
    "media.s3.access_key": "",
    "media.s3.secret_key": "",
    "timing.settle_window": "2m",
    "timing.settle_limit": "1d",
    "timing.overdue_after": "10m",
    "timing.wait_interval": "30s",
    "timing.wake_grace": "1m",
    "timing.sleep_gap": "30s",
    "timing.token_margin": "5m",
    "timing.beat": "1s",
}
DELIVERY = (
    "id post_id follows account state text due_at zone next_attempt_at failed_attempts reason url published_at "
    "late_limit options tags media_count repeat_id"
)
ACCOUNT = "id name network handle zone client colour slots paused token_expires_at needs_reconnect reason"
STATUS = "pump reason paused next attention late reconnect"
ROUTES = {
    "POST /v1/posts",
    "GET /v1/deliveries",
    "GET /v1/deliveries/{id}",
    "PATCH /v1/deliveries/{id}",
    "DELETE /v1/deliveries/{id}",
    "POST /v1/deliveries/{id}/reschedule",
    "POST /v1/deliveries/{id}/resolve",
    "GET /v1/accounts",
    "GET /v1/status",
    "GET /v1/events",
}


@pytest.fixture
def world(tmp_path, monkeypatch):
    """It is Wednesday 10 March 2027, 10:00 in Berlin, for the commands too. The examples' dates are then ahead."""
    with World(tmp_path) as made:
        monkeypatch.setattr(App, "__init__", partialmethod(App.__init__, clock=made.clock))
        monkeypatch.chdir(tmp_path)
        Path("door.jpg").write_bytes(samples.jpeg())
        yield made


@pytest.fixture
def bakery(world):
    return world.connect("mastodon", "bakery", zone="Europe/Berlin", client="Harbour")


@pytest.fixture
def sh(ok):
    return lambda line, **options: ok(*shlex.split(line), **options)


@pytest.fixture
def client(request):
    return request.getfixturevalue("api")


@pytest.fixture
def curl(client, ok):
    """Sends what curl would for a line of the manual, with the token that the command prints."""
    token = ok("api", "token").strip()
    del client.headers["Authorization"]

    def curl(line):
        _, *words = shlex.split(line.replace("$AUTH", f"Authorization: Bearer {token}").replace("$API", ""))
        (path,) = (word for word in words if word.startswith("/"))
        words.remove(path)
        headers, parts, body = {}, [], None
        for flag, value in zip(words[::2], words[1::2], strict=True):
            name, _, given = value.partition("=")
            if flag == "-H":
                headers.update([value.split(": ")])
            elif flag == "-d":
                body, headers["Content-Type"] = value, "application/x-www-form-urlencoded"
            elif flag == "-F":
                parts.append((name, (given[1:], Path(given[1:]).read_bytes())))
            else:
                assert flag == "--form-string"
                parts.append((name, (None, given)))
        method = "POST" if body or parts else "GET"
        return client.request(method, path, headers=headers, content=body, files=parts or None)

    return curl


def find(words):
    command = cli
    for word in words.split():
        command = command.get_command(click.Context(command), word)
        assert command, words
    return command


def assert_fields(records, fields):
    assert records
    for record in records:
        assert set(fields.split()) - record.keys() == set()


def column(records, field):
    return [record[field] for record in records]


def test_its_commands_take_its_flags_and_need_no_others():
    for words, flags in COMMANDS.items():
        options = [one for one in find(words).params if isinstance(one, click.Option)]
        now = {
            name + ("" if one.is_flag else "=..." if one.multiple else "="): one for one in options for name in one.opts
        }
        assert set(flags.split()) - now.keys() == set(), words
        required = {name for name, one in now.items() if one.required}
        assert required <= {"--name=", "--to=...", "--at=", "--by="} & set(flags.split()), words


def test_its_choices_are_still_offered():
    for words, choices in CHOICES.items():
        now = {one.name: one.type for one in find(words).params}
        for name, values in choices.items():
            assert set(values.split()) <= set(now[name].choices)


def test_help_and_version(sh):
    assert sh("--help") == sh("-h")
    assert sh("post add --help") == sh("post add -h")
    assert "PostGhost" in sh("--version")


def test_its_settings_have_its_defaults(world, sh):
    assert sh("config list --json", home=world.folder / "new").items() >= DEFAULTS.items()


def test_settings_take_what_it_says(sh, call):
    for key, value in (
        *(("retry.max_attempts", number) for number in ("1", "100")),
        *(("concurrency", number) for number in ("1", "64")),
        *((key, "off") for key in ("late_limit", "request_rate", "keep_awake")),
        *(("poll_interval", duration) for duration in ("45s", "5m", "2d")),
    ):
        sh(f"config set {key} {value}")
        assert sh(f"config get {key}") == f"{value}\n"
    sh("config reset concurrency")
    assert sh("config get concurrency") == "8\n"
    sh("config set api.listen 8787")
    assert sh("config get api.listen") == "127.0.0.1:8787\n"
    for key, secret in (("api.token", "x" * 20), ("media.s3.secret_key", "x"), ("heartbeat.url", "http://127.0.0.1:9")):
        assert call("config", "set", key, secret).status == 2
        sh(f"config set {key} --secret-stdin", stdin=secret)
        assert sh(f"config get {key}") == "(set)\n"


def test_its_times(sh, bakery):
    for when, instant in {
        "now": "2027-03-10T09:00:00Z",
        "in 2 hours": "2027-03-10T11:00:00Z",
        "tomorrow 9am": "2027-03-11T08:00:00Z",
        "next friday noon": "2027-03-12T11:00:00Z",
        "18 March 9:30": "2027-03-18T08:30:00Z",
        "2027-03-18 09:00": "2027-03-18T08:00:00Z",
        "2027-03-18T09:00:00+01:00": "2027-03-18T08:00:00Z",
        "15:00": "2027-03-10T14:00:00Z",
    }.items():
        assert column(sh(f"post add Hi --to bakery --at '{when}' --json"), "due_at") == [instant], when
    for zone, hour in (("Europe/Berlin", "08"), ("UTC", "09")):
        (post,) = sh(f"post add Hi --to bakery --at '2027-03-19 09:00' --zone {zone} --json")
        assert (post["due_at"], post["zone"]) == (f"2027-03-19T{hour}:00:00Z", zone)


def test_the_times_that_it_refuses(call, bakery):
    for when in ("2027-03-09 09:00", "2027-03-18", "3/4 09:00"):
        status, out, err = call("post", "add", "Hi", "--to", "bakery", "--at", when)
        assert (status, out, err.count("\n")) == (2, "", 1), when


def test_its_durations(sh, bakery):
    sh("post add Hi --to bakery --at '2027-03-18 09:00' --zone UTC")
    for by, instant in {
        "1d": "19T09:00:00",
        "-2h": "19T07:00:00",
        "45s": "19T07:00:45",
        "5m": "19T07:05:45",
        "1h30m": "19T08:35:45",
        "2d": "21T08:35:45",
    }.items():
        assert column(sh(f"post shift 1 --by {by} --json"), "due_at") == [f"2027-03-{instant}Z"], by


def test_its_days(sh, bakery):
    for days, meant in {
        "mon,wed": "Mon Wed",
        "mon-fri": "Mon Tue Wed Thu Fri",
        "weekdays": "Mon Tue Wed Thu Fri",
        "weekends": "Sat Sun",
        "daily": "Mon Tue Wed Thu Fri Sat Sun",
    }.items():
        sh(f"slot add bakery '{days} 09:00'")
        assert sh("slot list bakery --json") == {"bakery": [f"{day} 09:00" for day in meant.split()]}
        sh(f"slot remove bakery '{days} 09:00'")


def test_an_accounts_life(world, sh, call):
    url = world.net("mastodon").add_profile("shop")
    form = f"--url {url['url']} --secret-stdin"
    assert "mastodon" in sh("account networks")
    added = sh(
        f"account add mastodon --name shop {form} --set 'token_expires=2027-06-01T00:00Z' --json", stdin=url["token"]
    )
    assert_fields([added], ACCOUNT)
    assert (added["client"], added["token_expires_at"]) == (None, "2027-06-01T00:00:00Z")
    sh("account edit shop --name bakery --zone Europe/Berlin --client Harbour --colour '#0a66c2'")
    changed = {"name": "bakery", "zone": "Europe/Berlin", "client": "Harbour", "colour": "#0a66c2", "paused": False}
    assert sh("account list --json")[0].items() >= changed.items()
    for pause, resume in (
        ("account pause bakery", "account resume bakery"),
        ("pause --client Harbour", "resume --client Harbour"),
    ):
        sh(pause)
        assert column(sh("account list --json"), "paused") == [True]
        sh(resume)
        assert column(sh("account list --json"), "paused") == [False]
    assert sh("account check bakery --json")[0].items() >= {"name": "bakery", "ok": True, "reason": None}.items()

    sh("config set retry.max_attempts 1")
    sh("post add Hi --to bakery --at now")
    world.net("mastodon").revoke("shop")
    sh("run --once")
    assert (world.states(), call("account", "check").status) == (["failed"], 1)
    sh(f"account reconnect bakery --resend {form}", stdin=world.net("mastodon").add_profile("shop")["token"])
    sh("run --once")
    assert world.states() == ["published"]
    sh("account remove bakery")
    assert sh("account list --json") == sh("post list --json") == []


def test_a_post_with_all_its_flags_goes_out(world, sh, bakery):
    world.connect("bluesky", "sky")
    line = (
        "post add - --to bakery --to sky --key k --at now --text-for sky=Door --media door.jpg --alt 'A red door' "
        "--fit pad --then 'And its key' --tag new --option mastodon:visibility=unlisted --late-limit off --json"
    )
    added = sh(line, stdin="Our new door\n")
    assert_fields(added, DELIVERY)
    assert sh(line, stdin="Another text") == added
    sh("run --once")
    assert world.net("mastodon").texts == ["Our new door", "And its key"]
    assert world.net("bluesky").texts == ["Door", "And its key"]
    post, reply = sh("post list --account bakery --json")
    assert (post["follows"], reply["follows"], reply["post_id"]) == (None, post["id"], post["post_id"])
    shown = sh(f"post show {post['id']} --json")
    said = {"late_limit": "off", "options": {"visibility": "unlisted"}, "tags": ["new"], "media_count": 1}
    assert shown.items() >= {**said, "state": "published", "published_at": "2027-03-10T09:00:00Z"}.items()
    assert_fields(shown["media"], "name type sha256 alt fit")
    assert shown["media"][0].items() >= {"name": "door.jpg", "type": "image/jpeg", "alt": "A red door"}.items()
    assert_fields(shown["attempts"], "started_at finished_at kind outcome reason")
    assert [(one["kind"], one["outcome"]) for one in shown["attempts"]] == [("send", "published")]
    filters = "--state published --state draft --client Harbour --tag new --search door --limit 1"
    assert column(sh(f"post list {filters} --json"), "id") == [post["id"]]


def test_changing_posts(world, sh, call, bakery):
    world.connect("bluesky", "sky")
    sh("slot add bakery 'mon 09:00'")
    sh("post add One --to bakery --to sky --draft --media door.jpg --tag a --tag b")
    edited = sh("post edit 1 --all --text Two --no-media --tag c --at '2027-03-18 09:00' --json")
    assert [(d["text"], d["state"], d["media_count"], d["tags"]) for d in edited] == [("Two", "draft", 0, ["c"])] * 2
    assert column(sh("post schedule 1 2 --json"), "state") == ["scheduled"] * 2
    moved = sh("post reschedule 1 --at '2027-03-19 09:00' --zone UTC --all --json")
    assert column(moved, "due_at") == ["2027-03-19T09:00:00Z"] * 2
    assert column(sh("post queue 1 --json"), "due_at") == ["2027-03-15T08:00:00Z"]
    assert column(sh("post duplicate 1 --all --draft --json"), "account") == ["bakery", "sky"]
    sh("post delete 1 3 --all")
    assert (sh("post list --json"), call("post", "show", 1).status) == ([], 2)


@pytest.mark.parametrize(
    ("rule", "days"),
    [
        ("daily --until 2027-03-17", ["03-15", "03-16", "03-17"]),
        ("weekly --on mon,wed --count 3", ["03-15", "03-17", "03-22"]),
        ("monthly --count 3", ["03-15", "04-15", "05-15"]),
    ],
)
def test_repeats(sh, bakery, rule, days):
    sh(f"post add One --to bakery --at '2027-03-15 09:00' --repeat {rule}")
    sh("post edit 2 --text Two --onwards")
    posts = sh("post list --json")
    assert [(post["due_at"][5:10], post["text"]) for post in posts] == list(
        zip(days, ["One", "Two", "Two"], strict=True)
    )
    assert None not in column(posts, "repeat_id")
    sh("post delete 2 --onwards")
    assert column(sh("post list --json"), "id") == [1]


@pytest.mark.parametrize(("answer", "state"), [("--live", "published"), ("--not-live", "scheduled")])
def test_a_post_in_doubt(world, sh, call, shop, answer, state):
    world.net("iris").fail("drop")
    sh("post add Hi --to shop --at now")
    world.run("0s", "2m")
    status, out, _ = call("status", "--strict", "--json")
    assert_fields([json.loads(out)], STATUS)
    assert (status, column(json.loads(out)["attention"], "state")) == (1, ["unknown"])
    assert call("post", "edit", 1, "--text", "New").status == 2
    assert column(sh(f"post resolve 1 {answer} --json"), "state") == [state]


def test_files(world, sh, bakery):
    Path("plan.csv").write_bytes("Wording,When\nŽito,03/04/2027 09:00\nBad,never\n".encode("windows-1250"))
    line = "import plan.csv --to bakery --zone UTC --encoding windows-1250 --map text=Wording --map time=2 --skip-bad"
    assert column(sh(f"{line} --date-order dmy --draft --dry-run --json"), "state") == ["draft"]
    assert sh("post list --json") == []
    (post,) = sh(f"{line} --date-order dmy --keep-existing --json")
    assert_fields([post], DELIVERY)
    assert (post["text"], post["due_at"]) == ("Žito", "2027-04-03T09:00:00Z")
    assert "Žito" in sh("export --month 2027-04")
    assert "Žito" not in sh("export --month 2027-03")
    assert sh("export --format ics").startswith("BEGIN:VCALENDAR")
    sh("backup")
    (backup,) = Path().glob("postghost-*.zip")
    sh("post delete 1")
    sh(f"restore {backup}")
    assert column(sh("post list --json"), "text") == ["Žito"]


def test_the_doctor_the_alerts_and_the_bucket(world, sh, mailboxes):
    findings = sh("doctor --json")
    assert_fields(findings, "check level detail fix")
    assert set(column(findings, "level")) <= {"ok", "warning", "fault"}
    added = sh("alert add --secret-stdin --json", stdin=mailboxes().address)
    assert_fields([added], "id service reason")
    assert sh("alert list --json") == [added]
    world.host_media()
    sh("config test-hosting")


def test_its_routes_are_in_the_openapi_document(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert ROUTES - {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods} == set()


def test_its_curl_examples(world, sh, curl, bakery):
    assert_fields([curl('curl -H "$AUTH" $API/v1/status').json()], STATUS)

    line = """curl -H "$AUTH" $API/v1/posts -H 'Idempotency-Key: opening-day'
        -d '{"text": "Open at nine", "to": ["bakery"], "at": "tomorrow 8am"}'"""
    first, again = curl(line), curl(line.replace("nine", "ten"))
    assert (first.status_code, again.status_code) == (201, 200)
    assert_fields([first.json()], "post_id deliveries warnings")
    assert_fields(first.json()["deliveries"], DELIVERY)
    assert column(first.json()["deliveries"], "due_at") == ["2027-03-11T07:00:00Z"]
    shared = sh("post add Other --to bakery --draft --key opening-day --json")
    assert first.json()["deliveries"] == again.json()["deliveries"] == shared

    sh("slot add bakery 'mon 09:00'")
    door = curl("""curl -H "$AUTH" $API/v1/posts -F media=@door.jpg --form-string
        'post={"text": "Our new door", "to": ["bakery"], "queue": true, "alt": ["A red door"]}'""")
    assert (door.status_code, column(door.json()["deliveries"], "due_at")) == (201, ["2027-03-15T08:00:00Z"])
    assert column(sh("post show 2 --json")["media"], "alt") == ["A red door"]

    world.net("mastodon").fail("rejected")
    world.run("22h")
    page = curl('curl -H "$AUTH" "$API/v1/deliveries?state=failed&state=unknown&account=bakery&limit=50"').json()
    assert (column(page["items"], "text"), page["next_cursor"]) == (["Open at nine"], None)


def test_its_routes_take_its_fields(world, client, sh, bakery):
    sh("slot add bakery 'mon 09:00'")
    fields = {"text": "One", "at": "2027-03-18 09:00", "zone": "UTC", "queue": False, "draft": True, "then": ["Two"]}
    fields |= {"tags": ["a"], "alt": [], "fit": "crop", "options": {"mastodon:visibility": "unlisted"}}
    fields |= {"late_limit": "off"}
    post, reply = client.post("/v1/posts", json={**fields, "to": ["bakery"], "text_for": {"bakery": "Own"}}).json()[
        "deliveries"
    ]
    said = {"text": "Own", "state": "draft", "zone": "UTC", "options": {"visibility": "unlisted"}, "late_limit": "off"}
    assert (post.items() >= said.items(), reply["text"]) == (True, "Two")
    address = f"/v1/deliveries/{post['id']}"
    assert_fields([client.get(address).json()], f"{DELIVERY} media attempts")
    assert client.patch(address, json=fields).json()["text"] == "One"
    assert client.patch(address, json={"tags": ["b"]}).json().items() >= {"text": "One", "tags": ["b"]}.items()
    for body, instant in (({"at": "2027-03-19 09:00", "zone": "UTC"}, "19T09"), ({"queue": True}, "15T08")):
        assert client.post(f"{address}/reschedule", json=body).json()["due_at"] == f"2027-03-{instant}:00:00Z"
    assert client.post(f"{address}/resolve", json={"live": True}).status_code == 409
    assert client.get("/v1/accounts").json() == sh("account list --json")
    assert client.delete(address).status_code == 204
    assert sh("post list --json") == []


def test_its_pages(client, sh, bakery):
    sh("post add Hi --to bakery --at '2027-03-15 09:00' --repeat daily --count 21")
    first = client.get("/v1/deliveries").json()
    last = client.get("/v1/deliveries", params={"cursor": first["next_cursor"], "limit": 100}).json()
    assert (column(first["items"], "id"), column(last["items"], "id")) == (list(range(1, 21)), [21])
    assert last["next_cursor"] is None


def test_its_event(world, client, sh, bakery):
    with listening(client) as stream:
        sh("post add Hi --to bakery --at '2027-03-18 09:00'")
        world.clock.set("2027-03-18T08:00Z")
        world.run()
        new, claimed = next(stream), next(stream)
    assert json.loads(new["data"])["previous"] is None
    example = {"id": int(claimed["id"]), "delivery_id": 1, "post_id": 1, "account": "bakery", "state": "publishing"}
    example |= {"previous": "scheduled", "due_at": "2027-03-18T08:00:00Z", "url": None, "reason": None}
    assert json.loads(claimed["data"]).items() >= example.items()


def test_its_errors(client, bakery):
    unknown = client.post("/v1/posts", json={"txt": "Hi", "to": ["bakery"], "at": "now"})
    assert (unknown.status_code, unknown.json()) == (422, {"error": "txt: There is no such field.", "field": "txt"})
    for status, reply in (
        (400, client.post("/v1/posts", content="{")),
        (401, client.get("/v1/status", headers={"Authorization": "Bearer wrong"})),
        (404, client.get("/v1/deliveries/7")),
        (404, client.get("/v1/nothing")),
        (422, client.get("/v1/deliveries?cursor=abc")),
        (422, client.get("/v1/deliveries?limit=101")),
        (422, client.post("/v1/posts", json={"text": "Hi", "to": ["nobody"], "at": "now"})),
        (422, client.post("/v1/posts", json={"text": "x" * 9999, "to": ["bakery"], "at": "now"})),
    ):
        assert (reply.status_code, reply.json().keys()) == (status, {"error", "field"})
