"""Keyboard focus, the drawer on a phone, and printing."""

import re

from playwright.sync_api import expect

PHONE_VIEWPORT = {"width": 390, "height": 844}
A4_CONTENT_VIEWPORT = {"width": 718, "height": 1000}
# A formula is a tab stop only if the arrow keys are needed to scroll it.
COUNT_FORMULA_TAB_STOPS = """(formulas) => {
    const tabStops = formulas.filter((formula) => formula.tabIndex >= 0);
    const isScrolling = (formula) => formula.scrollWidth > formula.clientWidth;
    return {
        unnecessary: tabStops.filter((formula) => !isScrolling(formula)).length,
        scrolling: tabStops.filter(isScrolling).length,
    };
}"""
# Chromium dispatches beforeprint and afterprint only around `page.pdf`, which blocks the test.
RECORD_PRINT_THEME = """() => window.addEventListener("beforeprint", () => {
    window.printTheme = document.documentElement.dataset.theme;
})"""
FIND_CLIPPED_BLOCKS = """(blocks) => blocks
    .filter((block) => block.scrollWidth > block.clientWidth + 1 && block.clientWidth > 0)
    .map((block) => block.textContent.slice(0, 80))"""


def test_formulas_are_tab_stops_only_when_they_scroll(visit_page, site_url):
    page = visit_page(f"{site_url}chapters/03-backpropagation.html")
    formulas = page.locator("article mjx-container")
    assert formulas.count() > 100
    assert formulas.evaluate_all(COUNT_FORMULA_TAB_STOPS)["unnecessary"] == 0

    page.set_viewport_size({"width": 240, "height": 800})
    expect(page.locator("article mjx-container[tabindex='0']").first).to_be_attached()
    assert formulas.evaluate_all(COUNT_FORMULA_TAB_STOPS)["unnecessary"] == 0


def test_header_buttons_have_focus_outline(visit_page, site_url):
    page = visit_page(f"{site_url}chapters/glossary.html")
    page.keyboard.press("Tab")
    buttons = page.locator(".bd-header-article button:visible").all()
    assert "Download this page" in [button.get_attribute("aria-label") for button in buttons]
    for button in buttons:
        button.focus()
        assert button.evaluate("button => getComputedStyle(button).outlineStyle") == "solid"


def test_contents_link_closes_drawer_and_focuses_section(visit_page, site_url):
    page = visit_page(f"{site_url}chapters/api.html", viewport=PHONE_VIEWPORT)
    page.locator(".secondary-toggle").click()
    drawer = page.locator("#pst-secondary-sidebar-modal")
    drawer.get_by_role("link", name="The core").click()
    expect(drawer).to_be_hidden()
    expect(page.locator("section:has(> h2)", has=page.locator("#the-core"))).to_be_focused()
    expect(page.get_by_role("heading", name="The core")).to_be_in_viewport()


def test_print_is_light_unfolded_and_unclipped(visit_page, site_url):
    url = f"{site_url}chapters/15-when-training-goes-wrong.html"
    page = visit_page(url, color_scheme="dark", viewport=A4_CONTENT_VIEWPORT)
    page.evaluate("document.documentElement.dataset.mode = 'dark'")
    page.evaluate(RECORD_PRINT_THEME)
    page.pdf(page_ranges="1")
    assert page.evaluate("window.printTheme") == "light"
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")

    cure = page.locator(".tag_hide-cell .cell_output").first
    assert not cure.evaluate("element => element.checkVisibility()")
    page.emulate_media(media="print")
    assert cure.evaluate("element => element.checkVisibility()")
    code_blocks = page.locator("article pre")
    assert any(re.search(".{90}", text) for text in code_blocks.all_text_contents())
    assert code_blocks.evaluate_all(FIND_CLIPPED_BLOCKS) == []
