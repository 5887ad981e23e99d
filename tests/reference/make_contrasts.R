# Writes r_contrasts.json. From the project's root: Rscript tests/reference/make_contrasts.R
library(survival)
library(jsonlite)

# Families of three who enter late, with tied times and two kinds of event, in two groups that share families.
set.seed(2)
family <- rep(1:60, each = 3)
entry <- 5 + round(rexp(180, 1 / 6)) * rbinom(180, 1, 0.6)
life <- ceiling(rexp(180, rgamma(60, 2, 2)[family] / 15))
seen <- ceiling(runif(180, 5, 40))
families <- data.frame(
  entry, time = entry + pmin(life, seen), status = (life <= seen) * sample(2, 180, TRUE), group = sample(2, 180, TRUE), id = family
)
times <- c(12, 20.5, 30)

# The risks and the areas under them, from survfit with these weights.
estimates <- function(d, w) {
  fit <- survfit(Surv(entry, time, factor(status, 0:2)) ~ 1, d, weights = w, id = seq_len(nrow(d)), se.fit = FALSE)
  risk <- c(0, fit$pstate[, 2])
  c(stepfun(fit$time, risk)(times), sapply(times, function(end) sum(risk * diff(pmin(c(0, fit$time, Inf), end)))))
}
contrasts <- function(w) {
  both <- lapply(1:2, function(g) estimates(families[families$group == g, ], w[families$group == g]))
  c(both[[1]], both[[1]] - both[[2]], log(both[[1]] / both[[2]]))
}
nudged <- function(id, by) contrasts(1 + by * (family == id))
influence <- sapply(1:60, function(id) (nudged(id, 1e-4) - nudged(id, -1e-4)) / 2e-4)
by_part <- function(x) split(x, rep(c("first", "difference", "log_ratio"), each = 6))

mgus <- survfit(Surv(ptime, factor(ifelse(pstat == 1, 1, 2 * death))) ~ 1, mgus2)
steps <- summary(mgus, times = seq(30, 420, 30))

medians <- function(d) {
  found <- quantile(survfit(Surv(time, event) ~ 1, d, conf.type = "log-log"), 0.5)
  list(rows = as.list(d), median = unname(unlist(found)))
}
samples <- lapply(rep(c(15, 40, 100), 10), function(n) {
  data.frame(time = ceiling(rexp(n, 1 / 30)), event = rbinom(n, 1, runif(1, 0.4, 0.95)))
})

write_json(
  list(
    families = list(rows = as.list(families), times = times, value = by_part(contrasts(rep(1, 180))), se = by_part(sqrt(rowSums(influence^2)))),
    mgus = list(times = steps$time, risk = steps$pstate[, 2], se = steps$std.err[, 2], death = steps$pstate[, 3], lost = summary(mgus, rmean = 240)$table[2, "rmean"]),
    medians = lapply(samples, medians)
  ),
  "tests/reference/r_contrasts.json", digits = 10, auto_unbox = TRUE, na = "null"
)
