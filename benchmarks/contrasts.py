"""How often the contrasts' intervals cover the truth, and their speed beside R and lifelines."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd
from lifelines import AalenJohansenFitter
from threadpoolctl import threadpool_limits

from hazardlab import core
from hazardlab.core import SurvivalData

from .fits import run_r, seconds

_TRIALS = 2000
_HORIZON = 1.0
_COMPETING_HAZARD = 0.5
_MAX_ROWS_IN_PEERS = 20_000  # their time grows with the square
# Each group's size and hazard.
_DESIGNS = [
    ((200, 0.7), (200, 1.0)),
    ((45, 0.7), (45, 1.0)),
    ((15, 1.0), (15, 1.0)),
    ((15, 1.0), (200, 1.0)),
    ((200, 0.05), (200, 0.1)),
    ((30, 0.1), (300, 0.1)),
]


def group(size: int, hazard: float, competing: float, rng: np.random.Generator) -> SurvivalData:
    """Hazards are constant. Censoring is uniform, from half the horizon to four times it."""
    life, seen = rng.exponential(1 / (hazard + competing), size), rng.uniform(0.5, 4, size)
    ended, is_event = life <= seen, rng.random(size) < hazard / (hazard + competing)
    data = SurvivalData(np.minimum(life, seen), ended & is_event, pd.DataFrame(index=range(size)))
    return replace(data, competing=ended & ~is_event) if competing else data


def truth(hazard: float, competing: float) -> tuple[float, float]:
    """The risk by the horizon, and the time lost."""
    total = hazard + competing
    ended = -np.expm1(-total * _HORIZON)
    return hazard / total * ended, hazard / total * (_HORIZON - ended / total)


def coverage(design: tuple[tuple[int, float], ...], competing: float) -> dict[str, float]:
    """Of the trials that give an interval, the percentage in which it holds the truth."""
    rng, covered = np.random.default_rng(0), defaultdict(list)
    risks, lost = np.transpose([truth(hazard, competing) for _, hazard in design])

    def note(name: str, lower: object, true: float, upper: object) -> None:
        ends = np.array([lower, upper], float)
        if np.isfinite(ends).all():
            covered[name].append(ends[0] <= true <= ends[1])

    for _ in range(_TRIALS):
        first, second = (core.cumulative_incidence(group(*each, competing, rng)) for each in design)
        if min(first.known_until, second.known_until) < _HORIZON:
            continue
        own = first.risk_at(_HORIZON)
        note("Risk", own.lower, risks[0], own.upper)
        contrasts = {"Risk": (core.compare_risks(first, second, _HORIZON), risks)}
        if competing:
            contrasts["Area"] = core.compare_time_lost(first, second, _HORIZON), lost
        else:
            curves = first.event_free, second.event_free
            contrasts["Area"] = core.compare_restricted_means(*curves, _HORIZON), _HORIZON - lost
            _, lower, upper = core.compare_medians(*curves).difference
            note(
                "Median difference", lower, np.log(2) * (1 / design[0][1] - 1 / design[1][1]), upper
            )
        for name, (found, (a, b)) in contrasts.items():
            note(f"{name} difference", found.difference.lower, a - b, found.difference.upper)
            note(f"{name} ratio", found.ratio.lower, a / b, found.ratio.upper)
    return {name: 100 * float(np.mean(each)) for name, each in covered.items()}


def speed(name: str, data: SurvivalData) -> None:
    assert data.competing is not None
    runs, status = (21 if len(data) < 5000 else 3), data.event + 2 * data.competing
    ours = seconds(lambda: core.cumulative_incidence(data).lower, runs)
    line = f"{name:10}{len(data):8} rows: ours {1000 * ours:.1f} ms"
    if len(data) <= _MAX_ROWS_IN_PEERS:
        in_r = float(run_r("incidence.R", data.assign(other=data.competing), str(runs)).split()[-1])
        lifelines = seconds(lambda: AalenJohansenFitter(seed=0).fit(data.time, status, 1), 1)
        line += f"; R {in_r / ours:.0f} times as long, lifelines {lifelines / ours:.0f} times"
    print(line, flush=True)


def main() -> None:
    threadpool_limits(1)
    speed("MGUS", core.load_mgus())
    for size in (100, 2000, 20_000, 200_000):
        speed("Simulated", group(size, 1, _COMPETING_HAZARD, np.random.default_rng(0)))
    for competing in (0, _COMPETING_HAZARD):
        table = pd.DataFrame({str(design): coverage(design, competing) for design in _DESIGNS}).T
        print(f"\nCompeting hazard {competing}\n{table.round(1).to_string()}", flush=True)


if __name__ == "__main__":
    main()
