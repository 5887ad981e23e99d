"""Named groups of people, and their comparisons. Each estimate is computed once, when asked for."""

from dataclasses import dataclass, field
from functools import cached_property, partial

from hazardlab.core.curves.cumulative_incidence import CumulativeIncidence, cumulative_incidence
from hazardlab.core.curves.difference import CurveDifference, compare_curves
from hazardlab.core.curves.kaplan_meier import SurvivalCurve, kaplan_meier
from hazardlab.core.curves.log_rank import LogRankTest, log_rank_test
from hazardlab.core.models.cox import fit_cox

from .data import SurvivalData
from .errors import Attempt, attempt
from .risk_sets import groups_ever_at_risk


@dataclass(frozen=True, eq=False)
class Contrast:
    """One group against a reference group."""

    group: SurvivalData
    reference: SurvivalData
    difference: CurveDifference

    @cached_property
    def log_rank(self) -> LogRankTest:
        return log_rank_test([self.group, self.reference])

    @property
    def pooled(self) -> SurvivalData:
        """Both groups are pooled, with one covariate, `group`, that is 0 in the reference."""
        marked = ((self.group, 1), (self.reference, 0))
        return SurvivalData.stacked(*(d.keep().assign(group=[z] * len(d)) for d, z in marked))

    @cached_property
    def hazard_ratio(self) -> tuple[float, float, float]:
        """An unadjusted Cox model gives this estimate, and the ends of its 95% interval."""
        return fit_cox(self.pooled).ratio_interval("group")


@dataclass(frozen=True, eq=False)
class Groups:
    """Groups by name. The first is the reference. They are independent, but for shared clusters."""

    members: dict[str, SurvivalData]
    _contrasts: dict[tuple[str, str], Contrast] = field(
        default_factory=dict, init=False, repr=False
    )

    @property
    def size(self) -> int:
        """The number of rows."""
        return sum(map(len, self.members.values()))

    @property
    def n_events(self) -> int:
        return sum(member.n_events for member in self.members.values())

    @cached_property
    def curves(self) -> dict[str, SurvivalCurve]:
        return {name: kaplan_meier(member) for name, member in self.members.items()}

    @cached_property
    def incidence_attempt(self) -> Attempt[dict[str, CumulativeIncidence]]:
        members = self.members.items()
        return attempt(lambda: {name: cumulative_incidence(member) for name, member in members})

    @cached_property
    def log_rank_attempt(self) -> Attempt[LogRankTest]:
        if len(self.members) < 2:
            return Attempt(None, "A log-rank test needs at least two groups.")
        return attempt(lambda: log_rank_test(self.members.values()))

    @property
    def log_rank(self) -> LogRankTest | None:
        """This tests all the groups together. If it is None, `log_rank_attempt` says why."""
        return self.log_rank_attempt.result

    @cached_property
    def never_at_risk(self) -> list[str]:
        """The groups in which no one is at risk at any event, if there is one."""
        at_risk = zip(self.members, groups_ever_at_risk(list(self.members.values())), strict=True)
        return [name for name, ever in at_risk if not ever and self.n_events]

    @cached_property
    def difference_attempts(self) -> dict[str, Attempt[CurveDifference]]:
        """Each other group's curve minus the reference's, or why they cannot be compared."""
        reference, *others = self.members

        def difference(name: str) -> CurveDifference:
            return self.contrast(name, reference).difference

        return {name: attempt(partial(difference, name)) for name in others}

    @property
    def differences(self) -> dict[str, CurveDifference]:
        """The results of `difference_attempts`. A group that has none is left out."""
        attempts = self.difference_attempts.items()
        return {name: each.result for name, each in attempts if each.result}

    def contrast(self, name: str, reference: str) -> Contrast:
        if (name, reference) not in self._contrasts:
            difference = compare_curves(self.curves[name], self.curves[reference])
            pair = self.members[name], self.members[reference]
            self._contrasts[name, reference] = Contrast(*pair, difference)
        return self._contrasts[name, reference]
