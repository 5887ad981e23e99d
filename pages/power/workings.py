"""The quantities and the plot that this lesson's questions ask about."""

from dataclasses import replace

import numpy as np

from hazardlab.ui.live import Chart
from hazardlab.ui.shell.exercises import Quantities

from .never_better import catching_up
from .trial import END, months_axis, survival_chart


def more_deaths(planned: float, diluted: float) -> Quantities:
    """How many times as many deaths the diluted ratio needs, for the same power."""
    signal = np.log(planned) / np.log(diluted)
    return {"factor": signal**2, "not_squared": signal, "upside_down": signal**-2}


def toxic_curves() -> Chart:
    chart = survival_chart(catching_up(5), months_axis(END), "In a very large trial", 16)
    return replace(chart, span=12)
