"""An exercise: inputs, boundary cases, a reference solution, and known mistakes with hints."""

import linecache
import reprlib
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from nnbook.exercises.grading.comparison import InvalidResultError, diagnose_mismatch, is_close
from nnbook.exercises.grading.inputs import Inputs
from nnbook.exercises.grading.timeout import AnswerTimeout, enforce_timeout

TRIAL_COUNT = 5
HEADINGS = {"right": "Right.", "wrong": "Not yet.", "unattempted": "Not attempted yet."}


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of grading an answer.

    Attributes
    ----------
    status : {"right", "wrong", "unattempted"}
    message : str
        Feedback for the reader, in Markdown.
    evidence : str
        The values or the error that the message refers to, as plain text.
    """

    status: Literal["right", "wrong", "unattempted"]
    message: str
    evidence: str = ""

    def __repr__(self) -> str:
        return f"{HEADINGS[self.status]} {self.message}\n{self.evidence}".strip()


_UNATTEMPTED = Verdict("unattempted", "Put your answer in place of `...` and run the cell again.")
_TIMEOUT_MESSAGE = "Your code ran for too long, and was stopped. Is there a loop that never ends?"


class _Trial(NamedTuple):
    inputs: Inputs
    seed: int
    boundary_case: str = ""

    def generate_arguments(self) -> tuple[Any, ...]:
        """Return new objects on each call, because an answer may mutate its arguments."""
        return self.inputs(np.random.default_rng(self.seed))


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """A task that accepts any answer which behaves as its solution does.

    Parameters
    ----------
    solution : callable or value
        The reference answer. It returns numbers, text or arrays, or a tuple, list or dict of them.
    inputs : callable, optional
        Samples the tuple of arguments for one trial from a NumPy generator. Without it, the answer
        is a value and not a function.
    boundary_cases : mapping of str to callable
        Further trials, run once the answer passes those from `inputs`. Each key describes a case
        to the reader as a noun phrase, and each value generates its arguments as `inputs` does.
        The task's text must determine the result of each case.
    mistakes : mapping of str to callable or value
        Each hint, and the incorrect answer that triggers it. A sign error, a constant factor or
        offset and a wrong or transposed shape are recognised without being listed.
    observe : callable, optional
        ``observe(answer, *arguments)`` returns what to compare, where that is not the answer's own
        result: an array mutated in place, or the mean and variance of random samples. It may raise
        `InvalidResultError` with a message for the reader.
    tolerance : float
        The relative and the absolute difference allowed.
    """

    solution: Any
    inputs: Inputs | None = None
    boundary_cases: Mapping[str, Inputs] = field(default_factory=dict)
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    observe: Callable[..., Any] | None = None
    tolerance: float = 1e-6

    def grade(self, answer: Any) -> Verdict:
        """Compare an answer with the solution, and explain the first difference."""
        if _has_placeholder(answer):
            return _UNATTEMPTED
        if self.inputs is None:
            return self._grade_value(answer)
        if not callable(answer):
            return Verdict("wrong", "Pass the function itself, with no brackets after its name.")

        random_trials = [_Trial(self.inputs, seed) for seed in range(TRIAL_COUNT)]
        boundary_trials = [_Trial(inputs, 0, case) for case, inputs in self.boundary_cases.items()]
        completed: list[tuple[_Trial, Any]] = []
        with np.errstate(all="ignore"), enforce_timeout(answer) as timed_answer:
            for trials in (random_trials, boundary_trials):
                if failure := self._find_failure(timed_answer, trials, completed):
                    return failure
        return Verdict(
            "right", f"Your answer agrees with ours on all {len(completed)} sets of inputs."
        )

    def _grade_value(self, answer: Any) -> Verdict:
        """Grade a value. The verdict has no evidence, which would reveal the solution."""
        if is_close(answer, self.solution, self.tolerance):
            return Verdict("right", "Your answer agrees with ours.")
        for hint, mistake in self.mistakes.items():
            if is_close(answer, mistake, self.tolerance):
                return Verdict("wrong", hint)
        return Verdict("wrong", diagnose_mismatch(answer, self.solution, self.tolerance))

    def _find_failure(
        self, answer: Callable, trials: Sequence[_Trial], completed: list[tuple[_Trial, Any]]
    ) -> Verdict | None:
        """Append each trial and its result to `completed`, and return any failure's verdict."""
        start_index = len(completed)
        for trial in trials:
            try:
                completed.append((trial, self._run_trial(answer, trial)))
            except _UnattemptedError:
                return _UNATTEMPTED
            except InvalidResultError as error:
                return _reject_answer(trial, str(error))
            except AnswerTimeout as error:
                return _reject_answer(trial, _TIMEOUT_MESSAGE, _format_location(error))
            except (Exception, SystemExit) as error:  # Any error in the answer becomes feedback.
                summary = f"{type(error).__name__}: {error}"
                message = "Your code raised an error."
                return _reject_answer(trial, message, summary, _format_location(error))

        for trial, actual in completed[start_index:]:
            expected = self._run_trial(self.solution, trial)
            if not is_close(actual, expected, self.tolerance):
                message = self._find_hint(completed) or self._diagnose(trial, actual, expected)
                values = f"yours: {_format_value(actual)}", f"ours:  {_format_value(expected)}"
                return _reject_answer(trial, message, *values)
        return None

    def _run_trial(self, answer: Callable, trial: _Trial) -> Any:
        def call_answer(*args: Any, **kwargs: Any) -> Any:
            result = answer(*args, **kwargs)
            if _has_placeholder(result):
                raise _UnattemptedError
            return result

        arguments = trial.generate_arguments()
        return self.observe(call_answer, *arguments) if self.observe else call_answer(*arguments)

    def _find_hint(self, completed: Sequence[tuple[_Trial, Any]]) -> str | None:
        """Return the hint of the first mistake that reproduces every result in `completed`."""
        for hint, mistake in self.mistakes.items():
            if all(
                is_close(actual, self._run_trial(mistake, trial), self.tolerance)
                for trial, actual in completed
            ):
                return hint
        return None

    def _diagnose(self, trial: _Trial, actual: Any, expected: Any) -> str:
        # An answer that passed the random trials has no wrong sign, factor or offset to diagnose.
        if trial.boundary_case and actual is not None:
            return f"Your answer works on typical inputs, but not on {trial.boundary_case}."
        return diagnose_mismatch(actual, expected, self.tolerance)


