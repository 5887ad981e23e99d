"""Models with known parameters: frailty, baselines, effects, and trials drawn from them."""
