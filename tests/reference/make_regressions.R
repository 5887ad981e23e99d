# Writes veteran.csv, lung.csv and r_regressions.json. From the project's root:
#   Rscript tests/reference/make_regressions.R
suppressMessages({
  library(survival)
  library(glmnet)
  library(polspline)
  library(jsonlite)
})

numeric_table <- function(time, event, covariates, patients) {
  frame <- model.frame(update(covariates, ~ . + time + event), cbind(patients, event))
  data.frame(model.matrix(covariates, frame)[, -1], time = frame$time, event = frame$event * 1)
}
tables <- list(
  veteran = numeric_table(
    veteran$time, veteran$status == 1, ~ trt + celltype + karno + diagtime + age + prior, veteran
  ),
  lung = numeric_table(
    lung$time, lung$status == 2,
    ~ sex + age + ph.ecog + ph.karno + pat.karno + meal.cal + wt.loss, lung
  )
)

# The three lines that plot.cox.zph draws: the curve, and two standard errors to each side.
drawn_curve <- function(test, covariate) {
  pdf(NULL)
  on.exit(dev.off())
  dev.control("enable")
  plot(test, var = covariate, resid = FALSE)
  calls <- lapply(recordPlot()[[1]], function(entry) entry[[2]])
  lines <- Filter(function(call) call[[1]]$name == "C_plotXY" && call[[3]] == "l", calls)
  y <- lapply(lines, function(call) as.vector(call[[2]]$y))
  list(position = lines[[1]][[2]]$x, coef = y[[1]], se = abs(y[[2]] - y[[3]]) / 4)
}

# Grambsch and Therneau's formula, which cox.zph used before survival 3.0.
approximate_test <- function(fit, g) {
  g <- g - mean(g)
  trend <- drop(g %*% residuals(fit, "schoenfeld"))
  slope <- drop(fit$var %*% trend)
  c(slope^2 / diag(fit$var), sum(trend * slope)) * length(g) / sum(g^2)
}

cox <- function(formula, table) {
  fit <- coxph(formula, table, control = coxph.control(eps = 1e-11), model = TRUE)
  transforms <- c(km = "km", rank = "rank", identity = "identity", log = "log")
  tests <- lapply(transforms, function(transform) cox.zph(fit, transform))
  list(
    coef = unname(coef(fit)), se = sqrt(diag(fit$var)), log_likelihood = fit$loglik[2],
    age_residuals = unname(residuals(fit, "schoenfeld")[, "age"]),
    score = lapply(tests, function(test) unname(test$table[, "chisq"])),
    score_p = unname(tests$km$table[, "p"]),
    approximate = approximate_test(fit, tests$km$x),
    age_curve = drawn_curve(tests$km, "age")
  )
}

elastic_net <- function(x, table) {
  # In years: glmnet orders a tied event and censoring by a nudge that large times round away.
  years <- table$time / 365.25
  path <- function(alpha) {
    fit <- glmnet(x, Surv(years, table$event), family = "cox", alpha = alpha, thresh = 1e-16)
    list(alpha = alpha, penalties = fit$lambda, coef = unname(t(as.matrix(fit$beta))))
  }
  # Under ties glmnet's deviance has a further term, so they are broken. It is scaled once.
  untied <- Surv(years + seq_along(years) * 1e-6, table$event)
  scaled <- scale(x) * sqrt(nrow(x) / (nrow(x) - 1))
  penalties <- glmnet(x, untied, family = "cox", alpha = 0.95)$lambda
  cv <- cv.glmnet(
    scaled, untied, family = "cox", alpha = 0.95, lambda = penalties, standardize = FALSE,
    foldid = seq_along(years) %% 10 + 1, thresh = 1e-16
  )
  list(
    paths = lapply(c(0.3, 0.95, 1), path),
    cv = list(deviance = cv$cvm, se = cv$cvsd, best = cv$lambda.min, one_se = cv$lambda.1se)
  )
}

hazard_regression <- function(x, table, ...) {
  fit <- hare(table$time, table$event, x, ...)
  at <- c(5, 50, 200, 700)
  list(
    # The best log-likelihood seen with each number of terms.
    log_likelihoods = fit$logl[fit$logl[, 1] != 0, 1],
    selected = I(colnames(x)[sort(setdiff(fit$fcts[, c(1, 3)], 0))]),
    coef = fit$fcts[, 5], se = fit$fcts[, 6], times = at,
    hazard = as.vector(hhare(at, x[1, ], fit)), survival = 1 - as.vector(phare(at, x[1, ], fit)),
    quartiles = as.vector(qhare(1:3 / 4, x[1, ], fit))
  )
}

values <- lapply(names(tables), function(name) {
  table <- tables[[name]]
  write.csv(table, sprintf("tests/reference/%s.csv", name), row.names = FALSE, quote = FALSE)
  x <- as.matrix(table[setdiff(names(table), c("time", "event"))])
  outcome <- quote(Surv(time, event))
  list(
    cox = cox(reformulate(colnames(x), outcome), table),
    stratified = cox(
      reformulate(c(colnames(x)[-1], sprintf("strata(%s)", colnames(x)[1])), outcome), table
    ),
    elastic_net = elastic_net(x, table),
    hare_free = hazard_regression(x, table),
    hare_proportional = hazard_regression(x, table, prophaz = TRUE)
  )
})
names(values) <- names(tables)
packages <- c(survival = "survival", glmnet = "glmnet", polspline = "polspline")
values$versions <- lapply(packages, function(name) as.character(packageVersion(name)))
write_json(values, "tests/reference/r_regressions.json", digits = I(10), auto_unbox = TRUE, pretty = TRUE)
