"""Every runnable cell and every exercise, in Pyodide, against the outputs in the built book."""

import json
import math
import re
from functools import cache
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from nnbook.exercises.grading.registry import get_exercises

CHAPTERS = sorted(path.stem for path in (Path(__file__).parents[2] / "chapters").glob("*.ipynb"))
NUMBER_PATTERN = re.compile(r"-?\d[\d,]*(?:\.(\d*))?(e[-+]?\d+)?")
ROUNDING_ERROR = 1e-7  # a gradient check prints a value below this, which depends on the processor
MOMENTUM_EDITS = {
    "    for _ in range(epochs):": "    u_W = u_v = 0\n    for _ in range(epochs):",
    "W = W - rho * grad_W": "u_W = 0.9 * u_W + grad_W\n        W = W - rho * u_W",
    "v = v - rho * grad_v": "u_v = 0.9 * u_v + grad_v\n        v = v - rho * u_v",
}


@cache
def read_page(site, chapter):
    """Return a chapter's parsed page, and its notebook data."""
    html = (site / "chapters" / f"{chapter}.html").read_text(encoding="utf-8")
    document = BeautifulSoup(html, "html.parser")
    return document, json.loads(document.select_one("#nnbook-notebook").string)


def find_cell(notebook, text):
    (cell,) = (cell for cell in notebook["cells"] if text in cell["source"])
    return cell


@pytest.fixture(scope="module")
def page(open_page, site_url):
    """A page without figures, whose one worker holds every chapter's session."""
    with open_page(f"{site_url}chapters/glossary.html") as page:
        page.evaluate(
            "() => { window.worker = nnbook.createPythonWorker(); window.sessions = {}; }"
        )
        yield page


@pytest.fixture(scope="module")
def run_cell(page):
    """A function that runs a cell, optionally with another source, and returns its outputs."""
    script = """async ([notebook, cellId, sources]) => {
        sessions[notebook.chapter] ??= await worker.createPythonObject(
            "nnbook.browser.session", "Session", notebook);
        return sessions[notebook.chapter].call("run_cell", cellId, sources);
    }"""

    def run(notebook, cell, source=None):
        sources = {} if source is None else {cell["id"]: source}
        return page.evaluate(script, [notebook, cell["id"], sources])["cells"][-1]["outputs"]

    return run


def is_same_number(actual, expected):
    """Compare two matches of NUMBER_PATTERN. The last printed digit may round the other way."""
    a, b = (float(match[0].replace(",", "")) for match in (actual, expected))
    if expected[2]:
        return max(abs(a), abs(b)) < ROUNDING_ERROR or math.isclose(a, b, rel_tol=0.01)
    return abs(a - b) <= (1.01 * 10.0 ** -len(expected[1]) if expected[1] else 0)


def is_same_text(actual, expected):
    """Compare the words, and the numbers in order. A table's layout differs in the browser."""
    actual_numbers, expected_numbers = (
        list(NUMBER_PATTERN.finditer(t)) for t in (actual, expected)
    )
    words = [set(re.findall(r"[^\W\d]+", NUMBER_PATTERN.sub(" ", t))) for t in (actual, expected)]
    return (
        words[0] == words[1]
        and len(actual_numbers) == len(expected_numbers)
        and all(map(is_same_number, actual_numbers, expected_numbers, strict=True))
    )


def get_text(element, selector):
    return " ".join(item.get_text(" ") for item in element.select(selector))


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_runnable_cells_reproduce_notebook_outputs(site, run_cell, chapter):
    document, notebook = read_page(site, chapter)
    mismatches = []
    for cell in notebook["cells"]:
        if not cell["is_editable"] or cell["exercise"]:
            continue
        element = document.select_one(f'.cell[data-cell-id="{cell["id"]}"]')
        outputs = run_cell(notebook, cell)
        figures = [output["html"] for output in outputs if output["type"] == "figure"]
        actual = " ".join(output.get("text", "") for output in outputs)
        expected = "".join(item.get_text() for item in element.select(".cell_output pre"))
        expected += get_text(element, ".cell_output table")
        if element.select(".nnbook-still"):
            captions = ".nn-warning, .nn-text"
            actual += get_text(BeautifulSoup("".join(figures), "html.parser"), captions)
            expected += get_text(element, captions)
        figure_count = len(element.select(".cell_output img, .nnbook-still"))
        if len(figures) != figure_count or not is_same_text(actual, expected):
            mismatches.append((cell["index"], actual, len(figures), expected, figure_count))
    assert mismatches == []


