"""The starting points. Links leave out what a scenario gives, so a released one never changes."""

from dataclasses import dataclass, replace

import numpy as np

from blr_app.data.generated import Process


@dataclass(frozen=True)
class Scenario:
    """Its data come from `process`, from `table` in the data folder, or from x and y in `state`."""

    title: str
    group: str
    story: str
    state: str
    process: Process | None = None
    table: str | None = None
    credit: str = ""


_BISHOP = "Bishop, Pattern Recognition and Machine Learning (2006)"
_BEYOND = "Past the conjugate prior"
_LINE = Process(lambda x: -0.3 + 0.5 * x, (-1, 1), noise_sd=0.2, rows=100, weights=(-0.3, 0.5))
_SINE = Process(lambda x: np.sin(2 * np.pi * x), (0, 1), noise_sd=0.3, rows=100)
_LINE_FRAME = "x_range=-1.1,1.1&y_range=-1.4,1&weight_range=-1.1,1.1,-1.1,1.1"
_SINE_FRAME = "x_range=-0.05,1.05&y_range=-2,2"


def _broken(title: str, story: str, dial: str) -> Scenario:
    return Scenario(
        title,
        "Questioning the model",
        f"{story} The Assumptions view below has the dial.",
        "prior_sd=flat&noise=unknown&noise_sd=0.2&x_range=-1.1,1.1&y_range=-1.4,1.2"
        f"&tab=assumptions&{dial}",
        process=replace(_LINE, in_order=True),
    )


def _anscombe(number: int, title: str, assumption: str, story: str) -> Scenario:
    return Scenario(
        f"Anscombe {number}: {title}",
        "Anscombe's quartet",
        f"Four data sets give the same line and the same intervals. {story}",
        f"target=y{number}&inputs=x{number}&prior_sd=flat&noise=unknown&noise_sd=1.2"
        f"&tab=assumptions&assumption={assumption}&x_range=2,20&y_range=1,16",
        table="anscombe.csv",
        credit="Anscombe (1973), by way of the R package datasets.",
    )


def _textbook(table: str, title: str, story: str, state: str, credit: str) -> Scenario:
    state = f"lead=answer&defaults=table&{state}"
    return Scenario(title, "Worked analyses", story, state, table=f"{table}.csv", credit=credit)


_GELMAN = "Gelman, Hill and Vehtari, Regression and Other Stories (2020)"

