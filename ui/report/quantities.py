"""A user's estimates in plain text, with their intervals and, where it is known, their unit."""

import math
import re
from dataclasses import dataclass

from hazardlab.core.analysis import Analysis
from hazardlab.core.summaries import Compared, Result
from hazardlab.ui.words import typeset

_UNITS = re.compile(r"(?<![a-z])(hour|day|week|month|year)s?(?![a-z])")


@dataclass(frozen=True)
class Format:
    """`sign` follows every number, as % does. `unit` follows only the estimate, in a sentence."""

    spec: str
    scale: float = 1
    sign: str = ""
    unit: str = ""
    unknown: str = "not known"

    def number(self, value: float | None) -> str:
        return self.unknown if value is None else typeset(self.scale * value, self.spec) + self.sign

    def ends(self, result: Result) -> str:
        if result.lower is None and result.upper is None:
            return ""
        return f"{self.number(result.lower)} to {self.number(result.upper)}"

    def cell(self, result: Result | None) -> str:
        """Such as "1.89 (1.58 to 2.26)"."""
        if result is None or result.value is None:
            return self.unknown
        return f"{self.number(result.value)} ({self.ends(result) or 'no interval'})"

    def alone(self, result: Result) -> str:
        return f"{self.number(result.value)} {self.unit}".strip()

    def phrase(self, result: Result) -> str:
        """Such as "12.5 days (95% CI 3.1 to 21.9)"."""
        ends = self.ends(result)
        return f"{self.alone(result)} ({f'95% CI {ends}' if ends else 'no interval'})"


def _decimals(size: float, digits: int, least: int) -> str:
    """A format that shows a number of this size to so many digits."""
    return f".{max(digits - 1 - math.floor(math.log10(size or 1)), least)}f"


def risk_formats(*risks: Result) -> tuple[Format, Format]:
    """For these risks, and for their difference."""
    spec = _decimals(100 * max(risk.value or 0 for risk in risks), 2, 1)
    return Format(spec, 100, sign="%"), Format(spec, 100, unit="percentage points")


def formats_of_risks(risk: Compared) -> tuple[Format, Format]:
    return risk_formats(risk.group, risk.reference)


def mean_format(analysis: Analysis, horizon: float) -> Format:
    return Format(_decimals(horizon, 4, 0), unit=time_unit(analysis))


def median_format(analysis: Analysis, *, is_reached: bool = True) -> Format:
    unknown = "not reached" if is_reached else "not known"
    return Format("g", unit=time_unit(analysis), unknown=unknown)


def ratio_format(ratio: Result | None) -> Format:
    """Two decimals, or as many as tell the ends of a narrow interval apart."""
    known = [] if ratio is None else [ratio.value, ratio.lower, ratio.upper]
    numbers = [each for each in known if each is not None] or [1]
    spec = _decimals(min(max(numbers) - min(numbers), 1), 2, 2) if len(numbers) > 1 else ".2f"
    if min(numbers) < 0.01 or max(numbers) >= 10_000:
        spec = ".3g"
    return Format(spec, unknown="not estimable")


def ratio_cell(ratio: Result | None) -> str:
    return ratio_format(ratio).cell(ratio)


def ratio_phrase(ratio: Result) -> str:
    return ratio_format(ratio).phrase(ratio)


def p_cell(p: float | None) -> str:
    if p is None:
        return ""
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def time_unit(analysis: Analysis) -> str:
    """Such as "days", if the time's name gives one unit. Otherwise it is empty."""
    units = set(_UNITS.findall(analysis.prepared.time_name.casefold()))
    return f"{units.pop()}s" if len(units) == 1 else ""


def moment(analysis: Analysis, time: float) -> str:
    """Such as "500 days", or with no known unit "time 500"."""
    unit = time_unit(analysis)
    if not unit:
        return f"time {time:g}"
    return f"{time:g} {unit.removesuffix('s') if time == 1 else unit}"


def hazard_words(analysis: Analysis, noun: str = "hazard ratio") -> str:
    return f"cause-specific {noun}" if analysis.has_competing_events else noun


def ratio_title(analysis: Analysis) -> str:
    return f"{'Adjusted' if analysis.is_adjusted else 'Unadjusted'} {hazard_words(analysis)}"
