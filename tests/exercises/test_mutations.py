"""Each mutant of each printed solution is rejected, or is listed in equivalent_mutants.toml.

A mutant differs from the solution by one edit of its syntax tree. All mutants are enumerated and
the trials are seeded, so the result is deterministic. Select one exercise with `-k ID`.
"""

import ast
import re
import tomllib
from pathlib import Path

import numpy as np
import pytest

from nnbook.exercises import grade
from nnbook.exercises.grading import timeout
from nnbook.exercises.grading.registry import get_exercises, list_topics
from nnbook.scenes import shallow

EXERCISE_IDS = [name for topic in list_topics() for name in get_exercises(topic)]
EQUIVALENT_MUTANTS = tomllib.loads(
    Path(__file__).with_name("equivalent_mutants.toml").read_text(encoding="utf-8")
)
ARITHMETIC_OPERATORS = [ast.Add, ast.Sub, ast.Mult, ast.Div]
EXTRA_OPERATORS = {ast.Div: [ast.FloorDiv], ast.Mod: [ast.FloorDiv]}
COMPARISON_OPERATORS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
# A function or method is replaced by each other member of its group.
FUNCTION_GROUPS = [
    ["sum", "mean", "median", "min", "max"],
    ["std", "var"],
    ["argmin", "argmax"],
    ["all", "any"],
    ["sin", "cos", "tanh"],
    ["sqrt", "square", "abs", "sign", "exp"],
    ["maximum", "minimum"],
    ["nanmedian", "nanmean", "nanmax"],
    ["isnan", "isfinite"],
    ["column_stack", "vstack", "hstack"],
    ["sort", "unique", "argsort"],
    ["diff", "cumsum"],
    ["outer", "dot"],
    ["hypot", "add"],
    ["relu", "relu_derivative", "abs"],
]


def compute_log_softmax(F):
    shifted = F - F.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


# What the printed solutions use from their chapters.
CHAPTER_GLOBALS = {
    "np": np,
    "forward": shallow.forward,
    "log_softmax": compute_log_softmax,
    "relu": shallow.relu,
    "relu_derivative": lambda z: (z > 0) * 1.0,
    "rmse": shallow.rmse,
    "sliding_window_view": np.lib.stride_tricks.sliding_window_view,
    "with_ones": shallow.with_ones,
}


def replace_fields(node, **fields):
    return type(node)(**{**dict(ast.iter_fields(node)), **fields})


def list_alternative_functions(name):
    return [other for group in FUNCTION_GROUPS if name in group for other in group if other != name]


def iter_replacements(node, variables):
    """Yield each node that differs from `node` by one edit at its root."""
    match node:
        case ast.BinOp(left, operator, right):
            for other in ARITHMETIC_OPERATORS + EXTRA_OPERATORS.get(type(operator), []):
                yield ast.BinOp(left, other(), right)
            yield from (left, right)
            if not isinstance(operator, ast.Add | ast.Mult):
                yield ast.BinOp(right, operator, left)
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.Compare():
            yield from (replace_fields(node, ops=[other()]) for other in COMPARISON_OPERATORS)
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield from map(ast.Constant, (value + 1, value - 1, 0, -value))
            if isinstance(value, float):
                yield ast.Constant(round(value * 1.01, 6))
        case ast.Name(name, ast.Load()):
            others = variables if name in variables else list_alternative_functions(name)
            yield from map(ast.Name, others)
        case ast.Attribute(value, name):
            yield from (ast.Attribute(value, other) for other in list_alternative_functions(name))
            if name == "T":
                yield value
        case ast.Call(function, arguments, keywords):
            yield from arguments[:1]
            if isinstance(function, ast.Attribute) and ast.unparse(function.value) != "np":
                yield function.value
            if len(arguments) > 1:
                yield replace_fields(node, args=[arguments[1], arguments[0], *arguments[2:]])
            for keyword in keywords:
                yield replace_fields(node, keywords=[k for k in keywords if k is not keyword])
        case ast.Subscript(value, _, ast.Load()):
            yield value
        case ast.Slice(lower, upper):
            yield ast.Slice()
            if lower and not upper:  # Drop the last element in place of the first.
                yield ast.Slice(upper=ast.UnaryOp(ast.USub(), lower))
        case ast.Tuple(elements, ast.Load()) | ast.List(elements, ast.Load()):
            yield replace_fields(node, elts=elements[::-1])
        case ast.IfExp(_, body, orelse):
            yield from (body, orelse)
        case ast.If(test) | ast.While(test):
            yield ast.Pass()
            yield replace_fields(node, test=ast.Constant(True))
            yield ast.If(test, node.body)
        case ast.Assign() | ast.AugAssign() | ast.Expr() | ast.Return() | ast.Break():
            yield ast.Pass()


