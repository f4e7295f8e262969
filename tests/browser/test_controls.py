"""The controls and the status region of the chapters' live figures."""

import json
import re

import pytest
from playwright.sync_api import expect

PHONE_VIEWPORT = {"width": 390, "height": 844}


def open_figure(page):
    """Return the page's first live figure, once it is ready."""
    figure = page.locator(".nnbook-live").first
    expect(figure).to_have_attribute("data-state", "ready")
    return figure


def get_slider(figure, label):
    return figure.get_by_role("slider", name=label, exact=True)


def get_readout(figure, label):
    return figure.locator(".widget-slider", has_text=label).locator(".widget-readout")


@pytest.fixture(scope="module")
def ramp_figure(open_page, site_url):
    url = f"{site_url}chapters/04-training-step-by-step.html"
    with open_page(url, viewport=PHONE_VIEWPORT) as page:
        yield open_figure(page)


def test_selection_readout_is_not_editable(ramp_figure):
    readout = get_readout(ramp_figure, "Learning rate")
    expect(readout).to_have_attribute("contenteditable", "false")
    get_slider(ramp_figure, "Learning rate").press("ArrowRight")
    expect(readout).to_have_text("0.03")
    readout.click()
    ramp_figure.page.keyboard.type("9")
    assert readout.text_content() == "0.03"


def test_warning_replaces_status_beside_controls(ramp_figure):
    status = ramp_figure.get_by_role("status")
    learning_rate = get_slider(ramp_figure, "Learning rate")
    learning_rate.press("End")
    expect(status).to_contain_text("Training diverged")
    status_top = status.bounding_box()["y"]
    assert status_top - learning_rate.bounding_box()["y"] < PHONE_VIEWPORT["height"] / 4

    get_slider(ramp_figure, "Seed").press("ArrowRight")
    expect(status).to_contain_text("ended worse than it began")
    learning_rate.press("Home")
    expect(status).to_contain_text("Live")


def test_readout_accepts_unicode_minus(visit_page, site_url):
    figure = open_figure(visit_page(f"{site_url}chapters/02-gradient-descent.html"))
    readout = get_readout(figure, "Start v₁")
    for text, key in [("−1.00", "Enter"), ("−0.20", "Tab")]:
        previous_numbers = figure.get_attribute("data-numbers") or ""
        readout.fill(text)
        readout.press(key)
        expect(figure).not_to_have_attribute("data-numbers", previous_numbers)
        expect(figure).to_have_attribute("data-numbers", re.compile("loss"))
        expect(readout).to_have_text(text)


def test_round_slider_ends_at_fold_count(visit_page, site_url):
    figure = open_figure(visit_page(f"{site_url}chapters/07-honest-evaluation.html"))
    for key, fold_count in [("End", 10), ("Home", 2)]:
        get_slider(figure, "Folds").press(key)
        expect(get_slider(figure, "Round")).to_have_attribute("aria-valuemax", f"{fold_count}.0")
        if key == "End":
            get_slider(figure, "Round").press("End")
        expect(get_readout(figure, "Round")).to_have_text(str(fold_count))
        expect(figure).to_contain_text(f"Round {fold_count} of {fold_count}")
    assert json.loads(figure.get_attribute("data-numbers"))["validate"] == "15.0"
