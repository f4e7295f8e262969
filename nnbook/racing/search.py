"""The ANOVA race as a scikit-learn search."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from sklearn import get_config
from sklearn.base import clone, is_classifier
from sklearn.exceptions import FitFailedWarning
from sklearn.metrics import check_scoring
from sklearn.model_selection import GridSearchCV, check_cv
from sklearn.utils import Tags, check_scalar, get_tags, indexable
from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping, process_routing
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted
from tqdm.auto import tqdm

from nnbook.anova import iterate_rounds
from nnbook.racing.candidates import Space, space_filling
from nnbook.racing.evaluation import Evaluator
from nnbook.racing.scoreboard import Scoreboard


# GridSearchCV is the public class that delegates predict, transform and the rest to the winner.
class RaceSearchCV(GridSearchCV):
    """Search by ANOVA racing (Kuhn, 2014): drop each candidate once it is clearly behind.

    Every candidate is scored on the first `burn_in` resamples. After those and each later one, a
    candidate goes on only while its mean is within a margin of the best. The margin comes from the
    additive model score ~ candidate + resample. Survivors are scored on every resample.

    Parameters
    ----------
    estimator : estimator
        Any scikit-learn estimator or pipeline. Give it a `random_state`, if it takes one, for a
        race that can be repeated.
    param_distributions : dict, or list of dicts
        Each parameter's name, with a list of values or a frozen SciPy distribution. A value may be
        an estimator, to race the steps of a pipeline. Several dicts share the candidates equally.
    n_candidates : int
        How many space-filling candidates enter; fewer if the space has fewer.
    cv : int, splitter or list of (train, validation) indices
        The resamples. A race saves most when there are many. An integer is a number of folds,
        shuffled by `random_state` and stratified for a classifier. For rows in time order, pass a
        splitter such as ``TimeSeriesSplit()``.
    scoring : str, callable, list, dict or None
        One metric or several, higher being better. All are recorded, and one is raced.
        With `sample_weight`, a custom metric in a dict must come from ``make_scorer``.
    refit : bool, str or callable
        Whether to fit the winner on all rows. A metric's name also makes that the raced metric,
        which is otherwise the first. A callable takes `cv_results_` and returns the winner's
        index. It also sees dropped candidates, whose means cover fewer resamples: filter on
        ``status``, or set `alpha` to 0.
    alpha : float
        The significance level. A higher one drops candidates sooner, and 0 drops none.
    burn_in : int
        The number of resamples before the first test, at least 2.
    n_jobs : int or None
        How many fits joblib runs at once. Under ``joblib.parallel_config(backend="dask")`` they
        run on a Dask cluster.
    random_state : int, RandomState or None
        Seed for the choice of candidates, and for the folds of an integer `cv`.
    progress : bool or str
        Whether a terminal or notebook shows a progress bar; a string is its label. Setting the
        environment variable ``TQDM_DISABLE`` hides it too.

    Attributes
    ----------
    best_params_ : dict
        The winner's hyperparameters.
    best_score_ : float
        Its mean score. As in ``GridSearchCV``, it is not set if `refit` is a callable.
    best_index_ : int
        Its row in `cv_results_`.
    best_estimator_ : estimator
        The winner, refitted on all the rows.
    cv_results_ : dict
        As in scikit-learn, with NaN for resamples that a candidate did not reach. It adds
        ``status`` (finished, dropped, failed or interrupted), ``n_resamples`` (how many the
        candidate was scored on) and ``error``. Ranks go by resamples survived, then by mean.
    n_splits_ : int
        The number of resamples.

    Notes
    -----
    An interrupt (Ctrl-C) stops the fits and propagates, and nothing is refitted. `cv_results_`
    keeps every finished score. The means, the ranks and `best_params_` compare the interrupted
    candidates on the resamples that they have in common.
    """

    best_estimator_: Any
    best_index_: int
    best_params_: dict[str, Any]
    scorer_: Callable

    def __init__(
        self,
        estimator: Any,
        param_distributions: Space | Sequence[Space],
        n_candidates: int = 25,
        *,
        cv: Any = 10,
        scoring: Any = None,
        refit: bool | str | Callable[[dict[str, Any]], int] = True,
        alpha: float = 0.05,
        burn_in: int = 3,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        progress: bool | str = True,
    ) -> None:
        self.estimator = estimator
        self.param_distributions = param_distributions
        self.n_candidates = n_candidates
        self.cv = cv
        self.scoring = scoring
        self.refit = refit
        self.alpha = alpha
        self.burn_in = burn_in
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.progress = progress

    def fit(self, X: Any, y: Any = None, **params: Any) -> Self:
        """Run the race, passing `params` on as ``GridSearchCV`` does.

        ``groups`` goes to the splitter and the rest to the estimator's `fit`; ``sample_weight``
        also weights the scores. With metadata routing enabled, each goes where it is requested.
        """
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        check_scalar(self.n_candidates, "n_candidates", Integral, min_val=1)
        check_scalar(self.burn_in, "burn_in", Integral, min_val=2)
        if not (isinstance(self.alpha, Real) and 0 <= self.alpha < 1):
            raise ValueError(f"alpha must be at least 0 and less than 1, not {self.alpha!r}.")
        scorers, raced_metric = self._build_scorers()
        candidates = space_filling(self.param_distributions, self.n_candidates, self.random_state)
        models = [clone(self.estimator).set_params(**clone(c, safe=False)) for c in candidates]

        X, y = indexable(X, y)
        scoring = scorers["score"] if list(scorers) == ["score"] else scorers
        if get_config()["enable_metadata_routing"]:
            routed = process_routing(self, "fit", **params)
            split_params, fit_params = routed.splitter.split, routed.estimator.fit
            # GridSearchCV rejects metadata that only the race's splitter requests.
            search = GridSearchCV(self.estimator, {}, scoring=scoring, refit=False)
            requested = search.get_metadata_routing().consumes("fit", params)
            params = {name: params[name] for name in requested}
        else:
            split_params, fit_params = {"groups": params.pop("groups", None)}, params
        splitter = check_cv(
            self.cv,
            y,
            classifier=is_classifier(self.estimator),
            shuffle=True,
            random_state=self.random_state,
        )
        splits = list(splitter.split(X, y, **split_params))
        if not splits:
            raise ValueError(
                "cv gave no resamples. A generator can be used only once: pass a list."
            )
        self.n_splits_ = len(splits)

        is_parallel = effective_n_jobs(self.n_jobs) > 1
        evaluator = Evaluator(self.estimator, scoring, X, y, params, is_parallel)
        board = Scoreboard(candidates, len(splits), list(scorers), raced_metric)
        try:
            self._run_race(board, evaluator, splits)
        finally:
            self._set_results(board)
        _report_failures(board, evaluator, splits)

        if callable(self.refit):
            del self.best_index_, self.best_params_, self.best_score_
            index = self.refit(self.cv_results_)
            if not isinstance(index, int | np.integer):
                raise TypeError(f"refit returned {index!r}, which is not an integer.")
            if not 0 <= index < len(candidates):
                raise IndexError(f"refit returned {index}, outside 0 to {len(candidates) - 1}.")
            self.best_index_, self.best_params_ = int(index), candidates[index]
        if self.refit:
            self.best_estimator_ = models[self.best_index_].fit(X, y, **fit_params)
            if hasattr(self.best_estimator_, "feature_names_in_"):
                self.feature_names_in_ = self.best_estimator_.feature_names_in_
        self.scorer_ = scorers[raced_metric]
        return self

    def score(self, X: Any, y: Any = None, **params: Any) -> float:
        """Score the refitted winner by the raced metric."""
        check_is_fitted(self)
        if not self.refit:
            raise AttributeError("With refit=False there is no fitted winner to score.")
        if get_config()["enable_metadata_routing"]:
            params = process_routing(self, "score", **params).raced_scorer.score
        return self.scorer_(self.best_estimator_, X, y, **params)

    def get_metadata_routing(self) -> MetadataRouter:
        """Return the router of metadata to the estimator, the splitter and the scorers."""
        scorers, raced_metric = self._build_scorers()
        router = MetadataRouter(owner=self)
        for name, consumer, caller, callee in [
            ("estimator", self.estimator, "fit", "fit"),
            ("splitter", self.cv, "fit", "split"),
            ("scorer", check_scoring(self.estimator, scorers), "fit", "score"),
            ("raced_scorer", scorers[raced_metric], "score", "score"),
        ]:
            mapping = MethodMapping().add(caller=caller, callee=callee)
            router.add(method_mapping=mapping, **{name: consumer})
        return router

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "scorer_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = get_tags(self.estimator).target_tags.multi_output
        return tags

    def _build_scorers(self) -> tuple[dict[str, Callable], str]:
        """Return each metric's scorer by name, and the name of the raced metric."""
        if isinstance(self.scoring, Mapping):
            metrics = dict(self.scoring)
        elif isinstance(self.scoring, list | tuple):
            metrics = {name: name for name in self.scoring}
        else:
            metrics = {"score": self.scoring}
        raced_metric = self.refit if isinstance(self.refit, str) else next(iter(metrics), "")
        if raced_metric not in metrics:
            raise ValueError(
                f"Cannot race on {raced_metric!r}: the metrics in scoring are {list(metrics)}."
            )
        scorers = {name: check_scoring(self.estimator, metric) for name, metric in metrics.items()}
        return scorers, raced_metric

    def _run_race(self, board: Scoreboard, evaluator: Evaluator, splits: list) -> None:
        """Record each fit's result in `board` as it finishes, round by round."""
        with self._create_progress_bar(board.losses.size) as bar:
            # A failed candidate may have eliminated others, so each failure restarts the race
            # without it. Recorded scores are not computed again.
            while len(valid := board.get_valid_candidates()):
                for survivors, split_count in iterate_rounds(
                    board.losses, valid, self.alpha, self.burn_in
                ):
                    board.running = survivors
                    bar.update(bar.total - len(board.get_pending_fits(len(splits))) - bar.n)
                    bar.set_postfix_str(f"{len(survivors)} left", refresh=False)
                    jobs = [
                        delayed(evaluator.run_fit)((j, b), board.candidates[j], splits[b])
                        for j, b in board.get_pending_fits(split_count)
                    ]
                    parallel = Parallel(self.n_jobs, return_as="generator_unordered")
                    with closing(parallel(jobs)) as results:
                        for result in results:
                            board.record_result(result)
                            bar.update()
                    if len(board.get_valid_candidates()) < len(valid):
                        break
                else:
                    break
        board.running = np.array([], int)

    def _create_progress_bar(self, total: int) -> tqdm:
        """Return a bar that counts finished and skipped fits, and is erased when it closes."""
        is_enabled = self.progress and not os.environ.get("TQDM_DISABLE")
        return tqdm(
            total=total,
            desc=self.progress if isinstance(self.progress, str) else "Racing",
            bar_format="{l_bar}{bar}| {elapsed}{postfix}",
            disable=None if is_enabled else True,  # None: only in a terminal or a notebook
            leave=False,
        )

    def _set_results(self, board: Scoreboard) -> None:
        """Set `cv_results_`, and the ``best_`` attributes if any candidate has a mean score."""
        self.cv_results_ = board.format_results()
        index = int(self.cv_results_[f"rank_{board.raced_key}"].argmin())
        score = float(self.cv_results_[f"mean_{board.raced_key}"][index])
        if np.isfinite(score):
            self.best_index_, self.best_score_ = index, score
            self.best_params_ = board.candidates[index]


def _report_failures(board: Scoreboard, evaluator: Evaluator, splits: list) -> None:
    """Warn of candidates that failed. If all did, raise the first one's exception."""
    if not board.errors:
        return
    index, (split_index, cause) = min(board.errors.items())
    message = (
        f"{len(board.errors)} of {len(board.candidates)} candidates failed; cv_results_['error'] "
        f"has every cause. The first was {board.candidates[index]}. {cause}"
    )
    if len(board.errors) < len(board.candidates):
        warnings.warn(message, FitFailedWarning, stacklevel=3)
        return
    try:
        evaluator.compute_metrics(board.candidates[index], splits[split_index])
    except Exception as error:
        error.add_note(message)
        raise
    raise ValueError(message)
