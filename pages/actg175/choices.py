"""The groups, and the pair of them, that the reader has chosen."""

from hazardlab.core.groups import Groups
from hazardlab.ui.charts.cohorts import Cohort, Pair
from hazardlab.ui.live import Settings

from .groups import by_arm, by_offtrt, cohorts_in

STRATA = {"arm": None, "arm-offtrt0": 0, "arm-offtrt1": 1}


def is_landmark(settings: Settings) -> bool:
    return settings.choice("from") == "week96"


def horizon_key(settings: Settings) -> str:
    return "after" if is_landmark(settings) else "horizon"


def pair_codes(settings: Settings) -> tuple[int, int]:
    if settings.choice("by") == "offtrt":
        return 0, 1
    earlier, later = settings.choice("pair").split("-")
    return int(earlier), int(later)


def grouped(settings: Settings) -> Groups:
    by, landmark = settings.choice("by"), is_landmark(settings)
    if by == "offtrt":
        return by_offtrt(landmark=landmark)
    return by_arm(offtrt=STRATA[by], landmark=landmark)


def chosen(settings: Settings) -> tuple[dict[str, Cohort], Pair]:
    groups = grouped(settings)
    cohorts = cohorts_in(groups)
    reference, name = (list(cohorts)[code] for code in pair_codes(settings))
    difference = groups.contrast(name, reference).difference
    return cohorts, Pair(cohorts[name], cohorts[reference], difference)
