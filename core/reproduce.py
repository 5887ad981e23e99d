"""Recomputes what the two sources print, and sets it beside the printed values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TextIO

from numpy.typing import ArrayLike

from .actg175 import load_actg175
from .arrays import floats
from .baselines import ConstantHazard
from .comparison import compare_curves
from .families import Gamma, TwoPoint
from .frailty_model import FrailtyModel
from .hare import HareFit
from .paper import (
    GROUPS,
    PRINTED_DIGITS,
    REPEATS,
    SEED,
    lookalike_correlations,
    patients_in,
    published,
)
from .proportional_hazards import check_proportional_hazards
from .selection import METHOD_NAMES, Selection, compare_selections
from .simulation.study import true_coefficients
from .survival_curve import kaplan_meier
from .survival_data import SurvivalData

Computed = dict[str, ArrayLike | set[str]]

_ROWS = {**METHOD_NAMES, "starred": "Flagged by the approximate PH test"}
_SIDES = {"Unexposed": False, "Exposed": True}


@dataclass(frozen=True)
class Check:
    name: str
    printed: str
    computed: str
    agrees: bool


def reproduce(out: TextIO, *, repeats: int = REPEATS, seed: int = SEED) -> int:
    """Write the comparison as it is computed, and return the number of unexplained mismatches."""
    print(
        f"The elastic net takes the median of {repeats} cross-validations, with seed {seed}.\n"
        f"A median of {REPEATS} varies with the seed; seed {SEED} was chosen as it gives the "
        "long-run median.",
        file=out,
    )
    agreed = explained = mismatched = 0
    for key, title, computed in _sections(repeats, seed):
        printed = dict(published()[key])
        reasons = printed.pop("explained", {})
        print(f"\n{title:60}{'printed':>9}{'computed':>12}", file=out)
        for row, value in printed.items():
            for check in _checks(row, value, computed):
                verdict = "ok" if check.agrees else "differs" if row in reasons else "MISMATCH"
                print(
                    f"  {check.name:58}{check.printed:>9}{check.computed:>12}  {verdict}", file=out
                )
                agreed += check.agrees
                explained += verdict == "differs"
                mismatched += verdict == "MISMATCH"
            if row in reasons:
                print(f"    {reasons[row]}", file=out)
        out.flush()
    print(
        f"\n{agreed} agree, {explained} differ for the reasons given, {mismatched} mismatch.",
        file=out,
    )
    return mismatched


def _checks(row: str, printed: Any, computed: Computed) -> Iterator[Check]:
    value = computed.get(row)
    if value is None:
        yield Check(_ROWS.get(row, row), printed if isinstance(printed, str) else "", "none", False)
    elif isinstance(value, set):
        for name in [*printed, *sorted(value - set(printed))]:
            theirs, ours = ("yes" if name in names else "no" for names in (printed, value))
            yield Check(f"{_ROWS[row]}: {name}", theirs, ours, theirs == ours)
    else:
        number, decimals = floats(value).item(), len(printed.partition(".")[2])
        shown = f"{number:.{decimals + 2 * (not number.is_integer())}f}"
        yield Check(row, printed, shown, round(number, decimals) == float(printed))


def _sections(repeats: int, seed: int) -> Iterator[tuple[str, str, Computed]]:
    yield "gamma", "The frailty text: gamma example", _gamma_example()
    yield "two_point", "The frailty text: two-value example", _two_point_example()
    trial = load_actg175()
    yield "trial", "The paper: the trial", _trial_facts(trial)
    for number, (group, level) in enumerate(GROUPS.items(), start=2):
        who = "all patients" if level is None else f"Offtrt = {level}"
        selection = compare_selections(patients_in(group, trial), repeats=repeats, seed=seed)
        yield group, f"Table {number}: {who}", _table(selection)

    per_sd = true_coefficients() * trial.covariates.std()
    yield "coefficients", "Tables 5 and 6: true coefficients per SD", _by_name(per_sd.to_dict())
    correlations = {" and ".join(pair): r for pair, r in lookalike_correlations().items()}
    yield "correlations", "Appendix A: Spearman correlations", _by_name(correlations)


def _by_name(values: Mapping[Any, float], prefix: str = "") -> Computed:
    return {f"{prefix}{name}": value for name, value in values.items()}


def _gamma_example() -> Computed:
    model = FrailtyModel(Gamma(k=1), hazard_ratio=2, baseline=ConstantHazard(0.10))
    values: Computed = {}
    for t in (0, 5, 10):
        values[f"Marginal hazard ratio at year {t}"] = model.marginal_hazard_ratio(t)
        cumulative = model.unit_cumulative_hazard(t, exposed=False)
        values[f"Cumulative baseline hazard at year {t}"] = cumulative
        for side, exposed in _SIDES.items():
            values[f"{side} hazard at year {t}"] = model.marginal_hazard(t, exposed=exposed)
    return values


def _two_point_example() -> Computed:
    frailty = TwoPoint(0.5, 2, 0.5)
    model = FrailtyModel(frailty, hazard_ratio=1.5, baseline=ConstantHazard(1))
    values: Computed = {"Marginal hazard ratio": model.marginal_hazard_ratio(1)}
    for side, exposed in _SIDES.items():
        q = model.unit_cumulative_hazard(1, exposed=exposed)
        robust, frail = frailty.survival_by_type(q)
        values |= {
            f"{side} survival at U = 0.5": robust,
            f"{side} survival at U = 2": frail,
            f"{side} survivors with U = 2": frailty.survivor_share_high(q),
            f"{side} survivors' mean U": model.mean_frailty(1, exposed=exposed),
        }
    return values


def _trial_facts(trial: SurvivalData) -> Computed:
    x = trial.covariates
    curves = [kaplan_meier(trial.subset(x[arm] == 1)) for arm in ("ZDV+ddI", "ZDV+ZAL")]
    return {
        "Patients": len(trial),
        "Censored, per cent": 100 * (1 - trial.event.mean()),
        **_by_name(x["Offtrt"].astype(int).value_counts().to_dict(), "Patients with Offtrt = "),
        "Crossings of ZDV+ddI and ZDV+ZAL": len(compare_curves(*curves).crossings),
        "Of rows 1380 and 575, those with Offtrt = 1": x["Offtrt"].to_numpy()[[1379, 574]].sum(),
    }


def _table(selection: Selection) -> Computed:
    values: Computed = {}
    for method in selection.summary:
        fit = getattr(selection, str(method))
        values[str(method)] = set(fit.selected)
        if isinstance(fit, HareFit):
            labels = [term.label(PRINTED_DIGITS) for term in fit.terms]
            values[str(method)] = set(labels[1:])
            wald = dict(zip(labels, fit.summary["wald"], strict=True))
            values |= _by_name(wald, f"Wald statistic in {METHOD_NAMES[str(method)]}: ")
    if selection.cox:
        test = check_proportional_hazards(selection.cox, method="approximate")
        values["starred"] = set(test.flagged)
        values |= _by_name(test.summary["p"].to_dict(), "PH test p, ")
    return values
