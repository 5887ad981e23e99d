"""How often each verdict in words appears when there is nothing to find.

The two groups have the same true survival. Of six covariates, one has a constant effect and the
rest have none, so hazards are proportional.
A second table is for files with an ID or an entry, which `grouped_rows` simulates.
A third is for the conclusion that opens the results, in the designs of both and a few more.
Run it with `python -m hazardlab.benchmarks.verdicts [TRIALS] [people|rows|conclusion]`.
"""

import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache

import joblib
import numpy as np
import pandas as pd

from hazardlab.core import DataError, SurvivalData, check_proportional_hazards, fit_cox
from hazardlab.core.analysis import Analysis
from hazardlab.core.estimate import SIGNIFICANCE
from hazardlab.core.models.cox.contrasts import difference_p_values
from hazardlab.core.multiple_tests import significant_by_holm
from hazardlab.core.reading import Choices, Prepared, prepare, read_table
from hazardlab.ui.report.frailty import of_frailty
from hazardlab.ui.report.headline import conclusion
from hazardlab.ui.report.sentences import lead_verdict
from hazardlab.ui.report.verdicts import (
    of_conditional_ratios,
    of_cox,
    of_groups,
    of_proportional_hazards,
    of_selection,
)

from .grouped_rows import ROW_DESIGNS, RowDesign, trial_of_rows

_SLOW_EVERY = 5  # selection, periods and adjusted curves run in only one trial of so many
_LINKS = re.compile("to a (higher|lower) hazard")
_NULL = r"(?:arm|null\d)"


@dataclass(frozen=True)
class Design:
    sizes: tuple[int, ...]
    follow_up: float = np.inf  # in units of the typical time to an event
    rounding: float = 1e-6
    competing: float = 0  # the share of the censored whose follow-up ends in a competing event


DESIGNS = {
    "15 and 15": Design((15, 15)),
    "30 and 30": Design((30, 30)),
    "200 and 200": Design((200, 200)),
    "1,000 and 1,000": Design((1000, 1000)),
    "20 and 300": Design((20, 300)),
    "50 and 500, rare events": Design((50, 500), follow_up=0.15),
    "200 and 200, rounded times": Design((200, 200), rounding=0.25),
}
MORE_DESIGNS = {
    "10 and 200": Design((10, 200)),
    "150 and 150, rare events": Design((150, 150), follow_up=0.1),
    "200 and 200, competing events": Design((200, 200), competing=0.7),
    "Three of 60": Design((60, 60, 60)),
}


def trial(design: Design, seed: int) -> Analysis:
    rng, size = np.random.default_rng(seed), sum(design.sizes)
    x = {name: rng.normal(size=size) for name in ("real", "null1", "null2", "null3")}
    x |= {name: rng.integers(0, 2, size).astype(float) for name in ("null4", "null5")}
    event_time = rng.exponential(np.exp(-0.5 * x["real"]))
    censoring = np.minimum(rng.exponential(2, size), design.follow_up)
    time = np.ceil(np.minimum(event_time, censoring) / design.rounding) * design.rounding
    status = np.where(event_time <= censoring, 1, 2 * (rng.random(size) < design.competing))
    arm = np.repeat(range(len(design.sizes)), design.sizes)
    template = _template(design, tuple(x))
    levels = {name: arm == i for i, name in enumerate(template.categories["arm"].columns, 1)}
    covariates = pd.DataFrame(levels | x, dtype=float)
    data = SurvivalData(
        time, status == 1, covariates, competing=status == 2 if design.competing else None
    )
    return Analysis(replace(template, data=data))


@cache
def _template(design: Design, covariates: tuple[str, ...]) -> Prepared:
    """What the reader makes of such a file. Reading each would take most of the time."""
    arm = np.repeat(range(len(design.sizes)), design.sizes)
    table = pd.DataFrame({"time": 1 + np.arange(len(arm)), "event": 1, "arm": arm})
    content = table.assign(**dict.fromkeys(covariates, 0)).to_csv(index=False).encode()
    choices = Choices("time", "event", group="arm", covariates=covariates)
    return prepare(read_table(content, "trial.csv"), choices)


