import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hazardlab.ui.charts.primitives import Axis, end_labels
from hazardlab.ui.live import Choice, Panel, Slider

PANEL = Panel(
    "test",
    draw=lambda settings: [],
    controls=(
        Slider(key="k", label="Shape", symbol="k", stops=(0, 1, math.inf), default=1),
        Choice(key="by", label="Group", options={"a": "A", "b": "B"}),
    ),
)


@pytest.mark.parametrize(
    ("given_text", "text"),
    [
        ("2.50", "2.5"),
        (" 1,5 ", "1.5"),
        ("∞", "inf"),
        ("-0", "0"),
        ("1e1", "10"),
        ("0.123", "0.123"),
    ],
)
def test_numbers_are_read_as_people_write_them(given_text, text):
    settings, faults = PANEL.read({"k": given_text, "unrelated": "x"})
    assert (settings.texts, faults) == ({"k": text, "by": "a"}, [])


@pytest.mark.parametrize("nonsense", ["", "abc", "nan", "-1", "-inf", "1,2,3", "x" * 5000])
def test_nonsense_falls_back_and_is_named_briefly(nonsense):
    settings, faults = PANEL.read({"k": nonsense, "by": nonsense})
    assert settings == PANEL.settings()
    assert faults[0].startswith("Shape: k must be a number from 0 to ∞, not")
    assert faults[1].startswith("Group: it must be one of a, b, not")
    assert all(len(fault) < 100 for fault in faults)


def test_a_preset_cannot_name_a_control_that_is_not_there():
    with pytest.raises(ValueError, match="no control 'kk'"):
        PANEL.settings(kk=1)


@given(st.lists(st.floats(-1, 2), min_size=2, max_size=5))
def test_end_labels_keep_apart_and_on_the_chart(ends):
    axis = Axis("", 0, 1)
    labels = end_labels(axis, axis, [("name", end, "red") for end in ends], gap=0.1)
    heights = np.sort([label["y"].item() for label in labels])
    assert heights[0] >= 0
    assert heights[-1] <= 1
    assert np.diff(heights).min() >= 0.1 - 1e-9
