"""Regression models, a folder each, and the list of those that select covariates."""
