"""Public data sets to try the page on."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path


@dataclass(frozen=True)
class Example:
    file: str
    credit: str
    columns: dict[str, object]  # by the names in `Choices`. In each, 1 is the event.

    def content(self) -> bytes:
        package = find_spec("lifelines")  # found and not imported, which takes a second
        assert package is not None
        return (Path(str(package.origin)).parent / "datasets" / self.file).read_bytes()


EXAMPLES = {
    "Breast cancer": Example(
        "gbsg2.csv",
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
        "lung.csv",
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
        "rossi.csv",
        "432 people released from prison, of whom half were given financial aid at random (Rossi, "
        "Berk and Lenihan, 1980).",
        {
            "time": "week",
            "event": "arrest",
            "group": "fin",
            "covariates": ("age", "wexp", "mar", "paro", "prio"),
        },
    ),
}
