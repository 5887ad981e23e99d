"""Power when hazards are not proportional: a late effect, frailty, and what a weight can hide."""

from hazardlab.core import trial_power
from hazardlab.ui.live import Settings
from hazardlab.ui.live.component import show_panel
from hazardlab.ui.shell.exercises import load_questions
from hazardlab.ui.shell.lesson import Lesson, Reading, fold, fold_python, prose_column, remember
from hazardlab.ui.words import say

from .check import TRIALS
from .delay import DELAY, single_design
from .never_better import HARMFUL_MONTHS, NEVER_BETTER, PER_ARM
from .planning import PLANNING, TARGET, Plan
from .trial import END, HORIZON_BEFORE_END, MEDIAN, RECRUITMENT
from .workings import more_deaths, toxic_curves

DERIVATION = r"""
**Weighted tests.** Let $y_z(t)$ be the number of patients whom arm $z$ expects to have at risk,
$h_z(t)$ its marginal hazard, and $S(t)$ the survival of both arms together. The Fleming–Harrington
weight is $w = S^\rho (1 - S)^\gamma$. The log-rank test has $(\rho, \gamma) = (0, 0)$, the late
weight $(0, 1)$ and the early weight $(1, 0)$. In a large trial, $Z$ is close to normal, with
variance 1 and mean

$$
\mu = \frac{{\int w \frac{{y_0 y_1}}{{y_0 + y_1}} (h_0 - h_1)\,dt}}
{{\sqrt{{\int w^2 \frac{{y_0 y_1}}{{(y_0 + y_1)^2}} (y_0 h_0 + y_1 h_1)\,dt}}}}.
$$

The power is $\Phi(\mu - 1.96) + \Phi(-\mu - 1.96)$. Here $\mu$ is $\mathbf{{{log_rank:.3f}}}$ for
the log-rank test, {late:.3f} for the late weight and {early:.3f} for the early one.

**MaxCombo** adds the weight $(1, 1)$. The covariance of two scores is the lower integral, with the
product of their weights for $w^2$. That gives the limit which the largest $|Z|$ passes in 5% of
trials of a useless drug, and then the chance of passing it with this drug.

**The restricted mean.** Let $A_z(t)$ be the area under an arm’s curve from $t$ to the horizon,
month {horizon:g}. Its estimate has the variance $\int A_z^2\,h_z / y_z\,dt$. The difference between
the arms is {restricted_mean:.3f} times its standard error, and that is its $\mu$.

**Schoenfeld’s formula.** With $D$ deaths and a constant ratio $r$, $\mu = |\ln r| \sqrt{{D}} / 2$.
So 90% power needs $D = 4\,(1.960 + 1.282)^2 / (\ln r)^2$, which is $\mathbf{{{needed:.1f}}}$ at
$r = {ratio:g}$. The dashed line puts in the {deaths:.1f} deaths that frailty leaves, and gives
{fewer:.3f}. The thick line also puts in {diluted:.4f}, the ratio to which a Cox fit converges, and
gives $\mathbf{{{power:.3f}}}$.
"""

ASSUMPTIONS = f"""
- Patients join at an even rate for {RECRUITMENT} months, and no one drops out. The arms are equal
  in size. Every test is two-sided, at the 5% level.
- On placebo, a patient of average frailty has a constant hazard, and a median survival of {MEDIAN}
  months. Frailty is gamma. More of it makes the whole arm’s median longer.
- The effect starts abruptly, after the same delay for everyone. Its hazard ratio is conditional.
- The restricted mean’s horizon is {HORIZON_BEFORE_END} months before the analysis, so that half of
  the patients joined early enough to reach it.
- The formulas are for large trials. At the ends of these sliders they are within about one
  percentage point of simulation. With a small arm beside a large one, the late weight and MaxCombo
  are significant too often.
- A hazard ratio from an earlier trial is marginal, so it is already diluted. It dilutes further
  only if the new trial runs longer, or its patients differ more.
- Each simulated interval shows Monte Carlo error alone, and misses the true power one time in 20.
"""


def derivation(settings: Settings, planning: Settings) -> str:
    trial = single_design(settings)
    plan = Plan.of(planning.number("planned"), planning.number("hidden"))
    return say(
        DERIVATION,
        **trial_power(trial).expected_z,
        **vars(plan),
        horizon=trial.horizon,
        fewer=plan.with_fewer_deaths,
        power=plan.power,
    )