def about_curves(analysis: Analysis) -> dict[str, bool]:
    (comparison,) = analysis.groups.differences.values()
    lead, (words,) = lead_verdict(comparison, "A", "B"), of_groups(analysis)
    return {
        "One curve is clearly ahead": lead.startswith(("Only", "Each")),
        "The curves show a real reversal": "evidence of a real reversal" in words,
        "The groups differ, by the log-rank test": "finds that the groups differ" in words,
    }


def about_cox(analysis: Analysis) -> dict[str, bool]:
    cox, test, words = analysis.cox, analysis.ph_test, of_proportional_hazards(analysis)
    if cox is None or test is None:
        return {}
    approximate = check_proportional_hazards(cox, method="approximate")
    return {
        "Cox links any null covariate to the hazard": bool(
            re.search(rf"links .*{_NULL}.* at p <", of_cox(analysis))
        ),
        "Cox selects one given covariate": "null1" in cox.selected,
        "The overall test rejects proportional hazards": "test rejects" in words,
        "They are rejected for any named covariate": "rejected for" in words,
        "The score test flags one given covariate": "real" in test.flagged,
        "The approximate test flags one given covariate": "real" in approximate.flagged,
    }


def about_subgroups(analysis: Analysis) -> dict[str, bool]:
    """The two comparisons of separate fits that /selection makes."""
    data = analysis.data.drop(analysis.prepared.categories["arm"].columns)
    try:
        halves = [fit_cox(data.subset(np.arange(len(data)) % 2 == half)) for half in (0, 1)]
    except DataError:
        return {}
    if any(half.not_estimable for half in halves):
        return {}
    p = difference_p_values(*halves)
    return {
        "One given effect differs between subgroups": bool(p["null4"] < SIGNIFICANCE),
        "Any effect differs between subgroups": bool(significant_by_holm(p)),
    }


def about_selection(analysis: Analysis) -> dict[str, bool]:
    words = of_selection(analysis)
    return {
        "All methods select a null covariate": bool(re.search(rf"All \d [^.]*{_NULL}", words)),
        "HARE finds an effect that changes with time": "HARE finds" in words,
    }


def _verdicts(design: Design, seed: int) -> dict[str, bool]:
    analysis = trial(design, seed)
    parts = [about_curves, about_cox, about_subgroups]
    if seed % _SLOW_EVERY == 0:
        parts.append(about_selection)
    return {name: said for part in parts for name, said in part(analysis).items()}


def about_rows(design: RowDesign, seed: int) -> dict[str, bool]:
    """The verdicts where IDs differ in frailty, and no covariate has an effect."""
    analysis = trial_of_rows(design, seed, variance=1)
    groups, cox, ph = of_groups(analysis)[0], of_cox(analysis), of_proportional_hazards(analysis)
    leads = [lead_verdict(each, "A", "B") for each in analysis.differences.values()]
    selected = analysis.cox.selected if analysis.cox else []
    return {
        "One curve is clearly ahead": any(lead.startswith(("Only", "Each")) for lead in leads),
        "The curves show a real reversal": "evidence of a real reversal" in groups,
        "The groups differ, by the log-rank test": "finds that the groups differ" in groups,
        "Cox links any covariate to the hazard": bool(_LINKS.search(cox)),
        "The frailty model links any": bool(_LINKS.search(of_conditional_ratios(analysis))),
        "The overall test rejects proportional hazards": "test rejects" in ph,
        "They are rejected for any named covariate": "rejected for" in ph,
        "(The Cox table has p < 0.05 for the group)": "arm" in selected,
        "(Cox gives no verdict on the group)": "links" not in cox or "ratio of arm" in cox,
    }


