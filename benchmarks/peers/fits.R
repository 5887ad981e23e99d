# Times one job on one table, and prints the seconds. Usage: Rscript fits.R TABLE.csv JOB RUNS
suppressMessages({
  library(survival)
  library(glmnet)
  library(polspline)
})
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])

covariates <- function(table) as.matrix(table[setdiff(names(table), c("time", "event"))])
cox <- function(table) cox.zph(coxph(Surv(time, event) ~ ., table))
hazard_regression <- function(table, ...) hare(table$time, table$event, covariates(table), ...)
elastic_net <- function(table, repeats) {
  x <- covariates(table)
  y <- Surv(table$time, table$event)
  median(replicate(repeats, cv.glmnet(x, y, family = "cox", alpha = 0.95)$lambda.1se))
}
four_methods <- function(table) {
  cox(table)
  elastic_net(table, 100)
  hazard_regression(table, prophaz = TRUE)
  hazard_regression(table)
}

job <- switch(arguments[2],
  cox = function() cox(table),
  hare = function() hazard_regression(table),
  net_10 = function() elastic_net(table, 10),
  net_100 = function() elastic_net(table, 100),
  replicate = function() {
    coxph(Surv(time, event) ~ ., table)
    elastic_net(table, 1)
    hazard_regression(table, prophaz = TRUE)
    hazard_regression(table)
  },
  tables = function() {
    four_methods(table)
    for (part in split(table, table$Offtrt)) four_methods(part[names(part) != "Offtrt"])
  }
)
set.seed(1)
seconds <- replicate(as.integer(arguments[3]), {
  began <- Sys.time()
  job()
  as.numeric(Sys.time() - began, units = "secs")
})
cat("\n", median(seconds), "\n")
