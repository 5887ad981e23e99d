"""`hazardlab reproduce`: print each recomputed figure beside the published one."""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TextIO

from threadpoolctl import threadpool_limits

from hazardlab.core.arrays import floats
from hazardlab.core.models.selection import METHOD_NAMES
from hazardlab.core.studies.paper import REPEATS, SEED, published
from hazardlab.core.studies.reproduce import Computed, recomputed

_ROWS = {**METHOD_NAMES, "starred": "Flagged by the approximate PH test"}


@dataclass(frozen=True)
class Check:
    name: str
    printed: str
    computed: str
    agrees: bool


def run(arguments: argparse.Namespace) -> None:
    threadpool_limits(1)  # the matrices are too small to gain from more
    given = {"repeats": arguments.repeats, "seed": arguments.seed}
    options = {name: value for name, value in given.items() if value is not None}
    sys.exit(1 if reproduce(sys.stdout, **options) else 0)


def reproduce(out: TextIO, *, repeats: int = REPEATS, seed: int = SEED) -> int:
    """Write the comparison as it is computed, and return the number of unexplained mismatches."""
    print(
        f"The elastic net takes the median of {repeats} cross-validations, with seed {seed}.\n"
        f"A median of {REPEATS} varies with the seed; seed {SEED} was chosen as it gives the "
        "long-run median.",
        file=out,
    )
    agreed = explained = mismatched = 0
    for key, title, computed in recomputed(repeats, seed):
        printed = dict(published()[key])
        reasons = printed.pop("explained", {})
        print(f"\n{title:60}{'printed':>9}{'computed':>12}", file=out)
        for row, value in printed.items():
            for check in _checks(row, value, computed):
                verdict = "ok" if check.agrees else "differs" if row in reasons else "MISMATCH"
                print(
                    f"  {check.name:58}{check.printed:>9}{check.computed:>12}  {verdict}", file=out
                )
                agreed += check.agrees
                explained += verdict == "differs"
                mismatched += verdict == "MISMATCH"
            if row in reasons:
                print(f"    {reasons[row]}", file=out)
        out.flush()
    print(
        f"\n{agreed} agree, {explained} differ for the reasons given, {mismatched} mismatch.",
        file=out,
    )
    return mismatched


def _checks(row: str, printed: Any, computed: Computed) -> Iterator[Check]:
    value = computed.get(row)
    if value is None:
        yield Check(_ROWS.get(row, row), printed if isinstance(printed, str) else "", "none", False)
    elif isinstance(value, set):
        for name in [*printed, *sorted(value - set(printed))]:
            theirs, ours = ("yes" if name in names else "no" for names in (printed, value))
            yield Check(f"{_ROWS[row]}: {name}", theirs, ours, theirs == ours)
    else:
        number, decimals = floats(value).item(), len(printed.partition(".")[2])
        shown = f"{number:.{decimals + 2 * (not number.is_integer())}f}"
        yield Check(row, printed, shown, round(number, decimals) == float(printed))
