"""What the panel's scripts cannot draw is refused in Python."""

import numpy as np
import pytest

from hazardlab.ui.charts import primitives as draw
from hazardlab.ui.charts import theme
from hazardlab.ui.live import Chart
from hazardlab.ui.live.colours import light_colours
from hazardlab.ui.live.scene import pack

LAYOUT = draw.layout(draw.Axis("x", 0, 1), draw.Axis("y", 0, 1))
LINE, MARKS = draw.line([0, 1], [0, 1], theme.BLUE), draw.marks(0, 1, theme.BLUE)


def chart(trace, layout=LAYOUT):
    return Chart(title="Mine", caption="", height=10, traces=[LINE, trace], layout=layout)


@pytest.mark.parametrize(
    ("trace", "fault"),
    [
        (LINE | {"line": {"color": "red"}}, "has a line with no width or dash"),
        (LINE | {"type": "heatmap"}, "has the type 'heatmap'"),
        (LINE | {"x": ["a", "b"]}, "needs x and y as arrays of numbers"),
        (LINE | {"x": [1, 2, 3]}, "has 3 values of x and 2 of y"),
        (MARKS | {"marker": {"size": 3}}, "has a marker with no line"),
        (MARKS | {"marker": {"size": 3, "line": {}}}, "has a marker whose line has no width"),
        (MARKS | {"marker": MARKS["marker"] | {"size": [3]}}, "needs one number for its marker's"),
        (draw.line([0], [0], "var(--hl-pink)"), r"has the colour var\(--hl-pink\)"),
    ],
)
def test_a_trace_is_refused_with_its_place_and_its_fault(trace, fault):
    with pytest.raises(ValueError, match=f"cannot draw the chart 'Mine': trace 1 {fault}"):
        chart(trace)


def test_a_layout_of_ones_own_is_refused():
    with pytest.raises(ValueError, match="its layout needs xaxis with range"):
        chart(LINE, {"title": "Mine"})
    with pytest.raises(ValueError, match="its annotations must be traces"):
        chart(LINE, LAYOUT | {"annotations": []})


@pytest.mark.parametrize("words", [np.array(["a", "b"]), np.array([["a", "b"]] * 2, dtype=object)])
def test_no_string_of_an_array_is_lost(words):
    with pytest.raises(ValueError, match="For several strings in one frame, use a list"):
        pack({"text": words})
    assert pack(words.reshape(-1, 1)) == {"$words": words.ravel().tolist()}


def test_each_of_the_themes_colours_has_a_value():
    named = {value for value in vars(theme).values() if str(value).startswith("var(")}
    assert len(named) > 8
    assert named <= light_colours().keys()
