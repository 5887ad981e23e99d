"""Slow work, kept out of the process that answers sliders."""
