# Prints polspline's BIC, and what it selects, with covariates as given and then standardised.
# Usage: Rscript polspline_units.R TABLE.csv
library(polspline)
table <- read.csv(commandArgs(trailingOnly = TRUE)[1])
x <- as.matrix(table[setdiff(names(table), c("time", "event"))])
for (covariates in list(x, scale(x))) {
  invisible(capture.output(fit <- hare(table$time, table$event, covariates)))
  variables <- fit$fcts[, c(1, 3)]
  timed <- variables[variables[, 1] == 0, 2]
  bic <- -2 * fit$logl[fit$ndim, 1] + log(nrow(x)) * fit$ndim
  cat(bic, 1 * (seq_len(ncol(x)) %in% variables), 1 * (seq_len(ncol(x)) %in% timed), "\n")
}
