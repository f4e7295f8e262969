"""The package behind the book. It imports nothing here, so that the core runs on NumPy alone."""

__version__ = "0.1.0"
