"""Live figures in the browser, with a scene that can loop forever, diverge or raise."""

import gzip
import json

import pytest
from playwright.sync_api import expect

INFINITE_SLOPE, DIVERGING_SLOPE, RAISING_SLOPE = 7, 8, 9
SET_SLOPES = """async (figure, slopes) => {
    const manager = await window.nnbook.widgetManager;
    const model = await manager.get_model(JSON.parse(figure.dataset.controls).slope.id);
    for (const slope of slopes) model.set("value", slope);
}"""


@pytest.fixture(scope="module")
def url(sample_book, serve_directory):
    return serve_directory(sample_book.html_directory) + "chapters/figure.html"


@pytest.fixture(scope="module")
def page(open_page, url):
    with open_page(url, has_touch=True, viewport={"width": 375, "height": 800}) as page:
        yield page


@pytest.fixture
def figure(page):
    figure = page.locator(".nnbook-live")
    expect(figure).not_to_have_attribute("data-state", "loading")
    figure.evaluate(SET_SLOPES, [0, 1])
    expect(figure).to_have_attribute("data-state", "ready")
    return figure


def read_numbers(figure):
    encoded_numbers = json.loads(figure.get_attribute("data-numbers"))
    return {name: float(text) for name, text in encoded_numbers.items()}


def test_slider_supports_keyboard(figure):
    figure.get_by_role("slider", name="Slope").press("ArrowRight")
    expect(figure).to_contain_text("slope 2, intercept 0, step 2")
    expect(figure.get_by_role("slider")).to_have_attribute("aria-valuetext", "2.00")


def test_slider_supports_touch(figure):
    track = figure.locator(".noUi-base")
    box = track.bounding_box()
    track.tap(position={"x": box["width"] * 5 / 9, "y": box["height"] / 2})
    expect(figure).to_contain_text("slope 5, intercept 0, step 2")


def test_dropdown_passes_value_to_scene(figure):
    for label, value in [("some", 2), ("none", 0)]:
        figure.get_by_label("Intercept").select_option(label)
        expect(figure).to_contain_text(f"intercept {value}, step 2")


def test_rapid_changes_are_coalesced(figure):
    initial_run_count = read_numbers(figure)["run_count"]
    figure.evaluate(SET_SLOPES, [2, 3, 4, 5] * 25 + [6])
    expect(figure).to_have_attribute("data-state", "ready")
    assert read_numbers(figure) == {"slope": 6, "run_count": initial_run_count + 2}


def test_fast_drag_keeps_frame_visible_and_renders_last_value(page, figure):
    heights = figure.locator(".nnbook-output").evaluate_handle("""container => {
        const heights = [];
        const recordHeight = () =>
            heights.push(container.querySelector("svg") ? container.offsetHeight : 0);
        new MutationObserver(recordHeight).observe(container, { childList: true });
        return heights;
    }""")
    figure.get_by_role("slider").hover()
    track = figure.locator(".noUi-base").bounding_box()
    page.mouse.down()
    for slope in [6, 0, 6, 0, 4]:
        page.mouse.move(track["x"] + track["width"] * slope / 9, track["y"], steps=6)
    page.mouse.up()
    expect(figure).to_contain_text("slope 4, intercept 0, step 2")
    expect(figure).to_have_attribute("data-state", "ready")
    assert read_numbers(figure)["slope"] == 4
    (height,) = set(heights.json_value())
    assert height > 0


def test_control_change_cancels_streaming_run(figure):
    text = figure.locator(".nn-text")
    figure.evaluate(SET_SLOPES, [INFINITE_SLOPE])
    expect(text).to_contain_text(f"slope {INFINITE_SLOPE}")
    expect(text).not_to_have_text(text.text_content())
    figure.evaluate(SET_SLOPES, [3])
    expect(text).to_have_text("slope 3, intercept 0, step 2")


def test_divergence_displays_warning(figure):
    figure.evaluate(SET_SLOPES, [DIVERGING_SLOPE])
    expect(figure.locator(".nn-warning")).to_have_text("The loss is not finite.")


