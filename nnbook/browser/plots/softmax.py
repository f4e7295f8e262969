"""Chapter 10: the substitute for `nnbook.plots.softmax`."""

import numpy as np

from nnbook.browser.display import display
from nnbook.scenes.marks import Frame, Line, Mark, Panel, Rule


def logistic_and_loss() -> None:
    f, q = np.linspace(-6, 6, 200), np.linspace(0.005, 1, 200)
    logistic, loss = Line(f, 1 / (1 + np.exp(-f))), Line(q, -np.log(q))
    panels = [
        Panel([logistic], title="Logit to probability", x_label="Logit f", y_label="q = σ(f)"),
        Panel([loss], title="Probability to loss", x_label="q of the true class", y_label="−log q"),
    ]
    display(Frame(panels))


def complements(x: np.ndarray, curves: dict[str, np.ndarray]) -> None:
    y_range = (min(0, *(np.nanmin(q) for q in curves.values())) - 0.05, 1.05)
    panels = []
    for title, q in curves.items():
        marks: list[Mark] = [Rule(y=0, dashed=False)]
        for c, column in enumerate(q.T):
            marks.append(Line(x, column, label=f"class {c + 1}", dashed=c < q.shape[1] - 1))
        panels.append(
            Panel(
                marks, title=str(title), x_label="Input x", y_label="Probability", y_range=y_range
            )
        )
    display(Frame(panels))
