"""A stratified Cox fit, against a separate fit in each stratum."""

from dataclasses import replace
from html import escape

from hazardlab.core import CoxFit
from hazardlab.core.models.cox.contrasts import difference_p_values, likelihood_ratio_test
from hazardlab.core.multiple_tests import significant_by_holm
from hazardlab.ui.charts.cox import Series, forest_chart
from hazardlab.ui.live import Block, Text
from hazardlab.ui.words import coloured, listed, marked, p_value, say, table


def stratified_blocks(stratified: CoxFit, first: Series, second: Series) -> list[Block]:
    """A stratified fit against a separate fit in each of its two strata."""
    one, other, names = first.fit, second.fit, stratified.summary.index
    overall = likelihood_ratio_test(stratified, one, other)
    differences = difference_p_values(one, other)
    differ = significant_by_holm(differences)
    sentence = say(
        "Significant in one group only: {lopsided}. Significantly different between the groups, "
        "with Holm’s correction for {df} tests: <b>{differ}</b>. Testing all {df} differences "
        "together gives χ² = {statistic:.1f}, p = {p:.2f}.",
        lopsided=listed(n for n in names if (n in one.selected) != (n in other.selected)),
        differ=listed(differ),
        df=overall.degrees_of_freedom,
        statistic=overall.statistic,
        p=overall.p,
    )
    rows = [
        [marked(escape(name), name in differ), *map(p_value, alone), p_value(p)]
        for name, p, *alone in zip(names, differences, one.coef.p, other.coef.p, strict=True)
    ]
    up, down = (
        coloured(f"▲ {first.name}", first.colour),
        coloured(f"▼ {second.name}", second.colour),
    )
    series = [
        replace(first, symbol="triangle-up"),
        Series(stratified, "Stratified"),
        replace(second, symbol="triangle-down"),
    ]
    title = f"{up}, ● stratified, and {down}"
    return [
        Text(html=sentence, role="sentence"),
        forest_chart(series, stratified.data, title=title, span=7, height=36),
        Text(
            html=table("p-values, uncorrected", ["", up, down, "Difference"], rows),
            role="table",
            span=5,
        ),
    ]
