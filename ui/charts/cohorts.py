"""A group's curve as it is shown: with a name and a colour."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import cycle

from hazardlab.core import CurveDifference, SurvivalCurve
from hazardlab.ui.words import coloured, label_text, name_html, shortened

from .theme import GROUP_COLOURS


@dataclass(frozen=True, eq=False)
class Cohort:
    name: str
    colour: str
    curve: SurvivalCurve
    short_name: str  # if the name is long, one that tells it from the other cohorts

    @property
    def label(self) -> str:
        """The name, safe and short enough for a chart."""
        return label_text(self.short_name)

    @property
    def badge(self) -> str:
        return coloured(name_html(self.name), self.colour)


@dataclass(frozen=True, eq=False)
class Pair:
    """The `comparison` is of the first cohort's curve minus the second's."""

    first: Cohort
    second: Cohort
    comparison: CurveDifference

    @property
    def cohorts(self) -> tuple[Cohort, Cohort]:
        return self.first, self.second


def cohorts_of(
    curves: Mapping[str, SurvivalCurve],
    colours: Iterable[str] = GROUP_COLOURS,
    *,
    title: Callable[[str], str] = str,
) -> dict[str, Cohort]:
    """A cohort for each curve, under the same key. `title` makes its name from that."""
    names = list(map(title, curves))
    cohorts = map(Cohort, names, cycle(colours), curves.values(), shortened(names))
    return dict(zip(curves, cohorts, strict=True))
