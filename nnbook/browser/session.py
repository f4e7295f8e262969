"""Run a cell with the values that it would have if the notebook ran from the top."""

import ast
import builtins
import importlib
from collections.abc import Mapping
from itertools import groupby
from typing import Any

from nnbook.browser.cache import CacheEntry, get_numpy_state, set_numpy_state
from nnbook.browser.display import Output, OutputBuffer, capture_outputs, display
from nnbook.browser.errors import (
    describe_exception,
    describe_missing_libraries,
    get_filename,
    register_source,
)
from nnbook.browser.graph import Graph, Node, build_graph
from nnbook.browser.libraries import import_module
from nnbook.browser.statements import parse_statements
from nnbook.exercises.grading.registry import get_exercises

DEPENDENCY_ERROR = "This cell did not run, because code that it needs from an earlier cell failed:"

type CacheKey = tuple[str, str | None]  # a cell's ID, and a statement's text or None for all


class Session:
    """The state of one chapter's page.

    Each run starts from an empty namespace and replays the statements that the cell depends on, in
    the notebook's order. A result is reused if its code is the same and nothing has mutated it.
    So a cell's result does not depend on which cells the reader ran before.

    Parameters
    ----------
    notebook : dict
        The page's data, from `nnbook.site.code_cells.describe_notebook`.
    """

    def __init__(self, notebook: Mapping[str, Any]) -> None:
        self._cells = {cell["id"]: cell for cell in notebook["cells"]}
        self._namespace: dict[str, Any] = {}
        self._builtins = {
            **vars(builtins),
            "__import__": import_module,
            "display": display,
            "input": _reject_input,
        }
        self._initial_numpy_state = get_numpy_state()
        self._cache: dict[CacheKey, CacheEntry] = {}
        self._observed_mutations: dict[str, set[str]] = {}
        self._has_new_mutations = False
        self._sources: dict[str, str] = {}
        self._update_graph({})
        # The signature of the code that produced each output in the page.
        self._displayed_signatures: dict[str, int] = {
            cell_id: self._compute_cell_signature(cell_id)
            for cell_id, cell in self._cells.items()
            if cell["has_output"]
        }
        # Import now what the first check would otherwise wait for. np.unique loads numpy.ma.
        importlib.import_module("numpy.ma")
        for cell in self._cells.values():
            if cell["exercise"]:
                get_exercises(cell["exercise"].partition(".")[0])

    def run_cell(self, cell_id: str, sources: Mapping[str, str] | None = None) -> dict[str, Any]:
        """Run a cell, with the edited `sources` by cell ID in place of the notebook's.

        Returns
        -------
        dict
            ``cells`` has the ``id`` and ``outputs`` of each dependency whose output in the page was
            stale or that failed, and then of the requested cell. ``stale`` has the IDs of the cells
            whose outputs come from other code than `sources`.
        """
        if cell_id not in self._cells:
            raise ValueError(f"cell_id={cell_id!r} is not the ID of a cell in this chapter.")
        self._update_graph(sources or {})
        self._namespace.clear()
        self._namespace.update(__name__="__main__", __builtins__=self._builtins)
        results: dict[str, list[Output]] = {}
        try:
            self._run_with_dependencies(cell_id, results)
        finally:
            set_numpy_state(self._initial_numpy_state)

        self._update_graph(sources or {})  # with the mutations that this run revealed
        for result_id, outputs in results.items():
            self._displayed_signatures.pop(result_id, None)
            if outputs:
                self._displayed_signatures[result_id] = self._compute_cell_signature(result_id)
        return {
            "cells": [{"id": key, "outputs": outputs} for key, outputs in results.items()],
            "stale": [key for key in self._cells if self._is_stale(key)],
        }

    def _update_graph(self, edits: Mapping[str, str]) -> None:
        sources = {key: edits.get(key, cell["source"]) for key, cell in self._cells.items()}
        if sources != self._sources or self._has_new_mutations:
            self._sources, self._has_new_mutations = sources, False
            self._graph: Graph = build_graph(
                self._cells.values(), sources, self._observed_mutations
            )
            for cell_id, source in sources.items():
                register_source(cell_id, source)

    def _compute_signature(self, nodes: list[Node]) -> int:
        """Hash the code of `nodes` and of all that they depend on."""
        dependencies = self._graph.find_dependencies(nodes)
        cells = self._graph.cells
        return hash(
            tuple(
                self._sources[node.cell_id]
                if cells[node.cell_id].syntax_error
                else node.statement.text
                for node in dependencies
            )
        )

    def _compute_cell_signature(self, cell_id: str) -> int:
        return self._compute_signature(self._graph.cells[cell_id].nodes)

    def _is_stale(self, cell_id: str) -> bool:
        signatures = self._displayed_signatures
        return cell_id in signatures and signatures[cell_id] != self._compute_cell_signature(
            cell_id
        )

    def _run_with_dependencies(self, cell_id: str, results: dict[str, list[Output]]) -> None:
        buffer = OutputBuffer()
        nodes = self._select_statements(cell_id, buffer)
        dependencies = self._graph.find_dependencies(nodes)
        for dependency_id, group in groupby(dependencies, key=lambda node: node.cell_id):
            if dependency_id == cell_id:
                break
            outputs = self._run_dependency(dependency_id, list(group))
            if outputs is None:
                continue
            has_failed = _has_error(outputs)
            if self._cells[dependency_id]["is_editable"] and (
                has_failed or self._is_stale(dependency_id)
            ):
                results[dependency_id] = outputs
            if has_failed:
                buffer.add_error(f"{DEPENDENCY_ERROR}\n{outputs[-1]['text']}", None)
                nodes = []
                break
        if nodes:
            self._execute_and_cache((cell_id, None), nodes, buffer)
        results[cell_id] = buffer.outputs

    def _select_statements(self, cell_id: str, buffer: OutputBuffer) -> list[Node]:
        """Return the statements of the requested cell to run, and report on any others."""
        cell = self._graph.cells[cell_id]
        if cell.syntax_error:
            buffer.add_error(*describe_exception(cell.syntax_error, cell_id))
            return []
        original_texts = {item.text for item in parse_statements(self._cells[cell_id]["source"])}
        skipped_lines, skipped_libraries = [], set[str]()
        for node in cell.nodes:
            statement, libraries = node.statement, node.missing_libraries
            if not libraries or (statement.import_path and statement.text in original_texts):
                continue
            if self._cells[cell_id]["exercise"] and "check" not in statement.immediate.reads:
                # Applying an answer to the chapter's tables must not prevent its check.
                skipped_lines.append(str(statement.node.lineno))
                skipped_libraries.update(libraries)
                continue
            line, reason = min(libraries.values()), describe_missing_libraries(set(libraries))
            code = self._sources[cell_id].split("\n")[line - 1].strip()
            buffer.add_error(f"This code {reason}\nline {line}: {code}", line)
            return []
        if skipped_lines:
            reason = describe_missing_libraries(skipped_libraries)
            noun = "line" if len(skipped_lines) == 1 else "lines"
            buffer.write(f"Skipped {noun} {', '.join(skipped_lines)}: that code {reason}\n")
        return [node for node in cell.nodes if not node.missing_libraries]

    def _run_dependency(self, cell_id: str, nodes: list[Node]) -> list[Output] | None:
        """Apply the effects of `nodes`. Return the outputs if they failed or are the whole cell."""
        cell = self._graph.cells[cell_id]
        if cell.syntax_error:
            buffer = OutputBuffer()
            buffer.add_error(*describe_exception(cell.syntax_error, cell_id))
            return buffer.outputs
        if self._get_cache_keys(nodes) == {(cell_id, None)}:
            return self._restore_or_execute((cell_id, None), nodes)
        for node in nodes:
            if node.statement.is_definition:
                outputs = self._execute([node], OutputBuffer())
            else:
                outputs = self._restore_or_execute((cell_id, node.statement.text), [node])
            if _has_error(outputs):
                return outputs
        return None

    def _get_cache_keys(self, nodes: list[Node]) -> set[CacheKey]:
        """Definitions have no key: running them again costs less than validating a cache entry."""
        cells = self._graph.cells
        return {
            (node.cell_id, None if cells[node.cell_id].is_atomic else node.statement.text)
            for node in nodes
            if not node.statement.is_definition
        }

    def _restore_or_execute(self, key: CacheKey, nodes: list[Node]) -> list[Output]:
        entry = self._cache.get(key)
        if entry and entry.is_reusable(self._compute_signature(nodes)):
            entry.restore(self._namespace)
            return entry.outputs
        return self._execute_and_cache(key, nodes, OutputBuffer())

    def _execute_and_cache(
        self, key: CacheKey, nodes: list[Node], buffer: OutputBuffer
    ) -> list[Output]:
        # Downstream values may refer to the objects that this run replaces.
        self._cache = {
            other_key: entry
            for other_key, entry in self._cache.items()
            if other_key != key and key not in entry.upstream_keys
        }
        upstream_keys = self._get_cache_keys(self._graph.find_dependencies(nodes)) - {key}
        previously_mutated = self._find_mutated_names(upstream_keys)
        previous, numpy_state = dict(self._namespace), get_numpy_state()
        outputs = self._execute(nodes, buffer)
        if _has_error(outputs):
            return outputs

        bindings = set().union(*(node.statement.bindings for node in nodes))
        values = {
            name: value
            for name, value in self._namespace.items()
            if name in bindings or name not in previous or previous[name] is not value
        }
        values.pop("__warningregistry__", None)
        new_numpy_state = get_numpy_state()
        self._cache[key] = CacheEntry(
            self._compute_signature(nodes),
            upstream_keys,
            values,
            deleted_names=previous.keys() - self._namespace.keys(),
            numpy_state=new_numpy_state if new_numpy_state != numpy_state else None,
            outputs=outputs,
        )
        if mutations := self._find_mutated_names(upstream_keys) - previously_mutated:
            # Static analysis cannot see a mutation inside a library's function.
            self._observed_mutations.setdefault(self._sources[key[0]], set()).update(mutations)
            self._has_new_mutations = True
        return outputs

    def _find_mutated_names(self, keys: set[CacheKey]) -> set[str]:
        entries = [self._cache[key] for key in keys if key in self._cache]
        return set().union(*(entry.find_mutated_names() for entry in entries))

    def _execute(self, nodes: list[Node], buffer: OutputBuffer) -> list[Output]:
        """Run `nodes`, which are in one cell, and display the value of its last statement."""
        cell_id = nodes[0].cell_id
        filename, body = get_filename(cell_id), [node.statement.node for node in nodes]
        is_cell_end = nodes[-1] is self._graph.cells[cell_id].nodes[-1]
        expression = body.pop() if is_cell_end and isinstance(body[-1], ast.Expr) else None
        try:
            with capture_outputs(buffer):
                exec(compile(ast.Module(body, []), filename, "exec"), self._namespace)
                if isinstance(expression, ast.Expr):
                    code = compile(ast.Expression(expression.value), filename, "eval")
                    if (value := eval(code, self._namespace)) is not None:
                        display(value)
        except BaseException as error:  # including SystemExit, which would end the worker
            text, line = describe_exception(error, cell_id)
            buffer.add_error(text, line or nodes[-1].statement.node.lineno)
        return buffer.outputs


def _reject_input(prompt: str = "") -> str:
    raise RuntimeError("input() is not available in the page. Assign the value in the code.")


def _has_error(outputs: list[Output]) -> bool:
    return any(output["type"] == "error" for output in outputs)
