from hazardlab.pages.hare.hinge import spline
from hazardlab.ui.trial import cox_in

CASES = [{"knot": 2.8, "model": "proportional"}, {"knot": 1.234}]


def expected(settings):
    hinge = spline(settings.number("knot"))
    return {
        "Cox, stopping early": cox_in("all").summary["hazard_ratio"]["Offtrt"],
        "level, slope": hinge.summary["coef"],
        "gain in log-likelihood": hinge.log_likelihood - spline().log_likelihood,
    }
