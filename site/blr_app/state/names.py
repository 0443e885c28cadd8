"""The names that links may use for views, steps and layers, with the labels that people see."""

# A view NAME is `draw` in views/NAME.py, with the template templates/NAME.html.
SURFACES = {"prior": "Prior", "likelihood": "Likelihood", "posterior": "Posterior"}
# The tabs under the plots, each with its views. A tab opens on its first view.
GROUPS = {
    "Model": {
        "weights": "Weights",
        "basis": "Basis",
        "kernel": "Kernel",
        "before": "Before the data",
        "sensitivity": "Priors",
        "groups": "Groups",
    },
    "Predict": {
        "predict": "Prediction",
        "ask": "Ask a question",
    },
    "Compare": {
        "evidence": "Evidence",
        "ridge": "Ridge",
        "models": "Which inputs",
    },
    "Check": {
        "assumptions": "Assumptions",
        "remedy": "Remedy",
        "outliers": "Outliers",
    },
    "Working": {
        "working": "Working",
    },
    "Data": {
        "table": "Table",
        "columns": "Columns",
    },
}
TABS = {name: label for views in GROUPS.values() for name, label in views.items()}
# A table's page leads with these, and keeps the three surfaces under a tab of their own.
ANSWER_VIEWS = {"headline": "The effect in a sentence", "estimates": "Estimates"}
VIEWS = {"headline": ANSWER_VIEWS["headline"], "data": "Data plot", **ANSWER_VIEWS, **SURFACES}
VIEWS |= {"numbers": "Posterior in numbers", **TABS}
VIEWS |= {"exercise": "Exercise", "model": "Formula and terms"}
SURFACES_TAB = {"surfaces": "Prior × likelihood"}

FOLDS = {
    "data": "Points",
    "basis": "Basis",
    "prior": "Prior",
    "noise": "Noise",
    "picture": "Picture",
    "export": "Export",
}

LAYERS = {
    "points": "Points",
    "mean": "Posterior mean",
    "samples": "Sampled curves",
    "curve_band": "Band for the curve",
    "predictive_band": "Band for a new observation",
    "plug_in": "Plug-in band",
    "least_squares": "Least squares",
    "truth": "Truth",
}

QUESTIONS = {
    "difference": "How do two cases differ?",
    "slope": "How steep is the curve?",
    "above": "Will a new value be above…?",
    "input": "What input gave a reading?",
}

ASSUMPTIONS = {
    "linearity": "Linearity",
    "independence": "Independence",
    "normality": "Normality",
    "constant_variance": "Constant variance",
}

# A step of the working is the property of this name in teaching/working.py.
STEPS = {
    "gram": "Products of the terms: ΨᵀΨ",
    "moment": "Products with the target: Ψᵀy",
    "squared_error": "Squared error at the probe",
    "log_likelihood": "Log-likelihood at the probe",
    "least_squares": "Least squares",
    "precision": "Posterior precision: A",
    "information": "Linear term: b",
    "mean": "Posterior mean",
    "noise_variance": "Noise variance",
    "covariance": "Posterior covariance",
    "predictive_mean": "Predictive mean",
    "curve_variance": "Variance of the curve",
    "predictive_variance": "Predictive variance",
    "penalty": "Ridge penalty: λ",
    "log_evidence": "Log evidence",
}
