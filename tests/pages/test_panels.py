"""Every panel, at every corner of its controls."""

import itertools
import json
import random
import re
import textwrap
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest

from hazardlab.pages import (
    COURSE,
    actg175,
    crossing,
    diagnostics,
    families,
    gamma,
    hare,
    joint_model,
    one_number,
    selection,
    simulation,
    survivors,
)
from hazardlab.tests.pages.in_r import settings_of
from hazardlab.ui.live import Chart, Counter, Crowd, Later, Run, Text
from hazardlab.ui.live.scene import pack
from hazardlab.ui.words import say

PANELS = [panel for lesson in COURSE for panel in lesson.panels]


def ends(control):
    if isinstance(control, Run):
        return (0,)  # its work is slow: see its lesson's own tests
    if isinstance(control, Counter):
        return 1, control.last
    return control.options if hasattr(control, "options") else (control.stops[0], control.stops[-1])


# Controls that stay at their defaults, by panel. Every other one is tried at each of its ends.
AT_DEFAULT = {
    "actg175": {"bands", "censoring"},  # they change only the look
    "selection": {"switch", "alpha", "seed"},  # a second each: see test_paper_lessons.py
    "one-number": {"size", "seed"},  # likewise: see test_the_virtual_trial_at_its_ends
}


def test_only_controls_that_exist_are_left_at_their_defaults():
    keys = {panel.name: {control.key for control in panel.controls} for panel in PANELS}
    assert all(left <= keys[name] for name, left in AT_DEFAULT.items())


def corners(panel, *fixed):
    """Mixes of the choices and the sliders' ends: all of them, or a seeded sample if they are many.

    The controls in `fixed` stay at their defaults.
    """
    free = [c for c in panel.controls if c.key not in {*fixed, *AT_DEFAULT.get(panel.name, ())}]
    mixes = list(itertools.product(*map(ends, free)))
    for values in mixes if len(mixes) <= 200 else random.Random(0).sample(mixes, 40):
        yield panel.settings(**{c.key: value for c, value in zip(free, values, strict=True)})


def frame(node, index):
    """One frame of some blocks, as the browser picks it."""
    if isinstance(node, np.ndarray):
        row = node[index if len(node) > 1 else 0]
        return row.tolist() if node.dtype.kind == "f" else row[0]
    if isinstance(node, list):
        return [frame(item, index) for item in node]
    if isinstance(node, dict):
        return {key: frame(item, index) for key, item in node.items()}
    return frame(vars(node), index) if hasattr(node, "__dict__") else node


def check_chart(chart, settings):
    """Every coordinate is finite, and every frame shows a stretch of some curve."""
    axis, where = chart.layout["yaxis"], f"{chart.title!r} at {settings.texts}"
    ends, shown = np.sort(axis["range"]), 0
    for trace in chart.traces:
        for key in "xy":
            is_finite = np.isfinite(trace[key].astype(np.float32)).all()
            assert is_finite, (
                f"{where}: {trace.get('name') or 'a trace'} has an infinite or NaN {key}"
            )
        if trace.get("name"):
            y = np.log10(trace["y"]) if axis["type"] == "log" else trace["y"]
            shown = shown + ((y >= ends[:, :1]) & (y <= ends[:, 1:])).sum(axis=1)
    assert np.isfinite(axis["range"]).all(), f"{where}: the vertical axis is not finite"
    assert np.all(shown >= 5), f"{where}: under five points of a named line are in view"


def check_blocks(panel, settings):
    blocks = panel.draw(settings)
    words = [b.html if isinstance(b, Text) else getattr(b, "caption", "") for b in blocks]
    assert not re.search(r"\b(nan|inf)\b", " ".join(w for each in words for w in np.ravel(each)))
    for block in blocks:
        if isinstance(block, Chart):
            check_chart(block, settings)


@pytest.fixture
def shown(monkeypatch):
    """The figures that some code shows."""
    figures = []
    monkeypatch.setattr(go.Figure, "show", lambda figure: figures.append(figure))
    return figures


SWEEPS = [pytest.param(p, key, id=f"{p.name}-{key}") for p in PANELS for key in p.sliders]


STILLS = [pytest.param(p, None, id=p.name) for p in PANELS if not p.sliders]


@pytest.mark.parametrize(("panel", "key"), SWEEPS + STILLS)
def test_no_position_of_the_controls_gives_nan_or_an_empty_chart(panel, key):
    for settings in corners(panel, key):
        check_blocks(panel, replace(settings, swept=panel.sliders.get(key)))


@pytest.mark.parametrize(("size", "seed"), [(200, 1), (200, 9999), (20_000, 9999)])
def test_the_virtual_trial_at_its_ends(size, seed):
    check_blocks(one_number.PANEL, one_number.PANEL.settings(size=size, seed=seed))


