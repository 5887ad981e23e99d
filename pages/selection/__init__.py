"""Variable selection: four methods choose covariates from the same trial, and then the paper's."""

from dataclasses import replace
from typing import cast

from hazardlab.core import Selection, fit_cox
from hazardlab.core.studies.paper import GROUPS, REPEATS, SEED, published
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
    Text,
)
from hazardlab.ui.live.component import show_panel
from hazardlab.ui.report.sentences import selection_sentence
from hazardlab.ui.shell.code import show_code
from hazardlab.ui.shell.exercises import load_questions
from hazardlab.ui.shell.lesson import (
    Lesson,
    Reading,
    fold,
    prose,
    prose_column,
    remember,
)
from hazardlab.ui.trial import (
    COVARIATES,
    GROUP,
    OFFTRT_COLOURS,
    PAPER_CITATION,
    readable,
    readable_cox_in,
)
from hazardlab.ui.words import listed, say
from hazardlab.ui.work.queues import QUICK

from . import texts
from .age_split import AGES, age_split_blocks, trend_p
from .fits import CANDIDATES, candidates, selection_in
from .penalty import path_blocks
from .scripts import CODE
from .shrinkage import PENALTIES, shrinkage_blocks
from .strata import stratified_blocks
from .subsets import subsets_table
from .workings import lasso_path


def selected(settings: Settings) -> Selection:
    group, alpha, seed = settings.choice("group"), settings.number("alpha"), settings.number("seed")
    return cast(Selection, selection_in(group, candidates(settings), alpha, int(seed)))


def paper_blocks(selection: Selection, group: str) -> list[Block]:
    printed, legend = published()[group], selection_grid.legend(REPEATS, printed=True)
    title = f"{_patients(group)}, beside the paper’s Table {2 + list(GROUPS).index(group)}"
    return [
        selection_grid.covariate_grid(selection, printed, title, span=7, label=readable),
        selection_grid.term_grid(selection, printed, legend, span=5, label=readable),
    ]


def _patients(group: str) -> str:
    return GROUP.options[group].replace("All", "All patients")


def draw(settings: Settings) -> list[Block]:
    group, selection = settings.choice("group"), selected(settings)
    sentence, title = selection_sentence(selection), f"{_patients(group)}: what each method selects"
    legend = selection_grid.legend(REPEATS, printed=False, terms=False)
    return [
        replace(sentence, html=readable(str(sentence.html))),
        selection_grid.covariate_grid(selection, None, title, span=7, label=readable),
        Text(html=f"{texts.FOUR_METHODS}<p><small>{legend}</small></p>", role="table", span=5),
        texts.SUBSETS,
        subsets_table(),
        texts.PENALTIES,
        Control(key="penalty"),
        *shrinkage_blocks(settings["penalty"]),
        texts.CROSS_VALIDATION,
        Control(key="weaker", span=4),
        Control(key="alpha", span=4),
        Control(key="seed", span=4),
        *path_blocks(selection.elastic_net, settings.frames("weaker"), height=23),
        Experiments(),
        texts.PAPER,
        *paper_blocks(selection, group),
    ]


def gains_and_losses(settings: Settings, method: str) -> tuple[str, str]:
    before, after = (selected(each).summary[method] for each in (GRID.settings(), settings))
    shared = before.index.intersection(after.index)
    gained, lost = shared[after[shared] & ~before[shared]], shared[before[shared] & ~after[shared]]
    return readable(listed(gained)), readable(listed(lost))


def without_offtrt_answer(settings: Settings) -> str:
    fit, (gained, lost) = selected(settings).hare_free, gains_and_losses(settings, "hare_free")
    assert fit is not None
    return (
        f"No. Unrestricted HARE now lets the effect of <b>{readable(listed(fit.time_varying))}</b> "
        f"change with time. It also drops {lost} and gains {gained}."
    )


def with_cd420_answer(settings: Settings) -> str:
    _, lost = gains_and_losses(settings, "elastic_net")
    return (
        f"It takes over. The elastic net drops <b>{lost}</b>. The count at week 20 is measured "
        "after treatment began, so it carries part of the treatment’s effect."
    )


def reshuffled_answer(settings: Settings) -> str:
    fits = [selected(each).elastic_net for each in (GRID.settings(group="offtrt1"), settings)]
    assert fits[0] is not None
    assert fits[1] is not None
    return say(
        "Yes. λ moves from {before:.4f} to {after:.4f}, and that lets in <b>{names}</b>.",
        before=fits[0].penalty,
        after=fits[1].penalty,
        names=listed(readable(name) for name in fits[1].selected if name not in fits[0].selected),
    )


