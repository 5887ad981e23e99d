from hazardlab.pages import basics

EVERYONE = ",".join(name for name in basics.STAYING.options if name not in basics.LEAVERS)
CASES = [
    {"t": 0},
    {"t": 60, "end": 6},
    {"t": 27, "end": 27, "switch": "a"},
    {"t": 60, "switch": EVERYONE},  # everyone leaves, and nobody is seen to die
]


def expected(settings):
    (study,) = basics.studies_of(settings)
    month = min(settings.number("t"), study.curve.follow_up)
    return {"deaths": study.data.n_events, "survival": study.curve.survival_at(month).value}
