"""The R script's Cox models. A formula holds only the short names that `d` was given."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from .literals import filled, number, r_texts, r_vector
from .plan import Plan
from .r_reading import heading, identifiers

# Rows times event times, up to which R can cut every row at every event.
_MAX_CUT_ROWS = 1_000_000
# Beyond this many IDs, R's full covariance of their frailties takes minutes.
_MAX_FULL_FRAILTIES = 200
_SMALL_VARIANCE = 0.02  # below which R's profile is too flat to give a curvature
_LARGE_VARIANCE = 20


@dataclass(frozen=True, eq=False)
class Models:
    plan: Plan

    @cached_property
    def _names(self) -> dict[str, str]:
        return identifiers(self.plan.analysis.prepared)

    @cached_property
    def _codes(self) -> dict[str, str]:
        """Each of our model's columns, as an expression in R."""
        categories, codes = self.plan.analysis.prepared.categories, {}
        for name, columns in self.plan.analysis.variables.items():
            for level, column in enumerate(columns, 2):
                short = self._names[name]
                codes[column] = f"as.integer({short}) == {level}" if name in categories else short
        return codes

    @property
    def outcome(self) -> str:
        has_entry = self.plan.analysis.data.entry is not None
        return "Surv(entry, time, event)" if has_entry else "Surv(time, event)"

    @property
    def cluster(self) -> str:
        return "" if self.plan.analysis.data.cluster is None else ", cluster = id"

    @property
    def _strata(self) -> list[str]:
        """A column with one level is left out, as R would refuse it in a formula."""
        levels = self.plan.analysis.prepared.strata_levels
        return [self._names[name] for name in levels if len(levels[name]) > 1]

    def _terms(self, fitted: Iterable[str], *first: str) -> list[str]:
        """A factor stands for its columns, unless some of them have no estimate."""
        analysis, terms, fitted = self.plan.analysis, list(first), set(fitted)
        for name, columns in analysis.variables.items():
            if fitted.issuperset(columns):
                terms.append(self._names[name])
            else:
                terms += [f"I({self._codes[each]})" for each in columns if each in fitted]
        infinite = analysis.cox.infinite if analysis.cox else {}
        if strata := [*self._strata, *(self._codes[each] for each in infinite)]:
            terms.append(f"strata({', '.join(strata)})")
        return terms

    def parts(self) -> Iterator[str]:
        plan, analysis = self.plan, self.plan.analysis
        if plan.unadjusted or analysis.cox:
            yield heading("Cox models")
        if plan.unadjusted and analysis.grouping:
            others, columns = plan.groups[1:], analysis.grouping.columns
            positions = [others.index(name) for name in plan.unadjusted]
            which = r_vector(str(i + 1) for i in positions)
            yield f"""\
alone <- coxph({self.outcome} ~ group, d{self.cluster}) # the groups, and nothing else
show_ratios("Unadjusted hazard ratio", {r_texts(columns[i] for i in positions)}, alone\
{"" if len(positions) == len(others) else f", {which}"})"""
        if analysis.cox:
            yield from self._cox(list(analysis.cox.summary.index))
        yield from self._periods()
        if plan.has_adjusted_risks:
            yield from self._adjusted()
        yield from self._frailty()

    def _cox(self, fitted: list[str]) -> Iterator[str]:
        analysis = self.plan.analysis
        lines = ["# Each ratio is per unit. Ties are handled by Efron's method."]
        if analysis.has_competing_events:
            lines.append("# A competing event ends follow-up, so the hazards are cause-specific.")
        if analysis.cox and analysis.cox.not_estimable:
            lines.append("# What has no estimate is left out. If it is infinite, it is a stratum.")
        yield f"""\
{"\n".join(lines)}
model <- {_formula(self.outcome, self._terms(fitted))}
cox <- coxph(model, d{self.cluster}, model = TRUE, x = TRUE)
labels <- {r_texts(fitted)}
show_ratios("Hazard ratio", labels, cox)"""
        if analysis.ph_test:
            yield self._ph_test(fitted)

    def _ph_test(self, fitted: list[str]) -> str:
        data, test = self.plan.analysis.data, self.plan.analysis.ph_test
        if test and test.summary["df"].iloc[-1] != len(fitted):
            return """\
# Not redone: the test of proportional hazards. Some covariate varies among those
# at risk at too few times, and cox.zph() would stop."""
        if data.cluster is None:
            return """\
# The test of proportional hazards: chi-squared, its degrees of freedom, and p.
tests <- cox.zph(cox, transform = "km", terms = FALSE)$table
for (i in seq_len(nrow(tests))) show("PH test", c(labels, "GLOBAL")[i], tests[i, ])"""
        if len(data) * len(set(data.time[data.event].tolist())) > _MAX_CUT_ROWS:
            return """\
# Not redone: the report's robust test of proportional hazards, which would take R
# too much memory here. cox.zph(cox) gives the test for independent rows."""
        return f"""\
# The test of proportional hazards. cox.zph() would ignore the IDs, so this is its
# score test with a robust variance: of adding x * g(t), for g = 1 - KM(t-).
times <- sort(unique(d$time[d$event]))
events <- count_at(times, d$time[d$event])
g <- 1 - head(cumprod(c(1, 1 - events / pmax(at_risk(d, times), events + 1))), -1)
d$row <- seq_len(nrow(d))
cut <- survSplit(Surv(entry, time, event) ~ ., d, cut = times, zero = -1)
cut$timed <- cox$x[cut$row, , drop = FALSE] * c(0, g)[findInterval(cut$time, times) + 1]
wider <- coxph(
  {_formula("Surv(entry, time, event)", self._terms(fitted, "timed"), "    ")},
  cut, init = c(0 * coef(cox), coef(cox)), iter.max = 0, model = TRUE
)
scores <- residuals(wider, "score", collapse = cut$id)
information <- solve(vcov(wider))
new <- seq_along(labels)
explained <- solve(information[-new, -new], information[-new, new, drop = FALSE])
left <- scores[, new, drop = FALSE] - scores[, -new, drop = FALSE] %*% explained
u <- colSums(left)
for (i in new) show_test("PH test", labels[i], u[i]^2 / sum(left[, i]^2), 1)
show_test("PH test", "GLOBAL", sum(u * solve(crossprod(left), u)), length(u))"""

    def _periods(self) -> Iterator[str]:
        periods, fit = self.plan.periods, self.plan.by_period
        if not (periods and fit):
            return
        columns, count = self.plan.analysis.variables[periods.variable], len(periods.cuts) + 1
        faults = fit.summary["not_estimable"].to_numpy().reshape(len(columns), count)
        if (faults != "").all():
            return
        values = ",\n".join(f"  {self._codes[each]}" for each in columns)
        ratios = [
            f'show_ratios("Period {j + 1}", {r_texts(columns[i] for i in known)}, by_period, '
            f"{r_vector(str(j * len(columns) + i + 1) for i in known)})"
            for j in range(count)
            if (known := [i for i in range(len(columns)) if not faults[i, j]])
        ]
        limits = "\n# A ratio that is not shown has no finite estimate, and R may warn of it."
        yield heading("Hazard ratios by period")
        yield f"""\
# Cut each row where a period ends, and give the variable a column for each period.\
{limits * bool((faults != "").any())}
cuts <- {r_vector(map(number, periods.cuts))}
cut <- survSplit(Surv(entry, time, event) ~ ., d, cut = cuts, zero = -1, episode = "period")
x <- with(cut, cbind(
{values}
))
cut$split <- do.call(cbind, lapply(1:{count}, function(j) x * (cut$period == j)))
by_period <- coxph(
  {_formula("Surv(entry, time, event)", self._terms(fit.others.index, "split"), "    ")},
  cut{self.cluster}
)
{"\n".join(ratios)}"""
        if fit.equality_test:
            places = [
                [str(j * len(columns) + i + 1) for j in range(count) if not faults[i, j]]
                for i in range(len(columns))
            ]
            yield f"""\
# Wald's test that each of these coefficients equals that of its next period.
this <- {r_vector(each for row in places for each in row[:-1])}
after <- {r_vector(each for row in places for each in row[1:])}
change <- coef(by_period)[after] - coef(by_period)[this]
v <- vcov(by_period)
v <- v[after, after] + v[this, this] - v[after, this] - v[this, after]
show_test("One ratio in all periods", NULL, sum(change * solve(v, change)), length(this))"""

    def _adjusted(self) -> Iterator[str]:
        cox = self.plan.analysis.cox
        if cox and cox.infinite:
            yield "# Not redone: the adjusted risks, as the model has an infinite coefficient."
            return
        codes = ", ".join(f"as.integer(rows${each})" for each in self._strata)
        yield heading("Adjusted risks")
        yield f"""\
# Put everyone in one group, predict each person's curve from the Cox model with
# Breslow's baseline, and average the curves. Not redone: their intervals.
stratum <- function(rows) {f"paste({codes})" if codes else "rep(1, nrow(rows))"}
relative <- function(rows) exp(predict(cox, rows, type = "lp", reference = "sample"))
d$relative <- relative(d)
standardised <- function(level) {{
  as_if <- d
  as_if$group[] <- level
  people <- split(relative(as_if), stratum(as_if))
  totals <- Map(people, split(d, stratum(d))[names(people)], f = function(risks, rows) {{
    rows <- rows[order(rows$time), ]
    times <- unique(rows$time[rows$event & rows$time <= horizon])
    exposed <- rev(cumsum(rev(rows$relative)))[match(times, rows$time)]
    baseline <- c(0, cumsum(count_at(times, rows$time[rows$event]) / exposed))
    free <- vapply(baseline, function(h) sum(exp(-h * risks)), 0)
    c(length(risks) - tail(free, 1), sum(free * diff(c(0, times, horizon))))
  }})
  Reduce(`+`, totals) / nrow(d)
}}
adjusted <- sapply(levels(d$group), standardised)
for (i in 1:2) {{
  what <- c("Adjusted risk", "Adjusted mean")[i]
  for (j in seq_along(groups)) show(what, names(groups)[j], adjusted[i, j])
  for (j in seq_along(groups)[-1]) {{
    show(paste(what, "difference"), names(groups)[j], adjusted[i, j] - adjusted[i, 1])
    show(paste(what, "ratio"), names(groups)[j], adjusted[i, j] / adjusted[i, 1])
  }}
}}"""

    def _frailty(self) -> Iterator[str]:
        analysis = self.plan.analysis
        if (fit := analysis.frailty) is None:
            return
        if fit.variance > _LARGE_VARIANCE:
            yield "# Not redone: the shared frailty model, as R fails at so large a variance."
            return
        fitted, terms = list(fit.summary.index), self._terms(fit.summary.index)
        is_full = analysis.data.n_clusters <= _MAX_FULL_FRAILTIES
        frailty = f"frailty(id, theta = theta, sparse = {'FALSE' if is_full else 'TRUE'})"
        most = number(float(f"{min(max(1.5 * fit.variance_interval[1], 1), 100):.2g}"))
        yield heading("Shared frailty")
        yield f"""\
# Each ID has one gamma frailty, of variance theta. R's own search for theta stops
# early, so this one holds it fixed, and maximises the profile likelihood.
exact <- coxph.control(eps = 1e-10, toler.chol = 1e-13, iter.max = 200)
fit_at <- function(theta) coxph(
  {_formula(self.outcome, [*terms, frailty], "    ")},
  d, control = exact
)
without <- coxph({_formula(self.outcome, terms, "  ")}, d)
gain <- function(theta) fit_at(theta)$history[[1]]$c.loglik - tail(without$loglik, 1)
range <- c(1e-4, {most})
best <- optimize(gain, range, maximum = TRUE, tol = 1e-5)
theta <- if (best$objective > 0) best$maximum else 0
statistic <- 2 * max(best$objective, 0)
outside <- function(theta) statistic - 2 * gain(theta) - qchisq(0.95, 1)
end <- function(far, otherwise) {{
  if (outside(far) < 0) return(otherwise)
  uniroot(outside, c(best$maximum, far), tol = 1e-6)$root
}}
variance <- c(theta, end(range[1], 0), end(range[2], NA))
show("Frailty variance", NULL, variance)
show("Kendall's tau", NULL, variance / (variance + 2))
p <- if (statistic > 0) pchisq(statistic, 1, lower.tail = FALSE) / 2 else 1
show("Test of no frailty", NULL, c(statistic, p))"""
        if not fitted:
            return
        opening = f"""\
labels <- {r_texts(fitted)}
ratios_at <- function(theta) coef(if (theta > 0) fit_at(theta) else without)[seq_along(labels)]
beta <- ratios_at(theta)"""
        if not (is_full and fit.variance > _SMALL_VARIANCE):
            yield f"""\
# Not redone: the intervals of these ratios.
{opening}
for (i in seq_along(labels)) show("Hazard ratio given frailty", labels[i], exp(beta[i]))"""
            return
        yield f"""\
{opening}
# The standard errors allow for theta having been estimated.
near <- theta * exp(c(-0.02, 0.02))
slope <- (ratios_at(near[2]) - ratios_at(near[1])) / 0.04
curvature <- (2 * gain(theta) - gain(near[1]) - gain(near[2])) / 0.02^2
se <- sqrt(diag(fit_at(theta)$var)[seq_along(labels)] + slope^2 / curvature)
for (i in seq_along(labels)) show_ratio("Hazard ratio given frailty", labels[i], beta[i], se[i])"""


def _formula(outcome: str, terms: Sequence[str], indent: str = "  ") -> str:
    return filled([f"{outcome} ~ {(terms or ['1'])[0]}", *terms[1:]], " + ", indent).lstrip()
