"""Each lesson's R script, run on the files that its buttons download, prints the page's numbers."""

import importlib
import re

import numpy as np
import plotly.graph_objects as go
import pytest
from pytest import approx

from hazardlab.pages import TAUGHT
from hazardlab.tests.rscript import Script, labelled_numbers, run_r
from hazardlab.ui.shell.code import combined

CODED = [pytest.param(lesson, id=lesson.path) for lesson in TAUGHT if lesson.code]
TOLERANCE = {"rel": 1e-5, "abs": 1e-8}  # R prints seven digits


def settings_of(lesson, changes):
    assert changes.keys() <= {each.key for panel in lesson.panels for each in panel.controls}
    return combined(
        *(
            panel.settings(**{c.key: changes[c.key] for c in panel.controls if c.key in changes})
            for panel in lesson.panels
        )
    )


def checks_of(lesson):
    return importlib.import_module(f"hazardlab.tests.pages.in_r.{lesson.path.replace('-', '_')}")


def script_of(lesson, settings):
    files = {dataset.file: dataset.csv(settings) for dataset in lesson.code.data}
    return Script(lesson.code.scripts(settings)["R"], files)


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
            wanted = approx(np.ravel(numbers).tolist(), nan_ok=True, **tolerance)
            assert printed[label] == wanted, f"{label} {where}"
        assert changes in checks.CASES or not output.warnings, where


@pytest.mark.parametrize("lesson", CODED)
def test_the_python_tab_prints_the_numbers_that_r_must(lesson, capsys, monkeypatch):
    monkeypatch.setattr(go.Figure, "show", lambda figure: None)
    settings, checks = settings_of(lesson, {}), checks_of(lesson)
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
    assert re.findall(r"(?:library|require)\((\w+)|\w+::", code) == ["survival"]
    assert set(re.findall(r'read\.csv\("(.*?)"', code)) <= script.files.keys()
    assert "read.csv" in code
    assert script.text.isascii()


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
