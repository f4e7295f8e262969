"""Scenes: functions from the values of a figure's controls to plain data to draw.

A scene returns a :class:`~nnbook.scenes.marks.Frame`, or yields frames periodically during
training. Scenes import only NumPy and the core, so the same code runs in a Jupyter kernel and in
the reader's browser.
"""
