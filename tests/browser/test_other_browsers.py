"""The main paths in Firefox and WebKit, through WebDriver: Playwright needs its own builds."""

import os
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

TIMEOUT_SECONDS = 180
EXERCISE = '[data-exercise="neurons.deep"]'
FIGURE = ".nnbook-live"

# Selenium's WebKitGTK driver triggers this by itself.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")


@contextmanager
def start_firefox(find_program):
    options = webdriver.FirefoxOptions()
    options.binary_location = find_program("firefox-esr", "firefox")
    options.add_argument("-headless")
    service = webdriver.FirefoxService(find_program("geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def start_webkit(find_program):
    """WebKitGTK has no headless mode, so it runs on a virtual display."""
    driver_path = find_program("WebKitWebDriver")
    command = [find_program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as display_server:
        try:
            display = f":{display_server.stdout.readline().strip()}"
            environment = {**os.environ, "DISPLAY": display, "GDK_BACKEND": "x11"}
            environment["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"  # emulating a GPU is slow
            service = webdriver.WebKitGTKService(driver_path, env=environment)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            display_server.terminate()


@pytest.fixture(scope="module", params=[start_firefox, start_webkit], ids=["firefox", "webkit"])
def driver(request, find_program, site_url):
    with request.param(find_program) as driver:
        driver.get(f"{site_url}chapters/01-line-to-network.html")
        yield driver


def wait_until(driver, predicate, message):
    ignored_exceptions = [StaleElementReferenceException]
    wait = WebDriverWait(driver, TIMEOUT_SECONDS, ignored_exceptions=ignored_exceptions)
    return wait.until(lambda _: predicate(), message)


def wait_for_element(driver, selector):
    """Return the first element that matches `selector`, scrolled into view."""
    element = wait_until(driver, lambda: driver.find_element(By.CSS_SELECTOR, selector), selector)
    script = "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})"
    driver.execute_script(script, element)
    return element


def find_textbox(driver):
    wait_for_element(driver, EXERCISE)
    return wait_for_element(driver, f"{EXERCISE} [role=textbox]")


def press_shortcut(driver, modifier, key):
    webdriver.ActionChains(driver).key_down(modifier).send_keys(key).key_up(modifier).perform()


def type_answer(driver, source):
    """Replace the exercise's code with `source`, which is one line."""
    textbox = find_textbox(driver)
    textbox.click()
    press_shortcut(driver, Keys.CONTROL, "a")
    # Each key event is slow in WebKit on a virtual display, so only the last character is one.
    driver.execute_script("document.execCommand('insertText', false, arguments[0])", source[:-1])
    webdriver.ActionChains(driver).send_keys(source[-1]).perform()
    wait_until(driver, lambda: textbox.text == source, f"the editor does not hold {source!r}")


def test_figure_goes_live_and_responds(driver):
    figure = wait_for_element(driver, FIGURE)
    wait_until(driver, lambda: figure.get_attribute("data-state") in ("ready", "error"), "loading")
    assert figure.get_attribute("data-state") == "ready", figure.text
    output = figure.find_element(By.CLASS_NAME, "nnbook-output")
    initial_html = output.get_property("innerHTML")
    wait_for_element(driver, f"{FIGURE} [role=slider]").send_keys(Keys.ARROW_RIGHT)
    wait_until(driver, lambda: output.get_property("innerHTML") != initial_html, "no new frame")
    assert output.find_elements(By.TAG_NAME, "svg")


def test_exercise_is_checked(driver):
    type_answer(driver, "check('neurons.deep', lambda *args: 0)")
    wait_for_element(driver, f"{EXERCISE} button.nnbook-primary").click()
    wait_for_element(driver, f'{EXERCISE} .nnbook-verdict[data-status="wrong"]')

    source = "from nnbook.exercises.neurons import deep; check('neurons.deep', deep.solution)"
    type_answer(driver, source)
    press_shortcut(driver, Keys.SHIFT, Keys.ENTER)
    wait_for_element(driver, f'{EXERCISE} .nnbook-verdict[data-status="right"]')


def test_edit_survives_reload(driver):
    type_answer(driver, "edited_value = 42")
    driver.refresh()
    assert find_textbox(driver).text == "edited_value = 42"


def test_service_worker_caches_page(driver):
    wait_for_element(driver, 'html[data-offline="ready"]')
