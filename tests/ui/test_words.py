import numpy as np
import pytest

from hazardlab.ui.words import fill, label_text, shortened, typeset


@pytest.mark.parametrize(
    ("value", "spec", "text"),
    [
        (-0.5, ".2f", "−0.50"),
        (-0.001, "+.1f", "0.0"),
        (0.1, "#.4g", "0.1000"),
        (1000, "#.4g", "1000"),
        (1.5e-7, "#.3g", "1.50×10⁻⁷"),
        (np.inf, "g", "∞"),
    ],
)
def test_typeset(value, spec, text):
    assert typeset(value, spec) == text


def test_long_names_stay_distinct_and_show_where_they_differ():
    doses = [f"Chemotherapy at a {dose} dose, then radiation" for dose in ("low", "high")]
    assert shortened([*doses, "None"]) == [
        "Chemothe…low dose, then r…",
        "Chemothe…high dose, then …",
        "None",
    ]
    names = [f"{'a' * 30}{i}{'b' * 30}{j}{'c' * 30}" for i in "xy" for j in "xy"]
    labels = list(map(label_text, shortened(names)))
    assert (len(set(labels)), max(map(len, labels))) == (4, 24)


def test_fill_writes_a_row_per_frame_and_leaves_values_as_they_are():
    words = fill("{name} {{at}} {t:.1f}", name="a-{b}", t=np.array([[1], [2]]))
    assert words.tolist() == [["a-{b} {at} 1.0"], ["a-{b} {at} 2.0"]]
