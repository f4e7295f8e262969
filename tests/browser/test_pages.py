"""Invariants of every page of the built book. Each page is loaded once."""

import json
import math
import re
from itertools import zip_longest
from pathlib import Path

import pytest
from playwright.sync_api import expect
from sphinx_external_toc.parsing import parse_toc_yaml

from nnbook.scenes.rendering.playback import unpack_player
from nnbook.scenes.rendering.svg import to_html
from nnbook.site.assets import Asset

PAGES = list(parse_toc_yaml(Path(__file__).parents[2] / "_toc.yml"))
AXE = Asset("axe-core", "4.14.2", ("axe.min.js",))
# Expands every drop-down, and removes thousands of elements that are redundant for axe:
# the descendants of formulas and SVG images, and all but the first code token of each colour.
PREPARE_FOR_AXE = """() => {
    const selectAll = (selector) => document.querySelectorAll(`article ${selector}`);
    for (const element of selectAll("details")) element.open = true;
    for (const element of selectAll(".toggle-hidden")) element.classList.remove("toggle-hidden");
    for (const graphic of selectAll(":is(mjx-math, mjx-assistive-mml, [role=img] svg)")) {
        const { width, height } = graphic.getBoundingClientRect();
        graphic.dataset.size = `display: inline-block; width: ${width}px; height: ${height}px`;
    }
    for (const graphic of selectAll("[data-size]")) {
        graphic.style = graphic.dataset.size;
        graphic.replaceChildren();
    }
    const styleKeys = new Set();
    for (const token of selectAll(".highlight pre span")) {
        const styleKey = `${token.className} ${token.closest(".admonition, .cell > *")?.className}`;
        if (styleKeys.has(styleKey)) token.replaceWith(token.textContent);
        styleKeys.add(styleKey);
    }
}"""
RUN_AXE = """async (options) => {
    const { violations } = await axe.run("article.bd-article", options);
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .flatMap(({ id, nodes }) =>
            nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`));
}"""
READ_CONTROLS = """async (figure) => {
    const manager = await window.nnbook.widgetManager;
    const values = {};
    for (const [name, { id, trait }] of Object.entries(JSON.parse(figure.dataset.controls))) {
        values[name] = (await manager.get_model(id)).get(trait);
    }
    return values;
}"""


@pytest.fixture(scope="module", params=PAGES, ids=lambda name: Path(name).name)
def page(request, open_page, site_url):
    with open_page(f"{site_url}{request.param}.html", reduced_motion="reduce") as page:
        expect(page.locator(".nnbook-live[data-state=loading]")).to_have_count(0)
        yield page


def change_control(figure):
    """Change the first slider by a key press, or another control if actual is no slider."""
    if (sliders := figure.get_by_role("slider")).count():
        initial_values = figure.evaluate(READ_CONTROLS)
        sliders.first.press("ArrowRight")
        if figure.evaluate(READ_CONTROLS) == initial_values:  # it was at its maximum
            sliders.first.press("ArrowLeft")
    elif (dropdowns := figure.get_by_role("combobox")).count():
        dropdowns.first.select_option(
            index=int(dropdowns.first.evaluate("select => !select.selectedIndex"))
        )
    else:
        figure.locator(".nnbook-controls :is(button:not(.mod-active), input)").first.click()


def test_figures_update_and_match_cpython(page):
    for figure in page.locator(".nnbook-live").all():
        player = unpack_player(figure.get_attribute("data-spec"))
        frame = figure.locator(".nnbook-output .nn-frame")
        initial_html = frame.inner_html()
        change_control(figure)
        expect(figure).to_have_attribute("data-numbers", re.compile("."))
        expect(figure).to_have_attribute("data-state", "ready")
        assert frame.inner_html() != initial_html, player.spec.alt

        values = figure.evaluate(READ_CONTROLS)
        expected = player.start(values, seconds=math.inf)["numbers"]
        actual = json.loads(figure.get_attribute("data-numbers"))
        assert expected, f"no numbers to compare: {player.spec.alt}"
        assert {name: float(text) for name, text in actual.items()} == pytest.approx(
            {name: float(text) for name, text in expected.items()}, rel=1e-6, abs=1e-9, nan_ok=True
        ), player.spec.alt


def has_different_frames(spec, first_values, second_values):
    return any(
        None in (first, second) or to_html(first, alt="") != to_html(second, alt="")
        for first, second in zip_longest(
            spec.generate_frames(first_values), spec.generate_frames(second_values)
        )
    )


def test_every_control_changes_frames(page):
    for figure in page.locator(".nnbook-live").all():
        spec = unpack_player(figure.get_attribute("data-spec")).spec
        values = figure.evaluate(READ_CONTROLS)
        for name, control in json.loads(figure.get_attribute("data-controls")).items():
            low, high = ({**values, name: bound} for bound in control["bounds"])
            assert has_different_frames(spec, low, high), f"{name} has no effect: {spec.alt}"


def test_all_math_is_typeset(page):
    assert page.locator("article .math:not(:has(mjx-container))").all_text_contents() == []
    # MathJax renders an undefined command in red.
    assert page.locator("mjx-merror, mjx-assistive-mml [mathcolor=red]").all_text_contents() == []


def test_page_has_no_horizontal_overflow_on_mobile(page):
    page.set_viewport_size({"width": 360, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_axe_reports_no_serious_violations_in_either_theme(page):
    page.evaluate((AXE.fetch() / "axe.min.js").read_text(encoding="utf-8") + ";0")
    page.evaluate(PREPARE_FOR_AXE)
    page.add_style_tag(content="* { transition: none !important }")
    axe_options = {"resultTypes": ["violations"]}
    violations = page.evaluate(RUN_AXE, axe_options)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    colour_rules = ["color-contrast", "link-in-text-block"]
    violations += page.evaluate(RUN_AXE, {**axe_options, "runOnly": colour_rules})
    assert not violations, "\n".join(violations)


def test_page_has_no_console_errors_or_external_requests(page):
    errors, page.errors = page.errors, []
    assert errors == []