def test_scene_error_is_displayed_and_recoverable(page, figure):
    with page.expect_console_message():
        figure.evaluate(SET_SLOPES, [RAISING_SLOPE])
    expect(figure.get_by_role("status")).to_contain_text("ValueError: <b>too steep</b>")
    assert "too steep" in page.errors.pop()  # otherwise the page's teardown fails
    figure.evaluate(SET_SLOPES, [2])
    expect(figure).to_contain_text("slope 2, intercept 0, step 2")
    expect(figure.get_by_role("status")).to_contain_text("Live")


def test_equations_render_with_widgets(page, figure):
    expect(page.locator("#equation-eq-line mjx-math")).to_be_visible()
    expect(figure.get_by_role("slider")).to_be_visible()


def test_mathjax_loads_local_extensions_and_font_ranges(page):
    # \boldsymbol needs an extension, and \mathbb and \mathfrak each need a font range.
    equation = page.locator("#equation-eq-fonts")
    expect(equation.locator("mjx-math")).to_have_text("𝜽∈ℝ∖𝔤")
    assert equation.locator("mjx-utext, mjx-merror").count() == 0


def select_mathjax_menu_item(equation, *labels):
    equation.click(button="right")
    for label in labels:
        item = equation.page.locator(".CtxtMenu_MenuItem", has_text=label).last
        item.hover()  # opens a submenu, which a click would close again
    item.click()


def test_mathjax_menu_loads_local_svg_renderer_and_speech(visit_page, url):
    page = visit_page(url.replace("figure.html", "other.html"))
    equation = page.locator("mjx-container")
    select_mathjax_menu_item(equation, "Math Settings", "Math Renderer", "SVG")
    expect(equation).to_have_attribute("jax", "SVG")
    select_mathjax_menu_item(equation, "Options", "Semantic Enrichment")
    expect(equation).to_have_attribute("data-semantic-speech-none", "2 cubed")


def test_solution_expands_by_keyboard(page):
    solution = page.locator(".solution")
    collapsed_height = solution.bounding_box()["height"]
    solution.get_by_role("button").press("Enter")
    expect(solution.get_by_text("Divide by the input.")).to_be_in_viewport()
    assert solution.bounding_box()["height"] > collapsed_height


def test_mobile_menu_links_to_other_pages(visit_page, url):
    page = visit_page(
        url.replace("figure.html", "start.html"), viewport={"width": 375, "height": 800}
    )
    page.locator(".bd-header-article .primary-toggle").click()
    expect(page.get_by_role("link", name="Glossary", exact=True)).to_be_in_viewport()


def test_quiz_typesets_math_and_displays_feedback(visit_page, url):
    quiz = visit_page(url.replace("figure.html", "other.html")).locator(".nnbook-quiz")
    expect(quiz.locator("mjx-math")).to_be_visible()
    expect(quiz.get_by_text("Three twos.")).to_be_hidden()
    quiz.get_by_text("eight").click()
    expect(quiz.get_by_text("Three twos.")).to_be_visible()


def assert_static_fallback(page):
    expect(page.get_by_role("img", name="A straight line")).to_be_visible()
    expect(page.get_by_text("Slope: 1")).to_be_visible()
    expect(page.get_by_text("To make this figure live")).to_be_visible()
    expect(page.get_by_role("slider")).to_be_hidden()


def test_static_fallback_without_javascript(visit_page, url):
    assert_static_fallback(visit_page(url, java_script_enabled=False))


def test_static_fallback_on_file_url(visit_page, sample_book):
    assert_static_fallback(
        visit_page((sample_book.html_directory / "chapters" / "figure.html").as_uri())
    )


def test_static_fallback_in_print(visit_page, url):
    page = visit_page(url)
    expect(page.get_by_text("To make this figure live")).to_be_hidden()
    page.emulate_media(media="print")
    assert_static_fallback(page)


def open_with_failed_download(visit_page, url, pattern, handle_request):
    """Return the figure of a page whose first request for `pattern` goes to `handle_request`."""
    page = visit_page(url.replace("figure.html", "start.html"))
    page.context.route(pattern, handle_request, times=1)
    page.goto(url)
    return page.locator(".nnbook-live")


