import numpy as np

from hazardlab.pages.shared_frailty import fits

CASES = [{"held": 2}, {"study": "kidney"}, {"study": "kidney", "held": 0.013}]
TOLERANCE = {"abs": 1e-3}  # the script's searches stop at R's usual precision


def expected(settings):
    study = settings.choice("study")
    each, name = fits.fits_of(study), fits.COVARIATES[study]
    held = fits.profile_at(study, np.array([settings.number("held")]))
    numbers = {
        way: [np.nan] * 3 if name in fit.not_estimable else fit.ratio_interval(name)
        for way, fit in vars(each).items()
        if way != "frailty"
    }
    if study == fits.KIDNEY:
        without = fits.fits_of(fits.KIDNEY_WITHOUT_OUTLIER)
        numbers["variance without patient 21"] = without.frailty.variance
    return numbers | {
        "ratio at your variance": np.exp(held.coef[name]),
        "ratio at the best variance": each.frailty.ratio_interval(name)[0],
        "variance, 95% interval": (each.frailty.variance, *each.frailty.variance_interval),
    }
