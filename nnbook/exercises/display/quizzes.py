"""Multiple-choice questions that need neither JavaScript nor a kernel to give feedback."""

from collections.abc import Mapping
from string import ascii_uppercase

from nnbook.exercises.display.markup import render_callout, render_markdown
from nnbook.scenes.marks import GRAY


def quiz(question: str, options: Mapping[str, str], *, answer: str) -> None:
    """Display a question whose options each expand to show their correctness and explanation.

    Parameters
    ----------
    question : str
        The question. All the text may contain Markdown and ``$...$`` mathematics.
    options : mapping of str to str
        Each option and its explanation, in the order shown. They are lettered from A.
    answer : str
        The letter of the correct option.
    """
    from IPython.display import display

    letters = list(ascii_uppercase[: len(options)])
    if answer not in letters:
        raise ValueError(f"answer must be one of {', '.join(letters)}, not {answer!r}.")
    text, choices = question, ""
    for letter, (option, explanation) in zip(letters, options.items(), strict=True):
        status, heading = ("right", "Right.") if letter == answer else ("wrong", "Not this one.")
        feedback = f"<strong>{heading}</strong> {render_markdown(explanation)}"
        text += f"\n{letter}. {option}"
        choices += (
            f'<details style="border:1px solid {GRAY};border-radius:6px;margin:.4em 0">'
            '<summary style="cursor:pointer;padding:.5em .75em">'
            f"<strong>{letter}.</strong> {render_markdown(option)}</summary>"
            f'<div style="padding:0 .75em .4em">{render_callout(feedback, status)}</div></details>'
        )
    html = (
        '<div class="nnbook-quiz" role="group" aria-label="Quick question">'
        f'<p style="font-weight:600;margin:.5em 0">{render_markdown(question)}</p>{choices}</div>'
    )
    display({"text/html": html, "text/plain": text}, raw=True)
