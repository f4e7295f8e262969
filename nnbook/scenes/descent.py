"""Chapter 2: the path of gradient descent over a loss with two parameters."""

from collections.abc import Callable

import numpy as np

from nnbook.core.activations import logistic
from nnbook.scenes import marks, shallow
from nnbook.scenes.marks import Contours, Frame, Image, Line, Mark, Panel, Points, Rule

STEP_COUNT = 40
MAX_STEP_COUNT = 200  # a divergent run continues until it is VISIBLE_DISTANCE from the optimum
VISIBLE_DISTANCE = 1.0
TOLERANCE = 0.01  # the distance from the optimum that counts as convergence
HIDDEN_WEIGHT = 4.0  # the weight into each logistic unit


def bowl(x: np.ndarray, y: np.ndarray, rho: float, v1: float, v2: float) -> Frame:
    """Run gradient descent on the house model's two output weights, with the others fixed."""
    H = np.column_stack([shallow.relu(15 - x), shallow.relu(x - 22)])
    optimum = np.linalg.lstsq(H, y - 10)[0]
    min_loss = shallow.loss(y - 10, H @ optimum)
    hessian = H.T @ H / len(y)

    def compute_loss(v: np.ndarray) -> np.ndarray:
        return min_loss + np.sum((v - optimum) @ hessian * (v - optimum), axis=-1) / 2

    is_divergent = rho * np.linalg.eigvalsh(hessian)[-1] > 2
    step_count = MAX_STEP_COUNT if is_divergent else STEP_COUNT
    path = _compute_descent_path(lambda v: hessian @ (v - optimum), (v1, v2), rho, step_count)
    is_distant = np.linalg.norm(path[STEP_COUNT:] - optimum, axis=1) > VISIBLE_DISTANCE
    if is_distant.any():
        path = path[: STEP_COUNT + is_distant.argmax() + 1]
    losses = compute_loss(path)
    v1_grid, v2_grid = np.linspace(-1.3, 3.7, 41), np.linspace(-0.5, 4.5, 41)
    grid_losses = compute_loss(np.stack(np.meshgrid(v1_grid, v2_grid), axis=-1))
    contours = Contours(v1_grid, v2_grid, grid_losses, min_loss + 4 * np.arange(1, 8) ** 2)
    minimum = Points(*optimum, label="lowest point", color=marks.FOREGROUND, shape="cross", size=5)
    surface_panel = Panel(
        [contours, minimum, *_make_path_marks(path)],
        title="The path",
        x_label="Heating weight v₁",
        y_label="Cooling weight v₂",
        x_range=(v1_grid[0], v1_grid[-1]),
        y_range=(v2_grid[0], v2_grid[-1]),
        equal=True,
        height=250,
    )
    loss_curve = Line(np.arange(len(path)), losses, color=marks.RED)
    loss_panel = Panel(
        [Rule(y=min_loss, label="lowest loss"), loss_curve],
        title="The loss",
        x_label="Step",
        y_label="Loss (kWh²)",
        y_range=(0.7, 3000),
        y_log=True,
        height=250,
    )
    distances = np.linalg.norm(path - optimum, axis=1)
    converged_mask = distances < TOLERANCE
    convergence_step = float(converged_mask.argmax()) if converged_mask[-1] else np.inf
    text = f"After {len(path) - 1} steps it is {distances[-1]:,.3f} from the lowest point."
    if converged_mask[-1]:
        text = f"Within {TOLERANCE} of the lowest point at step {convergence_step:.0f}."
    warning = "Diverging: each swing is wider than the last." if is_divergent else ""
    numbers = {"loss": losses[-1], "arrival": convergence_step}
    return Frame([surface_panel, loss_panel], text, numbers, warning)


def valleys(rise: float, fall: float) -> Frame:
    """Run gradient descent on two logistic units' thresholds. The loss has local minima."""
    x = np.linspace(0.1, 9.9, 50)
    y = (((x > 1) & (x < 4)) | ((x > 7) & (x < 8.6))).astype(float)

    def compute_activations(thresholds: np.ndarray) -> np.ndarray:
        """Return one logistic unit's activations per threshold, with rows on the last axis."""
        return logistic(HIDDEN_WEIGHT * (x - thresholds[..., None]))

    def compute_gradient(thresholds: np.ndarray) -> np.ndarray:
        h = compute_activations(thresholds)
        return HIDDEN_WEIGHT * np.array([1, -1]) * (h * (1 - h) @ (y - h[0] + h[1])) / len(x)

    path = _compute_descent_path(compute_gradient, (rise, fall), rho=4.0, step_count=120)
    initial_f, f = (np.subtract(*compute_activations(theta)) for theta in (path[0], path[-1]))
    loss = shallow.loss(y, f)
    grid = np.linspace(0, 10, 41)
    h = compute_activations(grid)
    grid_losses = np.mean((y - h[None, :] + h[:, None]) ** 2, axis=-1) / 2
    image = Image(grid_losses, (0, 10), (0, 10), limits=(0.05, 0.5), label="Loss")
    contours = Contours(grid, grid, grid_losses, [0.11, 0.14, 0.17, 0.2, 0.26, 0.35, 0.5])
    surface_panel = Panel(
        [image, contours, *_make_path_marks(path)],
        title="The path",
        x_label="Rises at a",
        y_label="Falls at b",
        x_range=(0, 10),
        y_range=(0, 10),
        equal=True,
        height=250,
    )
    fit_marks: list[Mark] = [
        Points(x, y, label="data", color=marks.GRAY, size=2.5),
        Line(x, initial_f, label="at the start", color=marks.FOREGROUND, dashed=True, width=1),
        Line(x, f, label="at the end", color=marks.BLUE, width=2.5),
    ]
    fit_panel = Panel(
        fit_marks, title="The fit", x_label="x", y_label="y", y_range=(-1.15, 1.15), height=250
    )
    a, b = path[-1]
    text = f"It ends at a = {a:.1f}, b = {b:.1f}, with a loss of {loss:.3f}."
    return Frame([surface_panel, fit_panel], text, {"loss": loss, "rise": a, "fall": b})


def _compute_descent_path(
    compute_gradient: Callable, theta: tuple[float, float], rho: float, step_count: int
) -> np.ndarray:
    path = [np.array(theta, dtype=float)]
    for _ in range(step_count):
        path.append(path[-1] - rho * compute_gradient(path[-1]))
    return np.array(path)


def _make_path_marks(path: np.ndarray) -> list[Mark]:
    return [
        Line(path[:, 0], path[:, 1], color=marks.RED, width=1.5),
        Points(path[1:, 0], path[1:, 1], label="steps", color=marks.RED, size=2.5),
        Points(path[0, 0], path[0, 1], label="start", color=marks.FOREGROUND, size=5, hollow=True),
    ]
