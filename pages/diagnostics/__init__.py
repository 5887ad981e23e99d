"""Checking proportional hazards in the trial: β(t), its residuals, a test, and its limits."""

from typing import cast

from hazardlab.core.estimate import SIGNIFICANCE
from hazardlab.core.models.cox.proportional_hazards import Method
from hazardlab.ui.charts import cox as views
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
from hazardlab.ui.shell.code import show_code
from hazardlab.ui.shell.exercises import load_questions
from hazardlab.ui.shell.lesson import (
    Lesson,
    Reading,
    fold,
    prose,
    prose_column,
    remember,
    section,
)
from hazardlab.ui.trial import (
    COVARIATES,
    GROUP,
    PAPER_CITATION,
    readable,
    readable_cox_in,
    with_code,
)
from hazardlab.ui.words import listed, p_equals, say

from .fits import CODES, TESTS, covariate_in_view, tested
from .over_time import ratio_blocks, residual_blocks
from .paper import INTRODUCTION, comparison_blocks, why_they_differ
from .scripts import CODE
from .smaller_trials import SIZES, size_blocks
from .workings import cd4_ratio, reversing_trial


def verdict(group: str, method: Method) -> Text:
    test = tested(group, method)
    overall = test.summary["p"].iloc[-1]
    finding = "rejects" if overall < SIGNIFICANCE else "does not reject"
    return Text(
        html=f"The {TESTS[method]} flags <b>{listed(test.flagged, empty='no covariate')}</b> at "
        f"p &lt; 0.05. Taking all {len(test.summary) - 1} covariates together, it {finding} "
        f"proportional hazards ({p_equals(overall)}).",
        role="sentence",
    )


def draw_tests(settings: Settings) -> list[Block]:
    group, method = settings.choice("group"), cast(Method, settings.choice("test"))
    cox, name = readable_cox_in(group), readable(covariate_in_view(settings))
    chosen, aside = readable(CODES[settings.choice("covariate")]), ""
    if name != chosen:
        aside = f"“{chosen}” is the same for all these patients, so another covariate is shown. "
    return [
        *ratio_blocks(cox, name, aside),
        section(
            "Where does that curve come from?",
            "At each event, the model expects a value of the covariate in the patient who has it. "
            "That value is an average over everyone still at risk, weighted by their hazards. The "
            "patient’s real value minus the expected one is a <b>Schoenfeld residual</b>. If the "
            "model expects a CD4 count of 300 and the patient’s was 200, the residual is −100.",
            "Once it is rescaled and the Cox coefficient is added, each residual is a very rough "
            "estimate of the log hazard ratio at that moment. A smooth line through them estimates "
            "<b>β(t)</b>, the coefficient at time t. A yes-or-no covariate gives separate bands "
            "of dots: usually two, but three for an arm. Read the line, and not the single dots.",
            name="residuals",
        ),
        *residual_blocks(cox, name),
        section(
            "Is the change more than chance?",
            "A smoothed line is never quite flat, even if the true ratio is constant. A "
            "<b>proportional-hazards test</b> asks whether the residuals rise or fall with time by "
            "more than sampling variation explains. A small p-value is evidence that the ratio is "
            "not constant. It says nothing about how large the ratio is.",
            "The test has two versions: the <b>score test</b>, and the older "
            "<b>Grambsch–Therneau approximation</b>.",
            name="test",
        ),
        Control(key="test"),
        verdict(group, method),
        views.forest_chart(
            [views.Series(cox)],
            cox.data,
            title=f"Cox model: {len(cox.data):,} patients, {cox.data.n_events} events",
            span=6,
            height=26,
        ),
        views.ph_test_table(
            cox, tested(group, method), f"The {TESTS[method]}, for each covariate", span=6
        ),
        Experiments(),
    ]


def other_test_answer(_settings: Settings) -> str:
    score, approximate = (tested("all", method).flagged for method in TESTS)
    extra = listed(name for name in approximate if name not in score)
    return f"No. It also flags <b>{extra}</b>. The end of this page explains why."


def stopped_answer(_settings: Settings) -> str:
    return say(
        "No. Its p is {p:.2f}, from only {events} events. That is a lack of evidence against "
        "proportional hazards, not evidence for them.",
        p=tested("offtrt1", "approximate").summary["p"].iloc[-1],
        events=readable_cox_in("offtrt1").data.n_events,
    )


