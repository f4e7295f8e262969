"""Extend nbval: run each chapter's printed solutions, and fail on errors that it ignores."""

import ast
from collections import defaultdict

import nbformat
import pytest
from markdown_it import MarkdownIt
from nbval.plugin import IPyNbCell, IPyNbFile

# `nnbook.exercises.check` displays an incorrect verdict. This replacement raises on one.
STRICT_CHECK = """
def check(name, answer):
    from nnbook.exercises import grade

    verdict = grade(name, answer)
    assert verdict.status == "right", f"{name}: {verdict}"
"""

# NNBOOK_CHECK_PROSE enables the hidden cells' assertions about the prose.
# nbval fails a cell only on an `error` message. IPython sends none for a UsageError (such as an
# unknown magic) or for a shell command with a non-zero exit status, unless configured as here.
KERNEL_SETUP = """
__import__("os").environ["NNBOOK_CHECK_PROSE"] = "1"
get_ipython().show_usage_error = lambda error: get_ipython()._showtraceback(
    type(error), error, [f"UsageError: {error}"]
)
get_ipython().system_raise_on_error = True
"""
KERNEL_SETUP_TIMEOUT_SECONDS = 60
CONFIGURED_KERNEL = pytest.StashKey[object]()


def iter_fences(markdown):
    """Yield the info string and content of each top-level fenced block in `markdown`."""
    for token in MarkdownIt().parse(markdown):
        if token.type == "fence":
            yield token.info.strip(), token.content


def iter_python_blocks(markdown):
    """Yield the source of each Python block in `markdown`, including those inside directives."""
    for info, content in iter_fences(markdown):
        if info in ("python", "{code-block} python"):
            yield content
        elif info.startswith("{"):
            yield from iter_python_blocks(content)


def find_check_calls(source):
    """Return the source of each call of `check` in `source`."""
    return [
        ast.unparse(node)
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "check"
    ]


def build_solution_scripts(notebook):
    """Map each exercise label to its solution's code, followed by its stub's `check` calls."""
    blocks, checks, label = defaultdict(list), defaultdict(list), None
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            for info, content in iter_fences(cell.source):
                if info.startswith("{exercise}"):
                    label = content.partition(":label:")[2].split()[0]
                elif info.startswith("{solution}"):
                    blocks[info.split()[1]] += iter_python_blocks(content)
        elif label and "check(" in cell.source:
            checks[label] += find_check_calls(cell.source)
    scripts = {label: blocks[label] + checks[label] for label in [*blocks, *checks]}
    return {label: "\n".join(parts) for label, parts in scripts.items() if parts}


@pytest.fixture(scope="session")
def solution_scripts(pytestconfig):
    """The scripts that nbval runs for the printed solutions of all chapters."""
    return [
        script
        for path in sorted(pytestconfig.rootpath.glob("chapters/*.ipynb"))
        for script in build_solution_scripts(nbformat.read(path, as_version=4)).values()
    ]


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed:
        for label, script in build_solution_scripts(collector.nb).items():
            report.result.append(
                IPyNbCell.from_parent(
                    collector,
                    name=f"Solution {label}",
                    cell_num=len(report.result),
                    cell=nbformat.v4.new_code_cell(STRICT_CHECK + script),
                    options=defaultdict(bool),
                )
            )
    return report


def configure_kernel(collector):
    """Run `KERNEL_SETUP` once in the kernel of the notebook `collector`."""
    kernel = collector.kernel
    if collector.stash.get(CONFIGURED_KERNEL, None) is not kernel:
        message_id = kernel.execute_cell_input(KERNEL_SETUP, allow_stdin=False)
        kernel.await_reply(message_id, timeout=KERNEL_SETUP_TIMEOUT_SECONDS)
        collector.stash[CONFIGURED_KERNEL] = kernel


def validate_outputs(item):
    """Fail the executed cell `item` if its outputs show a failure that nbval ignores."""
    outputs = item.test_outputs
    # Warnings, logged errors, and exceptions in threads and finalizers appear only on stderr.
    if stderr := "".join(output.text for output in outputs if output.get("name") == "stderr"):
        item.raise_cell_error("The cell wrote to stderr", stderr)
    raised = any(output.output_type == "error" for output in outputs)
    if item.options["check_exception"] and not raised:
        item.raise_cell_error("The cell is marked raises-exception but raised no exception")
    for output in outputs:
        data = output.get("data", {})
        if "nnbook-verdict" in data.get("text/html", "") and data["text/plain"].startswith("Right"):
            item.raise_cell_error("The exercise's check accepts the unedited stub")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    if not isinstance(item, IPyNbCell):
        return (yield)
    if item.options["skip"]:
        item.raise_cell_error("The cell is marked nbval-skip, but every cell must run")
    configure_kernel(item.parent)
    result = yield
    validate_outputs(item)
    return result