def python_for(settings: Settings, planning: Settings, toxic: Settings) -> str:
    trial, seed = single_design(settings), settings.texts["check"]
    horizon = END - HORIZON_BEFORE_END
    return f"""
        from dataclasses import replace

        from hazardlab import core

        trial = core.TrialDesign(
            per_arm={trial.per_arm},
            hazard_ratio={settings.texts["hr"]},
            delay={settings.texts["delay"]},
            frailty_variance={settings.texts["variance"]},
            median={MEDIAN},
            recruitment={RECRUITMENT},
            end={settings.texts["follow"]},
            horizon={trial.horizon:.10g},
        )
        simulated = core.simulate_power(trial, {TRIALS}, seed={max(int(seed), 1)})
        for test, power in core.trial_power(trial).power.items():
            print(f"{{test}}: formula {{power:.1%}}, simulated {{simulated.power[test].value:.1%}}")

        # A trial that is planned without frailty, and run with it.
        ratio, variance = {planning.texts["planned"]}, {planning.texts["hidden"]}
        alike = core.TrialDesign(1, ratio, {MEDIAN}, {RECRUITMENT}, end={END}, horizon={horizon})
        per_arm = core.schoenfeld_events(ratio, power={TARGET}) / alike.expected_events()
        real = replace(alike, per_arm=per_arm, frailty_variance=variance)
        print("real power", core.schoenfeld_power(real.expected_events(), real.cox_hazard_ratio()))

        # A drug that is never better.
        harm = {toxic.texts["harm"]}
        toxic = replace(alike, per_arm={PER_ARM}, delay={HARMFUL_MONTHS}, early_hazard_ratio=harm)
        toxic = replace(toxic, hazard_ratio=1 - (harm - 1) / {END - HARMFUL_MONTHS})
        print("declared better", core.trial_power(toxic).favours_treatment["late"])

        # The tests themselves, on a real trial whose effect changes.
        gastric = core.load_gastric()
        arms = [gastric.subset(gastric.covariates["radiation"] == z) for z in (0, 1)]
        print("late weight", core.log_rank_test(arms, rho=0, gamma=1).p)
        print("MaxCombo", core.max_combo_test(arms).p)
        """


def show() -> None:
    settings = show_panel(DELAY)
    planning = show_panel(PLANNING)
    toxic = show_panel(NEVER_BETTER)
    with prose_column("details"):
        fold("Where the numbers come from", derivation(settings, planning))
        fold("What this assumes", ASSUMPTIONS)
        fold_python(python_for(settings, planning, toxic))
        remember(
            "A late effect, and frailty, both take power from the log-rank test. No test is best "
            "for every shape of effect, so choose one before you see the data. A significant "
            "weighted test does not show that patients live longer: the curves must show that."
        )


LESSON = Lesson(
    path="power",
    name="Power",
    heading="What if the effect starts late?",
    opening="""
        You are planning a trial of a cancer drug that needs some months to rouse the immune
        system. Until then, patients die just as fast as on placebo. The trial’s **power to detect**
        the benefit is its chance of a significant result.
        """,
    summary="See what a late effect and frailty cost a trial, and which tests win it back.",
    panels=(DELAY, PLANNING, NEVER_BETTER),
    questions=load_questions(__file__, more_deaths, toxic_curves),
    reading=(
        Reading(
            "Lin RS, Lin J, Roychoudhury S, and others. Alternative analysis methods for time to "
            "event endpoints under nonproportional hazards: a comparative analysis. *Statistics in "
            "Biopharmaceutical Research* 2020;12:187–98.",
            "It compares these tests by simulation, and makes the case for MaxCombo.",
        ),
        Reading(
            "Magirr D, Burman CF. Modestly weighted logrank tests. *Statistics in Medicine* "
            "2019;38:3782–90.",
            "It shows how a late weight can favour a worse drug, and offers weights that cannot.",
        ),
        Reading(
            "Schoenfeld D. The asymptotic properties of nonparametric tests for comparing survival "
            "distributions. *Biometrika* 1981;68:316–9.",
            "It is the source of the formula by which most trials are sized.",
        ),
    ),
    minutes=20,
    terms=("power",),
    show=show,
)
