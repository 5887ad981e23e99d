"""What to report when one hazard ratio will not do: risks, restricted means and medians."""

from hazardlab.ui.live import Settings
from hazardlab.ui.live.component import show_panel
from hazardlab.ui.shell.code import show_code
from hazardlab.ui.shell.exercises import load_questions
from hazardlab.ui.shell.lesson import Lesson, Reading, fold, prose, prose_column, remember
from hazardlab.ui.words import say

from .adjusted import adjustment
from .competing import COMPETING
from .horizon import PANEL
from .scripts import CODE
from .trials import summaries
from .workings import competing_risks

DERIVATION = r"""
**Risks.** Each is $F = 1 - S(\tau)$, from a Kaplan–Meier curve at the horizon $\tau = {day:g}$.
Here $F_1 = {first:.4f}$ and $F_0 = {second:.4f}$, with Greenwood’s standard errors
$s_1 = {first_se:.4f}$ and $s_0 = {second_se:.4f}$. The arms are independent, so the 95%
intervals are

$$
F_1 - F_0 \pm 1.96\sqrt{{s_1^2 + s_0^2}}
$$

$$
\frac{{F_1}}{{F_0}}
\exp\left(\pm 1.96\sqrt{{\frac{{s_1^2}}{{F_1^2}} + \frac{{s_0^2}}{{F_0^2}}}}\right)
$$

**Restricted means.** Each is $\int_0^\tau S(t)\,dt$. Here they are {mean_first:.2f} and
{mean_second:.2f} days, with standard errors of {mean_first_se:.2f} and {mean_second_se:.2f}. The
same two formulas give their intervals.

**Medians.** A median’s interval holds the times at which the curve’s own 95% interval includes one
half. The difference’s interval combines those of the two medians.

**Hazard ratios.** One Cox model uses the events up to $\tau$. The other uses those after it, among
the patients who are still at risk.

**Weighted tests.** An event at $t$ has the weight $S(t-)^\rho\,(1 - S(t-))^\gamma$, from the curve
of both arms together. For the early, middle and late tests, $(\rho, \gamma)$ is $(1, 0)$, $(1, 1)$
and $(0, 1)$.

**Cumulative incidence.** At each time, $d$ of the $n$ at risk get the cancer. That adds
$S(t-)\,d/n$, where $S$ is the share who have had *neither* event. In 1 − KM, $S$ ignores the
deaths, so it is too large.
"""

ASSUMPTIONS = """
- Being censored is assumed to say nothing about a patient’s outlook. Randomisation does not
  guarantee that.
- “People like you” means people like those in the study. Both trials are decades old, and neither
  is a guide to treatment today.
- “Could be” gives a 95% confidence interval for one horizon that was chosen in advance. It allows
  only for chance, and it is not the range of what may happen to one person.
- The intervals are approximate. They are least reliable when there are few events, as at the first
  horizons in ACTG-175, or after the last ones in either trial.
- Each period’s hazard ratio is an average, as the true ratio may change within the period too.
"""

SHORT_OF_DATA = """
All of this needs a trial’s curves. If a paper gives only a hazard ratio, see
[what a hazard ratio means for your patient](./patient).
"""


def derivation(settings: Settings) -> str:
    each = summaries(settings)
    parts = {
        "first": each.risks.first,
        "second": each.risks.second,
        "mean_first": each.means.first,
        "mean_second": each.means.second,
    }
    return say(
        DERIVATION,
        day=each.day,
        **{name: part.value for name, part in parts.items()},
        **{f"{name}_se": part.se for name, part in parts.items()},
    )


def show() -> None:
    settings = show_panel(PANEL)
    show_panel(COMPETING)
    with prose_column("details"):
        prose(None, SHORT_OF_DATA)
        fold("Where the numbers come from", derivation(settings))
        fold("Adjusting the curves for covariates", adjustment(settings))
        fold("What this assumes", ASSUMPTIONS)
        show_code(CODE, settings)
        remember(
            "Show the curves. Give each arm’s risk and restricted mean, and their differences with "
            "intervals. Choose the horizon and the test before you see the data. If a competing "
            "event can come first, the risk is the cumulative incidence."
        )


LESSON = Lesson(
    path="report",
    name="Telling the patient",
    heading="What do I tell the patient?",
    opening="""
        Ninety people with stomach cancer had chemotherapy, and a random half had radiation too.
        Your patient asks, “Would radiation help me?” No single hazard ratio can answer that. So
        pick a day that matters to them, the **horizon**, and say what has happened by then.
        """,
    summary="Report risks, restricted means and medians when one hazard ratio will not do.",
    panels=(PANEL, COMPETING),
    questions=load_questions(__file__, competing_risks),
    code=CODE,
    reading=(
        Reading(
            "Uno H, Claggett B, Tian L, and others. Moving beyond the hazard ratio in quantifying "
            "the between-group difference in survival analysis. *Journal of Clinical Oncology* "
            "2014;32:2380–5.",
            "It compares these summaries in cancer trials, for clinical readers.",
        ),
        Reading(
            "Hernán MA. The hazards of hazard ratios. *Epidemiology* 2010;21:13–5.",
            "Why a later period’s ratio misleads, and why to show adjusted curves.",
        ),
        Reading(
            "Austin PC, Lee DS, Fine JP. Introduction to the analysis of survival data in the "
            "presence of competing risks. *Circulation* 2016;133:601–9.",
            "Why 1 − KM is too high, and which model answers which question.",
        ),
    ),
    minutes=15,
    show=show,
)
