"""The ensemble behind the tabular estimators. It extends the core, on NumPy alone.

Read the files in this order: ``config``, ``inputs``, ``network``, ``ensemble``, ``intervals``,
``outliers``.
"""
