"""No argument, however odd, is "an error inside PostGhost"."""

import click
import pytest

from postghost.cli import cli
from tests.support import samples
from tests.support.platforms import needs_linux

LATIN_1 = "caf\udce9"  # as Python hands on a byte that is not UTF-8


def text_parameters(command=cli, words=()):
    for parameter in command.params:
        if parameter.type.name == "text":
            yield words, command, parameter
    for name in command.list_commands(None) if isinstance(command, click.Group) else ():
        yield from text_parameters(command.get_command(None, name), (*words, name))


def test_every_text_that_is_not_utf_8_is_refused(call):
    found = list(text_parameters())
    assert len(found) > 80
    for words, command, spoilt in found:
        positions = [LATIN_1 if p is spoilt else "1" for p in command.params if isinstance(p, click.Argument)]
        option = [spoilt.opts[0], LATIN_1] if isinstance(spoilt, click.Option) else []
        required = [
            word
            for p in command.params
            if isinstance(p, click.Option) and p.required and p is not spoilt
            for word in (p.opts[0], "1")
        ]
        result = call(*words, *option, *required, *positions)
        assert (result.status, "not valid UTF-8" in result.err) == (2, True), (words, spoilt.name, result.err)


@needs_linux("file names that are not Unicode")
def test_a_file_whose_name_is_not_utf_8_is_read_and_written(world, shop, ok, call):
    (photo := world.folder / f"{LATIN_1}.jpg").write_bytes(samples.jpeg())
    (post,) = ok("post", "add", "Hello", "--to", "shop", "--draft", "--media", photo, "--json")
    assert ok("post", "show", post["id"], "--json")["media"][0]["name"] == "caf\ufffd.jpg"
    sheet, backup = world.folder / f"{LATIN_1}.csv", world.folder / f"{LATIN_1}.zip"
    for words in (("export", sheet), ("import", sheet), ("backup", backup), ("restore", backup)):
        ok(*words)
    assert call("import", world.folder / LATIN_1).status == 2
    assert call("doctor", "--json", home=world.folder / LATIN_1).out.startswith("[")


FAR = ["0001-01-01", "1969-12-31", "3000-01-01", "9999-12-31"]
OUT_OF_RANGE = [
    *(("export", "--month", day[:7]) for day in FAR),
    *(("export", "month.pdf", "--month", day[:7]) for day in FAR),
    *(("post", "add", "Hi", "--to", "shop", "--draft", "--at", f"{day} 23:59") for day in FAR),
    *(("post", "add", "Hi", "--to", "shop", "--at", "now", "--repeat", "daily", "--until", day) for day in FAR),
    *(("post", "reschedule", "1", "--at", f"{day}T23:59-12:00") for day in [*FAR, "2999-12-31"]),
    ("post", "add", "Hi", "--to", "shop", "--at", "2999-12-31 09:00", "--repeat", "daily"),
    ("post", "add", "Hi", "--to", "shop", "--at", "in 999999999 days"),
    ("post", "shift", "1", "--by", "3650d"),
    ("post", "shift", "1", "--by", "87599h"),
    ("account", "reconnect", "shop", "--set", "token_expires=9999-12-31 09:00"),
    ("post", "show", str(2**63)),
    ("post", "delete", str(2**63)),
    ("post", "resolve", str(2**63), "--live"),
    ("alert", "remove", str(2**63)),
]


@pytest.mark.parametrize("words", OUT_OF_RANGE, ids=" ".join)
def test_a_date_or_number_out_of_range_is_refused(world, shop, call, monkeypatch, words):
    monkeypatch.chdir(world.folder)
    world.post(shop, when="2998-06-01 09:00")
    before = world.all()
    assert (call(*words).status, world.all()) == (2, before)
