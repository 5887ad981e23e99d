"""The test of baseline CD4, as if the trial had recruited fewer patients."""

import numpy as np

from hazardlab.core import CoefficientCurve, check_proportional_hazards, fit_cox, smooth_coefficient
from hazardlab.core.estimate import SIGNIFICANCE
from hazardlab.ui.charts import primitives as draw
from hazardlab.ui.charts.cox import coefficient_chart, step_words, steps_of
from hazardlab.ui.charts.primitives import Axis
from hazardlab.ui.charts.theme import INK, MUTED, VERMILLION
from hazardlab.ui.live import Block, Chart, Text
from hazardlab.ui.trial import trial
from hazardlab.ui.words import each_frame, fill, p_equals
from hazardlab.ui.work.memo import computed_once

SIZES = (*range(300, 2101, 50), len(trial()))


@computed_once
def smaller_trial(size: int) -> tuple[CoefficientCurve, float, float]:
    """CD40's β(t), coefficient and p among the first patients of one random order."""
    place = np.random.default_rng(0).permutation(len(trial()))
    cox = fit_cox(trial().subset(place < size))
    p = check_proportional_hazards(cox).summary["p"]["CD40"]
    return smooth_coefficient(cox, "CD40"), cox.summary["coef"]["CD40"], p


def size_blocks(sizes: list[int]) -> list[Block]:
    """Draw the test of baseline CD4, with a frame for each size of trial."""
    curves, constants, p_values = zip(*map(smaller_trial, sizes), strict=True)
    p = np.array(p_values)[:, None]
    sentence = fill(
        "With {size:,} of the patients, and {events} events, the score test of baseline CD4 gives "
        "<b>{p}</b>. {end}",
        size=sizes,
        events=[len(curve.event_time) for curve in curves],
        p=each_frame(map(p_equals, p_values)),
        end=np.where(
            p < SIGNIFICANCE,
            "It detects that the ratio changes.",
            "It misses the change that the whole trial shows.",
        ),
    )
    x = Axis("Patients", SIZES[0] - 50, SIZES[-1] + 50, ticks=(500, 1000, 1500, 2000))
    y = Axis("p", 1e-4, 1.3, log=True, ticks=(0.001, 0.01, 0.05, 0.2, 1))
    return [
        Text(html=sentence, role="sentence"),
        coefficient_chart(
            curves,
            np.array(constants)[:, None],
            steps_of(trial())["CD40"],
            Axis("Years", 0, 3.05, ticks=(0, 1, 2, 3)),
            y=draw.ratio_axis("Adjusted hazard ratio", [0.11, 2.2]),
            transformed=False,
            title=f"Hazard ratio over time for Baseline CD4{step_words(trial(), 'CD40')}",
            caption="The band widens as patients are taken away.",
            span=7,
            height=18,
        ),
        Chart(
            title="The test’s p-value",
            caption="Patients join in one random order. The dashed line is 0.05.",
            traces=[
                draw.horizontal_line(x, SIGNIFICANCE, VERMILLION, width=1.5, dash="dash"),
                draw.line(
                    SIZES, [smaller_trial(size)[2] for size in SIZES], MUTED, name="p", width=2
                ),
                draw.marks(np.array(sizes)[:, None], p, INK, size=14),
            ],
            layout=draw.layout(x, y, label_room=16),
            span=5,
            height=18,
        ),
    ]
