"""Tables 2 to 4 of the paper, live: four methods select covariates from the same trial."""

from functools import cache
from typing import cast

from hazardlab.core import Selection, fit_cox
from hazardlab.core.studies.paper import GROUPS, REPEATS, SEED, lookalike_correlations, published
from hazardlab.ui.charts import cox as cox_charts
from hazardlab.ui.charts import selection_grid
from hazardlab.ui.live import (
    Block,
    Choice,
    Control,
    Counter,
    Experiment,
    Experiments,
    Panel,
    Preset,
    Settings,
    Slider,
    Ticks,
)
from hazardlab.ui.live.component import show_panel
from hazardlab.ui.report.sentences import selection_sentence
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
from hazardlab.ui.trial import (
    COVARIATES,
    GROUP,
    OFFTRT_COLOURS,
    PAPER_CITATION,
    cox_in,
    link_names,
    trial,
)
from hazardlab.ui.words import listed, say
from hazardlab.ui.work.queues import QUICK

from .age_split import AGES, age_split_blocks, trend_p
from .fits import EXTRA, selection_in
from .penalty import path_blocks
from .strata import stratified_blocks

OFFERED = Ticks(
    key="switch", label="Covariates", options=link_names(EXTRA), default=list(link_names())
)
LEGEND = selection_grid.legend(REPEATS, printed=True)


def offered(settings: Settings) -> tuple[str, ...]:
    names = (OFFERED.options[value] for value in OFFERED.ticked(settings.choice("switch")))
    return tuple(name for name in names if name != "Offtrt" or settings.choice("group") == "all")


def selected(settings: Settings) -> Selection:
    alpha, seed = settings.number("alpha"), int(settings.number("seed"))
    return cast(Selection, selection_in(settings.choice("group"), offered(settings), alpha, seed))


def draw(settings: Settings) -> list[Block]:
    group, selection = settings.choice("group"), selected(settings)
    title = f"{GROUP.options[group].replace('All', 'All patients')}, beside the paper’s Table"
    title += f" {2 + list(GROUPS).index(group)}"
    return [
        selection_sentence(selection),
        selection_grid.covariate_grid(selection, published()[group], title, span=7),
        selection_grid.term_grid(selection, published()[group], LEGEND, span=5),
        Experiments(),
        section(
            "How the elastic net chooses",
            "It charges the Cox model a <b>penalty</b>, of strength λ, for the size of its "
            "coefficients, which pushes the weak ones to exactly 0. To choose λ, it fits nine "
            "tenths of the patients and scores the fit on the other tenth, for each <b>fold</b> in "
            "turn. It then takes the strongest penalty within one standard error (SE) of the best "
            f"score. That is <b>cross-validation</b>. Folds are random, so it does this {REPEATS} "
            "times and takes the median.",
        ),
        Control(key="weaker"),
        *path_blocks(selection.elastic_net, settings.frames("weaker"), height=23),
    ]


def gains_and_losses(settings: Settings, method: str) -> tuple[str, str]:
    before, after = (selected(each).summary[method] for each in (GRID.settings(), settings))
    shared = before.index.intersection(after.index)
    return listed(shared[after[shared] & ~before[shared]]), listed(
        shared[before[shared] & ~after[shared]]
    )


def without_offtrt_answer(settings: Settings) -> str:
    fit, (gained, lost) = selected(settings).hare_free, gains_and_losses(settings, "hare_free")
    assert fit is not None
    return (
        f"No. Free HARE now lets the effect of <b>{listed(fit.time_varying)}</b> change with time. "
        f"It also drops {lost} and gains {gained}."
    )


def with_cd420_answer(settings: Settings) -> str:
    _, lost = gains_and_losses(settings, "elastic_net")
    return (
        f"It takes over. The elastic net drops <b>{lost}</b>. CD420 is measured after treatment "
        "began, so it carries part of the treatment’s effect."
    )


def reshuffled_answer(settings: Settings) -> str:
    fits = [selected(each).elastic_net for each in (GRID.settings(group="offtrt1"), settings)]
    assert fits[0] is not None
    assert fits[1] is not None
    return say(
        "Yes. λ moves from {before:.4f} to {after:.4f}, and that lets in <b>{names}</b>.",
        before=fits[0].penalty,
        after=fits[1].penalty,
        names=listed(name for name in fits[1].selected if name not in fits[0].selected),
    )


