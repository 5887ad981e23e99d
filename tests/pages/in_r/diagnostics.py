from hazardlab.pages.diagnostics import fits
from hazardlab.ui.trial import readable_cox_in
from hazardlab.ui.trial_scripts import column_name

CASES = [
    {"test": "approximate"},
    {"group": "offtrt0"},  # the chosen covariate is the same for all of them
    {"group": "offtrt1", "test": "approximate", "covariate": "oprior"},
]


def expected(settings):
    group = settings.choice("group")
    cox, test = readable_cox_in(group), fits.tested(group, settings.choice("test")).summary
    numbers = {
        column_name(name): [*cox.ratio_interval(name), *test.loc[name]]
        for name in cox.summary.index
    }
    return numbers | {"GLOBAL": test.loc["GLOBAL"]}
