## tidy
# Stray spaces are no part of a value.
tidy <- function(x) trimws(gsub("[\\h\\v]+", " ", x, perl = TRUE))

## plain
# Removes invisible characters, and gives digits and letters their usual width.
plain <- function(x) {
  invisible <- c(1:8, 14:27, 127, 0xad, 0x200b:0x200f, 0x202a:0x202e, 0x2060, 0xfeff)
  wide <- 0xfee0 + c(45, 46, 48:57, 65:90, 97:122)
  vapply(enc2utf8(x), USE.NAMES = FALSE, FUN.VALUE = "", function(text) {
    codes <- utf8ToInt(text)
    intToUtf8((codes - 0xfee0 * codes %in% wide)[!codes %in% invisible])
  })
}

## respell
respell <- function(x, from, to) ifelse(x %in% from, to[match(x, from)], x)

## as_text
# Cells as text, so that each decision about them is made in the open, below.
as_text <- function(x) {
  text <- if (inherits(x, "Date")) {
    format(x, "%Y-%m-%d")
  } else if (inherits(x, "POSIXct")) {
    format(x, "%Y-%m-%d %H:%M:%S", tz = "UTC")
  } else if (is.numeric(x)) {
    sprintf("%.15g", x)
  } else if (is.logical(x)) {
    ifelse(x, "True", "False")
  } else {
    as.character(x)
  }
  replace(text, is.na(x), "")
}

## as_typed
# A number that was stored in single precision: 0.1, and not 0.100000001.
as_typed <- function(x) {
  typed <- x <- as.numeric(x)
  for (digits in 9:1) {
    short <- signif(x, digits)
    same <- which(readBin(writeBin(short, raw(), 4), "double", length(x), 4) == x)
    typed[same] <- short[same]
  }
  typed
}

## to_number
# Removes the marks that group thousands, and reads any kind of minus sign.
to_number <- function(x, decimal) {
  x <- gsub("\u2212|\u2013", "-", x)
  as.numeric(chartr(decimal, ".", gsub(paste0("[^-+0-9eE", decimal, "]"), "", x)))
}

## to_days
# A date, with any time of day, as days since 1970.
to_days <- function(x, format) {
  usual <- Sys.getlocale("LC_TIME")
  on.exit(Sys.setlocale("LC_TIME", usual))
  Sys.setlocale("LC_TIME", "C") # the months have English names
  as.numeric(as.POSIXct(x, format = format, tz = "UTC")) / 86400
}

## parse_days
# The same for dates that no one format reads. `order` settles those that are in
# doubt, and a year of two digits is in the hundred from `earliest`.
parse_days <- function(x, order, earliest) {
  clock <- paste0(
    "(?<=[ t:,])(\\d{1,2}):(\\d\\d)(?::(\\d\\d(?:\\.\\d+)?))?(?: ?([ap])m)?",
    "(?: ?(?:z|utc|gmt))?(?: ?([-+])(\\d\\d):?(\\d\\d))?"
  )
  one <- function(text) {
    if (is.na(text) || !grepl("[0-9]", text)) return(NA_real_)
    found <- regmatches(text, regexec(clock, text, perl = TRUE))[[1]]
    hours <- 0
    if (length(found) > 0) {
      n <- as.numeric(paste0("0", found[c(2:4, 7:8)]))
      if (found[5] != "") n[1] <- n[1] %% 12 + 12 * (found[5] == "p")
      zone <- (n[4] + n[5] / 60) * if (found[6] == "-") -1 else 1
      hours <- n[1] + n[2] / 60 + n[3] / 3600 - zone
      text <- sub(clock, " ", text, perl = TRUE)
    }
    parts <- regmatches(text, gregexpr("[0-9]+", text))[[1]]
    month <- which(vapply(tolower(month.abb), grepl, NA, x = text))
    if (length(month) == 1) { # by its name
      long <- nchar(parts) == 4
      order <- if (long[1] || (order == "ymd" && !long[2])) "ymd" else "dmy"
      parts <- c(parts[1], month, parts[2])
    } else if (length(parts) == 1) { # with no marks, and perhaps no leading zero
      if (grepl("^(19|20)[0-9]{2}(0[0-9]|1[0-2])[0-9]{2}$", parts)) order <- "ymd"
      if (nchar(parts) %% 2 == 1) parts <- paste0("0", parts)
      if (order == "ym") {
        parts <- paste0(parts, "15")
        order <- "ymd"
      }
      ends <- if (order == "ymd") nchar(parts) - c(4, 2, 0) else c(2, 4, 8)
      parts <- substring(parts, c(1, ends[1:2] + 1), ends)
    } else if (nchar(parts[1]) == 4) {
      order <- "ymd"
    }
    parts <- parts[match(c("y", "m", "d"), strsplit(order, "")[[1]])]
    n <- as.numeric(parts)
    if (nchar(parts[1]) == 2) n[1] <- earliest + (n[1] - earliest) %% 100
    as.numeric(ISOdate(n[1], n[2], n[3], 0)) / 86400 + hours / 24
  }
  distinct <- unique(x)
  vapply(tolower(distinct), one, 0, USE.NAMES = FALSE)[match(x, distinct)]
}