GRID = Panel(
    "selection",
    draw,
    controls=(
        GROUP,
        OFFERED,
        Choice(
            key="alpha",
            label="Elastic net’s α (at 1 it is called the lasso)",
            options={value: value for value in ("0.1", "0.25", "0.5", "0.75", "0.95", "1")},
            default="0.95",
            switch=True,
        ),
        Counter(key="seed", label="Seed of the folds", last=9999, default=SEED, button="Reshuffle"),
        Slider(
            key="weaker",
            label="Weaken the chosen penalty, by 9% a step",
            symbol="steps",
            stops=range(-18, 37),
            default=0,
        ),
    ),
    presets=(
        Preset("Table 2"),
        Preset("Table 3", {"group": "offtrt0"}),
        Preset("Table 4", {"group": "offtrt1"}),
        Preset("No Offtrt", {"switch": "offtrt"}),
        Preset("With CD420", {"switch": "cd420"}),
    ),
    experiments=(
        Experiment(
            "Offtrt is not known at entry, and it is the only covariate whose effect HARE lets "
            "change with time. Drop it. Will HARE now settle for proportional hazards?",
            Preset("Drop Offtrt", {"switch": "offtrt"}),
            without_offtrt_answer,
        ),
        Experiment(
            "CD420 is the CD4 count at week 20. What will adding it do to CD40, the count at "
            "entry, and to the three treatments?",
            Preset("Add CD420", {"switch": "cd420"}),
            with_cd420_answer,
        ),
        Experiment(
            f"Table 4’s penalty is the median of {REPEATS} cross-validations. Can a different "
            "shuffle of the folds still change what is selected?",
            Preset("Try shuffle 3", {"group": "offtrt1", "seed": 3}),
            reshuffled_answer,
        ),
    ),
)


def draw_strata(_settings: Settings) -> list[Block]:
    separate = [
        cox_charts.Series(cox_in(f"offtrt{level}"), f"Offtrt = {level}", colour)
        for level, colour in enumerate(OFFTRT_COLOURS)
    ]
    return stratified_blocks(fit_cox(trial(), strata="Offtrt"), *separate)


STRATA = Panel("selection-strata", draw_strata)

AGE = Panel(
    "selection-age",
    lambda settings: age_split_blocks(settings.frames("cut")),
    controls=(Slider(key="cut", label="Split at age", symbol="years", stops=AGES, default=34),),
)

METHODS_IN_BRIEF = """
- **Cox** selects the covariates with p < 0.05 in a model of them all.
- The **elastic net** is a Cox model with a penalty. It selects those whose coefficient is not 0.
- **HARE** (hazard regression) builds a model term by term, with bends and products. The next lesson
  shows how. Its **proportional** version keeps every hazard ratio constant over time.
- **Free HARE** may multiply a covariate by a function of time. It alone does not assume
  proportional hazards.

The methods differ in more than that assumption. HARE asks more of a term than Cox does: about
p < 0.006 in a trial of this size. To see the assumption’s own effect, compare the two HARE columns.
In the paper’s three tables they select the same covariates, but not always the same terms.
"""

STRATIFIED = """
Tables 3 and 4 fit the two Offtrt groups **separately**, which the paper calls stratifying. A
**stratified Cox model** is something else: each group gets its own baseline hazard, and both share
one set of coefficients. That frees Offtrt from proportional hazards, and keeps all the patients in
one fit.

Separate fits invite a mistake: to conclude that a covariate acts differently because it is
significant in only one group. That needs a test of the difference. And either way, the groups are
formed after randomisation.
"""

BY_AGE = """
In Table 2, with all patients and the paper’s 16 covariates, the elastic net and HARE select Age and
Cox does not. The paper links that to a report, by Jiang and colleagues, that ZDV+ZAL does better
than ZDV+ddI up to age 34, and worse after. That would be an **interaction**: a product of age and
treatment. Only HARE is offered products, and in Table 2 it does not keep this one.

The curves lean the way of the report. But move the cut, and watch the p-value: whoever may choose
the cut may choose the verdict. A test of the product with age itself needs no cut, and gives
p = {trend:.3f}. That is a hint, and short of what HARE asks.
"""

