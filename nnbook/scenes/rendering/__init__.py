"""Render frames as SVG, and play a scene in time slices."""
