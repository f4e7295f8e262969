"""Grade an answer. It needs NumPy alone, so that a browser can run it."""
