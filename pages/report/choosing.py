"""Why the horizon and the test must be chosen before the data are seen."""

from hazardlab.core import compare_risks, log_rank_test, max_combo_test
from hazardlab.core.arrays import floats
from hazardlab.ui.charts import primitives as draw
from hazardlab.ui.charts.primitives import Axis
from hazardlab.ui.charts.survival import difference_axis
from hazardlab.ui.charts.theme import BLUE, INK, MUTED
from hazardlab.ui.live import Block, Chart, Text
from hazardlab.ui.shell.lesson import section
from hazardlab.ui.words import fill, p_value, say, table
from hazardlab.ui.work.memo import computed_once

from .trials import HORIZON, TRIAL, Summaries, trial_named

LOG_RANK, EARLY, MAX_COMBO = "Log-rank: all alike", "Weighted: early", "MaxCombo"
_WEIGHTS = {LOG_RANK: (0, 0), EARLY: (1, 0), "Weighted: middle": (1, 1), "Weighted: late": (0, 1)}


@computed_once
def p_values(key: str) -> dict[str, float]:
    arms = [arm.curve.data for arm in trial_named(key).arms]
    tests = {name: log_rank_test(arms, rho=r, gamma=g).p for name, (r, g) in _WEIGHTS.items()}
    return tests | {MAX_COMBO: max_combo_test(arms).p}


def horizon_blocks(each: Summaries) -> list[Block]:
    days, (first, second) = floats(HORIZON.stops), each.trial.arms
    apart = compare_risks(first.curve, second.curve, days).difference
    value, lower, upper = 100 * floats([apart.value, apart.lower, apart.upper])
    x = Axis("The horizon, in days", days[0], days[-1], ticks=range(200, 1201, 200))
    y = difference_axis("Percentage points", lower, upper, floats([0]))
    sentence = fill(
        "In this one trial, the risk difference is <b>{high:+.0f}</b> points at day {first:g} and "
        "<b>{low:+.0f}</b> at day {second:g}. At your horizon it is {now:+.0f}.",
        high=value.max(),
        first=days[value.argmax()],
        low=value.min(),
        second=days[value.argmin()],
        now=100 * each.risks.difference.value,
    )
    return [
        section(
            "Which horizon should you report?",
            "One that matters to patients, that many of them are followed to, and that was "
            "<b>chosen before the data were seen</b>. You have just moved the horizon while "
            "watching the answer, which a trial’s authors must not do. The most striking day is "
            "partly the luckiest, so its estimate is too large and its interval misleads. Show the "
            "whole curves as well.",
            name="which-horizon",
        ),
        Text(html=sentence, role="sentence"),
        Chart(
            title="The risk difference at every horizon",
            caption=f"Above 0, {first.name} does worse. The band is the 95% interval for each day "
            "alone. The dot is your horizon.",
            traces=[
                draw.band(days, lower, upper, MUTED, of="Risk difference"),
                draw.horizontal_line(x, 0),
                draw.line(days, value, INK, name="Risk difference", width=2),
                draw.marks(each.day, 100 * each.risks.difference.value, INK, size=15),
            ],
            layout=draw.layout(x, y, label_room=20),
            height=18,
        ),
    ]


@computed_once
def which_test_blocks() -> list[Block]:
    gastric = p_values("gastric")
    rows = [[name, p_value(p), p_value(p_values("actg175")[name])] for name, p in gastric.items()]
    sentence = say(
        "In the stomach cancer trial, the log-rank test gives p = {plain:.2f}, and the early "
        "weight gives <b>p = {early:.3f}</b>. But we chose that weight only after seeing the "
        "curves. MaxCombo allows for that search, and gives <b>p = {combo:.3f}</b>.",
        plain=gastric[LOG_RANK],
        early=gastric[EARLY],
        combo=gastric[MAX_COMBO],
    )
    header = ["Test, and the events that count most", *TRIAL.options.values()]
    return [
        section(
            "Which test should you report?",
            "The log-rank test counts all events alike, so early harm and late benefit can cancel. "
            "A <b>weighted log-rank test</b> counts early, middle or late events more. "
            "<b>MaxCombo</b> takes the strongest of those four tests, and corrects its p-value for "
            "having looked at four. Whichever you use, name it before you see the data. "
            f'<a href="power" style="color:{BLUE}">The next lesson</a> helps you to choose.',
            name="which-test",
        ),
        Text(html=sentence, role="sentence"),
        Text(
            html=table("The p-values of five tests, on all of follow-up", header, rows),
            role="table",
            span=9,
        ),
    ]
