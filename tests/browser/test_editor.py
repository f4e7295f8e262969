"""Editing and running chapter 4's cells through the page's controls."""

import json
import re

import pytest
from playwright.sync_api import expect

from nnbook.site.assets import Asset

CHAPTER = "04-training-step-by-step"
CHAPTER_PATH = f"chapters/{CHAPTER}.html"
EXERCISE_ID = "stepwise.r_squared"
AXE = Asset("axe-core", "4.14.2", ("axe.min.js",))
RUN_AXE = """async (include) => {
    const { violations } = await axe.run({ include }, { resultTypes: ["violations"] });
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .flatMap(({ id, nodes }) =>
            nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`));
}"""

# On a slow machine, the editor's timeout for the figures would expire during the test.
DISABLE_LONG_TIMEOUTS = """window.setTimeout = new Proxy(setTimeout, {
    apply: (method, _, args) => (args[1] >= 30_000 ? 0 : method(...args)),
})"""


class Cell:
    """A page object for one editable cell."""

    def __init__(self, page, data):
        self.id, self.source = data["id"], data["source"]
        self.element = page.locator(f'[data-cell-id="{self.id}"]')
        self.textbox = self.element.get_by_role("textbox")
        self.output = self.element.locator(".nnbook-cell-output")
        self.status = self.element.locator(".nnbook-run-status")
        self.stale_note = self.element.get_by_text("Out of date")
        self._run_label = "Check" if data["exercise"] else "Run"

    def get_button(self, name):
        return self.element.get_by_role("button", name=name, exact=True)

    def set_source(self, source):
        self.textbox.press("ControlOrMeta+a")
        self.element.page.keyboard.insert_text(source)

    def run_source(self, source=None):
        if source is not None:
            self.set_source(source)
        self.get_button(self._run_label).click()
        expect(self.get_button("Stop")).to_be_hidden()


def find_cell(page, text):
    """Return the first editable cell whose source in the book contains `text`."""
    cells = json.loads(page.locator("#nnbook-notebook").text_content())["cells"]
    return Cell(page, next(c for c in cells if c["is_editable"] and text in c["source"]))


def create_answer(expression):
    return f'def answer(y, y_hat):\n    return {expression}\n\ncheck("{EXERCISE_ID}", answer)'


RIGHT_ANSWER = create_answer("1 - np.mean((y - y_hat) ** 2) / y.var()")


@pytest.fixture(scope="module")
def shared_page(open_page, site_url):
    with open_page(site_url + CHAPTER_PATH) as page:
        yield page


@pytest.fixture
def page(shared_page):
    """The shared page. Teardown deletes the stored work, and restores the book's outputs."""
    yield shared_page
    shared_page.emulate_media(media="screen", color_scheme="light")
    shared_page.evaluate("""() => {
        document.querySelector("dialog.nnbook-work")?.close();
        for (const button of document.querySelectorAll(".cell .nnbook-toolbar button")) {
            if (!button.hidden && ["Stop", "Reset"].includes(button.textContent)) button.click();
        }
        localStorage.clear();
        dispatchEvent(new StorageEvent("storage"));
    }""")


@pytest.fixture
def exercise(page):
    return find_cell(page, EXERCISE_ID)


def test_every_exercise_has_textbox_and_buttons(page):
    exercises = page.locator("[data-exercise]").all()
    assert exercises
    for element in exercises:
        expect(element.get_by_role("textbox")).to_have_count(1)
        expect(element.get_by_role("button")).to_have_text(["Check", "Reset"])


def test_check_displays_verdicts_and_records_progress(page, exercise):
    exercise.run_source()
    expect(exercise.output).to_contain_text("Not attempted yet.")
    exercise.run_source(create_answer("np.mean((y - y_hat) ** 2) / y.var()"))
    expect(exercise.output).to_contain_text("Not yet. That is the share left unexplained.")
    expect(exercise.element.get_by_text("✓ Passed")).to_be_hidden()

    exercise.set_source(RIGHT_ANSWER)
    expect(exercise.stale_note).to_be_visible()
    exercise.textbox.press("Shift+Enter")
    expect(exercise.output).to_contain_text("Right.")
    expect(exercise.stale_note).to_be_hidden()
    expect(exercise.textbox).to_be_focused()
    exercise.get_button("Reset").click()
    expect(exercise.element.get_by_text("✓ Passed")).to_be_visible()

    with page.context.new_page() as other_page:
        other_page.goto(page.url.replace(CHAPTER, "glossary"))
        expect(other_page.locator(".nnbook-progress[data-state=started]")).to_contain_text("1/")


