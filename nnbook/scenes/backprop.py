"""Chapter 3: one row's forward and backward pass through a small network, step by step."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from nnbook.scenes.diagram import format_subscript, network_panel
from nnbook.scenes.marks import Frame, Panel
from nnbook.scenes.shallow import backward, forward, loss

W = np.array([[0.5, 1.0, 0.5], [2.5, -0.5, 1.0]])
V = np.array([1.0, 1.5, -2.0])
X2 = -1.0
RHO = 0.01

# The step at which each quantity is computed. The pairs are for units 1 and 2.
HIDDEN_STEPS, OUTPUT_STEP, LOSS_STEP, OUTPUT_DELTA_STEP, GRAD_V_STEP = (1, 2), 3, 4, 5, 6
DELTA_STEPS, GRAD_W_STEPS, UPDATE_STEP = (7, 9), (8, 10), 11

_make_panel = partial(network_panel, [W, V[None]], plain=True, height=220)


class _StepInfo(NamedTuple):
    """A step's caption, and its highlighted edges and nodes as ``network_panel`` indexes them."""

    text: str = ""
    edges: Sequence[tuple[int, int, int]] = ()
    nodes: Sequence[tuple[int, int]] = ()


class _Trace:
    """The intermediate values of the forward and backward passes for one row."""

    def __init__(self, x1: float, y: float) -> None:
        X, target = np.array([[x1, X2]]), np.array([y])
        Z, H, f = forward(X, W, V)
        self.x, self.y, self.z, self.h, self.f = X[0], y, Z[0], H[0], f[0]
        self.loss = loss(target, f)
        self.grad_W, self.grad_v = backward(X, target, V, Z, H, f)
        self.delta = self.grad_W[:, 0]
        updated_f = forward(X, W - RHO * self.grad_W, V - RHO * self.grad_v)[2]
        self.next_loss = loss(target, updated_f)


def example() -> Frame:
    """The worked example's weights and inputs, before anything is computed."""
    return Frame([_make_forward_panel(_Trace(2.0, 5.0), 0, _StepInfo(), title="")])


def two_passes(step: int, x1: float, y: float) -> Frame:
    """The values and the derivatives that are known after `step` steps, from 0 to 11."""
    trace = _Trace(x1, y)
    info = _describe_steps(trace)[step]
    title = f"Forward: values → target {_format_value(y)}"
    panels = [
        _make_forward_panel(trace, step, info if step <= LOSS_STEP else _StepInfo(), title),
        _make_backward_panel(trace, step, info if step > LOSS_STEP else _StepInfo()),
    ]
    numbers = {"loss": trace.loss, "delta1": trace.delta[0], "delta2": trace.delta[1], "step": step}
    return Frame(panels, info.text, numbers, text_first=True)


def _make_forward_panel(trace: _Trace, step: int, info: _StepInfo, title: str) -> Panel:
    h_labels = [
        _format_value(trace.h[p]) if step >= HIDDEN_STEPS[p] else format_subscript("h", p + 1)
        for p in (0, 1)
    ]
    f_label = _format_value(trace.f) if step >= OUTPUT_STEP else "f"
    return _make_panel(
        edge_texts=[[_format_values(weights) for weights in W], [_format_values(V)]],
        node_texts=[_format_values(trace.x), h_labels, [f_label]],
        highlight_edges=info.edges,
        highlight_nodes=info.nodes,
        layer_names=["x", "h", "f"],
        title=title,
    )


def _make_backward_panel(trace: _Trace, step: int, info: _StepInfo) -> Panel:
    hidden_labels = [_format_values(trace.grad_W[p], step >= GRAD_W_STEPS[p]) for p in (0, 1)]
    deltas = [_format_value(trace.delta[p]) if step >= DELTA_STEPS[p] else "?" for p in (0, 1)]
    output_label = _format_value(trace.grad_v[0]) if step >= OUTPUT_DELTA_STEP else "?"
    return _make_panel(
        edge_texts=[hidden_labels, [_format_values(trace.grad_v, step >= GRAD_V_STEP)]],
        node_texts=[None, deltas, [output_label]],
        highlight_edges=info.edges,
        highlight_nodes=info.nodes,
        layer_names=["", "δ", "∂L/∂f"],
        title="← Backward: derivatives",
    )


def _describe_steps(trace: _Trace) -> dict[int, _StepInfo]:
    r = trace.y - trace.f
    y, f, residual, output_delta = _format_values(np.array([trace.y, trace.f, r, -r]))
    output_edges = [(1, 0, p) for p in range(3)]
    steps = {
        0: _StepInfo("The inputs are in their circles, and the weights are on the edges."),
        OUTPUT_STEP: _StepInfo(
            f"Output: f = {_format_weighted_sum(V, trace.h)} = {f}.", output_edges, [(2, 0)]
        ),
        LOSS_STEP: _StepInfo(
            f"Residual: r = {y} − {_format_factor(trace.f)} = {residual}. "
            f"Loss: r²/2 = {_format_value(trace.loss)}. The forward pass is over.",
            nodes=[(2, 0)],
        ),
        OUTPUT_DELTA_STEP: _StepInfo(
            f"The backward pass starts with ∂L/∂f = −r = {output_delta}.", nodes=[(2, 0)]
        ),
        GRAD_V_STEP: _StepInfo(
            _describe_gradients("the output", -r, trace.h), output_edges, [(2, 0)]
        ),
        UPDATE_STEP: _StepInfo(
            f"The gradient is complete. A step against it, with ρ = {RHO}, takes the loss "
            f"from {_format_value(trace.loss)} to {_format_value(trace.next_loss)}."
        ),
    }
    for p in (0, 1):
        z, h, delta = (format_subscript(symbol, p + 1) for symbol in "zhδ")
        unit_edges, unit_nodes = [(0, p, k) for k in range(3)], [(1, p)]
        steps[HIDDEN_STEPS[p]] = _StepInfo(
            f"{z} = {_format_weighted_sum(W[p], trace.x)} = {_format_value(trace.z[p])}, "
            f"so {h} = {_format_value(trace.h[p])}.",
            unit_edges,
            unit_nodes,
        )
        steps[DELTA_STEPS[p]] = _StepInfo(
            f"Back along the edge and through the ReLU: {delta} = {_format_value(-r)} × "
            f"{_format_factor(V[p + 1])} × {trace.z[p] > 0:d} = {_format_value(trace.delta[p])}."
            + ("" if trace.z[p] > 0 else " The unit is inactive, so nothing gets through."),
            [(1, 0, p + 1)],
            unit_nodes,
        )
        steps[GRAD_W_STEPS[p]] = _StepInfo(
            _describe_gradients(f"unit {p + 1}", trace.delta[p], trace.x), unit_edges, unit_nodes
        )
    return steps


def _format_weighted_sum(weights: np.ndarray, values: np.ndarray) -> str:
    factors = zip(map(_format_factor, weights[1:]), map(_format_factor, values), strict=True)
    return " + ".join([_format_value(weights[0]), *map(" × ".join, factors)])


def _describe_gradients(node_name: str, delta: float, values: np.ndarray) -> str:
    return (
        f"Each weight into {node_name} gets {_format_value(delta)} times the value "
        f"at the start of its edge: 1, {' and '.join(_format_values(values))}."
    )


def _format_value(value: float) -> str:
    return f"{round(value, 2):zg}".replace("-", "−")


def _format_factor(value: float) -> str:
    return f"({_format_value(value)})" if value < 0 else _format_value(value)


def _format_values(values: np.ndarray, is_visible: bool = True) -> list[str]:
    return [_format_value(value) if is_visible else "" for value in values]
