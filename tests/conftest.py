"""A small book with the real _config.yml and a copy of the package that tests may modify."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

ROOT = Path(__file__).parents[1]
TOC = """\
format: jb-book
root: chapters/start
chapters: [{file: chapters/figure}, {file: chapters/other}, {file: chapters/glossary}]
"""
START_PAGE = """\
# Start with a gradient

In São Paulo, `gradient` is code. Gradient descent follows *gradients*, and a gradient is a slope.
Mars is a planet.
"""
GLOSSARY_PAGE = """\
# Glossary

```{glossary}
gradient
  The slopes.

gradient descent
  Stepping against the gradient.

MARS
  A sum of hinges.
```
"""
FIGURE_CELL = """\
import ipywidgets
import numpy as np

from nnbook.live import live
from nnbook.scenes.sample import draw_line

controls = {
    "slope": ipywidgets.FloatSlider(1, min=0, max=9, step=1, description="Slope"),
    "intercept": ipywidgets.Dropdown(options={"none": 0, "some": 2}, description="Intercept"),
}
live(draw_line, controls, given={"x": np.linspace(0, 1, 5)}, alt="A straight line")
"""
MARKDOWN_CELL = """\
A third is {eval}`f"{1 / 3:.2f}"` or so.

$$ y = w x $$ (eq-line)

$$ \\boldsymbol{\\theta} \\in \\mathbb{R} \\setminus \\mathfrak{g} $$ (eq-fonts)

````{exercise} Slope
:label: ex-slope
Find $w$ in {eq}`eq-line`.
````

````{solution} ex-slope
:class: dropdown
Divide by the input.
````
"""
QUIZ_CELL = """\
from nnbook.exercises import quiz

quiz("What is $2^3$?", {"eight": "Three twos.", "six": "That is a product."}, answer="A")
"""


@dataclass
class SampleBook:
    directory: Path

    @property
    def html_directory(self):
        return self.directory / "_build" / "html"

    @property
    def package(self):
        return self.directory / "library" / "nnbook"

    @property
    def environment(self):
        ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
        return {**os.environ, **ascii_locale, "PYTHONPATH": str(self.package.parent)}

    def write_file(self, name, text):
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")

    def write_notebook(self, name, *cells):
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        title = new_markdown_cell(f"# {name.title()}")
        notebook = new_notebook(cells=[title, *cells], metadata={"kernelspec": kernel})
        self.write_file(f"chapters/{name}.ipynb", nbformat.writes(notebook))

    def build(self, **env_overrides):
        """Run `jupyter-book build .`, with stderr redirected to stdout."""
        return subprocess.run(
            [shutil.which("jupyter-book", path=Path(sys.executable).parent), "build", "."],
            cwd=self.directory,
            env={**self.environment, **env_overrides},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def read_html(self, name):
        return (self.html_directory / "chapters" / f"{name}.html").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def sample_book_factory(tmp_path_factory):
    def create_book():
        book = SampleBook(tmp_path_factory.mktemp("book"))
        shutil.copytree(ROOT / "nnbook", book.package)
        shutil.copy(ROOT / "tests/site/sample_scene.py", book.package / "scenes" / "sample.py")
        shutil.copy(ROOT / "_config.yml", book.directory)
        book.write_file("_toc.yml", TOC)
        book.write_file("chapters/start.md", START_PAGE)
        book.write_file("chapters/glossary.md", GLOSSARY_PAGE)
        book.write_notebook("figure", new_code_cell(FIGURE_CELL), new_markdown_cell(MARKDOWN_CELL))
        book.write_notebook(
            "other",
            new_code_cell(QUIZ_CELL),
            new_code_cell("from nnbook import __version__\nprint('região', __version__)"),
            new_code_cell("hidden_value = 6 * 7", metadata={"tags": ["remove-cell"]}),
            new_markdown_cell("The answer is {eval}`hidden_value`."),
        )
        for unlisted_path in ("venv/lib/README.md", ".venv/README.md", "chapters/my notes.md"):
            book.write_file(unlisted_path, "No title, and a [broken link](nowhere.md).")
        return book

    return create_book


@pytest.fixture(scope="session")
def sample_book(sample_book_factory):
    """The sample book, built under a locale that is not UTF-8. Tests must not modify it."""
    book = sample_book_factory()
    result = book.build()
    assert result.returncode == 0, result.stdout
    return book