SCENARIOS = {
    "line": Scenario(
        "A straight line",
        "Textbook figures",
        "Noisy points from a known line. See fewer of them and the prior takes over.",
        f"n=20&seed=1&prior_sd=0.7071067811865476&noise_sd=0.2&{_LINE_FRAME}",
        process=_LINE,
        credit=f"After {_BISHOP}, Fig. 3.7. The points are ours.",
    ),
    "sine": Scenario(
        "A sine, from bumps",
        "Textbook figures",
        "Nine Gaussian bumps learn a sine. The band narrows only where points have fallen.",
        "n=4&seed=3&basis=gaussian&count=9&width=0.1&domain=0,1&intercept=0&prior_sd=0.7"
        f"&noise_sd=0.3&pair=2,3&{_SINE_FRAME}",
        process=_SINE,
        credit=f"After {_BISHOP}, Figs. 3.8 and 3.9. The points, width and prior are ours.",
    ),
    "cubic": Scenario(
        "A cubic through ten points",
        "Textbook figures",
        "Under a flat prior the posterior mean is the least-squares curve.",
        f"target=t&inputs=x&basis=polynomial&degree=3&prior_sd=flat&noise_sd=0.3&{_SINE_FRAME}",
        table="curvefitting.csv",
        credit=f"Data and fit from {_BISHOP}, Table 1.1.",
    ),
    "plug_in": Scenario(
        "Plug-in against Bayes",
        "Textbook figures",
        "A plug-in band ignores doubt about the weights, so it stays narrow far from the data.",
        "x=-3,-2,0,2,3&y=19.6,6.9,12.4,13.1,26.3&basis=polynomial&degree=2&prior_sd=flat&noise_sd=5"
        "&at=6&x_range=-7,7&y_range=-10,100&hide=least_squares,samples",
        credit="After Murphy, Probabilistic Machine Learning (2022), Fig. 11.21, with our noise.",
    ),
    "overfitting": Scenario(
        "Overfitting",
        "What can go wrong",
        "Ten weights and a vague prior chase ten points. Lower the prior SD to calm the curve.",
        "target=t&inputs=x&basis=polynomial&degree=9&prior_sd=1000000&noise_sd=0.1"
        f"&hide=plug_in&{_SINE_FRAME}",
        table="curvefitting.csv",
        credit=f"Data from {_BISHOP}. The prior is ours.",
    ),
    "extrapolation": Scenario(
        "Extrapolation",
        "What can go wrong",
        "Past the data a polynomial's band flares. Under Basis, keep only Gaussian bumps, with no"
        " intercept: beyond the bumps the curve's band wrongly closes.",
        "n=25&basis=polynomial&degree=5&domain=0,1&prior_sd=100&noise_sd=0.3&at=1.3"
        "&x_range=-0.5,1.6&y_range=-5,5",
        process=_SINE,
    ),
    "wrong_prior": Scenario(
        "A confident wrong prior",
        "What can go wrong",
        "The prior is sure that the line falls. See how many points it takes to change its mind.",
        f"n=5&seed=1&prior_mean=0.5,-0.8&prior_sd=0.07&noise_sd=0.2&hide=plug_in&{_LINE_FRAME}",
        process=_LINE,
    ),
    "collinear": Scenario(
        "Collinear inputs",
        "What can go wrong",
        "Two inputs that move together: the data fix their weights' sum, and the prior the rest.",
        "x=-1,-0.8,-0.55,-0.4,-0.15,0.05,0.2,0.45,0.6,0.85,1"
        "&x2=-0.98,-0.83,-0.54,-0.42,-0.13,0.04,0.23,0.44,0.57,0.87,0.99"
        "&y=-1.12,-0.6,-0.71,-0.33,0.06,-0.14,0.31,0.27,0.78,0.73,1.09"
        "&prior_sd=1&noise_sd=0.2&pair=1,2&weight_range=-3,3,-3,3",
    ),
    "degree": Scenario(
        "Choosing a degree",
        "Questioning the model",
        "Higher degrees fit the points as well, yet at these SDs the Evidence view below prefers a"
        " cubic. Let it choose the SDs too, and ten points pass for pure noise.",
        "target=t&inputs=x&basis=polynomial&degree=3&prior_sd=31.622776601683793&noise_sd=0.3"
        f"&tab=evidence&{_SINE_FRAME}",
        table="curvefitting.csv",
        credit=f"Data from {_BISHOP}, after Fig. 3.14. The prior, η = 1000, is ours.",
    ),
    "bent": _broken(
        "A bent truth",
        "The truth bends and the line cannot, so its narrow band misses almost everywhere.",
        "bend=0.6&assumption=linearity",
    ),
    "correlated": _broken(
        "Correlated errors",
        "Each error follows the last, so the points say less than the narrow band claims.",
        "seed=10&correlation=0.8&assumption=independence",
    ),
    "heavy_tails": _broken(
        "Heavy tails",
        "A few errors are wild. That is easy to see, yet it does the curve's band little harm.",
        "seed=1&tails=0.8&assumption=normality",
    ),
    "unequal_spread": _broken(
        "Unequal spread",
        "The noise grows with x, so the bands are too wide on the left and too tight on the right.",
        "spread=0.6&assumption=constant_variance",
    ),
    "anscombe_1": _anscombe(1, "a line", "linearity", "Here the line is a fair summary."),
    "anscombe_2": _anscombe(2, "a curve", "linearity", "Here the points lie on a curve."),
    "anscombe_3": _anscombe(3, "an outlier", "normality", "Here one outlier tilts it."),
    "anscombe_4": _anscombe(4, "one far point", "linearity", "Here one point sets the slope."),
    "engel": Scenario(
        "Engel: income and food",
        "Real data",
        "What 235 Belgian households spent on food. The spread grows with income.",
        "target=foodexp&inputs=income&scale=standard&prior_sd=1&noise_sd=115",
        table="engel.csv",
        credit="Engel (1857), by way of Koenker and Bassett (1982).",
    ),
    "galton": Scenario(
        "Galton: heights",
        "Real data",
        "Tall parents have tall children, but less so: a slope under 1 gave regression its name.",
        "target=child&inputs=parent&scale=standard&prior_sd=1&noise_sd=2.2",
        table="galton.csv",
        credit="Galton (1886), by way of the R package HistData. Heights in inches.",
    ),
    "penguins": Scenario(
        "Penguins",
        "Real data",
        "Body mass from flipper length, with a shift for each species.",
        "target=body_mass_g&inputs=flipper_length_mm,species&scale=standard&prior_sd=1"
        "&noise=unknown&noise_sd=400&pair=1,3",
        table="penguins.csv",
        credit="Gorman and Palmer Station LTER, by way of Horst, Hill and Gorman (2020). CC0.",
    ),
    "mauna_loa": Scenario(
        "Mauna Loa: trend and season",
        "Real data",
        "Weekly carbon dioxide in ppm, as a quadratic trend plus a yearly cycle.",
        "target=co2&inputs=date&basis=polynomial,fourier&degree=2&count=2&period=1&scale=standard"
        "&prior_sd=1&noise_sd=0.8&pair=3,4&at=2005&x_range=1956,2008&y_range=305,390"
        "&hide=least_squares,plug_in,samples",
        table="co2.csv",
        credit="Keeling and Whorf (2004), Scripps Institution of Oceanography.",
    ),
    "electric": _textbook(
        "electric",
        "A randomised trial",
        "Classes were drawn by lot to watch a reading programme (treatment = 1), or not.",
        "formula=post_test ~ treatment + pre_test + C(grade)",
        f"From {_GELMAN}.",
    ),
    "kidiq": _textbook(
        "kidiq",
        "An interaction",
        "A child's score rises with the mother's IQ, but less if she finished high school.",
        "formula=kid_score ~ mom_hs * mom_iq&at=1,100",
        f"From {_GELMAN}.",
    ),
    "oxygen": _textbook(
        "oxygen",
        "Two programmes, by age",
        "The change in oxygen uptake of twelve men, after aerobics or after running.",
        'formula=uptake ~ C(program, "running") * age&at=0,25&tab=ask',
        "From Hoff, A First Course in Bayesian Statistical Methods (2009), chapter 9.",
    ),
    "hogg": _textbook(
        "hogg",
        "A line through error bars",
        "Each point has its own error bar. Empty the Rows box to let four outliers in.",
        "formula=y ~ x&where=id >= 5&errors=sigma_y",
        "From Hogg, Bovy and Lang (2010), Table 1.",
    ),
    "massart": _textbook(
        "massart",
        "A calibration line",
        "An instrument's reading y at six known concentrations x.",
        "formula=y ~ x&ask=input&reading=15&tab=ask",
        "From Massart and others (1997), by way of the R package chemCal.",
    ),
    "heights": Scenario(
        "Priors as people state them",
        _BEYOND,
        "Height from weight in 352 adults, under a textbook's three priors. Make them ten times as"
        " wide and the slope barely moves; a tenth as wide, and it does.",
        "target=height&inputs=weight&where=age >= 18&priors=intercept:178:20,weight:0:10"
        "&noise=unknown&noise_prior=uniform:0:50&lead=answer&tab=sensitivity",
        table="Howell1.csv",
        credit="Howell's census of the Dobe !Kung, by way of McElreath, Statistical Rethinking.",
    ),
    "attitude": Scenario(
        "Which inputs matter",
        _BEYOND,
        "Clerks in 30 departments rated their work. Of six inputs, only the handling of complaints"
        " is sure to matter, and the most probable model has it alone.",
        "target=rating&inputs=complaints,privileges,learning,raises,critical,advance"
        "&prior_sd=flat&noise=unknown&noise_sd=7&lead=answer&tab=models",
        table="attitude.csv",
        credit="Chatterjee and Price (1977), by way of the R package datasets.",
    ),
    "schools": Scenario(
        "Groups: eight schools",
        _BEYOND,
        "Eight schools measured what coaching adds to a test score, each with a wide error bar."
        " Partial pooling draws school A's 28 down to about 6. Slide the group SD to undo that.",
        "formula=effect ~ 1 + (1 | school)&errors=se&priors=intercept:0:5"
        "&group_prior=half_cauchy:5&lead=answer&tab=groups",
        table="schools.csv",
        credit="Rubin (1981), by way of posteriordb, whose priors these are.",
    ),
    "sleepstudy": Scenario(
        "Groups: repeated measures",
        _BEYOND,
        "18 people's reactions slowed by about 10 ms for each night of short sleep. Each has a"
        " level of their own, so someone new is harder to predict than someone known.",
        "formula=Reaction ~ Days + (1 | Subject)&prior_sd=flat&noise=unknown&noise_sd=30"
        "&group_prior=half_cauchy:25&lead=answer&tab=groups",
        table="sleepstudy.csv",
        credit="Belenky and others (2003), by way of the R package lme4.",
    ),
    "outlier": Scenario(
        "Heavy tails: drag an outlier",
        _BEYOND,
        "Drag the stray point up and down. The fit with normal noise follows it, and the fit with"
        " Student-t noise stays with the other points.",
        "x=-1,-0.8,-0.6,-0.4,-0.2,0,0.2,0.4,0.6,0.8,1"
        "&y=-0.92,-0.51,-0.74,-0.42,-0.55,-0.14,-0.27,0.06,-0.11,2,0.24"
        "&prior_sd=2&noise_sd=0.15&noise_tails=4&x_range=-1.2,2.6&y_range=-3,3"
        "&weight_range=-0.7,0.3,-0.1,1.2&hide=least_squares,plug_in,samples",
    ),
    "stackloss": Scenario(
        "Heavy tails: stack loss",
        _BEYOND,
        "21 days at a chemical plant, a few of them odd. Student-t noise gives days 4 and 21 the"
        " least say, and the effect of water temperature falls by a third.",
        "target=stack.loss&inputs=Air.Flow,Water.Temp,Acid.Conc.&prior_sd=flat&noise=unknown"
        "&noise_sd=3&noise_tails=4&pair=1,2&lead=answer&tab=outliers",
        table="stackloss.csv",
        credit="Brownlee (1965), by way of the R package datasets.",
    ),
}
