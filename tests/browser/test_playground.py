"""The playground in the built book, where Pyodide trains the network."""

import json
import re

import pytest
from playwright.sync_api import expect

from nnbook.scenes.playground import (
    EXPERIMENTS,
    Change,
    Run,
    Settings,
    State,
    read_link,
    replay,
    write_link,
)

PAGE_PATH = "chapters/13-playground.html"


def get_button(page, name):
    return page.locator(".nnp").get_by_role("button", name=name, exact=True)


def wait_for_epoch(page, epoch):
    expect(page.locator(".nnp[data-state=paused] .nnp-epoch")).to_have_text(str(epoch))


def read_dialog(page, name):
    get_button(page, name).click()
    expect(page.locator(".nnp dialog[open]")).to_be_visible()
    text = page.locator(".nnp dialog[open] textarea").input_value()
    get_button(page, "Close").click()
    return text


def read_scores(page):
    texts = json.loads(page.locator(".nnp").get_attribute("data-scores"))
    return {name: float(text) for name, text in texts.items()}


def open_link(page, state):
    get_button(page, "Link").click()
    page.get_by_role("textbox", name="Link").fill(write_link(state))
    get_button(page, "Open").click()
    wait_for_epoch(page, state.epoch)


def draw_point(page):
    get_button(page, "A").click()
    page.locator(".nnp-map").click()
    get_button(page, "A").click()  # deselects the brush


def count_points(link):
    return len(Run(read_link(link)).points)


def is_unobscured(locator):
    """Whether the element is topmost at its centre and near its corners, inside the viewport."""
    return locator.evaluate("""element => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return [[0.5, 0.5], [0.2, 0.2], [0.8, 0.8]].every(([u, v]) =>
            element.contains(document.elementFromPoint(x + u * width, y + v * height)));
    }""")


@pytest.fixture(scope="module")
def shared_page(open_page, site_url):
    clipboard = ["clipboard-read", "clipboard-write"]
    with open_page(site_url + PAGE_PATH, has_touch=True, permissions=clipboard) as page:
        wait_for_epoch(page, 0)
        yield page


@pytest.fixture
def page(shared_page):
    """The shared page, reset to epoch 1 of the default run, since starting Pyodide is slow."""
    shared_page.set_viewport_size({"width": 1366, "height": 768})
    shared_page.keyboard.press("Escape")  # a test that failed may have left a dialog open
    get_button(shared_page, "Reset").click()
    wait_for_epoch(shared_page, 0)
    open_link(shared_page, State(epoch=1))
    return shared_page


def test_link_reproduces_edited_run(page, visit_page):
    snapshot_script = "document.querySelector('.nnp-surface').toDataURL()"
    initial_snapshot = page.evaluate(snapshot_script)
    get_button(page, "Play").click()
    page.wait_for_function("document.querySelector('.nnp-epoch').textContent > 3")
    get_button(page, "Pause").click()
    expect(get_button(page, "Play")).to_be_visible()
    assert page.evaluate(snapshot_script) != initial_snapshot

    # The edge from the last hidden unit to output B is horizontal, and to its left.
    get_button(page, "Output B").hover()  # scrolls to it
    box = get_button(page, "Output B").bounding_box()
    page.mouse.click(box["x"] - 50, box["y"] + box["height"] / 2)
    page.keyboard.type("-2.5\n")
    get_button(page, "B").click()
    box = page.locator(".nnp-map").bounding_box()
    page.locator(".nnp-map").click(position={"x": box["width"] * 0.75, "y": box["height"] * 0.25})
    page.get_by_label("Learning rate").select_option("0.1")
    get_button(page, "Step").click()

    link = read_dialog(page, "Link")
    state = read_link(link)
    weight, point, rate = state.changes
    assert weight.values == (2, 1, 2, -2.5) and rate.values == (0.1,)
    assert point.values == pytest.approx((1, 1, 1), abs=0.03)
    assert read_scores(page) == pytest.approx(replay(state).scores(), rel=1e-9)
    expect(page).to_have_url(link)

    reopened_page = visit_page(link)
    wait_for_epoch(reopened_page, state.epoch)
    assert read_scores(reopened_page) == read_scores(page)
    expect(reopened_page.get_by_label("Learning rate")).to_have_value("0.1")
    expect(reopened_page.locator(".nnp-map")).to_be_in_viewport()


