"""What /power says is true, wherever its sliders are."""

import re
import textwrap
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from hazardlab.core import simulate_power, trial_power
from hazardlab.pages import ROUTES, power
from hazardlab.pages.power import DELAY, NEVER_BETTER, PLANNING
from hazardlab.pages.power.never_better import catching_up
from hazardlab.pages.power.planning import Plan
from hazardlab.pages.power.trial import END, design
from hazardlab.ui.live import Later, Text
from hazardlab.ui.live.scene import to_json


def words(panel, **changes):
    blocks = panel.draw(panel.settings(**changes))
    texts = [np.ravel(block.html)[0] for block in blocks if isinstance(block, Text)]
    return re.sub("<.*?>", "", " ".join(texts))


@pytest.mark.parametrize(
    ("panel", "changes", "said"),
    [
        (DELAY, {}, "finds it in 82% of trials. The late weight has 91%, MaxCombo 89%"),
        (DELAY, {"delay": 0, "hr": 0.4, "size": 600}, "finds the effect in over 99%"),
        (DELAY, {"delay": 0}, "None comes before"),
        (DELAY, {"hr": 1}, "wrongly significant in 5% of trials. The late weight has 5%"),
        (DELAY, {"hr": 1}, "The drug never works"),
        (PLANNING, {}, "would leave 82%. The ratio that it sees is also diluted, to 0.77"),
        (PLANNING, {"hidden": 0}, "all of its power"),
        (NEVER_BETTER, {}, "declares it better in 16.4% of trials"),
        (NEVER_BETTER, {"harm": 1}, "By chance alone, the late weight declares it better in 2.5%"),
    ],
)
def test_the_sentences(panel, changes, said):
    assert said in words(panel, **changes)


def test_max_combo_is_never_far_behind_the_best_test():
    size, ratio, end, delay, variance = np.ix_(
        [100, 250, 600], np.linspace(0.4, 1, 7), [18, 30, 42], [0, 2, 4, 8, 12], [0, 1, 2]
    )
    found = trial_power(design(size, ratio, end, delay=delay, frailty_variance=variance)).power
    assert (np.max(list(found.values()), axis=0) - found["max_combo"]).max() < 0.1


def test_frailty_costs_the_plan_twice_and_schoenfelds_formula_gives_the_real_power():
    ratio, variance = np.ix_([0.5, 0.7, 0.85], [0, 0.1, 1, 2])
    plan = Plan.of(ratio, variance)
    assert plan.power[:, 0] == approx(0.9, abs=1e-5)
    assert (np.diff(plan.deaths) < 0).all()
    assert (np.diff(plan.diluted) > 0).all()
    real = trial_power(design(plan.per_arm, ratio, frailty_variance=variance))
    assert plan.power == approx(real.power["log_rank"], abs=0.01)


def test_waiting_for_the_planned_deaths_does_not_undo_the_dilution():
    plan = Plan.of(0.7, 1)
    longer = design(plan.per_arm, 0.7, 60, frailty_variance=1)
    assert longer.expected_events() > plan.needed
    assert trial_power(longer).power["log_rank"] < 0.65


def test_the_toxic_drug_is_never_better_and_yet_wins_under_a_late_weight():
    trials, months = catching_up(np.linspace(1, 6, 11)[:, None]), np.linspace(0, END, 301)
    lead = trials.survival(months, treated=True) - trials.survival(months, treated=False)
    assert lead.max() < 1e-12
    simulated = simulate_power(catching_up(5), 2000).favours_treatment
    assert simulated["late"].value == approx(0.164, abs=0.025)
    assert simulated["log_rank"].count == simulated["restricted_mean"].count == 0


def test_the_simulation_is_shown_only_when_asked_for_and_never_in_a_sweep():
    assert "not been simulated" in words(DELAY, size=100.4)
    shown = words(DELAY, hr=1, size=100.4, check=7)
    assert "from seed 7" in shown
    assert 7 < float(re.search(r"useless drug significant in ([\d.]+)%", shown)[1]) < 12
    swept = replace(DELAY.settings(check=7), swept=DELAY.sliders["hr"])
    assert DELAY.draw(swept)[-3:] == [Later()] * 3
    assert DELAY.read({"check": "-1"})[1]


def test_no_sweep_is_large():
    for panel in power.LESSON.panels:
        for slider in panel.sliders.values():
            blocks = panel.draw(replace(panel.settings(), swept=slider))
            assert len(to_json({"blocks": blocks})) < 300_000


def test_the_folds_have_the_pages_numbers(capsys):
    settings = DELAY.settings(check=2), PLANNING.settings(), NEVER_BETTER.settings()
    exec(textwrap.dedent(power.python_for(*settings)), {})
    printed = capsys.readouterr().out
    simulated = re.search("log_rank: formula 82.3%, simulated (.*)", printed)[1]
    assert f"Log-rank82.3%{simulated}" in words(DELAY, check=2)
    for number in ("real power 0.5", "declared better 0.16", "MaxCombo 0.06"):
        assert number in printed
    assert r"\mathbf{330.4}" in power.derivation(*settings[:2])


def test_it_is_on_the_full_route_only():
    assert [route.key for route in ROUTES if power.LESSON in route.lessons] == ["full"]
