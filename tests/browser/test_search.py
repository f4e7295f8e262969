"""The search page of the built book."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from nnbook.site.search import convert_math_to_text, extract_records


@pytest.fixture(scope="module")
def run_search(open_page, site_url):
    """A function that searches for a query, and returns the page of results."""
    with open_page(f"{site_url}search.html") as page:

        def submit_query(query):
            page.goto(f"{site_url}search.html?{urlencode({'q': query})}")
            expect(page.locator("#nnbook-search-status")).to_contain_text("result")
            return page

        yield submit_query


def get_result_urls(page):
    return page.locator("#search-results a").evaluate_all("links => links.map(link => link.href)")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("learning rate", "02-gradient-descent.html#the-learning-rate"),
        ("regularization", "06-overfitting.html#bias-and-variance"),
        ("early stopping", "06-overfitting.html#early-stopping"),
        ("Adam", "05-deeper-and-faster.html#adam"),
        ("standardize", "04-training-step-by-step.html#standardise"),
        ("read_table", "api.html#nnbook.tables.read_table"),
    ],
)
def test_defining_section_is_first_result(run_search, site_url, query, expected):
    assert get_result_urls(run_search(query))[0] == f"{site_url}chapters/{expected}"


@pytest.mark.parametrize(
    ("british", "american"),
    [("regularisation", "regularization"), ("optimiser", "optimizer"), ("colour", "color")],
)
def test_both_spellings_have_same_results(run_search, british, american):
    expected = get_result_urls(run_search(british))
    assert expected
    assert get_result_urls(run_search(american)) == expected


def test_all_results_load_without_raw_tex(run_search):
    page = run_search("gradient")
    result_count = int(page.locator("#nnbook-search-status").text_content().split()[0])
    excerpts, button = page.locator(".nnbook-result-excerpt"), page.get_by_text("More results")
    assert excerpts.count() < result_count
    while (count := excerpts.count()) < result_count:
        button.click()
        expect(excerpts).not_to_have_count(count)
    expect(button).to_be_hidden()
    assert [text for text in excerpts.all_text_contents() if re.search(r"\\[(\[a-z]", text)] == []


@pytest.mark.parametrize("query", ["zzzqq", "<b>xylophone</b>"])
def test_unknown_word_has_no_results(run_search, query):
    status = run_search(query).locator("#nnbook-search-status")
    assert status.text_content() == f"No results for “{query}”."


def test_search_works_from_file_url(browser, site):
    with browser.new_context() as context:  # unmonitored: Sphinx fails to fetch its excerpts
        page = context.new_page()
        page.goto(f"{(site / 'search.html').as_uri()}?q=gradient")
        expect(page.locator("#search-results a[href*='02-gradient']").first).to_be_visible()


@pytest.mark.parametrize(
    ("tex", "expected"),
    [(r"\(\lambda w\)", "λ w"), (r"\(\Delta = 2\)", "Δ = 2"), (r"\(\frac{a}{b}\)", "…")],
)
def test_convert_math_to_text(tex, expected):
    assert convert_math_to_text(tex) == expected


def test_section_record_excludes_subsections():
    html = (
        '<article><section id="a"><h1>A</h1><p>outer</p>'
        '<section id="b"><h2>B</h2><p>inner</p></section></section></article>'
    )
    records = {record.href: record.html for record in extract_records("page.html", html)}
    assert "inner" in records["page.html#b"]
    assert "outer" in records["page.html#a"] and "inner" not in records["page.html#a"]
