"""Recomputes what the two sources print, under the names that published.toml gives it."""

from collections.abc import Iterator, Mapping
from typing import Any

from numpy.typing import ArrayLike

from hazardlab.core.curves.difference import compare_curves
from hazardlab.core.curves.kaplan_meier import kaplan_meier
from hazardlab.core.data import SurvivalData
from hazardlab.core.datasets.actg175 import load_actg175
from hazardlab.core.models.cox.proportional_hazards import check_proportional_hazards
from hazardlab.core.models.hare import HareFit
from hazardlab.core.models.selection import METHOD_NAMES, Selection, compare_selections
from hazardlab.core.studies.simulation.study import true_coefficients
from hazardlab.core.theory.baselines import ConstantHazard
from hazardlab.core.theory.families import Gamma, TwoPoint
from hazardlab.core.theory.frailty_model import FrailtyModel
from hazardlab.core.theory.two_point import two_point_survivors

from .paper import GROUPS, PRINTED_DIGITS, lookalike_correlations, patients_in

Computed = dict[str, ArrayLike | set[str]]

_SIDES = {"Unexposed": False, "Exposed": True}


def recomputed(repeats: int, seed: int) -> Iterator[tuple[str, str, Computed]]:
    """Yield each table of published.toml as it is computed: its key, its title and its values."""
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
    model = FrailtyModel(TwoPoint(0.5, 2, 0.5), hazard_ratio=1.5, baseline=ConstantHazard(1))
    values: Computed = {"Marginal hazard ratio": model.marginal_hazard_ratio(1)}
    for side, exposed in _SIDES.items():
        robust, frail, share = two_point_survivors(model, 1, exposed=exposed)
        values |= {
            f"{side} survival at U = 0.5": robust,
            f"{side} survival at U = 2": frail,
            f"{side} survivors with U = 2": share,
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
    for method, fit in selection.fits.items():
        values[method] = set(fit.selected)
        if isinstance(fit, HareFit):
            labels = [term.label(PRINTED_DIGITS) for term in fit.terms]
            values[method] = set(labels[1:])
            wald = dict(zip(labels, fit.summary["wald"], strict=True))
            values |= _by_name(wald, f"Wald statistic in {METHOD_NAMES[method]}: ")
    if selection.cox:
        test = check_proportional_hazards(selection.cox, method="approximate")
        values["starred"] = set(test.flagged)
        values |= _by_name(test.summary["p"].to_dict(), "PH test p, ")
    return values