## show
show <- function(label, name, numbers) {
  numbers <- as.numeric(numbers)
  numbers <- paste(ifelse(is.na(numbers), "NA", sprintf("%.6g", numbers)), collapse = " ")
  cat(paste(c(label, name), collapse = ", "), ": ", numbers, "\n", sep = "")
}

## interval
# An estimate with its 95% interval, which is kept within what is possible.
interval <- function(value, se, low = -Inf, high = Inf) {
  if (!isTRUE(se > 0)) return(c(value, NA, NA))
  c(value, pmin(pmax(value + c(-1, 1) * qnorm(0.975) * se, low), high))
}

## risk_interval
# A risk's interval is made on the log-minus-log scale of 1 - risk.
risk_interval <- function(risk) {
  rate <- -log(max(1 - risk$value, 0))
  1 - exp(-exp(interval(log(rate), risk$se / (1 - risk$value) / rate)))
}

## show_ratio
# From the log of a ratio, and its standard error.
show_ratio <- function(label, name, log_ratio, se) {
  show(label, name, c(exp(interval(log_ratio, se)), 2 * pnorm(-abs(log_ratio / se))))
}

## show_contrast
# The difference and the ratio of two estimates. They are independent, unless
# each has the parts that its IDs contribute.
show_contrast <- function(what, name, a, b, most) {
  covariance <- sum(a$by_id * b$by_id)
  difference <- a$value - b$value
  se <- sqrt(max(a$se^2 + b$se^2 - 2 * covariance, 0))
  p <- if (isTRUE(se > 0)) 2 * pnorm(-abs(difference / se)) else NA
  show(paste(what, "difference"), name, c(interval(difference, se, -most, most), p))
  variance <- (a$se / a$value)^2 + (b$se / b$value)^2 -
    2 * covariance / (a$value * b$value)
  log_ratio <- if (a$value > 0 && b$value > 0) log(a$value / b$value) else NA
  show_ratio(paste(what, "ratio"), name, log_ratio, sqrt(max(variance, 0)))
}

## show_ratios
show_ratios <- function(label, names, fit, which = seq_along(names)) {
  se <- sqrt(diag(vcov(fit)))
  for (i in seq_along(names)) {
    show_ratio(label, names[i], coef(fit)[which[i]], se[which[i]])
  }
}

## show_test
# Chi-squared, its degrees of freedom, and p.
show_test <- function(label, name, statistic, df) {
  show(label, name, c(statistic, df, pchisq(statistic, max(df, 1), lower.tail = FALSE)))
}

