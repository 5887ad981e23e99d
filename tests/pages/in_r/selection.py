from hazardlab.core import fit_cox
from hazardlab.pages.selection import fits
from hazardlab.ui.trial_scripts import column_name

USUAL = list(fits.CANDIDATES.default)
CASES = [
    {"group": "offtrt0", "switch": "zdv-ddi,age,cd420", "alpha": "0.1"},
    {"switch": ",".join(USUAL[1:])},  # one candidate
    {"switch": ",".join(USUAL)},  # none
]


def expected(settings):
    if not (candidates := fits.candidates(settings)):
        return {}
    cox = fit_cox(fits.patients(settings.choice("group"), candidates))
    return {column_name(name): row[["hazard_ratio", "p"]] for name, row in cox.summary.iterrows()}
