"""Look up an exercise by its ID, and grade an answer to it."""

import importlib
import pkgutil
from typing import Any

import nnbook.exercises
from nnbook.exercises.grading.exercise import Exercise, Verdict


def grade(name: str, answer: Any) -> Verdict:
    """Return the `Verdict` that `check` would display, for grading answers in a script."""
    topic = name.partition(".")[0]
    exercises = get_exercises(topic) if topic in list_topics() else {}
    if name not in exercises:
        hint = "Copy the name from the exercise's own cell."
        if exercises:
            hint = f"This topic has {', '.join(exercises)}."
        raise ValueError(f"name={name!r} is not the ID of an exercise. {hint}")
    return exercises[name].grade(answer)


def list_topics() -> list[str]:
    """List the modules that may define exercises."""
    return [module.name for module in pkgutil.iter_modules(nnbook.exercises.__path__)]


def get_exercises(topic: str) -> dict[str, Exercise]:
    """Return a topic's exercises by ID."""
    members = vars(importlib.import_module(f"nnbook.exercises.{topic}"))
    return {f"{topic}.{key}": item for key, item in members.items() if isinstance(item, Exercise)}
