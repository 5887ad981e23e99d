# Times survdiff with rho = 1, and prints its statistic and the seconds.
# Usage: Rscript weighted_tests.R TABLE.csv RUNS
suppressMessages(library(survival))
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])

seconds <- c()
for (run in seq_len(as.integer(arguments[2]))) {
  began <- Sys.time()
  test <- survdiff(Surv(time, event) ~ group, table, rho = 1)
  seconds <- c(seconds, as.numeric(Sys.time() - began, units = "secs"))
}
cat("\n", test$chisq, median(seconds), "\n")
