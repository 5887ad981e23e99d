# Writes r_limits.json. From the project's root: Rscript tests/reference/make_limits.R
library(survival)
library(jsonlite)

# R warns of the infinite coefficient, and the others are then at their limits.
limits <- function(patients) {
  control <- coxph.control(eps = 1e-11, iter.max = 100)
  fit <- suppressWarnings(coxph(Surv(time, event) ~ karno + age + level, patients, control = control))
  list(coef = unname(coef(fit)[1:2]), se = unname(sqrt(diag(vcov(fit)))[1:2]), log_likelihood = fit$loglik[2])
}

veteran <- read.csv("tests/reference/veteran.csv")
spared <- veteran$karno >= 80
never <- read.csv("tests/reference/arm-never-at-risk.csv")
log_rank <- survdiff(Surv(days, died) ~ arm, never)
mean <- summary(survfit(Surv(time, event) ~ 1, veteran), rmean = 2000)$table

values <- list(
  no_events = limits(transform(veteran, level = spared, event = event * !spared)),
  every_event = limits(transform(veteran, level = !spared, event = event * !spared)),
  first_events = limits(transform(veteran, level = time <= 10)),
  log_rank = list(statistic = log_rank$chisq, p = log_rank$pvalue),
  restricted_mean_past_zero = list(value = mean[["rmean"]], se = mean[["se(rmean)"]])
)
write_json(values, "tests/reference/r_limits.json", digits = 12, auto_unbox = TRUE, pretty = TRUE)
