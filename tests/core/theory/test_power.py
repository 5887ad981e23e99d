"""The power formulas and the simulation, against published values, the library and each other."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import integrate, special, stats

from hazardlab import core
from hazardlab.core import Share, TrialDesign, simulate_power, trial_power
from hazardlab.core.errors import attempt
from hazardlab.core.largest_normal import LargestNormal
from hazardlab.core.theory.power import TESTS
from hazardlab.core.theory.power_simulation import analyse_trials

TRIAL = TrialDesign(200, 0.6, median=12, recruitment=12, end=30, horizon=24, delay=4)
FRAIL = replace(TRIAL, frailty_variance=1.5, early_hazard_ratio=1.3)

# From 20,000 trials each, simulated by another program: (ratio, delay), and each test's power.
KNOWN = {
    (1, 0): [0.050, 0.052, 0.050, 0.052, 0.050],
    (0.7, 0): [0.833, 0.718, 0.801, 0.810, 0.788],
    (0.6, 4): [0.822, 0.906, 0.638, 0.888, 0.635],
    (0.5, 8): [0.708, 0.923, 0.406, 0.882, 0.389],
}


def powers(design):
    return np.array([trial_power(design).power[test] for test in TESTS])


@pytest.mark.parametrize(("ratio", "delay"), KNOWN)
def test_the_formulas_and_the_simulation_give_the_known_table(ratio, delay):
    design = replace(TRIAL, hazard_ratio=ratio, delay=delay)
    assert powers(design) == approx(KNOWN[ratio, delay], abs=0.02)
    simulated = simulate_power(design, 3000).power
    assert [simulated[test].value for test in TESTS] == approx(KNOWN[ratio, delay], abs=0.03)


def test_they_agree_with_frailty_and_early_harm():
    design = replace(FRAIL, hazard_ratio=0.4)
    simulated, formulas = simulate_power(design, 4000), trial_power(design)
    for name in ("power", "favours_treatment"):
        shares = {test: share.value for test, share in getattr(simulated, name).items()}
        assert shares == approx({k: float(v) for k, v in getattr(formulas, name).items()}, abs=0.03)
    assert simulated.any_test.count >= max(share.count for share in simulated.power.values())


@pytest.mark.parametrize(
    "changes", [{}, {"recruitment": 0}, {"recruitment": 30}, {"horizon": 30}, {"delay": 99}]
)
def test_a_useless_drug_is_significant_one_time_in_twenty(changes):
    useless = replace(FRAIL, hazard_ratio=1, early_hazard_ratio=1, **changes)
    assert powers(useless) == approx(0.05, abs=5e-4)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"end": 13, "horizon": 7},
        {"hazard_ratio": 2},
        {"end": 90},
        {"median": 300},
        {"median": 1e5},
    ],
)
def test_max_combos_integral_agrees_with_scipys(changes):
    result = trial_power(replace(FRAIL, **changes))
    c = np.full(4, LargestNormal.of(result._correlation).critical_value(0.05))
    law = stats.multivariate_normal(result._means, result._correlation, allow_singular=True, seed=0)
    assert result.power["max_combo"] == approx(1 - law.cdf(c, lower_limit=-c), abs=1e-3)


@pytest.mark.parametrize(
    "changes", [{}, {"frailty_variance": 20, "median": 1}, {"recruitment": 28}]
)
def test_the_nodes_agree_with_adaptive_integration(changes):
    design = replace(FRAIL, **changes)

    def integral(f, start, stop):
        corners = [t for t in (design.delay, design.end - design.recruitment) if start < t < stop]
        return integrate.quad(f, start, stop, points=corners or None)[0]

    def followed(t):
        return min(1, (design.end - t) / design.recruitment)

    def arm(treated):
        def survival(t):
            return design.survival(t, treated=treated)

        def events(t):
            return followed(t) * survival(t) * design.hazard(t, treated=treated)

        def noise(t):
            return events(t) * (integral(survival, t, 24) / followed(t) / survival(t)) ** 2

        limits = (survival, 24), (noise, 24), (events, 30), (events, 4)
        return np.array([integral(f, 0, stop) for f, stop in limits])

    control, treated = arm(False), arm(True)
    _, variance, events, early = control + treated
    z = (treated[0] - control[0]) / np.sqrt(variance / 200)
    assert trial_power(design).expected_z["restricted_mean"] == approx(z, rel=1e-3)
    assert design.expected_events() == approx(200 * events, rel=1e-3)
    assert design.expected_events(during_delay=True) == approx(200 * early, rel=1e-3)


def test_the_cox_limit_is_the_frailty_models_when_all_enter_at_once():
    design = TrialDesign(1, 2, np.log(2) / 0.1, 0, end=10, horizon=10, frailty_variance=1)
    assert design.cox_hazard_ratio() == approx(1.6314, abs=5e-5)


@pytest.mark.parametrize("name", vars(replace(FRAIL)))
def test_any_parameter_may_be_an_array(name):
    values = getattr(FRAIL, name) * np.array([[1], [1.1]])
    many, one = replace(FRAIL, **{name: values}), replace(FRAIL, **{name: values[1, 0]})
    assert powers(many)[:, 1, 0] == approx(powers(one))
    assert many.expected_events()[1, 0] == approx(one.expected_events())
    assert many.cox_hazard_ratio()[1, 0] == approx(one.cox_hazard_ratio())


@pytest.mark.parametrize("per_arm", [1, 3, 12, 150])
def test_each_simulated_trial_has_the_librarys_own_p_values(per_arm):
    time, event = replace(FRAIL, per_arm=per_arm).draw(25, np.random.default_rng(0))
    z, p = analyse_trials(time, event, 24)
    rows = pd.DataFrame(index=range(per_arm))
    for i in range(len(time)):
        arms = [core.SurvivalData(time[i, arm], event[i, arm], rows) for arm in (0, 1)]
        control, treated = map(core.kaplan_meier, arms)
        ours = dict.fromkeys(TESTS, 1.0)
        if event[i].any():
            combo = core.max_combo_test(arms)
            assert [z[test][i] for test in TESTS[:3]] == approx(list(combo.z.values())[:3])
            ours |= {"max_combo": combo.p, "log_rank": 2 * special.ndtr(-abs(combo.z[0, 0]))}
            ours["late"] = core.log_rank_test(arms, gamma=1).p
            ours["early"] = core.log_rank_test(arms, rho=1).p
        means = [attempt(lambda c=c: c.restricted_mean(24)).result for c in (treated, control)]
        if all(means) and (gained := means[0] - means[1]).se > 1e-6:
            ours["restricted_mean"] = gained.p
            assert z["restricted_mean"][i] == approx(gained.value / gained.se)
        assert {test: p[test][i] for test in TESTS} == approx(ours, rel=1e-4)


def test_a_seed_gives_the_same_trials():
    assert simulate_power(TRIAL, 130, seed=1) == simulate_power(TRIAL, 130, seed=1)
    assert simulate_power(TRIAL, 130, seed=1) != simulate_power(TRIAL, 130, seed=2)


@pytest.mark.parametrize("count", [0, 1, 17, 50])
def test_a_share_has_the_exact_binomial_interval(count):
    share = Share(count, 50)
    assert (share.lower, share.upper) == approx(stats.binomtest(count, 50).proportion_ci())


def test_schoenfelds_formula_has_its_textbook_values():
    assert np.ceil(core.schoenfeld_events(np.array([0.5, 0.7]), 0.9)).tolist() == [88, 331]
    assert core.schoenfeld_power(core.schoenfeld_events(1.5, 0.8), 1.5) == approx(0.8, abs=1e-5)
    for ratio, power in ((1, 0.9), (0.7, 1), (0.7, 0.01), (-1, 0.9), (0.7, np.nan)):
        with pytest.raises(ValueError, match="must be"):
            core.schoenfeld_events(ratio, power)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("per_arm", 0),
        ("hazard_ratio", np.nan),
        ("delay", -1),
        ("delay", np.inf),
        ("recruitment", 31),
        ("horizon", 31),
        ("frailty_variance", 21),
        ("end", 1e4),
    ],
)
def test_an_impossible_design_is_refused(name, value):
    with pytest.raises(ValueError, match=f"{name} must be"):
        replace(TRIAL, **{name: value})


def test_what_cannot_be_simulated_is_refused():
    for changes in ({"per_arm": 10.5}, {"delay": np.array([1, 2])}, {"horizon": np.array([1, 2])}):
        with pytest.raises(ValueError, match="To be simulated"):
            simulate_power(replace(TRIAL, **changes))
    with pytest.raises(ValueError, match="trials must be"):
        simulate_power(TRIAL, 0)
