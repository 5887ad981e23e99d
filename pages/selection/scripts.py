"""The four methods' selections in Python, and the Cox model's in R."""

from hazardlab.core.studies.paper import GROUPS
from hazardlab.ui.live import Settings
from hazardlab.ui.shell.code import SOME_IN_R, Code, unindented
from hazardlab.ui.trial_scripts import TRIAL_DATA, selection_in_r, trial_in_r

from .fits import candidates


def python_for(settings: Settings) -> str:
    level = GROUPS[settings.choice("group")]
    rows = "" if level is None else f'[table["offtrt"] == {level}]'
    alpha, seed = settings.choice("alpha"), settings.choice("seed")
    return f"""
        from hazardlab import core, plot

        trial, table = core.load_actg175(), core.load_actg175_table()
        frame = trial.covariates.assign(years=trial.time, event=trial.event, CD420=table["cd420"])
        covariates = {list(candidates(settings))}
        data = core.SurvivalData.from_frame(
            frame{rows}, time="years", event="event", covariates=covariates
        )

        selection = core.compare_selections(data, alpha={alpha}, seed={seed})
        if selection.cox:
            print(selection.cox.summary[["hazard_ratio", "p"]])
        print(selection.summary)
        print("disputed", selection.disputed)
        if selection.elastic_net:
            plot(selection.elastic_net).show()
        """


def r_for(settings: Settings) -> str:
    start = trial_in_r(settings.choice("group"), candidates(settings))
    if not candidates(settings):
        return unindented(start, "# There is nothing to select from. Tick a candidate.")
    fit = "fit <- coxph(model, data = trial)"
    return unindented(start, fit, selection_in_r(settings.choice("alpha")))


CODE = Code(data=(TRIAL_DATA,), python=python_for, r=r_for, title=SOME_IN_R)
