"""Named groups of people, and their comparisons. Each estimate is computed once, when asked for."""

from dataclasses import dataclass, field
from functools import cached_property

from hazardlab.core.curves.difference import CurveDifference, compare_curves
from hazardlab.core.curves.kaplan_meier import SurvivalCurve, kaplan_meier
from hazardlab.core.curves.log_rank import LogRankTest, log_rank_test
from hazardlab.core.models.cox import fit_cox

from .data import SurvivalData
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
    """Independent groups, by name. The first is the reference."""

    members: dict[str, SurvivalData]
    _contrasts: dict[tuple[str, str], Contrast] = field(
        default_factory=dict, init=False, repr=False
    )

    @property
    def size(self) -> int:
        return sum(map(len, self.members.values()))

    @property
    def n_events(self) -> int:
        return sum(member.n_events for member in self.members.values())

    @cached_property
    def curves(self) -> dict[str, SurvivalCurve]:
        return {name: kaplan_meier(member) for name, member in self.members.items()}

    @cached_property
    def log_rank(self) -> LogRankTest | None:
        """This tests all the groups together. It needs two of them, and an event."""
        comparable = len(self.members) > 1 and self.n_events
        return log_rank_test(self.members.values()) if comparable else None

    @cached_property
    def never_at_risk(self) -> list[str]:
        """The groups in which everyone has left before the first event, if there is one."""
        at_risk = zip(self.members, groups_ever_at_risk(list(self.members.values())), strict=True)
        return [name for name, ever in at_risk if not ever and self.n_events]

    @property
    def differences(self) -> dict[str, CurveDifference]:
        """Each other group's curve minus the reference's."""
        reference, *others = self.members
        return {name: self.contrast(name, reference).difference for name in others}

    def contrast(self, name: str, reference: str) -> Contrast:
        if (name, reference) not in self._contrasts:
            difference = compare_curves(self.curves[name], self.curves[reference])
            pair = self.members[name], self.members[reference]
            self._contrasts[name, reference] = Contrast(*pair, difference)
        return self._contrasts[name, reference]
