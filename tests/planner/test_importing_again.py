"""A sheet that is imported again, changed or not, doubles no post and loses none."""

import csv

import msgspec
import pytest

from postghost.domain.errors import BadInput
from postghost.domain.importing import similarity
from postghost.domain.importing.rows import Answer, Fate, PreviewOutdated
from postghost.domain.media import Fit
from postghost.domain.posts import FollowUp, Query
from postghost.domain.slots import parse_slots
from postghost.planner.commands.accounts import EditAccount
from postghost.planner.commands.importing import ImportRows, Packed, unpacked
from postghost.planner.commands.posts import DeletePosts
from postghost.planner.commands.timing import MakeDrafts, Reschedule
from postghost.planner.commands.undoing import Redo, Undo
from postghost.planner.device.importing import SheetOptions
from tests.support import format1, samples
from tests.support.values import replace
from tests.support.world import World

pytestmark = pytest.mark.slow

RYE, BUNS = "Fresh rye from the oven,2027-03-18 09:00", "Buns are half price,2027-03-19 09:00"


class Sheets:
    def __init__(self, world, *to):
        self.world, self.importer, self.to = world, world.planner.device.importer, tuple(a.id for a in to)

    def preview(self, *rows, header="text,time", name="plan.csv", **options):
        (self.world.folder / name).write_text("\n".join([header, *rows]))
        return self.importer.preview(self.world.folder / name, SheetOptions(to=self.to, **options))

    def take(self, *rows, **options):
        """Where nothing is in doubt."""
        preview = self.preview(*rows, **options)
        assert (preview.undecided, preview.of(Fate.BAD)) == ([], [])
        return self.importer.commit(preview)

    def export(self):
        self.world.planner.device.exporter.csv(Query(), path := self.world.folder / "export.csv")
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def preview_export(self, *rows):
        with (path := self.world.folder / "export.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return self.importer.preview(path, SheetOptions())

    def take_export(self, *rows):
        preview = self.preview_export(*rows)
        assert preview.of(Fate.BAD) == []
        return self.importer.commit(preview)


@pytest.fixture
def sheets(world, shop):
    return Sheets(world, shop)


def send_now(world, post):
    world.planner.run(Reschedule([post.id], "now"))
    world.run()


def plan(world):
    return [f"{time} {post.text}" for time, post in zip(world.times(), world.all(), strict=True)]


FATES = {
    "nothing": lambda world, post: None,
    "edited": lambda world, post: world.edit([post.id], text="Something else", tags=("new",)),
    "moved": lambda world, post: world.planner.run(Reschedule([post.id], "2027-04-01 12:00")),
    "drafted": lambda world, post: world.planner.run(MakeDrafts([post.id])),
    "published": send_now,
    "deleted": lambda world, post: world.planner.run(DeletePosts([post.id])),
}


@pytest.mark.parametrize("fate", FATES)
@pytest.mark.parametrize("time", ["2027-03-18 09:00", "2027-03-18T09:00+02:00", ""])
def test_the_same_file_changes_nothing_whatever_became_of_its_posts(world, shop, sheets, fate, time):
    world.planner.run(EditAccount(shop.id, add_slots=parse_slots("mon 09:00")))
    rows = [f"Rye,{time}", f"Rye,{time}"]
    first, _ = sheets.take(*rows, unsure=Answer.ADD)
    FATES[fate](world, first)
    world.planner.run(EditAccount(shop.id, zone="Asia/Tokyo"))
    before = world.all()
    assert (sheets.take(*rows, name="copy.csv"), world.all()) == ([], before)


@pytest.mark.parametrize("time", ["18 Mar 2027 9am", "3/18/27 9:00", "2027-03-18T09:00:00"])
def test_another_spelling_of_a_time_is_no_change(world, sheets, time):
    FATES["moved"](world, *sheets.take("Rye,2027-03-18 09:00"))
    assert sheets.take(f"Rye,{time}") == []


def test_a_date_without_a_year_is_not_taken_for_next_years(world, sheets):
    sheets.take("Rye,18 March 9am")
    world.clock.advance("60d")
    assert sheets.take("Rye,18 March 9am") == []


def test_a_row_that_found_its_post_here_is_remembered_but_does_not_own_it(world, shop, sheets):
    written = world.get(world.post(shop, "Fresh rye from the oven", when="2027-03-18 09:00"))
    assert sheets.take(RYE) == []
    assert len(sheets.take("Closed on Monday,2027-03-18 09:00", name="other.csv")) == 1
    FATES["moved"](world, written)
    assert sheets.take(RYE) == []


def test_a_new_column_updates_what_waits_and_repeats_nothing(world, shop, sheets):
    world.planner.run(EditAccount(shop.id, add_slots=parse_slots("mon 09:00")))
    sent, _, deleted = sheets.take("Rye,", "Buns,", "Cake,")
    send_now(world, sent)
    FATES["deleted"](world, deleted)
    times = world.times()
    sheets.take("Rye,,a", "Buns,,b", "Cake,,c", header="text,time,tags")
    assert sheets.take("Rye,", "Buns,", "Cake,") == []  # Without the column, it says nothing of tags.
    assert ([(post.text, post.tags) for post in world.all()], world.times()) == ([("Rye", ()), ("Buns", ("b",))], times)


def test_a_correction_writes_only_what_changed_in_the_sheet(world, sheets):
    (post,) = sheets.take(RYE.replace("oven", "ovne"))
    world.edit([post.id], tags=("bread",), when="2027-03-20 12:00", draft=True)
    (post,) = sheets.take(f"{RYE},", header="text,time,tags", name="plan (1).csv")
    assert (plan(world), post.tags, post.state) == (["03-20 11:00 Fresh rye from the oven"], ("bread",), "draft")


def test_a_correction_of_what_has_gone_out_is_skipped(world, sheets):
    send_now(world, *sheets.take(RYE.replace("oven", "ovne")))
    assert (sheets.take(RYE), len(world.all())) == ([], 1)


def test_a_sheet_that_is_known_by_its_other_rows_can_reword_one(world, sheets):
    sheets.take(RYE, BUNS)
    sheets.take("Closed today,2027-03-18 09:00", BUNS, name="final.csv")
    assert plan(world) == ["03-18 08:00 Closed today", "03-19 08:00 Buns are half price"]


def test_a_text_that_has_gone_out_does_not_slide_onto_the_next_post_unasked(world, sheets):
    unchanged = "Cake,2027-03-17 09:00"
    _, rye, _ = sheets.take(unchanged, RYE, BUNS)
    send_now(world, rye)
    (item,) = sheets.preview(unchanged, RYE.replace("03-18", "03-19")).undecided
    assert f"also has the text of post {rye.id}" in item.question.words


@pytest.mark.parametrize("unchanged", [(), ("Cake,2027-03-17 09:00",)])
@pytest.mark.parametrize("slide", [1, 2])
def test_a_row_that_makes_way_for_a_new_one_keeps_its_post(world, sheets, unchanged, slide):
    texts = ["Closed today", "Fresh rye from the oven", "Buns are half price"][: slide + 1]
    moved = sheets.take(*unchanged, *[RYE, BUNS][:slide])[-slide:]
    preview = sheets.preview(*(f"{text},2027-03-{18 + n} 09:00" for n, text in enumerate(texts)), *unchanged)
    assert [item.question.post.id for item in preview.undecided] == [post.id for post in moved]

    sheets.importer.commit(sheets.importer.answer(preview, {item.key: Answer.UPDATE for item in preview.undecided}))
    assert plan(world)[len(unchanged) :] == [f"03-{18 + n} 08:00 {text}" for n, text in enumerate(texts)]
    assert [world.get(post.id).text for post in moved] == texts[1:]


def test_the_accounts_of_a_corrected_row_go_on_sharing_their_text(world, shop, studio):
    sheets = Sheets(world, shop, studio)
    sheets.take(RYE.replace("oven", "ovne"))
    assert [(post.text, post.own_text) for post in sheets.take(RYE)] == [("Fresh rye from the oven", False)] * 2


def test_the_same_text_on_purpose_comes_in_unasked_beside_its_earlier_rows(sheets):
    weeks = [f"Market day,2027-04-{day:02} 08:00" for day in (3, 10, 17)]
    assert (len(sheets.take(*weeks[:2])), len(sheets.take(*weeks))) == (2, 1)


def test_an_unrelated_sheet_is_not_asked_about_what_has_gone_out(world, sheets):
    send_now(world, *sheets.take("Market day,2027-04-03 08:00"))
    assert len(sheets.take("Market day,2027-04-10 08:00", name="april.csv")) == 1


@pytest.mark.parametrize("answer", Answer)
@pytest.mark.parametrize(
    ("row", "usual", "its_place"),
    [
        ("Fresh rye from the oven,2027-03-25 09:00", Fate.SCHEDULE, "03-25 08:00 Fresh rye from the oven"),
        ("Fresh rye from our oven,2027-03-25 09:00", Fate.SCHEDULE, "03-25 08:00 Fresh rye from our oven"),
        ("Closed today,2027-03-18 09:00", Fate.BAD, "03-18 08:00 Closed today"),
    ],
)
def test_a_row_in_doubt_does_as_it_is_answered(world, sheets, row, usual, its_place, answer):
    (earlier,) = sheets.take(RYE)
    before, preview = plan(world), sheets.preview(row, name="other.csv")
    (item,) = preview.undecided
    assert (item.fate, item.question.post.id) == (usual, earlier.id)
    sheets.importer.commit(sheets.importer.answer(preview, {item.key: answer}))
    assert plan(world) == {Answer.UPDATE: [its_place], Answer.ADD: [*before, its_place], Answer.SKIP: before}[answer]
    if answer is not Answer.SKIP:
        assert sheets.take(row, name="other.csv") == []


@pytest.mark.parametrize(("answer", "count"), [(None, 1), (Answer.ADD, 2), (Answer.SKIP, 1), (Answer.UPDATE, 1)])
@pytest.mark.parametrize("row", [RYE, "Rye,"])
def test_a_row_that_is_there_twice_comes_in_twice_only_on_purpose(sheets, row, answer, count):
    preview = sheets.preview(row, row, unsure=answer)
    assert (preview.items[1].question.words, len(sheets.importer.commit(preview))) == ("It repeats line 2.", count)


def test_another_day_is_in_doubt_only_in_a_sheet_that_shares_rows(sheets):
    sheets.take(RYE, BUNS)
    moved = RYE.replace("03-18", "03-25")
    assert [sheets.preview(*rows).items[0].fate for rows in ([moved], [moved, BUNS])] == [Fate.SCHEDULE, Fate.BAD]


def test_a_files_name_alone_does_not_let_it_replace_a_draft_unasked(sheets):
    sheets.take(RYE, draft=True)
    assert len(sheets.preview("Closed today,2027-03-18 09:00").undecided) == 1


def test_a_typo_in_a_row_without_a_time_is_asked_about(sheets):
    _, draft = sheets.take(BUNS, "Fresh rye from the ovne,")
    (item,) = sheets.preview(BUNS, "Fresh rye from the oven,").undecided
    assert item.question.post.id == draft.id


def test_a_field_that_changed_on_both_sides_is_asked_about(world, sheets):
    (post,) = sheets.take("The price today is 5,2027-03-18 09:00")
    world.edit([post.id], text="The price today is 50")
    (item,) = sheets.preview("The price today is 6,2027-03-18 09:00").undecided
    assert "changed in PostGhost as well" in item.question.words


def test_the_search_for_similar_texts_grows_in_step_with_the_rows(monkeypatch):
    compared, overlap = [], similarity._overlap
    monkeypatch.setattr(similarity, "_overlap", lambda *pair: compared.append(1) or overlap(*pair))
    search = similarity.SimilarTexts([(f"Fresh bred number {n}", n) for n in range(1000)], lambda _: False)
    assert [search.closest(f"Fresh bread number {n}") for n in range(1000)] == list(range(1000))
    assert len(compared) < 10 * 1000


@pytest.mark.parametrize("fate", [fate for fate in FATES if fate != "deleted"])
@pytest.mark.parametrize("time", ["2027-03-18 09:00:30", "2027-10-31T02:30+01:00"])
def test_an_unchanged_export_leaves_its_posts(world, shop, sheets, fate, time):
    post = world.get(world.post(shop, " Two\r\nlines\r", when=time, follow_ups=["More\r\n| of it "], tags=("a, b",)))
    rows = sheets.export()
    FATES[fate](world, post)
    before = world.all()
    assert (sheets.take_export(*rows), world.all()) == ([], before)


def test_a_changed_export_writes_only_its_changes_and_only_once(world, shop, sheets):
    post_id = world.post(shop, "Rye", when="2027-03-18 09:00")
    (row,) = sheets.export()
    world.edit([post_id], tags=("bread",))
    row |= {"text": "Something quite different", "time": "3/25/2027 9:00"}
    (post,) = sheets.take_export(row)
    assert (post.id, post.tags, plan(world)) == (post_id, ("bread",), ["03-25 08:00 Something quite different"])
    world.edit([post_id], text="Rye after all")
    assert sheets.take_export(row) == []


def test_an_export_can_schedule_a_draft_and_take_a_post_back(world, shop, sheets):
    world.post(shop, "Rye", when="2027-03-18 09:00", draft=True)
    world.post(shop, "Buns", when="2027-03-19 09:00")
    rye, buns = sheets.export()
    sheets.take_export(rye | {"state": "scheduled"}, buns | {"state": "draft"})
    assert world.states() == ["scheduled", "draft"]


def test_an_exported_post_that_has_gone_out_never_comes_in_again(world, shop, sheets):
    post = world.get(world.post(shop, "Rye", when="2027-03-18 09:00"))
    (row,) = sheets.export()
    send_now(world, post)
    assert sheets.take_export(row | {"text": "Wheat", "time": "2027-03-19 09:00"}) == []


def test_a_copied_row_is_a_new_post_wherever_it_stands(world, shop, sheets):
    world.post(shop, "Rye", when="2027-03-18 09:00")
    (row,) = sheets.export()
    copy = row | {"text": "Buns", "time": "2027-03-19 09:00"}
    assert [post.text for post in sheets.take_export(copy, row)] == ["Buns"]
    assert sheets.take_export(copy, row) == sheets.take_export(copy) == []
    sheets.take_export(row, row | {"text": "Cake", "time": "2027-03-20 09:00"})
    assert plan(world) == ["03-18 08:00 Rye", "03-19 08:00 Buns", "03-20 08:00 Cake"]


def test_the_ids_of_another_folder_name_no_post_here(world, shop, sheets):
    world.post(shop, "Ours", when="2027-03-18 09:00")
    with World(world.folder / "elsewhere") as other:
        other.clock.advance("1s")
        other.post(other.connect("iris", "shop"), "Theirs", when="2027-03-19 09:00")
        (row,) = Sheets(other).export()
    sheets.take_export(row | {"text": "Theirs, changed"})
    assert plan(world) == ["03-18 08:00 Ours", "03-19 09:00 Theirs, changed"]


def test_a_sheet_is_still_known_after_its_post_was_corrected_through_an_export(world, sheets):
    sheets.take(RYE)
    sheets.take_export(sheets.export()[0] | {"text": "Wheat", "time": "2027-03-25 09:00"})
    assert (sheets.take(RYE), plan(world)) == ([], ["03-25 08:00 Wheat"])


def test_an_export_without_ids_is_matched_by_what_it_says(world, shop, sheets):
    sheets.take(RYE)
    world.post(shop, "Buns are half prize", when="2027-03-19 09:00")
    rye, buns = (row | {"id": ""} for row in sheets.export())
    first, second = sheets.preview_export(rye | {"tags": "new"}, buns | {"text": "Buns are half price"}).items
    assert (first.fate, first.question, second.is_undecided) == (Fate.REPLACE, None, True)


def test_the_pictures_of_a_thread_survive_an_export(world, studio):
    red, blue = (world.attach(samples.jpeg(colour=colour), f"{colour}, 1=2.jpg") for colour in ("red", "blue"))
    parts = (
        FollowUp("", (replace(red, alt="=Red || dark"),)),
        FollowUp("No picture"),
        FollowUp("Two", (blue, replace(red, fit=Fit.PAD))),
        FollowUp("", (replace(blue, alt="Blue"),)),
    )
    world.post(studio, "Thread", when="2027-03-18 09:00", follow_ups=parts)
    assert Sheets(world).take_export(*Sheets(world).export()) == []

    def thread(of):
        media = [of.planner.posts.details(part.id).media for part in of.all()]
        return [part.text for part in of.all()], [[replace(item, name="") for item in items] for items in media]

    with World(world.folder / "elsewhere") as other:
        other.connect("bluesky", "studio")
        importer = other.planner.device.importer
        importer.commit(importer.preview(world.folder / "export.csv", SheetOptions()))
        assert thread(other) == thread(world)


@pytest.mark.parametrize(("cell", "cause"), [("a.jpg", "as 1=photo.jpg"), ("3=a.jpg", "not that many")])
def test_a_picture_must_name_a_follow_up(world, sheets, cell, cause):
    (world.folder / "a.jpg").write_bytes(samples.jpeg())
    (item,) = sheets.preview(f"{RYE},More,{cell}", header="text,time,then,then_media").items
    assert (item.fate, cause in item.note) == (Fate.BAD, True)


def test_undo_takes_back_what_the_import_remembered(world, sheets):
    sheets.take(RYE.replace("oven", "ovne"))
    sheets.take(RYE, BUNS)
    world.planner.run(Undo())
    assert [item.fate for item in sheets.preview(RYE, BUNS).items] == [Fate.REPLACE, Fate.SCHEDULE]
    world.planner.run(Redo())
    assert sheets.take(RYE, BUNS) == []


def test_the_same_sheet_imported_since_the_preview_is_not_doubled(world, sheets):
    preview = sheets.preview(RYE, BUNS)
    sheets.take(RYE)
    assert [post.text for post in sheets.importer.commit(preview)] == ["Buns are half price"]


@pytest.mark.parametrize("fate", [fate for fate in FATES if fate != "nothing"])
def test_a_post_that_changed_since_the_preview_stops_the_import(world, sheets, fate):
    (post,) = sheets.take(RYE.replace("oven", "ovne"))
    preview = sheets.preview(BUNS, RYE)
    FATES[fate](world, post)
    before = world.all()
    with pytest.raises(PreviewOutdated, match="Line 3"):
        sheets.importer.commit(preview)
    assert world.all() == before


def test_a_time_that_passed_since_the_preview_stops_the_import(world, sheets):
    preview = sheets.preview(RYE, BUNS)
    world.clock.set("2027-03-18T12:00Z")
    with pytest.raises(BadInput, match=r"Line 2.*in the past"):
        sheets.importer.commit(preview)


def test_a_slot_that_was_taken_since_the_preview_is_not_used(world, shop, sheets):
    world.planner.run(EditAccount(shop.id, add_slots=parse_slots("mon 09:00")))
    preview = sheets.preview("Rye,")
    world.post(shop, "Buns", when=None, queue=True)
    sheets.importer.commit(preview)
    assert plan(world) == ["03-15 08:00 Buns", "03-22 08:00 Rye"]


def test_the_command_and_its_result_pass_through_json(world, sheets):
    (world.folder / "a.jpg").write_bytes(samples.jpeg())
    preview = sheets.preview(f"{RYE},a.jpg,More,a", header="text,time,media,then,tags")
    sent = msgspec.json.encode(ImportRows(preview.sheet, [item.verdict.gist for item in preview.items]))
    result = msgspec.json.encode(world.planner.run(msgspec.json.decode(sent, type=ImportRows)))
    assert unpacked(msgspec.json.decode(result, type=list[Packed])) == world.all() != []


@pytest.mark.parametrize("fate", ["nothing", "edited", "moved", "deleted"])
def test_what_format_1_imported_is_known(tmp_path, fate):
    with format1.open_world(tmp_path) as world:
        for account in world.planner.accounts.list():
            world.planner.run(EditAccount(account.id, zone="Asia/Tokyo"))
        for post in world.planner.posts.list(Query(search="Imported", heads_only=True)):
            if post.state != "published":
                FATES[fate](world, post)
        importer, cafe = world.planner.device.importer, world.planner.accounts.named("cafe")
        for name in ("timed.csv", "untimed.csv") * 2:
            preview = importer.preview(format1.FILES / name, SheetOptions(to=(cafe.id,)))
            assert ({item.fate for item in preview.items}, importer.commit(preview)) == ({Fate.SKIP}, [])


def test_what_format_1_imported_can_be_corrected(tmp_path):
    with format1.open_world(tmp_path) as world:
        sheets, count = Sheets(world, world.planner.accounts.named("cafe")), len(world.all())
        header, *rows = (format1.FILES / "untimed.csv").read_text().splitlines()
        updated = sheets.take(*(f"{row},new" for row in rows), header=f"{header},tags")
        assert [post.tags for post in updated] == [("new",)] * 3
        header, *rows = (format1.FILES / "timed.csv").read_text().replace("for two", "for both").splitlines()
        assert [post.text for post in sheets.take(*rows, header=header)] == ["Imported for both"] * 2
        assert len(world.all()) == count
