"""`hazardlab.plot`: any result of the library as a Plotly figure, from the app's own charts."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import plotly.graph_objects as go

from hazardlab.core.arrays import require_choice
from hazardlab.ui.live import Chart

from .figure import to_figure
from .kinds import kinds_of


def plot(result: object, kind: str | None = None, **options: Any) -> go.Figure:
    """Draw a model, a curve, a comparison or a fit.

    Parameters
    ----------
    result : object
        What to draw. These are its kinds of chart, with the default first:

        - `FrailtyModel` or `JointModel`: "hazard_ratio", "survival", "hazard"
        - `ProportionalHazards` or another effect: "survival", "hazard_ratio"
        - `SurvivalCurve`, or a mapping from names to them: "survival", "log_minus_log"
        - `CumulativeIncidence`, or a mapping from names to them: "risk"
        - `CurveDifference`: "difference", "survival"
        - `AdjustedCurves`: "survival"
        - `CoxFit`: "forest", "coefficient", "survival"
        - `SharedFrailtyFit`: "forest" if it has coefficients, "profile", "frailties", "survival"
        - `CoefficientCurve`: "coefficient"
        - `ElasticNetFit`: "path", "cross_validation"
        - `HareFit`: "search", and those of any `HareModel`: "survival", "hazard", "hazard_ratio"
        - the result of `selection_rates`: a method's key, such as "cox" or "hare_free"
    kind : str, optional
        Which chart. By default it is the first that takes the options given.
    time_label : str, default "Time"
        The title of a time axis.
    end : float, optional
        Where the time axis of a model or a prediction ends. By default that is the end of
        follow-up, or for a model when its cumulative baseline hazard reaches 2.
    names : sequence of str, optional
        Of the two curves in a `CurveDifference`, or of the levels of `AdjustedCurves`.
    covariate : str
        For a `CoxFit`'s "coefficient": whose β(t) to draw.
    covariates : mapping, Series or DataFrame
        For a prediction: one person, or a table of up to 12, whose index names them. For a
        `SharedFrailtyFit` the limit is 6.
    frailty : float, default 1
        For a `SharedFrailtyFit`'s "survival": the frailty of the conditional curves.
    reference : mapping or Series
        For a `HareModel`'s "hazard_ratio": the person with whom `covariates` is compared.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> from hazardlab import core, plot
    >>> plot(core.fit_cox(core.load_actg175())).show()  # doctest: +SKIP
    """
    kinds = kinds_of(result)
    if kind is None:
        kind = next((k for k in kinds if not _fault(kinds[k], options)), next(iter(kinds)))
    require_choice(f"For a {type(result).__name__}, kind", kind, list(kinds))
    if fault := _fault(kinds[kind], options):
        raise ValueError(f"The {kind!r} chart of a {type(result).__name__} {fault}.")
    return to_figure(kinds[kind](result, **options))


def _fault(chart: Callable[..., Chart], options: Mapping[str, object]) -> str:
    _, *taken = inspect.signature(chart).parameters.values()
    names = [each.name for each in taken]
    if unknown := [name for name in options if name not in names]:
        return f"has no option {unknown[0]!r}. It takes {', '.join(names) or 'none'}"
    missing = [
        each.name for each in taken if each.default is each.empty and each.name not in options
    ]
    return f"needs the option {missing[0]!r}" if missing else ""
