# Writes r_values.json. From the project's root: Rscript tests/reference/make_reference.R
library(survival)
library(jsonlite)

trial <- read.csv("core/datasets/actg175/actg175.csv")
days <- c(100, 365, 730, 1100)

curve <- function(patients, at, horizon) {
  fit <- survfit(Surv(days, cens) ~ 1, patients, conf.type = "log-log")
  points <- summary(fit, times = at)
  mean <- summary(fit, rmean = horizon)$table
  list(
    days = at, survival = points$surv, se = points$std.err, lower = points$lower,
    upper = points$upper, at_risk = points$n.risk,
    horizon = horizon, restricted_mean = mean[["rmean"]], restricted_se = mean[["se(rmean)"]]
  )
}
cox <- function(formula, patients) {
  fit <- coxph(formula, patients, ties = "efron", control = coxph.control(eps = 1e-11))
  table <- unname(summary(fit)$coefficients)
  list(coef = table[, 1], se = table[, 3], p = table[, 5], log_likelihood = fit$loglik[2])
}

landmark <- transform(subset(trial, days > 672), days = days - 672)
values <- list(
  survival_version = as.character(packageVersion("survival")),
  arms = unname(lapply(split(trial, trial$arms), curve, days, 777)),
  landmark = unname(lapply(split(landmark, landmark$offtrt), curve, c(100, 365), 365)),
  landmark_log_rank = survdiff(Surv(days, cens) ~ offtrt, landmark)$chisq,
  landmark_cox = cox(Surv(days, cens) ~ offtrt, landmark),
  stratum_log_rank = sapply(0:1, function(level) {
    survdiff(Surv(days, cens) ~ arms, subset(trial, offtrt == level))$chisq
  }),
  cox = cox(
    Surv(days, cens) ~ factor(arms) + age + wtkg + hemo + drugs + karnof + oprior + preanti +
      race + gender + symptom + offtrt + cd40 + cd80,
    trial
  )
)
write_json(values, "tests/reference/r_values.json", digits = 12, auto_unbox = TRUE, pretty = TRUE)
