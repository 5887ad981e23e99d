"""Testing proportional hazards in the trial: two tests, β(t), and what a large p does not show."""

from functools import cache
from typing import cast

import numpy as np

from hazardlab.core import check_proportional_hazards, smooth_coefficient
from hazardlab.core.estimate import SIGNIFICANCE
from hazardlab.core.models.cox.proportional_hazards import Method, ProportionalHazardsTest
from hazardlab.core.studies.paper import GROUPS
from hazardlab.ui.charts import cox as views
from hazardlab.ui.charts.primitives import Axis
from hazardlab.ui.live import (
    Block,
    Choice,
    Control,
    Experiment,
    Experiments,
    Panel,
    Preset,
    Settings,
    Slider,
    Text,
)
from hazardlab.ui.live.component import show_panel
from hazardlab.ui.shell.exercises import load_questions
from hazardlab.ui.shell.lesson import (
    Lesson,
    fold,
    fold_python,
    prose,
    prose_column,
    remember,
    section,
)
from hazardlab.ui.trial import COVARIATES, GROUP, cox_in, link_names
from hazardlab.ui.words import listed, p_equals, say

from .smaller_trials import SIZES, size_blocks
from .workings import cd4_ratio

TESTS: dict[Method, str] = {"score": "Today’s test", "approximate": "The paper’s test"}
NAMES = link_names()
YEARS = Axis("Years", 0, 3, ticks=(0.5, 1, 1.5, 2, 2.5))


@cache
def tested(group: str, method: Method) -> ProportionalHazardsTest:
    return check_proportional_hazards(cox_in(group), method=method)


def verdict(group: str, method: Method) -> Text:
    test = tested(group, method)
    overall = test.summary["p"].iloc[-1]
    finding = "rejects" if overall < SIGNIFICANCE else "does not reject"
    return Text(
        html=f"{TESTS[method]} flags <b>{listed(test.flagged, empty='no covariate')}</b> at p &lt; "
        f"0.05. Taking all {len(test.summary) - 1} covariates together, it {finding} "
        f"proportional hazards ({p_equals(overall)}).",
        role="sentence",
    )


def coefficient_over_time(settings: Settings) -> list[Block]:
    cox, name = cox_in(settings.choice("group")), NAMES[settings.choice("covariate")]
    aside = ""
    if name not in cox.summary.index:
        name, aside = "CD40", "Offtrt does not vary in this group, so this is CD40. "
    curve, step = smooth_coefficient(cox, name), views.steps_of(cox.data)[name]
    early, late = np.interp([0.5, 2.5], curve.time, curve.coef.value * step)
    constant = cox.summary["coef"][name]
    sentence = say(
        "{aside}The Cox fit gives <b>{name}</b>{per} one coefficient, {beta:.2f}, an adjusted "
        "hazard ratio of {ratio:.2f}. The smoothed β(t) is {early:.2f} at six months and "
        "{late:.2f} at 2½ years: ratios of <b>{first:.2f}</b> and <b>{last:.2f}</b>.",
        aside=aside,
        name=name,
        per=views.step_words(cox.data, name),
        beta=constant * step,
        ratio=np.exp(constant * step),
        early=early,
        late=late,
        first=np.exp(early),
        last=np.exp(late),
    )
    chart = views.time_varying_chart(cox, name, YEARS, span=12)
    return [Text(html=sentence, role="sentence"), chart]


