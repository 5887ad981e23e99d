# Writes r_adjusted.json. From the project's root: Rscript tests/reference/make_adjusted.R
library(survival)
library(jsonlite)

veteran <- read.csv("tests/reference/veteran.csv")
veteran <- transform(veteran, middle = as.numeric(karno >= 50 & karno < 70), good = as.numeric(karno >= 70))
cgd <- transform(read.csv("tests/reference/cgd.csv"), treated = as.numeric(treat != "placebo"), time = tstop, event = status)
control <- coxph.control(eps = 1e-11, iter.max = 100)
times <- c(0.5, 8, 30, 100.5, 380)

by_period <- function(patients, names, cuts, rest) {
  if (is.null(patients$tstart)) patients$tstart <- 0
  rows <- survSplit(Surv(tstart, time, event) ~ ., patients, cut = cuts, episode = "period")
  periods <- seq_len(length(cuts) + 1)
  x <- do.call(cbind, lapply(names, function(name) outer(rows$period, periods, "==") * rows[[name]]))
  fit <- suppressWarnings(coxph(as.formula(paste("Surv(tstart, time, event) ~ x +", rest)), rows, control = control))
  own <- seq_len(ncol(x))
  steps <- kronecker(diag(length(names)), diff(diag(length(periods))))
  change <- steps %*% coef(fit)[own]
  statistic <- drop(t(change) %*% solve(steps %*% vcov(fit)[own, own] %*% t(steps), change, tol = 0))
  list(coef = unname(coef(fit)), se = unname(sqrt(diag(vcov(fit)))), statistic = statistic)
}

# ctype = 1 is Breslow's baseline.
standardised <- function(formula, settings, patients = veteran) {
  fit <- suppressWarnings(coxph(formula, patients, control = control, model = TRUE))
  lapply(settings, function(setting) {
    patients[names(setting)] <- setting
    each <- sapply(seq_len(nrow(patients)), function(i) {
      curve <- survfit(fit, patients[i, ], ctype = 1, se.fit = FALSE)
      edges <- c(0, curve$time, Inf)
      area <- sapply(times, function(t) sum(diff(pmin(edges, t)) * c(1, curve$surv)))
      c(summary(curve, times, extend = TRUE)$surv, area)
    })
    list(survival = rowMeans(each)[seq_along(times)], mean = rowMeans(each)[-seq_along(times)])
  })
}

arms <- list(list(trt = 1), list(trt = 2))
grades <- list(list(middle = 0, good = 0), list(middle = 1, good = 0), list(middle = 0, good = 1))
early <- function(spared) transform(veteran, event = event * !(spared & time <= 30))
values <- list(
  times = times,
  periods = list(
    one = by_period(veteran, "karno", c(30, 100), "age + strata(trt)"),
    levels = by_period(veteran, c("middle", "good"), 30, "age"),
    clustered = by_period(cgd, "treated", c(100, 250), "age + cluster(id)"),
    level_spared = by_period(early(veteran$good == 1), c("middle", "good"), 30, "age"),
    reference_spared = by_period(early(veteran$karno < 50), c("middle", "good"), 30, "age")
  ),
  adjusted = list(
    plain = standardised(Surv(time, event) ~ trt + karno + age, arms),
    other_strata = standardised(Surv(time, event) ~ trt + age + strata(good), arms),
    own_strata = standardised(Surv(time, event) ~ karno + age + strata(trt), arms),
    levels = standardised(Surv(time, event) ~ middle + good + age, grades),
    no_events = standardised(Surv(time, event) ~ trt + age + good, arms, transform(veteran, event = event * !good))
  )
)
write_json(values, "tests/reference/r_adjusted.json", digits = I(11), auto_unbox = TRUE)
