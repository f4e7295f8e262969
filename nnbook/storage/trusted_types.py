"""The types and functions that a saved model may name, besides those that skops trusts.

A file can construct or call any of these with its own arguments, so none may perform I/O, import
modules or evaluate code. Saved files contain these names: never remove one.
"""

_NAMES_BY_MODULE = {
    "collections": "OrderedDict",
    "functools": "partial",  # its function must be trusted too
    "nnbook.core.network": "Network",
    "nnbook.encoding": "PiecewiseLinearEncoder",
    "nnbook.estimators.classifier": "NetworkClassifier",
    "nnbook.estimators.regressor": "NetworkRegressor",
    "nnbook.estimators.tabular": "TabularClassifier TabularRegressor",
    "nnbook.mars.estimator": "MARS",
    "nnbook.mars.terms": "Factor",
    "nnbook.own_data.boosting": "BoostedClassifier",
    "nnbook.own_data.matching": "SameColumns",
    "numpy": "dtype max mean median min",
    "scipy.interpolate._bsplines": "BSpline _BSpline",
    "scipy.sparse._csc": "csc_array csc_matrix",
    "scipy.sparse._csr": "csr_array csr_matrix",
    "sklearn._loss.loss": "HalfTweedieLoss HalfTweedieLossIdentity",
    "sklearn.calibration": "_CalibratedClassifier _SigmoidCalibration _TemperatureScaling",
    "sklearn.cluster._bisect_k_means": "_BisectingTree",
    "sklearn.cluster._kmeans": "_kmeans_single_elkan _kmeans_single_lloyd",
    "sklearn.compose._column_transformer": "make_column_selector",
    "sklearn.ensemble._hist_gradient_boosting.predictor": "TreePredictor",
    "sklearn.feature_selection._mutual_info": "mutual_info_classif mutual_info_regression",
    "sklearn.feature_selection._univariate_selection": "chi2 f_classif f_regression r_regression",
    "sklearn.gaussian_process._gpc": "_BinaryGaussianProcessClassifierLaplace",
    "sklearn.gaussian_process.kernels": """
        CompoundKernel ConstantKernel DotProduct ExpSineSquared Exponentiation Matern
        PairwiseKernel Product RBF RationalQuadratic Sum WhiteKernel""",
    "sklearn.impute._iterative": "_ImputerTriplet",
    "sklearn.metrics._classification": """
        accuracy_score balanced_accuracy_score brier_score_loss cohen_kappa_score d2_brier_score
        d2_log_loss_score f1_score fbeta_score jaccard_score log_loss matthews_corrcoef
        precision_score recall_score""",
    "sklearn.metrics._dist_metrics": """
        BrayCurtisDistance64 CanberraDistance64 ChebyshevDistance64 DiceDistance64
        EuclideanDistance64 HammingDistance64 HaversineDistance64 JaccardDistance64
        MahalanobisDistance64 ManhattanDistance64 MinkowskiDistance64 RogersTanimotoDistance64
        RussellRaoDistance64 SEuclideanDistance64 SokalMichenerDistance64 SokalSneathDistance64""",
    "sklearn.metrics._ranking": "average_precision_score roc_auc_score top_k_accuracy_score",
    "sklearn.metrics._regression": """
        d2_absolute_error_score explained_variance_score max_error mean_absolute_error
        mean_absolute_percentage_error mean_gamma_deviance mean_poisson_deviance mean_squared_error
        mean_squared_log_error median_absolute_error r2_score root_mean_squared_error
        root_mean_squared_log_error""",
    "sklearn.metrics._scorer": "_CurveScorer _PassthroughScorer _Scorer",
    "sklearn.model_selection._split": """
        GroupKFold GroupShuffleSplit KFold LeaveOneGroupOut LeaveOneOut LeavePGroupsOut LeavePOut
        PredefinedSplit RepeatedKFold RepeatedStratifiedKFold ShuffleSplit StratifiedGroupKFold
        StratifiedKFold StratifiedShuffleSplit TimeSeriesSplit""",
    "sklearn.multiclass": "_ConstantPredictor",
    "sklearn.neighbors._ball_tree": "BallTree",
    "sklearn.neighbors._kd_tree": "KDTree",
    "sklearn.neural_network._stochastic_optimizers": "AdamOptimizer SGDOptimizer",
    "sklearn.tree._tree": "Tree",
    "sklearn.utils._bunch": "Bunch",
    "sklearn.utils._metadata_requests": "MetadataRequest MethodMetadataRequest",
    "sklearn.utils.validation": "check_array",
    "xgboost.sklearn": "XGBClassifier XGBRFClassifier XGBRFRegressor XGBRanker XGBRegressor",
}

TRUSTED_TYPES = tuple(
    f"{module}.{name}" for module, names in _NAMES_BY_MODULE.items() for name in names.split()
)
