"""What is assumed, as frozen values: terms, formulas, priors and noise."""
