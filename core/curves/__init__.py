"""Estimates and tests that need no model: Kaplan–Meier curves, and their differences."""
