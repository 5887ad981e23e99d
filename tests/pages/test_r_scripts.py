"""Each lesson's R script, run on the files that its buttons download, prints the page's numbers."""

import importlib
import re

import numpy as np
import plotly.graph_objects as go
import pytest
from pytest import approx

from hazardlab.core.reading import Choices, prepare, read_table
from hazardlab.pages import TAUGHT
from hazardlab.tests.pages.in_r import settings_of
from hazardlab.tests.rscript import Script, labelled_numbers, run_r

CODED = [pytest.param(lesson, id=lesson.path) for lesson in TAUGHT if lesson.code]
# These show only exact curves, or people who illustrate them. /your-data has scripts of its own.
WITHOUT_DATA = {
    *("", "hazard", "survivors", "gamma", "families", "two-worlds", "patient", "joint-model"),
    *("crossing", "power", "your-data"),
}
TOLERANCE = {"rel": 1e-5, "abs": 1e-8}  # R prints seven digits


def checks_of(lesson):
    return importlib.import_module(f"hazardlab.tests.pages.in_r.{lesson.path.replace('-', '_')}")


def script_of(lesson, settings):
    files = {dataset.file: dataset.csv(settings) for dataset in lesson.code.data}
    return Script(lesson.code.scripts(settings)["R"], files)


def test_every_lesson_on_data_offers_them():
    assert {lesson.path for lesson in TAUGHT if not lesson.code} <= WITHOUT_DATA


@pytest.mark.parametrize("lesson", CODED)
def test_r_prints_the_pages_numbers(lesson):
    checks = checks_of(lesson)
    presets = [preset.changes for panel in lesson.panels for preset in panel.presets]
    cases = []
    for changes in [{}, *presets, *checks.CASES]:
        settings = settings_of(lesson, changes)
        script = script_of(lesson, settings)
        if changes in checks.CASES or script not in [each for *_, each in cases]:
            cases.append((changes, settings, script))

    outputs = run_r(*(script for *_, script in cases))
    tolerance = getattr(checks, "TOLERANCE", TOLERANCE)
    for (changes, settings, _), output in zip(cases, outputs, strict=True):
        where = f"at {changes}, where R printed:\n{output.printed}"
        ours, printed = checks.expected(settings), output.numbers
        assert printed.keys() == ours.keys(), where
        for label, numbers in ours.items():
            if numbers is None:  # we give no estimate, so R must give NA or a warning
                assert output.warnings or np.isnan(printed[label]).all(), f"{label} {where}"
                continue
            wanted = approx(np.ravel(numbers).tolist(), nan_ok=True, **tolerance)
            assert printed[label] == wanted, f"{label} {where}"
        assert changes in checks.CASES or not output.warnings, where


@pytest.mark.parametrize("lesson", CODED)
def test_the_python_tab_prints_the_numbers_that_r_must(lesson, capsys, monkeypatch):
    monkeypatch.setattr(go.Figure, "show", lambda figure: None)
    checks = checks_of(lesson)
    settings = settings_of(lesson, getattr(checks, "QUICK", {}))
    exec(lesson.code.scripts(settings)["Python"], {})
    printed = re.findall(r"-?\d+\.?\d*(?:e[-+]?\d+)?", capsys.readouterr().out)
    printed = np.array(printed, dtype=float)
    for label, numbers in checks.expected(settings).items():
        for number in np.ravel(numbers):  # pandas prints six decimals
            assert np.isclose(printed, number, rtol=1e-5, atol=1e-6).any(), (label, number)


@pytest.mark.parametrize("lesson", CODED)
def test_a_script_needs_only_survival_and_the_files_on_offer(lesson):
    script = script_of(lesson, settings_of(lesson, {}))
    code = re.sub("#.*", "", script.text)
    assert set(re.findall(r"(?:library|require)\((\w+)|\w+::", code)) <= {"survival"}
    assert set(re.findall(r'read\.csv\("(.*?)"', code)) <= script.files.keys()
    assert "read.csv" in code
    assert script.text.isascii()


@pytest.mark.parametrize(
    ("path", "file", "time", "event", "others"),
    [
        ("basics", "twenty-patients.csv", "months", "died", {}),
        ("one-number", "virtual-trial.csv", "years", "event", {"covariates": ["frailty"]}),
        ("shared-frailty", "retinopathy.csv", "months", "lost_vision", {"group": "treated"}),
        ("shared-frailty", "kidney.csv", "days", "infected", {"covariates": ["disease"]}),
        ("actg175", "actg175.csv", "days", "event", {"group": "arm"}),
        ("immortal-time", "stanford-transplants.csv", "stop", "died", {"entry": "start"}),
        ("simulation", "simulated-trial.csv", "years", "event", {"covariates": ["weight"]}),
    ],
)
def test_your_data_opens_a_download_and_keeps_every_row(path, file, time, event, others):
    (lesson,) = (each for each in TAUGHT if each.path == path)
    (dataset,) = (each for each in lesson.code.data if each.file == file)
    settings = settings_of(lesson, {})
    table = read_table(dataset.csv(settings).encode(), file)
    ours = dataset.table(settings)
    repeats = "patient" in ours and not ours["patient"].is_unique
    data = prepare(table, Choices(time, event, id="patient" if repeats else None, **others)).data
    assert data.time == approx(ours[time].to_numpy(), rel=1e-14)
    assert data.event.tolist() == (ours[event] == 1).tolist()


def test_numbers_are_read_under_their_labels():
    printed = "  coef se(coef) lower .95x\nCD40 -1e-03 NA\nYears 0 to 5: 2 Inf \nCD40 3\nnone:"
    assert labelled_numbers(printed) == {
        "CD40": approx([-0.001, np.nan, 3], nan_ok=True),
        "Years 0 to 5": [2, np.inf],
    }


def test_a_script_cannot_lean_on_the_one_before():
    first = Script("library(survival)\nx <- 1\nwarning('careful')")
    second = Script('cat("left:", exists("x") + exists("coxph"), "\\n")')
    one, other = run_r(first, second)
    assert (one.warnings, other.warnings, other.numbers) == (["careful "], [], {"left": [0]})
    with pytest.raises(AssertionError, match="R stopped: broken"):
        run_r(Script("stop('broken')"))
