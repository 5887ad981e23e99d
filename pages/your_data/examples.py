"""Public data sets to try the page on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

import pandas as pd

from hazardlab.core.reading.decisions import topic_of


@dataclass(frozen=True)
class Example:
    file: Path
    credit: str
    columns: dict[str, object]  # by the names in `Choices`. In each, 1 is the event.
    statuses: dict[str, str] = field(default_factory=dict)  # what any others mean
    added: Callable[[pd.DataFrame], pd.DataFrame] | None = None  # a column that the file lacks

    def content(self) -> bytes:
        if self.added is None:
            return self.file.read_bytes()
        return self.added(pd.read_csv(self.file)).to_csv(index=False).encode()

    @property
    def answers(self) -> dict[str, tuple[str, ...]]:
        """What a visitor would have to answer about the statuses."""
        event = str(self.columns["event"])
        further = self.statuses.items()
        return {
            topic_of("event-value", event): ("1",),
            **{topic_of("competing-value", event, value): (means,) for value, means in further},
        }


def _with_first_event(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(status=(2 * table["death"]).mask(table["pstat"] == 1, 1))


def _beside(package: str, name: str) -> Path:
    found = find_spec(package)  # and not imported, which for lifelines takes a second
    assert found is not None
    return Path(str(found.origin)).parent / name


EXAMPLES = {
    "Breast cancer": Example(
        _beside("lifelines", "datasets/gbsg2.csv"),
        "686 women of the German Breast Cancer Study Group, with and without hormone therapy "
        "(Sauerbrei and Royston, 1999). Time is in days.",
        {
            "time": "time",
            "event": "cens",
            "group": "horTh",
            "covariates": ("age", "menostat", "tsize", "tgrade", "pnodes", "progrec"),
        },
    ),
    "Lung cancer": Example(
        _beside("lifelines", "datasets/lung.csv"),
        "228 patients of the North Central Cancer Treatment Group (Loprinzi and colleagues, 1994). "
        "Time is in days, and sex is 1 for men and 2 for women.",
        {
            "time": "time",
            "event": "status",
            "group": "sex",
            "covariates": ("age", "ph.ecog", "ph.karno", "wt.loss"),
        },
    ),
    "Re-arrest": Example(
        _beside("lifelines", "datasets/rossi.csv"),
        "432 people released from prison, of whom half were given financial aid at random (Rossi, "
        "Berk and Lenihan, 1980).",
        {
            "time": "week",
            "event": "arrest",
            "group": "fin",
            "covariates": ("age", "wexp", "mar", "paro", "prio"),
        },
    ),
    "Gastric cancer": Example(
        _beside("hazardlab.core.datasets.gastric", "gastric.csv"),
        "90 patients, randomised to chemotherapy with or without radiation (Stablein, Carter and "
        "Novak, 1981, from R’s package coin). Time is in days. The hazards are not proportional.",
        {"time": "time", "event": "event", "group": "group"},
    ),
    "MGUS": Example(
        _beside("hazardlab.core.datasets.survival", "mgus2.csv"),
        "1,384 people with a monoclonal gammopathy (Kyle and colleagues, 2002, from R’s package "
        "survival). Time is in months. We added “status”: 1 is progression to a blood cancer, 2 is "
        "death before that, which is a competing event, and 0 is censoring.",
        {"time": "ptime", "event": "status", "group": "sex", "covariates": ("age", "mspike")},
        {"0": "censored", "2": "competing"},
        _with_first_event,
    ),
    "Kidney infections": Example(
        _beside("hazardlab.core.datasets.survival", "kidney.csv"),
        "38 patients on dialysis, each with two times to infection at a catheter (McGilchrist and "
        "Aisbett, 1991, from R’s package survival). Time is in days, and sex is 1 for men and 2 "
        "for women. The column “frail” is the authors’ estimate of frailty from these same times, "
        "so it is not a covariate.",
        {"time": "time", "event": "status", "id": "id", "group": "sex", "covariates": ("age",)},
    ),
}
