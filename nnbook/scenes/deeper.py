"""Chapter 5: optimisers on an ill-conditioned quadratic, and deep networks on the ripple data."""

from collections.abc import Callable, Iterator

import numpy as np

from nnbook.core import Adam, GradientDescent, Network, Objective, train
from nnbook.core.optimizers import Optimizer
from nnbook.scenes import marks
from nnbook.scenes.common.grids import make_grid
from nnbook.scenes.common.regression import make_curves_panel, track_scores
from nnbook.scenes.marks import Contours, Frame, Image, Line, Mark, Panel, Points
from nnbook.scenes.scoring import Rows

CURVATURES = np.array([1.0, 50.0])  # the Hessian's eigenvalues
INITIAL_THETA = np.array([-2.5, 0.6])
STEP_COUNT = 60

RIPPLE_NOISE_SD = 0.1
RIPPLE_LIMIT = np.sqrt(3)  # a uniform feature within ± this limit has mean 0 and variance 1
RIPPLE_EPOCH_COUNT = 60
RIPPLE_OPTIMIZERS: dict[str, Callable[[], Optimizer]] = {
    "gradient descent": lambda: GradientDescent(0.03),
    "momentum": lambda: GradientDescent(0.03, momentum=0.9),
    "Adam": lambda: Adam(0.01),
}


def make_square_grid(limit: float, resolution: int) -> tuple[np.ndarray, np.ndarray]:
    """Return ``resolution`` evenly spaced values within ±``limit``, and all pairs as rows."""
    axis = np.linspace(-limit, limit, resolution)
    return axis, make_grid(axis, axis)


def valley_race(learning_rate: float, momentum: float, adam_rate: float, tilt: float) -> Frame:
    """Compare three optimisers on an ill-conditioned quadratic, rotated by ``tilt`` degrees."""
    cos, sin = np.cos(np.radians(tilt)), np.sin(np.radians(tilt))
    rotation = np.array([[cos, -sin], [sin, cos]])
    hessian = rotation @ np.diag(CURVATURES) @ rotation.T

    def compute_loss(theta: np.ndarray) -> np.ndarray:
        return 0.5 * np.sum(theta @ hessian * theta, axis=-1)

    def compute_path(optimizer: Optimizer) -> np.ndarray:
        path = [rotation @ INITIAL_THETA]
        for _ in range(STEP_COUNT):
            path.append(path[-1].copy())
            optimizer.step(path[-1], hessian @ path[-2], optimizer.learning_rate)
        return np.array(path)

    axis, grid = make_square_grid(3, 49)
    grid_losses = compute_loss(grid).reshape(len(axis), -1)
    path_marks: list[Mark] = [Contours(axis, axis, grid_losses, [1, 4, 16, 64], opacity=0.3)]
    curves, final_losses = [], {}
    optimizers: list[tuple[str, Optimizer, str]] = [
        ("gradient descent", GradientDescent(learning_rate), marks.BLUE),
        ("momentum", GradientDescent(learning_rate, momentum), marks.ORANGE),
        ("Adam", Adam(adam_rate), marks.GREEN),
    ]
    for name, optimizer, color in optimizers:
        path = compute_path(optimizer)
        path_marks.append(Line(*path.T, color=color, width=1.5))
        curves.append(Line(np.arange(len(path)), compute_loss(path), label=name, color=color))
        final_losses[name] = float(compute_loss(path[-1]))
    minimum = Points([0], [0], color=marks.FOREGROUND, shape="cross", size=5, label="minimum")

    initial_loss = compute_loss(rotation @ INITIAL_THETA)
    diverged = [name for name, value in final_losses.items() if value > initial_loss]
    path_panel = Panel(
        [*path_marks, minimum],
        title="Paths",
        x_label="θ₁",
        y_label="θ₂",
        x_range=(-3, 2.4),
        y_range=(-2.2, 1.1),
        equal=True,
        wide=True,
        height=300,
    )
    loss_panel = Panel(
        curves,
        title="Learning curves",
        x_label="Step",
        y_label="Loss",
        y_range=(1e-8, 100),
        y_log=True,
        wide=True,
        height=150,
    )
    summary = ", ".join(f"{name} {value:.2g}" for name, value in final_losses.items())
    text = f"Loss after {STEP_COUNT} steps: {summary}."
    warning = f"Diverged: {' and '.join(diverged)}. Each step across the valley overshoots further."
    return Frame([path_panel, loss_panel], text, final_losses, warning if diverged else "")


def ripple(X: np.ndarray) -> np.ndarray:
    """A radial cosine, for features ``X`` of shape (N, 2)."""
    return np.cos(3.5 * np.hypot(X[:, 0], X[:, 1]))


def ripple_rows() -> Rows:
    """800 noisy training rows of the ripple and 200 validation rows. They need no scaling."""
    rng = np.random.default_rng(0)
    X = rng.uniform(-RIPPLE_LIMIT, RIPPLE_LIMIT, (1000, 2))
    y = ripple(X) + rng.normal(0, RIPPLE_NOISE_SD, 1000)
    return Rows(X[:800], y[:800], X[800:], y[800:], RIPPLE_NOISE_SD)


def learn_ripple(layers: int, batch_size: int, optimizer: str) -> Iterator[Frame]:
    """Train hidden layers of 16 ReLU units on the ripple, and draw the fitted surface."""
    rows, resolution, limits = ripple_rows(), 36, (-RIPPLE_LIMIT, RIPPLE_LIMIT)
    _, grid = make_square_grid(RIPPLE_LIMIT, resolution)
    steps_per_epoch = -(-len(rows.X) // batch_size)

    network = Network([2, *[16] * layers, 1], rng=0)
    solver = RIPPLE_OPTIMIZERS[optimizer]()
    run = train(Objective(network), rows.X, rows.y, solver, RIPPLE_EPOCH_COUNT, batch_size, rng=0)
    for scores in track_scores(network, run, RIPPLE_EPOCH_COUNT, rows):
        surface = network.predict(grid).reshape(resolution, resolution)
        image = Image(surface, limits, limits, kind="diverging", limits=(-1, 1), label="f(x)")
        step_count = int(scores.epochs[-1]) * steps_per_epoch
        curves_panel = make_curves_panel(scores, RIPPLE_EPOCH_COUNT, rows.floor, None, (0.08, 1.2))
        panel = Panel([image], title="Fitted surface", x_label="x₁", y_label="x₂", equal=True)
        text = f"That took {step_count:,} steps, with {network.theta.size:,} parameters."
        numbers = {**scores.get_latest(), "steps": step_count}
        warning = scores.format_warning(RIPPLE_EPOCH_COUNT)
        yield Frame([curves_panel, panel], f"{scores.format_summary()} {text}", numbers, warning)