def test_copied_script_prints_displayed_losses(page, capsys):
    page.get_by_label("Optimiser").select_option(label="Adam")
    page.get_by_label("Dropout").select_option(label="20%")
    page.get_by_label("Classes").select_option("3")
    get_button(page, "Step").click()
    get_button(page, "Python").click()
    get_button(page, "Copy").click()
    expect(page.locator(".nnp dialog[open]").get_by_role("status")).to_have_text("Copied.")
    get_button(page, "Close").click()
    script = page.evaluate("navigator.clipboard.readText()")
    assert "dropout=0.2" in script and "classes=3" in script and "Adam(" in script
    exec(script, {})
    training, _, test, _ = page.locator(".nnp [role=cell]").all_inner_texts()
    assert capsys.readouterr().out == "".join(
        f"{label}: training loss {training}\n{label}: test loss {test}\n"
        for label in ("on screen", "retrained")
    )


def test_script_loads_displayed_weights_of_chaotic_run(page, capsys):
    settings = Settings(dataset="spiral", hidden=(8, 8), activation="relu", optimizer="adam")
    open_link(page, State(settings, epoch=600))
    exec(read_dialog(page, "Python"), {})
    training, _, test, _ = page.locator(".nnp [role=cell]").all_inner_texts()
    expected = f"on screen: training loss {training}\non screen: test loss {test}\n"
    assert capsys.readouterr().out.startswith(expected)


def test_undo_restores_points_and_preserves_training(page):
    draw_point(page)
    get_button(page, "Step").click()
    link = read_dialog(page, "Link")
    page.get_by_label("Guided experiment").select_option("width")
    expect(page.locator(".nnp-notice")).to_contain_text("Undo brings them back")
    expect(get_button(page, "Clear")).to_be_disabled()
    get_button(page, "Undo").click()
    assert read_dialog(page, "Link") == link
    get_button(page, "Undo").click()
    link = read_dialog(page, "Link")
    assert (read_link(link).epoch, count_points(link)) == (2, 0)


def test_reload_during_playback_restores_points(page):
    get_button(page, "Play").click()
    draw_point(page)
    page.wait_for_url(re.compile(":point:"))
    point_epoch = read_link(page.url).changes[0].epoch
    page.wait_for_url(lambda url: read_link(url).epoch > point_epoch)
    expect(get_button(page, "Pause")).to_be_visible()
    page.reload()
    expect(page.locator(".nnp[data-state=paused] .nnp-clear")).to_be_enabled()
    link = read_dialog(page, "Link")
    assert count_points(link) == 1 and read_link(link).epoch > point_epoch


def test_reload_at_section_anchor_restores_points(page):
    draw_point(page)
    page.wait_for_url(re.compile(":point:"))
    page.evaluate("""new Promise((resolve) => {
        addEventListener("hashchange", () => resolve());
        location.hash = "#summary";
    })""")
    page.reload()
    wait_for_epoch(page, 1)
    assert count_points(read_dialog(page, "Link")) == 1


def test_retry_loads_python_and_opens_link(browser, site_url):
    # Not a monitored page, because the failed request is a console error.
    with browser.new_context(service_workers="block") as context:
        context.set_default_timeout(120_000)
        context.route("**/*numpy*", lambda route: route.abort())
        page = context.new_page()
        page.goto(site_url + PAGE_PATH + write_link(State(epoch=3)))
        expect(get_button(page, "Retry")).to_be_visible()
        expect(page.locator(".nnp").get_by_role("alert")).to_have_text(
            re.compile(r"^Python could not be loaded\. [^/]*$")  # no URL
        )
        context.unroute("**/*numpy*")
        get_button(page, "Retry").press("Enter")
        wait_for_epoch(page, 3)
        expect(get_button(page, "Retry")).to_be_hidden()
        expect(get_button(page, "Play")).to_be_focused()
        expect(page.locator(".nnp").get_by_role("alert")).to_be_empty()