def about_frailty(design: RowDesign, seed: int) -> dict[str, bool]:
    """The verdict where there is no frailty, and one covariate has an effect."""
    constant, ending = (
        " ".join(of_frailty(trial_of_rows(design, seed, effects=(1, late)))) for late in (1, 0)
    )
    found, warned = "finds shared frailty", "proportional hazards are in doubt"
    return {
        "There is shared frailty": found in constant,
        "(The same, if the effect ends)": found in ending,
        "The same, with no warning of that": found in ending and warned not in ending,
    }


def _row_verdicts(design: RowDesign, seed: int) -> dict[str, bool]:
    return about_rows(design, seed) | about_frailty(design, seed)


def about_conclusion(analysis: Analysis, *, with_models: bool = False) -> dict[str, bool]:
    """The verdicts at the default horizon, and in brackets the tables' numbers that are none."""
    summaries = analysis.summaries(analysis.default_horizon)
    words = " ".join(conclusion(analysis, summaries))
    clear = " ".join(re.findall(r"The difference in ([\w ]+) is clear", words))
    clear += " risk mean" * ("Both differences are clear" in words)
    first = next(iter(summaries.hazards))
    absolute, max_combo = summaries.absolute.get(first), summaries.hazards[first].max_combo.result
    by_period = adjusted = None
    if with_models:
        by_period = analysis.periods("arm", analysis.default_cuts).result
        adjusted = analysis.adjusted_contrasts(summaries.horizon).result
    p_values = {
        "(Risk difference)": absolute and absolute.risk and absolute.risk.difference.p,
        "(Difference in means)": absolute and absolute.mean and absolute.mean.difference.p,
        "(Adjusted risk difference)": adjusted and adjusted[first].risk.difference.p,
        "(MaxCombo)": max_combo and max_combo.p,
        "(One ratio in both periods)": by_period
        and by_period.equality_test
        and by_period.equality_test.p,
    }
    return {
        "The difference in risk is clear": bool(re.search("risk|incidence", clear)),
        "The difference in means is clear": bool(re.search("mean|time lost", clear)),
        "The group's hazard ratio changes with time": "changes with time" in words,
        "Proportional hazards are in doubt for a covariate": "are in doubt for" in words,
        "(No verdict on the differences)": "so no verdict is drawn" in words,
        **{name: p < SIGNIFICANCE for name, p in p_values.items() if isinstance(p, float)},
    }


def _conclusion_verdicts(design: Design | RowDesign, seed: int) -> dict[str, bool]:
    if isinstance(design, Design):
        analysis = trial(design, seed)
    else:
        analysis = trial_of_rows(design, seed, variance=1)
    return about_conclusion(analysis, with_models=seed % _SLOW_EVERY == 0)


def _print_rates[Kind](
    designs: Mapping[str, Kind], verdicts: Callable[[Kind, int], dict[str, bool]], trials: int
) -> None:
    rates = {}
    for name, design in designs.items():
        runs = joblib.Parallel(-1)(joblib.delayed(verdicts)(design, i) for i in range(trials))
        rates[name] = 100 * pd.DataFrame(runs, dtype=float).mean()
        print(f"Done: {name}, {rates[name].round(1).tolist()}", file=sys.stderr)
    print(pd.DataFrame(rates).to_string(float_format="{:.1f}".format))


def main() -> None:
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    tables = sys.argv[2:] or ["people", "rows", "conclusion"]
    if "people" in tables:
        slow = trials // _SLOW_EVERY
        print(f"Per cent of {trials:,} trials, and for the last two rows of {slow:,}")
        _print_rates(DESIGNS, _verdicts, trials)
    if "rows" in tables:
        print(f"With an ID or an entry: per cent of {trials:,} trials")
        _print_rates(ROW_DESIGNS, _row_verdicts, trials)
    if "conclusion" in tables:
        print(f"The conclusion: per cent of {trials:,} trials, or of a fifth for the models")
        designs: dict[str, Design | RowDesign] = {**DESIGNS, **MORE_DESIGNS, **ROW_DESIGNS}
        _print_rates(designs, _conclusion_verdicts, trials)


if __name__ == "__main__":
    main()
