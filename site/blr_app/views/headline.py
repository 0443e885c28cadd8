"""The answer in a sentence: what one input does to the target."""

import numpy as np

from blr_app.analysis import Analysis, answer
from blr_app.analysis.cases import dates, named, settings
from blr_app.ui.canvas import Canvas
from blr_app.ui.wording import number


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    if analysis.trouble:
        return {"template": "sentence", "n": analysis.n, "mean": None}
    data, which, effect = analysis.data, answer.focus(analysis), answer.effect(analysis)
    about = effect.change if effect else analysis.curve(analysis.at[None])
    found = answer.Summaries.of(about, analysis.state.level)
    mean, low, high, above = (float(v[0]) for v in (found.mean, found.low, found.high, found.above))
    falls = bool(effect) and mean < 0
    # Quantiles carry over through exp, so a difference of logs is a ratio of medians.
    ratio = data.target.logged and max(abs(low), abs(high)) < 700
    if ratio:
        mean, low, high = np.exp([mean, low, high]).tolist()
    elif falls:
        mean, low, high = -mean, -high, -low
    variables: dict[str, object] = {
        "n": analysis.n,
        "effect": effect,
        "group": None,
        "input": None if which is None else data.inputs[which],
        "target": data.target.column if ratio else data.target.name,
        "ratio": ratio,
        "dates": dates(analysis),
        "direction": "lower" if falls else "higher",
        "chance": 1 - above if falls else above,
        "figures": [number(value, 2, beside=high - low) for value in (mean, low, high)],
        "contradiction": next(iter(analysis.fit.contradictions), None),
    }
    if not effect and analysis.model.formula.group:
        places = zip(data.inputs, settings(analysis), strict=True)
        variables["group"] = next(text for variable, text in places if variable.grouping)
    if effect:
        variables |= {
            "ends": [named(analysis, effect.input, end) for end in (effect.start, effect.end)],
            "modifiers": {
                data.inputs[j].column: named(analysis, j, analysis.at[j]) for j in effect.modifiers
            },
            "others": [data.inputs[j].column for j in effect.others],
        }
    return variables
