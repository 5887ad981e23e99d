"""A risk that death can forestall, in people with a monoclonal gammopathy (MGUS)."""

import numpy as np

from hazardlab.core import Probability, cumulative_incidence, kaplan_meier, load_mgus
from hazardlab.core.arrays import Floats, floats
from hazardlab.ui.charts import primitives as draw
from hazardlab.ui.charts.primitives import Axis
from hazardlab.ui.charts.theme import MUTED, PURPLE
from hazardlab.ui.live import Block, Chart, Panel, Settings, Text
from hazardlab.ui.shell.lesson import section
from hazardlab.ui.words import coloured, say
from hazardlab.ui.work.memo import computed_once

MONTHS = 360
_RISK, _MISTAKE = "The risk", "1 − KM"


def at_month(months: Floats | float) -> tuple[Probability, Floats, Floats]:
    """The risk of the cancer, that of dying without it, and 1 − KM with those deaths censored."""
    data = load_mgus()
    cancer, death = (
        cumulative_incidence(each).risk_at(months) for each in (data, data.with_events_swapped())
    )
    return cancer, death.value, 1 - kaplan_meier(data).survival_at(months).value


@computed_once
def _blocks() -> list[Block]:
    months = floats(np.arange(MONTHS + 1))
    cancer, death, mistaken = at_month(months)
    band = np.nan_to_num([cancer.lower, cancer.upper])  # there is none before the first cancer
    years, risk, lower, upper, too_high = draw.corners(months / 12, cancer.value, *band, mistaken)
    x = Axis("Years since diagnosis", 0, MONTHS / 12, ticks=range(0, 31, 5))
    y = Axis("", 0, 0.45, tick_format=".0%", quantity="Estimate")
    sentence = say(
        "“Of 100 people like you, about "
        + coloured("{risk:.0f} get this cancer", PURPLE)
        + " within 30 years. The true figure could be from {lower:.0f} to {upper:.0f}.” Another "
        "{death:.0f} die without it. Counting those deaths as censoring gives "
        "<b>{mistaken:.0%}</b>, which is no one’s risk.",
        risk=100 * cancer.value[-1],
        lower=100 * cancer.lower[-1],
        upper=100 * cancer.upper[-1],
        death=100 * death[-1],
        mistaken=mistaken[-1],
    )
    return [
        section(
            "What if something else can happen first?",
            f"The Mayo Clinic followed {len(load_mgus()):,} people with MGUS, an abnormal blood "
            "protein that can lead to a cancer. Most were old, and died without that cancer. Such "
            "a death is a <b>competing event</b>. Kaplan–Meier (KM) treats it as censoring, as if "
            "the dead could still get the cancer. The <b>cumulative incidence</b> counts them as "
            "never getting it.",
            "A Cox model of these data compares <b>cause-specific hazards</b>: rates of the cancer "
            "among those who have had neither event. A group with a higher rate can still have a "
            "lower risk, if its members die sooner.",
        ),
        Text(html=sentence, role="sentence"),
        Chart(
            title="The cumulative incidence of the cancer, and a common mistake",
            caption="The band is the 95% interval for each time alone. The dashed line is not a "
            "risk.",
            traces=[
                draw.band(years, lower, upper, PURPLE, of=_RISK),
                draw.line(years, too_high, MUTED, name=_MISTAKE, width=2, dash="dash"),
                draw.line(years, risk, PURPLE, name=_RISK),
                *draw.end_labels(
                    x, y, [(_RISK, risk, PURPLE), (_MISTAKE, too_high, MUTED)], gap=0.07
                ),
            ],
            layout=draw.layout(x, y),
            height=21,
        ),
    ]


def draw_competing(_settings: Settings) -> list[Block]:
    return _blocks()


COMPETING = Panel("competing-events", draw_competing)
