import pandas as pd
import pytest

from core import SurvivalData


@pytest.fixture(scope="session")
def make_data():
    def make(time, event, event_value=None, **covariates):
        frame = pd.DataFrame({"time": time, "event": event, **covariates})
        return SurvivalData.from_frame(
            frame, time="time", event="event", covariates=list(covariates), event_value=event_value
        )

    return make
