"""Explorers for two ways in which people balance their classes."""

import numpy as np
from matplotlib.axes import Axes

from ..generators import make_centred_batches, minimise
from ..learners import KernelRidgeClassifier
from ..plots.artefacts import score_curves
from ..plots.designs import arm_differences
from ..plots.style import classes
from ..validation import leave_pair_out
from .controls import Slider
from .explorer import Explorer


def steer_the_trial() -> Explorer:
    """Hand the allocation of a trial from a coin to minimisation, a little at a time."""
    X, levels = np.random.default_rng(0).integers(2, size=(80, 6)), list(range(0, 101, 10))
    trials = [minimise(X, 60, strictness=level / 100, random_state=0) for level in levels]
    ridge = KernelRidgeClassifier()
    areas = np.array([[leave_pair_out(ridge, X, y) for y in runs] for runs in trials])

    def draw(left: Axes, right: Axes, *, strictness: int, trial: int) -> str:
        step = levels.index(strictness)
        y, area, means = trials[step][trial - 1], areas[step, trial - 1], areas.mean(axis=1)
        arm_differences(X, y, ax=left)
        left.set(title=f"Trial {trial}: AROC {area:.2f}")
        score_curves(levels, {f"mean of {areas.shape[1]} trials": means}, at=strictness, ax=right)
        right.set(xlabel="% of patients steered", title="Better balance, lower AROC")
        return (
            f"With {strictness}% of the patients steered, the arms of trial {trial} differ by at "
            f"most {np.abs(y @ X).max()} on a factor, and its AROC is {area:.2f}. The mean over "
            f"{areas.shape[1]} trials is {means[step]:.2f}."
        )

    return Explorer(
        draw,
        alt="The difference between a trial's two arms on each of six factors, and the held-out "
        "AROC against the share of patients whom the rule steers.",
        panels=2,
        strictness=Slider("Patients steered", levels, shown="{:g}%"),
        trial=Slider("Trial", range(1, 11), start=2),
    )


def centre_the_batches() -> Explorer:
    """Centre two batches of noise, and change how the classes are shared between them."""
    size, mixes, widths = 20, list(range(50, 101, 5)), [3, 10, 30, 100, 1000]
    ridge, grams = KernelRidgeClassifier(kernel="precomputed"), {}
    labels = {mix: make_centred_batches(size, 1, mix=mix / 100)[1] for mix in mixes}
    for width in widths:
        studies = (make_centred_batches(size, width, random_state=seed)[0] for seed in range(12))
        grams[width] = [X @ X.T / width for X in studies]
    curves = {
        width: [
            np.mean([leave_pair_out(ridge, K, y) for K in grams[width]]) for y in labels.values()
        ]
        for width in widths
    }

    def draw(left: Axes, right: Axes, *, mix: int, features: int) -> str:
        K, y, curve = grams[features][0], labels[mix], curves[features]
        votes = K @ y - K.diagonal() * y
        heights = np.repeat([1, -1], size) + 0.5 * np.sin(np.arange(2 * size))
        classes(np.column_stack([votes / np.abs(votes).max(), heights]), y, s=36, ax=left)
        left.set(xlim=(-1.1, 1.1), ylim=(-2, 2), yticks=[1, -1], yticklabels=["Mon", "Tue"])
        left.set(xlabel="vote of the other rows", title="One study, row by row")
        left.legend()
        score_curves(mixes, {"mean of 12 studies": curve}, at=mix, ax=right)
        area = curve[mixes.index(mix)]
        right.set(xlabel="% of Monday's rows that are positive", title=f"AROC {area:.2f} on noise")
        return (
            f"With {mix}% positives on Monday and {100 - mix}% on Tuesday, and {features:,} "
            f"features of centred noise, leave-pair-out gives a mean AROC of {area:.2f}."
        )

    return Explorer(
        draw,
        alt="The vote that each row of two centred batches gets from the other rows, and the "
        "held-out AROC against the class mix of the batches.",
        panels=2,
        mix=Slider("Positives on Monday", mixes, start=80, shown="{:g}%"),
        features=Slider("Features", widths, start=1000, shown="{:,}"),
    )
