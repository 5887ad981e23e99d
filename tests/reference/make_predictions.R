# Writes r_predictions.json. From the project's root: Rscript tests/reference/make_predictions.R
library(survival)
library(jsonlite)

veteran <- read.csv("tests/reference/veteran.csv")
times <- c(0.5, 1, 8, 30, 100.5, 400)
control <- coxph.control(eps = 1e-11, iter.max = 100)

# ctype = 1 is Breslow's estimate. After Efron's fit, survfit's default corrects it for ties.
predicted <- function(formula, patients, people = patients[c(1, 60, 137), ], ctype = 1) {
  fit <- suppressWarnings(coxph(formula, patients, control = control, model = TRUE))
  curves <- lapply(seq_len(nrow(people)), function(i) summary(survfit(fit, people[i, ], ctype = ctype), times))
  list(
    people = people[all.vars(formula)[-(1:2)]],
    survival = lapply(curves, `[[`, "surv"),
    cumulative_hazard = lapply(curves, `[[`, "cumhaz")
  )
}

untied <- transform(veteran, time = time + seq_along(time) / 1000)
spared <- transform(veteran, level = as.numeric(karno >= 80), event = event * (karno < 80))
early <- transform(veteran, level = as.numeric(time <= 10))
both <- data.frame(karno = 60, age = 60, level = 0:1)
stratified <- coxph(Surv(time, event) ~ karno + age + strata(trt), untied, control = control)
rates <- pyears(Surv(time, event) ~ tcut(0 * time, c(0, 30, 100, 400)), veteran, scale = 1)
periods <- survSplit(Surv(time, event) ~ karno, veteran, cut = c(30, 100), episode = "period")
by_karno <- function(formula, patients = veteran) coxph(formula, patients, control = control)
halves <- by_karno(Surv(time, event) ~ (karno + age) * strata(trt))
shared <- by_karno(Surv(time, event) ~ karno + age + strata(trt))

values <- list(
  times = times,
  plain = predicted(Surv(time, event) ~ karno + age + trt, veteran),
  stratified = predicted(Surv(time, event) ~ karno + age + strata(trt), veteran),
  untied = predicted(Surv(time, event) ~ karno + age + trt, untied, ctype = 2),
  no_events = predicted(Surv(time, event) ~ karno + age + level, spared, both),
  # With level as a covariate, its coefficient of 25 costs R's curves their seventh digit.
  first_events = predicted(Surv(time, event) ~ karno + age + strata(level), early, both),
  baseline = basehaz(stratified, centered = FALSE),
  rates = as.vector(rates$event / rates$pyears),
  periods = unname(coef(by_karno(Surv(tstart, time, event) ~ karno:strata(period), periods))),
  interaction_p = summary(by_karno(Surv(time, event) ~ karno * age))$coefficients[3, 5],
  likelihood_ratio = as.list(anova(shared, halves)[2, 2:4]),
  difference_p = unname(summary(halves)$coefficients[3:4, 5])
)
write_json(values, "tests/reference/r_predictions.json", digits = I(11), dataframe = "columns", auto_unbox = TRUE)
