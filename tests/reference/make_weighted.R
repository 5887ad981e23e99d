# Writes r_weighted.json. From the project's root: Rscript tests/reference/make_weighted.R
library(survival)
library(jsonlite)

veteran <- read.csv("tests/reference/veteran.csv")
veteran$group <- findInterval(veteran$karno, c(45, 65, 85))
rho <- c(0.5, 1, 2)
statistic <- sapply(rho, \(power) survdiff(Surv(time, event) ~ group, veteran, rho = power)$chisq)

# A Cox model's score test for x·w(t) is the weighted log-rank test, and it can be made robust.
cgd <- read.csv("tests/reference/cgd.csv")
pooled <- survfit(Surv(tstart, tstop, status) ~ 1, cgd)
before <- stepfun(pooled$time, c(1, pooled$surv), right = TRUE)
pieces <- survSplit(Surv(tstart, tstop, status) ~ ., cgd, cut = unique(cgd$tstop[cgd$status == 1]))
robust <- function(rho, gamma) {
  s <- before(pieces$tstop)
  pieces$x <- (pieces$treat == "placebo") * s^rho * (1 - s)^gamma
  drop(coxph(Surv(tstart, tstop, status) ~ x, pieces, cluster = id, ties = "breslow")$rscore)
}

values <- list(
  veteran = list(rho = rho, statistic = statistic),
  cgd = mapply(robust, c(0, 0, 1, 1), c(0, 1, 0, 1))
)
write_json(values, "tests/reference/r_weighted.json", digits = 12, pretty = TRUE)
