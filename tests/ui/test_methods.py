"""The methods paragraph names what was done to these data, and nothing else."""

from dataclasses import replace
from importlib.metadata import version

import pandas as pd
import pytest

from hazardlab.cli.findings import as_json, as_text
from hazardlab.core.analysis import Analysis
from hazardlab.core.datasets.survival import read_study
from hazardlab.core.reading import Choices, prepare, read_table
from hazardlab.tests.locations import REFERENCE
from hazardlab.ui.report.methods import methods_paragraph
from hazardlab.ui.report.remedies import Periods

CLEAN = pd.read_csv(REFERENCE / "files" / "clean.csv")
THREE = CLEAN.assign(died=CLEAN["died"].mask(CLEAN.index < 9, 2), site=CLEAN.index // 40)
USUAL = Choices("days", "died", group="arm", event_values=["1"])


def analysed(frame, **changes):
    table = read_table(frame.to_csv(index=False).encode(), "a.csv")
    return Analysis(prepare(table, replace(USUAL, **changes)))


@pytest.mark.parametrize(
    ("frame", "changes", "said", "unsaid"),
    [
        (
            CLEAN,
            {},
            ["All 80 rows", "(54 events)", "Kaplan–Meier method", "time 250 [say", "Efron"],
            ["ompeting", "cluster", "strat", "period", "selected", "Adjusted", "dropping"],
        ),
        (CLEAN, {"group": None}, ["Survival was estimated by"], ["Cox", "log-rank", "compared"]),
        (
            CLEAN.assign(age=CLEAN["age"].mask(CLEAN.index < 3)),
            {"covariates": ["age"]},
            ["77 were analysed, after dropping 3 that had no value for “age”", "standardised"],
            [],
        ),
        (
            THREE,
            {"competing_values": ["2"], "strata": ["site"]},
            ["“2” was a competing event (9 rows)", "Aalen", "Cause-specific", "by “site”"],
            ["Kaplan–Meier method", "Medians", "standardised"],
        ),
        (THREE, {}, ["check that none is a competing event"], ["The risk of the event"]),
        (
            read_study("heart"),
            {"time": "stop", "event": "event", "entry": "start", "id": "id", "group": "transplant"},
            ["only after its “start”", "103 clusters", "“transplant” varied", "Nelson–Aalen"],
            ["restricted mean", "frailty", "taken as independent"],
        ),
    ],
)
def test_it_follows_the_data(frame, changes, said, unsaid):
    text = methods_paragraph(analysed(frame, **changes), 250)
    assert [words for words in said if words not in text] == []
    assert [words for words in unsaid if words in text] == []
    assert text.endswith(f"HazardLab {version('hazardlab')}.")


def test_the_command_has_it_with_the_periods_and_the_selection_that_it_ran():
    analysis, periods = analysed(CLEAN), Periods("arm", (100.0, 300.0))
    text = as_json(analysis, 250, periods)["methods"]
    assert "cut at times 100 and 300" in text
    assert "selected by Wald tests" in text
    assert as_text(analysis, 250, periods).endswith(text)