def draw_tests(settings: Settings) -> list[Block]:
    group, method = settings.choice("group"), cast(Method, settings.choice("test"))
    cox = cox_in(group)
    return [
        verdict(group, method),
        views.forest_chart(
            [views.Series(cox)],
            cox.data,
            title=f"Cox model: {len(cox.data):,} patients, {cox.data.n_events} events",
            span=7,
            height=26,
        ),
        views.ph_test_table(
            cox, tested(group, method), f"{TESTS[method]} of proportional hazards", span=5
        ),
        Experiments(),
        section(
            "See the drift, do not only test it",
            "At each event, compare the patient who had it with what the model expected of those "
            "at risk. That gap is a <b>Schoenfeld residual</b>. Scaled and smoothed, the residuals "
            "trace <b>β(t)</b>, the coefficient that would fit at each time t. The paper’s test "
            "asks whether this curve has a slope. Today’s test holds the other covariates’ effects "
            "constant, which this curve does not, so it can disagree with the picture.",
        ),
        Control(key="covariate"),
        *coefficient_over_time(settings),
    ]


def paper_answer(_settings: Settings) -> str:
    today, paper = (tested("all", method).flagged for method in TESTS)
    extra = listed(name for name in paper if name not in today)
    return f"No. It also flags <b>{extra}</b>. The end of this page explains why."


def stopped_answer(_settings: Settings) -> str:
    return say(
        "No. Its p is {p:.2f}, from only {events} events. That is a lack of evidence against "
        "proportional hazards, not evidence for them.",
        p=tested("offtrt1", "approximate").summary["p"].iloc[-1],
        events=cox_in("offtrt1").data.n_events,
    )


TESTING = Panel(
    "diagnostics",
    draw_tests,
    controls=(
        Choice(
            key="test", label="Test", options={str(m): n for m, n in TESTS.items()}, switch=True
        ),
        GROUP,
        Choice(key="covariate", label="Show β(t) for", options=NAMES, default="offtrt"),
    ),
    presets=(
        Preset("Today’s answer"),
        Preset("As published", {"test": "approximate"}),
        Preset("Stayed on treatment", {"group": "offtrt0", "covariate": "cd40"}),
    ),
    experiments=(
        Experiment(
            "Given the same patients and the same Cox model, will the older test, which the paper "
            "used, flag the same covariates as today’s?",
            Preset("Use the paper’s test", {"test": "approximate"}),
            paper_answer,
        ),
        Experiment(
            "Among those who stopped treatment early, the paper’s overall test is not significant. "
            "Does that show that their hazards are proportional?",
            Preset(
                "Test Offtrt = 1", {"test": "approximate", "group": "offtrt1", "covariate": "cd40"}
            ),
            stopped_answer,
        ),
    ),
)


SIZE = Panel(
    "diagnostics-size",
    lambda settings: size_blocks(settings.frames("n")),
    controls=(Slider(key="n", label="Patients", symbol="n", stops=SIZES, default=500),),
)

LARGE_P = """
It does not show that hazards are proportional. A test can miss a real drift because there are few
events, or because the drift goes up and then down, and so has no slope. Below, the same trial is
analysed as if it had recruited fewer patients. The disease has not changed, yet the verdict does.

The reverse holds too: a huge study will flag a drift too small to matter. And among 16 covariates,
about one p-value under 0.05 is to be expected by chance.
"""

SMALL_P = """
It is evidence that the model does not fit. It does not show why, and there are three usual causes.

- **The effect changes with time.** A CD4 count taken at entry may go out of date.
- **Frailty.** The model adjusts for 16 covariates, and is marginal over all that it leaves out.
  Unmeasured differences between patients can make β(t) fade though no one’s own effect does.
- **The wrong functional form.** The model takes the log hazard to be a straight line in each
  covariate. If it is really curved, the test can reject although hazards are proportional.

CD40’s ratio moves toward 1, and any of the three could do that. But frailty has a limit. With a
constant effect, it can never make the true survival curves of two randomised groups cross.
"""

