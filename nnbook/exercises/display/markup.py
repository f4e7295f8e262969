"""HTML for feedback. Backgrounds are translucent, so that they suit light and dark themes."""

from html import escape

from nnbook.scenes.marks import GRAY, GREEN, RED


def render_markdown(text: str) -> str:
    """Render one paragraph of Markdown, with ``$...$`` left for the page's MathJax."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).use(
        dollarmath_plugin,
        allow_space=False,
        allow_digits=False,  # so that "$5 or $6" is not parsed as mathematics
        renderer=lambda tex, _: rf"\({escape(tex)}\)",
    )
    return parser.renderInline(text)


def render_callout(html: str, status: str) -> str:
    """Wrap `html` in a box with the colour of a verdict's `status`."""
    color = {"right": GREEN, "wrong": RED, "unattempted": GRAY}[status]
    return (
        f'<div style="border-left:4px solid {color};background:{color}1f;'
        f'padding:.5em .75em;margin:.25em 0;border-radius:4px">{html}</div>'
    )
