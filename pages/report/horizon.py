"""The panel in which one horizon moves every summary."""

from hazardlab.ui.live import Block, Panel, Predict, Preset, Settings
from hazardlab.ui.shell.lesson import section

from . import charts, sentences
from .choosing import horizon_blocks, which_test_blocks
from .trials import HORIZON, TRIAL, summaries


def draw_summaries(settings: Settings) -> list[Block]:
    each = summaries(settings)
    trial, (new, control) = each.trial, each.trial.arms
    return [
        Predict(
            ask=f"The trial’s hazard ratio is {trial.contrast.hazard_ratio[0]:.2f}. This curve "
            f"is for {control.badge}. Draw the one for {new.badge}.",
            curve=new.name,
            given=(control.name,),
        ),
        sentences.risk_sentence(each),
        charts.risk_chart(each),
        section(
            "How much time is gained or lost?",
            "A risk looks at one day. In the stomach cancer trial the risks at three years are "
            "almost equal, though those given radiation tended to die sooner. The <b>restricted "
            "mean</b> counts every day up to the horizon: it is the area under a curve. The area "
            "between two curves is the average time gained or lost. One person may gain or lose "
            "far more, or nothing.",
            "Try the other trial too. ACTG-175 added a second drug, ddI, to ZDV for people with "
            "HIV. Its curves stay apart, so the same arm does better at every horizon.",
            name="restricted-mean",
        ),
        sentences.mean_sentence(each),
        charts.mean_chart(each),
        section(
            "How long does a typical patient have?",
            "The <b>median</b> is the time by which half have had the event. It needs no horizon, "
            "but a trial can give it only once a curve has fallen to one half. Here, follow-up "
            "stops at your horizon. In ACTG-175 neither curve ever falls that far.",
            name="median",
        ),
        sentences.median_sentence(each),
        charts.median_chart(each),
        section(
            "Why not give two hazard ratios?",
            "If one hazard ratio does not fit, we can give one up to the horizon and one after "
            "it. They describe the trial. But the later one compares only the survivors, and "
            "treatment helped to decide who those are. If radiation kills the frailest early, its "
            "survivors are hardier, and die more slowly even if it does them no good.",
            name="periods",
        ),
        sentences.period_sentence(each),
        charts.restarted_chart(each),
        charts.period_chart(each),
        section(
            "Which summaries does randomisation protect?",
            "Randomisation makes the arms alike <b>on day 0</b>. Risks, restricted means and "
            "medians count everyone from that day. So, apart from chance, a difference in them is "
            "caused by the treatment assigned, whether or not hazards are proportional.",
            "The hazard ratio up to the horizon also starts with everyone, so it gives a fair "
            "test of no effect. But its size is an average over ever more selected survivors. The "
            "ratio after the horizon starts with groups that were never randomised.",
            name="randomisation",
        ),
        sentences.summary_table(each),
        *horizon_blocks(each),
        *which_test_blocks(),
    ]


PANEL = Panel(
    "report",
    draw_summaries,
    controls=(HORIZON, TRIAL),
    presets=(
        Preset("One year"),
        Preset("Three years", {"horizon": 1095}),
        Preset("HIV, at two years", {"trial": "actg175", "horizon": 730}),
    ),
)
