"""Measurements and screenshots of the running app."""