GRID = Panel(
    "selection",
    draw,
    controls=(
        GROUP,
        CANDIDATES,
        Choice(
            key="alpha",
            label="The lasso’s share, α",
            options={value: value for value in ("0.1", "0.25", "0.5", "0.75", "0.95", "1")},
            default="0.95",
            switch=True,
        ),
        Counter(key="seed", label="Seed of the folds", last=9999, default=SEED, button="Reshuffle"),
        Slider(
            key="weaker",
            label="Weaken λ, by 9% a step",
            symbol="steps",
            stops=range(-18, 37),
            default=0,
        ),
        Slider(
            key="penalty",
            label="Strength of the penalty",
            symbol="λ",
            stops=PENALTIES,
            default=0.03,
        ),
    ),
    presets=(
        Preset("All 16 candidates"),
        Preset("Only what is known at entry", {"switch": "offtrt"}),
        Preset("With a later CD4 count", {"switch": "cd420"}),
        Preset("Treatments in dispute", {"group": "offtrt1"}),
    ),
    experiments=(
        Experiment(
            "Stopping early is not known at entry, and it is the only covariate whose effect HARE "
            "lets change with time. Drop it. Will HARE now settle for proportional hazards?",
            Preset("Drop Stopped early", {"switch": "offtrt"}),
            without_offtrt_answer,
        ),
        Experiment(
            "The CD4 count was measured again at week 20. What will adding it do to the count at "
            "entry, and to the three treatments?",
            Preset("Add Week-20 CD4", {"switch": "cd420"}),
            with_cd420_answer,
        ),
        Experiment(
            f"The penalty is the median of {REPEATS} cross-validations. Among those who stopped "
            "early, can a different shuffle of the folds still change what is selected?",
            Preset("Try shuffle 3", {"group": "offtrt1", "seed": 3}),
            reshuffled_answer,
        ),
    ),
)


def draw_strata(_settings: Settings) -> list[Block]:
    separate = [
        cox_charts.Series(readable_cox_in(f"offtrt{level}"), name, OFFTRT_COLOURS[level])
        for level, name in enumerate(("Stayed on", "Stopped early"))
    ]
    stratified = fit_cox(readable_cox_in("all").data, strata=readable("Offtrt"))
    return stratified_blocks(stratified, *separate)


STRATA = Panel("selection-strata", draw_strata)

AGE = Panel(
    "selection-age",
    lambda settings: age_split_blocks(settings.frames("cut")),
    controls=(Slider(key="cut", label="Split at age", symbol="years", stops=AGES, default=34),),
)

SOURCE = f"The paper is {PAPER_CITATION}. `hazardlab reproduce` prints the whole comparison."


def show() -> None:
    QUICK.warm()
    settings = show_panel(GRID)
    with prose_column("strata"):
        prose("Stratified, or separate?", texts.STRATIFIED)
    show_panel(STRATA)
    with prose_column("age"):
        prose("Does the better treatment depend on age?", say(texts.BY_AGE, trend=trend_p()))
    show_panel(AGE)
    with prose_column("details"):
        prose("Why these 16 covariates?", texts.why_these())
        fold("The 16 covariates", COVARIATES)
        fold("Methods, assumptions and sources", f"{texts.METHODS}\n{SOURCE}")
        show_code(CODE, settings)
        remember(
            "“Selected” is a fact about a method, as well as about the data, so say which "
            "method and which candidate covariates you used. Agreement does not show a cause: with "
            "all patients, all four methods select Stopped early, which is not even known at entry."
        )


LESSON = Lesson(
    path="selection",
    name="Selection",
    heading="Does the model decide which covariates matter?",
    opening="""
        The HIV trial gives 16 covariates for each patient, and a doctor wants only the few that
        predict AIDS, a halved CD4 count or death. Choosing them is **variable selection**. Here
        four methods choose from the same candidates. Untick one, and they all choose again.
        """,
    summary="See how four methods choose covariates, and why they disagree.",
    minutes=25,
    panels=(GRID, STRATA, AGE),
    questions=load_questions(__file__, lasso_path),
    code=CODE,
    reading=(
        Reading(
            "Tibshirani R. The lasso method for variable selection in the Cox model. *Statistics "
            "in Medicine* 1997;16:385–95.",
            "It brings the lasso to survival data.",
        ),
        Reading(f"{PAPER_CITATION}.", "This is the paper whose three tables are repeated here."),
    ),
    show=show,
)