## followed_after
# Follow-up after a time, of those who are event-free then. The clock runs on.
followed_after <- function(rows, start) {
  rows$entry <- pmax(rows$entry, start)
  rows[rows$time > start, ]
}

## at_risk
# The number of rows at risk just before each time.
at_risk <- function(rows, times) {
  before <- function(x) findInterval(times, sort(x), left.open = TRUE)
  before(rows$entry) - before(rows$time)
}

## count_at
count_at <- function(times, ends) tabulate(match(ends, times), length(times))

## by_id
# Adds up each ID's (observed - expected) events, with a weight for each time.
# The squares of these sums make a robust variance.
by_id <- function(rows, ended, times, hazard, weight) {
  expected <- c(0, cumsum(weight * hazard))
  so_far <- function(t) expected[findInterval(t, times) + 1]
  observed <- ifelse(ended & rows$time %in% times, weight[match(rows$time, times)], 0)
  tapply(observed - so_far(rows$time) + so_far(rows$entry), rows$id, sum, default = 0)
}

## at_horizon
# The Aalen-Johansen risk by the horizon, and the time lost: the area under the
# risk curve. If no event competes, the risk is 1 minus the Kaplan-Meier curve.
at_horizon <- function(rows) {
  rival <- if (is.null(rows$competing)) logical(nrow(rows)) else rows$competing
  times <- sort(unique(rows$time[(rows$event | rival) & rows$time <= horizon]))
  n <- at_risk(rows, times)
  h1 <- count_at(times, rows$time[rows$event]) / n
  h2 <- count_at(times, rows$time[rival]) / n
  free_before <- head(cumprod(c(1, 1 - h1 - h2)), -1)
  estimate <- function(weight) {
    steps <- free_before * h1 * weight
    # The delta method: c1 and c2 are the derivatives by each time's two hazards.
    c2 <- -(sum(steps) - cumsum(steps)) / pmax(1 - h1 - h2, 1 / n)
    c1 <- free_before * weight + c2
    variance <- sum((c1^2 * h1 + c2^2 * h2 - (c1 * h1 + c2 * h2)^2) / n)
    parts <- NULL
    if (!is.null(rows$id)) {
      parts <- by_id(rows, rows$event, times, h1, c1 / n) +
        by_id(rows, rival, times, h2, c2 / n)
      variance <- if (length(unique(rows$id)) > 1) sum(parts^2) else NA
    }
    list(value = sum(steps), se = sqrt(max(variance, 0)), by_id = parts)
  }
  area <- estimate(horizon - times)
  # With no competing events, the restricted mean is the time that is not lost.
  if (is.null(rows$competing)) area$value <- horizon - area$value
  list(risk = estimate(1), area = area)
}

## median_of
# The median, and when each edge of the pointwise band first falls to a half.
median_of <- function(fit) {
  first <- function(is_low) fit$time[which(is_low)[1]]
  reached <- first(fit$surv <= 0.5 + 1e-12)
  passed <- min(first(fit$surv < 0.5 - 1e-12), max(fit$time), na.rm = TRUE)
  lower <- first(fit$lower <= 0.5 | fit$surv == 0)
  c((reached + passed) / 2, lower, first(fit$upper <= 0.5 & fit$surv > 0))
}

