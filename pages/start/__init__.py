"""The front page: the puzzle, and a chart to play with."""

from dataclasses import replace

from hazardlab.core import ConstantHazard, FrailtyModel, Gamma
from hazardlab.ui.charts.frailty import RATIO_AXIS, FrailtyView
from hazardlab.ui.frailty_controls import GAMMA_K, time_slider
from hazardlab.ui.frailty_workings import gamma
from hazardlab.ui.live import Block, Panel, Preset, Settings
from hazardlab.ui.live.component import show_panel
from hazardlab.ui.shell.exercises import load_questions
from hazardlab.ui.shell.lesson import Lesson

END = 20
DOUBLED = replace(RATIO_AXIS, low=0.93, high=2.2, ticks=(1, 1.25, 1.5, 1.75, 2))


def draw(settings: Settings) -> list[Block]:
    model = FrailtyModel(Gamma(settings["k"]), hazard_ratio=2, baseline=ConstantHazard(0.1))
    view = FrailtyView(model, settings["t"], END)
    return [view.sentence(), view.ratio_chart(span=12, height=20, axis=DOUBLED)]


PANEL = Panel(
    "start",
    draw,
    controls=(GAMMA_K, time_slider(5, end=END, step=0.1)),
    presets=(
        Preset("People differ"),
        Preset("People differ a lot", {"k": 0.2}),
        Preset("Everyone is alike", {"k": "inf"}),
    ),
)


def show() -> None:
    show_panel(PANEL)


LESSON = Lesson(
    path="",
    name="Start",
    heading="Why do hazard ratios mislead?",
    opening="""
        A **hazard** is the rate at which events happen among those still event-free. An exposure
        doubles every person’s hazard for ever, and that 2 is the **conditional** hazard ratio. Yet
        the **marginal** one, which compares the exposed and the unexposed who are still event-free,
        sinks toward 1. Nothing has worn off: people differ in **frailty** U, an unseen multiplier
        of their hazard, and the frail leave first, fastest among the exposed.
        """,
    summary="The puzzle.",
    panels=(PANEL,),
    questions=load_questions(__file__, gamma),
    show=show,
)