WHY = """
They ask different questions. **Today’s test** lets one covariate’s effect drift, and holds all the
others constant. **The paper’s test** lets them all drift, and then asks about one.

That matters when covariates are correlated, as the three arm indicators are. Ask today’s test about
ZDV+ddI, and the other two arms must keep in step with ZDV alone. So it compares ZDV+ddI’s drift
with that of all three other arms pooled, and finds little (p = {today:.2f}). The paper’s test
compares it with ZDV alone (p = {paper:.3f}).

The older test also takes a short cut: it treats the covariates as equally spread out at every
event. Here that changes little. Asked about all covariates together, where the two questions are
the same, the tests give p = {today_all:.5f} and {paper_all:.5f}.
"""

METHODS = r"""
Let each coefficient drift as $\beta_j(t) = \beta_j + \theta_j\, g(t)$. The time scale is
$g(t) = 1 - S(t-)$, from the pooled Kaplan–Meier curve $S$, centred over the $d$ events. With $s_k$
the Schoenfeld residual of event $k$, the evidence for a slope is $u = \sum_k g_k s_k$.

- **Today’s test** is the score test of $\theta_j = 0$: $\chi^2 = u_j^2 / \mathrm{Var}(u_j)$, with
  the exact variance. It is `cox.zph` in R’s survival 3.0 and later.
- **The paper’s test** is Grambsch and Therneau’s (*Biometrika* 1994;81:515–26). With $V$ the
  covariance of the coefficients, $\chi^2 = d\,(Vu)_j^2 / (V_{jj} \sum_k g_k^2)$. The paper’s text
  says that it ranked the times, but its p-values come from the scale above.
- **β(t)** is a natural spline with four parameters, fitted to $\hat\beta + d\,V s_k$. Like the
  paper’s test, it lets every coefficient drift at once.
- Tied events are handled by Efron’s method. **SD** is the covariate’s standard deviation.

Offtrt is not known at entry, so its hazard ratio, and any analysis within its groups, describes an
association only.
"""


def why_they_differ() -> str:
    today, paper = (tested("all", method).summary["p"] for method in TESTS)
    return say(
        WHY,
        today=today["ZDV+ddI"],
        paper=paper["ZDV+ddI"],
        today_all=today["GLOBAL"],
        paper_all=paper["GLOBAL"],
    )


def python_for(settings: Settings) -> str:
    level = GROUPS[settings.choice("group")]
    subset = f'.subset(trial.covariates["Offtrt"] == {level}).drop("Offtrt")'
    return f"""
        from hazardlab import core, plot

        trial = core.load_actg175()
        cox = core.fit_cox(trial{"" if level is None else subset})
        print(cox.summary)
        print(core.check_proportional_hazards(cox, method="{settings.choice("test")}").summary)

        curve = core.smooth_coefficient(cox, "CD40")
        print(curve.time, curve.coef.value, curve.coef.lower, curve.coef.upper)
        plot(cox).show()
        plot(cox, covariate="CD40", time_label="Years").show()
        """


def show() -> None:
    settings = show_panel(TESTING)
    with prose_column("large-p"):
        prose("What a non-significant test does not show", LARGE_P)
    show_panel(SIZE)
    with prose_column("details"):
        prose("What a significant test does not show", SMALL_P)
        prose("Why the two tests flag different covariates", why_they_differ())
        fold("The 16 covariates", COVARIATES)
        fold("Methods and assumptions", METHODS)
        fold_python(python_for(settings))
        remember(
            "A test of proportional hazards can reject them, but never confirm them. Look at β(t) "
            "too, and say which test you used."
        )


LESSON = Lesson(
    path="diagnostics",
    name="Diagnostics",
    heading="Does one hazard ratio hold for the whole trial?",
    opening="""
        A Cox model gives each covariate one hazard ratio, **adjusted** for the others, and assumes
        that it holds from the first day to the last. Sheng and Ghosh (2019), “the paper” from here
        on, tested that for 16 covariates of ACTG-175. The usual test has since been rewritten, so
        you can try both.
        """,
    summary="Test proportional hazards in two ways, and watch a coefficient drift.",
    panels=(TESTING, SIZE),
    questions=load_questions(__file__, cd4_ratio),
    show=show,
)
