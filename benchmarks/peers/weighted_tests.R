# Times survdiff with rho = 1, and prints its statistic and the mean processor seconds.
# Usage: Rscript weighted_tests.R TABLE.csv RUNS
suppressMessages(library(survival))
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])

runs <- as.integer(arguments[2])
run <- function() survdiff(Surv(time, event) ~ group, table, rho = 1)
test <- run()
spent <- system.time(for (i in seq_len(runs)) run())
cat("\n", test$chisq, (spent[["user.self"]] + spent[["sys.self"]]) / runs, "\n")
