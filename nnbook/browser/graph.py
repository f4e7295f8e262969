"""The dependency graph of a notebook's statements."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from nnbook.browser.libraries import find_missing_library
from nnbook.browser.statements import Statement, Usage, parse_statements

# NumPy's module-level state, which is tracked as a mutation of the module's name.
NUMPY_SETTERS = {"numpy.set_printoptions", "numpy.seterr"}
STATELESS_RANDOM_NAMES = {"default_rng", "Generator", "RandomState", "SeedSequence", "PCG64"}


@dataclass(eq=False)
class Node:
    """A statement, linked to the earlier statements whose effects it uses."""

    cell_id: str
    index: int  # in the notebook's order
    statement: Statement
    inputs: set[Node] = field(default_factory=set)
    # Each library that the browser lacks, and the line of this cell that needs it.
    missing_libraries: dict[str, int] = field(default_factory=dict)
    # The statements whose functions may be reachable from the values that this one binds.
    function_sources: set[Node] = field(default_factory=set)


@dataclass
class Cell:
    """The statements of a cell."""

    nodes: list[Node]
    # What the cell's statements need, and its functions once called. Unused imports do not count.
    missing_libraries: set[str]
    # Whether a dependent runs all of it. A call may mutate a value that the same cell created.
    is_atomic: bool
    syntax_error: SyntaxError | None = None


class Graph:
    """Links each read of a name to the last earlier statement that bound or mutated it."""

    def __init__(self) -> None:
        self.cells: dict[str, Cell] = {}
        self._binders: dict[str, Node] = {}
        self._writers: dict[str, Node] = {}
        self._aliases: dict[str, set[str]] = {}  # the members of a group share one set
        self._references: dict[str, set[str]] = {}  # the stateful objects that an object holds
        self._node_count = 0

    def add_cell(
        self,
        cell_id: str,
        source: str,
        *,
        is_hidden: bool = False,
        fallback_source: str = "",
        observed_mutations: Iterable[str] = (),
    ) -> Cell:
        """Append a cell.

        If `source` has a syntax error, `fallback_source` determines which cells depend on it.
        `observed_mutations` are names that a run of the cell has been seen to mutate.
        """
        syntax_error = None
        try:
            statements = parse_statements(source)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            # The last three are for an unpaired surrogate, and for deeply nested code.
            statements = parse_statements(fallback_source)
            syntax_error = error if isinstance(error, SyntaxError) else SyntaxError(str(error))
        nodes = [self._add_statement(cell_id, statement) for statement in statements]
        missing_libraries: set[str] = set()
        for node in nodes:
            if not node.statement.import_path:
                call = Node(cell_id, -1, node.statement)
                self._resolve(call, node.statement.deferred, {node})
                missing_libraries |= {*node.missing_libraries, *call.missing_libraries}
        computations = [node for node in nodes if not node.statement.is_definition]
        for name in observed_mutations:
            writer = self._writers.get(name)
            if computations and writer and writer.cell_id != cell_id:
                computations[-1].inputs.add(writer)
                self._writers[name] = computations[-1]
        is_atomic = not is_hidden and not missing_libraries
        self.cells[cell_id] = cell = Cell(nodes, missing_libraries, is_atomic, syntax_error)
        return cell

    def find_dependencies(self, nodes: Iterable[Node]) -> list[Node]:
        """Return `nodes` and the statements that must run before them, in the notebook's order."""
        found, pending, expanded = set(), list(nodes), set()
        while pending:
            node = pending.pop()
            if node in found:
                continue
            found.add(node)
            pending += node.inputs
            cell = self.cells[node.cell_id]
            if cell.is_atomic and not node.statement.is_definition and node.cell_id not in expanded:
                expanded.add(node.cell_id)
                pending += [item for item in cell.nodes if not item.missing_libraries]
        return sorted(found, key=lambda node: node.index)

    def _add_statement(self, cell_id: str, statement: Statement) -> Node:
        node = Node(cell_id, self._node_count, statement)
        self._node_count += 1
        if statement.import_path and (library := find_missing_library(statement.import_path)):
            node.missing_libraries[library] = statement.node.lineno
        usage = Usage()
        usage.update(statement.immediate)
        if not statement.is_definition:  # it may call a lambda that it creates
            usage.update(statement.deferred, statement.bindings)
        mutations = self._resolve(node, usage, set())
        if statement.deferred.reads or statement.deferred.mutations:
            node.function_sources.add(node)
        for name in mutations | statement.bindings:
            self._writers[name] = node
        self._update_aliases(statement)
        self._binders |= dict.fromkeys(statement.bindings, node)
        return node

    def _resolve(self, node: Node, usage: Usage, visited: set[Node]) -> set[str]:
        """Link `node` to what `usage` reads, and return the names that it may mutate.

        A function reads its globals when it is called, so they resolve at the caller's position.
        """
        mutations: set[str] = set()
        pending: list[tuple[Usage, int | None]] = [(usage, None)]
        while pending:
            usage, call_line = pending.pop()
            mutations |= self._find_mutations(usage)
            for path, own_line in usage.reads.items():
                name, dot, attributes = path.partition(".")
                name = name if name in self._writers else "*"
                if name not in self._writers:
                    continue
                line, writer = call_line or own_line, self._writers[name]
                binder = self._binders.get(name, writer)
                node.inputs.add(writer)
                libraries = list(writer.missing_libraries)
                if binder.statement.import_path:
                    full_path = binder.statement.import_path + dot + attributes
                    libraries += filter(None, [find_missing_library(full_path)])
                    if _changes_numpy_state(full_path):
                        mutations.add(name)
                elif binder.statement.is_stateful and name in usage.operands and not libraries:
                    mutations |= {name} | (self._references[name] & self._aliases[name])
                for library in libraries:
                    node.missing_libraries.setdefault(library, line)
                sources = binder.function_sources | writer.function_sources
                node.function_sources |= sources
                for source in sources - visited:
                    visited.add(source)
                    is_same_cell = source.cell_id == node.cell_id
                    pending.append((source.statement.deferred, None if is_same_cell else line))
        # A mutation keeps the rest of the earlier value.
        node.inputs.update(self._writers[name] for name in mutations if name in self._writers)
        return mutations

    def _find_mutations(self, usage: Usage) -> set[str]:
        binders = self._binders
        names = usage.mutations | {
            argument
            for function, argument in usage.arguments
            if function in binders and binders[function].statement.mutates_arguments
        }
        names = {name for name in names if name not in binders or _is_variable(binders[name])}
        return names.union(*(self._aliases.get(name, ()) for name in names))

    def _update_aliases(self, statement: Statement) -> None:
        """Group each name that `statement` binds with the variables that share its memory."""
        # An object such as Objective(network) keeps a reference to a stateful argument.
        arguments = {argument for _, argument in statement.immediate.arguments}
        references = set(filter(self._is_stateful, arguments)) if statement.is_stateful else set()
        references = references.union(*(self._references[name] for name in references))
        for name in statement.bindings:
            self._references[name] = references
            self._aliases.pop(name, set()).discard(name)
        for name in statement.bindings:
            roots = {
                root
                for root in statement.aliases.get(name, set()) | references
                if root in self._binders and _is_variable(self._binders[root])
            }
            group = {name}.union(*(self._aliases.get(root, {root}) for root in roots))
            self._aliases |= dict.fromkeys(group, group)

    def _is_stateful(self, name: str) -> bool:
        return name in self._binders and self._binders[name].statement.is_stateful


def _is_variable(binder: Node) -> bool:
    return not binder.statement.import_path


def _changes_numpy_state(path: str) -> bool:
    module, _, name = path.rpartition(".")
    return path in NUMPY_SETTERS or (
        module == "numpy.random" and name not in STATELESS_RANDOM_NAMES
    )


def build_graph(
    cells: Iterable[Mapping],
    sources: Mapping[str, str] | None = None,
    observed_mutations: Mapping[str, set[str]] | None = None,
) -> Graph:
    """Link the page's `cells`, with `sources` by cell ID in place of their own.

    `observed_mutations` maps a cell's source to the names that running it mutated.
    """
    graph = Graph()
    for cell in cells:
        source = (sources or {}).get(cell["id"], cell["source"])
        graph.add_cell(
            cell["id"],
            source,
            is_hidden=cell["is_hidden"],
            fallback_source=cell["source"],
            observed_mutations=(observed_mutations or {}).get(source, ()),
        )
    return graph
