"""Automatically graded exercises, and multiple-choice questions with feedback.

Each chapter's exercises are the `Exercise` objects of one module here, so
``check("neurons.deep", answer)`` finds ``deep`` in ``nnbook/exercises/neurons.py``.
"""

from nnbook.exercises.display.quizzes import quiz
from nnbook.exercises.display.verdicts import check
from nnbook.exercises.grading.exercise import Exercise, Verdict
from nnbook.exercises.grading.registry import grade

__all__ = ["Exercise", "Verdict", "check", "grade", "quiz"]
