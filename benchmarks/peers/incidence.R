# Times survfit's cumulative incidence with its standard errors, and prints the seconds.
# Usage: Rscript incidence.R TABLE.csv RUNS. The column `other` marks a competing event.
suppressMessages(library(survival))
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])
table$status <- factor(as.logical(table$event) + 2 * table$other)

seconds <- replicate(as.integer(arguments[2]), {
  began <- Sys.time()
  survfit(Surv(time, status) ~ 1, table)
  as.numeric(Sys.time() - began, units = "secs")
})
cat("\n", median(seconds), "\n")
