"""Run a chapter's code cells in the reader's browser, on NumPy alone.

``statements`` finds the names that a statement reads and writes, ``graph`` links the statements of
a notebook, and ``session`` runs a cell after the statements that it depends on.
"""