WHY_THESE = """
The trial recorded more. Where two covariates say nearly the same thing, a method may pick either,
so the paper’s Appendix A kept one of each pair. Spearman’s correlation measures how alike they rank
the patients. It runs from −1 for opposite orders, through 0 for no relation, to 1 for the same
order.

| Kept | Left out | Correlation | Printed |
|---|---|--:|--:|
{rows}

It also left out two that other columns fix exactly: whether a patient had any antiretroviral
history, and whether the arm was other than ZDV alone. CD420 and CD820 have a further fault: they
were measured after randomisation.
"""
LEFT_OUT = {
    "Homo": "homosexual activity",
    "Z30": "ZDV in the 30 days before entry",
    "Strat": "length of earlier therapy, in three bands",
    "CD420": "CD4 count at week 20",
    "CD820": "CD8 count at week 20",
}

METHODS = r"""
The elastic net minimises

$$
-\frac{\ell(\beta)}{n}
+ \lambda \left[ \frac{1-\alpha}{2} \sum_j \beta_j^2 + \alpha \sum_j |\beta_j| \right]
$$

for $n$ patients, where $\ell$ is Cox’s log partial likelihood with Breslow’s handling of ties, and
each covariate is scaled by its standard deviation (SD). At $\alpha = 1$ this is the lasso. A
smaller $\alpha$ shares an effect more evenly between correlated covariates. The paper used 0.95.

A fold’s deviance is $-2[\ell_\text{all} - \ell_\text{training}]$ per event in the fold, at the
coefficients fitted without it.

**The opening shuffle was chosen.** It is the first whose median λ equals the long-run median in all
three tables. Most shuffles do so for any one table, and Table 4 is the least stable.

None of the p-values or intervals here allows for the selection that came before it.
"""
SOURCE = f"The paper is {PAPER_CITATION}. `hazardlab reproduce` prints the whole comparison."


@cache
def why_these() -> str:
    printed = published()["correlations"]
    rows = [
        f"| {kept} | {other}: {LEFT_OUT[other]} | {value:.3f} | {printed[f'{kept} and {other}']} |"
        for (kept, other), value in lookalike_correlations().items()
    ]
    return WHY_THESE.format(rows="\n".join(rows))


def python_for(settings: Settings) -> str:
    level = GROUPS[settings.choice("group")]
    rows = "" if level is None else f'[table["offtrt"] == {level}]'
    alpha, seed = settings.choice("alpha"), settings.choice("seed")
    return f"""
        from hazardlab import core, plot

        trial, table = core.load_actg175(), core.load_actg175_table()
        frame = trial.covariates.assign(years=trial.time, event=trial.event, CD420=table["cd420"])
        covariates = {list(offered(settings))}
        data = core.SurvivalData.from_frame(
            frame{rows}, time="years", event="event", covariates=covariates
        )

        selection = core.compare_selections(data, alpha={alpha}, seed={seed})
        print(selection.summary)
        print("disputed", selection.disputed)
        if selection.elastic_net:
            plot(selection.elastic_net).show()
        """


def show() -> None:
    QUICK.warm()
    settings = show_panel(GRID)
    with prose_column("methods"):
        prose("The four methods", METHODS_IN_BRIEF)
        prose("Stratified, or separate?", STRATIFIED)
    show_panel(STRATA)
    with prose_column("age"):
        prose("Does the better treatment depend on age?", say(BY_AGE, trend=trend_p()))
    show_panel(AGE)
    with prose_column("details"):
        prose("Why these 16 covariates?", why_these())
        fold("The 16 covariates", COVARIATES)
        fold("Methods, assumptions and sources", METHODS + SOURCE)
        fold_python(python_for(settings))
        remember(
            "“Selected” is a fact about a method, as well as about the data, so say which "
            "method and which candidate covariates you used. Agreement does not show a cause: in "
            "Table 2 all four select Offtrt, which is not even known at entry."
        )


LESSON = Lesson(
    path="selection",
    name="Selection",
    heading="Does the model decide which covariates matter?",
    opening="""
        The paper asked four methods which covariates predict the event. A **Cox** model, the
        **elastic net** (Cox with a penalty) and proportional **HARE** (a search among bends and
        products) all assume proportional hazards. Free HARE does not. Change what they are offered,
        and all four run again.
        """,
    summary="Rerun the paper’s four methods, and change what they are offered.",
    panels=(GRID, STRATA, AGE),
    questions=load_questions(__file__),
    show=show,
)