## rank_scores
# Each group's observed minus expected events, and their covariance. An event has
# the weight S^rho (1 - S)^gamma, where S is the pooled curve just before it.
rank_scores <- function(groups, rho = 0, gamma = 0) {
  times <- sort(unique(unlist(lapply(groups, function(g) g$time[g$event]))))
  n <- do.call(cbind, lapply(groups, at_risk, times))
  events <- do.call(cbind, lapply(groups, function(g) count_at(times, g$time[g$event])))
  everyone <- rowSums(n)
  share <- n / everyone
  hazard <- rowSums(events) / everyone
  before <- head(cumprod(c(1, 1 - hazard)), -1)
  weight <- before^rho * (1 - before)^gamma
  spread <- weight^2 * hazard * (1 - hazard) * everyone^2 / pmax(everyone - 1, 1)
  result <- list(
    score = colSums(weight * (events - share * rowSums(events))),
    variance = diag(colSums(spread * share)) - crossprod(share, spread * share)
  )
  if (!is.null(groups[[1]]$id)) {
    result$by_id <- sapply(seq_along(groups), function(j) {
      Reduce(`+`, lapply(seq_along(groups), function(k) {
        centred <- weight * ((j == k) - share[, j])
        by_id(groups[[k]], groups[[k]]$event, times, hazard, centred)
      }))
    })
    # A robust variance is not trusted if a group expects fewer than 5 events.
    expected <- (n * hazard)[, diag(result$variance) > 1e-12, drop = FALSE]
    result$few <- any(colSums(weight * expected)^2 < 5 * colSums(weight^2 * expected))
  }
  result
}

## show_log_rank
# As survdiff(), which takes neither an entry nor an ID.
show_log_rank <- function(name, groups) {
  scores <- rank_scores(groups)
  chi_squared <- function(variance) {
    axes <- eigen(variance, symmetric = TRUE)
    used <- axes$values > 1e-10 * max(axes$values, 1)
    c(sum((scores$score %*% axes$vectors)[used]^2 / axes$values[used]), sum(used))
  }
  test <- chi_squared(scores$variance)
  if (!is.null(scores$by_id)) {
    robust <- chi_squared(crossprod(scores$by_id))[1]
    test[1] <- if (scores$few) min(test[1], robust) else robust
  }
  show_test("Log-rank test", name, test[1], test[2])
}

## show_max_combo
# Z with the weights (0, 0), (0, 1), (1, 0) and (1, 1). Then the largest, and its p.
show_max_combo <- function(name, pair) {
  rho <- c(0, 0, 1, 1)
  gamma <- c(0, 1, 0, 1)
  tests <- Map(rank_scores, list(pair), rho, gamma)
  z_with <- function(covariance) {
    sd <- sqrt(pmax(diag(covariance), 0))
    ifelse(sd > 1e-9, sapply(tests, function(test) test$score[1]) / sd, 0)
  }
  # Two scores' covariance is the variance with the weight halfway between theirs.
  covariance <- outer(1:4, 1:4, Vectorize(function(i, j) {
    rank_scores(pair, mean(rho[c(i, j)]), mean(gamma[c(i, j)]))$variance[1, 1]
  }))
  z <- z_with(covariance)
  if (!is.null(pair[[1]]$id)) {
    covariance <- crossprod(sapply(tests, function(test) test$by_id[, 1]))
    robust <- z_with(covariance)
    z <- ifelse(sapply(tests, `[[`, "few") & abs(z) < abs(robust), z, robust)
  }
  show("Weighted Z", name, z)
  # The four Z have rank 3. So p is a chi-squared tail, averaged over directions
  # that are spread evenly on a sphere.
  p <- 1
  if (any(z != 0)) {
    axes <- eigen(covariance, symmetric = TRUE)
    loadings <- axes$vectors[, 1:3] %*% diag(sqrt(pmax(axes$values[1:3], 0)))
    loadings <- loadings / ifelse(diag(covariance) > 1e-18, sqrt(diag(covariance)), Inf)
    height <- (1:20000 - 0.5) / 10000 - 1
    angle <- 1:20000 * pi * (3 - sqrt(5))
    sphere <- cbind(height, sqrt(1 - height^2) * cbind(cos(angle), sin(angle)))
    reach <- do.call(pmax, as.data.frame(abs(sphere %*% t(loadings))))
    p <- mean(pchisq((max(abs(z)) / reach)^2, 3, lower.tail = FALSE))
  }
  show("MaxCombo test", name, c(max(abs(z)), p))
}