@pytest.mark.parametrize(("panel", "key"), SWEEPS)
def test_a_frame_of_a_sweep_is_what_that_setting_shows_alone(panel, key):
    slider = panel.sliders[key]
    visible = {choice: values[0] for choice, values in slider.shown_when.items()}
    sweep = list(panel.draw(replace(panel.settings(**visible), swept=slider)))

    def rounded(blocks):
        return json.loads(json.dumps(blocks), parse_float=lambda text: f"{float(text):.6g}")

    for index in (0, len(slider.stops) // 3, -1):
        alone = list(panel.draw(panel.settings(**visible, **{key: slider.stops[index]})))
        assert len(sweep) == len(alone)
        for swept, single in zip(sweep, alone, strict=True):
            if not isinstance(swept, Later):
                assert rounded(frame(swept, index)) == rounded(frame(single, 0))


@pytest.mark.parametrize("panel", PANELS, ids=lambda panel: panel.name)
def test_charts_are_valid_plotly_figures_and_sliders_are_well_formed(panel):
    blocks = panel.draw(panel.settings())
    json.dumps(pack(blocks), allow_nan=False)
    for chart in (frame(block, 0) for block in blocks if isinstance(block, Chart)):
        assert go.Figure(chart["traces"], chart["layout"]).data
        assert chart["numbers"] or chart["layout"]["meta"]["quantity"], chart["title"]
    for slider in panel.sliders.values():
        assert slider.default in slider.stops
        assert (np.diff(slider.stops) > 0).all()


@pytest.mark.parametrize(
    ("changes", "counts"),
    [
        ({"t": 0}, [(50, 50), (50, 50)]),
        ({}, [(7, 30), (2, 24)]),
        ({"t": 0, "mix": 1}, [(100, 0)] * 2),
    ],
)
def test_the_crowd_holds_the_expected_survivors(changes, counts):
    blocks = survivors.draw(survivors.PANEL.settings(**changes))
    (crowd,) = (block for block in blocks if isinstance(block, Crowd))
    people = [group["people"].item() for group in crowd.groups]
    assert [(each.count("F"), each.count("R")) for each in people] == counts


@pytest.mark.parametrize(
    ("lesson", "changes", "printed"),
    [
        (gamma, {"t": 10}, "marginal hazard ratio 1.3333"),
        (gamma, {"k": "inf"}, "marginal hazard ratio 2.0"),
        (survivors, {}, "frail share 0.1824"),
        (actg175, {"pair": "0-2"}, "crossings [45.0, 55.0]"),
        (actg175, {"by": "offtrt"}, "log-rank 76.435"),
        (actg175, {"by": "arm-offtrt1", "from": "week96"}, "restricted mean 3"),
        (diagnostics, {"test": "approximate", "group": "offtrt1"}, "0.10289"),
        (selection, {}, "disputed ['Age', 'Drugs', 'Karnof']"),
        (selection, {"group": "offtrt1", "switch": "age,cd420"}, "CD420"),
        (families, {"family": "inverse-gaussian", "t": 40}, "marginal hazard ratio 1.4552"),
        (families, {"family": "stable", "baseline": "gompertz", "frailer": 2}, "ratio 3.0314"),
        (one_number, {}, "Cox limit 1.6314"),
        (one_number, {"k": "inf", "dropout": 0.1}, "Cox, given log U 2.1193"),
        (joint_model, {"gamma": 0}, "survivors' mean 525.0"),
        (crossing, {"model": "reversal", "baseline": "constant"}, "survival at [6.005]"),
        (hare, {}, "survival [0.9899"),
    ],
)
def test_the_python_in_a_lesson_runs_as_it_stands(lesson, changes, printed, capsys, shown):
    python_for = lesson.LESSON.code.python if lesson.LESSON.code else lesson.python_for
    exec(textwrap.dedent(python_for(settings_of(lesson.LESSON, changes))), {})
    assert printed in capsys.readouterr().out
    assert shown


def test_censoring_ticks_stand_where_people_were_censored():
    groups = actg175.grouped(settings := actg175.EXPLORER.settings(bands="none"))
    ticks, data = actg175.draw(settings)[1].traces[1], groups.members["ZDV"]
    times, (_, top, bottom, _) = ticks["x"][0, ::4], ticks["y"].reshape(-1, 4).T
    assert set(times[top > bottom]) == set(data.time[~data.event])
    assert (top + bottom) / 2 == pytest.approx(groups.curves["ZDV"].survival_at(times).value)


def test_the_python_of_a_readers_study_runs(capsys, shown):
    settings = simulation.DESIGN.settings(people=100, replicates=10)
    exec(textwrap.dedent(simulation.CODE.python(settings)), {})
    assert "hare_time" in capsys.readouterr().out
    assert shown


def test_derivations_hold_numbers_at_every_corner():
    texts = [gamma.with_numbers(gamma.DERIVATION, s) for s in corners(gamma.PANEL)]
    texts += [say(survivors.DERIVATION, **survivors.numbers(s)) for s in corners(survivors.PANEL)]
    texts += map(families.derivation, corners(families.PANEL))
    texts += map(one_number.derivation, corners(one_number.PANEL))
    texts += [
        joint_model.with_numbers(joint_model.DERIVATION, s) for s in corners(joint_model.PANEL)
    ]
    assert not [text for text in texts if re.search(r"\bnan\b", text)]
