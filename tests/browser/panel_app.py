"""An app for `panel serve`, with one explorer for each visitor and one that they all share."""

import json

import panel as pn

import blr_app

POINTS = "x=0,1,2&y=1,3,4&prior_sd=2&noise_sd=0.5"
data = {"x": [0.1, 1 / 3, 2, 5], "y": [1, 3, 4, 2 / 7]}
own = blr_app.explore(data, "y ~ x", css_classes=["own"])
shared = pn.state.as_cached("shared", blr_app.explore, state=POINTS)
answers = pn.Column()


def button(label, action):
    return pn.widgets.Button(label=label, on_click=lambda event: action())


def read(explorer):
    found = {"state": explorer.state, "mean": explorer.fit.weights.mean.tolist()}
    answers.append(pn.pane.Str(json.dumps(found), css_classes=["answer"]))


pn.Column(
    pn.Row(
        button("Read own", lambda: read(own)),
        button("Read shared", lambda: read(shared)),
        button("Narrow the prior", lambda: shared.set(prior_sd=0.1)),
    ),
    pn.Row(own, pn.Column(shared, css_classes=["shared"])),
    answers,
).servable()
