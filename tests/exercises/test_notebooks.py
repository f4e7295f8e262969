"""Conventions for every chapter. Select one chapter with `-k NAME`."""

import re
from collections import Counter
from functools import cache
from pathlib import Path

import nbformat
import pytest

from nnbook.exercises.grading.registry import get_exercises, list_topics

NOTEBOOKS = sorted((Path(__file__).parents[2] / "chapters").glob("*.ipynb"))
CHAPTERS = [path for path in NOTEBOOKS if path.stem != "00-welcome"]
EXERCISE_IDS = {name for topic in list_topics() for name in get_exercises(topic)}
ABSOLUTE_PATH_PATTERN = re.compile(
    r"(?<![\w.:/])/(home|Users|root|tmp|work|opt|usr|var)/|\b[A-Z]:\\\\Users\\\\"
)

parametrize_notebooks = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
parametrize_chapters = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)


@cache
def read_notebook(path):
    return nbformat.read(path, as_version=4)


def get_cells(path, cell_type):
    return [cell for cell in read_notebook(path).cells if cell.cell_type == cell_type]


def get_markdown(path):
    return "\n".join(cell.source for cell in get_cells(path, "markdown"))


def find_exercise_labels(path):
    return re.findall(r"\{exercise\}.*\n(?::.*\n)*?:label: *(\S+)", get_markdown(path))


def find_checked_ids(cell):
    return re.findall(r'(?<![\w.])check\(\s*"(.*?)"', cell.source)


def find_quiz_cells(path):
    return [cell for cell in get_cells(path, "code") if re.search(r"^quiz\(", cell.source, re.M)]


@parametrize_notebooks
def test_notebook_stores_no_outputs(path):
    assert "widgets" not in read_notebook(path).metadata
    for cell in get_cells(path, "code"):
        assert (cell.outputs, cell.execution_count) == ([], None), cell.source


@parametrize_notebooks
def test_notebook_avoids_numref(path):
    assert "{numref}" not in path.read_text(encoding="utf-8")


@parametrize_notebooks
def test_notebook_has_no_absolute_paths(path):
    assert not ABSOLUTE_PATH_PATTERN.search(path.read_text(encoding="utf-8"))


@parametrize_chapters
def test_exercise_has_one_dropdown_solution(path):
    labels = find_exercise_labels(path)
    assert len(labels) == get_markdown(path).count("{exercise}") >= 4
    # conftest.py finds a solution's code only between backticks, not between colons.
    solution_labels = re.findall(
        r"^`{3,}\{solution\} +(\S+)\n:class: dropdown$", get_markdown(path), re.M
    )
    assert sorted(labels) == sorted(solution_labels)


@parametrize_notebooks
def test_stub_checks_existing_exercise(path):
    for cell in get_cells(path, "code"):
        assert set(find_checked_ids(cell)) <= EXERCISE_IDS, cell.source
        if re.search(r"(return|=) \.\.\.\s*(#.*)?$", cell.source, re.M):
            assert find_checked_ids(cell), cell.source


@parametrize_notebooks
def test_check_precedes_solution(path):
    last_directive = None
    for cell in read_notebook(path).cells:
        if cell.cell_type == "markdown":
            last_directive = [last_directive, *re.findall(r"\{(exercise|solution)\}", cell.source)][
                -1
            ]
        elif find_checked_ids(cell):
            assert last_directive == "exercise", cell.source


@parametrize_chapters
def test_chapter_has_three_quizzes(path):
    assert len(find_quiz_cells(path)) >= 3


@parametrize_notebooks
def test_quiz_source_is_hidden(path):
    for cell in find_quiz_cells(path):
        assert "remove-input" in cell.metadata.get("tags", []), cell.source
        assert cell.metadata.get("jupyter", {}).get("source_hidden"), cell.source


def test_every_exercise_id_is_used():
    code_cells = [cell for path in NOTEBOOKS for cell in get_cells(path, "code")]
    assert EXERCISE_IDS - {name for cell in code_cells for name in find_checked_ids(cell)} == set()


def test_book_has_70_unique_exercise_labels():
    label_counts = Counter(label for path in CHAPTERS for label in find_exercise_labels(path))
    assert [label for label, count in label_counts.items() if count > 1] == []
    assert len(label_counts) >= 70
