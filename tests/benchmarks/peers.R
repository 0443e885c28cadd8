# Times R's packages on the files in a folder. Each line printed is a name and then its numbers.
suppressMessages({
  library(rstanarm)
  library(BayesFactor)
  library(rjags)
})
read <- function(name) read.csv(file.path(commandArgs(TRUE)[1], paste0(name, ".csv")))
say <- function(name, ...) cat("\nresult", name, format(c(...), digits = 10), "\n")
seconds <- function(work) sum(system.time(work, gcFirst = FALSE)[1:2])

# Four chains of 2,000 draws, which is the default, with the same priors where they can be stated.
kidiq <- read("kidiq")
time <- seconds(fit <- stan_glm(kid_score ~ mom_hs * mom_iq, data = kidiq, prior = NULL,
  prior_intercept = NULL, prior_aux = cauchy(0, 2.5), QR = TRUE, seed = 1, refresh = 0))
say("stan_glm", time, colMeans(as.matrix(fit))[1:4])

sleep <- read("sleepstudy")
time <- seconds(fit <- stan_lmer(Reaction ~ Days + (1 | Subject), data = sleep, prior = NULL,
  prior_intercept = NULL, seed = 1, refresh = 0))
say("stan_lmer", time, colMeans(as.matrix(fit))[1:2])

for (name in c("attitude", "ten")) {
  rows <- read(name)
  time <- seconds(found <- regressionBF(formula(rows), rows, progress = FALSE))
  say(name, time, max(found@bayesFactor$bf))
}

# Centred inputs, the noise as a scale mixture and the glm module are what mix best in JAGS.
load.module("glm", quiet = TRUE)
stack <- read("stackloss")
x <- scale(as.matrix(stack[1:3]), scale = FALSE)
model <- "model {
  for (i in 1:length(y)) {
    y[i] ~ dnorm(a + inprod(b, x[i, ]), lambda[i] * precision)
    lambda[i] ~ dgamma(2, 2)
  }
  a ~ dnorm(0, 1e-8)
  for (j in 1:3) { b[j] ~ dnorm(0, 1e-8) }
  precision ~ dgamma(1e-6, 1e-6)
  sigma <- 1 / sqrt(precision)
}"
setup <- seconds({
  chain <- jags.model(textConnection(model), list(x = x, y = stack[[4]]), quiet = TRUE, n.adapt = 0,
    inits = list(precision = 1, .RNG.name = "base::Mersenne-Twister", .RNG.seed = 1))
  update(chain, 200, progress.bar = "none")
})
time <- seconds(draws <- coda.samples(chain, c("b", "sigma"), 50000, progress.bar = "none"))
say("jags", setup, time, effectiveSize(draws), colMeans(draws[[1]]))