@pytest.mark.parametrize("chapter", CHAPTERS[1:])
def test_exercises_accept_solutions_and_reject_wrong_answers(
    site, run_cell, solution_scripts, chapter
):
    document, notebook = read_page(site, chapter)
    cells = [cell for cell in notebook["cells"] if cell["exercise"]]
    exercise_ids = [element["data-exercise"] for element in document.select("[data-exercise]")]
    index = json.loads((site / "_static" / "exercises.json").read_text())
    assert [cell["exercise"] for cell in cells] == exercise_ids == index[chapter]
    topic = exercise_ids[0].partition(".")[0]
    assert set(exercise_ids) == set(get_exercises(topic))

    def get_verdict(cell, source):
        outputs = run_cell(notebook, cell, source)
        assert outputs[-1]["type"] == "verdict", (cell["exercise"], outputs)
        assert outputs[-1]["exercise"] == cell["exercise"]
        return outputs[-1]

    for cell in cells:
        (solution,) = (script for script in solution_scripts if repr(cell["exercise"]) in script)
        assert get_verdict(cell, cell["source"])["status"] == "unattempted"
        assert get_verdict(cell, cell["source"].replace("...", "0"))["status"] == "wrong"
        verdict = get_verdict(cell, solution)
        assert verdict["status"] == "right", verdict

        exercise = get_exercises(topic)[cell["exercise"]]
        for hint in list(exercise.mistakes)[:1]:
            source = (
                f"from nnbook.exercises import {topic}\n"
                f"check({cell['exercise']!r}, {cell['exercise']}.mistakes[{hint!r}])"
            )
            assert get_verdict(cell, source)["message"] == hint


def test_endless_loop_in_answer_gets_a_verdict(site, run_cell):
    _, notebook = read_page(site, "01-line-to-network")
    cell = find_cell(notebook, "neurons.count")
    (verdict,) = run_cell(notebook, cell, cell["source"].replace("return ...", "while True: pass"))
    assert verdict["status"] == "wrong"
    assert "loop that never ends" in verdict["message"]


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_cells_that_need_a_library_link_to_the_notebook(site, chapter):
    document, notebook = read_page(site, chapter)
    assert (site / "chapters" / notebook["notebook_url"]).is_file()
    for cell in notebook["cells"]:
        note = document.select_one(f'[data-cell-id="{cell["id"]}"] > .nnbook-cell-requires')
        assert (note is not None) == bool(cell["requires"])
        if note:
            assert all(library in note.get_text() for library in cell["requires"])
            assert note.a["href"] == notebook["notebook_url"]


def test_momentum_changes_learning_curve_and_rmse(site, site_url, visit_page):
    chapter = "04-training-step-by-step"
    _, notebook = read_page(site, chapter)
    page = visit_page(f"{site_url}chapters/{chapter}.html")
    training_cell, curve_cell, table_cell = (
        page.locator(f'[data-cell-id="{find_cell(notebook, text)["id"]}"]')
        for text in ("def fit(", "plots.learning_curves(", "plots.show_table(scores")
    )

    def run_in_page(cell):
        cell.get_by_role("button", name="Run", exact=True).click()
        expect(cell).to_contain_text("Done.")
        expect(cell).not_to_have_attribute("data-stale", "")

    def read_results():
        for cell in curve_cell, table_cell:
            run_in_page(cell)
        rmse = re.findall(r"network +(\d\.\d+)", table_cell.inner_text())[-1]  # held-out
        return curve_cell.locator(".nn-frame").inner_html(), float(rmse)

    plain_curve, plain_rmse = read_results()
    source = find_cell(notebook, "def fit(")["source"]
    for old, new in MOMENTUM_EDITS.items():
        source = source.replace(old, new)
    training_cell.scroll_into_view_if_needed()
    training_cell.get_by_role("textbox").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(source)
    run_in_page(training_cell)
    for cell in curve_cell, table_cell:
        expect(cell).to_have_attribute("data-stale", "")

    momentum_curve, momentum_rmse = read_results()
    assert momentum_curve != plain_curve
    assert 0.09 < momentum_rmse < 0.95 * plain_rmse
