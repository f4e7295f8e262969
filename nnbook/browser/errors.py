"""Describe an exception in terms of the reader's own lines."""

import linecache
import traceback

from nnbook.browser.libraries import find_missing_library, join_names

MAX_FRAME_COUNT = 4


def register_source(cell_id: str, source: str) -> str:
    """Make `source` available to tracebacks, and return the file name to compile it with."""
    filename = get_filename(cell_id)
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    return filename


def get_filename(cell_id: str) -> str:
    return f"<cell {cell_id}>"


def describe_missing_libraries(libraries: set[str]) -> str:
    """Explain that code needs `libraries`, as the predicate of a sentence."""
    text = (
        f"needs {join_names(libraries)}, which the browser does not have. "
        "Download the notebook to run it in Jupyter."
    )
    if "matplotlib" in libraries:
        text += (
            " A matplotlib figure cannot be redrawn here. To plot in the page, end the cell with"
            " Panel([Line(x, y)]), both imported from nnbook.scenes.marks."
        )
    return text


def describe_exception(error: BaseException, cell_id: str) -> tuple[str, int | None]:
    """Return the text for `error`, and the innermost line of the cell `cell_id` that raised it."""
    filename = get_filename(cell_id)
    if isinstance(error, SyntaxError) and error.filename in (filename, "<unknown>", None):
        line = error.lineno or 1
        code = linecache.getline(filename, line).strip()
        return f"{type(error).__name__}: {error.msg}\nline {line}: {code}", line

    details = traceback.TracebackException.from_exception(error)
    text = "".join(details.format_exception_only()).strip()
    if isinstance(error, ModuleNotFoundError) and (
        library := find_missing_library(error.name or "")
    ):
        text += f"\nThis code {describe_missing_libraries({library})}"
    frames = [frame for frame in details.stack if frame.filename.startswith("<cell ")]
    locations = [
        f"line {frame.lineno}{'' if frame.filename == filename else ' of another cell'}"
        f"{'' if frame.name == '<module>' else f', in {frame.name}'}: {frame.line}"
        for frame in frames
    ]
    lines = [frame.lineno for frame in frames if frame.filename == filename]
    unique_locations = list(dict.fromkeys(locations))  # recursion repeats a frame
    return "\n".join([text, *unique_locations[-MAX_FRAME_COUNT:]]), lines[-1] if lines else None
