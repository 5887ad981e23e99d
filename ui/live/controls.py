"""A panel's controls. Their values travel as text, exactly as they stand in the address bar."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from hazardlab.core.arrays import Floats
from hazardlab.core.errors import InputError
from hazardlab.ui.words import typeset


def even_stops(first: float, last: float, step: float) -> list[float]:
    return [round(first + i * step, 10) for i in range(round((last - first) / step) + 1)]


def number_text(value: float) -> str:
    """The shortest text that reads back as `value`."""
    return repr(value + 0.0).removesuffix(".0")  # adding 0.0 turns −0 into 0


@dataclass(frozen=True, kw_only=True)
class _Control:
    key: str
    label: str
    # Shown only while each of these choices has one of the listed values.
    shown_when: Mapping[str, Sequence[str]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Slider(_Control):
    """The thumb moves between `stops`. A typed or linked value may lie anywhere in their range."""

    symbol: str
    stops: Sequence[float]
    default: float
    note: Callable[[float], str] | None = None
    playable: bool = False

    @property
    def default_text(self) -> str:
        return number_text(self.default)

    def parse(self, text: str) -> str:
        try:
            value = float(text.replace(",", ".").replace("−", "-").replace("∞", "inf"))
        except ValueError:
            value = math.nan
        low, high = self.stops[0], self.stops[-1]
        if not low <= value <= high:
            bounds = f"from {typeset(low, 'g')} to {typeset(high, 'g')}"
            raise InputError(f"{self.symbol} must be a number {bounds}")
        return number_text(value)


@dataclass(frozen=True, kw_only=True)
class Choice(_Control):
    """`options` maps each value to its label. The first is the default, unless another is named.

    A `switch` shows them all at once, and not in a menu.
    """

    options: Mapping[str, str]
    default: str | None = None
    switch: bool = False

    @property
    def default_text(self) -> str:
        return self.default or next(iter(self.options))

    def parse(self, text: str) -> str:
        if text not in self.options:
            raise InputError(f"it must be one of {', '.join(self.options)}")
        return text


@dataclass(frozen=True, kw_only=True)
class Ticks(_Control):
    """Any of the `options`. Its text is the values that differ from `default`, with commas."""

    options: Mapping[str, str]
    default: Sequence[str]
    default_text = ""

    def parse(self, text: str) -> str:
        given = set(text.split(",")) - {""}
        if not given <= self.options.keys():
            raise InputError(f"it must list some of {', '.join(self.options)}")
        return ",".join(value for value in self.options if value in given)

    def ticked(self, text: str) -> list[str]:
        switched = text.split(",")
        return [value for value in self.options if (value in self.default) != (value in switched)]


@dataclass(frozen=True, kw_only=True)
class Counter(_Control):
    """A typed whole number from 1 to `last`, with a button that moves on to the next."""

    last: int
    default: int
    button: str

    @property
    def default_text(self) -> str:
        return str(self.default)

    def parse(self, text: str) -> str:
        if not (re.fullmatch(r"\s*[0-9]{1,9}\s*", text) and 1 <= int(text) <= self.last):
            raise InputError(f"it must be a whole number from 1 to {self.last}")
        return str(int(text))


@dataclass(frozen=True, kw_only=True)
class Run(_Control):
    """A button for slow work. Its value counts the presses since any other control changed.

    So it is 0 when there is nothing to show, and otherwise it can serve as a seed.
    """

    again: str  # its label once it has been pressed
    last = 9999
    default_text = "0"

    def parse(self, text: str) -> str:
        if not (re.fullmatch(r"\s*[0-9]{1,9}\s*", text) and int(text) <= self.last):
            raise InputError(f"it must be a whole number from 0 to {self.last}")
        return str(int(text))


AnyControl = Slider | Choice | Ticks | Counter | Run


@dataclass(frozen=True)
class Settings:
    """A value for each control of a panel, with one slider perhaps swept over all its stops."""

    texts: Mapping[str, str]
    swept: Slider | None = None

    def __getitem__(self, key: str) -> Floats:
        """A slider's values as a column: a row per frame if it is swept, and otherwise one row."""
        if self.swept and self.swept.key == key:
            return np.array(self.swept.stops, dtype=np.float64)[:, None]
        return np.array([[self.number(key)]])

    def frames(self, key: str) -> list[int]:
        """A slider that counts things: its value in each frame, to the nearest whole number."""
        return [round(value) for value in self[key][:, 0].tolist()]

    def number(self, key: str) -> float:
        return float(self.texts[key])

    def choice(self, key: str) -> str:
        return self.texts[key]
