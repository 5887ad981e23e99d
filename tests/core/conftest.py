import json

import numpy as np
import pandas as pd
import pytest

from hazardlab.core import SurvivalData, load_actg175
from hazardlab.tests.locations import REFERENCE


@pytest.fixture(scope="session")
def make_data():
    def make(time, event, event_value=None, **covariates):
        frame = pd.DataFrame({"time": time, "event": event, **covariates})
        return SurvivalData.from_frame(
            frame, time="time", event="event", covariates=list(covariates), event_value=event_value
        )

    return make


@pytest.fixture(scope="session", params=["veteran", "lung"])
def reference(request):
    """One of R's data sets, and what R's packages make of it."""
    frame = pd.read_csv(REFERENCE / f"{request.param}.csv")
    covariates = list(frame.columns[:-2])
    data = SurvivalData.from_frame(frame, time="time", event="event", covariates=covariates)
    return data, json.loads((REFERENCE / "r_regressions.json").read_text())[request.param]


@pytest.fixture(scope="session")
def trial_groups():
    """All patients, and each level of Offtrt."""
    trial = load_actg175()
    levels = {
        level: trial.subset(trial.covariates["Offtrt"] == level).drop("Offtrt") for level in (0, 1)
    }
    return {"all": trial, **levels}


@pytest.fixture(scope="session")
def random_data():
    """Two covariates that matter, one of them less as time goes on, and one that does not."""

    def make(seed, people=150, step=None):
        rng = np.random.default_rng(seed)
        x = pd.DataFrame(
            {
                "dose": rng.normal(size=people),
                "treated": rng.integers(0, 2, people).astype(float),
                "grade": rng.integers(1, 5, people).astype(float),
            }
        )
        time = rng.weibull(1 + x["treated"]) * np.exp(-0.5 * np.abs(x["dose"] + 1).to_numpy())
        censoring = rng.exponential(2, people)
        seen = np.minimum(time, censoring)
        return SurvivalData(np.ceil(seen / step) * step if step else seen, time <= censoring, x)

    return make


@pytest.fixture(scope="session")
def disguise():
    """The same data with rows shuffled, time times `clock`, and x as (x + 100) · `unit`."""

    def make(data, clock, unit):
        order = np.random.default_rng(1).permutation(len(data))
        covariates = (data.covariates.iloc[order] + 100) * unit
        return SurvivalData(data.time[order] * clock, data.event[order], covariates)

    return make
