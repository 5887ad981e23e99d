"""The charts that `plot` offers for each kind of result. A chart's parameters are its options."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import cycle, product

import numpy as np
import pandas as pd

from hazardlab import core
from hazardlab.core.arrays import Floats, floats, require_positive
from hazardlab.core.curves.comparison import require_survival_curves
from hazardlab.core.models.prediction import Covariates, SurvivalModel, shape_of_people
from hazardlab.core.studies.simulation import SelectionRates
from hazardlab.core.theory.effects import Effect
from hazardlab.ui.live import Chart
from hazardlab.ui.words import label_text, listed, shortened

from . import cox, elastic_net, hare, incidence, predictions, shared_frailty, survival
from . import primitives as draw
from .adjusted import adjusted_chart
from .cohorts import Cohort, Pair, cohorts_of
from .frailty import GROUPS, Group, Timeline
from .primitives import Axis
from .selection_rates import rate_chart
from .theme import GROUP_COLOURS

Kinds = dict[str, Callable[..., Chart]]
Model = core.FrailtyModel | core.JointModel | Effect
Curves = core.SurvivalCurve | Mapping[object, core.SurvivalCurve]

_TIME = "Time"
_HEIGHT = 22
_MAX_PEOPLE = 12
_MAX_PEOPLE_WITH_FRAILTY = 6  # each has two curves
_CHOSEN_PENALTY = " The dotted line marks the chosen penalty."


def kinds_of(result: object) -> Kinds:
    """The default comes first."""
    predicted: Kinds = {
        "survival": _predicted_survival,
        "hazard": _predicted_hazard,
        "hazard_ratio": _predicted_ratio,
    }
    match result:
        case core.FrailtyModel() | core.JointModel():
            return {"hazard_ratio": _true_ratio, "survival": _true_survival, "hazard": _true_hazard}
        case Effect():
            return {"survival": _true_survival, "hazard_ratio": _true_ratio}
        case core.CumulativeIncidence():
            return {"risk": _incidence}
        case Mapping() if _are_incidences(result):
            return {"risk": _incidence}
        case core.SurvivalCurve() | Mapping():
            return {"survival": _kaplan_meier, "log_minus_log": _log_minus_log}
        case core.CurveDifference():
            return {"difference": _difference, "survival": _compared_curves}
        case core.AdjustedCurves():
            return {"survival": _adjusted}
        case core.CoxFit():
            return {"forest": _forest, "coefficient": _coefficient, "survival": _predicted_survival}
        case core.SharedFrailtyFit():
            forest: Kinds = {} if result.summary.empty else {"forest": _frailty_forest}
            return forest | {
                "profile": _profile,
                "frailties": _frailties,
                "survival": _marginal_and_conditional,
            }
        case core.CoefficientCurve():
            return {"coefficient": _smoothed}
        case core.ElasticNetFit():
            return {"path": _path, "cross_validation": _cross_validation}
        case core.HareFit():
            return {"search": _search, **predicted}
        case core.HareModel():
            return predicted
        case SelectionRates():
            return {method: _rates_of(method) for method in result.rate.columns}
    hint = " Draw one of its fits, such as its `cox`." * isinstance(result, core.Selection)
    raise ValueError(
        f"plot draws a model, a curve, a comparison of curves or a fit, not a "
        f"{type(result).__name__}.{hint}"
    )


def _with_timeline(
    model: Model, end: float | None, label: str
) -> tuple[core.FrailtyModel | Effect, Timeline]:
    model = model.frailty_model if isinstance(model, core.JointModel) else model
    if model.marginal_hazard_ratio(1).size > 1:
        raise ValueError("plot needs a model whose parameters are single numbers, and not arrays.")
    if end is None and isinstance(model.baseline, core.PiecewiseHazard):
        end = float(model.baseline.ends[-1])  # a fitted baseline is not known after that
    end = model.baseline.time_reaching(2).item() if end is None else end
    require_positive("end", end)
    # Dense at the start, where a large frailty does its selecting.
    times = end * np.linspace(0, 1, 201) ** 2
    if isinstance(model, core.ChangingEffect) and model.change < end:
        times = np.union1d(times, [model.change * (1 - 1e-9), model.change])
    return model, Timeline(Axis(label_text(label), 0, end), times)


def _true_ratio(model: Model, end: float | None = None, time_label: str = _TIME) -> Chart:
    model, timeline = _with_timeline(model, end, time_label)
    conditional = model.hazard_ratio if isinstance(model, core.FrailtyModel) else 1
    y = draw.ratio_axis("Hazard ratio", model.marginal_hazard_ratio(timeline.times), conditional)
    return timeline.ratio_chart(model, y, "", span=12, height=_HEIGHT)


def _true_survival(model: Model, end: float | None = None, time_label: str = _TIME) -> Chart:
    model, timeline = _with_timeline(model, end, time_label)
    return timeline.survival_chart(model, span=12, height=_HEIGHT)


def _true_hazard(model: Model, end: float | None = None, time_label: str = _TIME) -> Chart:
    frailty, timeline = _with_timeline(model, end, time_label)
    assert isinstance(frailty, core.FrailtyModel)

    def hazard(t: Floats, group: Group) -> Floats:
        return frailty.marginal_hazard(t, exposed=group.exposed)

    later = timeline.times[timeline.times >= timeline.x.high / 100]
    y = draw.log_axis("", [hazard(later, group) for group in GROUPS])
    return timeline.group_chart("Marginal hazard (log scale)", hazard, y, span=12, height=_HEIGHT)


def _cohorts(curves: Curves, label: str) -> tuple[list[Cohort], Axis]:
    named = curves if isinstance(curves, Mapping) else {"Everyone": curves}
    if not named or not all(isinstance(curve, core.SurvivalCurve) for curve in named.values()):
        raise ValueError(
            "plot needs a mapping to hold results of kaplan_meier, or of cumulative_incidence."
        )
    end = max(curve.follow_up for curve in named.values())
    cohorts = cohorts_of({str(name): curve for name, curve in named.items()})
    return list(cohorts.values()), draw.follow_up_axis(label_text(label), end)


def _curves_chart(cohorts: list[Cohort], x: Axis, pair: Pair | None = None) -> Chart:
    require_survival_curves("Survival", *(cohort.curve for cohort in cohorts))
    return survival.kaplan_meier_chart(
        cohorts,
        x,
        title=f"Kaplan–Meier curve{'s' * (len(cohorts) > 1)}",
        banded=cohorts,
        crossings_of=pair,
        censoring=sum(len(each.curve.data) for each in cohorts) <= survival.MAX_CENSORING_MARKS,
        height=_HEIGHT + 3 + 1.2 * len(cohorts),
    )


def _kaplan_meier(curves: Curves, time_label: str = _TIME) -> Chart:
    return _curves_chart(*_cohorts(curves, time_label))


def _are_incidences(curves: Mapping[object, object]) -> bool:
    return {type(each) for each in curves.values()} == {core.CumulativeIncidence}


def _incidence(
    curves: core.CumulativeIncidence | Mapping[object, core.CumulativeIncidence],
    time_label: str = _TIME,
) -> Chart:
    named = curves if isinstance(curves, Mapping) else {"Everyone": curves}
    cohorts, x = _cohorts({name: each.event_free for name, each in named.items()}, time_label)
    return incidence.incidence_chart(
        cohorts,
        list(named.values()),
        x,
        title="Cumulative incidence",
        banded=cohorts,
        height=_HEIGHT + 3 + 1.2 * len(cohorts),
    )


def _log_minus_log(curves: Curves, time_label: str = _TIME) -> Chart:
    cohorts, x = _cohorts(curves, time_label)
    chart = survival.log_minus_log_chart(cohorts, x, span=12, height=_HEIGHT)
    chart.layout["margin"]["r"] = draw.room_for(cohort.label for cohort in cohorts)
    return chart


def _pair(
    comparison: core.CurveDifference, names: tuple[str, str], label: str
) -> tuple[Pair, Axis]:
    if isinstance(names, str) or len(names) != 2 or names[0] == names[1]:
        raise ValueError(f"names must be two different names, not {names!r}.")
    # The second curve is the reference, and takes the first colour.
    (second, first), x = _cohorts(
        dict(zip(names[::-1], comparison.curves[::-1], strict=True)), label
    )
    return Pair(first, second, comparison), x


def _difference(
    comparison: core.CurveDifference,
    names: tuple[str, str] = ("First", "Second"),
    time_label: str = _TIME,
) -> Chart:
    require_survival_curves("Survival", *comparison.curves)
    return survival.difference_chart(*_pair(comparison, names, time_label), span=12, height=_HEIGHT)


def _compared_curves(
    comparison: core.CurveDifference,
    names: tuple[str, str] = ("First", "Second"),
    time_label: str = _TIME,
) -> Chart:
    pair, x = _pair(comparison, names, time_label)
    return _curves_chart(list(pair.cohorts), x, pair)


def _adjusted(
    curves: core.AdjustedCurves, names: Sequence[str] = (), time_label: str = _TIME
) -> Chart:
    if isinstance(names, str) or len(names) not in (0, len(curves.levels)):
        raise ValueError(f"names must be {len(curves.levels)} names, one a level, not {names!r}.")
    names = names or [
        f"Level {level:g}" if isinstance(level, float) else level or "Reference"
        for level in curves.levels
    ]
    return adjusted_chart(
        list(zip(map(label_text, shortened(list(names))), cycle(GROUP_COLOURS))),
        curves,
        draw.follow_up_axis(label_text(time_label), curves.time.max()),
        title="Adjusted survival curves",
        span=12,
        height=_HEIGHT,
    )


def _is_adjusted(fit: core.CoxFit) -> bool:
    return len(fit.summary) + len(fit.infinite) + len(fit.strata) > 1


def _forest(fit: core.CoxFit) -> Chart:
    height = 5 + 1.45 * len(fit.summary)
    chart = cox.forest_chart(
        [cox.Series(fit)],
        fit.data,
        title="Cause-specific Cox model" if fit.is_cause_specific else "Cox model",
        adjusted=_is_adjusted(fit),
        span=12,
        height=height,
    )
    robust = " The standard errors are robust to clustering." * fit.is_robust
    return replace(chart, caption=chart.caption + robust + _left_out(fit))


def _left_out(fit: core.CoxFit | core.SharedFrailtyFit) -> str:
    """Say which covariates have no row in a forest plot."""
    strata = f" Stratified by {listed(fit.strata)}." * bool(fit.strata)
    return strata + f" No estimate: {listed(fit.not_estimable)}." * bool(fit.not_estimable)


def _frailty_forest(fit: core.SharedFrailtyFit) -> Chart:
    chart = cox.forest_chart(
        [cox.Series(fit, "Shared frailty model")],
        fit.data,
        title="Shared frailty model" + " of the cause-specific hazard" * fit.is_cause_specific,
        adjusted=len(fit.summary) > 1,
        quantity="Conditional hazard ratio",
        span=12,
        height=5 + 1.45 * len(fit.summary),
    )
    given = f" The comparison is at equal frailty, whose variance is {fit.variance:.3g}."
    return replace(chart, caption=chart.caption + given + _left_out(fit))


def _profile(fit: core.SharedFrailtyFit) -> Chart:
    profile = fit.profile(shared_frailty.variances_to_draw(fit))
    chosen = fit.variance, fit.log_likelihood
    chart = shared_frailty.profile_chart(fit, profile, chosen, span=12, height=_HEIGHT)
    return replace(chart, caption=chart.caption + f" The dot is this fit, at {fit.variance:.3g}.")


def _frailties(fit: core.SharedFrailtyFit) -> Chart:
    return shared_frailty.frailties_chart(fit, span=12, height=_HEIGHT + 2)


def _marginal_and_conditional(
    fit: core.SharedFrailtyFit,
    covariates: Covariates,
    frailty: float = 1.0,
    end: float | None = None,
    time_label: str = _TIME,
) -> Chart:
    people = _people(covariates, _MAX_PEOPLE_WITH_FRAILTY)
    x = _prediction_axis(fit, end, time_label)
    return shared_frailty.curves_chart(fit, people, x, frailty, height=_HEIGHT + 2)


def _coefficient(fit: core.CoxFit, covariate: str, time_label: str = _TIME) -> Chart:
    x = draw.follow_up_axis(label_text(time_label), fit.follow_up)
    return cox.time_varying_chart(fit, covariate, x, span=12, adjusted=_is_adjusted(fit))


def _smoothed(curve: core.CoefficientCurve, time_label: str = _TIME) -> Chart:
    constant = np.array([[curve.residuals.mean()]])  # the residuals are centred on the Cox fit's β
    ends = np.exp(np.clip([curve.coef.lower, curve.coef.upper, 0 * curve.time], -30, 30))
    return cox.coefficient_chart(
        [curve],
        constant,
        1,
        draw.follow_up_axis(label_text(time_label), curve.time[-1]),
        y=draw.log_axis("Hazard ratio per unit", ends),
        title="β(t), shown as a hazard ratio",
        caption=cox.FLAT_IF_PROPORTIONAL,
        span=12,
        height=_HEIGHT,
    )


def _path(fit: core.ElasticNetFit) -> Chart:
    chart = elastic_net.path_chart(fit, elastic_net.penalty_rows(fit), height=_HEIGHT + 2)
    return replace(chart, caption=chart.caption + _CHOSEN_PENALTY)


def _cross_validation(fit: core.ElasticNetFit) -> Chart:
    chart = elastic_net.validation_chart(fit, elastic_net.penalty_rows(fit), height=_HEIGHT)
    return replace(chart, caption=chart.caption + _CHOSEN_PENALTY)


def _search(fit: core.HareFit) -> Chart:
    return hare.search_chart(fit, [fit.chosen_step], span=12, height=_HEIGHT)


def _prediction_axis(fit: SurvivalModel, end: float | None, label: str) -> Axis:
    end = fit.follow_up if end is None else end
    require_positive("end", end)
    return Axis(label_text(label), 0, end)


def _people(covariates: Covariates, limit: int = _MAX_PEOPLE) -> list[predictions.Person]:
    shape = shape_of_people(covariates)
    if not shape:
        return [predictions.Person("Predicted", covariates, GROUP_COLOURS[0])]
    if len(shape) > 1 or not 0 < shape[0] <= limit:
        raise ValueError(f"covariates must be one person, or a table of up to {limit}.")
    table = covariates if isinstance(covariates, pd.DataFrame) else pd.DataFrame(dict(covariates))
    names = shortened([name if isinstance(name, str) else f"Row {name}" for name in table.index])
    styles = product(("solid", "dash"), GROUP_COLOURS)
    return [
        predictions.Person(label_text(name) + " (dashed)" * (dash == "dash"), row, colour, dash)
        for name, (_, row), (dash, colour) in zip(names, table.iterrows(), styles, strict=False)
    ]


def _predicted_survival(
    fit: core.CoxFit | core.HareModel,
    covariates: Covariates,
    end: float | None = None,
    time_label: str = _TIME,
) -> Chart:
    x = _prediction_axis(fit, end, time_label)
    chart = predictions.survival_chart(fit, _people(covariates), x, "")
    low = chart.layout["yaxis"]["range"].min()
    return replace(chart, caption=f"The axis starts at {low:.0%}." if low else "")


def _predicted_hazard(
    fit: core.HareModel, covariates: Covariates, end: float | None = None, time_label: str = _TIME
) -> Chart:
    x = _prediction_axis(fit, end, time_label)
    return predictions.hazard_chart(fit, _people(covariates), x, "Hazard (log scale)")


def _predicted_ratio(
    fit: core.HareModel,
    covariates: Covariates,
    reference: Covariates,
    end: float | None = None,
    time_label: str = _TIME,
) -> Chart:
    if shape_of_people(covariates) or shape_of_people(reference):
        raise ValueError("A chart of a hazard ratio compares one person with one other.")
    x = _prediction_axis(fit, end, time_label)
    times, band = hare.ratio_over_time(fit, x, covariates, reference)
    return hare.hazard_ratio_chart(
        fit,
        times,
        band,
        x,
        draw.ratio_axis("Hazard ratio", *band),
        title="Hazard ratio over time",
        caption="The pointwise 95% band ignores that the terms were selected.",
        name="HARE",
        height=_HEIGHT,
    )


def _rates_of(method: str) -> Callable[[SelectionRates], Chart]:
    return lambda rates: rate_chart(
        method, floats(rates.rate[method])[None], None, height=_HEIGHT + 2
    )