TESTING = Panel(
    "diagnostics",
    draw_tests,
    controls=(
        Choice(
            key="test",
            label="Test",
            options={str(method): name[0].upper() + name[1:] for method, name in TESTS.items()},
            switch=True,
        ),
        GROUP,
        Choice(
            key="covariate",
            label="Covariate",
            options={value: with_code(code) for value, code in CODES.items()},
            default="offtrt",
        ),
    ),
    presets=(
        Preset("A falling ratio"),
        Preset("A steady ratio", {"covariate": "preanti"}),
        Preset("A benefit that seems to fade", {"covariate": "zdv-ddi"}),
    ),
    experiments=(
        Experiment(
            "Given the same patients and the same Cox model, will the Grambsch–Therneau "
            "approximation flag the same covariates as the score test?",
            Preset("Use the approximation", {"test": "approximate", "covariate": "zdv-ddi"}),
            other_test_answer,
        ),
        Experiment(
            "Among those who stopped treatment early, the approximation’s overall test is not "
            "significant. Does that show that their hazards are proportional?",
            Preset(
                "Test those who stopped",
                {"test": "approximate", "group": "offtrt1", "covariate": "cd40"},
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

PAPER = Panel("diagnostics-paper", comparison_blocks)

LARGE_P = """
It does not show that hazards are proportional. A test can miss a real change because there are few
events, or because the ratio rises and then falls, and so has no slope. Below, the same trial is
analysed as if it had recruited fewer patients. The disease is the same, yet the verdict changes.

The reverse holds too: a huge study will flag a change too small to matter. And among 16 covariates,
about one p-value under 0.05 is to be expected by chance.
"""

SMALL_P = """
It is evidence that the model does not fit. It does not show why, and there are three usual causes.

- **The effect changes with time.** A CD4 count taken at entry may go out of date.
- **Frailty.** The model adjusts for 16 covariates, and is marginal over all that it leaves out.
  Unmeasured differences between patients can make a ratio fade though no one’s own effect does.
- **The wrong functional form.** The model takes the log hazard to be a straight line in each
  covariate. If it is really curved, the test can reject although hazards are proportional.

The ratio for baseline CD4 is nearer 1 late in the trial than early, and any of the three could do
that. But frailty has a limit. With a constant effect, it can never make the true survival curves of
two randomised groups cross.
"""

METHODS = r"""
Let each coefficient change as $\beta_j(t) = \beta_j + \theta_j\, g(t)$. The time scale is
$g(t) = 1 - S(t-)$, from the pooled Kaplan–Meier curve $S$, centred over the $d$ events. With $s_k$
the Schoenfeld residual of event $k$, the evidence for a slope is $u = \sum_k g_k s_k$.

- The **score test** of $\theta_j = 0$ is $\chi^2 = u_j^2 / \mathrm{Var}(u_j)$, with the exact
  variance. It is `cox.zph` in R’s survival 3.0 and later.
- The **Grambsch–Therneau approximation** is $\chi^2 = d\,(Vu)_j^2 / (V_{jj} \sum_k g_k^2)$, with
  $V$ the covariance of the coefficients. The paper’s text says that it ranked the times, but its
  p-values come from the scale above.
- The **scaled residuals** are $\hat\beta + d\,V s_k$, and **β(t)** is a natural spline with four
  parameters, fitted to them.
- Tied events are handled by Efron’s method. **SD** is the covariate’s standard deviation.

Whether a patient stops treatment early is not known at entry. So its hazard ratio, and any analysis
within its groups, describes an association only.
"""


def show() -> None:
    settings = show_panel(TESTING)
    with prose_column("large-p"):
        prose("What a non-significant test does not show", LARGE_P)
    show_panel(SIZE)
    with prose_column("small-p"):
        prose("What a significant test does not show", SMALL_P)
        prose("Compare with a published analysis", INTRODUCTION)
    show_panel(PAPER)
    with prose_column("details"):
        prose("Why the two tests flag different covariates", why_they_differ())
        fold("The 16 covariates", COVARIATES)
        fold("Methods and assumptions", METHODS)
        show_code(CODE, settings)
        remember(
            "A test of proportional hazards can reject them, but never confirm them. Plot the "
            "hazard ratio over time too, and say which test you used."
        )


LESSON = Lesson(
    path="diagnostics",
    name="Diagnostics",
    heading="Does one hazard ratio hold for the whole trial?",
    opening="""
        In the HIV trial, patients who stopped treatment early had about twice the hazard of the
        rest. Was that as true in the third year as in the first? A Cox model assumes so: it gives
        each covariate one hazard ratio, **adjusted** for the others, for all times. To check, let
        the ratio change with time, and see whether it stays flat.
        """,
    summary="Plot a hazard ratio over time, and test whether it is constant.",
    minutes=15,
    panels=(TESTING, SIZE, PAPER),
    questions=load_questions(__file__, cd4_ratio, reversing_trial),
    code=CODE,
    reading=(
        Reading(
            "Stensrud MJ, Hernán MA. Why test for proportional hazards? *JAMA* 2020;323:1401–2.",
            "It argues in two pages that hazards are rarely proportional, whatever a test says.",
        ),
        Reading(
            "Grambsch PM, Therneau TM. Proportional hazards tests and diagnostics based on "
            "weighted residuals. *Biometrika* 1994;81:515–26.",
            "This is the source of the residual plot and of the approximate test.",
        ),
        Reading(f"{PAPER_CITATION}.", "This is the paper whose tests are repeated here."),
    ),
    show=show,
)