def test_check_grades_source_without_check_call(exercise):
    exercise.run_source("def r_squared(y, f):\n    return 1 - np.mean((y - f) ** 2) / y.var()")
    expect(exercise.output).to_contain_text("Right.")


def test_keyboard_edits_without_trap_or_page_shortcuts(page, exercise):
    url = page.url
    exercise.textbox.press("ControlOrMeta+a")
    page.keyboard.type("if 1:\nprint(6 / 3)")
    for key in ("ArrowLeft", "ArrowRight", "Shift+Enter"):
        page.keyboard.press(key)
    expect(exercise.output).to_contain_text("2.0")
    assert exercise.element.locator(".cm-line").all_text_contents() == ["if 1:", "    print(6 / 3)"]
    page.keyboard.press("Tab")
    expect(exercise.get_button("Check")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    expect(exercise.textbox).to_be_focused()
    page.keyboard.press("Shift+Tab")
    expect(exercise.textbox).not_to_be_focused()
    assert page.url == url


@pytest.mark.parametrize("statement", ["b = undefined_name", "b = = 2"])
def test_error_marks_reader_line_until_next_edit(exercise, statement):
    exercise.run_source(f"a = 1\n{statement}\nc = 3")
    expect(exercise.output).to_contain_text("Error on line 2")
    expect(exercise.element.locator(".nnbook-error-line")).to_have_text(statement)
    exercise.textbox.press("x")
    expect(exercise.element.locator(".nnbook-error-line")).to_have_count(0)


def test_failed_dependency_is_marked_and_linked(page):
    split, scaling = find_cell(page, "train, valid ="), find_cell(page, "X_mean, X_sd =")
    split.set_source("train, valid = 1 / 0")
    scaling.run_source()
    expect(split.element.locator(".nnbook-error-line")).to_have_count(1)
    scaling.output.get_by_role("link", name="Go to the cell that failed").click()
    expect(split.element).to_be_in_viewport()


def test_momentum_changes_learning_curve_and_rmse(page):
    fit, curve = find_cell(page, "def fit("), find_cell(page, "learning_curves(")
    rmse, scaling = find_cell(page, "predict_network(X_new)):"), find_cell(page, "X_mean, X_sd =")
    for cell in (curve, rmse):
        cell.run_source()
    book_rmse = rmse.element.locator(".cell_output pre").text_content().strip()
    expect(rmse.output).to_have_text(book_rmse)
    book_path = curve.output.locator("path").first.get_attribute("d")

    source = fit.source.replace("    for _ in", "    step_W = step_v = 0\n    for _ in")
    for name in "Wv":
        update = (
            f"step_{name} = 0.9 * step_{name} + grad_{name}; {name} = {name} - rho * step_{name}"
        )
        source = source.replace(f"{name} = {name} - rho * grad_{name}", update)
    assert source.count("0.9 * step_") == 2
    fit.run_source(source)
    for cell in (curve, rmse):
        expect(cell.stale_note).to_be_visible()
    expect(scaling.stale_note).to_be_hidden()
    expect(page.locator(".cell:has(.nnbook-cell-requires)[data-stale]").first).to_be_visible()

    fit.element.get_by_role("button", name=re.compile(r"Update \d+ outputs below")).click()
    for cell in (curve, rmse):
        expect(cell.stale_note).to_be_hidden()
    assert curve.output.locator("path").first.get_attribute("d") != book_path
    assert float(rmse.output.text_content().split()[-1]) < float(book_rmse.split()[-1])
    expect(curve.element.locator("img")).to_be_hidden()
    expect(curve.element.locator("figcaption")).to_be_visible()

    fit.get_button("Reset").click()
    expect(curve.stale_note).to_be_visible()
    curve.get_button("Reset").click()
    expect(curve.element.locator("img")).to_be_visible()
    expect(curve.stale_note).to_be_hidden()


def test_stop_ends_endless_loop_and_keeps_figure_and_text(page, exercise):
    figure, queued_cell = page.locator(".nnbook-live").first, find_cell(page, "X_mean, X_sd =")
    expect(figure).to_have_attribute("data-state", "ready")
    exercise.set_source("while True: print('flood')")
    exercise.get_button("Check").click()
    expect(exercise.status).to_have_text("Running…")
    queued_cell.get_button("Run").click()
    expect(queued_cell.status).to_have_text("Waiting for another cell…")
    exercise.get_button("Stop").click()
    for cell in (exercise, queued_cell):
        expect(cell.status).to_contain_text("Stopped.")
    expect(exercise.get_button("Check")).to_be_focused()
    expect(exercise.textbox).to_have_text("while True: print('flood')")

    numbers = figure.get_attribute("data-numbers") or ""
    figure.get_by_role("slider").first.press("ArrowRight")
    expect(figure).to_have_attribute("data-numbers", re.compile(rf"^(?!{re.escape(numbers)}$)"))
    expect(figure).to_have_attribute("data-state", "ready")
    exercise.run_source("for index in range(100_000): print(index)")
    expect(exercise.output).to_contain_text("Output cut off")


def test_output_is_text_and_figure_is_sanitised(exercise):
    markup = "<img src=missing.png>"
    exercise.run_source(f"print('{markup}')\nraise ValueError('{markup}')")
    expect(exercise.output.get_by_text(markup)).to_have_count(2)
    expect(exercise.output.locator("img")).to_have_count(0)

    html = (
        f'{markup}<a href="missing">link</a><div style="background:url(missing.png)">kept</div>'
        '<svg onload="console.error(1)"><image href="missing.png"/><rect fill="url(missing#a)"/>'
        '<image href="data:image/png;base64,"/></svg><style>* { color: red }</style>'
    )
    verdict = {"type": "verdict", "status": "wrong", "evidence": markup}
    outputs = [
        {"type": "figure", "html": html},
        verdict | {"message": rf"$\href{{missing}}{{x}}$ `{markup}` $x_2$ for $5 or $6"},
    ]
    exercise.run_source(
        "from nnbook.browser.display import _current_buffer\n"
        f"_current_buffer.get().outputs += {outputs!r}"
    )
    assert exercise.output.locator(".nnbook-cell-figure").inner_html() == (
        'link<div>kept</div><svg><image></image><rect></rect><image href="data:image/png;base64,">'
        "</image></svg>"
    )
    expect(exercise.output.locator("mjx-container")).to_have_count(1)
    expect(exercise.output.locator("code")).to_have_text(markup)
    expect(exercise.output).to_contain_text("for $5 or $6")
    expect(exercise.output.locator("img, a")).to_have_count(0)


def test_sanitiser_preserves_renderer_output(page, exercise):
    exercise.run_source(
        "from nnbook.scenes.marks import *\n"
        "from nnbook.scenes.rendering.svg import to_html\n"
        "x = np.arange(3.0)\n"
        "marks = [Image(np.eye(2), (0, 1), (0, 1), label='i'), Line(x, x, label='f(x)'),\n"
        "    Points(x, x), Bars(x, x), Labels(x, x, ['a', 'b', 'c']), Rule(y=1)]\n"
        "frame = Frame([Panel(marks, y_label='y')], text='t', warning='w')\n"
        "from nnbook.live import still\n"
        "still(frame, alt='f(x)')\n"
        "print(to_html(frame, alt='f(x)'))"
    )
    expected_html = page.evaluate(
        "(innerHTML) => Object.assign(document.createElement('div'), { innerHTML }).innerHTML",
        exercise.output.locator(".nnbook-cell-text").text_content().strip(),
    )
    assert exercise.output.locator(".nnbook-cell-figure").inner_html() == expected_html


def test_imported_code_runs_only_after_run_or_edit(page):
    split, scaling = find_cell(page, "train, valid ="), find_cell(page, "X_mean, X_sd =")
    entry = {
        "chapter": CHAPTER,
        "cell_id": split.id,
        "exercise": None,
        "source": "train, valid = slice(0, 7), slice(7, 9)",
        "original_source": split.source,
        "passed_source": None,
        "updated_at": "2027-01-07T12:00:00Z",
        "versions": [],
    }

    def import_entry():
        content = json.dumps({"format": "nnbook-work", "version": 1, "entries": [entry]}).encode()
        page.get_by_role("button", name="Your work").click()
        file = {"name": "work.json", "mimeType": "application/json", "buffer": content}
        page.locator("dialog input[type=file]").set_input_files(file)
        page.get_by_role("button", name="Close", exact=True).click()
        expect(split.element.get_by_text("This code was imported.")).to_be_visible()

    def get_training_row_count():
        scaling.run_source("print(len(X_raw[train]))")
        return int(scaling.output.text_content())

    import_entry()
    assert get_training_row_count() == 800
    expect(scaling.status).to_contain_text("without the imported code")
    split.get_button("Reset").click()
    split.textbox.press("ControlOrMeta+z")
    assert get_training_row_count() == 800
    split.get_button("Undo").click()
    expect(split.textbox).to_have_text(entry["source"])
    assert get_training_row_count() == 800
    split.run_source()
    assert get_training_row_count() == 7

    split.get_button("Reset").click()
    import_entry()
    split.textbox.press("End")
    split.textbox.press("#")
    assert get_training_row_count() == 7


def test_print_shows_whole_edited_source(page, exercise):
    source = "\n".join(f"line_{index} = '{'x' * 150}'" for index in range(300))
    exercise.set_source(source)
    page.emulate_media(media="print")
    listing = exercise.element.locator(".cell_input pre")
    expect(listing).to_be_visible()
    assert listing.text_content() == source
    assert listing.evaluate("(pre) => pre.scrollWidth <= pre.clientWidth")
    expect(exercise.element.get_by_role("button")).to_have_count(0)
    expect(exercise.textbox).to_have_count(0)


def test_axe_reports_no_serious_violations_in_either_theme(page, exercise):
    failing_cell = find_cell(page, "X_mean, X_sd =")
    failing_cell.run_source("def f(): return 'a' if 1 / 0 else None  # comment\nf()")
    exercise.run_source(RIGHT_ANSWER)
    exercise.run_source(create_answer("0"))
    page.evaluate((AXE.fetch() / "axe.min.js").read_text(encoding="utf-8") + ";0")
    page.add_style_tag(content="* { transition: none !important }")
    selectors = [f'[data-cell-id="{cell.id}"]' for cell in (failing_cell, exercise)]
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        selector_list = [*selectors, ".nnbook-progress", ".nnbook-work-button"]
        violations = page.evaluate(RUN_AXE, selector_list)
        page.get_by_role("button", name="Your work").click()
        page.locator("dialog.nnbook-work summary").first.click()
        violations += page.evaluate(RUN_AXE, ["dialog.nnbook-work"])
        assert not violations, "\n".join([theme, *violations])
        page.keyboard.press("Escape")


def test_phone_starts_worker_on_intent_and_retries_failed_download(visit_page, site_url):
    phone_options = {
        "viewport": {"width": 390, "height": 750},
        "is_mobile": True,
        "has_touch": True,
    }
    page = visit_page(site_url + CHAPTER_PATH, **phone_options)
    exercise = find_cell(page, EXERCISE_ID)
    expect(exercise.textbox).to_be_attached()
    assert len(page.workers) == 1  # the figures' worker

    failing_worker = "self.postMessage({ loadError: 'offline' })"
    page.route(
        "**/worker.js*",
        lambda route: route.fulfill(body=failing_worker, content_type="text/javascript"),
    )
    with page.expect_request("**/worker.js*"):
        exercise.element.scroll_into_view_if_needed()
    exercise.get_button("Check").tap()
    expect(exercise.status).to_contain_text("Python could not be loaded")
    page.unroute("**/worker.js*")

    exercise.textbox.tap()
    exercise.set_source(f"    import numpy  # {'long ' * 30}\n{RIGHT_ANSWER}")
    exercise.textbox.press("ControlOrMeta+Home")
    exercise.get_button("Outdent").tap()
    exercise.get_button("Check").tap()
    expect(exercise.output).to_contain_text("Right.")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_editor_libraries_wait_for_figures(visit_page, site_url):
    page = visit_page(f"{site_url}chapters/glossary.html", viewport={"width": 1280, "height": 300})
    page.route(
        "**/worker.js*", lambda route: route.fulfill(body="", content_type="text/javascript")
    )
    request_urls = []
    page.on("request", lambda request: request_urls.append(request.url))
    page.add_init_script(DISABLE_LONG_TIMEOUTS)
    page.goto(site_url + CHAPTER_PATH)
    expect(page.locator(".nnbook-progress").first).to_be_attached()
    page.evaluate("async () => { await window.nnbook.widgetManager; }")
    page.evaluate("new Promise((resolve) => setTimeout(resolve, 500))")
    assert not [url for url in request_urls if "editor-libraries" in url]
    exercise = find_cell(page, EXERCISE_ID)
    exercise.element.evaluate("(element) => element.scrollIntoView({ behavior: 'instant' })")
    expect(exercise.textbox).to_be_attached()
