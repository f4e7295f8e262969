"""Collect a running cell's outputs as JSON values, up to fixed limits."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from contextvars import ContextVar
from typing import Any

from nnbook.exercises.grading.exercise import Verdict
from nnbook.exercises.grading.registry import grade
from nnbook.scenes.marks import Frame, Panel
from nnbook.scenes.rendering.svg import to_html

MAX_TEXT_LENGTH = 20_000
MAX_TEXT_LINES = 500
MAX_FIGURE_COUNT = 12
MAX_FIGURE_LENGTH = 2_000_000
MAX_VERDICT_COUNT = 12

type Output = dict[str, Any]


class OutputBuffer(io.TextIOBase):
    """The outputs of one cell. It is also the cell's stdout and stderr."""

    def __init__(self) -> None:
        self.outputs: list[Output] = []
        self._text_length = self._line_count = 0
        self._notices: set[str] = set()

    def write(self, text: str) -> int:
        remaining_lines = MAX_TEXT_LINES - self._line_count
        kept = text[: MAX_TEXT_LENGTH - self._text_length]
        kept = "".join(kept.splitlines(keepends=True)[:remaining_lines])
        self._text_length += len(kept)
        self._line_count += kept.count("\n")
        if kept:
            self.add_text(kept)
        if len(kept) < len(text):
            limits = f"{MAX_TEXT_LINES} lines or {MAX_TEXT_LENGTH:,} characters"
            self._add_notice(f"Output cut off: the limit is {limits}.")
        return len(text)

    def add_text(self, text: str) -> None:
        """Append `text`, which the limits do not apply to."""
        if self.outputs and self.outputs[-1]["type"] == "text":
            self.outputs[-1]["text"] += text
        else:
            self.outputs.append({"type": "text", "text": text})

    def add_figure(self, frame: Frame, alt: str) -> None:
        if self._count_outputs("figure") == MAX_FIGURE_COUNT:
            self._add_notice(f"Output cut off: the limit is {MAX_FIGURE_COUNT} figures.")
        elif len(html := to_html(frame, alt=alt)) > MAX_FIGURE_LENGTH:
            self._add_notice("A figure is too large to show: plot fewer points.")
        else:
            self.outputs.append({"type": "figure", "html": html})

    def add_verdict(self, exercise_id: str, verdict: Verdict) -> None:
        if self._count_outputs("verdict") == MAX_VERDICT_COUNT:
            self._add_notice(f"Output cut off: the limit is {MAX_VERDICT_COUNT} verdicts.")
            return
        self.outputs.append(
            {
                "type": "verdict",
                "exercise": exercise_id,
                "status": verdict.status,
                "message": verdict.message[:MAX_TEXT_LENGTH],
                "evidence": verdict.evidence[:MAX_TEXT_LENGTH],
            }
        )

    def add_error(self, text: str, line: int | None) -> None:
        self.outputs.append({"type": "error", "text": text[:MAX_TEXT_LENGTH], "line": line})

    def _count_outputs(self, output_type: str) -> int:
        return sum(output["type"] == output_type for output in self.outputs)

    def _add_notice(self, notice: str) -> None:
        if notice not in self._notices:
            self._notices.add(notice)
            self.add_text(f"\n[{notice}]\n")


_current_buffer: ContextVar[OutputBuffer] = ContextVar("current_buffer")


@contextmanager
def capture_outputs(buffer: OutputBuffer) -> Iterator[None]:
    """Send printed text, warnings, figures and verdicts to `buffer`."""

    def show_warning(message: Any, category: type[Warning], *_location: Any) -> None:
        buffer.write(f"{category.__name__}: {message}\n")

    with (
        _current_buffer.set(buffer),
        redirect_stdout(buffer),
        redirect_stderr(buffer),
        warnings.catch_warnings(action="default"),
    ):
        warnings.showwarning = show_warning  # type: ignore[assignment]
        yield


def display(*values: Any) -> None:
    """Show each `Frame` or `Panel` as a figure, and any other value as its ``repr``."""
    for value in values:
        frame = Frame([value]) if isinstance(value, Panel) else value
        if isinstance(frame, Frame):
            still(frame, alt=describe_frame(frame))
        else:
            _current_buffer.get().write(f"{value!r}\n")


def describe_frame(frame: Frame) -> str:
    """Build alternative text from the titles, axis labels and legends of `frame`."""
    descriptions = []
    for panel in frame.panels:
        axes = " against ".join(filter(None, [panel.y_label, panel.x_label]))
        legend = ", ".join(filter(None, (getattr(mark, "label", "") for mark in panel.marks)))
        descriptions.append(": ".join(filter(None, [panel.title, axes, legend])) or "A plot")
    return ". ".join(descriptions) + "."


def still(frame: Frame, *, alt: str) -> None:
    """The substitute for `nnbook.live.still`."""
    _current_buffer.get().add_figure(frame, alt)


def check(name: str, answer: Any) -> None:
    """The substitute for `nnbook.exercises.check`."""
    _current_buffer.get().add_verdict(name, grade(name, answer))
