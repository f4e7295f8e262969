"""Fixtures that read code and equations from the chapters, and differentiate with SymPy."""

import ast
import json
import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import sympy as sp
from sympy.parsing.sympy_parser import implicit_multiplication, parse_expr, standard_transformations

CHAPTER_DIRECTORY = Path(__file__).parents[2] / "chapters"
LAYOUT_COMMANDS = re.compile(
    r"\\(begin|end)\{aligned\}|\\\\(\[\w+\])?|\\([Bb]ig[lr]?|q?quad|[,; ])|&|\{\}"
)
LATEX_COMMANDS = r"\\(?:[td]?frac|times|cdot|leftarrow)"
# Applied in order. With "}{" as division, \frac{a}{b} becomes (a)/(b) at any nesting depth.
LATEX_OPERATORS = [
    (r"\\tfrac12", "(1/2)"),
    (r"\}\{", ")/("),
    (r"\\[td]?frac", ""),
    (r"\\(times|cdot)", "*"),
    (r"\^", "**"),
    (r"\{", "("),
    (r"\}", ")"),
]


@cache
def read_cells(chapter_number, cell_type):
    """Return the source of each cell of `cell_type` in a chapter."""
    (path,) = CHAPTER_DIRECTORY.glob(f"{chapter_number:02}-*.ipynb")
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == cell_type]


def find_definition(chapter_number, name):
    """Return the chapter's first top-level function definition or assignment of `name`."""
    for source in read_cells(chapter_number, "code"):
        for node in ast.parse(source).body:
            if isinstance(node, ast.FunctionDef) and node.name == name:
                return node
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == name:
                return node
    raise LookupError(f"Chapter {chapter_number} does not define {name!r}.")


def find_latex(chapter_number, label):
    """Return the equation `label`, or all display equations in the solution of exercise `label`."""
    markdown = "\n".join(read_cells(chapter_number, "markdown"))
    if label.startswith("ex-"):
        ((_, solution),) = re.findall(rf"(?ms)^(`+)\{{solution\}} {label}\n(.*?)^\1$", markdown)
        return ",".join(re.findall(r"\$\$([^$]*)\$\$", solution))
    (latex,) = re.findall(rf"\$\$([^$]*)\$\$ *\({label}\)", markdown)
    return latex


@pytest.fixture(scope="session")
def load_definitions():
    def load_definitions(chapter_number, names, **variables):
        """Execute the definitions of the space-separated `names`, with `variables` as globals."""
        namespace = {"np": np, "pairwise": pairwise, **variables}
        module = ast.Module([find_definition(chapter_number, name) for name in names.split()])
        exec(compile(module, f"<chapter {chapter_number}>", "exec"), namespace)
        return SimpleNamespace(**namespace)

    return load_definitions


@pytest.fixture(scope="session")
def parse_equation():
    def parse_equation(chapter_number, label, substitutions, index=-1):
        """Convert one side of a printed equation to a SymPy expression.

        The LaTeX is split at `=`, `\\leftarrow` and commas, and `index` selects a non-empty part.
        `substitutions` maps LaTeX fragments to values, and must cover everything in that part
        except numbers and arithmetic. Whitespace and layout commands are ignored.
        """

        def normalize_latex(latex):
            return "".join(LAYOUT_COMMANDS.sub("", latex).split())

        text, values = normalize_latex(find_latex(chapter_number, label)), {}
        fragments = {normalize_latex(latex): value for latex, value in substitutions.items()}

        def replace_fragment(match):
            if match[0] not in fragments:
                return match[0]
            name = f"value{len(values)}"
            values[name] = sp.sympify(fragments[match[0]])
            return f" {name} "

        # The last alternative keeps a one-letter fragment from matching inside a command name.
        patterns = [*map(re.escape, sorted(fragments, key=len, reverse=True)), LATEX_COMMANDS]
        text = re.sub("|".join(patterns), replace_fragment, text)
        parts = [part.strip(". ") for part in re.split(r"=|\\leftarrow|,", text)]
        text = [part for part in parts if part][index]
        for pattern, replacement in LATEX_OPERATORS:
            text = re.sub(pattern, replacement, text)
        assert re.fullmatch(r"(value|[\d ()+*/.-])+", text), f"{label} has unknown terms: {text!r}"
        return parse_expr(text, values, (*standard_transformations, implicit_multiplication))

    return parse_equation


class ReLU(sp.Function):
    """max(0, z). It differentiates much faster than nested `sympy.Max` expressions."""

    @classmethod
    def eval(cls, z):
        return max(z, sp.S.Zero) if z.is_Number else None

    def fdiff(self, argindex=1):
        return sp.Heaviside(self.args[0])


@pytest.fixture(scope="session")
def apply_relu():
    """The symbolic ReLU of each element of an array."""
    return np.vectorize(ReLU, otypes=[object])


@pytest.fixture(scope="session")
def assert_gradients():
    def assert_gradients(actual_gradients, compute_loss, parameters):
        """Compare `actual_gradients` with SymPy's derivatives of `compute_loss(*parameters)`."""
        arrays = [sp.symarray(f"p{index}", array.shape) for index, array in enumerate(parameters)]
        point = {
            symbol: sp.Float(value)
            for symbols, values in zip(arrays, parameters, strict=True)
            for symbol, value in zip(symbols.flat, values.flat, strict=True)
        }
        loss = compute_loss(*arrays)
        for actual, symbols in zip(actual_gradients, arrays, strict=True):
            expected = np.array([float(loss.diff(s).xreplace(point)) for s in symbols.flat])
            assert expected.any(), "The expected gradient is zero. Choose other parameters."
            np.testing.assert_allclose(
                actual, expected.reshape(symbols.shape), rtol=1e-9, atol=1e-12, strict=True
            )

    return assert_gradients


@pytest.fixture
def rng():
    """With this seed, each ReLU layer in the tests has active and inactive units, and none dead."""
    return np.random.default_rng(43)