def test_keyboard_edits_network_and_adds_point(page):
    get_button(page, "Add a unit to layer 2").press("Enter")
    expect(get_button(page, "Layer 2, unit 3")).to_be_visible()
    expect(get_button(page, "Add a unit to layer 2")).to_be_focused()
    get_button(page, "Input x₁x₂").press("Space")
    expect(get_button(page, "Input x₁x₂")).to_have_attribute("aria-pressed", "true")
    page.get_by_label("Activation").select_option(label="ReLU")
    page.get_by_role("slider", name="Noise").press("ArrowRight")

    get_button(page, "Layer 2, unit 3").press("Enter")
    page.keyboard.type("1.5")
    expect(page.locator(".nnp").get_by_label("bias")).to_have_value("1.5")
    page.keyboard.press("Escape")
    page.keyboard.press("Enter")  # closes the editor
    page.keyboard.press("Enter")
    page.keyboard.type("-99\n")
    expect(get_button(page, "Layer 2, unit 3")).to_have_attribute(
        "title", "Dead: zero on every training row"
    )
    get_button(page, "A").press("Enter")
    for key in "ArrowRight", "ArrowUp", "Enter":
        page.locator(".nnp-map").press(key)

    state = read_link(read_dialog(page, "Link"))
    assert (state.settings.sizes, state.settings.noise) == ((3, 4, 3, 2), 0.15)
    assert state.changes == (Change(0, "weight", (1, 2, 0, -99)), Change(0, "point", (0.1, 0.1, 0)))


def test_touch_adds_point_on_mobile_viewport(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.locator("[data-dataset=blank-numbers]").tap()
    expect(page.locator(".nnp-notice")).to_contain_text("no rows yet")
    get_button(page, "+1").tap()
    page.locator(".nnp-map").tap()
    get_button(page, "Step").tap()
    wait_for_epoch(page, 1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize(("width", "height"), [(390, 844), (360, 640), (844, 390)])
def test_map_and_play_button_stay_visible_on_mobile_viewport(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    controls = [
        get_button(page, "New data"),
        get_button(page, "Spiral"),
        get_button(page, "Input x₁x₂"),
        page.get_by_label("Learning rate"),
        page.get_by_label("Guided experiment"),
    ]
    for control in controls:
        control.evaluate("element => element.scrollIntoView({behavior: 'instant', block: 'end'})")
        assert is_unobscured(control), control
        assert is_unobscured(page.locator(".nnp-map")), control
        assert is_unobscured(get_button(page, "Play")), control
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_back_to_top_is_hidden_only_over_playground(page):
    page.set_viewport_size({"width": 390, "height": 844})
    button = page.locator("#pst-back-to-top")
    scroll_script = "element => element.scrollIntoView({behavior: 'instant'})"
    # The theme displays the button after an upward scroll.
    for selector in "#exercises", "#summary":
        page.locator(selector).evaluate(scroll_script)
        page.evaluate("new Promise(requestAnimationFrame)")
    expect(button).to_be_visible()
    page.locator(".nnp-data").evaluate(scroll_script)
    expect(button).to_be_hidden()


def test_layout_fits_laptop_viewport(page):
    box = page.locator(".nnp").bounding_box()
    assert box["height"] < 700 and box["x"] + box["width"] <= 1366
    assert page.evaluate("document.documentElement.scrollWidth") <= 1366


def test_diverging_trial_shows_warning(page):
    page.get_by_label("Guided experiment").select_option("rate")
    expect(page.locator(".nnp").get_by_text(EXPERIMENTS["rate"].question)).to_be_visible()
    get_button(page, "Rate 3").click()
    expect(page.locator(".nnp-notice")).to_contain_text(
        "diverged in epoch 1: at a learning rate of 3"
    )
    expect(get_button(page, "Play")).to_be_disabled()


@pytest.mark.parametrize(
    ("link", "notice"),
    [(write_link(State())[:-30], "damaged"), ("#playground=1" + "0" * 100_000, "too long")],
    ids=["truncated", "oversized"],
)
def test_invalid_link_shows_notice_and_preserves_run(page, link, notice):
    draw_point(page)
    expected_link = read_dialog(page, "Link")
    page.evaluate("link => { location.hash = link }", link)
    expect(page.locator(".nnp-notice")).to_contain_text(notice)
    expect(page).to_have_url(expected_link)
    assert read_dialog(page, "Link") == expected_link


def test_fallback_shows_in_print_file_url_and_no_javascript(page, visit_page, site, site_url):
    expect(page.locator(".nnp-fallback")).to_be_hidden()
    page.emulate_media(media="print")
    file_page = visit_page((site / PAGE_PATH).as_uri())
    for static_page in page, file_page, visit_page(site_url + PAGE_PATH, java_script_enabled=False):
        expect(static_page.locator(".nnp-fallback [role=img]")).to_be_visible()
        expect(static_page.locator(".nnp-fallback")).to_contain_text("To make this figure live")
        expect(static_page.locator(".nnp")).to_be_hidden()
    page.emulate_media(media="screen")
