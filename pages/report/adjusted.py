"""ACTG-175's summaries, adjusted for three baseline covariates."""

from hazardlab.core import AdjustedCurves, adjusted_curves, fit_cox
from hazardlab.ui.live import Settings
from hazardlab.ui.words import estimate_words, say
from hazardlab.ui.work.memo import computed_once

from .trials import summaries, two_hiv_arms

ARM, COVARIATES = "ZDV+ddI", ("Age", "CD40", "Symptom")

_TEXT = """
An adjusted hazard ratio is no easier to explain than an unadjusted one. **Standardisation** turns
the Cox model back into risks. Predict every patient’s curve as if they had one treatment, and
average those curves. Then do the same for the other treatment.

Here is ACTG-175 at day {day:g}, adjusted for age, baseline CD4 count and symptoms. The model is
stratified by arm, so it does not assume that the treatment has one hazard ratio.

| ZDV+ddI minus ZDV (95% CI) | Unadjusted | Adjusted |
|---|---|---|
| Risk, in points | {risk} | {adjusted_risk} |
| Restricted mean, in days | {mean} | {adjusted_mean} |

In a randomised trial both columns estimate the same thing. Adjustment corrects for chance
differences between the arms, and tends to narrow the interval. Choose the covariates in advance,
and only among those known on day 0. Without randomisation, adjusted curves remove only the
confounding that those covariates capture.
"""


@computed_once
def hiv_curves() -> AdjustedCurves:
    return adjusted_curves(fit_cox(two_hiv_arms().keep(ARM, *COVARIATES), strata=ARM), ARM)


def adjustment(settings: Settings) -> str:
    plain, curves = summaries(Settings({**settings.texts, "trial": "actg175"})), hiv_curves()
    return say(
        _TEXT,
        day=plain.day,
        risk=estimate_words(plain.risks.difference, "+.1f", 100),
        mean=estimate_words(plain.means.difference, "+.1f"),
        adjusted_risk=estimate_words(curves.compare_risks(1, 0, plain.day).difference, "+.1f", 100),
        adjusted_mean=estimate_words(
            curves.compare_restricted_means(1, 0, plain.day).difference, "+.1f"
        ),
    )
