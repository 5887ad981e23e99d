"""What was done to a file, in enough detail for a script to do it again. It holds no data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from hazardlab.core.arrays import Indices


@dataclass(frozen=True)
class Place:
    """Where a column is among the file's, counted from 0, and what its cells needed."""

    position: int = 0
    has_odd_characters: bool = False  # invisible, or of double width
    composed: Mapping[str, str] = field(default_factory=dict)  # texts whose accents were apart
    is_single: bool = False  # it has fractions, stored in single precision


class DateStyle(NamedTuple):
    """`formats` has, by column, a format for strptime, or None if no single one reads it."""

    order: str
    earliest_year: int
    formats: Mapping[str, str | None]


@dataclass(eq=False)
class Recipe:
    """Each step of the reader fills in its own part. All keys but those of `left_out` are columns.

    `left_out` has, by reason, the positions among the table's rows of those that no simple rule
    finds. `spellings` has each level's texts, and for an ID those that were merged. `decimals` has
    the style of each column whose numbers are not all as a program writes them.

    The clock starts at the `origin`: the column `start`, each row's or ID's `own` first entry, or
    the earliest entry of the `calendar`. Differences from it are rounded to `digits`.
    """

    places: dict[str, Place] = field(default_factory=dict)
    widest_row: int = 0
    header_breaks: int = 0
    left_out: dict[str, Indices] = field(default_factory=dict)
    spellings: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    decimals: dict[str, str] = field(default_factory=dict)
    dates: DateStyle | None = None
    origin: str | None = None
    digits: int | None = None
    has_early_entries: bool = False  # which were moved to the start
    has_near_ties: bool = False  # times that differ only by rounding, and were merged
