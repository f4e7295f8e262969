"""Display the verdict on an answer."""

from html import escape
from typing import Any

from nnbook.exercises.display.markup import render_callout, render_markdown
from nnbook.exercises.grading.exercise import HEADINGS, Verdict
from nnbook.exercises.grading.registry import grade


def check(name: str, answer: Any) -> None:
    """Grade an answer to an exercise, and display the verdict. An incorrect answer never raises.

    Parameters
    ----------
    name : str
        The exercise's ID, as ``"topic.name"``.
    answer : callable or value
        Your function (not a call of it), or the value that the exercise asks for.
    """
    from IPython.display import display

    display(grade(name, answer))


def render_verdict(verdict: Verdict) -> str:
    html = f"<strong>{HEADINGS[verdict.status]}</strong> {render_markdown(verdict.message)}"
    if verdict.evidence:
        html += f'<pre style="white-space:pre-wrap">{escape(verdict.evidence)}</pre>'
    return f'<div class="nnbook-verdict" role="status">{render_callout(html, verdict.status)}</div>'


# Jupyter's display hook is attached here, because the grading layer cannot import this one.
Verdict._repr_html_ = render_verdict  # type: ignore[attr-defined]
