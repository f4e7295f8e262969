"""Show the package's own code in a chapter, so that the page matches the code that runs."""

import inspect
import textwrap
from typing import Any

from IPython.display import display
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer


def show_source(*objects: Any) -> None:
    """Display the source of functions, methods or classes, highlighted."""
    source = "\n\n".join(textwrap.dedent(inspect.getsource(item)) for item in objects)
    # Sphinx and JupyterLab both colour Pygments' class names, each to suit its current theme.
    code = highlight(source, PythonLexer(), HtmlFormatter())
    html = f'<div class="nnbook-source tex2jax_ignore mathjax_ignore">{code}</div>'
    display({"text/html": html, "text/plain": source}, raw=True)