def assert_retry_recovers(figure, message):
    status = figure.get_by_role("status")
    expect(status).to_contain_text(message)
    assert "http" not in status.inner_text()
    expect(figure.get_by_role("img", name="A straight line")).to_be_visible()
    figure.get_by_role("button", name="Retry").press("Enter")
    expect(figure).to_have_attribute("data-state", "ready")
    figure.page.errors.clear()
    figure.evaluate(SET_SLOPES, [2])
    expect(figure).to_contain_text("slope 2, intercept 0, step 2")
    expect(figure.get_by_role("button", name="Retry")).to_be_hidden()


@pytest.mark.parametrize(
    ("pattern", "handle_request"),
    [
        ("**/numpy-*.bin", lambda route: route.fulfill(status=503)),
        ("**/wasm-*.bin", lambda route: route.fulfill(body=gzip.compress(b"not WebAssembly"))),
        ("**/pyodide-lock.json", lambda route: route.abort()),
        ("**/worker.js*", lambda route: route.abort()),
    ],
    ids=["numpy", "wasm", "lock_file", "worker"],
)
def test_retry_recovers_from_failed_python_download(visit_page, url, pattern, handle_request):
    figure = open_with_failed_download(visit_page, url, pattern, handle_request)
    assert_retry_recovers(figure, "Python could not be loaded.")


def test_retry_recovers_from_failed_widget_download(visit_page, url):
    figure = open_with_failed_download(visit_page, url, "**/require.js", lambda r: r.abort())
    assert_retry_recovers(figure, "The controls could not be loaded.")


def test_terminate_rejects_calls_and_leaves_figure_running(page, figure):
    outcomes = page.evaluate("""async () => {
        const worker = window.nnbook.createPythonWorker();
        const counter = await worker.createPythonObject("itertools", "count");
        const getErrorName = (promise) => promise.then(() => "none", ({ name }) => name);
        const exceptionName = await getErrorName(counter.call("missing_method"));
        const infiniteCall = worker.createPythonObject("builtins", "exec", "while True: pass");
        worker.terminate();
        const laterCall = counter.call("__next__");
        const abortNames = await Promise.all([infiniteCall, laterCall].map(getErrorName));
        const newCounter = await worker.createPythonObject("itertools", "count", 5);
        const value = await newCounter.call("__next__");
        worker.terminate();
        return [exceptionName, ...abortNames, value];
    }""")
    assert outcomes == ["PythonError", "AbortError", "AbortError", 5]
    figure.evaluate(SET_SLOPES, [4])
    expect(figure).to_contain_text("slope 4, intercept 0, step 2")


def run_python(page, source):
    """Run `source` in the figures' worker, and return the value that it assigns to `result`."""
    return page.evaluate(
        """async (source) => {
            const expression = "(exec(source, names := {}), [names['result']])[1]";
            const { createPythonObject } = window.nnbook;
            const list = await createPythonObject("builtins", "eval", expression, { source });
            return list.call("pop");
        }""",
        source,
    )


def test_startup_imports_only_bytecode(page, figure):
    source = """
import os, sys, numpy.random, nnbook.browser.session, nnbook.exercises
specs = [getattr(module, "__spec__", None) for module in list(sys.modules.values())]
result = {
    spec.name: spec.origin.endswith(".pyc") or os.path.exists(spec.cached)
    for spec in specs
    if spec and str(spec.origin).endswith((".py", ".pyc"))
}
"""
    is_compiled = run_python(page, source)
    assert {"asyncio", "numpy.random", "nnbook.scenes.marks"} <= is_compiled.keys()
    # A standard library module in this list belongs in bundles.COMPILED_STDLIB_MODULES.
    assert [name for name in is_compiled if not is_compiled[name]] == []


def test_bundles_keep_public_modules_and_docstrings(page, figure):
    source = """
import csv, numpy as np
np.testing.assert_allclose(np.fft.ifft(np.fft.fft([1, 2])), np.linalg.solve(np.eye(2), [1, 2]))
result = [np.ma.median([1, 2, 6]), np.polynomial.Polynomial([1, 2])(3), "mean" in np.mean.__doc__]
"""
    assert run_python(page, source) == [2, 7, True]
