"""Columns whose levels each get their own baseline hazard, and no coefficient."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from hazardlab.core.arrays import Indices, Labels
from hazardlab.core.errors import DataError

from .cells import counted, quoted, some


def require_shared_strata(codes: Mapping[str, Indices], people: Labels | None) -> None:
    """Refuses strata in which most rows are alone. `people` says whose each row is, if need be.

    A Cox model compares people only within a stratum, so one who is alone tells it nothing.
    """
    frame, noun = pd.DataFrame(codes), "row" if people is None else "ID"
    if people is not None:
        frame = frame[~frame.set_index(people).reset_index(names="\n").duplicated().to_numpy()]
    together = [list(codes)] if len(codes) > 1 else []
    for names in [*([name] for name in codes), *together]:
        sizes = frame.value_counts(names).to_numpy()
        if 2 * (alone := np.count_nonzero(sizes == 1)) <= len(frame):
            continue
        lead = f"Column {quoted(names[0])} makes"
        advice = "If it is a measurement, make it a covariate, or group it into a few bands."
        if len(names) > 1:
            lead, advice = f"Together, {some(names)} make", "Stratify on fewer columns."
        raise DataError(
            f"{lead} {len(sizes):,} strata of {counted(len(frame), noun)}, and {alone:,} of them "
            f"have only one. A Cox model compares only within a stratum. {advice}"
        )
