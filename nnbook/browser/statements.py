"""Static analysis of a cell: the global names that each top-level statement reads and writes."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

MUTATING_METHODS = {
    *("add", "append", "clear", "discard", "extend", "insert", "pop", "popitem", "remove"),
    *("reverse", "setdefault", "sort", "update", "fill", "partition", "put", "resize"),
    *("fit", "load", "restore", "set_params", "step"),
}
# These mutate their first argument.
MUTATING_FUNCTIONS = {"copyto", "fill_diagonal", "next", "putmask", "setattr", "shuffle"}
# The results of these, like instances of classes, can change whenever they are used.
STATEFUL_FACTORIES = {"default_rng", "iter"}
VIEW_FUNCTIONS = {"enumerate", "items", "ravel", "reshape", "reversed", "values", "zip"}

type Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


@dataclass
class Usage:
    """The global names that some code uses."""

    reads: dict[str, int] = field(default_factory=dict)  # "name.attribute" -> its first line
    operands: set[str] = field(default_factory=set)  # names read, other than to store in a dict
    mutations: set[str] = field(default_factory=set)
    arguments: set[tuple[str, str]] = field(default_factory=set)  # (function, its argument)

    def update(self, other: Usage, excluded: Iterable[str] = ()) -> None:
        """Add the usage of `other`, apart from the local names `excluded`."""
        excluded = set(excluded)
        for path, line in other.reads.items():
            if path.partition(".")[0] not in excluded:
                self.reads.setdefault(path, line)
        self.operands |= other.operands - excluded
        self.mutations |= other.mutations - excluded
        self.arguments |= {pair for pair in other.arguments if pair[1] not in excluded}


@dataclass(eq=False)
class Statement:
    """A top-level statement. An import of several names is one statement for each name."""

    node: ast.stmt
    text: str
    bindings: set[str]
    immediate: Usage  # when the statement runs
    deferred: Usage  # when a function that it creates is called
    import_path: str | None = None  # the dotted name that an import binds
    aliases: dict[str, set[str]] = field(default_factory=dict)  # a binding -> what it is a view of
    mutates_arguments: bool = False
    is_stateful: bool = False

    @property
    def is_definition(self) -> bool:
        """Whether the statement imports, or defines a function or a constant."""
        kinds = ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef
        match self.node:
            case ast.Assign([ast.Name()], value):
                return _is_constant(value)
        return isinstance(self.node, kinds)


@lru_cache(maxsize=512)
def parse_statements(source: str) -> tuple[Statement, ...]:
    """Analyse each top-level statement of `source`. Raises SyntaxError."""
    lines, statements = source.split("\n"), list[Statement]()
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            statements += _split_import(node)
            continue
        scope = _Scope()
        scope.visit(node)
        first_line = min(item.lineno for item in [node, *getattr(node, "decorator_list", [])])
        text = f"{node.col_offset}:" + "\n".join(lines[first_line - 1 : node.end_lineno])
        statement = Statement(node, text, scope.bindings, scope.immediate, scope.deferred)
        statement.aliases = scope.aliases
        statement.mutates_arguments = scope.has_mutating_function
        statement.is_stateful = isinstance(node, ast.Assign) and _is_stateful(node.value)
        statements.append(statement)
    return tuple(statements)


def _split_import(node: ast.Import | ast.ImportFrom) -> Iterator[Statement]:
    for alias in node.names:
        name = alias.asname or alias.name.partition(".")[0]
        single: ast.stmt
        if isinstance(node, ast.Import):
            single, path = ast.Import([alias]), alias.name if alias.asname else name
        else:
            single = ast.ImportFrom(node.module, [alias], node.level)
            path = f"{node.module}.{alias.name}".removesuffix(".*")
        ast.copy_location(single, node)
        yield Statement(single, f"{path} {alias.name} {name}", {name}, Usage(), Usage(), path)


def _get_function_name(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def _is_constant(value: ast.expr) -> bool:
    if isinstance(value, ast.Tuple):
        return all(map(_is_constant, value.elts))
    return isinstance(value, ast.Constant)


def _is_stateful(value: ast.expr) -> bool:
    if isinstance(value, ast.Tuple | ast.List):
        return any(map(_is_stateful, value.elts))
    name = _get_function_name(value) if isinstance(value, ast.Call) else ""
    return name in STATEFUL_FACTORIES or name[:1].isupper() or isinstance(value, ast.GeneratorExp)


def _find_roots(node: ast.AST) -> set[str]:
    """Return the names of the objects that the expression `node` may share memory with."""
    match node:
        case ast.Name(name):
            return {name}
        case ast.Attribute(value) | ast.Subscript(value) | ast.Starred(value):
            return _find_roots(value)
        case ast.Tuple(items) | ast.List(items):
            return set().union(*map(_find_roots, items))
        case ast.Call(function, arguments) if _get_function_name(node) in VIEW_FUNCTIONS:
            receivers = [function] if isinstance(function, ast.Attribute) else []
            return set().union(*map(_find_roots, [*receivers, *arguments]))
    return set()


class _Scope(ast.NodeVisitor):
    """Visits the code of one scope in evaluation order."""

    def __init__(self) -> None:
        self.bindings: set[str] = set()
        self.outer_names: set[str] = set()  # declared global or nonlocal
        self.aliases: dict[str, set[str]] = {}
        self.immediate, self.deferred = Usage(), Usage()
        self.has_mutating_function = False

    def read(self, path: str, line: int, is_operand: bool = True) -> None:
        if (name := path.partition(".")[0]) not in self.bindings:
            self.immediate.reads.setdefault(path, line)
            if is_operand:
                self.immediate.operands.add(name)

    def mutate(self, node: ast.AST) -> None:
        self.immediate.mutations |= self.find_outer_roots(node)

    def find_outer_roots(self, node: ast.AST) -> set[str]:
        """Return the names from outside this scope that `node` may share memory with."""
        roots = _find_roots(node)
        return (roots - self.bindings).union(*(self.aliases.get(name, ()) for name in roots))

    def assign(self, target: ast.expr, value: ast.expr) -> None:
        roots = self.find_outer_roots(value)
        self.visit(target)
        for item in ast.walk(target):
            if isinstance(item, ast.Name) and isinstance(item.ctx, ast.Store):
                self.aliases[item.id] = roots

    def visit_Name(self, node: ast.Name) -> None:
        if not isinstance(node.ctx, ast.Store):
            self.read(node.id, node.lineno)
        if not isinstance(node.ctx, ast.Load):
            self.bindings.add(node.id)

    def visit_Constant(self, node: ast.Constant) -> None:
        pass

    def visit_Dict(self, node: ast.Dict) -> None:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.Name):
                self.read(child.id, child.lineno, is_operand=False)
            else:
                self.visit(child)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        if not isinstance(node.ctx, ast.Load):
            self.mutate(node)
        attributes, base = [node.attr], node.value
        while isinstance(base, ast.Attribute):
            attributes, base = [base.attr, *attributes], base.value
        if isinstance(base, ast.Name):
            self.read(".".join([base.id, *attributes]), node.lineno)
        else:
            self.visit(base)

    def visit_Subscript(self, node: ast.Subscript) -> None:
        if not isinstance(node.ctx, ast.Load):
            self.mutate(node)
        self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> None:
        name = _get_function_name(node)
        if name in MUTATING_METHODS and isinstance(node.func, ast.Attribute):
            self.mutate(node.func)
        if name in (*MUTATING_FUNCTIONS, "step") and node.args:
            self.mutate(node.args[0])
        for keyword in node.keywords:
            if keyword.arg == "out":
                self.mutate(keyword.value)
        if isinstance(node.func, ast.Name):
            for argument in [*node.args, *(keyword.value for keyword in node.keywords)]:
                self.immediate.arguments |= {
                    (name, root) for root in self.find_outer_roots(argument)
                }
        self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> None:
        self.visit(node.value)
        for target in node.targets:
            self.assign(target, node.value)
            if isinstance(target, ast.Name) and isinstance(node.value, ast.List):
                self.aliases[target.id] = set()  # appending to a new list leaves its items alone

    def visit_AnnAssign(self, node: ast.AnnAssign | ast.NamedExpr) -> None:
        if node.value:
            self.visit(node.value)
            self.assign(node.target, node.value)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> None:
        self.visit_AnnAssign(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        if isinstance(node.target, ast.Name):
            self.read(node.target.id, node.lineno)
        self.mutate(node.target)
        self.generic_visit(node)

    def visit_For(self, node: ast.For) -> None:
        self.visit(node.iter)
        self.assign(node.target, node.iter)
        for child in [*node.body, *node.orelse]:
            self.visit(child)

    def visit_branches(self, node: ast.stmt) -> None:
        """A name that a branch binds keeps its earlier value if the branch is not taken."""
        previous_bindings = set(self.bindings)
        self.generic_visit(node)
        for name in self.bindings - previous_bindings:
            self.immediate.reads.setdefault(name, node.lineno)

    visit_If = visit_While = visit_Try = visit_Match = visit_branches

    def visit_alias(self, node: ast.alias) -> None:
        self.bindings.add(node.asname or node.name.partition(".")[0])

    def visit_Global(self, node: ast.Global | ast.Nonlocal) -> None:
        self.outer_names.update(node.names)

    def visit_Nonlocal(self, node: ast.Nonlocal) -> None:
        self.visit_Global(node)

    def visit_comprehension_scope(self, node: ast.expr) -> None:
        inner = _Scope()
        for generator in node.generators:  # type: ignore[attr-defined]
            inner.visit(generator.iter)
            inner.assign(generator.target, generator.iter)
        inner.generic_visit(node)
        for path, line in inner.immediate.reads.items():
            self.read(path, line)
        inner.immediate.reads.clear()
        self.immediate.update(inner.immediate, inner.bindings)
        self.deferred.update(inner.deferred, inner.bindings)

    visit_ListComp = visit_SetComp = visit_DictComp = visit_comprehension_scope
    visit_GeneratorExp = visit_comprehension_scope

    def visit_function(self, node: Function) -> None:
        signature = node.args
        decorators = getattr(node, "decorator_list", [])
        for child in filter(None, [*decorators, *signature.defaults, *signature.kw_defaults]):
            self.visit(child)
        parameters = {
            item.arg for item in ast.iter_child_nodes(signature) if isinstance(item, ast.arg)
        }
        inner = _Scope()
        for item in [node.body] if isinstance(node, ast.Lambda) else node.body:
            inner.visit(item)
        local_names = (inner.bindings | parameters) - inner.outer_names
        self.deferred.update(inner.immediate, local_names)
        self.deferred.update(inner.deferred, local_names)
        self.deferred.mutations |= inner.outer_names
        self.has_mutating_function |= not parameters.isdisjoint(inner.immediate.mutations)
        if not isinstance(node, ast.Lambda):
            self.bindings.add(node.name)

    visit_FunctionDef = visit_AsyncFunctionDef = visit_Lambda = visit_function

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        inner = _Scope()
        inner.generic_visit(node)
        self.immediate.update(inner.immediate)
        self.deferred.update(inner.deferred)
        self.bindings.add(node.name)