def _reject_answer(trial: _Trial, message: str, *evidence_lines: str) -> Verdict:
    """Return a "wrong" verdict. For a boundary case, the evidence starts with its arguments."""
    if trial.boundary_case:
        arguments = ", ".join(
            "<function>" if callable(argument) else _format_value(argument)
            for argument in trial.generate_arguments()
        )
        evidence_lines = (f"case:  {trial.boundary_case}", f"given: {arguments}", *evidence_lines)
    return Verdict("wrong", message, "\n".join(filter(None, evidence_lines)))


class _UnattemptedError(Exception):
    """Raised when the answer returns the stub's placeholder, ``...``."""


def _has_placeholder(value: Any) -> bool:
    """Return whether `value`, or any element of it, is the stub's ``...``."""
    if isinstance(value, Mapping):
        value = list(value.values())
    return value is ... or (isinstance(value, tuple | list) and any(map(_has_placeholder, value)))


def _format_location(error: BaseException) -> str:
    """Format the innermost line of `error`'s traceback that is in the reader's code, if any."""
    location = ""
    for frame, line_number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__") == "__main__":
            line = linecache.getline(frame.f_code.co_filename, line_number).strip()
            location = f"in {frame.f_code.co_name}: {line}"
    return location


def _format_value(value: Any) -> str:
    with np.printoptions(precision=4, threshold=12, edgeitems=2, suppress=True, legacy="1.25"):
        return reprlib.Repr(maxother=400, maxlist=12, maxdict=8).repr(value)
