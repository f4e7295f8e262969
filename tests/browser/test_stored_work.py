"""The reader's edits in localStorage and in the export file. No test here needs Python."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

CHAPTER = "04-training-step-by-step"
CHAPTER_PATH = f"chapters/{CHAPTER}.html"
GLOSSARY_PATH = "chapters/glossary.html"
EXERCISE_ID = "stepwise.r_squared"
FROZEN_EXPORT_PATH = Path(__file__).parents[1] / "reference" / "reader_work_v1.json"
FROZEN_EXPORT = json.loads(FROZEN_EXPORT_PATH.read_bytes())
FROZEN_ENTRY = FROZEN_EXPORT["entries"][1]
NOTEBOOK_DATA = re.compile(r'(?<=id="nnbook-notebook">).*?(?=</script>)', re.DOTALL)
# Without these scripts a chapter loads in a fraction of the time.
UNUSED_SCRIPTS = re.compile(r"/(worker|live|tex-chtml)\.js")
FILL_STORAGE = """() => {
    for (let size = 2 ** 22, index = 0; size >= 1; index++) {
        try { localStorage.setItem(`filler${index}`, "x".repeat(size)); } catch { size /= 2; }
    }
}"""
BLOCK_STORAGE = """Storage.prototype.getItem = new Proxy(Storage.prototype.getItem, {apply: deny});
Storage.prototype.setItem = new Proxy(Storage.prototype.setItem, {apply: deny});
function deny(method, storage, args) {
    if (args[0].startsWith("nnbook")) throw new DOMException("Access is denied.", "SecurityError");
    return method.apply(storage, args);
}"""


@pytest.fixture
def open_device(visit_page, site_url):
    """A function that opens the glossary in a new browser context, which has empty storage."""

    def open_glossary():
        page = visit_page(site_url + GLOSSARY_PATH)
        page.context.route(
            UNUSED_SCRIPTS, lambda route: route.fulfill(body="", content_type="text/javascript")
        )
        return page

    return open_glossary


@pytest.fixture
def page(open_device, site_url):
    page = open_device()
    page.goto(site_url + CHAPTER_PATH)
    return page


def get_exercise(page):
    return page.locator(f'[data-exercise="{EXERCISE_ID}"]')


def get_textbox(page):
    return get_exercise(page).get_by_role("textbox")


def click_button(parent, name):
    parent.get_by_role("button", name=name, exact=True).click()


def open_dialog(page):
    dialog = page.get_by_role("dialog", name="Your work")
    if not dialog.is_visible():
        click_button(page, "Your work")
    return dialog


def export_work(page):
    with page.expect_download() as download:
        click_button(open_dialog(page), "Export")
    click_button(open_dialog(page), "Close")
    return json.loads(download.value.path().read_bytes())


def import_work(page, content):
    text = content if isinstance(content, str) else json.dumps(content)
    dialog = open_dialog(page)
    with page.expect_file_chooser() as chooser:
        click_button(dialog, "Import")
    file = {"name": "work.json", "mimeType": "application/json", "buffer": text.encode()}
    chooser.value.set_files(file)
    expect(dialog).to_contain_text(re.compile(r"Imported \d|was not imported"))
    return dialog


def create_export(**fields):
    return FROZEN_EXPORT | {"entries": [FROZEN_ENTRY | fields]}


def test_edit_and_reset_survive_reload_and_reset_can_be_undone(page):
    get_textbox(page).fill("answer = 'é'")
    page.reload()
    expect(get_textbox(page)).to_have_text("answer = 'é'")

    click_button(get_exercise(page), "Reset")
    expect(get_textbox(page)).to_contain_text("return ...")
    click_button(get_exercise(page), "Reset")
    page.reload()
    expect(get_textbox(page)).to_contain_text("return ...")
    click_button(get_exercise(page), "Undo")
    expect(get_textbox(page)).to_have_text("answer = 'é'")

    click_button(get_exercise(page), "Reset")
    get_textbox(page).fill("second = 2")
    get_exercise(page).get_by_text("Earlier versions (1)").click()
    click_button(get_exercise(page), "Restore")
    expect(get_textbox(page)).to_have_text("answer = 'é'")
    expect(get_exercise(page).locator(".nnbook-version pre")).to_have_text(["second = 2"])


def test_two_tabs_keep_each_others_edits(page):
    other_page = page.context.new_page()
    other_page.goto(page.url)
    get_textbox(other_page).fill("from_second_tab = 2")
    page.bring_to_front()
    page.get_by_role("textbox", name="Python code of cell 1", exact=True).fill("from_first = 1")
    expect(get_textbox(page)).to_have_text("from_second_tab = 2")
    sources = {entry["source"] for entry in export_work(other_page)["entries"]}
    assert sources == {"from_first = 1", "from_second_tab = 2"}

    # A frozen tab misses storage events.
    page.add_init_script("addEventListener('storage', (e) => e.stopImmediatePropagation())")
    page.reload()
    expect(get_textbox(page)).to_have_text("from_second_tab = 2")
    get_textbox(other_page).fill("missed = 3")
    page.wait_for_function("Object.values(localStorage).some((text) => text.includes('missed'))")
    get_textbox(page).fill("latest = 4")
    expect(get_exercise(page).locator(".nnbook-version pre")).to_have_text(["missed = 3"])


def test_new_edition_keeps_edits_of_changed_and_removed_cells(page, site):
    get_textbox(page).fill("my_answer = 1")
    first_cell = page.locator(".cell:has(.nnbook-editor)").first
    first_cell.get_by_role("textbox").fill("my_removed_edit = 2")
    removed_id = first_cell.get_attribute("data-cell-id")
    exercise_cell_id = get_exercise(page).get_attribute("data-cell-id")

    html = (site / CHAPTER_PATH).read_text(encoding="utf-8")
    notebook = json.loads(NOTEBOOK_DATA.search(html)[0])
    exercise = next(cell for cell in notebook["cells"] if cell["exercise"] == EXERCISE_ID)
    exercise["source"] = "new_stub = ..."
    html = NOTEBOOK_DATA.sub(lambda _: json.dumps(notebook).replace("<", r"\u003c"), html)
    html = html.replace(removed_id, "replacement").replace(exercise_cell_id, "moved")
    page.route(page.url, lambda route: route.fulfill(body=html, content_type="text/html"))
    page.reload()

    expect(get_textbox(page)).to_have_text("my_answer = 1")
    notice = get_exercise(page).get_by_text("has changed since you edited it")
    expect(notice).to_be_visible()
    click_button(get_exercise(page), "Dismiss")
    expect(notice).to_be_hidden()
    click_button(get_exercise(page), "Reset")
    expect(get_textbox(page)).to_have_text("new_stub = ...")

    click_button(page.locator("p", has_text="You edited 1 cell that this edition"), "Show it")
    dialog = open_dialog(page)
    dialog.get_by_text("not in this edition").click()
    expect(dialog.get_by_text("my_removed_edit = 2")).to_be_visible()


def test_frozen_export_round_trips_and_updates_progress(open_device, site):
    page = open_device()
    exercise_count = len(json.loads((site / "_static/exercises.json").read_bytes())[CHAPTER])
    badge = page.locator(f'.bd-docs-nav li:has(> a[href*="{CHAPTER}"])').get_by_role("img")
    expect(badge).to_have_text(f"0/{exercise_count}")
    for _ in range(2):  # the import is idempotent
        expect(import_work(page, FROZEN_EXPORT)).to_contain_text("Imported 2 cells. Imported")
    page.reload()
    expect(badge).to_have_accessible_name(f"1 of {exercise_count} coding exercises passed")
    assert export_work(page) | {"exported_at": FROZEN_EXPORT["exported_at"]} == FROZEN_EXPORT

    entry = open_dialog(page).locator("details", has_text=EXERCISE_ID)
    entry.locator("summary").click()
    page.once("dialog", lambda dialog: dialog.accept())
    click_button(entry, "Delete")
    expect(page.locator(".nnbook-progress[data-state=started]")).to_have_count(0)
    assert export_work(page)["entries"] == FROZEN_EXPORT["entries"][:1]


def test_import_keeps_both_sources_of_a_conflict(page, open_device):
    get_textbox(page).fill("local = 1")
    local_export = export_work(page)
    older_export = create_export(source="older = 0", updated_at="2001-01-01T00:00:00Z")
    expect(import_work(page, older_export)).to_contain_text("1 cell already had different code")
    import_work(page, create_export(source="newer = 2", updated_at="2999-01-01T00:00:00Z"))
    (entry,) = export_work(page)["entries"]
    assert entry["source"] == "newer = 2"
    assert {"local = 1", "older = 0"} < {version["source"] for version in entry["versions"]}
    assert entry["passed_source"] == FROZEN_ENTRY["passed_source"]
    expect(get_textbox(page)).to_have_text("newer = 2")

    other_device = open_device()
    import_work(other_device, local_export)
    (entry,) = export_work(other_device)["entries"]
    assert (entry["exercise"], entry["source"]) == (EXERCISE_ID, "local = 1")


def test_invalid_file_is_rejected_whole(open_device):
    page = open_device()
    import_work(page, FROZEN_EXPORT)
    valid_entry = FROZEN_ENTRY | {"exercise": "other.exercise"}
    for content, expected_message in [
        ("", "not valid JSON"),
        (json.dumps(FROZEN_EXPORT)[:-40], "not valid JSON"),
        ("null", "not an export of this book"),
        ({"cells": [], "nbformat": 4}, "not an export of this book"),
        (FROZEN_EXPORT | {"version": 2}, "newer edition of the book: its format version is 2"),
        (FROZEN_EXPORT | {"version": "1"}, '"version" is missing or invalid'),
        (FROZEN_EXPORT | {"entries": {}}, '"entries" is not a list'),
        (FROZEN_EXPORT | {"entries": [valid_entry, None]}, '"chapter" of entry 2'),
        (create_export(source=3), '"source" of entry 1'),
        (create_export(updated_at="never"), '"updated_at" of entry 1'),
        (create_export(versions=[{"source": "x"}]), '"versions" of entry 1'),
    ]:
        alert = import_work(page, content).get_by_role("alert").first
        expect(alert).to_contain_text(expected_message)
    assert export_work(page)["entries"] == FROZEN_EXPORT["entries"]


def test_imported_markup_is_displayed_as_text(open_device):
    page, markup = open_device(), "<img src=missing.png>"
    version = FROZEN_ENTRY["versions"][0] | {"source": markup, "reason": markup}
    content = create_export(chapter=markup, exercise=markup, source=markup, versions=[version])
    dialog = import_work(page, content)
    expect(dialog.get_by_text(markup)).to_have_count(4)
    expect(dialog.locator("img")).to_have_count(0)


def test_full_storage_is_reported_and_recovers(page):
    page.evaluate(FILL_STORAGE)
    get_textbox(page).fill("unsaved = 1")
    alert = get_exercise(page).get_by_role("alert")
    expect(alert).to_contain_text("storage is full")
    assert export_work(page)["entries"][0]["source"] == "unsaved = 1"

    page.evaluate("localStorage.removeItem('filler0')")
    get_textbox(page).fill("saved = 2")
    expect(alert).to_be_empty()
    page.reload()
    expect(get_textbox(page)).to_have_text("saved = 2")


def test_blocked_storage_is_reported_and_warns_before_unload(page):
    page.evaluate(BLOCK_STORAGE + ";0")
    get_textbox(page).fill("unsaved = 1")
    expect(get_exercise(page).get_by_role("alert")).to_contain_text("storage is blocked")
    with page.expect_download() as download:
        click_button(get_exercise(page), "Export")
    assert json.loads(download.value.path().read_bytes())["entries"][0]["source"] == "unsaved = 1"
    with page.expect_event("dialog") as dialog:
        page.close(run_before_unload=True)
    assert dialog.value.type == "beforeunload"
    dialog.value.accept()


def test_damaged_storage_item_stays_reachable(open_device):
    page = open_device()
    import_work(page, create_export())
    page.evaluate("""() => {
        const key = Object.keys(localStorage).find((key) => key.startsWith("nnbook.work"));
        localStorage.setItem(key, '{"source": "truncated');
    }""")
    page.reload()
    (entry,) = export_work(page)["entries"]
    assert entry["exercise"] == EXERCISE_ID
    assert entry["versions"][0]["source"] == '{"source": "truncated'


def test_copies_under_different_prefixes_have_separate_work(open_device, site, site_url):
    page, copy_url = open_device(), f"{site_url}copy/"
    import_work(page, FROZEN_EXPORT)

    def serve_copy(route):
        route.fulfill(path=site / route.request.url.removeprefix(copy_url).split("?")[0])

    page.route(f"{copy_url}**", serve_copy)
    page.goto(copy_url + GLOSSARY_PATH)
    assert export_work(page)["entries"] == []
    import_work(page, create_export(source="in_copy = 1"))
    page.goto(site_url + GLOSSARY_PATH)
    assert export_work(page)["entries"] == FROZEN_EXPORT["entries"]