def iter_mutated_nodes(node, variables):
    """Yield each copy of `node` with one edit at any depth. Unchanged subtrees are shared."""
    yield from iter_replacements(node, variables)
    for field, value in ast.iter_fields(node):
        children = value if isinstance(value, list) else [value]
        for index, child in enumerate(children):
            if isinstance(child, ast.AST):
                for mutant in iter_mutated_nodes(child, variables):
                    edited = [*children[:index], mutant, *children[index + 1 :]]
                    yield replace_fields(node, **{field: edited if children is value else mutant})


def unparse_function(function):
    return ast.unparse(ast.fix_missing_locations(function))


def generate_mutants(function):
    """Return the source of each distinct mutant of the definition `function`."""
    variables = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)} | {
        node.id
        for node in ast.walk(function)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    sources = map(unparse_function, iter_mutated_nodes(function, sorted(variables)))
    return sorted(set(sources) - {unparse_function(function)})


def describe_mutant(original_source, mutant_source):
    """Return the first line that the mutation changes, or `delete: ` and the statement removed."""
    lines = zip(original_source.splitlines(), mutant_source.splitlines(), strict=False)
    original, mutated = next(pair for pair in lines if pair[0] != pair[1])
    return f"delete: {original.strip()}" if mutated.strip() == "pass" else mutated.strip()


def find_printed_function(name, solution_scripts):
    call = re.compile(rf"^check\('{re.escape(name)}', (\w+)\)$", re.MULTILINE)
    (match,) = filter(None, map(call.search, solution_scripts))
    return next(node for node in ast.parse(match.string).body if vars(node).get("name") == match[1])


def is_accepted(name, function_name, source):
    namespace = dict(CHAPTER_GLOBALS)
    exec(source, namespace)
    return grade(name, namespace[function_name]).status == "right"


@pytest.mark.filterwarnings("ignore")  # Mutants take means of empty arrays, subscript numbers, ...
@pytest.mark.parametrize("name", EXERCISE_IDS)
def test_only_equivalent_mutants_are_accepted(name, solution_scripts, monkeypatch):
    monkeypatch.setattr(timeout, "CPU_TIMEOUT_SECONDS", 0.2)  # Some mutants loop forever.
    function = find_printed_function(name, solution_scripts)
    original_source, mutants = unparse_function(function), generate_mutants(function)
    assert is_accepted(name, function.name, original_source)
    assert len(mutants) >= 5
    accepted = [
        describe_mutant(original_source, source)
        for source in mutants
        if is_accepted(name, function.name, source)
    ]
    listed = [line for lines in EQUIVALENT_MUTANTS.get(name, {}).values() for line in lines]
    assert sorted(accepted) == sorted(listed)


def test_equivalent_mutants_name_existing_exercises():
    assert set(EQUIVALENT_MUTANTS) <= set(EXERCISE_IDS)


@pytest.mark.parametrize(
    "expected",
    [
        "if x <= 1:",
        "if x < 2:",
        "if y < 1:",
        "delete: if x < 1:",
        "return np.mean(y[1:], axis=0) - x",
        "return np.sum(y[1:]) - x",
        "return np.sum(y[:-1], axis=0) - x",
        "return np.sum(y[1:], axis=0) + x",
        "return np.sum(y[1:], axis=0)",
        "return y[1:] - x",
    ],
)
def test_generate_mutants_applies_each_kind_of_edit(expected):
    source = "def f(x, y):\n    if x < 1:\n        return np.sum(y[1:], axis=0) - x"
    mutants = generate_mutants(ast.parse(source).body[0])
    assert expected in [describe_mutant(source, mutant) for mutant in mutants]
