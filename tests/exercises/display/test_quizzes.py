import re

import pytest

from nnbook.exercises import quiz
from nnbook.exercises.display.markup import render_markdown


def test_quiz_marks_only_correct_option(monkeypatch):
    displayed = {}
    monkeypatch.setattr("IPython.display.display", lambda bundle, raw: displayed.update(bundle))
    quiz("Which?", {"one": "too few", "two": "just so", "three": "too many"}, answer="B")
    options = displayed["text/html"].split("<details")[1:]
    assert ["Right." in option for option in options] == [False, True, False]
    assert "just so" in options[1]
    assert displayed["text/plain"] == "Which?\nA. one\nB. two\nC. three"


@pytest.mark.parametrize("answer", ["C", "b", "", "AB"])
def test_quiz_rejects_invalid_answer(answer):
    with pytest.raises(ValueError, match="one of A, B"):
        quiz("Which?", {"one": "no", "two": "yes"}, answer=answer)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("$a_1 < b_1$", r"\(a_1 &lt; b_1\)"),
        ("$2$ or $0.5$", r"\(2\) or \(0.5\)"),
        ("$5 or $6", "$5 or $6"),
        ("`<b>` <i>", "<code>&lt;b&gt;</code> &lt;i&gt;"),
    ],
)
def test_render_markdown_handles_math_currency_and_tags(text, html):
    assert re.sub("</?span.*?>", "", render_markdown(text)) == html
