"""The sample book's notebook in JupyterLab, where the kernel runs the scene."""

import json
import secrets
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def lab_url(chromium, sample_book_factory):
    book = sample_book_factory()
    home, token = book.directory / "jupyter", secrets.token_hex()
    jupyter_paths = {
        f"JUPYTER_{name}_DIR": str(home / name) for name in ("CONFIG", "DATA", "RUNTIME")
    }
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        f"--IdentityProvider.token={token}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(
        command, cwd=book.directory, env={**book.environment, **jupyter_paths}
    ) as process:
        try:
            # The server writes this HTML file after its JSON file is complete.
            while not any(home.glob("RUNTIME/jpserver-*-open.html")):
                assert process.poll() is None, "JupyterLab did not start"
                time.sleep(0.1)
            server = json.loads(next(home.glob("RUNTIME/jpserver-*.json")).read_bytes())
            yield f"{server['url']}lab/tree/chapters/figure.ipynb?token={token}"
        finally:
            process.terminate()


def test_live_figure_and_markdown_render_in_jupyterlab(visit_page, lab_url):
    page = visit_page(lab_url, viewport={"width": 1280, "height": 1600})
    expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible()
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")

    text = page.locator(".nn-text")
    expect(text).to_have_text("slope 1, intercept 0, step 2")
    curve = page.get_by_role("img", name="A straight line")
    initial_html = curve.inner_html()
    page.get_by_role("slider", name="Slope").press("ArrowRight")
    expect(text).to_have_text("slope 2, intercept 0, step 2")
    assert curve.inner_html() != initial_html

    # The slider's minimum is 0, so a parsed negative number is clamped to it.
    page.locator(".widget-readout").fill("−6.00")
    page.keyboard.press("Enter")
    expect(text).to_have_text("slope 0, intercept 0, step 2")

    page.get_by_role("slider").press("End")
    expect(page.get_by_role("alert").filter(has_text="<b>too steep</b>")).to_be_visible()

    markdown_cell = page.locator(".jp-MarkdownCell .myst").last
    expect(markdown_cell).to_contain_text("A third is 0.33 or so.")
    expect(markdown_cell.locator(".katex-display", has_text="y = w x")).to_be_visible()
    expect(markdown_cell.get_by_text("Divide by the input.")).to_be_hidden()
    markdown_cell.get_by_text("Solution to").click()
    expect(markdown_cell.get_by_text("Divide by the input.")).to_be_visible()


@pytest.mark.parametrize("is_playing", [False, True])
def test_playground_asks_to_rerun_cell_after_kernel_restart(visit_page, lab_url, is_playing):
    page = visit_page(lab_url + "&reset", viewport={"width": 1400, "height": 1000})
    expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible()
    page.evaluate("""async () => {
        const notebook = jupyterapp.shell.currentWidget.content;
        notebook.activeCellIndex = 1;
        const source = "from nnbook.playground import Playground; Playground()";
        notebook.activeCell.model.sharedModel.setSource(source);
        await jupyterapp.commands.execute("notebook:run-cell");
    }""")
    page.locator(".nnp[data-state=paused] .nnp-step").click()
    expect(page.locator(".nnp-epoch")).to_have_text("1")
    if is_playing:
        page.locator(".nnp-play").click()
        expect(page.locator(".nnp")).to_have_attribute("data-state", "playing")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.session.kernel.restart()")
    if not is_playing:
        page.locator(".nnp-step").click()
    expect(page.locator(".nnp").get_by_role("alert")).to_have_text(
        "The kernel has restarted or stopped. Run the cell again."
    )
    expect(page.locator(".nnp").get_by_role("button", name="Retry")).to_be_hidden()
    page.evaluate("jupyterapp.commands.execute('notebook:run-cell')")
    page.locator(".nnp[data-state=paused] .nnp-step").click()
    expect(page.locator(".nnp-epoch")).to_have_text("1")
