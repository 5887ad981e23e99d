"""The power formulas beside simulation, at the corners of /power's sliders, and their speed."""

import gzip
from functools import partial
from itertools import product

import numpy as np
from threadpoolctl import threadpool_limits

from hazardlab.core import TrialDesign, simulate_power, trial_power
from hazardlab.core.arrays import Floats, floats
from hazardlab.core.theory.power import TESTS
from hazardlab.pages.power import LESSON
from hazardlab.pages.power.check import TRIALS
from hazardlab.pages.power.delay import DELAY, single_design
from hazardlab.ui.live.routes import _compressed_sweep

from .fits import seconds

_TRIALS = 20_000


def error(trial: TrialDesign, seed: int) -> Floats:
    simulated, formulas = simulate_power(trial, _TRIALS, seed=seed).power, trial_power(trial).power
    return floats([formulas[test] - simulated[test].value for test in TESTS])


def report_errors() -> None:
    sliders = DELAY.sliders
    corners = product(*((each.stops[0], each.stops[-1]) for each in sliders.values()))
    settings = [DELAY.settings(**dict(zip(sliders, mix, strict=True))) for mix in corners]
    errors = floats([error(single_design(each), seed) for seed, each in enumerate(settings)])
    print(f"\nLargest error in points at {len(settings)} corners, against {_TRIALS:,} trials each")
    for test, worst in zip(TESTS, np.abs(errors).max(axis=0), strict=True):
        print(f"{test:18}{100 * worst:5.1f}")


def report_speed() -> None:
    print(f"\n{'Sweep':24}{'ms':>6}{'KB':>6}{'KB sent':>9}")
    for panel in LESSON.panels:
        for key in panel.sliders:
            texts = tuple(panel.settings().texts.items())
            sweep = partial(_compressed_sweep.__wrapped__, panel, texts, key)
            sent, time = sweep(), 1000 * seconds(sweep, 7)
            print(
                f"{key:24}{time:6.0f}{len(gzip.decompress(sent)) / 1e3:6.0f}{len(sent) / 1e3:9.0f}"
            )
    for size in (200, 600):
        trial = single_design(DELAY.settings(size=size))
        time = seconds(partial(simulate_power, trial, TRIALS), 3)
        print(f"{TRIALS:,} simulated trials of {size} an arm: {time:.2f} s")


def main() -> None:
    threadpool_limits(1)
    report_speed()
    report_errors()


if __name__ == "__main__":
    main()
