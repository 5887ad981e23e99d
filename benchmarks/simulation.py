"""A replicate of each simulation study beside R's, on the same data and one thread."""

import statistics
from functools import partial
from typing import get_args

from threadpoolctl import threadpool_limits

from hazardlab.core import Study
from hazardlab.core.studies.simulation.study import Model

from .fits import r_seconds, seconds

REPLICATES = 10


def main() -> None:
    threadpool_limits(1)
    print(
        f"{'Study':12}{'Ours, s':>9}{'R, s':>9}{'Ratio':>7}   (a replicate; mean of {REPLICATES})"
    )
    for model in get_args(Model):
        study = Study(model, seed=99)
        study.replicate(0)
        ours, theirs = [], []
        for index in range(REPLICATES):  # in turns, so that a busy moment costs both alike
            ours.append(seconds(partial(study.replicate, index), 1))
            theirs.append(r_seconds("replicate", study.data(index), 1))
        mine, peer = statistics.mean(ours), statistics.mean(theirs)
        print(f"{model:12}{mine:9.3f}{peer:9.3f}{peer / mine:7.1f}", flush=True)


if __name__ == "__main__":
    main()
